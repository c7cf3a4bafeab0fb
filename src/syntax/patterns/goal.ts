// Parses a syntax pattern in one language, into the goals that match.ts compares nodes with.
import type { Steps } from "../../util/steps.ts";
import type { Span } from "../facts.ts";
import type { GrammarLanguage } from "../language.ts";
import type { Grammar } from "../tree/grammar.ts";
import { readTree } from "../tree/reader.ts";
import { ERROR_TYPE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";
import { contextsOf, type Spelling, spellingsOf, standInFor } from "./contexts.ts";
import { type Metavariable, metavariablesIn } from "./metavariables.ts";

export type Goal =
  | { kind: "metavariable"; name: Metavariable["name"]; takes: Metavariable["takes"] }
  | { kind: "token"; type: string; text: string }
  | { kind: "node"; type: string; children: Goal[] };

/** A goal that a whole match can have. */
export type RootGoal = Exclude<Goal, { kind: "metavariable" }>;

/** From the least to the most telling. */
export const PATTERN_FAULTS = [
  "it is not valid code; close its brackets and quotes, and write $$$ for what you leave out",
  "it is several statements, but must be one node",
  "a metavariable is only part of a string or a name, but must be a whole node",
  "it has a comment, and comments are not matched",
] as const;

export type PatternFault = typeof PATTERN_FAULTS[number];

const [INVALID, SEVERAL_NODES, PART_OF_TOKEN, HAS_COMMENT] = PATTERN_FAULTS;

/** Nodes that have text of their own between their children, such as the escapes of a string. */
const VERBATIM_TYPE = /string_content$/;
/** What a context may add to the pattern's own node: a separator, or an empty body. */
const COMPLETION = /^(?:[\s;,:]|\{\}|pass)*$/;
const STATEMENT_LIST = /^(?:statement_list|block|body_statement)$/;

/** A pattern as it is handed to the grammar. */
interface Source {
  text: string;
  /** Where the pattern is in `text`. */
  code: Span;
  /** The metavariables, each with the span of its stand-in. */
  standIns: Metavariable[];
}

/** Returns the readings of a pattern, of which there is at least one, or why it has none. */
export function* goalsOf(pattern: string, of: GrammarLanguage, grammar: Grammar): Steps<RootGoal[] | PatternFault> {
  // Masks and repairs would hide some of the pattern from the grammar, and so from the comparison.
  const language = { grammar: of.grammar, queries: of.queries, embedded: of.embedded };
  function* firstGoalOf([source, ...others]: Source[]): Steps<RootGoal | PatternFault> {
    const goal = new GoalReader((yield* readTree(source.text, language, grammar)).tree, source).read();
    return typeof goal === "string" && others.length > 0 ? yield* firstGoalOf(others) : goal;
  }
  let fault: PatternFault = INVALID;
  for (const group of contextsOf(of.grammar)) {
    const goals: RootGoal[] = [];
    for (const context of group) {
      const [around, when] = typeof context === "string" ? [context] : context;
      if (when?.test(pattern) === false) continue;
      for (const spellings of spellingsOf(pattern)) {
        const goal = yield* firstGoalOf(spellings.map((spelling) => sourceOf(pattern, around, of.grammar, spelling)));
        if (typeof goal === "string") fault = moreTelling(fault, goal);
        // A lone name would be a declaration or a key in the further contexts.
        else if (goal.kind === "node" || goals.length === 0) goals.push(goal);
      }
    }
    if (goals.length > 0) return [...new Map(goals.map((goal) => [JSON.stringify(goal), goal])).values()];
  }
  return fault;
}

export function moreTelling(a: PatternFault, b: PatternFault): PatternFault {
  return PATTERN_FAULTS.indexOf(a) < PATTERN_FAULTS.indexOf(b) ? b : a;
}

/** Whether a node is compared by its text. */
export function isToken(tree: SyntaxTree, node: Node): boolean {
  return tree.isLeaf(node) || VERBATIM_TYPE.test(tree.typeOf(node));
}

export function tokenOf(tree: SyntaxTree, node: Node): string {
  const text = tree.textOf(node).replaceAll("\r\n", "\n");
  return tree.typeOf(node) === "jsx_text" ? text.trim() : text;
}

function sourceOf(pattern: string, around: string, grammar: string, spelling: Spelling): Source {
  const [before, after] = around.split("…");
  const standIns: Metavariable[] = [];
  let [text, done] = [before, 0];
  for (const each of metavariablesIn(pattern)) {
    text += pattern.slice(done, each.from);
    const from = text.length;
    text += standInFor(each, pattern, grammar, spelling);
    standIns.push({ ...each, from, to: text.length });
    done = each.to;
  }
  text += pattern.slice(done);
  return { text: text + after, code: { from: before.length, to: text.length }, standIns };
}

class GoalReader {
  readonly #tree: SyntaxTree;
  readonly #source: Source;
  readonly #used = new Set<Metavariable>();

  constructor(tree: SyntaxTree, source: Source) {
    this.#tree = tree;
    this.#source = source;
  }

  read(): RootGoal | PatternFault {
    const tree = this.#tree;
    const { text, code, standIns } = this.#source;
    if (tree.types.some((type, node) => type === ERROR_TYPE && !this.#isHarmlessError(node))) return INVALID;
    if (tree.comments.length > 0) return HAS_COMMENT;
    const root = tree.froms.findLastIndex((from, node) =>
      from <= code.from && tree.tos[node] >= code.to && tree.isNamed(node)
    );
    const isList = STATEMENT_LIST.test(tree.typeOf(root)) && text[code.from] !== "{";
    if (root === 0 || isList) return text.startsWith("\n", code.from - 1) || code.from === 0 ? SEVERAL_NODES : INVALID;
    if (tree.froms[root] < code.from || !COMPLETION.test(text.slice(code.to, tree.tos[root]))) return INVALID;
    const goal = this.#goalOf(root);
    if (!goal || goal.kind === "metavariable") return INVALID;
    return this.#used.size < standIns.length ? PART_OF_TOKEN : goal;
  }

  /** A stand-in need not be valid where it is, and a statement may lack its semicolon. */
  #isHarmlessError(node: Node): boolean {
    const { froms, tos, parents } = this.#tree;
    if (froms[node] < tos[node]) return this.#standInOf(node) !== undefined;
    const mayEndStatement = /^\s*(?:\}|else\b)/.test(this.#source.text.slice(tos[node]));
    return this.#standInOf(parents[node]) !== undefined ||
      (mayEndStatement && /_(?:statement|declaration)$/.test(this.#tree.typeOf(parents[node])) &&
        tos[node] < this.#source.code.to && this.#tree.typeOf(parents[node]) !== "compound_statement");
  }

  #standInOf(node: Node): Metavariable | undefined {
    const { froms, tos } = this.#tree;
    const { code, standIns } = this.#source;
    return standIns.find(({ from, to }) => from <= froms[node] && Math.min(tos[node], code.to) <= to);
  }

  /** Returns undefined for a node that adds nothing: one of the context, or the rest of a stand-in. */
  #goalOf(node: Node): Goal | undefined {
    const tree = this.#tree;
    const { code } = this.#source;
    if (tree.froms[node] >= code.to || tree.froms[node] === tree.tos[node]) return undefined;
    const standIn = this.#standInOf(node);
    if (standIn) {
      if (this.#used.has(standIn)) return undefined;
      this.#used.add(standIn);
      return { kind: "metavariable", name: standIn.name, takes: standIn.takes };
    }
    const type = tree.typeOf(node);
    if (isToken(tree, node)) return { kind: "token", type, text: tokenOf(tree, node) };
    return { kind: "node", type, children: tree.childrenOf(node).flatMap((child) => this.#goalOf(child) ?? []) };
  }
}
