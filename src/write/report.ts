// The rows that answer an edit, made or stale, within maxBytes.
import { notice } from "../toolkit/notices.ts";
import { Page } from "../toolkit/page.ts";
import type { Anchor, Notice, ShownFile } from "../toolkit/types.ts";
import { diffOf, placesIn } from "./diff.ts";
import { visibleTextOf } from "./hidden_text.ts";
import type { Plan, Tagger } from "./plan.ts";
import type { Op } from "../tools/edit/ops.ts";
import { isSame } from "./write.ts";
import { clip } from "../scan/clip.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt, printable, splitLines } from "../util/strings.ts";

const STALE = { context: 3, rows: 60 };
const MAX_PLACES = 12;

export interface Report {
  rows: string[];
  notices: Notice[];
  files: ShownFile[];
  diff: string;
}

export interface Layout {
  lean: boolean;
  maxBytes: number;
  /** Further files are only counted. */
  maxFiles?: number;
}

/** The tags come first, as the next edit needs them, and the diff has the room that is left. */
export function* reportOf(plans: Plan[], tagger: Tagger, { lean, maxBytes, maxFiles }: Layout): Steps<Report> {
  const { isDryRun } = tagger;
  const named = plans.slice(0, maxFiles);
  const files: ShownFile[] = [];
  const page = new Page(maxBytes);
  if (isDryRun) page.add(["dry run: nothing was written"]);
  let listed = 0;
  for (const plan of named) {
    const anchor = yield* tagger.anchorAfter(plan);
    files.push({ path: plan.shown, ...anchor });
    const form = lean ? isDryRun ? "tag" : "places" : "header";
    if (!page.isFull) listed += Number(page.add(yield* headOf(plan, anchor, form)));
  }
  if (named.length < plans.length) page.add([`and ${counted(plans.length - named.length, "more file")}`]);
  if (page.isFull) {
    const done = isDryRun ? "all was checked and nothing was written" : "all was written";
    const words = `${done}, but this lists ${listed} of ${counted(plans.length, "file")} and no diff: ` +
      `the answer was full at ${maxBytes} bytes, read a file for its tag`;
    return { rows: page.rows, notices: [notice("bytes_reached", words)], files, diff: "" };
  }
  const isInText = !lean || isDryRun;
  const diff = yield* diffPage(plans, isInText ? page : new Page(maxBytes), { countsAll: isInText });
  return { rows: page.rows, notices: isInText ? diff.notices : [], files, diff: diff.rows.join("\n") };
}

/** Adds as much of the diffs as fits, and gives those rows. A file that is only moved has none. */
export function* diffPage(
  plans: Plan[],
  page: Page,
  { countsAll }: { countsAll: boolean },
): Steps<Pick<Report, "rows" | "notices">> {
  const first = page.rows.length;
  let total = 0;
  for (const plan of plans) {
    if (page.isFull && !countsAll) break;
    const diff = yield* diffOfPlan(plan);
    for (const row of diff) page.add([row]);
    total += diff.length;
    yield;
  }
  const rows = page.rows.slice(first);
  const words = `only the diff is cut, at row ${rows.length}${
    countsAll ? ` of ${total}` : ""
  }: read the files for the rest`;
  return { rows, notices: page.isFull ? [notice("bytes_reached", words)] : [] };
}

const diffs = new WeakMap<Plan, string[]>();

function* diffOfPlan(plan: Plan): Steps<string[]> {
  const { shown, before, after, movedTo, movedFrom } = plan;
  if (movedTo ?? movedFrom) return [];
  const diff = diffs.get(plan) ??
    diffOf(shown, before && (yield* visibleTextOf(plan, before)), after && (yield* visibleTextOf(plan, after)));
  diffs.set(plan, diff);
  return diff;
}

function* headOf(plan: Plan, anchor: Anchor | undefined, form: "header" | "tag" | "places"): Steps<string[]> {
  const { shown, before, after, movedTo, movedFrom, remarks = [] } = plan;
  if (movedTo) return [];
  const short = printable(shown) + (anchor ? `#${anchor.file_hash}` : "");
  const name = form === "header" ? anchor?.header ?? short : short;
  if (isSame(before, after)) return [`${name} is unchanged`, ...remarks];
  if (movedFrom) return [`${name} is moved from ${printable(movedFrom)}`];
  if (!before || !after) return [`${name} is ${after ? "created" : "deleted"}`, ...remarks];
  const places = form === "places" ? placesIn(yield* diffOfPlan(plan)) : [];
  const more = places.length > MAX_PLACES ? ` and ${places.length - MAX_PLACES} more` : "";
  return [places.length > 0 ? `${name} changed: ${places.slice(0, MAX_PLACES).join(", ")}${more}` : name, ...remarks];
}

export interface StaleFile extends Pick<Plan, "real" | "shown" | "rules"> {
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
    const lines = splitLines(yield* visibleTextOf(file, file.before));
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
