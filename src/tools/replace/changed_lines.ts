// The lines that a `replace` changed in one file, as rows of its answer.
import { LF } from "../../pattern/syntax/char_set.ts";
import type { Redactor } from "../../redact/redactor.ts";
import { clip } from "../../scan/clip.ts";
import { charStart } from "../../scan/places.ts";
import { decodeUtf8 } from "../../util/bytes.ts";
import type { Span } from "./substitution.ts";

export interface ChangedLine {
  /** The new text, or the old one if the line was removed. */
  bytes: Uint8Array;
  /** The offset of the line's first change. */
  at: number;
  isRemoved: boolean;
  redactor?: Redactor;
}

/** A text before and after, with each match and what took its place. */
export interface Rewrite {
  before: Uint8Array;
  spans: Span[];
  after: Uint8Array;
  newSpans: Span[];
}

/** Counts the changed lines, and keeps the first `maxKept`. A match that is replaced by itself changes none. */
export function changedLinesOf(rewrite: Rewrite, maxKept: number): { count: number; first: ChangedLine[] } {
  const { before, spans, after, newSpans } = rewrite;
  const first: ChangedLine[] = [];
  let count = 0;
  /** Adds the lines from `from` to `last`, and returns where the next line starts. */
  const addLines = (bytes: Uint8Array, from: number, last: number, isRemoved: boolean): number => {
    let at = from;
    for (; at <= last; at = bytes.indexOf(LF, at) + 1 || Infinity) {
      if (++count <= maxKept) first.push({ bytes, at, isRemoved });
    }
    return at;
  };
  let reached = 0;
  for (const [index, [from, to]] of spans.entries()) {
    const [newFrom, newTo] = newSpans[index];
    const isSame = to - from === newTo - newFrom &&
      before.subarray(from, to).every((byte, at) => byte === after[newFrom + at]);
    if (isSame) continue;
    const sparesNextLine = startsLine(after, newTo) && (startsLine(before, to) || to === before.length);
    if (sparesNextLine && newFrom === newTo) addLines(before, from, to - 1, true);
    else reached = addLines(after, Math.max(reached, newFrom), newTo - Number(sparesNextLine), false);
  }
  return { count, first };
}

function startsLine(bytes: Uint8Array, at: number): boolean {
  return at === 0 || bytes[at - 1] === LF;
}

/**
 * `12:text` with the new number, or `removed 12:text` with the old one. A long line is clipped as grep clips it, so
 * that `edit` recognises a clipped copy.
 */
export function rowOf({ bytes, at, isRemoved, redactor }: ChangedLine): string {
  let [number, start] = [1, 0];
  for (let end = bytes.indexOf(LF); end >= 0 && end < at; end = bytes.indexOf(LF, start)) {
    number++;
    start = end + 1;
  }
  const end = Math.min(bytes.indexOf(LF, at) >>> 0, bytes.length);
  const column = decodeUtf8(bytes, start, charStart(bytes, start, at)).length;
  const line = decodeUtf8(bytes, start, end).replace(/\r$/, "");
  const shownColumn = redactor?.maskBetween(number, line, 0, column).length ?? column;
  const { text } = clip(redactor?.mask(number, line) ?? line, shownColumn, shownColumn);
  return `${isRemoved ? "removed " : ""}${number}:${text}`;
}
