// Lays results out as rows until the answer is full. What it keeps in `matches` and `files` is exactly what it shows.
import { Buffer } from "node:buffer";
import type { ContextLine } from "../scan/text_rows.ts";
import { printable } from "../util/strings.ts";
import { labelOf } from "../symbols/file_symbols.ts";
import type { Mode, Picked } from "./match_collector.ts";
import type { Match, ShownFile } from "./wire.ts";

/** Rows within a room of UTF-8 bytes. */
export class Rows {
  readonly all: string[] = [];
  /** Something did not fit, and nothing is added after it. */
  isFull = false;
  readonly maxBytes: number;
  #bytes = -1;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  fits(rows: string[]): boolean {
    return this.maxBytes === Infinity || this.#bytes + bytesOf(rows) <= this.maxBytes;
  }

  /** Adds all of the rows or none. */
  add(rows: string[]): boolean {
    this.isFull ||= !this.fits(rows);
    if (this.isFull) return false;
    if (this.maxBytes < Infinity) this.#bytes += bytesOf(rows);
    for (const row of rows) this.all.push(row);
    return true;
  }
}

function bytesOf(rows: string[]): number {
  return rows.reduce((sum, row) => sum + Buffer.byteLength(row) + 1, 0);
}

/** The hit as a match, without the context that those before it in its file show. */
export function matchOf(path: string, hit: Omit<Match, "path">, shownContext: Set<number>): Match {
  const match = { path, ...hit };
  for (const side of ["before", "after"] as const) {
    if (!hit[side]) continue;
    match[side] = hit[side].filter(({ line }) => !shownContext.has(line) && shownContext.add(line));
    if (match[side].length === 0) delete match[side];
  }
  return match;
}

/** How matches are written. */
export interface Style {
  /** The rows that come before a match; `previous` is the one before it in its file. */
  heading(picked: Picked, match: Match, previous: Match | undefined): string[];
  rows(match: Match): string[];
}

/** A match's lines and their context, each after `lead(line, ":")` or `lead(line, "-")`. */
export function rowsOf(
  { line, text, end_line, before, after }: Match,
  lead: (line: number, sign: string) => string,
): string[] {
  const own = end_line ? text.split("\n").map((text, at) => lead(line + at, ":") + text) : [lead(line, ":") + text];
  const context = (lines: ContextLine[] = []): string[] => lines.map(({ line, text }) => lead(line, "-") + text);
  return before || after ? [...context(before), ...own, ...context(after)] : own;
}

export const GREP_STYLE: Style = {
  heading: ({ anchor }, _, previous) => anchor && !previous ? [anchor.header!] : [],
  rows(match) {
    const path = printable(match.path);
    const label = match.symbol === undefined ? "" : `${labelOf(match.symbol)} `;
    return rowsOf(match, (line, sign) => `${path}${sign}${line}${sign}${line === match.line ? label : ""}`);
  },
};

export class Page {
  readonly rows: Rows;
  readonly matches: Match[] = [];
  readonly files: ShownFile[] = [];
  /** How many results are shown. */
  shown = 0;
  /** The one match shown was too long for the answer, and lost context or lines. */
  isShortened = false;
  readonly #mode: Mode;
  readonly #style: Style;
  readonly #shownContext = new Set<number>();

  constructor(mode: Mode, maxBytes: number, style: Style) {
    this.#mode = mode;
    this.#style = style;
    this.rows = new Rows(maxBytes);
  }

  add(picked: Picked): void {
    const { path, hits, count, anchor } = picked;
    if (!hits) {
      const name = printable(path);
      const row = { content: `binary file ${name} matches`, files: name, count: `${name}:${count}` }[this.#mode];
      if (!this.rows.add([row])) return;
      this.files.push({ path, ...this.#mode === "count" && { count }, ...anchor });
      this.shown++;
      return;
    }
    for (const hit of hits) {
      const previous = this.files.at(-1)?.path === path ? this.matches.at(-1) : undefined;
      if (!previous && this.#shownContext.size > 0) this.#shownContext.clear();
      let match = matchOf(path, hit, this.#shownContext);
      const heading = this.#style.heading(picked, match, previous);
      if (this.shown === 0 && !this.rows.isFull) match = this.#shortenToFit(match, heading);
      if (!this.rows.add(heading.concat(this.#style.rows(match)))) return;
      if (!previous) this.files.push({ path, ...anchor });
      this.matches.push(match);
      this.shown++;
      if (this.isShortened) this.rows.isFull = true;
    }
  }

  /** A first match that is too long would leave every page from there on empty. Context goes first, then lines. */
  #shortenToFit(match: Match, heading: string[]): Match {
    const fits = (shorter: Match): boolean => this.rows.fits(heading.concat(this.#style.rows(shorter)));
    if (fits(match)) return match;
    this.isShortened = true;
    const { before = [], after = [], ...bare } = match;
    for (let kept = Math.max(before.length, after.length) - 1; kept > 0; kept--) {
      const shorter: Match = { ...bare };
      if (before.length > 0) shorter.before = before.slice(-kept);
      if (after.length > 0) shorter.after = after.slice(0, kept);
      if (fits(shorter)) return shorter;
    }
    const room = new Rows(this.rows.maxBytes);
    room.add(heading);
    const kept = Math.max(1, this.#style.rows(bare).filter((row) => room.add([row])).length);
    const lines = bare.text.split("\n");
    return kept === lines.length ? bare : { ...bare, text: lines.slice(0, kept).join("\n"), truncated: true };
  }
}
