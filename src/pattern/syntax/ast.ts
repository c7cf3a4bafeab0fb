import type { CharSet } from "./char_set.ts";

export type WordLook = "boundary" | "notBoundary" | "start" | "end" | "startHalf" | "endHalf";

/** A test of the place between two characters. */
export type Look =
  | "textStart"
  | "textEnd"
  | "lineStart"
  | "lineEnd"
  | "crlfStart"
  | "crlfEnd"
  | "outsideCrlf"
  | `${"ascii" | "unicode"}:${WordLook}`;

/** A parsed pattern. Flags are already applied: case is folded into the sets, `^` is one look or another. */
export type Node =
  /** One character; with `bytes`, one byte that may lie above ASCII. */
  | { kind: "set"; set: CharSet; bytes?: boolean }
  | { kind: "look"; look: Look }
  | { kind: "repeat"; node: Node; min: number; max: number; greedy: boolean }
  | { kind: "capture"; node: Node; index: number }
  | { kind: "concat"; nodes: Node[] }
  | { kind: "alternate"; nodes: Node[] };

/** The least and the most counts that each operator allows. */
export const REPEATS: Record<string, [number, number]> = { "*": [0, Infinity], "+": [1, Infinity], "?": [0, 1] };

export function concat(nodes: Node[]): Node {
  return nodes.length === 1 ? nodes[0] : { kind: "concat", nodes };
}

export function alternate(nodes: Node[]): Node {
  return nodes.length === 1 ? nodes[0] : { kind: "alternate", nodes };
}

export function look(look: Look): Node {
  return { kind: "look", look };
}

export function childrenOf(node: Node): Node[] {
  if ("nodes" in node) return node.nodes;
  return "node" in node ? [node.node] : [];
}

export function someNode(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || childrenOf(node).some((child) => someNode(child, test));
}

/** Rebuilds the tree from the leaves up. */
export function rewrite(node: Node, change: (node: Node) => Node): Node {
  if ("nodes" in node) return change({ ...node, nodes: node.nodes.map((child) => rewrite(child, change)) });
  return change("node" in node ? { ...node, node: rewrite(node.node, change) } : node);
}

export function canBeEmpty(node: Node): boolean {
  if (node.kind === "set") return false;
  if (node.kind === "alternate") return node.nodes.some(canBeEmpty);
  return (node.kind === "repeat" && node.min === 0) || childrenOf(node).every(canBeEmpty);
}
