// ripgrep's `--json` events, with `symbol` on a match and `coverage` on the summary.
import { countLines, type Entry, type MatchSymbol } from "../../api/lines/entries.ts";
import type { FileEnd } from "../../search/search.ts";
import { asByteString, decodeExactUtf8, fromByteString } from "../../util/bytes.ts";
import { isAscii } from "../../util/strings.ts";
import type { ColorWriter } from "./color_writer.ts";
import type { Command } from "./command.ts";
import type { Printer } from "./printer.ts";

function dataOf(text: string): { text: string } | { bytes: string } {
  const decoded = isAscii(text) ? text : decodeExactUtf8(fromByteString(text));
  return decoded === undefined ? { bytes: btoa(text) } : { text: decoded };
}

function elapsedSince(ms: number): { secs: number; nanos: number; human: string } {
  const seconds = (performance.now() - ms) / 1000;
  return { secs: Math.floor(seconds), nanos: Math.floor(seconds % 1 * 1e9), human: `${seconds.toFixed(6)}s` };
}

const NO_STATS = {
  searches: 0,
  searches_with_match: 0,
  bytes_searched: 0,
  bytes_printed: 0,
  matched_lines: 0,
  matches: 0,
};

export class JsonPrinter implements Printer {
  readonly #writer: ColorWriter;
  readonly #command: Command;
  readonly #total = { ...NO_STATS };
  readonly #symbols = new Set<MatchSymbol>();
  readonly #began = performance.now();
  #file: { began: number; from: number; lines: number; matches: number } | undefined;

  constructor(command: Command, writer: ColorWriter) {
    this.#writer = writer;
    this.#command = command;
  }

  *entry(path: string, { isMatch, text, spans, line, offset, symbol, replacement }: Entry): Generator<void, void> {
    if (!this.#file) {
      this.#file = { began: performance.now(), from: this.#writer.written, lines: 0, matches: 0 };
      this.#event("begin", { path: dataOf(path) });
    }
    const { quiet = false, lineNumbers } = this.#command;
    if (isMatch) this.#file.lines += countLines(text);
    if (isMatch) this.#file.matches += Math.max(spans.length / 2, Number(quiet));
    if (symbol) this.#symbols.add(symbol);
    if (quiet) return;
    const data = {
      path: dataOf(path),
      lines: dataOf(text),
      line_number: lineNumbers === false ? null : line,
      absolute_offset: offset,
    };
    // A line may have millions of matches, so its event is written a piece at a time.
    const head = JSON.stringify({ type: isMatch ? "match" : "context", data }).slice(0, -"}}".length);
    this.#write(`${head},"submatches":[`);
    for (let at = 0; at < spans.length; at += 2) {
      const submatch = {
        match: dataOf(text.slice(spans[at], spans[at + 1])),
        replacement: replacement && dataOf(replacement.text.slice(replacement.spans[at], replacement.spans[at + 1])),
        start: spans[at],
        end: spans[at + 1],
      };
      this.#write((at > 0 ? "," : "") + JSON.stringify(submatch));
      if (this.#writer.isFull) yield;
    }
    this.#write(`]${symbol === undefined ? "" : `,"symbol":${JSON.stringify(symbol)}`}}}\n`);
  }

  endFile(path: string, _count: number, end: FileEnd | undefined): void {
    const file = this.#file;
    const stats = {
      searches: 1,
      searches_with_match: Number(!!file),
      bytes_searched: end?.bytes ?? 0,
      bytes_printed: file ? this.#writer.written - file.from : 0,
      matched_lines: file?.lines ?? 0,
      matches: file?.matches ?? 0,
    };
    for (const key of Object.keys(stats) as (keyof typeof stats)[]) this.#total[key] += stats[key];
    this.#file = undefined;
    if (!file) return;
    this.#event("end", {
      path: dataOf(path),
      binary_offset: end?.nulAt ?? null,
      stats: { elapsed: elapsedSince(file.began), ...stats },
    });
  }

  /** `coverage` counts the symbols shown by what had been seen of them. With no journal it is null. */
  summarize(conversation: string | undefined): void {
    const coverage = { conversation, full: 0, signature: 0, overview: 0, unread: 0 };
    for (const { depth } of this.#symbols) coverage[depth ?? "unread"]++;
    const elapsed = elapsedSince(this.#began);
    const data = {
      elapsed_total: elapsed,
      stats: { elapsed, ...this.#total },
      coverage: conversation === undefined ? null : coverage,
    };
    this.#event("summary", data);
  }

  #event(type: string, data: object): void {
    if (this.#command.quiet && type !== "summary") return;
    this.#write(`${JSON.stringify({ type, data })}\n`);
  }

  #write(json: string): void {
    const safe = this.#writer.isTerminal
      ? json.replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)
      : json;
    this.#writer.write(asByteString(safe));
  }
}
