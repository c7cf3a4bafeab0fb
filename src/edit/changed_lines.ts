// The lines that a `replace` changed in one file, as rows of its answer.
import { LF } from "../pattern/syntax/char_set.ts";
import { charStart } from "../scan/places.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import type { Span } from "./substitution.ts";

/** A longer line is clipped around its first change. */
const SHOWN = { chars: 160, lead: 50 };
const WINDOW_BYTES = 4 * SHOWN.chars + 4;

export interface ChangedLine {
  /** The new text, or the old one if the line was removed. */
  bytes: Uint8Array;
  /** The offset of the line's first change. */
  at: number;
  isRemoved: boolean;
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

/** `12:text` with the new number, or `removed 12:text` with the old one. */
export function rowOf({ bytes, at, isRemoved }: ChangedLine): string {
  let [number, start] = [1, 0];
  for (let end = bytes.indexOf(LF); end >= 0 && end < at; end = bytes.indexOf(LF, start)) {
    number++;
    start = end + 1;
  }
  const end = Math.min(bytes.indexOf(LF, at) >>> 0, bytes.length);
  const [from, to] = [Math.max(start, at - WINDOW_BYTES), Math.min(end, at + WINDOW_BYTES)]
    .map((offset) => charStart(bytes, start, offset));
  const lead = Array.from(decodeUtf8(bytes, from, at).trimStart());
  const chars = [...lead, ...decodeUtf8(bytes, at, to).trimEnd()];
  const skipped = chars.length > SHOWN.chars ? Math.max(0, lead.length - SHOWN.lead) : 0;
  const text = chars.slice(skipped, skipped + SHOWN.chars).join("").replace(/[\s\p{Cc}]/gu, " ").trim();
  const [head, tail] = [skipped > 0 || from > start, skipped + SHOWN.chars < chars.length || to < end];
  return `${isRemoved ? "removed " : ""}${number}:${head ? "…" : ""}${text}${tail ? "…" : ""}`;
}
