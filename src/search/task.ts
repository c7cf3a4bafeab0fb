// Does one task after another of a job, on whichever thread: walks a few ranges, and lists or scans their files.
import type { DiskReader } from "../fs/disk.ts";
import type { Entry, FileSystem, OpenFile } from "../fs/file_system.ts";
import { threadDisk } from "../fs/thread_disk.ts";
import { TermCounter } from "../rank/term_counter.ts";
import { redactorFor } from "../redact/lookup.ts";
import type { Redactor } from "../redact/redactor.ts";
import { isSkippedByName } from "../scan/binary.ts";
import type { LineBuffer } from "../scan/line_buffer.ts";
import type { ScanPlan } from "../scan/plan.ts";
import { FileScan, Scanner, type Target } from "../scan/scanner.ts";
import type { Deadline } from "../util/deadline.ts";
import { causeOf, codeOf } from "../util/errors.ts";
import { type Awaitable, type Steps, wait } from "../util/steps.ts";
import { addTo, groupOf, type Omission } from "../walk/omission.ts";
import type { Place } from "../walk/plan.ts";
import {
  causeOfUnreadable,
  type FoundFile,
  stepsOf,
  type Visit,
  type Visitor,
  Walker,
  type WalkRange,
} from "../walk/walker.ts";
import { BatchBuilder, FileSink } from "./batch_builder.ts";
import type { CandidateFilter } from "./filter/filter.ts";
import { FilterBuilder } from "./index/builder.ts";
import { openWithGaps } from "./index/gaps.ts";
import { stampFilter } from "./index/stamp_filter.ts";
import { type ItemFile, type Tally, visitItems } from "./items.ts";
import {
  type Job,
  NO_BOUNDS,
  NO_OMISSIONS,
  type Task,
  type TaskQuota,
  type TaskResult,
  type WorkRange,
} from "./job.ts";
import type { Batch, Listed, Report } from "./report.ts";

/** Ruling a file out is so quick that reading the clock after each would show. */
const SKIPS_BETWEEN_CLOCKS = 32;

/** Any other error is a fault of ours, which must not pass for an unreadable file. */
function ofSystem(error: unknown): unknown {
  if (codeOf(error) === undefined) throw error;
  return error;
}

export class TaskRunner implements Visitor {
  readonly #job: Job;
  readonly #disk: DiskReader | undefined;
  readonly #fileSystem: FileSystem;
  readonly #filter: CandidateFilter | undefined;
  readonly #builder: FilterBuilder | undefined;
  readonly #batch = new BatchBuilder();
  readonly #counter: TermCounter | undefined;
  #walker: Walker | undefined;
  #scanner: Scanner | undefined;
  #quota: TaskQuota = { ...NO_BOUNDS, omissions: NO_OMISSIONS };
  #streams = false;
  #overflows = false;
  #endMs = 0;
  #entriesLeft = 0;
  /** How many files in a row the filter has ruled out. */
  #skippedFiles = 0;

  /** A job on the disk reads it in its own way, and with no other filter asks its index. */
  constructor(job: Job, fileSystem: FileSystem, filter?: CandidateFilter) {
    const { walk, scan, tuning, index } = job;
    const use = { direct: tuning.directDisk, cached: index !== undefined, follows: walk.follows };
    const disk = walk.onDisk ? threadDisk(use) : undefined;
    this.#job = job;
    this.#disk = disk;
    this.#fileSystem = disk ?? fileSystem;
    this.#filter = filter ?? (disk && index && scan && stampFilter(index, disk));
    this.#builder = disk && job.buildsIndex ? new FilterBuilder(disk, tuning.chunkBytes) : undefined;
    this.#counter = job.terms && new TermCounter(job.terms);
  }

  /** With `streams`, the caller drains the reports at pauses, so that no file's are too many. */
  *run({ ranges, quota }: Task, streams: boolean): Steps<TaskResult> {
    this.begin(quota, streams);
    const left = yield* this.#visitRanges(ranges);
    return { batch: this.drain(), left, overflows: this.#overflows };
  }

  *#visitRanges(ranges: WorkRange[]): Steps<WorkRange[]> {
    if (ranges.every((range) => "start" in range)) return yield* this.walk(ranges);
    const items = yield* visitItems(ranges.flatMap((range) => "items" in range ? range.items : []), this);
    return items.length > 0 ? [{ items }] : [];
  }

  walk(ranges: WalkRange[]): Steps<WalkRange[]> {
    return (this.#walker ??= new Walker(this.#job.walk, this.#fileSystem)).walk(ranges, this);
  }

  /** Readies it for files that the caller visits itself. */
  begin(quota: TaskQuota, streams: boolean): void {
    this.#quota = { ...quota, omissions: { ...quota.omissions } };
    this.#streams = streams;
    this.#overflows = false;
    this.#endMs = performance.now() + this.#job.tuning.taskMs;
    this.#entriesLeft = this.#job.tuning.taskEntries;
  }

  /** Takes all that has been found so far. */
  drain(): Batch {
    return this.#batch.drain();
  }

  /** Runs its steps, giving what they have found at each pause. Returns their result, or nothing if stopped. */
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
    this.#scanner?.release();
    this.#scanner = undefined;
  }

  hasEnough(): boolean {
    this.#entriesLeft--;
    if (this.#entriesLeft <= 0 || this.#quota.count <= 0) return true;
    if (this.#batch.bytes > this.#job.tuning.taskOutputBytes) return true;
    return this.#skippedFiles % SKIPS_BETWEEN_CLOCKS === 0 && performance.now() >= this.#endMs;
  }

  file(found: FoundFile): Visit {
    const { skipsOverBytes } = this.#job;
    if (this.#builder) return this.#builder.file(found, this.#batch);
    return skipsOverBytes === undefined || found.named ? this.#visit(found) : this.#visitUpTo(skipsOverBytes, found);
  }

  folder({ shown }: Place): void {
    this.#skippedFiles = 0;
    if (this.#job.details?.folders) this.#batch.add({ kind: "folder", path: shown });
  }

  omitted({ shown, real }: Place, why: Omission, entry: Entry): void {
    const { account } = this.#batch;
    account[why.cause] = (account[why.cause] ?? 0) + 1;
    if (why.cause !== "filtered") this.passOn({ kind: "omitted", path: shown, real, why, entry });
  }

  filtered(count: number): void {
    const { account } = this.#batch;
    account.filtered = (account.filtered ?? 0) + count;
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
    if (report.kind === "omitted") {
      const { omissions } = this.#quota;
      const group = groupOf(report.why.cause);
      if (omissions[group] <= 0) return;
      omissions[group]--;
    }
    this.#batch.add(report);
  }

  *#visitUpTo(maxBytes: number, found: FoundFile): Steps<boolean> {
    const size = yield* wait(this.#fileSystem.sizeOf(found.folder + found.name));
    if (size === undefined || size <= maxBytes) return yield* stepsOf(this.#visit(found));
    this.#batch.add({ kind: "oversized", path: found.shown });
    return true;
  }

  #visit(found: FoundFile): Visit {
    const { scan } = this.#job;
    this.#batch.reached++;
    if (!scan) return this.#list(found);
    if (found.named || !isSkippedByName(scan.binary.walked, found.name)) return this.#open(found, scan);
    this.#omitBinary(found);
    return true;
  }

  #omitBinary({ folder, name, shown }: FoundFile): void {
    this.omitted({ real: folder + name, shown }, { cause: "binary" }, name);
  }

  #list({ folder, name, shown, named }: FoundFile): Visit {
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

  #open(found: ItemFile, plan: ScanPlan): Visit {
    const { redaction } = this.#job;
    const redactor = redaction && redactorFor(redaction, found.folder + found.name);
    // A redacted file earns a notice, match or not, and so does a named one that is binary.
    if (!redactor && !found.named && this.#filter?.rulesOut(found.folder, found.name)) {
      this.#skippedFiles++;
      return true;
    }
    this.#skippedFiles = 0;
    this.#scanner ??= new Scanner(plan, this.#job.tuning);
    const scanner = this.#scanner;
    let opening: Awaitable<OpenFile>;
    try {
      const { folder, name, gaps } = found;
      // Context may lie in a gap, and so would part of a content that is kept.
      const skipsGaps = gaps && !redactor && plan.before + plan.after === 0 &&
        (gaps.blocks.at(-1)?.end ?? 0) > this.#quota.keepBytes;
      opening = skipsGaps ? openWithGaps(folder, name, gaps) : this.#fileSystem.open(folder, name);
    } catch (error) {
      return this.#skip(found, error);
    }
    if (opening instanceof Promise) return this.#whenOpen(found, opening, scanner, redactor);
    return this.#read(found, opening, scanner, redactor);
  }

  *#whenOpen(found: FoundFile, opening: Promise<OpenFile>, scanner: Scanner, redactor?: Redactor): Steps<boolean> {
    let file: OpenFile;
    try {
      file = yield* wait(opening);
    } catch (error) {
      return this.#skip(found, error);
    }
    return yield* stepsOf(this.#read(found, file, scanner, redactor));
  }

  #skip({ shown }: FoundFile, error: unknown): true {
    this.unreadable(shown, causeOfUnreadable(shown, error));
    return true;
  }

  #read(found: FoundFile, file: OpenFile, scanner: Scanner, redactor?: Redactor): Visit {
    try {
      const buffer = scanner.begin(file, found.named, redactor !== undefined);
      if (buffer) return this.#scan(found, scanner, buffer, { file, name: found.name, named: found.named, redactor });
    } catch (error) {
      file.close();
      return this.#skip(found, ofSystem(error));
    }
    file.close();
    if (redactor) this.#batch.add({ kind: "redacted", path: found.shown });
    return true;
  }

  *#scan(found: FoundFile, scanner: Scanner, buffer: LineBuffer, target: Target): Steps<boolean> {
    const batch = this.#batch;
    const file = { path: found.shown, real: found.folder + found.name, reportsReal: !!this.#job.details?.realPaths };
    const sink = new FileSink(batch, file, this.#quota, this.#counter);
    const scan = new FileScan(scanner, buffer, target, sink);
    let fault: string | undefined;
    // It stays there if the scan is stopped, so that what it has found can still be drained.
    batch.sink = sink;
    try {
      for (const pause of scan.run()) {
        if (this.#isOverflowing) break;
        yield pause;
      }
    } catch (error) {
      fault = causeOf(ofSystem(error));
    } finally {
      target.file.close();
    }
    batch.sink = undefined;
    if (this.#isOverflowing) {
      batch.reached--;
      this.#overflows = true;
      return false;
    }
    this.#reportScan(found, scan, sink, fault ?? scan.skipped);
    if (target.redactor && (found.named || !scan.binary.isBinary)) batch.add({ kind: "redacted", path: found.shown });
    return true;
  }

  get #isOverflowing(): boolean {
    return !this.#streams && this.#batch.bytes > 2 * this.#job.tuning.taskOutputBytes;
  }

  #reportScan(found: FoundFile, scan: FileScan, sink: FileSink, fault: string | undefined): void {
    const { count, occurrences, bytes } = scan.totals;
    const { isBinary, nulAt, searchedFile } = scan.binary;
    if (isBinary && !found.named && count === 0) this.#omitBinary(found);
    if (searchedFile) this.#batch.add({ kind: "binary", path: found.shown, matches: count > 0, ...searchedFile });
    if (count > 0 || (this.#job.scan?.reports && !scan.skipped)) {
      sink.reportEnd(count, {
        isBinary,
        named: found.named,
        nulAt,
        occurrences,
        bytes,
        termCounts: this.#counter?.take(),
      });
    }
    if (fault !== undefined) this.unreadable(found.shown, fault);
    if (scan.isPartial) this.#batch.add({ kind: "partial", path: found.shown });
    this.#quota.hits -= sink.reportedHits;
    // A binary file is one result however often it matches.
    this.#quota.count -= isBinary ? Math.min(count, 1) : count;
  }
}
