// Prints lines, counts and paths as ripgrep and GNU grep do. Texts are byte strings.
import { type Entry, labelOf, type Spanned } from "../../api/lines/entries.ts";
import type { FileEnd } from "../../search/search.ts";
import { asByteString } from "../../util/bytes.ts";
import type { ColorWriter } from "./color_writer.ts";
import type { Command } from "./command.ts";
import { type RowSettings, rowsOf } from "./output_rows.ts";
import type { Printer } from "./printer.ts";

const ELLIPSIS = asByteString("…");

export interface TextFormat {
  fileNames: boolean;
  /** Whether there is context, and so `--` between groups of lines. */
  hasGroups: boolean;
  multiline: boolean;
}

export class TextPrinter implements Printer {
  /** How many lines were clipped. */
  clipped = 0;
  readonly #command: Command;
  readonly #writer: ColorWriter;
  readonly #format: TextFormat;
  readonly #headings: boolean;
  readonly #newline: string;
  readonly #rowSettings: RowSettings;
  #printed: "nothing" | "other files" | "this file" = "nothing";

  constructor(command: Command, writer: ColorWriter, format: TextFormat) {
    this.#command = command;
    this.#writer = writer;
    this.#format = format;
    this.#headings = !command.vimgrep && (command.headings ?? (writer.isTerminal && command.dialect === "rg"));
    this.#newline = command.crlf ? "\r\n" : "\n";
    const { hasColors, isTerminal } = writer;
    this.#rowSettings = { command, multiline: format.multiline, hasColors, isTerminal, newline: this.#newline };
  }

  *entry(path: string, entry: Entry): Generator<void, void> {
    const { dialect, lineNumbers = dialect === "rg", columns = dialect === "rg" } = this.#command;
    const writer = this.#writer;
    this.#begin(path, entry.followsGap);
    const sign = writer.paint("sign", entry.isMatch ? ":" : "-");
    const place = this.#format.fileNames && !this.#headings ? this.#path(path, sign) : "";
    const label = entry.symbol === undefined ? "" : `${writer.paint("symbol", asByteString(labelOf(entry.symbol)))} `;
    for (const row of rowsOf(entry, this.#rowSettings)) {
      const line = lineNumbers ? writer.paint("line", String(row.line)) + sign : "";
      const column = columns && row.column ? writer.paint("column", String(row.column)) + sign : "";
      const clipped = this.#clip(row);
      writer.write(place + line + column + label);
      if (writer.hasColors) yield* this.#writePainted(clipped);
      else writer.write(writer.safe(clipped.text));
      writer.write(row.ending);
      if (writer.isFull) yield;
    }
  }

  endFile(path: string, count: number, end: FileEnd | undefined): void {
    const { mode, dialect, invert } = this.#command;
    const { fileNames, multiline } = this.#format;
    if (mode === "count" || mode === "countMatches") {
      const total = (mode === "countMatches" || multiline) && !invert ? end?.occurrences : count;
      this.#writer.write(
        `${fileNames ? this.#path(path, this.#writer.paint("sign", ":")) : ""}${total}${this.#newline}`,
      );
    } else if (mode !== "lines") this.#writer.write(this.#path(path, mode === "files" ? "\n" : this.#newline));
    else if (end?.isBinary && dialect === "rg" && count > 0 && this.#printed !== "this file") {
      const place = fileNames ? `${this.#writer.paint("path", path)}: ` : "";
      this.#writer.write(`${place}binary file matches (found "\\0" byte around offset ${end.nulAt})\n`);
      this.#printed = "this file";
    }
    if (this.#printed === "this file") this.#printed = "other files";
  }

  #path(path: string, after: string): string {
    return this.#writer.paint("path", path) + (this.#command.nulAfterPath ? "\0" : after);
  }

  #begin(path: string, followsGap: boolean): void {
    const isNext = this.#printed === "other files";
    if (isNext && this.#headings) this.#writer.write(this.#newline);
    else if ((isNext || followsGap) && this.#format.hasGroups) {
      this.#writer.write(this.#writer.paint("sign", "--") + this.#newline);
    }
    if (this.#printed !== "this file" && this.#headings && this.#format.fileNames) {
      this.#writer.write(this.#path(path, this.#newline));
    }
    this.#printed = "this file";
  }

  /** Keeps a window that holds the first match, cut between characters. */
  #clip({ text, spans }: Spanned): Spanned {
    const { maxColumns } = this.#command;
    if (maxColumns === 0 || text.length <= maxColumns) return { text, spans };
    const whole = (at: number): number => {
      for (let back = 0; back < 3 && at > 0 && (text.charCodeAt(at) & 0xc0) === 0x80; back++) at--;
      return at;
    };
    const start = spans[0] ?? 0;
    const end = spans[1] ?? 0;
    const from = end <= maxColumns ? 0 : whole(Math.max(0, start - (maxColumns >> 2)));
    const to = whole(from + maxColumns);
    const lead = from > 0 ? ELLIPSIS : "";
    this.clipped++;
    return {
      text: lead + text.slice(from, to) + (to < text.length ? ELLIPSIS : ""),
      spans: spans.map((at) => Math.min(Math.max(at, from), to) - from + lead.length),
    };
  }

  *#writePainted({ text, spans }: Spanned): Generator<void, void> {
    const writer = this.#writer;
    let done = 0;
    for (let at = 0; at < spans.length; at += 2) {
      const from = Math.max(spans[at], 0);
      // ripgrep colours matches that touch as one.
      while (this.#command.dialect === "rg" && spans[at + 2] === spans[at + 1]) at += 2;
      const to = Math.min(spans[at + 1], text.length);
      if (from >= to) continue;
      writer.write(writer.safe(text.slice(done, from)) + writer.paint("match", text.slice(from, to)));
      done = to;
      if (writer.isFull) yield;
    }
    writer.write(writer.safe(text.slice(done)));
  }
}
