// The hints after no match.
import type { PatternSpec } from "../../pattern/compile.ts";
import { isBinary, isSkippedByName } from "../../scan/binary.ts";
import { AS_TEXT } from "../../scan/plan.ts";
import { decodeExactUtf8, toByteString } from "../../util/bytes.ts";
import { bomAt } from "../../util/encoding.ts";
import { groupedBy } from "../../util/groups.ts";
import type { Steps } from "../../util/steps.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import { checkoutHints } from "./checkout.ts";
import { type EndedSearch, pathsOf, reasonOf, uncheckedHint } from "./hints.ts";
import { NearNames } from "./near_names.ts";
import { nearPaths } from "./near_paths.ts";
import { MEANT_AS_OR, variantsOf } from "./near_patterns.ts";
import { type Findings, OmittedProbe } from "./omitted.ts";
import { Probe, type Sample } from "./probe.ts";
import { countedNames, FIELDS, type HintWording, matchIn } from "./wording.ts";

/** Skipped files get a row for each reason. Where there are more, the last row takes all the rest. */
const MAX_REASONS = 4;
const BEYOND_ASCII = /[^\0-\x7f]|\\[pu]|\\x[{89a-f]/i;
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
    const options = { onlySurprising: false, inspect: (sample: Sample) => unsearchable.noteEncoding(sample) };
    const findings = yield* new OmittedProbe(probe, options).run(coverage);
    probe.addHalfBudget();
    const requestHints = !job.scan
      ? yield* globHints(probe, findings)
      : filterNames && coverage.filesSearched === 0
      ? yield* filterHints(filterNames, job.scan.pattern, probe, findings)
      : yield* patternHints(job.scan.pattern, {
        probe,
        wording,
        unsearchable,
        isExplained: findings.matches.length > 0,
      });
    return [
      ...requestHints,
      ...omittedHints(findings, probe, wording),
      ...unsearchable.hints(wording),
      ...checkoutHints(job.walk),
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

/** The files whose text a search cannot match, though it reads them. */
class Unsearchable {
  readonly checksEncoding: boolean;
  readonly #notUtf8: string[] = [];
  readonly #pointers: string[] = [];

  constructor(pattern: PatternSpec | undefined) {
    this.checksEncoding = pattern?.patterns.some((text) => BEYOND_ASCII.test(text)) ?? false;
  }

  noteEncoding({ bytes, name, shown }: Sample): void {
    if (!this.checksEncoding || bomAt(bytes, 0, bytes.length) || decodeExactUtf8(bytes) !== undefined) return;
    if (!isBinary(name, bytes) && !bytes.some((byte) => byte < FIRST_IN_TEXT)) this.#notUtf8.push(shown);
  }

  notePointer({ bytes, shown }: Sample): void {
    if (bytes.length < LFS_POINTER.maxBytes && toByteString(bytes).startsWith(LFS_POINTER.start)) {
      this.#pointers.push(shown);
    }
  }

  hints({ encoding }: HintWording): string[] {
    const remedy = encoding ? `set ${encoding}, such as latin1 or shift_jis` : "only their ASCII can match";
    const notUtf8 = `${countedNames(this.#notUtf8, "file is not UTF-8", "files are not UTF-8")}; ${remedy}`;
    const pointers = `${countedNames(this.#pointers, "Git LFS pointer", "Git LFS pointers")}: no content to search`;
    return [...this.#notUtf8.length > 0 ? [notUtf8] : [], ...this.#pointers.length > 0 ? [pointers] : []];
  }
}

/** Shows `examine` each text file of a walk. False if the budget ended first. */
function* readAll(walk: WalkPlan, probe: Probe, examine: (sample: Sample) => Steps): Steps<boolean> {
  const left = yield* probe.walk(walk, {
    *file(found) {
      if (!found.named && isSkippedByName(AS_TEXT.binary.walked, found.name)) return true;
      const sample = yield* probe.read(found, walk);
      if (sample) yield* examine(sample);
      return true;
    },
  });
  return left.length === 0;
}

function* globHints(probe: Probe, { matches }: Findings): Steps<string[]> {
  const { filters } = probe.job.walk;
  if (!("include" in filters)) return [];
  const { hint, isCut } = yield* nearPaths(filters, probe, pathsOf(matches));
  return hint ? [hint] : isCut ? [BUDGET_ENDED] : [];
}

function* filterHints(filterNames: string, pattern: PatternSpec, probe: Probe, findings: Findings): Steps<string[]> {
  const near = (yield* globHints(probe, findings)).filter((hint) => hint !== BUDGET_ENDED);
  const walk = { ...probe.job.walk, filters: { include: [], exclude: [], types: [] } };
  const test = probe.testOf({ pattern });
  const paths: string[] = [];
  const isWhole = yield* readAll(walk, probe, function* (sample) {
    if ((yield* test(sample)) === "text") paths.push(sample.shown);
  });
  const instead = paths.length > 0 ? `; without that, ${isWhole ? "" : "at least "}${matchIn(paths)}` : "";
  return [`${filterNames} selected no file, so nothing was searched${instead}`, ...near];
}

interface PatternProbeOptions {
  probe: Probe;
  wording: HintWording;
  unsearchable: Unsearchable;
  /** The pattern as it is matches a file that was left out. */
  isExplained: boolean;
}

function* patternHints(
  spec: PatternSpec,
  { probe, wording, unsearchable, isExplained }: PatternProbeOptions,
): Steps<string[]> {
  // A file that was skipped for its size may match as it is, and is no near miss.
  const limits = { maxFileBytes: probe.job.scan?.maxFileBytes, maxShownBytes: probe.job.scan?.maxShownBytes };
  const trials = variantsOf(spec, wording).map(({ pattern, ...variant }) => (
    { ...variant, test: probe.testOf({ ...limits, pattern }), paths: [] as string[] }
  ));
  if (probe.job.scan?.encoding) {
    trials.push({ advice: "read as UTF-8", test: probe.testOf({ pattern: spec, encoding: undefined }), paths: [] });
  }
  const names = isExplained ? undefined : NearNames.of(spec);
  const testNames = names && probe.testOf({ pattern: names.pattern });
  const isWhole = yield* readAll(probe.job.walk, probe, function* (sample) {
    unsearchable.noteEncoding(sample);
    unsearchable.notePointer(sample);
    for (const { test, paths } of trials) if ((yield* test(sample)) === "text") paths.push(sample.shown);
    if (testNames) yield* testNames(sample, names);
  });
  const hints = trials.flatMap(({ advice, paths, widensLast }, at) => {
    if (widensLast && trials[at - 1]?.paths.length > 0) return [];
    if (paths.length > 0) return `${advice}, ${isWhole ? "" : "at least "}${matchIn(paths)}`;
    return !isWhole && advice === MEANT_AS_OR ? `${advice}, it may match` : [];
  });
  if (hints.length > 0) return hints;
  const cut = unsearchable.checksEncoding ? `${BUDGET_ENDED} and other encodings` : BUDGET_ENDED;
  return [...names?.nearest ? [`the nearest name is ${names.nearest}`] : [], ...isWhole ? [] : [cut]];
}
