// The rows that answer an edit or a rollback, in plain or lean form, within `maxBytes`.
import { notice } from "../toolkit/notices.ts";
import { Page } from "../toolkit/page.ts";
import type { Anchor, Notice, ShownFile } from "../toolkit/types.ts";
import type { Steps } from "../util/steps.ts";
import { counted, printable } from "../util/strings.ts";
import { diffOf, diffOfPlan, placesIn } from "./diff.ts";
import type { Editing } from "./editing.ts";
import { isSame, originOf, type Plan, type Report } from "./plan.ts";

const MAX_PLACES = 12;
const MAX_ABRIDGED_FILES = 10;

type Rows = Pick<Report, "rows" | "notices">;

export interface ReportOptions {
  mayAbridge?: boolean;
  /** Adds the rows that stand for the implied plans, as far as they fit, and returns their notices. */
  addSummary?(page: Page): Notice[];
}

/** Lists the tags first, since the next edit needs them, and gives the diff the bytes that are left. */
export function* reportOf(
  all: Plan[],
  editing: Editing,
  { mayAbridge, addSummary }: ReportOptions = {},
): Steps<Report> {
  const { isDryRun, context: { settings: { lean, maxBytes } } } = editing;
  const plans = all.filter(({ isImplied }) => !isImplied);
  const named = lean && mayAbridge ? plans.slice(0, MAX_ABRIDGED_FILES) : plans;
  const files: ShownFile[] = [];
  const page = new Page(maxBytes);
  if (isDryRun) page.add(["dry run: nothing was written"]);
  let listed = 0;
  for (const plan of named) {
    const anchor = yield* editing.anchorAfter(plan);
    files.push({ path: plan.shown, ...anchor });
    const form = lean ? isDryRun ? "tag" : "places" : "header";
    if (!page.isFull) listed += Number(page.add(yield* headOf(plan, anchor, form)) && !plan.movedTo);
  }
  if (named.length < plans.length) page.add([`and ${counted(plans.length - named.length, "more file")}`]);
  const impliedChanges = all.filter((plan) => plan.isImplied && isChangedText(plan));
  for (const plan of impliedChanges) files.push({ path: plan.shown, ...yield* editing.anchorAfter(plan) });
  const notices = addSummary?.(page) ?? [];
  if (page.isFull) {
    const done = isDryRun ? "all was checked and nothing was written" : "all was written";
    // A move has two plans, and counts once.
    const total = plans.filter(({ movedTo }) => !movedTo).length;
    const message = `${done}, but this lists ${listed} of ${counted(total, "file")} and no diff: ` +
      `the answer was full at ${maxBytes} bytes, read a file for its tag`;
    return { rows: page.rows, notices: [notice("bytes_reached", message), ...notices], files, diff: "" };
  }
  const inText = lean && !isDryRun ? undefined : yield* diffPage(plans, page, { countsAll: true });
  const diff = inText && impliedChanges.length === 0
    ? inText
    : yield* diffPage([...plans, ...impliedChanges], new Page(maxBytes));
  return { rows: page.rows, notices: [...inText?.notices ?? [], ...notices], files, diff: diff.rows.join("\n") };
}

function isChangedText(plan: Plan): boolean {
  const { before } = originOf(plan);
  return before !== undefined && plan.after !== undefined && !isSame(before, plan.after);
}

/** Adds as much of the diffs as fits, and gives those rows. A file that is binary, or only moved, has none. */
export function* diffPage(plans: Plan[], page: Page, { countsAll = false } = {}): Steps<Rows> {
  const first = page.rows.length;
  let total = 0;
  for (const plan of plans) {
    if (page.isFull && !countsAll) break;
    const diff = yield* shownDiffOf(plan);
    for (const row of diff) page.add([row]);
    total += diff.length;
    yield;
  }
  const rows = page.rows.slice(first);
  const message = `only the diff is cut, at row ${rows.length}${
    countsAll ? ` of ${total}` : ""
  }: read the files for the rest`;
  return { rows, notices: page.isFull ? [notice("bytes_reached", message)] : [] };
}

const diffs = new WeakMap<Plan, string[]>();

function* shownDiffOf(plan: Plan): Steps<string[]> {
  const diff = diffs.get(plan) ?? (yield* diffOfPlan(plan, diffOf));
  diffs.set(plan, diff);
  return diff;
}

function* headOf(plan: Plan, anchor: Anchor | undefined, form: "header" | "tag" | "places"): Steps<string[]> {
  const { shown, before, after, movedTo, movedFrom, remarks = [] } = plan;
  if (movedTo) return [];
  const short = printable(shown) + (anchor ? `#${anchor.file_hash}` : "");
  const name = form === "header" ? anchor?.header ?? short : short;
  if (isSame(before, after)) return [`${name} is unchanged`, ...remarks];
  if (!movedFrom && (!before || !after)) return [`${name} is ${after ? "created" : "deleted"}`, ...remarks];
  const places = form === "places" ? placesIn(yield* shownDiffOf(plan)) : [];
  const more = places.length > MAX_PLACES ? ` and ${places.length - MAX_PLACES} more` : "";
  const head = movedFrom ? `${name} is moved from ${printable(movedFrom)}` : name;
  if (places.length === 0) return [head, ...remarks];
  return [`${head}${movedFrom ? " and" : ""} changed: ${places.slice(0, MAX_PLACES).join(", ")}${more}`, ...remarks];
}
