// Hints tell what else would have matched. They give names and counts, never text, and never change the request.
//
// omitted.ts searches what the walk skipped; that is all that runs when there are matches. After no match, miss.ts also
// tries similar patterns (near_patterns.ts, loose_patterns.ts, near_names.ts) or paths (near_paths.ts). checkout.ts
// reports what is not checked out. probe.ts walks and reads for all of them, within one budget, and wording.ts has
// their shared phrases.
import type { FileSystem } from "../../fs/file_system.ts";
import type { Steps } from "../../util/steps.ts";
import { comparePaths, excerpt, NameList } from "../../util/strings.ts";
import type { Coverage } from "../coverage.ts";
import type { Job } from "../job.ts";
import { linkedWorktreeHints } from "./checkout.ts";
import { isIgnored, OmittedProbe, type SkippedEntry, type SkipReasons } from "./omitted.ts";
import { Probe } from "./probe.ts";
import { countedNames, FIELDS, type HintWording } from "./wording.ts";

export interface EndedSearch {
  job: Job;
  fileSystem: FileSystem;
  coverage: Coverage;
  /** The search's filters in words, such as `glob *.rs`, if it had any. */
  filterNames?: string;
  /** By default, hints name a request's fields. */
  wording?: Partial<HintWording>;
  /** The caller discarded every match, so matches in ignored files are worth a hint too. */
  keptNone?: boolean;
  /** Some input was a pipe, which cannot be read again to try other patterns. */
  hadPipe?: boolean;
  /** The caller itself lists the folders that match its globs, so no similar path is suggested. */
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

/** The union of the reasons for which these files were skipped. */
function allReasonsOf(files: SkippedEntry[]): SkipReasons {
  const any = (reason: keyof SkipReasons): boolean => files.some(({ reasons }) => reasons[reason]);
  const rule = files.find(({ reasons }) => reasons.rule)?.reasons.rule;
  return { hidden: any("hidden"), link: any("link"), pruned: any("pruned"), binary: any("binary"), rule };
}

/** Such as `hidden; set hidden: true, or name one in path`. */
export function reasonOf(files: SkippedEntry[], { walk: { root } }: Job, wording: HintWording): string {
  const { hidden, pruned, rule, link, binary } = allReasonsOf(files);
  const file = rule && excerpt(rule.path.startsWith(root) ? rule.path.slice(root.length) : rule.path, 200);
  const states = [
    hidden && "hidden",
    rule && `ignored by ${file}:${rule.line}`,
    pruned && "in a pruned folder",
    link && "behind a link",
    binary && "binary",
  ];
  const reachable = files.filter(({ reasons }) => !reasons.binary && (!reasons.link || wording.follow));
  const remedy = reachable.length === 0
    ? `${wording.named} to search it`
    : `set ${fieldsToInclude(allReasonsOf(reachable), wording)}, or ${wording.named}`;
  return `${states.filter(Boolean).join(" and ")}; ${remedy}`;
}

function fieldsToInclude(reasons: SkipReasons, { hidden, ignored, follow }: HintWording): string {
  return [reasons.hidden && hidden, isIgnored(reasons) && ignored, reasons.link && follow].filter(Boolean)
    .join(" and ");
}

/** The hint about skipped entries that could not be checked completely. */
export function uncheckedHint(unchecked: SkippedEntry[], wording: HintWording): string | undefined {
  if (unchecked.length === 0) return undefined;
  const reasons = allReasonsOf(unchecked);
  const paths = [...new Set(unchecked.map(({ path }) => path))];
  const fields = fieldsToInclude(reasons, wording);
  const remedy = fields ? `set ${fields}` : `${wording.named} to search it`;
  return `not all skipped files were checked (${excerpt(paths[0])}${paths.length > 1 ? ", …" : ""}); ${remedy}`;
}
