// The hints after no match.
import type { PatternSpec } from "../../pattern/compile.ts";
import { CR, LF } from "../../pattern/syntax/char_set.ts";
import { isBinary, isSkippedByName } from "../../scan/binary.ts";
import { AS_TEXT } from "../../scan/plan.ts";
import { decodeExactUtf8, toByteString } from "../../util/bytes.ts";
import { bomAt } from "../../util/encoding.ts";
import { groupedBy } from "../../util/groups.ts";
import type { Steps } from "../../util/steps.ts";
import { NameList } from "../../util/strings.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import { linkedWorktreeHints, submoduleHints } from "./checkout.ts";
import { type EndedSearch, pathsOf, reasonOf, uncheckedHint } from "./hints.ts";
import { NearNames } from "./near_names.ts";
import { nearPaths } from "./near_paths.ts";
import { variantsOf } from "./near_patterns.ts";
import { type Findings, OmittedProbe } from "./omitted.ts";
import { type FileTest, Probe, type Sample } from "./probe.ts";
import { countedNames, FIELDS, type HintWording, matchIn } from "./wording.ts";

/** Skipped files get a row for each reason. Where there are more, the last row takes all the rest. */
const MAX_REASONS = 4;
const BEYOND_ASCII = /[^\0-\x7f]|\\[pu]|\\x[{89a-f]/i;
const ANCHOR = /(?<![[\\])\^|(?<!\\)\$/;
/** Lower bytes are in no text, whatever its encoding, but are in compressed data that has no NUL. */
const FIRST_IN_TEXT = 7;
const LFS_POINTER = { start: "version https://git-lfs.github.com/spec/", maxBytes: 1024 };
const BUDGET_ENDED = "only the first files were checked for near misses";

export function* hintsAfterMiss({ job, fileSystem, coverage, filterNames, ...search }: EndedSearch): Steps<string[]> {
  const wording = { ...FIELDS, ...search.wording };
  const probe = new Probe(job, fileSystem);
  const unsearchable = new Unsearchable(job.scan?.encoding ? undefined : job.scan?.pattern);
  try {
    probe.addHalfBudget();
    const options = { onlySurprising: false, inspect: (sample: Sample) => unsearchable.noteEncoding(sample, true) };
    const findings = yield* new OmittedProbe(probe, options).run(coverage);
    probe.addHalfBudget();
    const requestHints = !job.scan
      ? search.namesFolders ? [] : yield* globHints(probe, findings)
      : filterNames && coverage.filesSearched === 0
      ? yield* filterHints(filterNames, job.scan.pattern, probe, findings)
      : job.scan.syntax
      ? []
      : yield* patternHints(job.scan.pattern, {
        probe,
        wording,
        unsearchable,
        isExplained: findings.matches.length > 0,
        hadPipe: search.hadPipe,
      });
    return [
      ...requestHints,
      ...omittedHints(findings, probe, wording),
      ...unsearchable.hints(wording),
      ...linkedWorktreeHints(NameList.of(findings.worktrees)),
      ...submoduleHints(NameList.of(findings.submodules)),
      uncheckedHint(findings.unchecked, wording) ?? [],
    ].flat();
  } finally {
    probe.release();
  }
}

function omittedHints({ matches, outside, unfollowed }: Findings, { job }: Probe, wording: HintWording): string[] {
  const groups = [...groupedBy(matches, (file) => reasonOf([file], job, wording)).values()];
  if (groups.length > MAX_REASONS) groups.push(groups.splice(MAX_REASONS - 1).flat());
  const links = (paths: string[], why: string): string[] =>
    paths.length > 0 ? [`${countedNames(paths, "link was not read", "links were not read")}: ${why}`] : [];
  return [
    ...groups.map((files) => `${matchIn(pathsOf(files))}, skipped as ${reasonOf(files, job, wording)}`),
    ...links(outside, "outside the workspace"),
    ...links(unfollowed, "links are followed only on the disk"),
  ];
}

/** Collects the files that a search reads but cannot match: those not in UTF-8, and Git LFS pointers. */
class Unsearchable {
  readonly checksEncoding: boolean;
  readonly #notUtf8: string[] = [];
  readonly #skippedNotUtf8: string[] = [];
  readonly #pointers: string[] = [];

  constructor(pattern: PatternSpec | undefined) {
    this.checksEncoding = pattern?.patterns.some((text) => BEYOND_ASCII.test(text)) ?? false;
  }

  noteEncoding({ bytes, name, shown }: Sample, wasSkipped = false): void {
    if (!this.checksEncoding || bomAt(bytes, 0, bytes.length) || decodeExactUtf8(bytes) !== undefined) return;
    if (isBinary(name, bytes) || bytes.some((byte) => byte < FIRST_IN_TEXT)) return;
    (wasSkipped ? this.#skippedNotUtf8 : this.#notUtf8).push(shown);
  }

  notePointer({ bytes, shown }: Sample): void {
    if (bytes.length < LFS_POINTER.maxBytes && toByteString(bytes).startsWith(LFS_POINTER.start)) {
      this.#pointers.push(shown);
    }
  }

  hints({ encoding, named }: HintWording): string[] {
    const remedy = encoding ? `set ${encoding}, such as latin1 or shift_jis` : "only their ASCII can match";
    const row = (paths: string[], one: string, many: string, end: string): string[] =>
      paths.length > 0 ? [countedNames(paths, one, many) + end] : [];
    return [
      ...row(this.#notUtf8, "file is not UTF-8", "files are not UTF-8", `; ${remedy}`),
      ...row(this.#skippedNotUtf8, "skipped file is not UTF-8", "skipped files are not UTF-8", `; ${named}; ${remedy}`),
      ...row(this.#pointers, "Git LFS pointer", "Git LFS pointers", ": no content to search"),
    ];
  }
}

interface Reading {
  /** The budget ended before the walk did. */
  isCut: boolean;
  /** Every file was read: none was past the budget, too large or unreadable. */
  isWhole: boolean;
}

/** Calls `examine` for each text file of a walk. */
function* readAll(walk: WalkPlan, probe: Probe, examine: (sample: Sample) => Steps): Steps<Reading> {
  const { skipsOverBytes = Infinity } = probe.job;
  let missedOne = false;
  const left = yield* probe.walk(walk, {
    *file(found) {
      if (!found.named && isSkippedByName(AS_TEXT.binary.walked, found.name)) return true;
      const sample = yield* probe.read(found, walk);
      if (!sample) missedOne = true;
      else if (found.named || sample.bytes.length <= skipsOverBytes) yield* examine(sample);
      return true;
    },
  });
  return { isCut: left.length > 0, isWhole: left.length === 0 && !missedOne };
}

function* globHints(probe: Probe, { matches }: Findings): Steps<string[]> {
  const { filters } = probe.job.walk;
  if (!("include" in filters)) return [];
  const { hint, isCut } = yield* nearPaths(filters, probe, pathsOf(matches));
  return [...hint ? [hint] : [], ...isCut ? [BUDGET_ENDED] : []];
}

function* filterHints(filterNames: string, pattern: PatternSpec, probe: Probe, findings: Findings): Steps<string[]> {
  const near = (yield* globHints(probe, findings)).filter((hint) => hint !== BUDGET_ENDED);
  const { filters, starts } = probe.job.walk;
  // The request's exclusions still apply, unless they are its only filters.
  const keepsExclude = "include" in filters && filters.exclude.length > 0 &&
    filters.include.length + filters.types.length > 0;
  const walk = { ...probe.job.walk, filters: { include: [], exclude: keepsExclude ? filters.exclude : [], types: [] } };
  const test = probe.testOf({ pattern });
  const paths: string[] = [];
  const { isWhole } = yield* readAll(walk, probe, function* (sample) {
    if ((yield* test(sample)) === "text") paths.push(sample.shown);
  });
  const change = keepsExclude ? "with only the exclusions" : "without that";
  const instead = paths.length > 0 ? `; ${change}, ${isWhole ? "" : "at least "}${matchIn(paths)}` : "";
  const where = starts.every(({ shown }) => shown !== "") ? ` in ${NameList.of(starts.map(({ shown }) => shown))}` : "";
  const which = findings.matches.length > 0 ? "only skipped files" : "no file";
  return [`${filterNames} selected ${which}${where}, so nothing was searched${instead}`, ...near];
}

/** Tests a file whose lines end in CR alone. Redacted files are skipped, since their line numbers would shift. */
function withCrAsLineEnd(test: FileTest): FileTest {
  return function* (sample) {
    const { bytes, redactor } = sample;
    const end = bytes.findIndex((byte) => byte === CR || byte === LF);
    if (redactor || bytes[end] !== CR || bytes[end + 1] === LF) return undefined;
    return yield* test({ ...sample, bytes: bytes.map((byte) => byte === CR ? LF : byte) });
  };
}

interface PatternProbeOptions {
  probe: Probe;
  wording: HintWording;
  unsearchable: Unsearchable;
  /** Whether the unchanged pattern matches a skipped file, which already explains the miss. */
  isExplained: boolean;
  hadPipe: boolean | undefined;
}

function* patternHints(
  spec: PatternSpec,
  { probe, wording, unsearchable, isExplained, hadPipe }: PatternProbeOptions,
): Steps<string[]> {
  // A file that was skipped for its size may match as it is, and is no near miss.
  const limits = { maxFileBytes: probe.job.scan?.maxFileBytes, maxShownBytes: probe.job.scan?.maxShownBytes };
  const trials = variantsOf(spec, wording).map(({ pattern, ...variant }) => (
    { ...variant, test: probe.testOf({ ...limits, pattern }), paths: [] as string[] }
  ));
  if (probe.job.scan?.encoding) {
    trials.push({ advice: "read as UTF-8", test: probe.testOf({ pattern: spec, encoding: undefined }), paths: [] });
  }
  if (spec.wholeLine || (!spec.fixed && spec.patterns.some((pattern) => ANCHOR.test(pattern)))) {
    const test = withCrAsLineEnd(probe.testOf({ ...limits, pattern: spec }));
    trials.push({ advice: "without anchors, since lines end in CR alone", test, paths: [] });
  }
  const names = isExplained ? undefined : NearNames.of(spec);
  const testNames = names && probe.testOf({ pattern: names.pattern });
  const { isWhole, isCut } = yield* readAll(probe.job.walk, probe, function* (sample) {
    unsearchable.noteEncoding(sample);
    unsearchable.notePointer(sample);
    for (const { test, paths } of trials) if ((yield* test(sample)) === "text") paths.push(sample.shown);
    if (testNames) yield* testNames(sample, names);
  });
  const isSure = isWhole && !hadPipe;
  const hints = trials.flatMap(({ advice, paths, isLikely, isLastResort }, at) => {
    if (isLastResort && trials.slice(0, at).some(({ paths }) => paths.length > 0)) return [];
    if (paths.length > 0) return `${advice}, ${isSure ? "" : "at least "}${matchIn(paths)}`;
    return isLikely && !isSure ? `${advice}, it may match` : [];
  });
  if (trials.some(({ paths }) => paths.length > 0)) return hints;
  const cut = unsearchable.checksEncoding ? `${BUDGET_ENDED} and other encodings` : BUDGET_ENDED;
  return [...hints, ...names?.nearest ? [`the nearest name is ${names.nearest}`] : [], ...isCut ? [cut] : []];
}
