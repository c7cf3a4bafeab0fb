// Makes the bindings of a tree, by the `@bind.…` patterns of a `relations` query.
//
//   @bind.KIND     a name, or a pattern of names, with these captures and settings:
//     @type          its declared type; @value for what it is given
//     @from, @key    the module that it comes from, and its name there. `key` gives a name that is not written
//     @same          a name that it stands for, where that is no reference
//     @after         the node after which it can be seen
//     @owner         the type that it is a member of; @holder for a variable or function of this file that it is put on
//     name           what it is called, if the node is no name. `named` picks that from the node's text, and `numbered`
//                    makes it the node's position. `whole` takes the node for a name, though it is no @leaf
//     space          the `SPACES` that it lies in
//     in             the nearest scope of that kind has it: function, class or file. `own` is the one that it opens
//     by             it is given not the value, but `each` item, the `keys`, or what the method that `calls` names
//                    returns
//     reads          its name is also a reference, as in `{ name }`
//     and any of the `BindingFlags`
//   @of            the node whose scope a match is about, where that is not its root
//   @mark.FLAG     gives that flag to the bindings of a declaration
//   @leaf          a node that can be bound
//   @part          leads from a pattern to a part of it, which is the value's member @key, or with `by` its item at
//                  that
//                  `position`, or what it holds (`await`). `by array` makes it an array of the value
import type { Match, Query } from "../query/query.ts";
import {
  ANY_SPACE,
  type Binding,
  type BindingFlags,
  type BindingKind,
  NO_TERM,
  type Scope,
  type TermId,
  UNWRITTEN,
} from "../relations.ts";
import { NO_NODE, type Node } from "../tree/syntax_tree.ts";
import { type Marked, spacesOf, type TermBuilder } from "./terms.ts";

const MAX_PATTERN_DEPTH = 16;
const FLAGS: (keyof BindingFlags)[] = [
  "exported",
  "exportOnly",
  "private",
  "static",
  "declaration",
  "optional",
  "assigned",
  "shadows",
];
/** These name the scope that their declaration opens, and so lie outside it. */
const NAMES_SCOPE: BindingKind[] = ["function", "constructor", "type", "alias", "module", "macro"];

/** A match, with the node at which its pattern starts. */
export interface Rooted {
  root: Node;
  match: Match;
}

/** A name in a pattern, with the `@part` matches that lead to it. */
export interface Leaf {
  node: Node;
  path: Match[];
}

export class BindingBuilder {
  readonly bindings: Binding[] = [];
  /** By the node of a declaration. */
  readonly marks = new Map<Node, BindingFlags>();
  readonly #marked: Marked;
  readonly #terms: TermBuilder;
  readonly #patterns: Query;
  readonly #keys = new Map<Node, TermId>();
  readonly #held: [binding: Binding, holder: TermId][] = [];

  constructor(marked: Marked, terms: TermBuilder, patterns: Query) {
    this.#marked = marked;
    this.#terms = terms;
    this.#patterns = patterns;
  }

  /** The names of a pattern. They are no references from then on, unless the match `reads` them. */
  leavesOf(node: Node, match: Match, path: Match[] = []): Leaf[] {
    const { tree, termMatches } = this.#marked;
    if (node === NO_NODE || path.length > MAX_PATTERN_DEPTH) return [];
    if (match.has("name") || match.has("numbered")) return [{ node, path }];
    const matches = this.#patterns.at(tree, node);
    const isWhole = match.has("whole") ||
      (NAMES_SCOPE.includes(match.pattern.role.slice("bind.".length) as BindingKind) && tree.isLeaf(node));
    if (!isWhole && !matches.some(({ pattern }) => pattern.role === "leaf")) {
      const parts = new Map(matches.toReversed().map((part) => [part.node, part]));
      return [...parts.values()].reverse().flatMap((part) => {
        termMatches.delete(part.get("key"));
        return this.leavesOf(part.node, match, [...path, part]);
      });
    }
    if (!match.has("reads")) termMatches.delete(node);
    return [{ node, path }];
  }

  add({ root, match }: Rooted, leaves: Leaf[], kind: BindingKind, given = this.#valueOf(root, match, kind)): void {
    const terms = this.#terms;
    const { tree, scopes } = this.#marked;
    const scope = this.#scopeOf(root, match, kind);
    if (scope < 0) return;
    const type = terms.termOf(match.get("type"));
    if (type !== NO_TERM) terms.expect(given, () => terms.applied("instance", type));
    for (const { node, path } of leaves) {
      const binding: Binding = { ...this.#nameOf(node, match), scope, kind };
      const isWhole = path.every((part) => !part.has("by") && part.get("key") === NO_NODE);
      const whole = type !== NO_TERM && !isWhole ? terms.applied("instance", type) : given;
      const value = path.reduce((of, part) => this.#partOf(of, part, kind), whole);
      if (type !== NO_TERM && isWhole) binding.type = type;
      if (value !== NO_TERM) binding.value = value;
      if (spacesOf(match) !== ANY_SPACE) binding.spaces = spacesOf(match);
      if (match.get("after") !== NO_NODE) binding.from = tree.tos[match.get("after")];
      if (match.get("owner") !== NO_NODE) binding.owner = terms.termOf(match.get("owner"));
      for (const flag of FLAGS) if (match.has(flag)) binding[flag] = 1;
      // A mark stands on the declaration, or on a list of them.
      if (this.marks.size > 0 && kind !== "parameter" && kind !== "typeParameter") {
        Object.assign(
          binding,
          this.marks.get(root),
          this.#marked.opened.has(tree.parents[root]) ? {} : this.marks.get(tree.parents[root]),
        );
      }
      if (kind === "import") terms.markUsage(value, "import");
      else if (scopes[scope].kind === "object" || scopes[scope].kind === "class") {
        this.store(value, binding.name, scope);
      }
      if (match.get("holder") === NO_NODE) this.bindings.push(binding);
      else this.#held.push([binding, terms.termOf(match.get("holder"))]);
    }
  }

  /** Notes that a value is put in a field of the literal or class that the scope is. */
  store(value: TermId, field: string, scope: number): void {
    const terms = this.#terms;
    const reference = terms.referenceIn(value);
    if (reference) reference[7] = field;
    if (this.#marked.scopes[scope].kind !== "object") return;
    terms.expect(value, () => terms.reference("member", field, terms.shared(["expected", scope])));
  }

  /**
   * Makes members of what is assigned to a top-level class, function or variable, as in `View.prototype.render = …`.
   */
  attachToHolders(): void {
    const { scopes } = this.#marked;
    const { terms } = this.#terms;
    const tops = new Map(
      this.#held.length > 0
        ? this.bindings.filter((each) => each.scope === 0 && !each.exportOnly).map((each) => [each.name, each])
        : [],
    );
    for (const [binding, holderTerm] of this.#held) {
      const name = this.#terms.referenceIn(holderTerm)?.[1];
      const holder = name === undefined ? undefined : tops.get(name);
      if (!holder || holder.kind === "import") continue;
      const held = terms[holder.value ?? NO_TERM];
      const own: Scope | undefined = held[0] === "scope" ? scopes[held[1]] : undefined;
      const added = (supertypes: TermId[]): number =>
        scopes.push({ kind: "object", from: 0, to: 0, parent: 0, supertypes }) - 1;
      if (!own) holder.value = this.#terms.shared(["scope", binding.scope = added([holder.value ?? NO_TERM])]);
      else binding.scope = own.kind === "function" ? own.members ??= added([NO_TERM]) : held[1] as number;
      const value = terms[binding.value ?? NO_TERM];
      if (value[0] === "scope" && scopes[value[1]].kind === "function") scopes[value[1]].owner = holderTerm;
      this.bindings.push(binding);
    }
  }

  #nameOf(node: Node, match: Match): Pick<Binding, "name" | "at"> {
    const { name, named } = match.pattern.settings;
    if (match.has("numbered")) return { name: String(this.#positionOf(node)), at: UNWRITTEN };
    if (named) return { name: new RegExp(named).exec(this.#terms.nameOf(node).name)?.[1] ?? "", at: UNWRITTEN };
    return name ? { name, at: UNWRITTEN } : this.#terms.nameOf(node);
  }

  /** By the commas before it, of which only so many are counted. */
  #positionOf(node: Node): number {
    const { previousSiblings, text, froms, tos } = this.#marked.tree;
    let position = 0;
    for (let each = previousSiblings[node]; each !== NO_NODE && position < 32; each = previousSiblings[each]) {
      if (text[froms[each]] === "," && tos[each] === froms[each] + 1) position++;
    }
    return position;
  }

  #valueOf(root: Node, match: Match, kind: BindingKind): TermId {
    const terms = this.#terms;
    const { by, calls, key, specifier } = match.pattern.settings;
    const opened = this.#marked.opened.get(root);
    let value = match.get("from") === NO_NODE
      ? terms.termOf(match.get("value"))
      : terms.moduleAt(match.get("from"), specifier);
    if (match.get("value") === NO_NODE && opened !== undefined && NAMES_SCOPE.includes(kind)) {
      return terms.shared(["scope", opened]);
    }
    if (match.get("same") !== NO_NODE) {
      value = terms.reference("name", terms.nameOf(match.get("same")).name, this.#marked.scopeAt[root]);
    }
    if (key || match.get("key") !== NO_NODE) value = terms.reference("member", key ?? match.get("key"), value);
    if (calls) value = terms.add(["call", terms.reference("member", calls, value), [], 0]);
    return by ? terms.applied(by as "each", value) : value;
  }

  #partOf(whole: TermId, part: Match, kind: BindingKind): TermId {
    const terms = this.#terms;
    const [key, { by }] = [part.get("key"), part.pattern.settings];
    const of = part.get("type") === NO_NODE ? whole : terms.applied("instance", terms.termOf(part.get("type")));
    if (key !== NO_NODE) {
      if (!this.#keys.has(key)) this.#keys.set(key, terms.reference("member", key, of, spacesOf(part)));
      if (kind === "import") terms.markUsage(this.#keys.get(key) ?? NO_TERM, "import");
      return this.#keys.get(key) ?? NO_TERM;
    }
    if (by === "array") return terms.add(["list", [of]]);
    if (by === "unknown") return NO_TERM;
    if (by !== "position") return by ? terms.applied(by as "each", of) : of;
    return terms.add(["part", of, this.#positionOf(part.node)]);
  }

  /** Returns -1 if there is no scope of the kind that the match wants. */
  #scopeOf(root: Node, match: Match, kind: BindingKind): number {
    const { scopes, scopeAt, opened } = this.#marked;
    const wanted = match.pattern.settings.in;
    let scope = NAMES_SCOPE.includes(kind) && wanted !== "own"
      ? scopeAt[root]
      : opened.get(match.get("of")) ?? opened.get(root) ?? scopeAt[root];
    if (wanted === undefined || wanted === "own") return scope;
    const fits = ({ kind }: Scope): boolean =>
      kind === wanted || (wanted === "function" && (kind === "file" || kind === "module"));
    for (; scope >= 0 && !fits(scopes[scope]); scope = scopes[scope].parent) {
      const { hasOwnThis, parent } = scopes[scope];
      if (wanted === "class" && hasOwnThis && scopes[parent].kind !== "class") return -1;
    }
    return scope;
  }
}
