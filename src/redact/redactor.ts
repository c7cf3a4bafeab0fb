// The redacted parts of one file. Lines and columns count from 1, columns in characters; both ends are included.
import { type Decoding, keepsLines } from "../util/encoding.ts";
import { partitionPoint } from "../util/sorted.ts";
import { countChars, placeAfter } from "../util/strings.ts";

export const REDACTED_MARK = "[hidden]";

/** A larger file is not read whole to find its hidden parts, and so is hidden whole. */
export const MAX_INSPECTED_BYTES = 64 << 20;

/** The end of a line or of a file. It is finite, since ranges cross threads as JSON. */
export const TO_END = Number.MAX_SAFE_INTEGER;

export interface RedactedRange {
  startLine: number;
  startColumn: number;
  endLine: number;
  endColumn: number;
}

export const WHOLE_FILE: RedactedRange[] = [{ startLine: 1, startColumn: 1, endLine: TO_END, endColumn: TO_END }];

/** What is hidden of one file, as plain data. */
export interface HiddenText {
  /** In order, and apart from each other. */
  ranges: RedactedRange[];
  /** A rule names the file or its lines, so no edit may change it. */
  isLocked: boolean;
}

/** Offsets in a string, from the first hidden unit to after the last. */
export type Span = [from: number, to: number];

/** The ranges that spans of a whole text cover. */
export function rangesOfSpans(text: string, spans: Span[]): RedactedRange[] {
  const ranges: RedactedRange[] = [];
  let [at, line, column, lineEnd] = [0, 1, 1, text.indexOf("\n")];
  const moveTo = (offset: number): void => {
    while (lineEnd >= 0 && lineEnd < offset) {
      [at, line, column] = [lineEnd + 1, line + 1, 1];
      lineEnd = text.indexOf("\n", at);
    }
    column += countChars(text.slice(at, offset));
    at = offset;
  };
  for (let [from, to] of spans.toSorted((a, b) => a[0] - b[0])) {
    from = Math.max(from, at);
    // A line end that a span merely starts or ends with must not drop the matches that reach it.
    while (from < to && isLineEnd(text[from])) from++;
    while (from < to && isLineEnd(text[to - 1])) to--;
    if (from >= to) continue;
    moveTo(from);
    const start = { startLine: line, startColumn: column };
    moveTo(to);
    ranges.push({ ...start, endLine: line, endColumn: column - 1 });
  }
  return ranges;
}

function isLineEnd(char: string): boolean {
  return char === "\n" || char === "\r";
}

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

export class Redactor {
  readonly hidden: HiddenText;
  readonly #ranges: RedactedRange[];
  /** A line may be asked about once for each of its matches. */
  #last = { line: 0, length: 0, parts: [] as Span[] };

  constructor(hidden: HiddenText) {
    this.hidden = hidden;
    this.#ranges = hidden.ranges;
  }

  /**
   * For the file as it is decoded. A request's encoding moves columns, so each line that a range touches is redacted
   * whole; and where it may move lines too, so is the file.
   */
  under(decoding: Decoding): Redactor {
    if (decoding.by !== "request") return this;
    const lines = this.#ranges.map((range) => ({ ...range, startColumn: 1, endColumn: TO_END }));
    return new Redactor({ ...this.hidden, ranges: keepsLines(decoding) ? mergeRanges(lines) : WHOLE_FILE });
  }

  /** The hidden parts of each line of the file's text. */
  *partsIn(text: string): Generator<{ line: string; from: number; to: number }, void> {
    const lastLine = this.#ranges.at(-1)?.endLine ?? 0;
    for (let number = 1, start = 0; number <= lastLine && start < text.length; number++) {
      const end = text.indexOf("\n", start) + 1 || text.length;
      if (this.reaches(number, number)) {
        const line = text.slice(start, end).replace(/\r?\n$/, "");
        for (const [from, to] of this.#partsOf(number, line)) yield { line, from, to: Math.min(to, line.length) };
      }
      start = end;
    }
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

  /** The line with a NUL for each hidden unit, so that the rest keeps its offsets. */
  blank(line: number, text: string): string {
    let blanked = "";
    for (const [from, to] of this.#partsOf(line, text)) {
      blanked += text.slice(blanked.length, from) + "\0".repeat(text.slice(from, to).length);
    }
    return blanked + text.slice(blanked.length);
  }

  /** A whole file's text, blanked in the same way. */
  blankAll(text: string): string {
    return text.split("\n").map((line, at) => this.blank(at + 1, line)).join("\n");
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
  #partsOf(line: number, text: string): Span[] {
    if (this.#last.line === line && this.#last.length === text.length) return this.#last.parts;
    const parts: Span[] = [];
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
      const to = endLine === line && endColumn < TO_END ? placeOf(endColumn) : Infinity;
      const previous = parts.at(-1);
      if (previous && from <= previous[1]) previous[1] = to;
      else if (from < to) parts.push([from, to]);
    }
    this.#last = { line, length: text.length, parts };
    return parts;
  }
}
