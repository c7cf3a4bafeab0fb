// The rows that answer an edit or a rollback, in plain or lean form, within `maxBytes`.
import { notice } from "../toolkit/notices.ts";
import { Page } from "../toolkit/page.ts";
import type { Anchor, ShownFile } from "../toolkit/types.ts";
import type { Steps } from "../util/steps.ts";
import { counted, printable } from "../util/strings.ts";
import { diffOf, placesIn } from "./diff.ts";
import type { Editing } from "./editing.ts";
import { visibleTextOf } from "./hidden_text.ts";
import { isSame, originOf, type Plan, type Report } from "./plan.ts";

const MAX_PLACES = 12;
const MAX_ABRIDGED_FILES = 10;

type Rows = Pick<Report, "rows" | "notices">;

/** Lists the tags first, since the next edit needs them, and gives the diff the bytes that are left. */
export function* reportOf(plans: Plan[], editing: Editing, { mayAbridge = false } = {}): Steps<Report> {
  const { isDryRun, context: { settings: { lean, maxBytes } } } = editing;
  const named = lean && mayAbridge ? plans.slice(0, MAX_ABRIDGED_FILES) : plans;
  const files: ShownFile[] = [];
  const page = new Page(maxBytes);
  if (isDryRun) page.add(["dry run: nothing was written"]);
  let listed = 0;
  for (const plan of named) {
    const anchor = yield* editing.anchorAfter(plan);
    files.push({ path: plan.shown, ...anchor });
    const form = lean ? isDryRun ? "tag" : "places" : "header";
    if (!page.isFull) listed += Number(page.add(yield* headOf(plan, anchor, form)));
  }
  if (named.length < plans.length) page.add([`and ${counted(plans.length - named.length, "more file")}`]);
  if (page.isFull) {
    const done = isDryRun ? "all was checked and nothing was written" : "all was written";
    const message = `${done}, but this lists ${listed} of ${counted(plans.length, "file")} and no diff: ` +
      `the answer was full at ${maxBytes} bytes, read a file for its tag`;
    return { rows: page.rows, notices: [notice("bytes_reached", message)], files, diff: "" };
  }
  const isInText = !lean || isDryRun;
  const diff = yield* diffPage(plans, isInText ? page : new Page(maxBytes), { countsAll: isInText });
  return { rows: page.rows, notices: isInText ? diff.notices : [], files, diff: diff.rows.join("\n") };
}

/** Adds as much of the diffs as fits, and gives those rows. A file that is only moved has none. */
export function* diffPage(plans: Plan[], page: Page, { countsAll = false } = {}): Steps<Rows> {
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
  const message = `only the diff is cut, at row ${rows.length}${
    countsAll ? ` of ${total}` : ""
  }: read the files for the rest`;
  return { rows, notices: page.isFull ? [notice("bytes_reached", message)] : [] };
}

const diffs = new WeakMap<Plan, string[]>();

function* diffOfPlan(plan: Plan): Steps<string[]> {
  const { shown, after, movedTo } = plan;
  const origin = originOf(plan);
  if (movedTo || isSame(origin.before, after)) return [];
  const diff = diffs.get(plan) ?? diffOf(
    shown,
    origin.before && (yield* visibleTextOf(origin, origin.before)),
    after && (yield* visibleTextOf(plan, after)),
    origin.shown,
  );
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
  const places = form === "places" ? placesIn(yield* diffOfPlan(plan)) : [];
  const more = places.length > MAX_PLACES ? ` and ${places.length - MAX_PLACES} more` : "";
  const head = movedFrom ? `${name} is moved from ${printable(movedFrom)}` : name;
  if (places.length === 0) return [head, ...remarks];
  return [`${head}${movedFrom ? " and" : ""} changed: ${places.slice(0, MAX_PLACES).join(", ")}${more}`, ...remarks];
}
