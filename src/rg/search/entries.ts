// Turns hits into entries in print order, with each line of context only once.
import { compilePattern, type Pattern } from "../../pattern/compile.ts";
import { Locator } from "../../pattern/locator.ts";
import type { Spans } from "../../pattern/spans.ts";
import { parseTemplate, type Template } from "../../pattern/template.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import { asByteString, fromByteString } from "../../util/bytes.ts";
import type { PassedHit } from "./passthru.ts";
import type { LineQuery } from "./query.ts";
import { replaced, type Spanned } from "./replace.ts";

/** A line of context, or the lines of a match. Its texts are byte strings. */
export interface Entry extends Spanned {
  isMatch: boolean;
  line: number;
  offset: number;
  /** Whether lines were skipped since the file's previous entry. */
  followsGap: boolean;
  symbol?: MatchSymbol | null;
  replacement?: Spanned;
}

export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export class Entries {
  readonly #query: LineQuery;
  readonly #pattern: Pattern;
  readonly #template: Template | undefined;
  #madeLocator: Locator | undefined;
  #lastLine = 0;
  #hits = 0;

  constructor(query: LineQuery, scan: ScanPlan) {
    this.#query = query;
    this.#pattern = compilePattern(scan.pattern);
    if (query.replacement !== undefined) {
      const { groupNames } = this.#pattern.traits;
      const groupOf = (name: string): number | string => /^\d+$/.test(name) ? Number(name) : groupNames.get(name) ?? "";
      this.#template = parseTemplate(asByteString(query.replacement), groupOf);
    }
  }

  endFile(): void {
    this.#lastLine = 0;
    this.#hits = 0;
  }

  of({ line, text, spans, offset, before = [], after = [], isPassed }: PassedHit, symbol: Entry["symbol"]): Entry[] {
    const { invert = false, dialect, maxCount } = this.#query;
    // Past the last match that -m allows, ripgrep still prints a line of context that matches as a match.
    const mayMatch = ++this.#hits === maxCount && dialect === "rg" && !(invert && this.#pattern.multiline);
    const own = this.#pattern.multiline ? countLines(text) : 1;
    const entries: Entry[] = [];
    const add = (entry: Omit<Entry, "followsGap">, lines = 1): void => {
      if (entry.line <= this.#lastLine) return;
      entries.push(
        this.#withReplacement({ ...entry, followsGap: this.#lastLine > 0 && entry.line > this.#lastLine + 1 }),
      );
      this.#lastLine = entry.line + lines - 1;
    };
    let at = before.reduce((start, { text }) => start - text.length, offset);
    const addContext = (line: number, text: string, isAfter: boolean): void => {
      const spans = invert || (isAfter && mayMatch) ? this.#spansIn(text) : [];
      const isMatch = isAfter && mayMatch && !this.#pattern.multiline && spans.length > 0 !== invert;
      add({
        isMatch,
        line,
        text,
        spans: isMatch || invert ? spans : [],
        offset: at,
        symbol: isMatch && symbol !== undefined ? null : undefined,
      });
      at += text.length;
    };
    for (const context of before) addContext(context.line, context.text, false);
    add({
      isMatch: !isPassed,
      line,
      text,
      spans: this.#withoutLast(spans, text),
      offset,
      symbol: isPassed ? undefined : symbol,
    }, own);
    at += text.length;
    for (const [place, context] of after.entries()) addContext(line + own + place, context.text, true);
    return entries;
  }

  get #locator(): Locator {
    return this.#madeLocator ??= Locator.of(this.#pattern);
  }

  /** ripgrep gives no place for an empty match at the very end of a file. */
  #withoutLast(spans: Spans, text: string): Spans {
    const end = this.#query.crlf && text.endsWith("\r\n") ? text.length - 1 : text.length;
    return spans[spans.length - 2] === end && this.#query.dialect === "rg" ? spans.slice(0, -2) : spans;
  }

  #spansIn(text: string): Spans {
    const line = this.#pattern.multiline ? text : text.replace(this.#query.crlf ? /\r?\n$/ : /\n$/, "");
    return this.#withoutLast(this.#locator.spans(fromByteString(line)), text);
  }

  #withReplacement(entry: Entry): Entry {
    if (!this.#template || entry.spans.length === 0) return entry;
    return { ...entry, replacement: replaced(entry, this.#template, this.#locator) };
  }
}
