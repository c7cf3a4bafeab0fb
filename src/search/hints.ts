// After no match: what would have matched. A hint gives names and counts, never text, and changes no request.
import { compilePattern, type PatternSpec } from "../pattern/compile.ts";
import type { Finding, Job } from "./job.ts";
import { type Budget, isSpent, probe } from "./probe.ts";
import type { FileSystem } from "../fs/file_system.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt } from "../util/strings.ts";
import type { Start, WalkPlan } from "../walk/plan.ts";
import { notice } from "../answer/notices.ts";
import type { Notice } from "../answer/wire.ts";

const BUDGET: Budget = { files: 5000, bytes: 64 << 20 };
const MAX_NAMES = 3;
const MAX_REASONS = 4;
const SPECIAL = /[\\.+*?()|[\]{}^$]/;

/** How the reader would ask for each thing. */
export type Wording = Record<
  "regex" | "fixed" | "ignoreCase" | "partOfWord" | "multiline" | "hidden" | "ignored" | "named",
  string
>;

const FIELDS: Wording = {
  regex: "with fixed: false",
  fixed: "with fixed: true",
  ignoreCase: "with ignore_case: true",
  partOfWord: "with word: false",
  multiline: "with multiline: true",
  hidden: "hidden: true",
  ignored: "no_ignore: true",
  named: "name one in path",
};

export interface Miss {
  /** By default, that of a request's fields. */
  wording?: Wording;
  job: Job;
  fileSystem: FileSystem;
  /** What the search passed over. */
  omissions: Finding[];
  /** The request's filters in words, such as `glob *.rs`, if it had any and they selected no file. */
  idleFilters?: string;
}

export function* hintsFor({ job, fileSystem, omissions, idleFilters, wording = FIELDS }: Miss): Steps<Notice[]> {
  // What was passed over may be a whole node_modules, so it gets half of the budget at most.
  const budget = { files: BUDGET.files / 2, bytes: BUDGET.bytes / 2 };
  const hints = yield* ofOmissions(job, omissions, { fileSystem, budget, wording });
  budget.files += BUDGET.files / 2;
  budget.bytes += BUDGET.bytes / 2;
  if (idleFilters && job.scan) {
    const unfiltered = { ...job, walk: { ...job.walk, filters: { include: [], exclude: [], types: [] } } };
    const [paths] = yield* probe(unfiltered, [job.scan], { fileSystem, budget });
    const instead = paths.length > 0 ? `; without that, ${matchIn(paths, isSpent(budget))}` : "";
    hints.unshift(`${idleFilters} selected no file, so nothing was searched${instead}`);
  } else if (job.scan) hints.unshift(...yield* ofPattern(job, { fileSystem, budget, wording }));
  return hints.map((hint) => notice("hint", `hint: ${hint}`));
}

function matchIn(paths: string[], isPartial: boolean): string {
  const names = paths.slice(0, MAX_NAMES).map((path) => excerpt(path)).join(", ") +
    (paths.length > MAX_NAMES ? ", …" : "");
  return `${isPartial ? "at least " : ""}${counted(paths.length, "file matches", "files match")} (${names})`;
}

interface Means {
  fileSystem: FileSystem;
  budget: Budget;
  wording: Wording;
}

interface Variant {
  advice: string;
  pattern: PatternSpec;
}

const MEANT_AS_OR = '\\| is a literal bar here; with | for "or"';

function variantsOf(spec: PatternSpec, wording: Wording): Variant[] {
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
    return compilePattern(spec) !== undefined;
  } catch {
    return false;
  }
}

function* ofPattern(job: Job, means: Means): Steps<string[]> {
  const variants = variantsOf(job.scan!.pattern, means.wording);
  if (variants.length === 0) return [];
  const matching = yield* probe(job, variants.map(({ pattern }) => ({ ...job.scan!, pattern })), means);
  const isPartial = isSpent(means.budget);
  return variants.flatMap(({ advice }, at) => {
    if (matching[at].length > 0) return `${advice}, ${matchIn(matching[at], isPartial)}`;
    return isPartial && advice === MEANT_AS_OR ? `${advice}, it may match` : [];
  });
}

function reasonOf(
  { hidden, pruned, rule, binary }: NonNullable<Finding["omitted"]>,
  { root }: WalkPlan,
  wording: Wording,
): string {
  if (binary) return `binary; ${wording.named} to search it`;
  const file = rule && excerpt(rule.path.startsWith(root) ? rule.path.slice(root.length) : rule.path, 200);
  const states = [hidden && "hidden", rule && `ignored by ${file}:${rule.line}`, pruned && "in a pruned folder"];
  const fields = [hidden && wording.hidden, (rule || pruned) && wording.ignored];
  return `${states.filter(Boolean).join(" and ")}; set ${fields.filter(Boolean).join(" and ")}, or ${wording.named}`;
}

function* ofOmissions(job: Job, omissions: Finding[], means: Means): Steps<string[]> {
  // The cheapest and likeliest first: files, then folders, then pruned ones.
  const rankOf = ({ path, omitted }: Finding): number => Number(path.endsWith("/")) + Number(omitted!.pruned ?? false);
  const starts = omissions.toSorted((a, b) => rankOf(a) - rankOf(b)).map(({ path, real }): Start => ({
    real: real!,
    shown: path,
    rulesFrom: real!,
    selectedAs: job.scan?.raw && path.replace(/^\.\//, ""),
    globsFrom: job.scan?.raw ? undefined : job.walk.starts.findLast(({ shown }) => path.startsWith(shown))?.shown,
  }));
  const walk = { ...job.walk, starts, alsoNamed: [], hidden: true, noIgnore: true, filtersNamedFiles: false };
  const [paths] = yield* probe({ ...job, walk }, job.scan ? [job.scan] : [], means);
  const byPath = new Map(omissions.map(({ path, omitted }) => [path, omitted!]));
  const byReason = new Map<string, string[]>();
  for (const path of paths) {
    let top = path;
    while (!byPath.has(top)) top = top.slice(0, top.lastIndexOf("/", top.length - 2) + 1);
    const omitted = byPath.get(top)!;
    const reason = reasonOf(
      {
        ...omitted,
        hidden: omitted.hidden || (!job.walk.hidden && /(^|\/)\./.test(path.slice(top.length))),
      },
      job.walk,
      means.wording,
    );
    const alike = byReason.get(reason) ?? [];
    alike.push(path);
    byReason.set(reason, alike);
  }
  return [...byReason].slice(0, MAX_REASONS).map(([reason, paths]) =>
    `${matchIn(paths, isSpent(means.budget))}, skipped as ${reason}`
  );
}
