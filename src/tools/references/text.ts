// The rows of `references`: sure uses under their file and definition, then unsure ones, then the deeper levels.
import { shortLineOf, type Use } from "../../graph/use.ts";
import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import { leanLabelOf } from "../../toolkit/matches/layouts.ts";
import { hintNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";
import type { Reference } from "./types.ts";

/** With more uses in tests than this, beside some in code, their lines are not quoted. */
const MAX_TEST_ROWS = 15;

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
  /** What is paged through: uses, and rows that are no uses. */
  results: (Entry | string)[];
  /** Its index in `definitions`, if there are several. */
  definition?: number;
}

/** Each page repeats the headings of its first result. */
export function layOut(
  sections: (Section & { shown: Section["results"] })[],
  maxBytes: number,
): { page: Page; references: Reference[] } {
  const page = new Page(maxBytes);
  const references: Reference[] = [];
  for (const { title, results, shown, definition } of sections) {
    const uses = results.flatMap((each) => typeof each === "string" || each.depth > 1 ? [] : each.use);
    const inTests = uses.filter(({ isInTest }) => isInTest).length;
    const foldsTests = inTests > MAX_TEST_ROWS && inTests < uses.length;
    for (const [at, result] of shown.entries()) {
      const previous = shown[at - 1];
      const rows = typeof result === "string"
        ? [result]
        : rowsOf(result, typeof previous === "string" ? undefined : previous, foldsTests);
      if (!page.add(at === 0 ? [title, ...rows] : rows)) return { page, references };
      if (typeof result !== "string") references.push(referenceOf(result, definition));
    }
  }
  return { page, references };
}

function referenceOf({ use, depth }: Entry, definition: number | undefined): Reference {
  const { path, line, column, kind, doubt, symbol = null } = use;
  return {
    path,
    line,
    column,
    kind,
    sure: !doubt,
    ...doubt && { reason: doubt },
    symbol,
    depth,
    ...definition !== undefined && { definition },
  };
}

function headingOf({ use, depth, isImporter }: Entry): string {
  if (isImporter) return "imported by";
  return depth === 1 ? use.doubt ? "unsure:" : "" : use.isInTest ? "tests reached:" : `depth ${depth}:`;
}

function rowsOf(entry: Entry, previous: Entry | undefined, foldsTests: boolean): string[] {
  const { use: { path, line, symbol, doubt, kind, text }, depth, used } = entry;
  const heading = headingOf(entry);
  const last = previous && headingOf(previous) === heading ? previous.use : undefined;
  const rows = heading && !last ? [heading] : [];
  if (entry.isImporter) return [...rows, ` ${printable(path)}:${line}${doubt ? ` (${doubt})` : ""}`];
  const isSameFile = last?.path === path;
  if (isSameFile && last.line === line && last.doubt === doubt && previous?.used === used) return rows;
  if (!isSameFile) rows.push(printable(path));
  const why = doubt ? ` (${depth > 1 ? "unsure" : doubt})` : "";
  const isFolded = foldsTests && entry.use.isInTest && !doubt && kind !== "import" && symbol && kind !== "subtype";
  const isSameHolder = isSameFile && labelOf(last.symbol) === labelOf(symbol) && previous?.used === used &&
    last.doubt === doubt;
  if ((depth > 1 || isFolded) && isSameHolder) return [`${line}:same`];
  if (depth > 1) {
    return [
      ...rows,
      `${line}:${excerpt(symbol?.name ?? "top level", 200)} > ${excerpt(used?.replace(/.*\//, "") ?? "", 200)}${why}`,
    ];
  }
  const isHead = kind === "subtype" && symbol && !doubt && text.includes(symbol.name.replace(/.*\//, "")) &&
    symbol.kind !== "method" && symbol.kind !== "impl";
  // The line of a subtype says all that its label would, and one of many tests needs no more than its name.
  if (isFolded) return [...rows, `${line}:in ${excerpt(symbol.name, 200)}`];
  if (isHead) return [...rows, `${line}:${shortLineOf(entry.use)}`];
  if (labelOf(symbol) !== labelOf(isSameFile ? last.symbol : undefined)) rows.push(labelOf(symbol));
  const isPlainImport = kind === "import" && !/\b(?:as|export|pub|require|__all__)\b/.test(text);
  return [...rows, `${line}:${isPlainImport ? "import" : shortLineOf(entry.use)}${why}`];
}

function labelOf(symbol: MatchSymbol | undefined): string {
  return symbol ? leanLabelOf(symbol) : "[-]";
}

/** How often a file's definition is used. */
export interface Usage {
  symbol: MatchSymbol;
  own: number;
  others: number;
  unsure: number;
}

/** `limits` says what was not searched, such as " outside tests". Only a whole search proves a definition unused. */
export function usageRow({ symbol, own, others, unsure }: Usage, limits: string): string {
  const none = limits ? `no use in other files${limits}` : own ? "used only in this file" : "unused";
  return `${leanLabelOf(symbol)} ${others === 0 ? none : counted(others, "use")}${
    unsure > 0 ? `, ${unsure} unsure` : ""
  }`;
}

/** A function that is handed to another is called by that, which `only: "calls"` would hide. */
export function passedNotice(others: Use[]): Notice[] {
  const passed = others.filter(({ kind, symbol, name, doubt }) =>
    kind === "other" && !doubt && symbol?.name.replace(/.*\//, "") !== name
  );
  const byHolder = groupedBy(
    passed,
    ({ name, symbol, path }) => `${name} ${symbol ? `in ${symbol.name} ` : ""}at ${path}`,
  );
  const places = NameList.of([...byHolder].map(([holder, uses]) => `${holder}:${uses.map(({ line }) => line)}`));
  return places.count > 0 ? [hintNotice(`used without a call: ${places}`)] : [];
}

/** A name with no use in code may still be reached through a string or another language. */
export function mentionsNotice(mentions: Map<string, number | undefined>, name = "the name"): Notice[] {
  const places = NameList.of([...mentions].map(([path, line]) => line === undefined ? path : `${path}:${line}`));
  return places.count > 0 ? [hintNotice(`${name} is in comments, strings or other kinds of file: ${places}`)] : [];
}
