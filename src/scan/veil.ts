// The hidden parts of one file. Lines and columns count from 1, columns in characters; both ends are included.

export const HIDDEN = "[hidden]";

/** A stretch of hidden text. Whole lines have no columns. */
export interface Cover {
  startLine: number;
  startColumn?: number;
  endLine: number;
  endColumn?: number;
}

/** Places in a line's string, from the first hidden unit to after the last. */
type Range = [number, number];

export class Veil {
  readonly #covers: Cover[];

  constructor(covers: Cover[]) {
    this.#covers = covers;
  }

  /** Whether the part of a line from `start` to `end` touches hidden text. Its line end is the place after the text. */
  touches(line: number, text: string, start: number, end: number): boolean {
    return this.#rangesOf(line, text).some(([from, to]) => start < to && Math.max(end, start + 1) > from);
  }

  /** The line as it may be shown. */
  mask(line: number, text: string): string {
    return this.maskUpTo(line, text, text.length + 1);
  }

  /** What may be shown of the line before the place `end`. */
  maskUpTo(line: number, text: string, end: number): string {
    let shown = "";
    let at = 0;
    for (const [from, to] of this.#rangesOf(line, text)) {
      if (from >= end || (from > 0 && from >= text.length)) break;
      shown += text.slice(at, from) + HIDDEN;
      at = to;
    }
    return shown + text.slice(at, Math.max(at, end));
  }

  /** In order, and apart from each other. */
  #rangesOf(line: number, text: string): Range[] {
    const ranges = this.#covers.filter(({ startLine, endLine }) => startLine <= line && line <= endLine).map(
      (cover): Range => {
        const first = cover.startLine === line ? cover.startColumn ?? 1 : 1;
        const last = cover.endLine === line ? cover.endColumn : undefined;
        return [placeAfter(text, first - 1), last === undefined ? Infinity : placeAfter(text, last)];
      },
    );
    const merged: Range[] = [];
    for (const [from, to] of ranges.sort((a, b) => a[0] - b[0])) {
      const last = merged.at(-1);
      if (last && from <= last[1]) last[1] = Math.max(last[1], to);
      else if (from < to) merged.push([from, to]);
    }
    return merged;
  }
}

/** The place in the string after this many characters, or its end. */
export function placeAfter(text: string, chars: number): number {
  let at = 0;
  for (; chars > 0 && at < text.length; chars--) at += text.codePointAt(at)! > 0xffff ? 2 : 1;
  return at;
}
