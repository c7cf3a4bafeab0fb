// ripgrep's `--replace`. Texts are byte strings.
import type { Groups, Locator } from "../../pattern/locator.ts";
import { pairsOf, SpanList, type Spans } from "../../pattern/spans.ts";
import { needsGroups, type Template } from "../../pattern/template.ts";
import { fromByteString, toByteString } from "../../util/bytes.ts";

export interface Spanned {
  text: string;
  spans: Spans;
}

/** The text with each match replaced, and where the replacements are. */
export function replaced({ text, spans }: Spanned, template: Template, locator: Locator): Spanned {
  const groupsOf = needsGroups(template) ? locator.groupsIn(fromByteString(text)) : (...whole: Groups): Groups => whole;
  const result = new TextBuilder();
  const places = new SpanList();
  let done = 0;
  for (const [start, end] of pairsOf(spans)) {
    result.add(text, done, start);
    const from = result.length;
    const groups = groupsOf(start, end);
    for (const part of template) {
      if (typeof part === "string") result.add(part, 0, part.length);
      else result.add(text, groups[2 * part] ?? 0, groups[2 * part + 1] ?? 0);
    }
    places.add(from, result.length);
    done = end;
  }
  result.add(text, done, text.length);
  return { text: result.toString(), spans: places.take() };
}

/** Joins millions of pieces in a byte each, where `+=` would keep an object for every piece. */
class TextBuilder {
  length = 0;
  #bytes = new Uint8Array(256);

  add(text: string, from: number, to: number): void {
    if (this.length + to - from > this.#bytes.length) {
      const grown = new Uint8Array(2 * (this.length + to - from));
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    for (let at = from; at < to; at++) this.#bytes[this.length++] = text.charCodeAt(at);
  }

  toString(): string {
    return toByteString(this.#bytes, 0, this.length);
  }
}
