// The rows of `references`: sure uses under their file and definition, then unsure ones, then the deeper levels.
import { shortLineOf, type Use } from "../../graph/uses.ts";
import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import { leanLabelOf } from "../../toolkit/matches/layouts.ts";
import { hintNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";
import type { Reference } from "./types.ts";

const MAX_CHOICES = 30;

export interface Entry {
  use: Use;
  depth: number;
  /** Below the first level: the name of what it uses. */
  used?: string;
  isImporter?: boolean;
}

/** What is said of one definition, file or name. */
export interface Section {
  title: string;
  /** Rows that are no uses. */
  rows?: string[];
  entries: Entry[];
  /** Its index in `definitions`, if there are several. */
  definition?: number;
  noUses: string;
}

export function layOut(
  sections: (Section & { shown: Entry[] })[],
  maxBytes: number,
): { page: Page; references: Reference[] } {
  const page = new Page(maxBytes);
  const references: Reference[] = [];
  const hasAny = sections.some(({ entries, rows }) => entries.length > 0 || rows);
  for (const { title, rows, entries, shown, definition, noUses } of hasAny ? sections : []) {
    if (rows || entries.length === 0) addFixed(page, rows ? [title, ...rows] : [noUses]);
    for (const [at, entry] of shown.entries()) {
      if (!page.add([...at === 0 && !rows ? [title] : [], ...rowsOf(entry, shown[at - 1])])) {
        return { page, references };
      }
      const { path, line, column, kind, doubt, symbol = null } = entry.use;
      references.push({
        path,
        line,
        column,
        kind,
        sure: !doubt,
        ...doubt && { reason: doubt },
        symbol,
        depth: entry.depth,
        ...definition !== undefined && { definition },
      });
    }
  }
  return { page, references };
}

/** Rows that take room, but are no results to page through. */
function addFixed(page: Page, rows: string[]): void {
  for (const row of rows) if (page.add([row])) page.shown--;
}

function headingOf({ use, depth, isImporter }: Entry): string {
  if (isImporter) return "";
  return depth === 1 ? use.doubt ? "unsure:" : "" : use.isInTest ? "tests reached:" : `depth ${depth}:`;
}

function rowsOf(entry: Entry, previous: Entry | undefined): string[] {
  const { use: { path, line, symbol, doubt, kind, text }, depth, used } = entry;
  const heading = headingOf(entry);
  const last = previous && headingOf(previous) === heading ? previous.use : undefined;
  const rows = heading && !last ? [heading] : [];
  if (entry.isImporter) return [` ${printable(path)}:${line}`];
  const isSameFile = last?.path === path;
  if (isSameFile && last.line === line && last.doubt === doubt && previous?.used === used) return rows;
  if (!isSameFile) rows.push(printable(path));
  const why = doubt ? ` (${depth > 1 ? "unsure" : doubt})` : "";
  if (depth > 1) {
    return [
      ...rows,
      `${line}:${excerpt(symbol?.name ?? "top level", 200)} > ${excerpt(used?.replace(/.*\//, "") ?? "", 200)}${why}`,
    ];
  }
  if (labelOf(symbol) !== labelOf(isSameFile ? last.symbol : undefined)) rows.push(labelOf(symbol));
  const isPlainImport = kind === "import" && !/\b(?:as|export|pub|require|__all__)\b/.test(text);
  return [...rows, `${line}:${isPlainImport ? "import" : shortLineOf(entry.use)}${why}`];
}

function labelOf(symbol: MatchSymbol | undefined): string {
  return symbol ? leanLabelOf(symbol) : "[-]";
}

export function choiceRows(places: string[]): string[] {
  return places.slice(0, MAX_CHOICES).map((place) => excerpt(place, 500));
}

/** For a file: each definition with its uses in other files. A search that was cut short proves none unused. */
export function usageRows(
  usages: { symbol: MatchSymbol; own: number; others: number; unsure: number }[],
  isCut: boolean,
): string[] {
  return usages.map(({ symbol, own, others, unsure }) => {
    const none = isCut ? "none found so far" : own > 0 ? "used only in this file" : "unused";
    return `${leanLabelOf(symbol)} ${others === 0 ? none : counted(others, "use")}${
      unsure > 0 ? `, ${unsure} unsure` : ""
    }`;
  });
}

/** A name with no use in code may still be reached through a string or another language. */
export function mentionsNotice(mentions: Map<string, number[]>): Notice[] {
  const places = NameList.of([...mentions].map(([path, [line]]) => line === undefined ? path : `${path}:${line}`));
  return places.count > 0 ? [hintNotice(`the name is in comments, strings or other kinds of file: ${places}`)] : [];
}
