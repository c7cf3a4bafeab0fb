// Runs tree-sitter queries on a `SyntaxTree`.
//
// tree-sitter's own engine first analyses the grammar, which takes longer for one query than a whole search should, and
// on every thread. It also cannot be asked about one node. The tests hold the two engines to the same matches.
import type { Grammar } from "../tree/grammar.ts";
import { NO_NODE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";
import { type ParsedPattern, parseQuery, type Step } from "./parser.ts";

/** A wrapper in a wrapper in a wrapper. Without a bound, a long chain would be followed from each of its links. */
const MAX_UNWRAPPED = 24;

/** A list, so that a try that fails costs nothing to undo. */
interface Capture {
  name: string;
  node: Node;
  earlier: Capture | undefined;
}

/** Takes the captures of one way to match. Returns true to end the search for others. */
type OnMatch = (captures: Capture | undefined) => boolean;

export interface Pattern {
  /** What it finds: its last capture that is no operand, and whose name does not start with `_`. */
  role: string;
  /** What `#set!` gives it. A key with no value is `""`. */
  settings: Record<string, string | undefined>;
  root: Step;
  tests: ((match: Match, tree: SyntaxTree) => boolean)[];
}

export class Match {
  readonly pattern: Pattern;
  readonly #captures: Capture | undefined;

  constructor(pattern: Pattern, captures: Capture | undefined) {
    this.pattern = pattern;
    this.#captures = captures;
  }

  /** The node that has the pattern's role. */
  get node(): Node {
    return this.get(this.pattern.role);
  }

  /** Returns `NO_NODE` if nothing was captured by that name. */
  get(name: string): Node {
    let capture = this.#captures;
    while (capture && capture.name !== name) capture = capture.earlier;
    return capture ? capture.node : NO_NODE;
  }

  /** All that was captured by that name, in order. */
  all(name: string): Node[] {
    const nodes: Node[] = [];
    for (let each = this.#captures; each; each = each.earlier) if (each.name === name) nodes.push(each.node);
    return nodes.sort((a, b) => a - b);
  }

  has(setting: string): boolean {
    return this.pattern.settings[setting] !== undefined;
  }
}

const NO_MATCHES: Match[] = [];

export class Query {
  readonly patterns: Pattern[];
  /** By the type of their root. */
  readonly #byType: Pattern[][] = [];
  readonly #grammar: Grammar;

  constructor(patterns: Pattern[], grammar: Grammar) {
    this.patterns = patterns;
    this.#grammar = grammar;
    const typesOf = ({ types, alternatives }: Step): number[] =>
      alternatives?.flatMap(typesOf) ?? types ?? grammar.typeNames.map((_, id) => id);
    for (const pattern of patterns) {
      for (const type of new Set(typesOf(pattern.root))) (this.#byType[type] ??= []).push(pattern);
    }
  }

  /** `operands` are the captures that are never a pattern's role. */
  static parse(source: string, grammar: Grammar, operands: string[] = []): Query {
    return new Query(parseQuery(source, grammar).map((pattern) => patternOf(pattern, operands)), grammar);
  }

  /** Only the patterns whose role passes. */
  only(isWanted: (role: string) => boolean): Query {
    return new Query(this.patterns.filter(({ role }) => isWanted(role)), this.#grammar);
  }

  /** The matches whose root is this node, in the order of their patterns. With `first`, only one pattern's. */
  at(tree: SyntaxTree, node: Node, first = false): Match[] {
    const patterns = this.#byType[tree.types[node]];
    if (!patterns) return NO_MATCHES;
    const matches: Match[] = [];
    for (const pattern of patterns) {
      matchStep(tree, pattern.root, node, undefined, (captures) => {
        const match = new Match(pattern, captures);
        if (pattern.tests.every((test) => test(match, tree))) matches.push(match);
        return false;
      });
      if (first && matches.length > 0) break;
    }
    return matches;
  }

  /** Follows these patterns down from a node to the nodes that they capture, for as long as one matches. */
  unwrap(tree: SyntaxTree, node: Node, depth = 0): Node[] {
    if (node === NO_NODE) return [];
    const matches = depth < MAX_UNWRAPPED ? this.at(tree, node, true) : NO_MATCHES;
    return matches.length === 0 ? [node] : matches.flatMap((match) => this.unwrap(tree, match.node, depth + 1));
  }
}

function patternOf({ root, captures, predicates }: ParsedPattern, operands: string[]): Pattern {
  const role = captures.findLast((name) => name[0] !== "_" && !operands.includes(name)) ?? "";
  const pattern: Pattern = { root, role, settings: {}, tests: [] };
  for (const [operator, subject, ...values] of predicates) {
    if (operator === "#set!") {
      pattern.settings[subject] = values[0] ?? "";
      continue;
    }
    const [isNegated, passes] = [operator.startsWith("#not-"), testOf(operator.replace("not-", ""), values)];
    const name = subject.slice(1);
    pattern.tests.push((match, tree) => {
      const node = match.get(name);
      return node === NO_NODE || passes(tree.textOf(node), match, tree) !== isNegated;
    });
  }
  return pattern;
}

function testOf(operator: string, values: string[]): (text: string, match: Match, tree: SyntaxTree) => boolean {
  const [first] = values;
  if (operator === "#match?") {
    const regex = new RegExp(first);
    return (text) => regex.test(text);
  }
  if (operator === "#eq?" && /^@\w/.test(first)) {
    return (text, match, tree) => text === tree.textOf(match.get(first.slice(1)));
  }
  if (operator === "#eq?" || operator === "#any-of?") return (text) => values.includes(text);
  throw new Error(`a query has the unknown predicate ${operator}`);
}

function matchStep(tree: SyntaxTree, step: Step, node: Node, earlier: Capture | undefined, onMatch: OnMatch): boolean {
  if (step.field !== 0 && tree.fields[node] !== step.field) return false;
  if (step.types ? !step.types.includes(tree.types[node]) : step.isNamed && !tree.isNamed(node)) return false;
  let captures = earlier;
  for (const name of step.captures) captures = { name, node, earlier: captures };
  if (step.alternatives) return step.alternatives.some((choice) => matchStep(tree, choice, node, captures, onMatch));
  if (step.absentFields.length > 0) {
    for (let child = node + 1; child < tree.afters[node]; child = tree.afters[child]) {
      if (step.absentFields.includes(tree.fields[child])) return false;
    }
  }
  return matchChildren(tree, step, node, 0, node + 1, captures, onMatch);
}

/** Matches the step's children from `index` on to the node's children from `first` on. */
function matchChildren(
  tree: SyntaxTree,
  parent: Step,
  node: Node,
  index: number,
  first: Node,
  captures: Capture | undefined,
  onMatch: OnMatch,
): boolean {
  const end = tree.afters[node];
  const step = parent.children[index];
  if (!step) {
    for (let child = first; parent.endsAnchored && child < end; child = tree.afters[child]) {
      if (tree.isNamed(child)) return false;
    }
    return onMatch(captures);
  }
  let hasMatched = false;
  for (let child = first; child < end; child = tree.afters[child]) {
    const after = tree.afters[child];
    let isPlain = false;
    const isDone = matchStep(tree, step, child, captures, (more) => {
      hasMatched = true;
      isPlain = more === captures;
      return matchChildren(tree, parent, node, index + 1, after, more, onMatch);
    });
    if (isDone) return true;
    // A later child that captures nothing could only repeat the match, unless what follows must be next to it.
    if (isPlain && !(parent.children[index + 1]?.isAnchored ?? parent.endsAnchored)) break;
    if (step.isAnchored && tree.isNamed(child)) break;
  }
  return step.isOptional && !hasMatched && matchChildren(tree, parent, node, index + 1, first, captures, onMatch);
}
