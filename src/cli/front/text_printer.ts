// Prints lines, counts and paths as ripgrep and GNU grep do. Texts have a character for each byte.
import { labelOf } from "../../symbols/file_symbols.ts";
import { asBytes } from "../../walk/ignore_rules.ts";
import type { Command } from "./command.ts";
import type { Entry, Printer } from "./entries.ts";
import type { ColorWriter } from "./color_writer.ts";
import { type RowSettings, rowsOf } from "./output_rows.ts";
import type { Spanned } from "../../api/lines/replace.ts";

const ELLIPSIS = asBytes("…");

export interface Look {
  fileNames: boolean;
  /** Whether there is context, and so `--` between groups of lines. */
  hasGroups: boolean;
  multiline: boolean;
}

export class TextPrinter implements Printer {
  /** How many lines were clipped. */
  clipped = 0;
  readonly #command: Command;
  readonly #ink: ColorWriter;
  readonly #look: Look;
  readonly #headings: boolean;
  readonly #newline: string;
  readonly #rowSettings: RowSettings;
  #printed: "nothing" | "other files" | "this file" = "nothing";

  constructor(command: Command, ink: ColorWriter, look: Look) {
    this.#command = command;
    this.#ink = ink;
    this.#look = look;
    this.#headings = !command.vimgrep && (command.headings ?? (ink.isTerminal && command.dialect === "rg"));
    this.#newline = command.crlf ? "\r\n" : "\n";
    const { hasColors, isTerminal } = ink;
    this.#rowSettings = { command, multiline: look.multiline, hasColors, isTerminal, newline: this.#newline };
  }

  *entry(path: string, entry: Entry): Generator<void, void> {
    const { dialect, lineNumbers = dialect === "rg", columns = dialect === "rg" } = this.#command;
    const ink = this.#ink;
    this.#begin(path, entry.followsGap);
    const sign = ink.paint("sign", entry.isMatch ? ":" : "-");
    const place = this.#look.fileNames && !this.#headings ? this.#path(path, sign) : "";
    const label = entry.symbol === undefined ? "" : `${ink.paint("symbol", asBytes(labelOf(entry.symbol)))} `;
    for (const row of rowsOf(entry, this.#rowSettings)) {
      const line = lineNumbers ? ink.paint("line", String(row.line)) + sign : "";
      const column = columns && row.column ? ink.paint("column", String(row.column)) + sign : "";
      const clipped = this.#clip(row);
      ink.write(place + line + column + label);
      if (ink.hasColors) yield* this.#writePainted(clipped);
      else ink.write(ink.safe(clipped.text));
      ink.write(row.ending);
      if (ink.isFull) yield;
    }
  }

  endFile(path: string, { count, raw, binary }: Parameters<Printer["endFile"]>[1]): void {
    const { mode, dialect, invert } = this.#command;
    const { fileNames, multiline } = this.#look;
    if (mode === "count" || mode === "countMatches") {
      const total = (mode === "countMatches" || multiline) && !invert ? raw?.matches : count;
      this.#ink.write(`${fileNames ? this.#path(path, this.#ink.paint("sign", ":")) : ""}${total}${this.#newline}`);
    } else if (mode !== "lines") this.#ink.write(this.#path(path, mode === "files" ? "\n" : this.#newline));
    else if (binary && dialect === "rg" && count > 0 && this.#printed !== "this file") {
      const place = fileNames ? `${this.#ink.paint("path", path)}: ` : "";
      this.#ink.write(`${place}binary file matches (found "\\0" byte around offset ${raw?.nulAt})\n`);
      this.#printed = "this file";
    }
    if (this.#printed === "this file") this.#printed = "other files";
  }

  #path(path: string, after: string): string {
    return this.#ink.paint("path", path) + (this.#command.nulAfterPath ? "\0" : after);
  }

  #begin(path: string, followsGap: boolean): void {
    const isNext = this.#printed === "other files";
    if (isNext && this.#headings) this.#ink.write(this.#newline);
    else if ((isNext || followsGap) && this.#look.hasGroups) {
      this.#ink.write(this.#ink.paint("sign", "--") + this.#newline);
    }
    if (this.#printed !== "this file" && this.#headings && this.#look.fileNames) {
      this.#ink.write(this.#path(path, this.#newline));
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
    const ink = this.#ink;
    let done = 0;
    for (let at = 0; at < spans.length; at += 2) {
      const from = Math.max(spans[at], 0);
      // ripgrep colours matches that touch as one.
      while (this.#command.dialect === "rg" && spans[at + 2] === spans[at + 1]) at += 2;
      const to = Math.min(spans[at + 1], text.length);
      if (from >= to) continue;
      ink.write(ink.safe(text.slice(done, from)) + ink.paint("match", text.slice(from, to)));
      done = to;
      if (ink.isFull) yield;
    }
    ink.write(ink.safe(text.slice(done)));
  }
}
