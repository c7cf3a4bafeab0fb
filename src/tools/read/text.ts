// The titles, labels and notices of a `read`, in plain or lean form.
import type { Named } from "../../symbols/lookup.ts";
import { partsOf } from "../../symbols/names.ts";
import type { Settings } from "../../toolkit/context.ts";
import { spanOf } from "../../toolkit/definitions/outline_rows.ts";
import { MAX_RANGES } from "../../toolkit/line_range.ts";
import { hintNotice, notice, pastEndNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { MAX_READ_BYTES } from "../../toolkit/spill.ts";
import type { Anchor, Notice } from "../../toolkit/types.ts";
import type { Bounds } from "../../toolkit/window.ts";
import type { Decoding } from "../../util/encoding.ts";
import { groupedBy } from "../../util/groups.ts";
import { type LineRange, shared, spelledRanges } from "../../util/ranges.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";
import type { ReadFile } from "./excerpt.ts";

const NUMBERED_EVERY = 10;

const REMEDIES: Record<Decoding["by"], string> = {
  default: 'set encoding, e.g. "latin1" or "shift_jis"',
  request: "try another encoding",
  bom: "encoding cannot override the BOM",
};

/** Whether the rows are just a header and lines. Only the lines then count against the budget. */
export function showsOnlyLines(files: ReadFile[], { lean }: Settings): boolean {
  return !lean && files.length === 1;
}

/**
 * A row as the page shows it. Where nothing can be edited by number, lean text numbers only every tenth line, and those
 * at the margin, which could else be taken for the answer's own rows.
 */
export function shownRow(row: string, line: number, isNumbered: boolean, { lean, write }: Settings): string {
  const text = row.slice(row.indexOf(":") + 1);
  return lean && !write && !isNumbered && (text === "" || (line % NUMBERED_EVERY !== 0 && /^[ \t]/.test(text)))
    ? text
    : row;
}

export function titleOf(
  path: string,
  anchor: Anchor | undefined,
  isOnlyFile: boolean,
  { lean, write }: Settings,
): string | undefined {
  if (anchor && !lean) return anchor.header;
  if (anchor && write) return `${printable(path)}#${anchor.file_hash}`;
  return isOnlyFile ? undefined : printable(path);
}

/** Labels each definition whose full name was not in the request, since its lines do not show whose member it is. */
export function labelsOf(found: (Named & LineRange)[], asked: string[], { lean }: Settings): ReadFile["labels"] {
  const names = new Set(asked.map((name) => partsOf(name).join()));
  const labelled = lean ? found.filter(({ name }) => !names.has(partsOf(name).join())) : [];
  return new Map(
    labelled.map(({ first, name, definition }) => [first, `[${excerpt(name, 200)} ${spanOf(definition)}]`]),
  );
}

/** Says what was cut and how to get it. If the request `hasPathList`, `next` must be a list too, to replace it. */
export function boundsOf(files: ReadFile[], hasPathList: boolean, { lean, maxReadBytes: maxBytes }: Settings): Bounds {
  const full = `the answer was full at ${maxBytes < Infinity ? maxBytes : MAX_READ_BYTES} bytes`;
  const notices: Notice[] = [];
  for (const { path, excerpt: { cutLines, shown, pastEnd, lineCount } } of files) {
    const of = files.length > 1 ? ` of ${excerpt(path, 300)}` : "";
    for (const line of cutLines) {
      if (shared([{ first: line, last: line }], shown).length === 0) continue;
      const cause = lean ? "" : `${full}, `;
      notices.push(notice("bytes_reached", `line ${line}${of} is cut: ${cause}grep for a part of it`));
    }
    if (pastEnd !== undefined) notices.push(pastEndNotice(`line ${pastEnd}${of}`, counted(lineCount, "line")));
  }
  const cut = files.filter((file) => file.excerpt.rest.length > 0);
  if (cut.length === 0) return { notices };

  const restOf = (file: ReadFile): LineRange[] => atMost(MAX_RANGES, file.excerpt.rest);
  // A single line is written as a range too.
  const line_range = spelledRanges(restOf(cut[0])).replace(/^\d+$/, "$&-$&");
  const path = cut.map((file) => `${file.path}:${spelledRanges(restOf(file))}`);
  const isByRange = files.length === 1 && !hasPathList;
  const next = isByRange ? { line_range } : { path, symbol: [] };
  const way = isByRange && !lean ? `line_range "${line_range}"` : `path ${printable(JSON.stringify(path))}`;
  if (lean) return { next, notices: [...notices, notice("bytes_reached", `full; for the rest, read ${way}`)] };
  const { passages, shown, lineCount, cutLines } = cut[0].excerpt;
  const isOneRange = files.length === 1 && passages.length === 1;
  const where = isOneRange ? `stopped at line ${shown[0].last}${lineCount < Infinity ? ` of ${lineCount}` : ""}: ` : "";
  if (!isOneRange || !cutLines.has(shown[0].last)) notices.push(notice("bytes_reached", where + full));
  return { next, notices: [...notices, notice("next_page", `for the rest, read with ${way}`)] };
}

/** Reduces the ranges to `count` by joining the last ones, with what lies between them. */
function atMost(count: number, ranges: LineRange[]): LineRange[] {
  if (ranges.length <= count) return ranges;
  return [...ranges.slice(0, count - 1), { first: ranges[count - 1].first, last: ranges[ranges.length - 1].last }];
}

/** Names the other definitions of a name in a file. `path` is given if several files were read. */
export function otherDefinitionsNotice(others: Named[], path: string | undefined, { lean }: Settings): Notice {
  const places = NameList.of(
    others.map(({ name, definition }) =>
      lean ? `${name} ${spanOf(definition)}` : `${name} at ${definition.start.line}-${definition.end.line}`
    ),
  );
  const where = `${path === undefined ? "" : ` in ${excerpt(path, 300)}`}: ${places}`;
  if (others.every(({ definition }) => definition.isDeclaration)) return notice("hint", `also declared${where}`);
  const more = counted(others.length, "more symbol has", "more symbols have");
  return notice("limit_reached", lean ? `also${where}` : `${more} this name${where}; read them by line_range`);
}

export function listedPlaces(lists: string[][], maxBytes: number): { rows: string[]; notices: Notice[] } {
  if (lists.length === 0) return { rows: [], notices: [] };
  const rows = lists.flatMap((list) => {
    const page = new Page(maxBytes / lists.length);
    return list.filter((row, at) => page.add([row]) || at === 0);
  });
  const more = lists.reduce((sum, { length }) => sum + length, -rows.length);
  const notices = [notice("hint", "defined in several places: give those you want as path")];
  if (more > 0) notices.push(notice("bytes_reached", `${counted(more, "more place")}: give a folder as path`));
  return { rows, notices };
}

/** Names the ranges of which `brief` leaves nothing. */
export function emptiedNotices(files: ReadFile[]): Notice[] {
  const places = NameList.of(
    files.flatMap(({ path, excerpt: { isBrief, passages } }) =>
      passages.filter(({ bytes }) => isBrief && bytes === 0).map((range) => `${path}:${spelledRanges([range])}`)
    ),
  );
  return places.count > 0 ? [hintNotice(`brief leaves nothing of ${places}`)] : [];
}

/** Warns if a U+FFFD on the page stands for bytes that could not be decoded. */
export function undecodedNotices(files: ReadFile[]): Notice[] {
  const faults = files.flatMap((file) => {
    if (!file.failedDecoding || !showsReplacement(file)) return [];
    const { encoding, by } = file.failedDecoding;
    return { path: file.path, words: `stands for bytes that are not ${encoding.toUpperCase()}: ${REMEDIES[by]}` };
  });
  return Array.from(groupedBy(faults, ({ words }) => words), ([words, alike]) => {
    const where = files.length > 1 ? ` in ${NameList.of(alike.map(({ path }) => path))}` : "";
    return hintNotice(`U+FFFD${where} ${words}`);
  });
}

function showsReplacement({ excerpt }: ReadFile): boolean {
  return excerpt.passages.some(({ rows, shown }) => rows.slice(0, shown).some((row) => row.includes("\uFFFD")));
}
