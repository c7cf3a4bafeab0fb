// The rows that answer a replace: the totals, counts by file, and a few changed lines.
import { Page } from "../answer/page.ts";
import type { ShownFile } from "../answer/wire.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import type { Settings } from "../request/context.ts";
import { decodeUtf8 } from "../util/bytes.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt, printable } from "../util/strings.ts";
import type { Plan, Tagger } from "./plan.ts";
import { diffPage, type Report } from "./report.ts";
import { isSame } from "./write.ts";

/** How many files are listed and tagged, and the room for their rows. The rest are counted. */
const LISTED = { plain: { files: 20, bytes: Infinity }, lean: { files: 8, bytes: 640 } };
const FILES_WITH_A_LINE = 3;
const LINE = { chars: 80, lead: 30 };

export interface Replaced extends Plan {
  count: number;
  /** Where the first replacement starts, in bytes. */
  firstAt: number;
}

export function* replacementReport(plans: Replaced[], tagger: Tagger, { lean, maxBytes }: Settings): Steps<Report> {
  const listed = LISTED[lean ? "lean" : "plain"];
  const sum = (some: Replaced[]): number => some.reduce((total, { count }) => total + count, 0);
  const extent = (some: Replaced[]): string =>
    `${counted(sum(some), "match", "matches")} in ${counted(some.length, "file")}`;
  const page = new Page(Math.min(maxBytes, listed.bytes));
  const files: ShownFile[] = [];
  for (const plan of plans.slice(0, listed.files)) {
    const anchor = yield* tagger.anchorAfter(plan);
    const row = `${printable(plan.shown)}${anchor ? `#${anchor.file_hash}` : ""} ${plan.count}`;
    const showsLine = files.length < FILES_WITH_A_LINE && !tagger.isDryRun;
    if (!page.add(showsLine ? [row, changedLine(plan)] : [row])) break;
    files.push({ path: plan.shown, count: plan.count, ...anchor });
  }
  if (plans.every(({ before, after }) => isSame(before, after))) {
    // Told as a change, it would invite a rollback, which would undo the edit before it.
    const words = `nothing changed, and there is nothing to undo: the text stays the same for ${extent(plans)}`;
    return { rows: [words], notices: [], files, diff: "" };
  }
  const rows = [
    tagger.isDryRun ? `dry run: nothing was written; it would replace ${extent(plans)}` : `replaced ${extent(plans)}`,
    ...page.rows,
    ...files.length < plans.length ? [`and ${extent(plans.slice(files.length))}`] : [],
  ];
  const diff = yield* diffPage(plans, new Page(maxBytes), { countsAll: false });
  if (!tagger.isDryRun) return { rows, notices: [], files, diff: diff.rows.join("\n") };
  return { rows: [...rows, ...diff.rows], notices: diff.notices, files, diff: diff.rows.join("\n") };
}

/** The line of the first replacement, as it is now. */
function changedLine({ after = new Uint8Array(), firstAt }: Replaced): string {
  const lines = decodeUtf8(after, 0, firstAt).split("\n");
  const lead = Array.from(lines[lines.length - 1].trimStart());
  const end = after.indexOf(LF, firstAt);
  const rest = decodeUtf8(after, firstAt, Math.min(end < 0 ? after.length : end, firstAt + 4 * LINE.chars + 4));
  const text = (lead.length > LINE.lead ? `…${lead.slice(-LINE.lead).join("")}` : lead.join("")) + rest.trimEnd();
  return `${lines.length}:${excerpt(text.replace(/\s/g, " "), LINE.chars)}`;
}
