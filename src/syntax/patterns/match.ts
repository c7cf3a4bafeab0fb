// Compares the nodes of a tree with a goal, as ast-grep's "smart" strictness does: all of the pattern must be there,
// but the code may have comments, more keywords and punctuation before a token, and anything after a node's last part.
import type { Span } from "../facts.ts";
import { ERROR_TYPE, type Node, type SyntaxTree } from "../tree/syntax_tree.ts";
import { type Goal, isToken, type RootGoal, tokenOf } from "./goal.ts";

/** The comparisons that one node may cost. Only several `$$$` and a repeated name together come near it. */
const MAX_STEPS = 1 << 20;

/** What a token or a metavariable of the pattern has matched. */
export interface Part extends Span {
  name?: string;
  /** For a name: the first node, and the node after the last. */
  nodes?: [first: Node, end: Node];
}

/** The rest of a comparison. A failure there makes an earlier `$$$` try to take more. */
type Rest = () => boolean;

/** The comparison of the children of one node. */
interface Row {
  goals: Goal[];
  parent: Node;
  /** For each `$$$`, the first child from which it has failed. It would fail from any later one too. */
  failedFrom: Node[];
  rest: Rest;
}

const DONE: Rest = () => true;

export class NodeMatcher {
  /** The comparisons so far, over all nodes. */
  steps = 0;
  readonly #tree: SyntaxTree;
  /** Only with a repeated name does it matter to the rest how an earlier part has matched. */
  readonly #repeatsName: boolean;
  #parts: Part[] = [];
  #maxSteps = 0;
  #metError = false;

  constructor(tree: SyntaxTree, repeatsName: boolean) {
    this.#tree = tree;
    this.#repeatsName = repeatsName;
  }

  /** Returns the parts of the match in order, why it cannot tell, or undefined if the node does not match. */
  match(goal: RootGoal, node: Node): Part[] | "gave up" | "met an error" | undefined {
    this.#metError = false;
    this.#parts = [];
    this.#maxSteps = this.steps + MAX_STEPS;
    if (this.#matches(goal, node, DONE)) return this.#parts;
    return this.steps > this.#maxSteps ? "gave up" : this.#metError ? "met an error" : undefined;
  }

  #matches(goal: Goal, node: Node, rest: Rest): boolean {
    const tree = this.#tree;
    if (goal.kind === "metavariable") {
      return (goal.takes !== "node" || tree.isNamed(node)) &&
        this.#take({ ...tree.spanOf(node), name: goal.name, nodes: [node, tree.afters[node]] }, rest);
    }
    if (tree.typeOf(node) !== goal.type) return false;
    if (goal.kind === "token") return tokenOf(tree, node) === goal.text && this.#take(tree.spanOf(node), rest);
    const row = { goals: goal.children, parent: node, failedFrom: [], rest: this.#repeatsName ? rest : DONE };
    const taken = this.#parts.length;
    if (this.#matchesFrom(row, 0, node + 1) && (this.#repeatsName || rest())) return true;
    this.#parts.length = taken;
    return false;
  }

  /** Compares a row's goals from `at` on with its children from `child` on. */
  #matchesFrom(row: Row, at: number, child: Node): boolean {
    const tree = this.#tree;
    const goal = row.goals[at];
    if (++this.steps > this.#maxSteps) return false;
    if (!goal) return row.rest();
    if (goal.kind === "metavariable" && goal.takes === "many") return this.#matchesMany(row, at, child, goal.name);
    const end = tree.afters[row.parent];
    if (goal.kind === "token") {
      while (child < end && !tree.isNamed(child) && tree.typeOf(child) !== goal.type) child = tree.afters[child];
    }
    this.#metError ||= child < end && tree.types[child] === ERROR_TYPE && tree.froms[child] < tree.tos[child];
    return child < end && this.#matches(goal, child, () => this.#matchesFrom(row, at + 1, tree.afters[child]));
  }

  /** A `$$$` takes as few children as it can, or all that are left if it is the last goal. */
  #matchesMany(row: Row, at: number, first: Node, name: string | undefined): boolean {
    const tree = this.#tree;
    const { goals, parent, failedFrom } = row;
    const [next, end] = [goals[at + 1], tree.afters[parent]];
    if (first >= failedFrom[at]) return false;
    const takeUpTo = (stop: Node, nextAt: number): boolean =>
      this.#take(
        { ...this.#spanOf(parent, first, stop), name, nodes: [first, stop] },
        () => this.#matchesFrom(row, nextAt, stop),
      );
    if (!next) return takeUpTo(end, at + 1);
    if (next.kind === "token" && (next.text === "," || next.text === ";") && takeUpTo(first, at + 2)) return true;
    for (let stop = first; ++this.steps <= this.#maxSteps; stop = tree.afters[stop]) {
      const mayStop = next.kind === "metavariable" || (stop < end && tree.typeOf(stop) === next.type);
      if (mayStop && takeUpTo(stop, at + 1)) return true;
      if (stop === end) break;
    }
    if (!this.#repeatsName) failedFrom[at] = first;
    return false;
  }

  /** The span of some children, with the comments beside them. */
  #spanOf(parent: Node, first: Node, stop: Node): Span {
    const { text, froms, tos, afters, previousSiblings } = this.#tree;
    const end = afters[parent];
    const previous = first < end ? previousSiblings[first] : -1;
    let from = previous >= 0 ? tos[previous] : first < end ? froms[parent] : tos[parent];
    let to = stop < end ? froms[stop] : tos[parent];
    // The white space of a string is inside its nodes.
    const [ownFrom, ownTo] = first < stop ? [froms[first], stop < end ? tos[previousSiblings[stop]] : to] : [to, from];
    while (from < Math.min(ownFrom, to) && text[from] <= " ") from++;
    while (to > Math.max(ownTo, from) && text[to - 1] <= " ") to--;
    return { from, to };
  }

  #take(part: Part, rest: Rest): boolean {
    const parts = this.#parts;
    const earlier = this.#repeatsName && part.name ? parts.find(({ name }) => name === part.name) : undefined;
    if (earlier && this.#codeOf(earlier) !== this.#codeOf(part)) return false;
    const taken = parts.length;
    parts.push(part);
    if (rest()) return true;
    parts.length = taken;
    return false;
  }

  /** The tokens of a capture, without its layout, its comments and a last comma. */
  #codeOf({ nodes: [first, end] = [0, 0] }: Part): string {
    const tree = this.#tree;
    const tokens: string[] = [];
    for (let node = first; node < end; this.steps++) {
      const isWhole = isToken(tree, node);
      if (isWhole) tokens.push(tokenOf(tree, node));
      node = isWhole ? tree.afters[node] : node + 1;
    }
    if (tokens.at(-1) === ",") tokens.pop();
    return tokens.join("\0");
  }
}
