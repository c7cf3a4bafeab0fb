// The rows that answer a replace: the totals, counts by file, and the changed lines.
import { bytesOf, Page } from "../../toolkit/page.ts";
import type { ShownFile } from "../../toolkit/types.ts";
import type { Steps } from "../../util/steps.ts";
import { counted, printable } from "../../util/strings.ts";
import type { Editing } from "../../write/editing.ts";
import { isSame, type Plan, type Report } from "../../write/plan.ts";
import { diffPage } from "../../write/report.ts";
import { type ChangedLine, rowOf } from "./changed_lines.ts";

export const MAX_SHOWN_LINES = 20;

/** How many files are listed and tagged, how many changed lines are shown, and the bytes for all those rows. */
const FULL_LISTING = { files: 20, lines: MAX_SHOWN_LINES, linesPerFile: MAX_SHOWN_LINES, bytes: Infinity };
/** The limits of a lean answer that could not show every changed line anyway. */
const SAMPLE_LISTING = { files: 8, lines: 3, linesPerFile: 1, bytes: 640 };

export interface Replaced extends Plan {
  count: number;
  changedLines: { count: number; first: ChangedLine[] };
}

function extentOf(plans: Replaced[]): string {
  const matches = plans.reduce((total, { count }) => total + count, 0);
  return `${counted(matches, "match", "matches")} in ${counted(plans.length, "file")}`;
}

export function* replacementReport(plans: Replaced[], editing: Editing): Steps<Report> {
  const { maxBytes } = editing.context.settings;
  const changed = plans.filter(({ before, after }) => !isSame(before, after));
  if (changed.length === 0) {
    // Reported as a change, it would invite a rollback, which would undo the edit before it.
    const message = `nothing changed, and there is nothing to undo: the text stays the same for ${extentOf(plans)}`;
    const { files } = yield* listingOf(plans, editing);
    return { rows: [message], notices: [], files, diff: "" };
  }
  const diffWithin = (bytes: number) => diffPage(plans, new Page(bytes));
  if (!editing.isDryRun) {
    const { rows, files } = yield* listingOf(plans, editing, { showsLines: true });
    const diff = (yield* diffWithin(maxBytes)).rows.join("\n");
    return { rows: [`replaced ${extentOf(plans)}`, ...rows], notices: [], files, diff };
  }
  const dryRun = function* (showsLines: boolean): Steps<Report> {
    const { rows, files } = yield* listingOf(plans, editing, { showsLines });
    rows.unshift(`dry run: nothing was written; it would replace ${extentOf(plans)}`);
    const diff = yield* diffWithin(maxBytes - bytesOf(rows));
    return { rows: [...rows, ...diff.rows], notices: diff.notices, files, diff: diff.rows.join("\n") };
  };
  // A diff that is not cut shows every changed line already.
  const report = yield* dryRun(false);
  return report.notices.length === 0 ? report : yield* dryRun(true);
}

function* listingOf(
  plans: Replaced[],
  editing: Editing,
  { showsLines = false } = {},
): Steps<Pick<Report, "rows" | "files">> {
  const { lean, maxBytes } = editing.context.settings;
  const lineCount = plans.reduce((total, { changedLines }) => total + changedLines.count, 0);
  const limits = lean && lineCount > MAX_SHOWN_LINES ? SAMPLE_LISTING : FULL_LISTING;
  const page = new Page(Math.min(maxBytes, limits.bytes));
  const files: ShownFile[] = [];
  // Files whose text stays the same must not push out those that change.
  const listed = plans.toSorted((a, b) => Number(a.changedLines.count === 0) - Number(b.changedLines.count === 0));
  let shownLines = 0;
  for (const plan of listed.slice(0, limits.files)) {
    const anchor = yield* editing.anchorAfter(plan);
    if (!page.add([`${printable(plan.shown)}${anchor ? `#${anchor.file_hash}` : ""} ${plan.count}`])) break;
    files.push({ path: plan.shown, count: plan.count, ...anchor });
    const wanted = showsLines ? Math.min(limits.linesPerFile, limits.lines - shownLines) : 0;
    for (const row of plan.changedLines.first.slice(0, wanted).map(rowOf)) {
      // A line that does not fit leaves the page open for the tags of further files.
      if (page.fits([row])) shownLines += Number(page.add([row]));
    }
  }
  const rows = [...page.rows];
  if (files.length < plans.length) rows.push(`and ${extentOf(listed.slice(files.length))}`);
  if (showsLines && shownLines < lineCount) {
    const remedy = editing.isDryRun ? "narrow it by path" : "grep for the new text";
    rows.push(`${counted(lineCount - shownLines, "more changed line")} not shown: ${remedy}`);
  }
  return { rows, files };
}
