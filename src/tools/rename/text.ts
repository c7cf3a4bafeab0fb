// The rows of `rename`: each file with its changed lines, and the places that keep the old name.
import type { Proposal } from "../../graph/renaming/conflicts.ts";
import type { ImpliedLine } from "../../graph/renaming/implied.ts";
import type { Site } from "../../graph/renaming/renaming.ts";
import { shortLineOf, useAt } from "../../graph/use.ts";
import { leanLabelOf } from "../../toolkit/matches/layouts.ts";
import { bytesOf, Page } from "../../toolkit/page.ts";
import type { Notice, ShownFile } from "../../toolkit/types.ts";
import { groupedBy } from "../../util/groups.ts";
import type { Steps } from "../../util/steps.ts";
import { counted, NameList, printable, splitLines } from "../../util/strings.ts";
import type { Editing } from "../../write/editing.ts";
import { visibleTextOf } from "../../write/hidden_text.ts";
import type { Plan, Report } from "../../write/plan.ts";
import { diffPage } from "../../write/report.ts";
import type { LeftPlace } from "./types.ts";

/** With more changed lines than this, only their numbers are given. */
const MAX_SHOWN_LINES = 20;
const MAX_NUMBERS_PER_FILE = 12;
const MAX_LISTED_FILES = 40;
const MAX_LISTED_LEFT = 200;
const MAX_LISTED_IMPLIED = 20;

export interface Left {
  site: Site;
  reason: string;
}

export function extentOf(sites: Site[]): string {
  return `${counted(sites.length, "place")} in ${counted(new Set(sites.map(({ unit }) => unit.path)).size, "file")}`;
}

/** Each line once, under its file and definition. */
export function leftRows(left: Left[], heading: string, maxBytes: number): { rows: string[]; places: LeftPlace[] } {
  const page = new Page(maxBytes);
  const places: LeftPlace[] = [];
  let lastLabel = "";
  for (const { site, reason } of left.slice(0, MAX_LISTED_LEFT)) {
    const use = useAt(site.unit, site.file, { ...site, kind: "other" });
    const { path, line, column, symbol } = use;
    const last = places.at(-1);
    const label = symbol ? leanLabelOf(symbol) : "[-]";
    const rows = last?.path === path && last.line === line ? [] : [
      ...last?.path === path ? [] : [printable(path)],
      ...last?.path === path && label === lastLabel ? [] : [label],
      `${line}:${shortLineOf(use)} (${reason})`,
    ];
    if (!page.add(rows)) break;
    places.push({ path, line, column, reason });
    lastLabel = label;
  }
  const unlisted = left.slice(places.length).map(({ site }) => site);
  const more = unlisted.length > 0 ? [`and ${extentOf(unlisted)} more: references lists them all`] : [];
  return { rows: left.length > 0 ? [`${left.length} ${heading}:`, ...page.rows, ...more] : [], places };
}

export function impliedRows(lines: ImpliedLine[], name: string): string[] {
  const rest = lines.slice(MAX_LISTED_IMPLIED);
  return lines.length === 0 ? [] : [
    "these may use it in a way that needs an edit:",
    ...lines.slice(0, MAX_LISTED_IMPLIED).map(({ path, line, text }) =>
      `${printable(path)}:${line}:${shortLineOf({ text, name })}`
    ),
    ...rest.length > 0
      ? [`and ${counted(rest.length, "more line")} in ${NameList.of(new Set(rest.map(({ path }) => path)))}`]
      : [],
  ];
}

export function* renameReport(
  plans: Plan[],
  editing: Editing,
  { title, rows: rest, notices, proposal }: { title: string; rows: string[]; notices: Notice[]; proposal: Proposal },
): Steps<Report> {
  const { isDryRun, context: { settings: { maxBytes } } } = editing;
  const { sites } = proposal;
  const head = `${isDryRun ? "dry run: nothing was written; it would rename" : "renamed"} ${title}: ${extentOf(sites)}`;
  const linesByPath = new Map(Array.from(groupedBy(sites, ({ unit }) => unit.path), ([path, own]) => [
    path,
    [...new Set(own.map(({ unit, at }) => unit.symbols.index.pointAt(at).line))],
  ]));
  const showsLines = [...linesByPath.values()].flat().length <= MAX_SHOWN_LINES;
  const page = new Page(maxBytes - bytesOf([head, ...rest]));
  const files: ShownFile[] = [];
  const written = plans.filter(({ after }) => after);
  for (const plan of written.slice(0, MAX_LISTED_FILES)) {
    const { shown, movedFrom, after = new Uint8Array() } = plan;
    const lines = linesByPath.get(movedFrom ?? shown) ?? [];
    const anchor = yield* editing.anchorAfter(plan);
    const name = printable(shown) + (anchor ? `#${anchor.file_hash}` : "") +
      (movedFrom ? ` is moved from ${printable(movedFrom)}` : "");
    const texts = showsLines && lines.length > 0 ? splitLines(yield* visibleTextOf(plan, after)) : [];
    const more = lines.length > MAX_NUMBERS_PER_FILE ? ` and ${lines.length - MAX_NUMBERS_PER_FILE} more` : "";
    const rows = showsLines || lines.length === 0
      ? [name, ...lines.map((line) => `${line}:${shortLineOf({ text: texts[line - 1], name: proposal.to })}`)]
      : [`${name} ${lines.slice(0, MAX_NUMBERS_PER_FILE).join(",")}${more}`];
    if (!page.add(rows)) break;
    files.push({ path: shown, ...anchor });
  }
  const unlisted = files.length < written.length ? [`and ${counted(written.length - files.length, "more file")}`] : [];
  const diff = (yield* diffPage(plans, new Page(maxBytes))).rows.join("\n");
  return { rows: [head, ...page.rows, ...unlisted, ...rest], notices, files, diff };
}
