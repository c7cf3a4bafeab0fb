// Puts the hits of one file after another in the order in which they are printed, each line of context once.
import { Buffer } from "node:buffer";
import { compilePattern, type Pattern } from "../../pattern/compile.ts";
import { Locator } from "../../pattern/locator.ts";
import type { Spans } from "../../pattern/spans.ts";
import type { RawHit } from "../../scan/byte_rows.ts";
import type { ScanPlan } from "../../scan/scanner.ts";
import type { Finding } from "../../search/job.ts";
import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import { asBytes } from "../../walk/ignore_rules.ts";
import type { Command } from "./command.ts";
import { parseTemplate, replaced, type Spanned, type Template } from "../../api/lines/replace.ts";

/** A line of context, or the lines of a match. */
export interface Entry extends Spanned {
  isMatch: boolean;
  line: number;
  offset: number;
  /** Lines were passed over since the last entry of its file. */
  followsGap: boolean;
  symbol?: MatchSymbol | null;
  replacement?: Spanned;
}

/** Takes a file's entries, and then what became of the file. Texts have a character for each byte. */
export interface Printer {
  /** Yields whenever the output should be flushed. */
  entry(path: string, entry: Entry): Iterable<void>;
  endFile(path: string, outcome: Pick<Finding, "count" | "raw" | "binary">): void;
}

export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export class Entries {
  readonly #command: Command;
  readonly #pattern: Pattern;
  readonly #template: Template | undefined;
  #locator: Locator | undefined;
  #lastLine = 0;
  #hits = 0;

  constructor(command: Command, scan: ScanPlan) {
    this.#command = command;
    this.#pattern = compilePattern(scan.pattern);
    if (command.replacement !== undefined) {
      this.#template = parseTemplate(asBytes(command.replacement), this.#pattern.traits.groupNames);
    }
  }

  endFile(): void {
    this.#lastLine = this.#hits = 0;
  }

  of({ line, text, spans, offset, before = [], after = [] }: RawHit, symbol: Entry["symbol"]): Entry[] {
    const { invert = false, dialect, maxCount } = this.#command;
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
    add({ isMatch: true, line, text, spans: this.#withoutLast(spans, text), offset, symbol }, own);
    at += text.length;
    for (const [place, context] of after.entries()) addContext(line + own + place, context.text, true);
    return entries;
  }

  /** ripgrep gives no place for an empty match at the very end of a file. */
  #withoutLast(spans: Spans, text: string): Spans {
    const end = this.#command.crlf && text.endsWith("\r\n") ? text.length - 1 : text.length;
    return spans[spans.length - 2] === end && this.#command.dialect === "rg" ? spans.slice(0, -2) : spans;
  }

  #spansIn(text: string): Spans {
    const line = this.#pattern.multiline ? text : text.replace(this.#command.crlf ? /\r?\n$/ : /\n$/, "");
    return this.#withoutLast((this.#locator ??= new Locator(this.#pattern)).spans(Buffer.from(line, "latin1")), text);
  }

  #withReplacement(entry: Entry): Entry {
    if (!this.#template || entry.spans.length === 0) return entry;
    this.#locator ??= new Locator(this.#pattern);
    return { ...entry, replacement: replaced(entry, this.#template, this.#locator) };
  }
}
