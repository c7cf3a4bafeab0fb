// Prints lines, counts and paths as ripgrep and GNU grep do. Texts are byte strings.
import { labelOf } from "../../symbols/file_symbols.ts";
import { asByteString, decodeExactUtf8, decodeUtf8, fromByteString } from "../../util/bytes.ts";
import { counted, excerpt, isAscii } from "../../util/strings.ts";
import type { Entry } from "../search/entries.ts";
import { hasStats, isCounting, isGnu } from "../search/query.ts";
import type { Spanned } from "../search/replace.ts";
import type { ColorWriter } from "./color_writer.ts";
import type { Part } from "./colors.ts";
import type { Layout } from "./layout.ts";
import { clipped, omitted } from "./long_lines.ts";
import { isMultilineMatch, type Row, rowsOf } from "./output_rows.ts";
import type { FileResult, Printer } from "./printer.ts";
import type { Stats } from "./stats.ts";

export class TextPrinter implements Printer {
  readonly #layout: Layout;
  readonly #writer: ColorWriter;
  /** In a UTF-8 locale, GNU grep takes a line that is not UTF-8 for binary. */
  readonly #printsOnlyUtf8: boolean;
  readonly #notUtf8 = new Set<string>();
  #clipped = 0;
  #printed: "nothing" | "other files" | "this file" = "nothing";

  constructor(layout: Layout, writer: ColorWriter) {
    const { noUnicode, binary } = layout.command;
    this.#layout = layout;
    this.#writer = writer;
    this.#printsOnlyUtf8 = isGnu(layout.command) && !noUnicode && binary !== "text";
  }

  *entry(path: string, entry: Entry): Generator<void, void> {
    const layout = this.#layout;
    const { compat, maxColumns, onlyMatching, vimgrep } = layout.command;
    const writer = this.#writer;
    const spread = isMultilineMatch(entry, layout);
    const isPainted = spread ? writer.hasColors && layout.locatesMatches : layout.paintsMatches;
    const highlight = entry.isMatch && writer.isStyled("highlight") ? "highlight" : undefined;
    this.#begin(path, entry.followsGap);
    for (const row of rowsOf(entry, layout)) {
      if (this.#printsOnlyUtf8 && !isAscii(row.text) && decodeExactUtf8(fromByteString(row.text)) === undefined) {
        this.#notUtf8.add(path);
        return;
      }
      this.#fields(path, entry, row);
      const short = maxColumns === 0 ? undefined : compat ? omitted(row, entry, layout) : clipped(row, maxColumns);
      if (short && !compat) this.#clipped++;
      const isOneMatch = spread && (onlyMatching || vimgrep) && !short;
      if (isPainted || (short?.remark && writer.hasColors)) {
        yield* this.#paint(short ?? row, isOneMatch ? undefined : highlight);
      } else writer.show((short ?? row).text);
      writer.write(short?.remark ? short.remark + layout.newline : row.ending);
      if (writer.isFull) yield;
    }
  }

  endFile(path: string, result: FileResult): void {
    const { command: { mode, invert }, fileNames, multiline, newline } = this.#layout;
    if (isCounting(this.#layout.command)) {
      const total = (mode === "countMatches" || multiline) && !invert ? result.end?.occurrences : result.count;
      if (fileNames) this.#path(path, ":", "sign");
      this.#writer.write(`${total}${newline}`);
    } else if (mode === "lines") this.#remarkOnBinary(path, result);
    else this.#path(path, mode === "files" ? "\n" : newline);
    if (this.#printed === "this file") this.#printed = "other files";
  }

  finish(total: Stats): string[] {
    const { command } = this.#layout;
    if (hasStats(command)) this.#writer.write(total.toText());
    const lines = counted(this.#clipped, "line");
    return [
      ...this.#clipped > 0
        ? [`${lines} clipped to ${command.maxColumns} bytes: -M (--max-columns) 0 shows them whole`]
        : [],
      ...[...this.#notUtf8].map((path) => `${excerpt(decodeUtf8(fromByteString(path)), 300)}: binary file matches`),
    ];
  }

  #remarkOnBinary(path: string, { count, end, wasCutShort }: FileResult): void {
    const { command: { dialect, compat }, fileNames } = this.#layout;
    if (!end?.isBinary || dialect !== "rg" || count === 0 || (!compat && this.#printed === "this file")) return;
    const what = wasCutShort ? "WARNING: stopped searching binary file after match" : "binary file matches";
    if (this.#printed === "this file" && !wasCutShort) this.#begin(path, true);
    if (fileNames) this.#writer.paint("path", this.#spelled(path));
    this.#writer.write(`${fileNames ? ": " : ""}${what} (found "\\0" byte around offset ${end.nulAt})\n`);
    this.#printed = "this file";
  }

  #spelled(path: string): string {
    const { pathSeparator } = this.#layout.command;
    return pathSeparator === undefined ? path : path.split("/").join(pathSeparator);
  }

  #path(path: string, after: string, part?: Part): void {
    this.#writer.paint("path", this.#spelled(path));
    if (this.#layout.command.nulAfterPath) this.#writer.write("\0");
    else if (part) this.#writer.paint(part, after);
    else this.#writer.write(after);
  }

  #begin(path: string, followsGap: boolean): void {
    const { headings, fileNames, groupSeparator, newline } = this.#layout;
    const isNext = this.#printed === "other files";
    if (isNext && headings) this.#writer.write(newline);
    else if ((isNext || followsGap) && groupSeparator !== undefined) {
      this.#writer.paint("sign", groupSeparator);
      this.#writer.write(newline);
    }
    if (this.#printed !== "this file" && headings && fileNames) this.#path(path, newline);
    this.#printed = "this file";
  }

  /** Prints the fields before a row's text: path, line, column, offset and symbol. */
  #fields(path: string, { isMatch, symbol }: Entry, { line, column, offset }: Row): void {
    const { command, fileNames, headings, lineNumbers, columns } = this.#layout;
    const sign = isMatch ? command.matchSeparator ?? ":" : command.contextSeparator ?? "-";
    if (fileNames && !headings) this.#path(path, sign, "sign");
    if (lineNumbers) this.#number("line", line, sign);
    if (columns && column) this.#number("column", column, sign);
    if (command.byteOffsets) this.#number("column", offset, sign);
    if (symbol === undefined) return;
    this.#writer.paint("symbol", asByteString(labelOf(symbol)));
    this.#writer.write(" ");
  }

  #number(part: Part, value: number, sign: string): void {
    this.#writer.paint(part, String(value));
    this.#writer.paint("sign", sign);
  }

  /** `rest` is the colour of the text between the matches. */
  *#paint({ text, spans }: Spanned, rest: Part | undefined): Generator<void, void> {
    const writer = this.#writer;
    if (spans.length === 0) return writer.show(text);
    if (rest) writer.switchTo(rest);
    let done = 0;
    for (let at = 0; at < spans.length; at += 2) {
      const from = Math.max(spans[at], 0);
      // ripgrep colours matches that touch as one.
      while (this.#layout.command.dialect === "rg" && spans[at + 2] === spans[at + 1]) at += 2;
      const to = Math.min(spans[at + 1], text.length);
      if (from >= to) continue;
      writer.show(text.slice(done, from));
      writer.paint("match", text.slice(from, to), rest);
      done = to;
      if (writer.isFull) yield;
    }
    writer.show(text.slice(done));
    if (rest) writer.switchTo();
  }
}
