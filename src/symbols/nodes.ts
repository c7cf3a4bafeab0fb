// Moves down a syntax tree. That is cheap, whereas tree-sitter seeks a parent or a sibling from the root.
import type { Node } from "web-tree-sitter";
import type { Extent } from "./definition.ts";

/** Picks a child: a field's name, or the index of a named child, counted from the end if negative. */
export type ChildKey = string | number;

export function childAt(node: Node, key: ChildKey): Node | null {
  if (typeof key === "string") return node.childForFieldName(key);
  return node.namedChild(key < 0 ? node.namedChildCount + key : key);
}

/** Goes down for as long as `keys` has one for the node's type. */
export function innermost(from: Node | null, keys: Record<string, ChildKey>): Node | null {
  let node = from;
  while (node && Object.hasOwn(keys, node.type)) node = childAt(node, keys[node.type]);
  return node;
}

export function extentOf({ startPosition: start, endPosition: end }: Node): Extent {
  return { start: { line: start.row + 1, at: start.column }, end: { line: end.row + 1, at: end.column } };
}
