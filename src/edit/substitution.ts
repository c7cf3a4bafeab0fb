// Replaces the matches of a pattern in one text, as bytes.
import { compilePattern, type PatternSpec } from "../pattern/compile.ts";
import { type Groups, Locator } from "../pattern/locator.ts";
import { pairsOf } from "../pattern/spans.ts";
import { CR, LF } from "../pattern/syntax/char_set.ts";
import { needsGroups, parseTemplate, type Template } from "../pattern/template.ts";
import { concatBytes, encodeUtf8 } from "../util/bytes.ts";
import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

export type Span = [from: number, to: number];

export class Substitution {
  readonly #locator: Locator;
  readonly #template: Template;
  /** For a line that ends in LF, and for one in CRLF. */
  readonly #parts: (Uint8Array | number)[][];

  /** Where ripgrep would write nothing for a group that does not exist, this refuses: `$this` is seldom meant so. */
  constructor(spec: PatternSpec, replacement: string) {
    const pattern = compilePattern(spec);
    const { groupNames, groupCount } = pattern.traits;
    this.#locator = Locator.of(pattern);
    this.#template = spec.fixed ? [replacement] : parseTemplate(replacement, (name) => {
      const group = /^\d+$/.test(name) ? Number(name) : groupNames.get(name);
      if (group !== undefined && group <= groupCount) return group;
      const advice = /^\d+\D/.test(name) ? `write \${${parseInt(name)}} before a letter` : "write $$ for a $";
      throw badInput(`the pattern has no group ${excerpt(name, 40)}: ${advice}`, "replacement");
    });
    this.#parts = ["\n", "\r\n"].map((end) =>
      this.#template.map((part) => typeof part === "string" ? encodeUtf8(part.replace(/\r?\n/g, end)) : part)
    );
  }

  /** An empty match counts only between characters, and on a line. */
  spansIn(bytes: Uint8Array): Span[] {
    const isOnLine = (at: number): boolean =>
      at === bytes.length
        ? at > 0 && bytes[at - 1] !== LF
        : (bytes[at] & 0xc0) !== 0x80 && !(bytes[at] === LF && bytes[at - 1] === CR);
    return Array.from(pairsOf(this.#locator.spans(bytes))).filter(([from, to]) => from < to || isOnLine(from));
  }

  /** Nothing if that would be over `maxBytes`. */
  apply(bytes: Uint8Array, spans: Span[], maxBytes: number): Uint8Array | undefined {
    const groupsOf = needsGroups(this.#template) ? this.#locator.groupsIn(bytes) : (...whole: Groups): Groups => whole;
    const pieces: Uint8Array[] = [];
    let [done, size, lineEnd] = [0, bytes.length, -1];
    for (const [from, to] of spans) {
      if (lineEnd < from) lineEnd = bytes.indexOf(LF, from) >>> 0;
      const isCrlf = bytes[(lineEnd < bytes.length ? lineEnd : bytes.lastIndexOf(LF)) - 1] === CR;
      const groups = groupsOf(from, to);
      pieces.push(bytes.subarray(done, from));
      size -= to - from;
      for (const part of this.#parts[Number(isCrlf)]) {
        const piece = typeof part === "number"
          ? bytes.subarray(groups[2 * part] ?? 0, groups[2 * part + 1] ?? 0)
          : part;
        pieces.push(piece);
        size += piece.length;
      }
      if (size - (bytes.length - to) > maxBytes) return undefined;
      done = to;
    }
    pieces.push(bytes.subarray(done));
    return size > maxBytes ? undefined : concatBytes(pieces);
  }
}
