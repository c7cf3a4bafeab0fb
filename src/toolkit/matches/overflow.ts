// Summarizes a search that does not fit: fewer rows, then a row for each remaining file, then counts by folder.
import { splitPath } from "../../fs/path.ts";
import { utf8Length } from "../../util/bytes.ts";
import { partitionPoint } from "../../util/sorted.ts";
import { counted, printable } from "../../util/strings.ts";
import { bytesOf } from "../page.ts";
import { topFolders } from "./layouts.ts";
import type { MatchPage } from "./page.ts";

/** The share of the byte budget that is always left to matches. */
const ROWS_SHARE = 0.45;
/** Naming a file's symbols costs a parse. */
const MAX_FILES_WITH_SYMBOLS = 30;
const MAX_FOLDERS = 8;
const MAX_SYMBOLS_BYTES = 120;
const TITLE = "[more matches, by file]";

export interface OverflowFile {
  path: string;
  count: number;
  symbols(): Promise<string[]>;
}

export interface OverflowPlan {
  /** The results laid out in the whole budget. */
  full: MatchPage;
  layOutWithin(maxBytes: number): MatchPage;
  /** Returns the files that remain after `shown` results, best first. */
  overflowFiles(shown: number): OverflowFile[];
}

export async function withOverflowSummary({ full, layOutWithin, overflowFiles }: OverflowPlan): Promise<MatchPage> {
  const { maxBytes } = full.page;
  const least = Math.max(Math.floor(maxBytes * ROWS_SHARE), full.firstBytes);
  const wanted = await summaryOf(overflowFiles(layOutWithin(least).page.shown), maxBytes - least);
  const laidOut = layOutWithin(Math.max(least, maxBytes - bytesOf(wanted)));
  const { page } = laidOut;
  page.put(await summaryOf(overflowFiles(page.shown), maxBytes - page.bytes));
  return laidOut;
}

/** Returns rows that take at most `freeBytes`, counting a line end each. */
async function summaryOf(files: OverflowFile[], freeBytes: number): Promise<string[]> {
  const fileRows = files.map(({ path, count }) => `${printable(path)} (${count})`);
  // Symbol names get what the paths leave or, if there are many files, half of the bytes.
  let spare = Math.max(
    freeBytes - bytesOf([TITLE, ...fileRows]),
    files.length > MAX_FILES_WITH_SYMBOLS ? freeBytes / 2 : 0,
  );
  for (const [at, file] of files.slice(0, MAX_FILES_WITH_SYMBOLS).entries()) {
    const names = spare > 0 ? symbolsWithin(await file.symbols(), Math.min(MAX_SYMBOLS_BYTES, spare)) : "";
    fileRows[at] += names;
    spare -= utf8Length(names);
  }
  const rowsWith = (count: number): string[] => [TITLE].concat(fileRows.slice(0, count), folderRow(files.slice(count)));
  const fits = (listed: number): boolean => bytesOf(rowsWith(listed)) <= freeBytes;
  const listed = fits(fileRows.length) ? fileRows.length : partitionPoint(fileRows.length, (at) => !fits(at + 1));
  return files.length > 0 && fits(listed) ? rowsWith(listed) : [];
}

function symbolsWithin(names: string[], freeBytes: number): string {
  let text = "";
  for (const [at, name] of names.entries()) {
    const longer = `${text}${at === 0 ? ": " : ", "}${printable(name)}`;
    const mark = at === names.length - 1 ? "" : ", …";
    if (utf8Length(longer + mark) > freeBytes) return text && `${text}, …`;
    text = longer;
  }
  return text;
}

function folderRow(files: OverflowFile[]): string[] {
  if (files.length === 0) return [];
  const byFolder = new Map<string, number>();
  for (const { path, count } of files) {
    const [folder] = splitPath(path);
    byFolder.set(folder, (byFolder.get(folder) ?? 0) + count);
  }
  const { top, others } = topFolders(byFolder, MAX_FOLDERS);
  const counts = top.map(([folder, count]) => `${folder} (${count})`);
  if (others > 0) counts.push(counted(others, "more folder"));
  return [`and ${counted(files.length, "file")} in ${counts.join(", ")}`];
}
