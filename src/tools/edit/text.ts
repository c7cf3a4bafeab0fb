// The message that refuses an edit whose tags are stale.
import { clip } from "../../scan/clip.ts";
import { notice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Anchor } from "../../toolkit/types.ts";
import type { Steps } from "../../util/steps.ts";
import { counted, excerpt, printable, splitLines } from "../../util/strings.ts";
import { visibleTextOf } from "../../write/hidden_text.ts";
import type { Plan } from "../../write/plan.ts";
import type { Op } from "./ops.ts";

const STALE = { context: 3, rows: 60 };

export interface StaleFile extends Pick<Plan, "real" | "shown" | "rules"> {
  before: Uint8Array;
  ops: Op[];
  sentTag: string;
  /** The file's current tag. */
  anchor: Anchor;
}

/** The message of `ESTALE`, and how many of the files it names. Their tags come first, and then lines. */
export function* staleReportOf(files: StaleFile[], maxBytes: number): Steps<{ message: string; listed: number }> {
  const page = new Page(maxBytes);
  const sections: { head: string[]; near: string[] }[] = [];
  for (const file of files) {
    const lines = splitLines(yield* visibleTextOf(file, file.before));
    const head = staleHeadOf(file, lines.length);
    if (!page.add(head)) break;
    sections.push({ head, near: rowsNear(file.ops, lines) });
    yield;
  }
  const rows = sections.flatMap(({ head, near }) => [...head, ...near.filter((row) => page.add([row]))]);
  const listed = sections.length;
  if (page.isFull) {
    const cut = listed < files.length
      ? `nothing was written; this lists ${listed} of ${counted(files.length, "stale file")} and no lines`
      : "only the lines are cut";
    const message = `${cut}: the answer was full at ${maxBytes} bytes, read the files for the rest`;
    rows.push(notice("bytes_reached", message).message);
  }
  return { message: rows.join("\n"), listed };
}

function staleHeadOf({ shown, sentTag, anchor }: StaleFile, lineCount: number): string[] {
  const how = anchor.file_hash === sentTag ? ", in a way that keeps its tag (such as in trailing spaces)" : "";
  const message = `${excerpt(shown, 300)} has changed since #${sentTag}${how}, so nothing was written. ` +
    `It has ${counted(lineCount, "line")}; check the numbers and send file_hash ${anchor.file_hash}:`;
  return [message, anchor.header ?? printable(shown)];
}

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
