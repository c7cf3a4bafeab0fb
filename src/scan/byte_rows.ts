// Rows that keep each byte and line end of a file, as byte strings, but for what is redacted.
import { TEXT_START } from "../pattern/arena.ts";
import type { Redactor } from "../redact/redactor.ts";
import { asByteString, decodeUtf8, toByteString, utf8Length } from "../util/bytes.ts";
import type { Block } from "./blocks.ts";
import type { ByteHit, ContextLine } from "./hit.ts";
import { RowMaker } from "./hit_builder.ts";
import { placesFrom } from "./places.ts";

export class ByteRows extends RowMaker {
  override context(start: number, end: number, line: number): ContextLine {
    return { line, text: this.#shown({ start, end, spans: [] }, line) };
  }

  override hit(block: Block, line: number): ByteHit {
    const text = this.#shown(block, line);
    const offset = this.buffer.offset + block.start - TEXT_START;
    const hit = { line, column: 0, text, spans: block.spans, offset };
    return this.redactor?.reaches(line, line) ? { ...hit, isRedacted: true } : hit;
  }

  /** The block's text as it may be shown. Its spans become places in that. */
  #shown({ start, end, spans }: Block, line: number): string {
    const stop = Math.min(end + 1, this.buffer.end);
    if (this.redactor) return this.#masked({ start, end: stop, spans }, line, this.redactor);
    for (let at = 0; at < spans.length; at++) spans[at] -= start;
    return toByteString(this.buffer.arena.bytes, start, stop);
  }

  #masked({ start, end, spans }: Block, firstLine: number, redactor: Redactor): string {
    const { arena } = this.buffer;
    let shown = "";
    let shownBytes = 0;
    let span = 0;
    for (let at = start, line = firstLine; at < end; line++) {
      const next = Math.min(arena.lineEnd(at, end) + 1, end);
      const whole = decodeUtf8(arena.bytes, at, next);
      const ending = /\r?\n$/.exec(whole.slice(-2))?.[0] ?? "";
      const text = whole.slice(0, whole.length - ending.length);
      const placeOf = placesFrom(arena.bytes, at);
      let done = 0;
      let doneBytes = shownBytes;
      for (; span < spans.length && (spans[span] < next || next === end); span++) {
        const place = placeOf(spans[span]);
        const inText = Math.min(place, text.length);
        doneBytes += utf8Length(redactor.maskBetween(line, text, done, inText));
        done = inText;
        spans[span] = doneBytes + place - inText;
      }
      const masked = redactor.mask(line, text) + ending;
      shown += masked;
      shownBytes += utf8Length(masked);
      at = next;
    }
    return asByteString(shown);
  }
}
