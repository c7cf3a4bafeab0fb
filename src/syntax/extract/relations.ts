// Finds a file's relations by its language's `relations` query. terms.ts, bindings.ts and narrowing.ts explain theirs.
//
//   @scope.KIND    opens a scope, with any @owner and @name. It may be `abstract`, or have `own_this` or `bare_members`
//   @outside       a part of a scope whose names are looked up in the scope around it
//   @inline        the body of a scope, which opens none of its own
//   @prefixed      a list or path whose first names are members of the @object
//   @package       the name of the file's package
//   @parameter     one of a function: its @pattern, @type and default @value. It may be `optional`, `rest`, or the
//                  `self`. With `given`, it always has that value
//   @result        a function's declared result; @return for what it returns
//   @supertype, @embedded, @underlying    those of the scope. With `outer` it is the scope around it
//   @imports, @exports    a module all of whose names the scope imports or exports. @from spells one
//   @shorthand     a name that is a key and its value at once
//   @store         a value that is put in the literal around it, under any @key; or assigned to a @target
import type { Steps } from "../../util/steps.ts";
import { type Match, Query } from "../query/query.ts";
import { type BindingKind, NO_TERM, type Relations, type Scope, SPACES, type TermId } from "../relations.ts";
import type { Grammar } from "../tree/grammar.ts";
import { NO_NODE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";
import { BindingBuilder, type Leaf, type Rooted } from "./bindings.ts";
import { Narrowings } from "./narrowing.ts";
import { type Marked, TermBuilder } from "./terms.ts";

const NODES_PER_PAUSE = 2048;
/** What lies deeper counts as part of the scope around it, which bounds a lookup. */
const MAX_SCOPE_DEPTH = 200;
const MAX_RETURNS = 12;
export const OPERANDS: string[] =
  "name type value object item items inner callee arguments argument from key after owner holder pattern target same of"
    .split(" ");
const REFERS = /^term\.(?:name|member|key|label|path|format|call|new|module|instance)$/;

export class RelationFinder {
  readonly #starts: Query;
  readonly #patterns: Query;

  constructor(source: string, grammar: Grammar) {
    const query = Query.parse(source, grammar, OPERANDS);
    this.#starts = query.only((role) => role !== "part" && role !== "leaf");
    this.#patterns = query.only((role) => role === "part" || role === "leaf");
  }

  find(tree: SyntaxTree): Steps<Relations> {
    return new RelationReader(tree, this.#patterns).read(this.#starts);
  }
}

class RelationReader {
  readonly #marked: Marked;
  readonly #terms: TermBuilder;
  readonly #bindings: BindingBuilder;
  readonly #assignments: Relations["assignments"] = [];
  readonly #shorthands: number[] = [];
  /** The matches that need terms, which are made once the whole tree has been marked. */
  readonly #later: (Rooted & { leaves: Leaf[] })[] = [];

  constructor(tree: SyntaxTree, patterns: Query) {
    const scopes: Scope[] = [{ kind: "file", from: 0, to: tree.text.length, parent: -1 }];
    const scopeAt = new Int32Array(tree.size);
    this.#marked = {
      tree,
      scopes,
      scopeAt,
      opened: new Map(),
      termMatches: new Map(),
      spreads: new Set(),
      prefixes: new Map(),
      narrowings: new Narrowings(tree, scopes),
    };
    this.#terms = new TermBuilder(this.#marked);
    this.#bindings = new BindingBuilder(this.#marked, this.#terms, patterns);
  }

  *read(query: Query): Steps<Relations> {
    const { tree, scopes, termMatches } = this.#marked;
    yield* this.#mark(query);
    this.#later.sort((a, b) => a.match.node - b.match.node);
    for (const [at, each] of this.#later.entries()) {
      if (at % NODES_PER_PAUSE === 0) yield;
      const { match } = each;
      const { role } = match.pattern;
      if (role.startsWith("bind.")) each.leaves = this.#bindings.leavesOf(match.node, match);
      else if (role === "parameter") each.leaves = this.#bindings.leavesOf(match.get("pattern"), match);
      if (!match.has("reads")) termMatches.delete(match.get("key"));
    }
    // Inner nodes come first, so that a long chain of members needs no deep recursion.
    for (let node = tree.size - 1; node > 0; node--) {
      if (node % NODES_PER_PAUSE === 0) yield;
      if (REFERS.test(termMatches.get(node)?.pattern.role ?? "")) this.#terms.termOf(node);
    }
    for (const [at, each] of this.#later.entries()) {
      if (at % NODES_PER_PAUSE === 0) yield;
      this.#apply(each);
    }
    this.#bindings.attachToHolders();
    const [{ bindings }, { terms }] = [this.#bindings, this.#terms];
    return { scopes, bindings, terms, assignments: this.#assignments, shorthands: this.#shorthands };
  }

  *#mark(query: Query): Steps {
    const { tree, scopes, scopeAt, opened, termMatches, spreads, prefixes } = this.#marked;
    const frames = [{ after: Infinity, scope: 0 }];
    const [outside, inline, memberNames] = [new Set<Node>(), new Set<Node>(), new Set<Node>()];
    /** Only the first pattern that gives a node a role holds, so that a query can state a case before its rule. */
    const taken = new Map<string, Match["pattern"]>();
    for (let root = 0; root < tree.size; root++) {
      if (root % NODES_PER_PAUSE === 0) yield;
      while (frames[frames.length - 1].after <= root) frames.pop();
      let { scope } = frames[frames.length - 1];
      if (outside.delete(root)) {
        frames.push({ after: tree.afters[root], scope: scope = Math.max(0, scopes[scope].parent) });
      }
      scopeAt[root] = scope;
      if (inline.has(root)) scopes[scope].body = tree.froms[root];
      for (const match of query.at(tree, root)) {
        const { node, pattern } = match;
        const [role, detail] = pattern.role.split(".");
        if (role === "term") {
          if (termMatches.has(node) || memberNames.has(node)) continue;
          termMatches.set(node, match);
          if (match.get("name") !== node) memberNames.add(match.get("name"));
        } else if (role === "outside") outside.add(node);
        else if (role === "shorthand") this.#shorthands.push(tree.froms[node]);
        else if (role === "inline") inline.add(node);
        else if (role === "prefixed") {
          for (const name of leadingNames(tree, node)) prefixes.set(name, match.get("object"));
        } else if (role === "spread") spreads.add(node);
        else if (role === "narrows" || role === "conjunct" || role === "guard") {
          this.#marked.narrowings.add(match, scope);
        } else if (role === "mark") this.#bindings.marks.set(node, { ...this.#bindings.marks.get(node), [detail]: 1 });
        else if (role === "package") scopes[0].name = tree.textOf(node).replace(/\s+/g, "");
        else if (role !== "scope") {
          const key = `${node} ${role} ${pattern.settings.also ?? ""}`;
          if ((taken.get(key) ?? pattern) !== pattern) continue;
          taken.set(key, pattern);
          this.#later.push({ root, match, leaves: [] });
        } else if (!opened.has(root) && !inline.has(root) && frames.length < MAX_SCOPE_DEPTH) {
          opened.set(root, scopes.push(this.#scopeOf(root, match, scope)) - 1);
          frames.push({ after: tree.afters[root], scope: scopes.length - 1 });
          if (match.get("owner") !== NO_NODE) this.#later.push({ root, match, leaves: [] });
        }
      }
    }
  }

  #scopeOf(node: Node, match: Match, parent: number): Scope {
    const { tree } = this.#marked;
    const scope: Scope = {
      kind: match.pattern.role.slice("scope.".length) as Scope["kind"],
      ...tree.spanOf(node),
      parent,
    };
    if (match.get("name") !== NO_NODE) scope.name = this.#terms.nameOf(match.get("name")).name;
    if (match.has("abstract")) scope.isAbstract = 1;
    if (match.has("bare_members")) scope.hasBareMembers = 1;
    if (match.has("own_this")) scope.hasOwnThis = 1;
    return scope;
  }

  #apply(each: Rooted & { leaves: Leaf[] }): void {
    const { root, match, leaves } = each;
    const { scopes, scopeAt, opened } = this.#marked;
    const terms = this.#terms;
    const index = opened.get(match.get("of")) ?? opened.get(root) ?? scopeAt[root];
    const scope = scopes[index];
    const [role, kind] = match.pattern.role.split(".");
    if (role === "bind") return this.#bindings.add(each, leaves, kind as BindingKind);
    if (role === "parameter") return this.#addParameter(each, index);
    if (role === "scope") return void (scope.owner = terms.termOf(match.get("owner")));
    let term = match.get("from") === NO_NODE ? terms.termOf(match.node) : terms.moduleAt(match.get("from"));
    if (match.has("outer")) term = terms.shared(["scope", scope.parent]);
    if (role === "result" || role === "underlying") scope[role] = term;
    else if (role === "return") this.#addReturn(term, index);
    else if (role === "store") this.#store(term, match, index);
    else if (role === "imports" || role === "exports" || role === "embedded") (scope[role] ??= []).push(term);
    else (scope.supertypes ??= []).push(term);
    if (role === "embedded") terms.expect(term, () => terms.shared(["expected", index]));
    if (role === "supertype" || role === "embedded") terms.markUsage(term, "subtype");
    if (role === "imports" || role === "exports") terms.markUsage(term, "import");
  }

  #addParameter(each: Rooted & { leaves: Leaf[] }, index: number): void {
    const { match, leaves } = each;
    const terms = this.#terms;
    const scope = this.#marked.scopes[index];
    let value: TermId;
    if (match.has("self")) {
      scope.takesSelf = 1;
      const self = terms.shared(["self", index]);
      value = match.pattern.settings.self === "class" ? terms.applied("typeof", self) : self;
    } else {
      const type = terms.termOf(match.get("type"));
      if (type !== NO_TERM) terms.expect(terms.termOf(match.get("value")), () => terms.applied("instance", type));
      const isOptional = match.has("optional") || match.get("value") !== NO_NODE;
      const parameter = {
        type,
        isOptional: isOptional ? 1 : undefined,
        isRest: match.has("rest") ? 1 : undefined,
      } as const;
      const position = (scope.parameters ??= []).push(parameter) - 1;
      if (match.has("given")) value = terms.termOf(match.get("value"));
      else value = type === NO_TERM ? terms.add(["parameter", index, position]) : NO_TERM;
    }
    // What a rest parameter declares is the type of each argument, or a list of them, by the language.
    const path = match.pattern.settings.rest === "items" ? [match] : [];
    this.#bindings.add(each, leaves.map((leaf) => ({ ...leaf, path: [...path, ...leaf.path] })), "parameter", value);
  }

  #addReturn(term: TermId, from: number): void {
    const { scopes } = this.#marked;
    let index = from;
    while (index > 0 && scopes[index].kind !== "function") index = scopes[index].parent;
    const returns = scopes[index].returns ??= [];
    if (!returns.includes(term)) {
      returns[Math.min(returns.length, MAX_RETURNS)] = returns.length < MAX_RETURNS ? term : NO_TERM;
    }
    this.#terms.expect(term, () => this.#terms.shared(["result", index]));
  }

  #store(value: TermId, match: Match, index: number): void {
    const terms = this.#terms;
    if (match.get("target") !== NO_NODE) {
      const target = terms.termOf(match.get("target"));
      const [place, stored] = [terms.referenceIn(target), terms.referenceIn(value)];
      if (place?.[0] === "name") this.#assignments.push([target, value]);
      if (place && stored) stored[7] = place[1];
      return terms.expect(value, () => target);
    }
    const literal = match.has("nested") ? NO_TERM : terms.shared(["expected", index]);
    if (match.get("key") === NO_NODE) return terms.expect(value, () => terms.add(["index", literal, []]));
    // In Go, only the literal's type says whether a key is a field or an expression.
    terms.reference(
      "key",
      match.get("key"),
      literal,
      match.has("or_name") ? SPACES.field | SPACES.value : SPACES.field,
    );
    this.#bindings.store(value, terms.nameOf(match.get("key")).name, index);
  }
}

/** The first leaf of a path, or of each path in a list. */
function leadingNames(tree: SyntaxTree, node: Node): Node[] {
  const paths = tree.text[tree.froms[node]] === "{" ? tree.namedChildrenOf(node) : [node];
  return paths.map((path) => {
    while (!tree.isLeaf(path)) path++;
    return path;
  });
}
