// Ways about a syntax tree. Going down is cheap. A parent or a sibling is sought from the root, and so is not.
import type { Node } from "web-tree-sitter";
import type { Extent } from "./definition.ts";

/** A field, or the place of a named child. */
export type Way = string | number;

export function childAt(node: Node, way: Way): Node | null {
  if (typeof way === "string") return node.childForFieldName(way);
  return node.namedChild(way < 0 ? node.namedChildCount + way : way);
}

/** Goes down for as long as `ways` has one for the node's type. */
export function innermost(from: Node | null, ways: Record<string, Way>): Node | null {
  let node = from;
  while (node && Object.hasOwn(ways, node.type)) node = childAt(node, ways[node.type]);
  return node;
}

export function extentOf({ startPosition: start, endPosition: end }: Node): Extent {
  return { start: { line: start.row + 1, at: start.column }, end: { line: end.row + 1, at: end.column } };
}
