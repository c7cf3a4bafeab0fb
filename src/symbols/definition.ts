// What every parser gives: a file's definitions and regions, and the places that they are made of.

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
  | "test"
  | "heading";

/** Offsets in a string. */
export interface Span {
  from: number;
  to: number;
}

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
  nameRanges: Extent[];
  parent: Definition | undefined;
  /** Where its body starts, and so where its head ends. Nothing where it has none. */
  body?: Point;
  /** It only declares what is defined elsewhere: an overload's signature, a prototype, an abstract method. */
  isDeclaration?: true;
}

/** What the parts of a file are. Each list is in order, and its extents do not overlap. */
export interface Regions {
  /** Python's docstrings too. */
  comments: Extent[];
  /** With their quotes, and without the code that is interpolated in them. */
  strings: Extent[];
  /** The last name of what is called or constructed: `load` in `this.store.load()`. */
  calls: Extent[];
  /** The whole lines on which the grammar met a syntax error. The lists above may be wrong there. */
  errors?: Extent[];
  /** Text in another language, which the grammar does not read: a Vue template, PHP's HTML, Ruby's `__END__` data. */
  markup?: Extent[];
}

/** What is asked of a file. */
export interface Wanted {
  regions?: boolean;
  /** Only which definitions hold the places on these lines, which are sorted. */
  onLines?: number[];
}

export interface Found {
  definitions: Definition[];
  /** Only where they were asked for, and the language has them. */
  regions?: Regions;
  /** Definitions away from `onLines` may be missing. */
  isPartial?: true;
}

const KINDS_WITH_METHODS: (SymbolKind | undefined)[] = ["class", "interface", "struct", "enum", "trait", "impl"];

/** Whether a function right inside a definition of this kind is a method. */
export function holdsMethods(kind: SymbolKind | undefined): boolean {
  return KINDS_WITH_METHODS.includes(kind);
}

/** Whether a variable of this name counts as a constant. */
export function isConstantName(name: string): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(name);
}

export function comparePoints(a: Point, b: Point): number {
  return a.line - b.line || a.at - b.at;
}
