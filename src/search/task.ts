// Runs a job's tasks on one thread. A task walks a few ranges, and lists or scans their files.
import type { DiskReader, FileRun } from "../fs/disk.ts";
import type { Entry, FileSystem } from "../fs/file_system.ts";
import { threadDisk } from "../fs/thread_disk.ts";
import type { FileRules } from "../redact/file_rules.ts";
import { RuleLookup } from "../redact/lookup.ts";
import { hasBinaryName } from "../scan/binary.ts";
import type { Deadline } from "../util/deadline.ts";
import { DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { addTo, countOmissions, isAlwaysReported, type Omission } from "../walk/omission.ts";
import type { Place } from "../walk/plan.ts";
import { stepsOf, type Visit, type Visitor, type WalkedFile, Walker, type WalkRange } from "../walk/walker.ts";
import { BatchBuilder } from "./batch_builder.ts";
import { MAX_REPORTED_OMISSIONS } from "./coverage.ts";
import { FileSearcher } from "./file_searcher.ts";
import type { CandidateFilter } from "./filter/filter.ts";
import type { FileIndexer, IndexHooks } from "./index_hooks.ts";
import { type ItemFile, type Tally, visitItems } from "./items.ts";
import { type Job, NO_BOUNDS, type Task, type TaskQuota, type TaskResult, type WorkRange } from "./job.ts";
import type { Batch, Listed, Report } from "./report.ts";

/** Ruling a file out is so fast that reading the clock after each one would be measurable. */
const RULED_OUT_PER_CLOCK = 32;

export class TaskRunner implements Visitor {
  readonly skims: boolean;
  readonly #job: Job;
  readonly #disk: DiskReader | undefined;
  readonly #fileSystem: FileSystem;
  readonly #filter: CandidateFilter | undefined;
  readonly #builder: FileIndexer | undefined;
  readonly #batch = new BatchBuilder();
  readonly #searcher: FileSearcher | undefined;
  readonly #rules: RuleLookup | undefined;
  #walker: Walker | undefined;
  #quota: TaskQuota = { ...NO_BOUNDS, reportedOmissions: undefined };
  #endMs = 0;
  #entriesLeft = 0;
  #ruledOutInRow = 0;

  /** A job on the disk opens its own reader. Without a `filter`, it uses the index's, if there is one. */
  constructor(
    job: Job,
    fileSystem: FileSystem,
    { filter, hooks }: { filter?: CandidateFilter; hooks?: IndexHooks } = {},
  ) {
    const { walk, scan, tuning, index, redaction } = job;
    const use = { direct: tuning.directDisk, cached: index !== undefined, follows: walk.follows };
    const disk = walk.onDisk ? threadDisk(use) : undefined;
    this.#job = job;
    this.#disk = disk;
    this.#fileSystem = disk ?? fileSystem;
    this.#filter = filter ?? (disk && index && scan && hooks?.filter(index, disk));
    this.#builder = disk && job.buildsIndex ? hooks?.indexer(disk, tuning.chunkBytes) : undefined;
    this.#searcher = scan && new FileSearcher(job, scan, this.#fileSystem, this.#batch, this);
    this.#rules = redaction && new RuleLookup(redaction, fileSystem, walk.follows !== undefined);
    this.skims = disk?.skim !== undefined && !this.#filter && !this.#builder && !walk.follows &&
      job.skipsOverBytes === undefined && this.#searcher?.sieve !== undefined;
  }

  /** With `streams`, the caller drains reports at each pause, so a file's output has no size limit. */
  *run({ ranges, quota, maxMs }: Task, streams: boolean): Steps<TaskResult> {
    this.begin(quota, streams, maxMs);
    const left = yield* this.#visitRanges(ranges);
    return { batch: this.drain(), left, overflows: this.#searcher?.overflows ?? false };
  }

  *#visitRanges(ranges: WorkRange[]): Steps<WorkRange[]> {
    if (ranges.every((range) => "start" in range)) return yield* this.walk(ranges);
    const items = yield* visitItems(ranges.flatMap((range) => "items" in range ? range.items : []), this);
    return items.length > 0 ? [{ items }] : [];
  }

  walk(ranges: WalkRange[]): Steps<WalkRange[]> {
    return (this.#walker ??= new Walker(this.#job.walk, this.#fileSystem)).walk(ranges, this);
  }

  /** Starts a task whose files the caller visits itself. */
  begin(quota: TaskQuota, streams: boolean, maxMs = Infinity): void {
    this.#quota = { ...quota, reportedOmissions: quota.reportedOmissions && { ...quota.reportedOmissions } };
    this.#searcher?.begin(this.#quota, streams);
    this.#endMs = performance.now() + Math.min(this.#job.tuning.taskMs, maxMs);
    this.#entriesLeft = this.#job.tuning.taskEntries;
  }

  drain(): Batch {
    return this.#batch.drain();
  }

  /** Runs the steps, yielding the reports so far at each pause. Returns their result, or undefined if cancelled. */
  async *stream<Result>(deadline: Deadline, steps: Steps<Result>): AsyncGenerator<Batch, Result | undefined> {
    const driven = deadline.drive(steps);
    try {
      while (true) {
        const step = await driven.next();
        if (step.done) return step.value;
        yield this.drain();
      }
    } finally {
      await driven.return(undefined);
    }
  }

  release(): void {
    this.#disk?.release();
    this.#builder?.release();
    this.#searcher?.release();
  }

  hasEnough(): boolean {
    this.#entriesLeft--;
    if (this.#entriesLeft <= 0 || this.#quota.count <= 0) return true;
    if (this.#batch.bytes > this.#job.tuning.taskOutputBytes) return true;
    return this.#ruledOutInRow % RULED_OUT_PER_CLOCK === 0 && performance.now() >= this.#endMs;
  }

  file(found: WalkedFile): Visit {
    const { skipsOverBytes } = this.#job;
    if (this.#builder) return this.#builder.file(found, this.#batch);
    return skipsOverBytes === undefined || found.named ? this.#visit(found) : this.#visitUpTo(skipsOverBytes, found);
  }

  maySkim(folder: string, name: string): boolean {
    return !hasBinaryName(name) && (this.#rules?.isClear(folder, name) ?? true);
  }

  skim({ real, shown }: Place, run: FileRun): Visit | undefined {
    const searcher = this.#searcher;
    const sieve = searcher?.sieve;
    const { entries, next: first } = run;
    const file = sieve && this.#disk?.skim?.(real, run, sieve);
    const end = run.next + (file ? 1 : 0);
    this.#batch.reached += end - first;
    this.#entriesLeft -= run.next - first;
    for (let at = first; at < end && this.#job.details?.unmatched; at++) {
      this.#batch.add({ kind: "listed", path: shown + entries[at] });
    }
    const name = entries[run.next];
    return file && searcher?.searchOpen({ folder: real, name, shown: shown + name, named: false }, file);
  }

  listed(folder: string, listing: Entry[]): void {
    this.#rules?.noteListing(folder, listing);
  }

  folder({ shown }: Place): void {
    this.#ruledOutInRow = 0;
    if (this.#job.details?.folders) this.#batch.add({ kind: "folder", path: shown });
  }

  omitted({ shown, real }: Place, why: Omission, entry: Entry): void {
    countOmissions(this.#batch.account, why.cause);
    if (why.cause !== "filtered") this.passOn({ kind: "omitted", path: shown, real, why, entry });
  }

  filtered(count: number): void {
    countOmissions(this.#batch.account, "filtered", count);
  }

  unreadable(shown: string, cause: string): void {
    this.#batch.add({ kind: "skipped", path: shown, cause });
  }

  passOn(report: Report | Tally): void {
    if (report.kind === "tally") {
      this.#batch.reached += report.passed;
      if (report.account) addTo(this.#batch.account, report.account);
      return;
    }
    if (report.kind === "omitted" && !isAlwaysReported(report.why.cause)) {
      const { reportedOmissions } = this.#quota;
      if (!reportedOmissions || countOmissions(reportedOmissions, report.why.cause) > MAX_REPORTED_OMISSIONS) return;
    }
    this.#batch.add(report);
  }

  *#visitUpTo(maxBytes: number, found: WalkedFile): Steps<boolean> {
    const size = yield* wait(this.#fileSystem.sizeOf(found.folder + found.name));
    if (size === undefined || size <= maxBytes) return yield* stepsOf(this.#visit(found));
    this.#batch.add({ kind: "oversized", path: found.shown });
    return true;
  }

  #visit(found: WalkedFile): Visit {
    this.#batch.reached++;
    if (this.#job.details?.unmatched) this.#batch.add({ kind: "listed", path: found.shown });
    return this.#searcher ? this.#search(found, this.#searcher) : this.#list(found);
  }

  #list({ folder, name, shown, named }: WalkedFile): Visit {
    const { details } = this.#job;
    const report: Listed = { kind: "listed", path: shown };
    if (details?.realPaths) Object.assign(report, { real: folder + name, named });
    if (details?.times) return this.#listWithTime(report, folder + name);
    this.#batch.add(report);
    return true;
  }

  *#listWithTime(report: Listed, real: string): Steps<boolean> {
    report.modifiedMs = yield* wait(this.#fileSystem.modifiedMs(real));
    this.#batch.add(report);
    return true;
  }

  #search(found: ItemFile, searcher: FileSearcher): Visit {
    if (searcher.omitsByName(found)) return true;
    const lookup = this.#rules;
    if (lookup && !lookup.isClear(found.folder, found.name)) return this.#searchUnder(lookup, found, searcher);
    return this.#isRuledOut(found) || searcher.search(found);
  }

  *#searchUnder(lookup: RuleLookup, found: ItemFile, searcher: FileSearcher): Steps<boolean> {
    let rules: FileRules | undefined;
    try {
      rules = yield* lookup.rulesOf(found.folder + found.name);
    } catch (error) {
      if (!(error instanceof DowseError)) throw error;
      // Report instead of throwing: tasks run ahead of the caller, which may stop before it reaches this file.
      this.#batch.add({ kind: "denied", path: found.shown, message: error.message });
      this.#quota.count = 0;
      return true;
    }
    if (!rules) return this.#isRuledOut(found) || (yield* stepsOf(searcher.search(found)));
    // A redacted file gets a notice even without a match, and only its contents show whether a file holds a key.
    if (!rules.isRuled || rules.isRecorded || !this.#isRuledOut(found)) {
      return yield* searcher.searchUnder(rules, found);
    }
    searcher.noteRedacted(found);
    return true;
  }

  /** A named file is always opened, since it produces a notice if it is binary. */
  #isRuledOut({ folder, name, named }: ItemFile): boolean {
    const isRuledOut = !named && this.#filter?.rulesOut(folder, name) === true;
    this.#ruledOutInRow = isRuledOut ? this.#ruledOutInRow + 1 : 0;
    return isRuledOut;
  }
}
