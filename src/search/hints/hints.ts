// What would have matched. A hint gives names and counts, never text, and changes no request.
//
// omitted.ts looks into what the walk left out, which is all that is done beside matches. After no match, miss.ts also
// tries the files in scope with the patterns of near_patterns.ts and near_names.ts, or their paths by near_paths.ts,
// and checkout.ts tells what the checkout lacks. probe.ts walks and reads for all of them, within one budget.
// wording.ts has the words that they share.
import type { FileSystem } from "../../fs/file_system.ts";
import type { Steps } from "../../util/steps.ts";
import { comparePaths, excerpt, NameList } from "../../util/strings.ts";
import type { Coverage } from "../coverage.ts";
import type { Job } from "../job.ts";
import { linkedWorktreeHints } from "./checkout.ts";
import { type Barriers, isIgnored, OmittedProbe, type SkippedEntry } from "./omitted.ts";
import { Probe } from "./probe.ts";
import { countedNames, FIELDS, type HintWording } from "./wording.ts";

export interface EndedSearch {
  job: Job;
  fileSystem: FileSystem;
  coverage: Coverage;
  /** Its filters in words, such as `glob *.rs`, if it had any. */
  filterNames?: string;
  /** By default, hints name a request's fields. */
  wording?: Partial<HintWording>;
  /** The caller has kept none of the matches, so those in ignored files are worth a word too. */
  keptNone?: boolean;
  /** Some input was a pipe, which cannot be read again to try other patterns. */
  hadPipe?: boolean;
  /** The caller names folders that match its globs, so no near path is wanted. */
  namesFolders?: boolean;
}

/** One row at most, of the hidden files and links that would have matched too. */
export function* hintsBesideMatches({ job, fileSystem, coverage, ...search }: EndedSearch): Steps<string[]> {
  const wording = { ...FIELDS, ...search.wording };
  const probe = new Probe(job, fileSystem);
  try {
    probe.addHalfBudget();
    const options = { onlySurprising: !search.keptNone };
    const { matches, worktrees, unchecked } = yield* new OmittedProbe(probe, options).run(coverage);
    const more = countedNames(pathsOf(matches), "more file matches", "more files match");
    const parts = [
      matches.length > 0 && `${more}, skipped as ${reasonOf(matches, job, wording)}`,
      ...linkedWorktreeHints(NameList.of(worktrees)),
      uncheckedHint(unchecked, wording),
    ];
    return parts.some(Boolean) ? [parts.filter(Boolean).join("; ")] : [];
  } finally {
    probe.release();
  }
}

export function pathsOf(files: SkippedEntry[]): string[] {
  return files.map(({ path }) => path).sort(comparePaths);
}

/** Every barrier that any of them has. */
function allBarriersOf(files: SkippedEntry[]): Barriers {
  const any = (barrier: keyof Barriers): boolean => files.some(({ barriers }) => barriers[barrier]);
  const rule = files.find(({ barriers }) => barriers.rule)?.barriers.rule;
  return { hidden: any("hidden"), link: any("link"), pruned: any("pruned"), binary: any("binary"), rule };
}

/** Such as `hidden; set hidden: true, or name one in path`. */
export function reasonOf(files: SkippedEntry[], { walk: { root } }: Job, wording: HintWording): string {
  const { hidden, pruned, rule, link, binary } = allBarriersOf(files);
  const file = rule && excerpt(rule.path.startsWith(root) ? rule.path.slice(root.length) : rule.path, 200);
  const states = [
    hidden && "hidden",
    rule && `ignored by ${file}:${rule.line}`,
    pruned && "in a pruned folder",
    link && "behind a link",
    binary && "binary",
  ];
  const reachable = files.filter(({ barriers }) => !barriers.binary && (!barriers.link || wording.follow));
  const remedy = reachable.length === 0
    ? `${wording.named} to search it`
    : `set ${fieldsPast(allBarriersOf(reachable), wording)}, or ${wording.named}`;
  return `${states.filter(Boolean).join(" and ")}; ${remedy}`;
}

function fieldsPast(barriers: Barriers, { hidden, ignored, follow }: HintWording): string {
  return [barriers.hidden && hidden, isIgnored(barriers) && ignored, barriers.link && follow].filter(Boolean)
    .join(" and ");
}

/** Of what the hints could not look at whole. */
export function uncheckedHint(unchecked: SkippedEntry[], wording: HintWording): string | undefined {
  if (unchecked.length === 0) return undefined;
  const barriers = allBarriersOf(unchecked);
  const paths = [...new Set(unchecked.map(({ path }) => path))];
  const fields = fieldsPast(barriers, wording);
  const remedy = fields ? `set ${fields}` : `${wording.named} to search it`;
  return `not all skipped files were checked (${excerpt(paths[0])}${paths.length > 1 ? ", …" : ""}); ${remedy}`;
}
