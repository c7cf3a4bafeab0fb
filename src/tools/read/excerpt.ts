// The rows that `read` has gathered of one file, before it is known how many of them fit.
import type { LineReader } from "../../redact/text_file.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { base64ItemIn, base64Mark, withoutBase64 } from "../../toolkit/notebook.ts";
import type { Anchor } from "../../toolkit/types.ts";
import { decodeUtf8, encodeUtf8, utf8Length } from "../../util/bytes.ts";
import type { Decoding } from "../../util/encoding.ts";
import type { LineRange } from "../../util/ranges.ts";
import type { BriefLine } from "./brief.ts";

/** Under `brief`, a row has its number if the last that had one is so many lines above. */
const BRIEF_NUMBERS_APART = 20;

/** A range that was asked for. */
export interface Passage extends LineRange {
  /** The range's rows: all of them, or more than can fit. A line that is left out or folded has `""`. */
  rows: string[];
  bytes: number;
  shown: number;
}

/** Returns the size of a row with its line end, or 0 for a folded one. */
export function bytesOfRow(row: string): number {
  return row === "" ? 0 : utf8Length(row) + 1;
}

export interface ReadFile {
  path: string;
  /** The row above the file's lines, if any. */
  title: string | undefined;
  /** Rows that name a symbol, by its first line. */
  labels: Map<number, string>;
  anchor: Anchor | undefined;
  excerpt: Excerpt;
  /** Set only if some of the file's bytes could not be decoded. */
  failedDecoding: Decoding | undefined;
  symbols(): Promise<FileSymbols | undefined>;
}

interface ExcerptOptions {
  maxBytes: number;
  isNotebook: boolean;
  /** The lines to show in place of the file's. */
  brief?: Map<number, BriefLine>;
}

export class Excerpt implements LineReader {
  passages: Passage[];
  /** `Infinity` where the file was not read to its end. */
  lineCount = Infinity;
  /** The first line that was asked for and is not there. */
  pastEnd: number | undefined;
  readonly cutLines: Set<number> = new Set();
  readonly #maxBytes: number;
  readonly #isNotebook: boolean;
  readonly #brief: ExcerptOptions["brief"];
  #lastNumbered = 0;
  #at = 0;
  /** The lines of a notebook's base64 array that end at the last line taken. */
  #base64: { first: number; characters: number } | undefined;

  /** The ranges must be sorted and disjoint. Each keeps `maxBytes` of rows, and one row more. */
  constructor(ranges: LineRange[], { maxBytes, isNotebook, brief }: ExcerptOptions) {
    this.passages = ranges.map((range) => ({ ...range, rows: [], bytes: 0, shown: 0 }));
    this.#maxBytes = maxBytes;
    this.#isNotebook = isNotebook;
    this.#brief = brief;
  }

  get isBrief(): boolean {
    return this.#brief !== undefined;
  }

  get wanted(): number {
    const passage = this.passages.at(this.#at);
    return passage ? passage.first + passage.rows.length : Infinity;
  }

  get shown(): LineRange[] {
    return this.passages.flatMap(({ first, shown }) => shown > 0 ? { first, last: first + shown - 1 } : []);
  }

  /** The lines that were asked for and are not shown. */
  get rest(): LineRange[] {
    return this.passages.flatMap(({ first, last, shown }) =>
      first + shown <= last ? { first: first + shown, last } : []
    );
  }

  take(text: string, isWhole: boolean): void {
    const line = this.wanted;
    const passage = this.passages[this.#at];
    let row = this.isBrief
      ? this.#briefRow(passage, line)
      : this.#isNotebook
      ? this.#notebookRow(passage, line, text)
      : `${line}:${text}`;
    if (!isWhole || row.length > this.#maxBytes) {
      // A copy, since a slice would keep all of the line alive.
      row = `${decodeUtf8(encodeUtf8(row.slice(0, this.#maxBytes)))}…`;
      this.cutLines.add(line);
    }
    passage.rows.push(row);
    passage.bytes += bytesOfRow(row);
    if (line === passage.last || passage.bytes > this.#maxBytes + 1) this.#at++;
  }

  /** A row with no number starts with white space, so that it cannot be taken for one of the answer's own. */
  #briefRow(passage: Passage, line: number): string {
    const { text, isHead } = this.#brief?.get(line) ?? {};
    if (text === undefined) return "";
    if (!isHead && passage.bytes > 0 && line - this.#lastNumbered < BRIEF_NUMBERS_APART && text !== text.trimStart()) {
      return text;
    }
    this.#lastNumbered = line;
    return `${line}:${text.replace(/^ (?=\S)/, "")}`;
  }

  /** The items of a base64 array share the row of the first. */
  #notebookRow(passage: Passage, line: number, text: string): string {
    const above = line > passage.first ? this.#base64 : undefined;
    const item = base64ItemIn(text, above !== undefined);
    const first = above?.first ?? line;
    this.#base64 = item && { first, characters: (above?.characters ?? 0) + item.to - item.from };
    if (!item || !this.#base64 || !above) return `${line}:${withoutBase64(text)}`;
    const row = `${first}:${text.slice(0, item.from)}${base64Mark(this.#base64.characters)}" (to line ${line})`;
    passage.bytes += bytesOfRow(row) - bytesOfRow(passage.rows[first - passage.first]);
    passage.rows[first - passage.first] = row;
    return "";
  }

  end(lineCount: number): void {
    this.lineCount = lineCount;
    // The first line of an empty file is not past its end.
    this.pastEnd = this.passages.find(({ first }) => first > Math.max(lineCount, 1))?.first;
    this.passages = this.passages.filter(({ first }) => first <= lineCount);
    for (const passage of this.passages) passage.last = Math.min(passage.last, lineCount);
  }
}
