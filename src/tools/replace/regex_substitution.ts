// Replaces the matches of a regular expression in one text, as bytes.
import { openBytes } from "../../fs/file_system.ts";
import { compilePattern, type PatternSpec } from "../../pattern/compile.ts";
import { type Groups, Locator } from "../../pattern/locator.ts";
import { pairsOf } from "../../pattern/spans.ts";
import { CR, LF } from "../../pattern/syntax/char_set.ts";
import { checkNoForeignGroup, needsGroups, parseTemplate, type Template } from "../../pattern/template.ts";
import type { Redactor } from "../../redact/redactor.ts";
import type { ByteHit, ScannedHit } from "../../scan/hit.ts";
import { FileScan, Scanner, type ScanTuning } from "../../scan/scanner.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { badInput } from "../../util/errors.ts";
import type { Steps } from "../../util/steps.ts";
import { excerpt } from "../../util/strings.ts";
import { visibleMatches } from "./match_selector.ts";
import type { Found, Source, Span, Substitution } from "./substitution.ts";

const AS_IT_IS = { detect: "never", then: "count" } as const;

export class RegexSubstitution implements Substitution {
  readonly matchesBytes: boolean;
  readonly #scanner: Scanner;
  readonly #locator: Locator;
  readonly #template: Template;
  /** The encoded template: one for lines that end in LF, and one for CRLF. */
  readonly #parts: (Uint8Array | number)[][];

  /** Refuses a group that does not exist, where ripgrep would write nothing: `$this` is seldom meant as one. */
  constructor(spec: PatternSpec, replacement: string, tuning: ScanTuning) {
    const pattern = compilePattern(spec);
    const { groupNames, groupCount } = pattern.traits;
    const binary = { walked: AS_IT_IS, named: AS_IT_IS };
    this.matchesBytes = pattern.unitMode.byteUnits;
    const plan = { pattern: spec, lines: "bytes", allMatches: true, binary, before: 0, after: 0 } as const;
    this.#scanner = new Scanner(plan, tuning);
    this.#locator = Locator.of(pattern);
    this.#template = spec.fixed ? [replacement] : parseTemplate(replacement, (name) => {
      const group = /^\d+$/.test(name) ? Number(name) : groupNames.get(name);
      if (group !== undefined && group <= groupCount) return group;
      const advice = /^\d+\D/.test(name) ? `write \${${parseInt(name)}} before a letter` : "write $$ for a $";
      throw badInput(`the pattern has no group ${excerpt(name, 40)}: ${advice}`, "replacement");
    });
    if (!spec.fixed) checkNoForeignGroup(this.#template, pattern.traits);
    this.#parts = ["\n", "\r\n"].map((end) =>
      this.#template.map((part) => typeof part === "string" ? encodeUtf8(part.replace(/\r?\n/g, end)) : part)
    );
  }

  *findIn({ content, bytes }: Source, redactor: Redactor | undefined): Steps<Found> {
    const spans = visibleMatches(yield* this.#spansIn(content, bytes), bytes, redactor);
    let groupsOf = needsGroups(this.#template) ? undefined : (from: number, to: number): Groups => [from, to];
    let lineEnd = -1;
    const piecesOf = ([from, to]: Span): Uint8Array[] => {
      if (lineEnd < from) lineEnd = bytes.indexOf(LF, from) >>> 0;
      const isCrlf = bytes[(lineEnd < bytes.length ? lineEnd : bytes.lastIndexOf(LF)) - 1] === CR;
      const groups = (groupsOf ??= this.#locator.groupsIn(bytes))(from, to);
      return this.#parts[Number(isCrlf)].map((part) =>
        typeof part === "number" ? bytes.subarray(groups[2 * part] ?? 0, groups[2 * part + 1] ?? 0) : part
      );
    };
    return { spans, piecesOf };
  }

  /** Returns the matches in a whole file, counted from after its BOM. An empty match counts only between characters. */
  *#spansIn(content: Uint8Array, text: Uint8Array): Steps<Span[]> {
    const spans: Span[] = [];
    const isOnLine = (at: number): boolean =>
      at === text.length
        ? text[at - 1] !== LF
        : (text[at] & 0xc0) !== 0x80 && !(text[at] === LF && text[at - 1] === CR);
    const onHit = (hit: ScannedHit): void => {
      const { offset, spans: own } = hit as ByteHit;
      for (const [from, to] of pairsOf(own)) {
        if (from < to || isOnLine(offset + from)) spans.push([offset + from, offset + to]);
      }
    };
    const file = openBytes(content);
    const buffer = this.#scanner.begin(file);
    const sink = { maxHits: Infinity, maxCount: Infinity, keepBytes: 0, onContent() {}, onHit };
    if (buffer) {
      yield* new FileScan(this.#scanner, buffer, { file, name: "", named: true, redactor: undefined }, sink).run();
    }
    return spans;
  }
}
