// Shares the byte budget of a `read` among its excerpts, and outlines what does not fit.
import type { Context } from "../../toolkit/context.ts";
import { outlineOf } from "../../toolkit/definitions/outline_rows.ts";
import { notice } from "../../toolkit/notices.ts";
import { bytesOf, shareBytes } from "../../toolkit/page.ts";
import type { Bounds } from "../../toolkit/window.ts";
import { utf8Length } from "../../util/bytes.ts";
import type { Deadline } from "../../util/deadline.ts";
import { shared } from "../../util/ranges.ts";
import { printable } from "../../util/strings.ts";
import { bytesOfRow, type Excerpt, type Passage, type ReadFile } from "./excerpt.ts";
import { boundsOf, shownRow, showsOnlyLines } from "./text.ts";

/** The share of the byte budget that is kept for outlines if lines are left out. */
const OUTLINE_PART = 0.1;
/** In a range of so few lines, leaving out numbers saves next to nothing. */
const SHORT_RANGE = 12;
const OUTLINE_TITLE = "[outline of the rest]";
const OUTLINE_NOTICE_BYTES = 1000;
/** The bytes reserved for an outline's title and its count of what it leaves out. */
const OUTLINE_MARGIN_BYTES = 40;

export interface ReadPage extends Bounds {
  rows: string[];
  files: ReadFile[];
}

/** `takenBytes` is what the other rows of the answer use of the budget. */
export async function layOutRead(
  files: ReadFile[],
  { takenBytes, hasPathList }: { takenBytes: number; hasPathList: boolean },
  { settings, deadline }: Context,
): Promise<ReadPage> {
  const maxBytes = settings.maxReadBytes;
  const isCut = (file: ReadFile): boolean => file.excerpt.rest.length > 0;
  const isBare = showsOnlyLines(files, settings);
  const titles = isBare ? [] : files.flatMap(({ title, labels }) => [title ?? [], ...labels.values()].flat());
  // The last row has no line end.
  const freeBytes = maxBytes + 1 - takenBytes - bytesOf(titles);
  const passages = files.flatMap((file) => file.excerpt.passages);
  let left = fit(passages, freeBytes);
  if (!isBare && freeBytes < Infinity && await hasDefinitions(files.filter(isCut))) {
    left = freeBytes * OUTLINE_PART + fit(passages, freeBytes * (1 - OUTLINE_PART));
  }
  const first = files.find(isCut);
  if (first && passages.every(({ shown }) => shown === 0)) {
    showFirstLine(first.excerpt, maxBytes);
    left = 0;
  }

  const cut = files.filter(isCut);
  const page: ReadPage = { rows: [], files: [], ...boundsOf(files, hasPathList, settings) };
  for (const file of files) {
    const { path, title, labels, excerpt } = file;
    if (isCut(file) && excerpt.shown.length === 0) continue;
    page.files.push(file);
    if (title) page.rows.push(title);
    if (excerpt.lineCount === 0) page.rows.push(`${printable(path)} is empty`);
    for (const { first, rows, shown } of excerpt.passages) {
      // Lines could not be counted across folded ones.
      const isNumbered = shown <= SHORT_RANGE || excerpt.isBrief || rows.includes("");
      for (let at = 0; at < shown; at++) {
        const label = labels.get(first + at);
        if (label) page.rows.push(label);
        if (rows[at]) {
          page.rows.push(
            shownRow(rows[at], first + at, isNumbered || at === 0 || label !== undefined, settings),
          );
        }
      }
    }
    if (!isCut(file)) continue;
    const outline = await outlineOfRest(file, isBare ? OUTLINE_NOTICE_BYTES : left / cut.length, deadline);
    if (outline.length === 0) continue;
    if (isBare) page.notices.push(notice("overview", `the rest holds ${outline.map((row) => row.trim()).join(", ")}`));
    else page.rows = page.rows.concat(OUTLINE_TITLE, outline);
  }
  return page;
}

/** Sets how many rows of each passage are shown. Returns the bytes that are left. */
function fit(passages: Passage[], freeBytes: number): number {
  return shareBytes(passages, freeBytes, {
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

/** Shows one line, so that each page makes progress. Lines are cut only here, at `maxBytes`, which `edit` relies on. */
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
