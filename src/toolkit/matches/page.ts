// Lays results out on a page until it is full. What it keeps in `matches` and `files` is exactly what the page shows.
import { printable } from "../../util/strings.ts";
import { Page } from "../page.ts";
import type { Match, ShownFile } from "../types.ts";
import type { FileResult, Mode } from "./collector.ts";
import type { MatchLayout } from "./layouts.ts";

/** Turns a hit into a match, without the context lines in `shown`. Adds its own context lines to `shown`. */
export function matchOf(path: string, hit: Omit<Match, "path">, shown: Set<number>): Match {
  const match = { path, ...hit };
  if (!hit.before && !hit.after) return match;
  for (const side of ["before", "after"] as const) {
    const unseen = hit[side]?.filter(({ line }) => !shown.has(line));
    if (!unseen) continue;
    for (const { line } of unseen) shown.add(line);
    if (unseen.length > 0) match[side] = unseen;
    else delete match[side];
  }
  return match;
}

export class MatchPage {
  readonly page: Page;
  readonly matches: Match[] = [];
  readonly files: ShownFile[] = [];
  firstBytes = 0;
  readonly #mode: Mode;
  readonly #layout: MatchLayout;
  readonly #shownContext = new Set<number>();

  constructor(mode: Mode, layout: MatchLayout, maxBytes: number) {
    this.#mode = mode;
    this.#layout = layout;
    this.page = new Page(maxBytes);
  }

  add({ path, hits, count, anchor }: FileResult): void {
    const { page } = this;
    if (!hits) {
      const name = printable(path);
      const row = { content: `binary file ${name} matches`, files: name, count: `${name}:${count}` }[this.#mode];
      if (page.add([row])) this.files.push({ path, ...this.#mode === "count" && { count }, ...anchor });
      return;
    }
    let previous = this.files.at(-1)?.path === path ? this.matches.at(-1) : undefined;
    if (!previous && this.#shownContext.size > 0) this.#shownContext.clear();
    const file = previous ? this.files[this.files.length - 1] : { path, ...anchor };
    for (const [at, hit] of hits.entries()) {
      const whole = matchOf(path, hit, this.#shownContext);
      const rowsOf = (match: Match): string[] => this.#layout(file, match, previous, hits[at + 1]);
      const rows = rowsOf(whole);
      // A first match that is too long would leave every page from there on empty.
      const isTooLong = page.shown === 0 && !page.isFull && !page.fits(rows);
      const match = isTooLong ? this.#shortened(whole, rowsOf) : whole;
      if (!page.add(isTooLong ? rowsOf(match) : rows)) return;
      if (page.shown === 1) this.firstBytes = page.bytes;
      if (!previous) this.files.push(file);
      this.matches.push(match);
      previous = match;
      if (isTooLong) page.isFull = true;
    }
  }

  /** Shortens a match until it fits: first its context, then its own lines. */
  #shortened(match: Match, rowsOf: (match: Match) => string[]): Match {
    const { before = [], after = [], ...bare } = match;
    for (let kept = Math.max(before.length, after.length) - 1; kept > 0; kept--) {
      const shorter: Match = { ...bare };
      if (before.length > 0) shorter.before = before.slice(-kept);
      if (after.length > 0) shorter.after = after.slice(0, kept);
      if (this.page.fits(rowsOf(shorter))) return shorter;
    }
    const trial = new Page(this.page.maxBytes);
    const lines = bare.text.split("\n");
    const lost = rowsOf(bare).filter((row) => !trial.add([row])).length;
    const kept = Math.max(1, lines.length - lost);
    return kept === lines.length ? bare : { ...bare, text: lines.slice(0, kept).join("\n"), truncated: true };
  }
}
