// Finds a file's definitions by its language's `definitions` query. Of the patterns that capture a node, the first
// holds.
//
//   @definition.KIND  A definition, with these captures and settings:
//     @name           its name; @title for text in quotes; @keyword for a word that it only goes by, such as `default`
//     @owner          the type that it belongs to, though it stands outside it; @receiver for an object, as a hint
//     @body           its body, where that is not the field `body`
//     @value          what is bound to the name. The pattern holds only if that is a @callable, whose body counts
//     outer           it counts only outside every function
//     signature       with no body it only declares; with `declaration` it always does
//     reaches_end     it holds the rest of the file
//   @ignore           no definition, whatever later patterns say
//   @inner            leads from a @name, @owner or @value to the node inside that is meant. It may match several
//   @callable         a function or class as a value. `@callable.class` is a class, `@callable.open` holds no locals
//   @wrapper          a parent that is part of its only definition, as `export` is
//   @prefix           a sibling that is part of the definition after it, as a decorator is
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import type { DefinitionFact, Span, SymbolKind } from "../facts.ts";
import type { Match, Query } from "../query/query.ts";
import { ERROR_TYPE, NO_NODE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";
import { kindAt, widened } from "./extent.ts";
import { namesIn, type Naming, titleIn } from "./names.ts";

const NODES_PER_PAUSE = 2048;
/** What lies deeper is not listed, which bounds a name path. */
const MAX_DEPTH = 64;
const HOLD_LOCALS: SymbolKind[] = ["function", "method", "property", "variable", "constant", "test"];
/** After an error, a grammar may read `if (a) {…}` as a method. */
const STATEMENT = /^(?:if|else|for|while|switch|return|catch)$/;

interface Candidate extends Naming {
  match: Match;
  kind: SymbolKind;
  /** The node that has its body. */
  holder: Node;
}

/** A definition or a function that the nodes in hand lie in. */
interface Frame {
  /** The first node after it. */
  after: Node;
  /** The index of the innermost definition, or -1. */
  index: number;
  holdsLocals: boolean;
  holder: Node;
}

export class DefinitionFinder {
  readonly #starts: Query;
  readonly #inner: Query;
  readonly #callables: Query;
  readonly #wrappers: Query;
  readonly #prefixes: Query;

  constructor(query: Query) {
    this.#starts = query.only((role) => role.startsWith("definition.") || role === "ignore");
    this.#inner = query.only((role) => role === "inner");
    this.#callables = query.only((role) => role.startsWith("callable"));
    this.#wrappers = query.only((role) => role === "wrapper");
    this.#prefixes = query.only((role) => role === "prefix");
  }

  *find(tree: SyntaxTree): Steps<DefinitionFact[]> {
    const definitions: DefinitionFact[] = [];
    const frames: Frame[] = [{ after: Infinity, index: -1, holdsLocals: false, holder: NO_NODE }];
    /** A pattern may capture a node below its root, which is reached later. */
    const pending = new Map<Node, Match[]>();
    const openCallables = new Set<Node>();
    for (let node = 0; node < tree.size; node++) {
      if (node % NODES_PER_PAUSE === 0) yield;
      for (const match of this.#starts.at(tree, node)) {
        const known = pending.get(match.node);
        if (known) known.push(match);
        else pending.set(match.node, [match]);
      }
      const callables = this.#callables.at(tree, node);
      for (const each of callables) if (each.pattern.role === "callable.open") openCallables.add(each.node);
      const callable = callables[0];
      const matches = pending.size > 0 ? pending.get(node) : undefined;
      if (!matches && !callable) continue;
      pending.delete(node);
      while (frames[frames.length - 1].after <= node) frames.pop();
      const frame = frames[frames.length - 1];
      const added = matches && frames.length <= MAX_DEPTH && this.#add(tree, matches, frame, definitions);
      if (added) frames.push(added);
      else if (callable?.pattern.role === "callable" && !openCallables.has(node) && !frame.holdsLocals) {
        frames.push({ ...frame, after: tree.afters[node], holdsLocals: true });
      }
    }
    return definitions;
  }

  /** Adds the definitions of one node, and returns their frame. */
  #add(tree: SyntaxTree, matches: Match[], frame: Frame, definitions: DefinitionFact[]): Frame | undefined {
    const candidates = this.#candidatesOf(tree, matches, frame);
    const node = matches[0].node;
    const bound = definitions[frame.index];
    let span: Span | undefined;
    let added: Frame | undefined;
    for (const { match, kind: written, names, nameSpans, holder } of candidates) {
      const own = names[names.length - 1];
      // A function that is bound to another name than its own is known by both, one inside the other.
      if (frame.holder === node && bound[1].at(-1) === own) continue;
      // In `a = b = function`, neither name holds the other.
      const isAlias = frame.holder === holder && holder !== node;
      const parent = isAlias ? bound[5] : frame.index;
      span ??= isAlias ? { from: bound[3], to: bound[4] } : this.#spanOf(tree, node, match);
      const from = Math.max(span.from, definitions[definitions.length - 1]?.[3] ?? 0);
      const body = match.get("body") === NO_NODE ? tree.childIn(holder, "body") : match.get("body");
      const headEnd = body === NO_NODE ? 0 : tree.tos[tree.previousSiblings[body]] ?? tree.froms[body];
      const isDeclaration = match.has("declaration") || (match.has("signature") && body === NO_NODE);
      const kind = kindAt(written, own, definitions[parent]?.[0]);
      const definition: DefinitionFact = [
        kind,
        names,
        nameSpans,
        from,
        span.to,
        parent,
        headEnd,
        isDeclaration ? 1 : 0,
      ];
      const receiver = match.get("receiver") === NO_NODE ? [] : receiverOf(tree, match.get("receiver"));
      if (receiver.length > 0) definition[8] = receiver;
      const after = match.has("reaches_end") ? Infinity : tree.afters[node];
      added = { after, index: definitions.push(definition) - 1, holdsLocals: HOLD_LOCALS.includes(kind), holder };
    }
    return added;
  }

  /** Those of the first pattern that holds. */
  #candidatesOf(tree: SyntaxTree, matches: Match[], { holdsLocals }: Frame): Candidate[] {
    const candidates: Candidate[] = [];
    for (const match of matches) {
      const { role } = match.pattern;
      if (role === "ignore" || (candidates.length > 0 && candidates[0].match.pattern !== match.pattern)) break;
      if (holdsLocals && match.has("outer")) continue;
      let [kind, holder] = [role.slice("definition.".length) as SymbolKind, match.node];
      if (match.get("value") !== NO_NODE) {
        [holder = NO_NODE] = this.#inner.unwrap(tree, match.get("value"));
        const callable = holder === NO_NODE ? undefined : this.#callables.at(tree, holder, true)[0];
        if (callable?.node !== holder) continue;
        if (callable.pattern.role === "callable.class") kind = "class";
      }
      for (const naming of this.#namingsOf(tree, match)) {
        const isStatement = STATEMENT.test(naming.names[0]) && isNearError(tree, match.node);
        if (naming.names.length > 0 && !isStatement) candidates.push({ match, kind, holder, ...naming });
      }
    }
    return candidates;
  }

  #namingsOf(tree: SyntaxTree, match: Match): (Naming & { kind?: SymbolKind })[] {
    const { text, masks } = tree;
    if (match.get("title") !== NO_NODE) return [titleIn(text, tree.spanOf(match.get("title")))];
    if (match.get("keyword") !== NO_NODE) return [{ names: [tree.textOf(match.get("keyword"))], nameSpans: [] }];
    const owners = this.#inner.unwrap(tree, match.get("owner")).map((owner) => namesIn(text, tree.spanOf(owner)));
    const names = this.#inner.unwrap(tree, match.get("name")).filter((name) => tree.froms[name] < tree.tos[name]);
    return names.flatMap((name) => {
      const mask = masks[partitionPoint(masks.length, (at) => masks[at].to > tree.froms[name])];
      const defines = mask?.from <= tree.froms[name] ? mask.defines : undefined;
      if (defines) return { ...joined(defines.names.map((span) => titleIn(text, span))), kind: defines.kind };
      // What is left of a pattern that binds nothing, such as `{}`, is no name.
      return /^[[{(]/.test(text[tree.froms[name]]) && !tree.isLeaf(name) && tree.typeOf(name).endsWith("pattern")
        ? []
        : joined([...owners, namesIn(text, tree.spanOf(name))]);
    });
  }

  /** With its `export`, its decorators and the like. */
  #spanOf(tree: SyntaxTree, node: Node, match: Match): Span {
    const { parents, previousSiblings, types } = tree;
    let whole = node;
    while (parents[whole] > 0 && this.#wrappers.at(tree, parents[whole], true).length > 0 && !hasTwin(tree, whole)) {
      whole = parents[whole];
    }
    let first = whole;
    for (
      let each = previousSiblings[first];
      each !== NO_NODE && types[each] !== ERROR_TYPE;
      each = previousSiblings[each]
    ) {
      if (this.#prefixes.at(tree, each, true).length === 0) break;
      first = each;
    }
    return widened(tree.text, { from: tree.froms[first], to: tree.tos[match.has("reaches_end") ? 0 : whole] });
  }
}

function joined(namings: Naming[]): Naming {
  if (namings.length === 1) return namings[0];
  return { names: namings.flatMap(({ names }) => names), nameSpans: namings.flatMap(({ nameSpans }) => nameSpans) };
}

/** Whether a named sibling beside it is of its type. */
function hasTwin(tree: SyntaxTree, node: Node): boolean {
  let [before, after] = [tree.previousSiblings[node], tree.afters[node]];
  const end = tree.afters[tree.parents[node]];
  while (before !== NO_NODE && !tree.isNamed(before)) before = tree.previousSiblings[before];
  while (after < end && !tree.isNamed(after)) after = tree.afters[after];
  return tree.types[before] === tree.types[node] || (after < end && tree.types[after] === tree.types[node]);
}

function receiverOf(tree: SyntaxTree, node: Node): string[] {
  if (tree.tos[node] - tree.froms[node] > 200) return [];
  const written = tree.textOf(node);
  return /^[\w$.]+$/.test(written) ? written.split(".").filter((name) => name !== "prototype" && name !== "this") : [];
}

/** Whether its top-level item has an error. */
function isNearError(tree: SyntaxTree, node: Node): boolean {
  if (tree.errors.length === 0) return false;
  let item = node;
  for (let depth = 0; tree.parents[item] > 0 && depth < MAX_DEPTH; depth++) item = tree.parents[item];
  const { errors } = tree;
  return errors[partitionPoint(errors.length, (at) => errors[at].to >= tree.froms[item])]?.from <= tree.tos[item];
}
