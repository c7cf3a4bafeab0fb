// The rows that answer an edit, made or stale, within maxBytes.
import { notice } from "../answer/notices.ts";
import { Page } from "../answer/page.ts";
import type { Anchor, Notice, ShownFile } from "../answer/wire.ts";
import { diffOf } from "./diff.ts";
import type { Op } from "./ops.ts";
import { clip } from "../scan/clip.ts";
import { contentOf } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import { equalBytes } from "../util/bytes.ts";
import { counted, excerpt, printable, splitLines } from "../util/strings.ts";

const STALE = { context: 3, rows: 60 };

export interface Outcome {
  shown: string;
  before: Uint8Array;
  after: Uint8Array;
  anchor: Anchor | undefined;
  remarks?: string[];
}

export interface Report {
  rows: string[];
  /** Says what did not fit. */
  cut: Notice[];
  files: ShownFile[];
  diff: string;
}

/** The headers come first, as the next edit needs their tags, and the diff has the room that is left. */
export function* reportOf(
  outcomes: Outcome[],
  { isDryRun, maxBytes }: { isDryRun: boolean; maxBytes: number },
): Steps<Report> {
  const files = outcomes.map(({ shown, anchor }) => ({ path: shown, ...anchor }));
  const page = new Page(maxBytes);
  if (isDryRun) page.add(["dry run: nothing was written"]);
  const listed = outcomes.filter((outcome) => page.add(headOf(outcome))).length;
  if (page.isFull) {
    const done = isDryRun ? "all was checked and nothing was written" : "all was written";
    const words = `${done}, but this lists ${listed} of ${counted(files.length, "file")} and no diff: ` +
      `the answer was full at ${maxBytes} bytes, read a file for its tag`;
    return { rows: page.rows, cut: [notice("bytes_reached", words)], files, diff: "" };
  }
  const headRows = page.rows.length;
  let diffRows = 0;
  for (const { shown, before, after } of outcomes) {
    const diff = diffOf(shown, contentOf(before).text, contentOf(after).text);
    for (const row of diff) page.add([row]);
    diffRows += diff.length;
    yield;
  }
  const diff = page.rows.slice(headRows);
  const words = `only the diff is cut, at row ${diff.length} of ${diffRows}: read the files for the rest`;
  return { rows: page.rows, cut: page.isFull ? [notice("bytes_reached", words)] : [], files, diff: diff.join("\n") };
}

function headOf({ shown, before, after, anchor, remarks = [] }: Outcome): string[] {
  const name = anchor?.header ?? printable(shown);
  return [equalBytes(before, after) ? `${name} is unchanged` : name, ...remarks];
}

export interface StaleFile {
  shown: string;
  before: Uint8Array;
  ops: Op[];
  sentTag: string;
  /** What it has now. */
  anchor: Anchor;
}

/** The message of `ESTALE`, and how many of the files it names. Their tags come first, and then lines. */
export function* staleReportOf(files: StaleFile[], maxBytes: number): Steps<{ message: string; listed: number }> {
  const room = new Page(maxBytes);
  const sections: { head: string[]; near: string[] }[] = [];
  for (const file of files) {
    const lines = splitLines(contentOf(file.before).text);
    const head = staleHeadOf(file, lines.length);
    if (!room.add(head)) break;
    sections.push({ head, near: rowsNear(file.ops, lines) });
    yield;
  }
  const rows = sections.flatMap(({ head, near }) => [...head, ...near.filter((row) => room.add([row]))]);
  const listed = sections.length;
  if (room.isFull) {
    const cut = listed < files.length
      ? `nothing was written; this lists ${listed} of ${counted(files.length, "stale file")} and no lines`
      : "only the lines are cut";
    const words = `${cut}: the answer was full at ${maxBytes} bytes, read the files for the rest`;
    rows.push(notice("bytes_reached", words).message);
  }
  return { message: rows.join("\n"), listed };
}

function staleHeadOf({ shown, sentTag, anchor }: StaleFile, lineCount: number): string[] {
  const how = anchor.file_hash === sentTag ? ", in a way that keeps its tag (such as in trailing spaces)" : "";
  const words = `${excerpt(shown, 300)} has changed since #${sentTag}${how}, so nothing was written. ` +
    `It has ${counted(lineCount, "line")}; check the numbers and send file_hash ${anchor.file_hash}:`;
  return [words, anchor.header ?? printable(shown)];
}

/** The rows around the lines that the ops name, as they are now. */
function rowsNear(ops: Op[], lines: string[]): string[] {
  // For each line, the furthest that a range which starts there reaches.
  const reaches = new Uint32Array(lines.length + 1);
  for (const { verb, first, last } of ops) {
    const [from, to] = verb === "tail" ? [lines.length, lines.length] : [first, last];
    const start = Math.max(0, Math.min(from, lines.length) - STALE.context);
    reaches[start] = Math.max(reaches[start], Math.min(to + STALE.context, lines.length));
  }
  const rows: string[] = [];
  let reach = reaches[0];
  for (let line = 1; line <= lines.length; line++) {
    reach = Math.max(reach, reaches[line]);
    if (line > reach) continue;
    if (rows.length === STALE.rows) return [...rows, "[read the file for the rest]"];
    rows.push(`${line}:${clip(lines[line - 1]).text}`);
  }
  return rows;
}
