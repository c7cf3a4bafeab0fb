// The redacted parts of one file. Lines and columns count from 1, columns in characters; both ends are included.
import { type Decoding, keepsLines } from "../util/encoding.ts";
import { partitionPoint } from "../util/sorted.ts";
import { placeAfter } from "../util/strings.ts";

export const REDACTED_MARK = "[hidden]";

/** A range to the end of its last line has `Infinity` for its end column. */
export interface RedactedRange {
  startLine: number;
  startColumn: number;
  endLine: number;
  endColumn: number;
}

export const WHOLE_FILE: RedactedRange[] = [{ startLine: 1, startColumn: 1, endLine: Infinity, endColumn: Infinity }];

/** The same text in ranges that are in order and do not overlap. */
export function mergeRanges(ranges: RedactedRange[]): RedactedRange[] {
  const merged: RedactedRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.startLine - b.startLine || a.startColumn - b.startColumn)) {
    const last = merged.at(-1);
    if (!last || isAfter(range.startLine, range.startColumn, last)) merged.push({ ...range });
    else if (isAfter(range.endLine, range.endColumn, last)) {
      last.endLine = range.endLine;
      last.endColumn = range.endColumn;
    }
  }
  return merged;
}

function isAfter(line: number, column: number, { endLine, endColumn }: RedactedRange): boolean {
  return line > endLine || (line === endLine && column > endColumn);
}

/** Places in a line's string, from the first redacted unit to after the last. */
type Part = [from: number, to: number];

export class Redactor {
  readonly #ranges: RedactedRange[];
  /** A line may be asked about once for each of its matches. */
  #last = { line: 0, length: 0, parts: [] as Part[] };

  /** `ranges` come from `mergeRanges`. */
  constructor(ranges: RedactedRange[]) {
    this.#ranges = ranges;
  }

  /**
   * For the file as it is decoded. A request's encoding moves columns, so each line that a range touches is redacted
   * whole; and where it may move lines too, so is the file.
   */
  under(decoding: Decoding): Redactor {
    if (decoding.by !== "request") return this;
    if (!keepsLines(decoding)) return new Redactor(WHOLE_FILE);
    return new Redactor(mergeRanges(this.#ranges.map((range) => ({ ...range, startColumn: 1, endColumn: Infinity }))));
  }

  /** Whether a range reaches any line from `first` to `last`. */
  reaches(first: number, last: number): boolean {
    const range: RedactedRange | undefined = this.#ranges[this.#firstFrom(first)];
    return range !== undefined && range.startLine <= last;
  }

  /** Whether the part of a line from `start` to `end` touches redacted text. Its line end lies after the text. */
  touches(line: number, text: string, start: number, end: number): boolean {
    const parts = this.#partsOf(line, text);
    const next = partitionPoint(parts.length, (at) => parts[at][1] > start);
    return next < parts.length && parts[next][0] < Math.max(end, start + 1);
  }

  /** The line as it may be shown. */
  mask(line: number, text: string): string {
    return this.maskBetween(line, text, 0, text.length + 1);
  }

  /** What may be shown of the line from the place `start` to before `end`. A mark stands where its text starts. */
  maskBetween(line: number, text: string, start: number, end: number): string {
    const parts = this.#partsOf(line, text);
    let shown = "";
    let done = start;
    for (let at = partitionPoint(parts.length, (at) => parts[at][1] > start); at < parts.length; at++) {
      const [from, to] = parts[at];
      if (from >= end || (from > 0 && from >= text.length)) break;
      if (from >= start) shown += text.slice(done, from) + REDACTED_MARK;
      done = to;
    }
    return shown + text.slice(done, Math.max(done, end));
  }

  #firstFrom(line: number): number {
    return partitionPoint(this.#ranges.length, (at) => this.#ranges[at].endLine >= line);
  }

  /** In order, and apart from each other. */
  #partsOf(line: number, text: string): Part[] {
    if (this.#last.line === line && this.#last.length === text.length) return this.#last.parts;
    const parts: Part[] = [];
    let place = 0;
    let chars = 0;
    const placeOf = (wanted: number): number => {
      place = placeAfter(text, wanted - chars, place);
      chars = wanted;
      return place;
    };
    for (let at = this.#firstFrom(line); at < this.#ranges.length && this.#ranges[at].startLine <= line; at++) {
      const { startLine, startColumn, endLine, endColumn } = this.#ranges[at];
      const from = placeOf(startLine === line ? startColumn - 1 : 0);
      const to = endLine === line && endColumn < Infinity ? placeOf(endColumn) : Infinity;
      const previous = parts.at(-1);
      if (previous && from <= previous[1]) previous[1] = to;
      else if (from < to) parts.push([from, to]);
    }
    this.#last = { line, length: text.length, parts };
    return parts;
  }
}
