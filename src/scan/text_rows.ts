// The rows of the tools: decoded, masked where they are redacted, and clipped.
import { CR, LF } from "../pattern/syntax/char_set.ts";
import type { Redactor } from "../redact/redactor.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import { countChars } from "../util/strings.ts";
import type { Block } from "./blocks.ts";
import { clip, MAX_ROW_CHARS } from "./clip.ts";
import type { ContextLine, Hit } from "./hit.ts";
import { RowMaker } from "./hit_builder.ts";
import type { LineBuffer } from "./line_buffer.ts";
import { charStart, placesFrom } from "./places.ts";

/** No more of a line than this can show after the start of its match. */
const MAX_ROW_BYTES = 4 * (MAX_ROW_CHARS + 2);

/** The characters far before a match are counted in pieces of this size. */
const PIECE_BYTES = 64 * 1024;

/** A line's text without the CR of a CRLF. */
function decodeLine(buffer: LineBuffer, start: number, end: number, maxBytes = Infinity): string {
  const { bytes } = buffer.arena;
  const endsInCrlf = end > start && bytes[end - 1] === CR && end < buffer.end && bytes[end] === LF;
  return decodeUtf8(bytes, start, Math.min(endsInCrlf ? end - 1 : end, start + maxBytes));
}

/** Whether any match of a block, which starts at that line, touches redacted text. */
export function touchesRedacted(buffer: LineBuffer, redactor: Redactor, block: Block, firstLine: number): boolean {
  const { arena } = buffer;
  const { start, end, spans } = block;
  if (!redactor.reaches(firstLine, firstLine + arena.kernels.countLines(start, end))) return false;
  let span = 0;
  for (let at = start, line = firstLine; at <= end; line++) {
    const lineEnd = arena.lineEnd(at, end);
    const text = decodeLine(buffer, at, lineEnd);
    const placeOf = placesFrom(arena.bytes, at);
    for (; span < spans.length && spans[span] <= lineEnd; span += 2) {
      const from = charStart(arena.bytes, at, Math.max(spans[span], at));
      const place = placeOf(from);
      const { length } = decodeUtf8(arena.bytes, from, Math.min(spans[span + 1], lineEnd + 1));
      if (redactor.touches(line, text, place, place + length)) return true;
      if (spans[span + 1] > lineEnd + 1) break;
    }
    at = lineEnd + 1;
  }
  return false;
}

export class TextRows extends RowMaker {
  override context(start: number, end: number, line: number): ContextLine {
    return { line, text: clip(this.#shown(start, end, line)).text };
  }

  override hit({ start, end, spans }: Block, line: number): Hit {
    const { arena } = this.buffer;
    const firstEnd = arena.lineEnd(start, end);
    const hit = this.#firstLine({ start, end: firstEnd, spans }, line);
    for (let at = firstEnd + 1; at <= end;) {
      const lineEnd = arena.lineEnd(at, end);
      line++;
      const { text, truncated } = clip(this.#shown(at, lineEnd, line));
      hit.text += `\n${text}`;
      if (truncated) hit.truncated = true;
      at = lineEnd + 1;
    }
    if (firstEnd < end) hit.end_line = line;
    return hit;
  }

  #firstLine({ start, end, spans }: Block, line: number): Hit {
    const { bytes } = this.buffer.arena;
    const redactor = this.redactor;
    const before = spans[0] - start;
    if (before > 2 * MAX_ROW_BYTES && !redactor) return this.#deepInLine({ start, end, spans }, line);
    const text = decodeLine(this.buffer, start, end, redactor ? Infinity : before + MAX_ROW_BYTES);
    // Where each byte is one character, nothing needs decoding twice.
    if (text.length === end - start && text.length <= MAX_ROW_CHARS && !redactor) {
      return { line, column: before + 1, text: clip(text).text };
    }
    const matchStart = charStart(bytes, start, spans[0]);
    const head = decodeUtf8(bytes, start, matchStart);
    const column = countChars(head) + 1;
    const { length } = decodeUtf8(bytes, matchStart, Math.min(spans[1], end, matchStart + MAX_ROW_BYTES));
    const shownHead = redactor?.maskBetween(line, text, 0, head.length) ?? head;
    const clipped = clip(redactor?.mask(line, text) ?? text, shownHead.length, shownHead.length + length);
    const hit: Hit = { line, column, text: clipped.text };
    if (clipped.truncated) hit.truncated = true;
    if (clipped.skipped > 0) hit.text_column = Math.max(1, column - countChars(shownHead) + clipped.skipped);
    return hit;
  }

  /** For a match far into a long line. What lies before its row is only counted. */
  #deepInLine({ start, end, spans }: Block, line: number): Hit {
    const { bytes } = this.buffer.arena;
    const near = charStart(bytes, start, spans[0] - MAX_ROW_BYTES);
    let passed = 0;
    for (let at = start; at < near;) {
      const next = Math.min(near, charStart(bytes, at, at + PIECE_BYTES));
      passed += countChars(decodeUtf8(bytes, at, next));
      at = next;
    }
    const hit = this.#firstLine({ start: near, end, spans }, line);
    return { ...hit, column: hit.column + passed, text_column: (hit.text_column ?? 1) + passed };
  }

  #shown(start: number, end: number, line: number): string {
    const redactor = this.redactor;
    const text = decodeLine(this.buffer, start, end, redactor ? Infinity : MAX_ROW_BYTES);
    return redactor?.mask(line, text) ?? text;
  }
}
