// ripgrep's `--json` events. Without `--compat` a match has `symbol`, and the summary has `coverage`.
import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import { asByteString, decodeExactUtf8, fromByteString } from "../../util/bytes.ts";
import { isAscii } from "../../util/strings.ts";
import type { Command } from "../flags/command.ts";
import type { Entry } from "../search/entries.ts";
import type { ColorWriter } from "./color_writer.ts";
import type { FileResult, Printer } from "./printer.ts";
import type { Stats } from "./stats.ts";

function dataOf(text: string): { text: string } | { bytes: string } {
  const decoded = isAscii(text) ? text : decodeExactUtf8(fromByteString(text));
  return decoded === undefined ? { bytes: btoa(text) } : { text: decoded };
}

/** ripgrep sorts the keys of its summary event, and of no other. */
function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
}

export class JsonPrinter implements Printer {
  readonly #writer: ColorWriter;
  readonly #command: Command;
  readonly #conversation: string | undefined;
  readonly #symbols = new Set<MatchSymbol>();
  #hasBegun = false;

  /** `conversation` is the read journal's, if there is one. */
  constructor(command: Command, writer: ColorWriter, conversation: string | undefined) {
    this.#writer = writer;
    this.#command = command;
    this.#conversation = conversation;
  }

  *entry(path: string, { isMatch, text, spans, line, offset, symbol, replacement }: Entry): Generator<void, void> {
    if (this.#command.quiet) return;
    if (!this.#hasBegun) this.#event({ type: "begin", data: { path: dataOf(path) } });
    this.#hasBegun = true;
    if (symbol) this.#symbols.add(symbol);
    const data = {
      path: dataOf(path),
      lines: dataOf(text),
      line_number: this.#command.lineNumbers === false ? null : line,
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

  endFile(path: string, { end, stats }: FileResult): void {
    if (!this.#hasBegun) return;
    this.#hasBegun = false;
    this.#event({ type: "end", data: { path: dataOf(path), binary_offset: end?.nulAt ?? null, stats } });
  }

  finish(total: Stats): string[] {
    const stats = total.toJSON();
    const data = { elapsed_total: stats.elapsed, stats };
    if (this.#command.compat) this.#event({ type: "summary", data }, withSortedKeys);
    else this.#event({ type: "summary", data: { ...data, coverage: this.#coverage() } });
    return [];
  }

  /** Counts the printed symbols by how much of each the conversation had already read. */
  #coverage(): object | null {
    const coverage = { conversation: this.#conversation, full: 0, signature: 0, overview: 0, unread: 0 };
    for (const { depth } of this.#symbols) coverage[depth ?? "unread"]++;
    return this.#conversation === undefined ? null : coverage;
  }

  #event(event: object, replacer?: typeof withSortedKeys): void {
    this.#write(`${JSON.stringify(event, replacer)}\n`);
  }

  #write(json: string): void {
    const safe = this.#writer.escapes
      ? json.replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)
      : json;
    this.#writer.write(asByteString(safe));
  }
}
