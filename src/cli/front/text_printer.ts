// Prints lines, counts and paths as ripgrep and GNU grep do. Texts have a character for each byte.
import { pairsOf } from "../../pattern/locator.ts";
import { labelOf } from "../../symbols/file_symbols.ts";
import { asBytes } from "../../walk/ignore_rules.ts";
import type { Command } from "./command.ts";
import { type Entry, linesIn, type Printer } from "./entries.ts";
import type { Ink } from "./ink.ts";
import type { Spanned } from "./replace.ts";

const ELLIPSIS = asBytes("…");

/** One row of output: a line, or a match alone. */
interface Row extends Spanned {
  line: number;
  column: number | undefined;
  ending: string;
}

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
  readonly #ink: Ink;
  readonly #look: Look;
  readonly #headings: boolean;
  readonly #newline: string;
  #printed: "nothing" | "other files" | "this file" = "nothing";

  constructor(command: Command, ink: Ink, look: Look) {
    this.#command = command;
    this.#ink = ink;
    this.#look = look;
    this.#headings = !command.vimgrep && (command.headings ?? (ink.isTerminal && command.dialect === "rg"));
    this.#newline = command.crlf ? "\r\n" : "\n";
  }

  entry(path: string, entry: Entry): void {
    const { dialect, lineNumbers = dialect === "rg", columns = dialect === "rg" } = this.#command;
    const ink = this.#ink;
    this.#begin(path, entry.followsGap);
    const sign = ink.paint("sign", entry.isMatch ? ":" : "-");
    const place = this.#look.fileNames && !this.#headings ? this.#path(path, sign) : "";
    const label = entry.symbol === undefined ? "" : `${ink.paint("symbol", asBytes(labelOf(entry.symbol)))} `;
    for (const row of this.#rowsOf(entry)) {
      const line = lineNumbers ? ink.paint("line", String(row.line)) + sign : "";
      const column = columns && row.column ? ink.paint("column", String(row.column)) + sign : "";
      ink.write(place + line + column + label + this.#painted(this.#clip(row)) + row.ending);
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

  #rowsOf(entry: Entry): Row[] {
    const { text, spans } = entry.replacement ?? entry;
    const { onlyMatching, vimgrep, dialect } = this.#command;
    const isSpread = this.#look.multiline && entry.isMatch;
    const column = spans.length > 0 ? spans[0] + 1 : undefined;
    let start = 0;
    const rows = (isSpread ? linesIn(text) : [text]).map((whole, at) => {
      const ending = !whole.endsWith("\n")
        ? ""
        : (this.#command.crlf || this.#ink.isTerminal) && whole.endsWith("\r\n")
        ? "\r\n"
        : "\n";
      const from = (start += whole.length) - whole.length;
      const keepsEnding = ending && !(spans.length > 0 && (isSpread || this.#ink.hasColors));
      const body = whole.slice(0, whole.length - ending.length);
      const shifted = from === 0 ? spans : spans.map((at) => at - from);
      return {
        text: body,
        spans: shifted,
        line: entry.line + at,
        column,
        ending: keepsEnding ? ending : this.#newline,
        from,
        size: whole.length,
      };
    });
    if (!onlyMatching && !(vimgrep && spans.length > 0)) return rows;
    if (dialect === "rg" && spans.length === 0) return rows;
    if (dialect === "grep" && entry.isMatch === !!this.#command.invert) return [];
    if (!onlyMatching) {
      return pairsOf(spans).flatMap(([from, to]) => {
        const row = isSpread ? rows.find((row) => from < row.from + row.size && to > row.from) : rows[0];
        return row ? { ...row, spans: [from - row.from, to - row.from], column: from - row.from + 1 } : [];
      });
    }
    return rows.flatMap((row) =>
      pairsOf(row.spans).flatMap(([from, to]) => {
        const part = isSpread ? row.text.slice(Math.max(from, 0), Math.max(to, 0)) : text.slice(from, to);
        const isShown = part !== "" || (dialect === "rg" && !isSpread);
        const ending = part.endsWith("\n") ? "" : this.#newline;
        return isShown
          ? { text: part, spans: [0, part.length], line: row.line, column: row.from + from + 1, ending }
          : [];
      })
    );
  }

  /** Keeps a window that holds the first match, cut between characters. */
  #clip({ text, spans }: Spanned): Spanned {
    const { maxColumns } = this.#command;
    if (maxColumns === 0 || text.length <= maxColumns) return { text, spans };
    const whole = (at: number): number => {
      for (let back = 0; back < 3 && at > 0 && (text.charCodeAt(at) & 0xc0) === 0x80; back++) at--;
      return at;
    };
    const [start = 0, end = 0] = spans;
    const from = end <= maxColumns ? 0 : whole(Math.max(0, start - (maxColumns >> 2)));
    const to = whole(from + maxColumns);
    const lead = from > 0 ? ELLIPSIS : "";
    this.clipped++;
    return {
      text: lead + text.slice(from, to) + (to < text.length ? ELLIPSIS : ""),
      spans: spans.map((at) => Math.min(Math.max(at, from), to) - from + lead.length),
    };
  }

  #painted({ text, spans }: Spanned): string {
    const ink = this.#ink;
    if (!ink.hasColors) return ink.safe(text);
    let painted = "";
    let done = 0;
    for (let at = 0; at < spans.length; at += 2) {
      const from = Math.max(spans[at], 0);
      // ripgrep colours matches that touch as one.
      while (this.#command.dialect === "rg" && spans[at + 2] === spans[at + 1]) at += 2;
      const to = Math.min(spans[at + 1], text.length);
      if (from >= to) continue;
      painted += ink.safe(text.slice(done, from)) + ink.paint("match", text.slice(from, done = to));
    }
    return painted + ink.safe(text.slice(done));
  }
}
