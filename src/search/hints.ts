// After no match: what would have matched. A hint gives names and counts, never text, and changes no request.
import type { FileSystem } from "../fs/file_system.ts";
import { compilePattern, type PatternSpec } from "../pattern/compile.ts";
import type { ScanPlan } from "../scan/plan.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt } from "../util/strings.ts";
import type { Start, WalkPlan } from "../walk/plan.ts";
import type { Job } from "./job.ts";
import { type Budget, isSpent, probe, type ProbeLimits } from "./probe.ts";
import type { Omitted } from "./report.ts";

const BUDGET: Budget = { files: 5000, bytes: 64 << 20 };
const MAX_NAMES = 3;
const MAX_REASONS = 4;
const SPECIAL = /[\\.+*?()|[\]{}^$]/;
const MEANT_AS_OR = '\\| is a literal bar here; with | for "or"';

/** How the reader would ask for each thing. */
export type HintWording = Record<
  "regex" | "fixed" | "ignoreCase" | "partOfWord" | "multiline" | "hidden" | "ignored" | "named",
  string
>;

const FIELDS: HintWording = {
  regex: "with fixed: false",
  fixed: "with fixed: true",
  ignoreCase: "with ignore_case: true",
  partOfWord: "with word: false",
  multiline: "with multiline: true",
  hidden: "hidden: true",
  ignored: "no_ignore: true",
  named: "name one in path",
};

/** A search that found nothing. */
export interface Miss {
  job: Job;
  fileSystem: FileSystem;
  /** What it passed over. */
  omissions: Omitted[];
  /** Its filters in words, such as `glob *.rs`, if it had any and they selected no file. */
  filterNames: string | undefined;
  /** By default, that of a request's fields. */
  wording: Partial<HintWording> | undefined;
}

interface Inquiry extends ProbeLimits {
  job: Job;
  wording: HintWording;
}

export function* hintsFor({ job, fileSystem, omissions, filterNames, wording }: Miss): Steps<string[]> {
  // What was passed over may be a whole node_modules, so it gets half of the budget at most.
  const budget = { files: BUDGET.files / 2, bytes: BUDGET.bytes / 2 };
  const inquiry = { job, fileSystem, budget, wording: { ...FIELDS, ...wording } };
  // It may also be a link that leads outside the root.
  const ofFiles = job.walk.follows?.within ? [] : yield* ofOmissions(omissions, inquiry);
  if (!job.scan) return ofFiles;
  budget.files += BUDGET.files / 2;
  budget.bytes += BUDGET.bytes / 2;
  const ofRequest = filterNames
    ? [yield* ofFilters(filterNames, job.scan, inquiry)]
    : yield* ofPattern(job.scan, inquiry);
  return [...ofRequest, ...ofFiles];
}

function matchIn(paths: string[], budget: Budget): string {
  const names = paths.slice(0, MAX_NAMES).map((path) => excerpt(path));
  if (paths.length > MAX_NAMES) names.push("…");
  const count = counted(paths.length, "file matches", "files match");
  return `${isSpent(budget) ? "at least " : ""}${count} (${names.join(", ")})`;
}

function* ofFilters(filters: string, scan: ScanPlan, inquiry: Inquiry): Steps<string> {
  const { job, budget } = inquiry;
  const unfiltered = { ...job, walk: { ...job.walk, filters: { include: [], exclude: [], types: [] } } };
  const [paths] = yield* probe(unfiltered, [scan], inquiry);
  const instead = paths.length > 0 ? `; without that, ${matchIn(paths, budget)}` : "";
  return `${filters} selected no file, so nothing was searched${instead}`;
}

interface Variant {
  advice: string;
  pattern: PatternSpec;
}

function variantsOf(spec: PatternSpec, wording: HintWording): Variant[] {
  const { patterns, fixed, ignoreCase, word } = spec;
  const has = (sign: RegExp): boolean => patterns.some((pattern) => sign.test(pattern));
  const withBars = patterns.map((pattern) =>
    pattern.replace(/\\(.)/gs, (escape, char) => char === "|" ? char : escape)
  );
  const changes: [boolean | undefined, string, Partial<PatternSpec>][] = [
    [!fixed && withBars.join() !== patterns.join(), MEANT_AS_OR, { patterns: withBars }],
    [has(SPECIAL), fixed ? `as a regex, ${wording.regex}` : `as plain text, ${wording.fixed}`, { fixed: !fixed }],
    [!ignoreCase, wording.ignoreCase, { ignoreCase: true }],
    [word, `as part of a word, ${wording.partOfWord}`, { word: false }],
    [!fixed && !spec.multiline && has(/\\[sWD]|\[\^/), `across lines, ${wording.multiline}`, { multiline: true }],
  ];
  return changes.flatMap(([applies, advice, change]) =>
    applies && compiles({ ...spec, ...change }) ? { advice, pattern: { ...spec, ...change } } : []
  );
}

function compiles(spec: PatternSpec): boolean {
  try {
    compilePattern(spec);
    return true;
  } catch {
    return false;
  }
}

function* ofPattern(scan: ScanPlan, inquiry: Inquiry): Steps<string[]> {
  const { job, budget, wording } = inquiry;
  const variants = variantsOf(scan.pattern, wording);
  if (variants.length === 0) return [];
  const matching = yield* probe(job, variants.map(({ pattern }) => ({ ...scan, pattern })), inquiry);
  return variants.flatMap(({ advice }, at) => {
    if (matching[at].length > 0) return `${advice}, ${matchIn(matching[at], budget)}`;
    return isSpent(budget) && advice === MEANT_AS_OR ? `${advice}, it may match` : [];
  });
}

function reasonOf({ hidden, pruned, rule, binary }: Omitted["why"], { job, wording }: Inquiry): string {
  if (binary) return `binary; ${wording.named} to search it`;
  const { root } = job.walk;
  const file = rule && excerpt(rule.path.startsWith(root) ? rule.path.slice(root.length) : rule.path, 200);
  const states = [hidden && "hidden", rule && `ignored by ${file}:${rule.line}`, pruned && "in a pruned folder"];
  const fields = [hidden && wording.hidden, (rule || pruned) && wording.ignored];
  return `${states.filter(Boolean).join(" and ")}; set ${fields.filter(Boolean).join(" and ")}, or ${wording.named}`;
}

/** The cheapest and likeliest first: files, then folders, then pruned ones. */
function rankOf({ path, why }: Omitted): number {
  return Number(path.endsWith("/")) + Number(why.pruned ?? false);
}

/** What was passed over as a start of its own, which the walk's globs still see as they did. */
function startAt({ path, real }: Omitted, walk: WalkPlan): Start {
  const start = { real, shown: path, rulesFrom: real };
  const holder = walk.starts.findLast(({ shown }) => path.startsWith(shown));
  if (holder?.selectedAs === undefined) return { ...start, globsFrom: holder?.shown };
  return { ...start, selectedAs: path.replace(/^\.\//, "") };
}

function* ofOmissions(omissions: Omitted[], inquiry: Inquiry): Steps<string[]> {
  const { job, budget } = inquiry;
  const starts = omissions.toSorted((a, b) => rankOf(a) - rankOf(b)).map((omitted) => startAt(omitted, job.walk));
  const walk = { ...job.walk, starts, alsoNamed: [], hidden: true, noIgnore: true, filtersNamedFiles: false };
  const [paths] = yield* probe({ ...job, walk }, job.scan ? [job.scan] : [], inquiry);
  const byPath = new Map(omissions.map(({ path, why }) => [path, why]));
  const byReason = new Map<string, string[]>();
  for (const path of paths) {
    let top = path;
    while (!byPath.has(top)) top = top.slice(0, top.lastIndexOf("/", top.length - 2) + 1);
    const why = byPath.get(top);
    const hidden = why?.hidden || (!job.walk.hidden && /(^|\/)\./.test(path.slice(top.length)));
    const reason = reasonOf({ ...why, hidden }, inquiry);
    const alike = byReason.get(reason) ?? [];
    alike.push(path);
    byReason.set(reason, alike);
  }
  const reasons = [...byReason].slice(0, MAX_REASONS);
  return reasons.map(([reason, paths]) => `${matchIn(paths, budget)}, skipped as ${reason}`);
}
