/** What a definition defines. Later releases may add kinds. */
export type SymbolKind =
  | "function"
  | "method"
  | "class"
  | "interface"
  | "struct"
  | "enum"
  | "trait"
  | "impl"
  | "type"
  | "module"
  | "macro"
  | "property"
  | "constant"
  | "variable"
  | "heading";

/** A place in a text: a line from 1, and an offset in that line's string. */
export interface Point {
  line: number;
  at: number;
}

export interface Extent {
  start: Point;
  end: Point;
}

/** A file's definitions come in the order of their starts, so that each follows those that hold it. */
export interface Definition extends Extent {
  kind: SymbolKind;
  /** Its own part of a name path: one name, or more where it names its owner too. */
  names: string[];
  /** Where those names are written, its own last. */
  spelled: Extent[];
  parent: Definition | undefined;
}

export function comparePoints(a: Point, b: Point): number {
  return a.line - b.line || a.at - b.at;
}
