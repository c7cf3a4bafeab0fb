// Turns bytes into the text of rows. All text of a file leaves the scanner through here, so here it is redacted.
import { type Buffer, isAscii } from "node:buffer";
import type { Arena } from "../pattern/arena.ts";
import { CR, LF } from "../pattern/syntax/char_set.ts";
import { countChars } from "../util/strings.ts";
import type { Block } from "./blocks.ts";
import { clip, MAX_ROW_CHARS, withoutCr } from "./clip.ts";
import type { Redactor } from "../redact/redactor.ts";

/** A line shown beside a match. */
export interface ContextLine {
  /** Its number, from 1. */
  line: number;
  /** Its text, clipped to 400 characters. */
  text: string;
}

/** A match, without its file. */
export interface Hit {
  /** The number of its first line, from 1. */
  line: number;
  /** Where in that line the first match starts, in characters from 1. */
  column: number;
  /** The line, clipped to 400 characters and `…`. A match of several lines has each, joined by `\n`. */
  text: string;
  /** `text` is not whole. */
  truncated?: true;
  /** The column at which `text` starts, after its leading `…`, where the window moved to hold the match. */
  text_column?: number;
  /** The last line of a match of several lines. */
  end_line?: number;
  /** The context shown before it. */
  before?: ContextLine[];
  /** The context shown after it. */
  after?: ContextLine[];
}

/** Makes the rows of the lines in an arena. */
export interface RowMaker {
  hit(block: Block, line: number): Hit;
  context(start: number, end: number, line: number): ContextLine;
}

/** No more of a line than this can show after the start of its match. */
const MAX_ROW_BYTES = 4 * (MAX_ROW_CHARS + 2);

const COUNTED_BYTES = 64 * 1024;

export class TextRows implements RowMaker {
  readonly #arena: Arena;
  readonly #text: { end: number };
  readonly #redactor: Redactor | undefined;

  constructor(arena: Arena, text: { end: number }, redactor: Redactor | undefined) {
    this.#arena = arena;
    this.#text = text;
    this.#redactor = redactor;
  }

  context(start: number, end: number, line: number): ContextLine {
    return { line, text: clip(this.#shown(start, end, line)).text };
  }

  hit({ start, end, spans }: Block, line: number): Hit {
    const firstEnd = this.#arena.lineEnd(start, end);
    const hit = this.#firstLine({ start, end: firstEnd, spans }, line);
    if (firstEnd === end) return hit;
    for (let at = firstEnd + 1; at <= end;) {
      const lineEnd = this.#arena.lineEnd(at, end);
      const { text, truncated } = clip(this.#shown(at, lineEnd, ++line));
      hit.text += `\n${text}`;
      if (truncated) hit.truncated = true;
      at = lineEnd + 1;
    }
    hit.end_line = line;
    return hit;
  }

  /** Whether any match of the block touches hidden text. */
  isVeiled({ start, end, spans }: Block, line: number): boolean {
    const redactor = this.#redactor;
    const { bytes, kernels } = this.#arena;
    if (!redactor?.reaches(line, line + kernels.countLines(start, end))) return false;
    for (let at = start, span = 0; at <= end; line++) {
      const lineEnd = this.#arena.lineEnd(at, end);
      const text = this.#decode(at, lineEnd, Infinity);
      const placeOf = placesFrom(bytes, at);
      for (; span < spans.length && spans[span] <= lineEnd; span += 2) {
        const from = charStart(bytes, at, Math.max(spans[span], at));
        const place = placeOf(from);
        const length = bytes.toString("utf8", from, Math.min(spans[span + 1], lineEnd + 1)).length;
        if (redactor.touches(line, text, place, place + length)) return true;
        if (spans[span + 1] > lineEnd + 1) break;
      }
      at = lineEnd + 1;
    }
    return false;
  }

  #firstLine({ start, end, spans }: Block, line: number): Hit {
    const { bytes } = this.#arena;
    if (spans[0] - start > 2 * MAX_ROW_BYTES && !this.#redactor) return this.#deepInLine({ start, end, spans }, line);
    const text = this.#decode(start, end, this.#redactor ? Infinity : spans[0] - start + MAX_ROW_BYTES);
    const before = spans[0] - start;
    // Where each byte is one character, nothing needs decoding twice.
    if (text.length === end - start && text.length <= MAX_ROW_CHARS && !this.#redactor) {
      return { line, column: before + 1, text: clip(text).text };
    }
    const matchStart = charStart(bytes, start, spans[0]);
    const head = bytes.toString("utf8", start, matchStart);
    const column = countChars(head) + 1;
    const length = bytes.toString("utf8", matchStart, Math.min(spans[1], end, matchStart + MAX_ROW_BYTES)).length;
    const shownHead = this.#redactor?.maskBetween(line, text, 0, head.length) ?? head;
    const clipped = clip(this.#redactor?.mask(line, text) ?? text, shownHead.length, shownHead.length + length);
    const hit: Hit = { line, column, text: clipped.text };
    if (clipped.truncated) hit.truncated = true;
    if (clipped.skipped > 0) hit.text_column = Math.max(1, column - countChars(shownHead) + clipped.skipped);
    return hit;
  }

  /** What lies far before the match is only counted, a piece at a time. */
  #deepInLine({ start, end, spans }: Block, line: number): Hit {
    const { bytes } = this.#arena;
    const near = charStart(bytes, start, spans[0] - MAX_ROW_BYTES);
    let passed = 0;
    for (let at = start; at < near;) {
      const piece = bytes.subarray(at, at = Math.min(near, charStart(bytes, at, at + COUNTED_BYTES)));
      passed += isAscii(piece) ? piece.length : countChars(piece.toString());
    }
    const hit = this.#firstLine({ start: near, end, spans }, line);
    return { ...hit, column: hit.column + passed, text_column: hit.text_column! + passed };
  }

  #shown(start: number, end: number, line: number): string {
    return this.#redactor?.mask(line, this.#decode(start, end, Infinity)) ?? this.#decode(start, end, MAX_ROW_BYTES);
  }

  /** A line's text without the CR of a CRLF. */
  #decode(start: number, end: number, maxBytes: number): string {
    const { bytes } = this.#arena;
    const endsInCrlf = end > start && bytes[end - 1] === CR && end < this.#text.end && bytes[end] === LF;
    return bytes.toString("utf8", start, Math.min(endsInCrlf ? end - 1 : end, start + maxBytes));
  }
}

export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** All the lines of a file, whole, as they may be shown. */
export function shownLines(whole: string, redactor: Redactor | undefined): string[] {
  return splitLines(whole).map((text, at) => withoutCr(redactor?.mask(at + 1, text) ?? text));
}

/**
 * Turns places among bytes, asked for in order, into places in the text that they spell from `start` on. It decodes
 * piece by piece, or a line with many matches would cost their square.
 */
export function placesFrom(bytes: Buffer, start: number): (at: number) => number {
  let done = start;
  let place = 0;
  return (at) => {
    const next = charStart(bytes, done, at);
    place += bytes.toString("utf8", done, next).length;
    done = next;
    return place;
  };
}

/** A pattern of bytes can match from the middle of a character. */
function charStart(bytes: Uint8Array, floor: number, at: number): number {
  let lead = at;
  while (lead > floor && lead > at - 3 && (bytes[lead] & 0xc0) === 0x80) lead--;
  const width = bytes[lead] >= 0xf0 ? 4 : bytes[lead] >= 0xe0 ? 3 : bytes[lead] >= 0xc2 ? 2 : 1;
  return lead + width > at ? lead : at;
}
