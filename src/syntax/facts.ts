// What is known of a file, in one shape for every language. Facts are plain JSON, so that they cross threads and are
// cached compactly. Every place is an offset in the file's text.
import type { Relations } from "./relations.ts";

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

export const MAX_NAME_CHARS = 200;

export interface Span {
  from: number;
  to: number;
}

/** Starts and ends by turns, in order, of spans that do not overlap. */
export type SpanList = number[];

export type DefinitionFact = [
  kind: SymbolKind,
  /** Its own part of a name path: one name, or more where it names its owner too. */
  names: string[],
  /** Where those are written, its own last. Empty if it is only called so, as an anonymous `default` is. */
  nameSpans: number[],
  from: number,
  to: number,
  /** The index of the definition that holds it, or -1. */
  parent: number,
  /** Where its head ends. It is 0 if there is no body. */
  headEnd: number,
  /** 1 if it only declares what is defined elsewhere: an overload's signature, a prototype, an abstract method. */
  isDeclaration: 0 | 1,
  /** What it is assigned to a member of: `res` in `res.send = function`. */
  receiver?: string[],
];

export interface Regions {
  /** Python's docstrings too. */
  comments: SpanList;
  /** With their quotes, and without the code that is interpolated in them. A template's text counts too. */
  strings: SpanList;
  /** The last name of what is called or constructed: `load` in `this.store.load()`. */
  calls: SpanList;
}

/** Each part is there if it was asked for, and the language has it. */
export interface Facts {
  /** Whole lines. The other facts may be wrong or missing there. */
  unparsed: SpanList;
  /** In the order of their starts, so that each follows those that hold it. */
  definitions?: DefinitionFact[];
  regions?: Regions;
  relations?: Relations;
  /** Where the first syntax error is, if there is one. Unlike `unparsed`, it counts a missing token. */
  firstError?: number;
}

export type ParseFault = "no grammar" | "too slow" | "crashed" | "CR line ends";

/** A file's facts as they cross threads: the JSON of each part that was asked for. */
export type ParseResult = string[] | ParseFault | "stopped";

export type Part = Exclude<keyof Facts, "unparsed">;

/** A file, and what is asked of it. */
export interface ParseTask {
  path: string;
  text: string;
  parts: Part[];
  /** Only the facts of these lines, which are sorted and count from 1. Others may then be missing, though
   * with relations a language that declares every type has the heads of all its members. */
  lines?: number[];
}

/** The task that some facts answer, if they are not those of the whole file. */
export type Extent = Required<Pick<ParseTask, "parts" | "lines">>;

/** Sorts the spans, and joins those that overlap. */
export function spanListOf(spans: Span[]): SpanList {
  const list: SpanList = [];
  for (const { from, to } of spans.sort((a, b) => a.from - b.from)) {
    if (from >= to) continue;
    if (from < list[list.length - 1]) list[list.length - 1] = Math.max(list[list.length - 1], to);
    else list.push(from, to);
  }
  return list;
}

/** The index in the list of the first span that ends after the offset. It is the list's length if there is none. */
export function firstEndingAfter(list: SpanList, offset: number): number {
  let [low, high] = [0, list.length >> 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[2 * middle + 1] > offset) high = middle;
    else low = middle + 1;
  }
  return 2 * low;
}

export function overlaps(list: SpanList, { from, to }: Span): boolean {
  return list[firstEndingAfter(list, from)] < to;
}
