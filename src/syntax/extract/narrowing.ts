// What tests of a value's type say of it further on, by these captures of a `relations` query:
//
//   @narrows     a test that its @target is of a @type. With none, it is a call whose declared result names the type
//   @conjunct    a condition that holds if its parent does
//   @guard       a condition that holds in its @inner, or in the statements that follow @after
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { Match } from "../query/query.ts";
import type { Scope } from "../relations.ts";
import { NO_NODE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";

/** These bound the work for one use: the tests of one value in one function, and the text after a test. */
const MAX_TESTS = 64;
const MAX_DISTANCE = 20_000;
const MAX_TARGET_CHARS = 80;

export class Narrowings {
  readonly #tree: SyntaxTree;
  readonly #scopes: Scope[];
  /** By the text of their target, and then by their function. */
  readonly #tests = new Map<string, Map<number, Match[]>>();
  readonly #conjuncts = new Set<Node>();
  readonly #guards = new Map<Node, Match[]>();

  constructor(tree: SyntaxTree, scopes: Scope[]) {
    this.#tree = tree;
    this.#scopes = scopes;
  }

  add(match: Match, scope: number): void {
    const { node, pattern: { role } } = match;
    if (role === "conjunct") return void this.#conjuncts.add(node);
    if (role === "guard") return void this.#guards.set(node, [...this.#guards.get(node) ?? [], match]);
    const [target, home] = [this.#textOf(match.get("target")), this.#functionOf(scope)];
    const byFunction = this.#tests.get(target) ?? new Map<number, Match[]>();
    const tests = byFunction.get(home) ?? [];
    if (target === "" || tests.length >= MAX_TESTS) return;
    this.#tests.set(target, byFunction.set(home, [...tests, match]));
  }

  /** The innermost test that an expression is known to have passed, or else those before it that it may have. */
  testsOf(node: Node, scope: number): { tests: Match[]; isSure: boolean } {
    const byFunction = this.#tests.size > 0 ? this.#tests.get(this.#textOf(node)) : undefined;
    const passed = byFunction?.get(this.#functionOf(scope))?.findLast((test) => this.#holdsAt(test, node));
    if (passed) return { tests: [passed], isSure: true };
    const { tos, froms } = this.#tree;
    const tests: Match[] = [];
    for (let each = scope; byFunction && each >= 0; each = this.#scopes[each].parent) {
      tests.push(...byFunction.get(each)?.filter((test) => tos[test.node] <= froms[node]) ?? []);
    }
    return { tests, isSure: false };
  }

  #holdsAt(test: Match, node: Node): boolean {
    const { text, froms, tos, parents } = this.#tree;
    const at = froms[node];
    const covers = (guard: Match): boolean => {
      const [inner, after] = [guard.get("inner"), guard.get("after")];
      return inner === NO_NODE ? tos[after] <= at && at < tos[parents[after]] : froms[inner] <= at && at < tos[inner];
    };
    let condition = test.node;
    while (!this.#guards.get(condition)?.some(covers)) {
      if (!this.#conjuncts.has(condition)) return false;
      condition = parents[condition];
    }
    if (at - tos[test.node] > MAX_DISTANCE) return false;
    // Whatever looks like an assignment to the target, or a new variable of its name, ends what the test has shown.
    const target = this.#textOf(node);
    const name = `(?<![\\w.])(?:${escapeRegex(target)}|${escapeRegex(target.split(".")[0])})(?![\\w.])`;
    const rebinds = new RegExp(
      `${name}(?:\\s*,\\s*\\w+){0,8}[\\])}\\s]{0,4}(?:[:?|]{0,2}=(?!=)|(?:in|of)\\b)|\\bas ${name}`,
    );
    return !rebinds.test(text.slice(tos[test.node], at));
  }

  #textOf(node: Node): string {
    const { froms, tos } = this.#tree;
    return node === NO_NODE || tos[node] - froms[node] > MAX_TARGET_CHARS ? "" : this.#tree.textOf(node);
  }

  #functionOf(scope: number): number {
    while (scope > 0 && this.#scopes[scope].kind !== "function") scope = this.#scopes[scope].parent;
    return scope;
  }
}
