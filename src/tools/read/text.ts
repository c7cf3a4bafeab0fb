// Lays the excerpts of a `read` out in its room, and says how to get what does not fit.
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { utf8Length } from "../../util/bytes.ts";
import type { Deadline } from "../../util/deadline.ts";
import type { Decoding } from "../../util/encoding.ts";
import { type LineRange, shared, spelledRanges } from "../../util/ranges.ts";
import { counted, excerpt, printable } from "../../util/strings.ts";
import { bytesOfRow, type Excerpt, type Passage } from "./excerpt.ts";
import { notice } from "../../toolkit/notices.ts";
import { outlineOf } from "../../toolkit/definitions/outline_rows.ts";
import { bytesOf } from "../../toolkit/page.ts";
import { shareRoom } from "../../toolkit/shares.ts";
import { MAX_READ_BYTES } from "../../toolkit/spill.ts";
import type { Answer, Notice } from "../../toolkit/types.ts";

/** The part of the room that is kept for outlines where lines are left out. */
const OUTLINE_PART = 0.1;
const OUTLINE_TITLE = "[outline of the rest]";
const OUTLINE_NOTICE_BYTES = 1000;
/** For a title, and the count of what an outline leaves out. */
const OUTLINE_MARGIN_BYTES = 40;

export interface ReadFile {
  path: string;
  /** The row above its lines, if any. */
  title: string | undefined;
  /** Rows that name a symbol, by its first line. */
  labels: Map<number, string>;
  excerpt: Excerpt;
  /** Only if some of its bytes could not be decoded. */
  failedDecoding: Decoding | undefined;
  symbols(): Promise<FileSymbols | undefined>;
}

export interface ReadPageOptions {
  maxBytes: number;
  /** What other rows of the answer have taken of that. */
  takenBytes: number;
  lean: boolean;
  /** The request's `path` is a list, so `next` must be one too in order to replace it. */
  hasPathList: boolean;
  /** How many ranges a request may hold. */
  maxRanges: number;
  deadline: Deadline;
}

export interface ReadPage {
  rows: string[];
  /** Those that have rows. */
  files: ReadFile[];
  notices: Notice[];
  next?: Answer["next"];
}

export async function layOutRead(files: ReadFile[], options: ReadPageOptions): Promise<ReadPage> {
  const { maxBytes, takenBytes, lean, deadline } = options;
  const isCut = (file: ReadFile): boolean => file.excerpt.rest.length > 0;
  // Without lean, the rows of one file are its header and its lines, and only the lines take room.
  const isPlain = !lean && files.length === 1;
  const titles = isPlain ? [] : files.flatMap(({ title, labels }) => [title ?? [], ...labels.values()].flat());
  // The last row has no line end.
  const room = maxBytes + 1 - takenBytes - bytesOf(titles);
  const passages = files.flatMap((file) => file.excerpt.passages);
  let left = fit(passages, room);
  if (!isPlain && room < Infinity && await hasDefinitions(files.filter(isCut))) {
    left = room * OUTLINE_PART + fit(passages, room * (1 - OUTLINE_PART));
  }
  const first = files.find(isCut);
  if (first && passages.every(({ shown }) => shown === 0)) {
    showFirstLine(first.excerpt, maxBytes);
    left = 0;
  }

  const cut = files.filter(isCut);
  const page: ReadPage = { rows: [], files: [], ...boundsOf(files, options) };
  for (const file of files) {
    const { path, title, labels, excerpt } = file;
    if (isCut(file) && excerpt.shown.length === 0) continue;
    page.files.push(file);
    if (title) page.rows.push(title);
    if (excerpt.lineCount === 0) page.rows.push(`${printable(path)} is empty`);
    for (const { first, rows, shown } of excerpt.passages) {
      for (let at = 0; at < shown; at++) page.rows.push(...[labels.get(first + at) ?? [], rows[at] || []].flat());
    }
    if (!isCut(file)) continue;
    const outline = await outlineOfRest(file, isPlain ? OUTLINE_NOTICE_BYTES : left / cut.length, deadline);
    if (outline.length === 0) continue;
    if (isPlain) page.notices.push(notice("overview", `the rest holds ${outline.map((row) => row.trim()).join(", ")}`));
    else page.rows = page.rows.concat(OUTLINE_TITLE, outline);
  }
  return page;
}

/** Settles how many rows of each are shown. Returns the room that is left. */
function fit(passages: Passage[], room: number): number {
  return shareRoom(passages, room, {
    need: ({ bytes }) => bytes,
    take(passage, bytes) {
      let used = 0;
      for (passage.shown = 0; passage.shown < passage.rows.length; passage.shown++) {
        const size = bytesOfRow(passage.rows[passage.shown]);
        if (used + size > bytes) break;
        used += size;
      }
      return used;
    },
  });
}

async function hasDefinitions(files: ReadFile[]): Promise<boolean> {
  for (const file of files) if ((await file.symbols())?.definitions.length) return true;
  return false;
}

/** So that each page makes progress. A line is cut only here, at `maxBytes`, which is how `edit` knows a cut row. */
function showFirstLine({ passages: [passage], cutLines }: Excerpt, maxBytes: number): void {
  const [row] = passage.rows;
  passage.shown = 1;
  if (utf8Length(row) <= maxBytes) return;
  const { read } = new TextEncoder().encodeInto(row, new Uint8Array(Math.max(0, maxBytes - utf8Length("…"))));
  passage.rows[0] = `${row.slice(0, read)}…`;
  cutLines.add(passage.first);
}

async function outlineOfRest(file: ReadFile, maxBytes: number, deadline: Deadline): Promise<string[]> {
  const symbols = await file.symbols();
  const { rest } = file.excerpt;
  const outline = symbols && await deadline.run(outlineOf(symbols, {
    includes: ({ start, end }) => shared([{ first: start.line, last: end.line }], rest).length > 0,
    keepsLongest: true,
  }));
  const folded = outline?.fold(maxBytes - OUTLINE_MARGIN_BYTES);
  if (!folded?.rows.length) return [];
  return folded.rest.length > 0 ? [...folded.rows, `+${folded.rest.length} more`] : folded.rows;
}

function boundsOf(files: ReadFile[], options: ReadPageOptions): Pick<ReadPage, "notices" | "next"> {
  const { lean, maxBytes, maxRanges } = options;
  const full = `the answer was full at ${maxBytes < Infinity ? maxBytes : MAX_READ_BYTES} bytes`;
  const notices: Notice[] = [];
  for (const { path, excerpt: { cutLines, shown, pastEnd, lineCount } } of files) {
    const of = files.length > 1 ? ` of ${excerpt(path, 300)}` : "";
    for (const line of cutLines) {
      if (shared([{ first: line, last: line }], shown).length === 0) continue;
      notices.push(
        notice("bytes_reached", `line ${line}${of} is cut: ${lean ? "" : `${full}, `}grep for a part of it`),
      );
    }
    if (pastEnd === undefined) continue;
    notices.push(notice("past_end", `line ${pastEnd}${of} is past the end: ${counted(lineCount, "line")} in all`));
  }
  const cut = files.filter((file) => file.excerpt.rest.length > 0);
  if (cut.length === 0) return { notices };

  const restOf = (file: ReadFile): LineRange[] => atMost(maxRanges, file.excerpt.rest);
  // A single line is written as a range too.
  const line_range = spelledRanges(restOf(cut[0])).replace(/^\d+$/, "$&-$&");
  const path = cut.map((file) => `${file.path}:${spelledRanges(restOf(file))}`);
  const isByRange = files.length === 1 && !options.hasPathList;
  const next = isByRange ? { line_range } : { path, symbol: [] };
  const way = isByRange ? `line_range "${line_range}"` : `path ${printable(JSON.stringify(path))}`;
  if (lean) return { next, notices: [...notices, notice("bytes_reached", `full; for the rest, read ${way}`)] };
  const { passages, shown, lineCount, cutLines } = cut[0].excerpt;
  const isOneRange = files.length === 1 && passages.length === 1;
  const where = isOneRange ? `stopped at line ${shown[0].last}${lineCount < Infinity ? ` of ${lineCount}` : ""}: ` : "";
  if (!isOneRange || !cutLines.has(shown[0].last)) notices.push(notice("bytes_reached", where + full));
  return { next, notices: [...notices, notice("next_page", `for the rest, read with ${way}`)] };
}

/** Joins the last ones, with what lies between them. */
function atMost(count: number, ranges: LineRange[]): LineRange[] {
  if (ranges.length <= count) return ranges;
  return [...ranges.slice(0, count - 1), { first: ranges[count - 1].first, last: ranges[ranges.length - 1].last }];
}
