// Lays results out as rows until the answer is full. What it keeps in `matches` and `files` is exactly what it shows.
import { Buffer } from "node:buffer";
import type { ContextLine, Hit } from "../scan/rows.ts";
import { printable } from "../strings.ts";
import type { Mode, Picked } from "./results.ts";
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

/** The hit as a match, without the context that `previous` already shows. */
export function matchOf(path: string, hit: Hit, previous: Match | undefined): Match {
  const match = { path, ...hit };
  if (!hit.before || previous?.path !== path) return match;
  const lastShown = previous.after?.at(-1)?.line ?? 0;
  match.before = hit.before.filter(({ line }) => line > lastShown);
  if (match.before.length === 0) delete match.before;
  return match;
}

function rowsOf({ line, text, end_line, before, after }: Match, path: string): string[] {
  const own = end_line
    ? text.split("\n").map((text, at) => `${path}:${line + at}:${text}`)
    : [`${path}:${line}:${text}`];
  const context = (lines: ContextLine[] = []): string[] => lines.map(({ line, text }) => `${path}-${line}-${text}`);
  return before || after ? [...context(before), ...own, ...context(after)] : own;
}

export class Page {
  readonly rows: Rows;
  readonly matches: Match[] = [];
  readonly files: ShownFile[] = [];
  /** How many results are shown. */
  shown = 0;
  /** The one match shown was too long for the answer, and lost context or lines. */
  isShortened = false;
  readonly #mode: Mode;

  constructor(mode: Mode, maxBytes: number) {
    this.#mode = mode;
    this.rows = new Rows(maxBytes);
  }

  add({ path, hits, count }: Picked): void {
    const shownPath = printable(path);
    if (!hits) {
      const row =
        { content: `binary file ${shownPath} matches`, files: shownPath, count: `${shownPath}:${count}` }[this.#mode];
      if (!this.rows.add([row])) return;
      this.files.push(this.#mode === "count" ? { path, count } : { path });
      this.shown++;
      return;
    }
    for (const hit of hits) {
      let match = matchOf(path, hit, this.matches.at(-1));
      if (this.shown === 0 && !this.rows.isFull) match = this.#shortenToFit(match, shownPath);
      if (!this.rows.add(rowsOf(match, shownPath))) return;
      if (this.files.at(-1)?.path !== path) this.files.push({ path });
      this.matches.push(match);
      this.shown++;
      if (this.isShortened) this.rows.isFull = true;
    }
  }

  /** A first match that is too long would leave every page from there on empty. Context goes first, then lines. */
  #shortenToFit(match: Match, shownPath: string): Match {
    const fits = (shorter: Match): boolean => this.rows.fits(rowsOf(shorter, shownPath));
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
    const kept = Math.max(1, rowsOf(bare, shownPath).filter((row) => room.add([row])).length);
    const lines = bare.text.split("\n");
    return kept === lines.length ? bare : { ...bare, text: lines.slice(0, kept).join("\n"), truncated: true };
  }
}
