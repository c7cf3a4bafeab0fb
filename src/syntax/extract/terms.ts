// Turns the expressions and types of a tree into terms, by the `@term.…` patterns of a `relations` query. Of the
// patterns that capture a node, the first holds. `space` names the `SPACES` that a reference looks in.
//
//   @term.name               a name to look up
//   @term.member             the @name of an @object; `@term.key` labels an argument of a @callee, or one of its
//                            `props`
//   @term.label              a name that means nothing that can be defined
//   @term.path               a dotted name in quotes, as in Python's annotations
//   @term.format             a string that holds names, which the pattern `names` finds
//   @term.call, @term.new    a @callee with its @arguments or one @argument, of which a @spread may be any number
//   @term.index              an @object with one @item or a list of @items in brackets
//   @term.same               the same as its @inner
//   @term.instance, .typeof, .each, .await    that operation on its @inner
//   @term.either, .tuple, .list               of each @item, or else of its children
//   @term.builtin            the language's `type`, with any @item as its arguments; `@term.literal` is a value of it
//   @term.module             the module that its @name, or it itself, spells
//   @term.self, .super, .Self, .null, .any, .unknown
import type { Match } from "../query/query.ts";
import {
  ANY_SPACE,
  isReference,
  NO_TERM,
  type Reference,
  type Scope,
  SPACES,
  type Term,
  type TermId,
  UNWRITTEN,
  type Usage,
} from "../relations.ts";
import { NO_NODE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";
import { shortened } from "./names.ts";
import type { Narrowings } from "./narrowing.ts";

/** Inner references are made first, so only brackets and the like count towards this. */
const MAX_DEPTH = 48;
/** Of a literal list, or of a long chain of alternatives. */
const MAX_ITEMS = 24;
const QUOTED_NAME = /[\p{L}_][\p{L}\d_]*(?:\.[\p{L}_][\p{L}\d_]*)*/gu;

/** What one pass over a tree has found out about its nodes. */
export interface Marked {
  tree: SyntaxTree;
  scopes: Scope[];
  /** By node: the scope in which its names are looked up, and the one that it opens. */
  scopeAt: Int32Array;
  opened: Map<Node, number>;
  termMatches: Map<Node, Match>;
  spreads: Set<Node>;
  /** For a name in `a::{b, c}`, the node of which it is a member. */
  prefixes: Map<Node, Node>;
  narrowings: Narrowings;
}

export function spacesOf(match: Match): number {
  const names = match.pattern.settings.space?.split(" ") as (keyof typeof SPACES)[] | undefined;
  return names?.reduce((all, name) => all | SPACES[name], 0) ?? ANY_SPACE;
}

export class TermBuilder {
  readonly terms: Term[] = [["unknown"]];
  readonly #marked: Marked;
  readonly #tree: SyntaxTree;
  readonly #ofNode = new Map<Node, TermId>();
  readonly #shared = new Map<string, TermId>();

  constructor(marked: Marked) {
    this.#marked = marked;
    this.#tree = marked.tree;
  }

  add(term: Term): TermId {
    return this.terms.push(term) - 1;
  }

  /** One term for all that are equal. */
  shared(term: Term): TermId {
    const key = term.join();
    return this.#shared.get(key) ?? (this.#shared.set(key, this.terms.length), this.add(term));
  }

  applied(op: "instance" | "typeof" | "each" | "keys" | "await", of: TermId): TermId {
    return of === NO_TERM ? NO_TERM : this.shared([op, of]);
  }

  /** A node's text as a name, without quotes. */
  nameOf(node: Node): { name: string; at: number } {
    const { text, froms, tos } = this.#tree;
    const quotes = Number(/["'`<]/.test(text[froms[node]]) && tos[node] - froms[node] > 2);
    const [at, to] = [froms[node] + quotes, tos[node] - quotes];
    return { name: shortened(text.slice(at, Math.min(to, at + 400))), at };
  }

  reference(op: Reference[0], name: Node | string, base: number, spaces = ANY_SPACE): TermId {
    const { name: text, at } = typeof name === "string" ? { name, at: UNWRITTEN } : this.nameOf(name);
    return this.add([op, text, at, base, spaces, "other", NO_TERM]);
  }

  /** The reference that a term is, if need be without its type arguments. */
  referenceIn(id: TermId): Reference | undefined {
    const outer = this.terms[id];
    const term = outer[0] === "index" ? this.terms[outer[1]] : outer;
    return isReference(term) ? term : undefined;
  }

  markUsage(id: TermId, usage: Usage): void {
    const reference = this.referenceIn(id);
    if (reference) reference[5] = usage;
  }

  /** Tells a lambda or a literal what its place wants it to be. */
  expect(id: TermId, expected: () => TermId, depth = 0): void {
    const term = this.terms[id];
    if (term[0] === "scope") this.#marked.scopes[term[1]].expected ??= expected();
    else if ((term[0] === "either" || term[0] === "list") && depth < 4) {
      const ofItem = term[0] === "list" ? () => this.applied("each", expected()) : expected;
      for (const item of term[1]) this.expect(item, ofItem, depth + 1);
    }
  }

  moduleAt(node: Node, specifier = this.nameOf(node).name): TermId {
    const { from, to } = this.#tree.spanOf(node);
    return this.shared(["module", specifier, from, to, this.#marked.scopeAt[node]]);
  }

  termOf(node: Node, depth = 0): TermId {
    if (node === NO_NODE || depth > MAX_DEPTH) return NO_TERM;
    const known = this.#ofNode.get(node);
    if (known !== undefined) return known;
    const match = this.#marked.termMatches.get(node);
    const scope = this.#marked.opened.get(node);
    const isValue = scope !== undefined && this.#marked.scopes[scope].kind !== "block";
    const id = match ? this.#build(node, match, depth + 1) : isValue ? this.shared(["scope", scope]) : NO_TERM;
    this.#ofNode.set(node, id);
    return id;
  }

  #build(node: Node, match: Match, depth: number): TermId {
    const part = (name: string): TermId => this.termOf(match.get(name), depth);
    const scope = this.#marked.scopeAt[node];
    const prefix = this.#marked.prefixes.get(node);
    const op = match.pattern.role.slice("term.".length);
    switch (op) {
      case "name":
        if (prefix === undefined) return this.reference(op, node, scope, spacesOf(match));
        return this.reference("member", node, this.termOf(prefix, depth));
      case "prefix":
        return this.termOf(prefix ?? NO_NODE, depth);
      case "member":
        return this.reference(op, match.get("name"), this.#narrowed(match.get("object"), depth), spacesOf(match));
      case "key": {
        const base = match.has("props") ? this.shared(["props", part("callee")]) : part("callee");
        return this.reference(op, node, base, spacesOf(match));
      }
      case "label":
        return this.reference("member", node, this.shared(["instance", this.shared(["builtin", "label"])]));
      case "path":
        return this.#path(node, scope, match.pattern.settings.usage as Usage | undefined);
      case "format":
        return this.#format(node, scope, match);
      case "call":
      case "new": {
        const items = this.#items(NO_NODE, match, depth);
        const call = this.#call(
          op,
          items.length > 0 ? this.add(["index", part("callee"), items]) : part("callee"),
          match,
          depth,
        );
        return match.has("awaited") ? this.applied("await", call) : call;
      }
      case "index":
        return this.add([op, part("object"), this.#items(NO_NODE, match, depth)]);
      case "same":
        return part("inner");
      case "instance": {
        const instance = this.applied(op, part("inner"));
        this.expect(part("value"), () => instance);
        if (match.has("constructs")) this.markUsage(part("inner"), "call");
        return instance;
      }
      case "typeof":
      case "each":
      case "await":
        return this.applied(op, part("inner"));
      case "either":
      case "tuple":
      case "list":
        return this.add([op, this.#items(node, match, depth).slice(0, MAX_ITEMS)]);
      case "builtin":
      case "literal": {
        const bare = this.shared(["builtin", match.pattern.settings.type ?? this.nameOf(node).name]);
        const items = this.#items(NO_NODE, match, depth);
        const type = items.length > 0 ? this.add(["index", bare, items]) : bare;
        return op === "builtin" ? type : this.applied("instance", type);
      }
      case "module":
        return this.moduleAt(
          match.get("name") === NO_NODE ? node : match.get("name"),
          match.pattern.settings.specifier,
        );
      case "self":
      case "super":
        return this.shared([op, scope]);
      case "Self":
        return this.applied("typeof", this.shared(["self", scope]));
      case "null":
      case "any":
        return this.shared([op]);
      default:
        return NO_TERM;
    }
  }

  #narrowed(node: Node, depth: number): TermId {
    const term = this.termOf(node, depth);
    const { tests, isSure } = this.#marked.narrowings.testsOf(node, this.#marked.scopeAt[node]);
    // A guard's result is declared as a generic type, whose one argument is the type that it tests for.
    const types = tests.map((test) =>
      test.get("type") === NO_NODE
        ? this.applied("each", this.termOf(test.node, depth))
        : this.applied("instance", this.termOf(test.get("type"), depth))
    );
    return types.length > 0 ? this.add(["narrowed", term, this.shared(["either", types]), isSure ? 1 : 0]) : term;
  }

  #items(node: Node, match: Match, depth: number): TermId[] {
    const captured = match.all("item");
    const list = match.get("items") === NO_NODE ? node : match.get("items");
    const items = captured.length > 0 || list === NO_NODE ? captured : this.#tree.namedChildrenOf(list);
    return items.filter((item) => item !== match.get("object") && !this.#marked.termMatches.get(item)?.has("skipped"))
      .map((item) => this.termOf(item, depth));
  }

  #call(op: "call" | "new", callee: TermId, match: Match, depth: number): TermId {
    const list = match.get("arguments");
    const nodes = list === NO_NODE ? match.all("argument") : this.#tree.namedChildrenOf(list);
    const args = nodes.map((each) => this.termOf(each, depth));
    const isSpread = match.has("spread") || nodes.some((each) => this.#marked.spreads.has(each));
    const id = this.add([op, callee, args, isSpread ? 1 : 0]);
    const reference = this.referenceIn(callee);
    if (reference) [reference[5], reference[6]] = ["call", id];
    for (const [position, arg] of args.entries()) this.expect(arg, () => this.add(["argument", id, position]));
    return id;
  }

  #format(node: Node, scope: number, match: Match): TermId {
    const names = new RegExp(match.pattern.settings.names ?? "\\w+", "gu");
    for (const { 0: name, index } of this.#tree.textOf(node).matchAll(names)) {
      this.add(["name", name, this.#tree.froms[node] + index, scope, spacesOf(match), "other", NO_TERM]);
    }
    return NO_TERM;
  }

  /** Only a text that is one dotted name is a type here. In any other, the names are still references. */
  #path(node: Node, scope: number, usage: Usage = "other"): TermId {
    const written = this.#tree.textOf(node);
    let whole = NO_TERM;
    for (const { 0: path, index } of written.length > 400 ? [] : written.matchAll(QUOTED_NAME)) {
      let [id, at] = [NO_TERM, this.#tree.froms[node] + index];
      for (const name of path.split(".")) {
        id = this.add([id ? "member" : "name", name, at, id || scope, ANY_SPACE, usage, NO_TERM]);
        at += name.length + 1;
      }
      if (path.length === written.length - 2) whole = id;
    }
    return whole;
  }
}
