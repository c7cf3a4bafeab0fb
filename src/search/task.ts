// Does one task after another of a job, on whichever thread: walks a few ranges, and lists or scans their files.
import { causeOf, codeOf } from "../util/errors.ts";
import type { Spans } from "../pattern/spans.ts";
import { hasBinaryName } from "../scan/binary.ts";
import type { LineBuffer } from "../scan/line_buffer.ts";
import type { FileScan } from "../scan/file_scan.ts";
import type { Hit } from "../scan/text_rows.ts";
import { Scanner } from "../scan/scanner.ts";
import type { Redactor } from "../redact/redactor.ts";
import { type FileSystem, type OpenFile, splitPath } from "../fs/file_system.ts";
import { type Awaitable, type Steps, wait } from "../util/steps.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Place } from "../walk/plan.ts";
import { causeOfUnreadable, type FoundFile, type Visitor, Walker } from "../walk/walker.ts";
import { type DiskAccess, diskAccess } from "./disk_access.ts";
import { type Screen, screenFor } from "./filter/index_filter.ts";
import { type Batch, type Finding, type Job, NO_BOUNDS, type Outcome, type Quota, type Task } from "./job.ts";
import { redactorFor } from "../redact/plan.ts";

export const TOO_LARGE = "over --max-filesize";
const ROW_OVERHEAD_BYTES = 64;
/** Ruling a file out is so quick that reading the clock after each would show. */
const SPARED_BETWEEN_CLOCKS = 32;

function bytesOf({ text, before = [], after = [], spans = [] }: Hit & { spans?: Spans }): number {
  let bytes = ROW_OVERHEAD_BYTES + text.length + 8 * spans.length;
  for (const lines of [before, after]) for (const line of lines) bytes += ROW_OVERHEAD_BYTES + line.text.length;
  return bytes;
}

/** Any other error is a fault of ours, which must not pass for an unreadable file. */
function ofSystem(error: unknown): unknown {
  if (codeOf(error) === undefined) throw error;
  return error;
}

interface Begun {
  scanner: Scanner;
  buffer: LineBuffer;
  file: OpenFile;
  redactor: Redactor | undefined;
}

export class TaskRunner implements Visitor {
  readonly #job: Job;
  readonly #fileSystem: FileSystem;
  readonly #access: DiskAccess | undefined;
  readonly #screen: Screen | undefined;
  readonly #walker: Walker;
  #scanner: Scanner | undefined;
  #batch: Batch = { findings: [], reached: 0, bytes: 0 };
  #quota: Quota = NO_BOUNDS;
  #streams = false;
  #heavy = false;
  #endMs = 0;
  #entriesLeft = 0;
  /** How many files in a row the index has ruled out. */
  #sparedFiles = 0;
  /** The file under way: its hits not yet in a finding, and how many are. */
  #path = "";
  #current: { real: string; scan: FileScan } | undefined;
  #hits: Hit[] = [];
  #hitsTold = 0;

  constructor(job: Job, fileSystem: FileSystem) {
    this.#job = job;
    this.#access = job.walk.onDisk ? diskAccess(job) : undefined;
    this.#fileSystem = this.#access?.fileSystem ?? fileSystem;
    this.#screen = job.index && job.scan && screenFor(job.scan, job.index, this.#access!.stamp);
    this.#walker = new Walker(job.walk, this.#fileSystem);
  }

  /** With `streams`, the caller drains the findings at pauses, so that no file is too heavy. */
  *run({ ranges, quota }: Task, streams: boolean): Steps<Outcome> {
    this.begin(quota, streams);
    const left = yield* this.#walker.walk(ranges, this);
    return { batch: this.drain(), left, heavy: this.#heavy };
  }

  /** Readies it for files that the caller hands to `listed`. */
  begin(quota: Quota, streams: boolean): void {
    this.#quota = { ...quota };
    this.#streams = streams;
    this.#heavy = false;
    this.#endMs = performance.now() + this.#job.tuning.taskMs;
    this.#entriesLeft = this.#job.tuning.taskEntries;
  }

  /** Takes all that has been found so far. */
  drain(): Batch {
    if (this.#hits.length > 0) {
      this.#tellOfCurrent({ path: this.#path, reached: 0, count: this.#hits.length, hits: this.#hits, goesOn: true });
      this.#hitsTold += this.#hits.length;
      this.#hits = [];
    }
    const batch = this.#batch;
    this.#batch = { findings: [], reached: 0, bytes: 0 };
    return batch;
  }

  /** Runs its steps, giving what they have found at each breath. Returns their result, or nothing if stopped. */
  async *drained<Result>(deadline: Deadline, steps: Steps<Result>): AsyncGenerator<Batch, Result | undefined> {
    const paced = deadline.drive(steps);
    try {
      for (let step = await paced.next();; step = await paced.next()) {
        if (step.done) return step.value;
        yield this.drain();
      }
    } finally {
      await paced.return(undefined);
    }
  }

  release(): void {
    this.#access?.release();
    this.#scanner?.release();
    this.#scanner = undefined;
  }

  hasEnough(): boolean {
    return --this.#entriesLeft <= 0 || this.#quota.count <= 0 || this.#batch.bytes > this.#job.tuning.taskOutputBytes ||
      (this.#sparedFiles % SPARED_BETWEEN_CLOCKS === 0 && performance.now() >= this.#endMs);
  }

  file(found: FoundFile): Steps<boolean> | boolean {
    const { skipsOverBytes } = this.#job;
    return skipsOverBytes === undefined || found.named ? this.#visit(found) : this.#visitUpTo(skipsOverBytes, found);
  }

  *#visitUpTo(maxBytes: number, found: FoundFile): Steps<boolean> {
    const size = yield* wait(this.#fileSystem.sizeOf(found.folder + found.name));
    if (size !== undefined && size > maxBytes) {
      this.unreadable(found.shown, TOO_LARGE);
      return true;
    }
    const visit = this.#visit(found);
    return typeof visit === "boolean" ? visit : yield* visit;
  }

  #visit(found: FoundFile): Steps<boolean> | boolean {
    const { scan } = this.#job;
    this.#batch.reached++;
    if (!scan) return this.#list(found);
    if (found.named || scan.raw || !hasBinaryName(found.name)) return this.#open(found);
    this.#omitBinary(found);
    return true;
  }

  /** Takes a finding of a job that only listed the files. */
  listed(finding: Finding, { isRuledOut }: { isRuledOut: boolean }): Steps<boolean> | boolean {
    const { path: shown, real, count, omitted, named = false } = finding;
    if (omitted) this.omitted({ shown, real: real! }, omitted);
    else if (count === 0) this.#tell(finding);
    else if (!isRuledOut || (this.#job.redaction && redactorFor(this.#job.redaction, real!))) {
      const [folder, name] = splitPath(real!);
      return this.file({ folder, name, shown, named });
    } else this.#batch.reached++;
    return true;
  }

  folder({ shown }: Place): void {
    this.#sparedFiles = 0;
    if (this.#job.tells?.folders) this.#tell({ path: shown, reached: 0, count: 0 });
  }

  omitted({ shown, real }: Place, why: Finding["omitted"]): void {
    if (this.#quota.omissions-- > 0) this.#tell({ path: shown, real, reached: 0, count: 0, omitted: why });
  }

  unreadable(shown: string, cause: string): void {
    this.#tell({ path: shown, reached: 0, count: 0, skipped: cause });
  }

  #tell(finding: Finding): void {
    const batch = this.#batch;
    finding.reached = batch.reached;
    batch.reached = 0;
    batch.bytes += ROW_OVERHEAD_BYTES + finding.path.length;
    batch.findings.push(finding);
  }

  #omitBinary({ folder, name, shown }: FoundFile): void {
    this.omitted({ real: folder + name, shown }, { binary: true });
  }

  #list({ folder, name, shown, named }: FoundFile): Steps<boolean> | boolean {
    const { tells } = this.#job;
    const finding: Finding = { path: shown, reached: 0, count: 1 };
    if (tells?.realPaths) finding.real = folder + name;
    if (tells?.realPaths && named) finding.named = true;
    if (tells?.times) return this.#tellWithTime(finding, folder + name);
    this.#tell(finding);
    return true;
  }

  *#tellWithTime(finding: Finding, real: string): Steps<boolean> {
    finding.modifiedMs = yield* wait(this.#fileSystem.modifiedMs(real));
    this.#tell(finding);
    return true;
  }

  readonly #emit = (hit: Hit): void => {
    this.#hits.push(hit);
    this.#batch.bytes += bytesOf(hit);
  };

  #open(found: FoundFile): Steps<boolean> | boolean {
    const { redaction } = this.#job;
    const isSpared = this.#screen?.(found.folder, found.name) &&
      !(redaction && redactorFor(redaction, found.folder + found.name));
    this.#sparedFiles = isSpared ? this.#sparedFiles + 1 : 0;
    if (isSpared) return true;
    let opening: Awaitable<OpenFile>;
    try {
      opening = this.#fileSystem.open(found.folder, found.name);
    } catch (error) {
      return this.#skip(found, error);
    }
    return opening instanceof Promise ? this.#await(found, opening) : this.#begin(found, opening);
  }

  *#await(found: FoundFile, opening: Promise<OpenFile>): Steps<boolean> {
    let file: OpenFile;
    try {
      file = yield* wait(opening);
    } catch (error) {
      return this.#skip(found, error);
    }
    const visit = this.#begin(found, file);
    return typeof visit === "boolean" ? visit : yield* visit;
  }

  #skip({ shown }: FoundFile, error: unknown): true {
    this.unreadable(shown, causeOfUnreadable(shown, error));
    return true;
  }

  #begin(found: FoundFile, file: OpenFile): Steps<boolean> | boolean {
    const { scan, tuning, redaction } = this.#job;
    const scanner = this.#scanner ??= new Scanner(scan!, tuning);
    let redactor: Redactor | undefined;
    try {
      redactor = redaction && redactorFor(redaction, found.folder + found.name);
      const buffer = scanner.begin(file);
      if (buffer) return this.#scan(found, { scanner, buffer, file, redactor });
    } catch (error) {
      file.close();
      return this.#skip(found, ofSystem(error));
    }
    file.close();
    if (redactor) this.#tell({ path: found.shown, reached: 0, count: 0, veiled: true });
    return true;
  }

  *#scan(found: FoundFile, { scanner, buffer, file, redactor }: Begun): Steps<boolean> {
    const quota = this.#quota;
    const scan: FileScan = {
      named: found.named,
      binary: found.named && !this.#job.scan!.raw && hasBinaryName(found.name),
      keepBytes: quota.keepBytes,
      redactor,
      maxHits: Math.min(quota.hits, quota.hitsPerFile),
      maxCount: Math.min(quota.count, quota.countPerFile),
      emit: this.#emit,
      count: 0,
      partial: false,
      skipped: undefined,
    };
    this.#path = found.shown;
    this.#current = { real: found.folder + found.name, scan };
    this.#hitsTold = 0;
    try {
      for (const pause of scanner.scan(buffer, file, scan)) {
        if (this.#isTooHeavy) break;
        yield pause;
      }
      if (this.#isTooHeavy) return this.#putBack();
    } catch (error) {
      scan.skipped = causeOf(ofSystem(error));
    } finally {
      file.close();
    }
    if (scan.binary && !found.named && !(scan.raw && scan.count > 0)) this.#omitBinary(found);
    if (
      scan.count > 0 || this.#job.scan!.raw?.seesAll || scan.skipped || scan.partial ||
      (scan.redactor && (!scan.binary || found.named))
    ) this.#tellScanned(scan);
    return true;
  }

  get #isTooHeavy(): boolean {
    return !this.#streams && this.#batch.bytes > 2 * this.#job.tuning.taskOutputBytes;
  }

  #putBack(): false {
    this.#hits = [];
    this.#batch.reached--;
    this.#heavy = true;
    return false;
  }

  #tellScanned({ count, binary, partial, skipped, redactor, raw }: FileScan): void {
    const finding: Finding = { path: this.#path, reached: 0, count: count - this.#hitsTold };
    if (this.#hits.length > 0) finding.hits = this.#hits;
    if (raw) finding.raw = raw;
    if (binary) finding.binary = true;
    if (partial) finding.partial = true;
    if (redactor) finding.veiled = true;
    if (skipped) finding.skipped = skipped;
    this.#quota.hits -= this.#hitsTold + this.#hits.length;
    // A binary file is one result however often it matches.
    this.#quota.count -= binary ? Math.min(count, 1) : count;
    this.#hits = [];
    this.#tellOfCurrent(finding);
  }

  #tellOfCurrent(finding: Finding): void {
    const { real, scan } = this.#current!;
    if (scan.content || this.#job.tells?.realPaths) finding.real = real;
    if (scan.content) finding.content = scan.content;
    this.#batch.bytes += scan.content?.text.length ?? 0;
    scan.content = undefined;
    this.#tell(finding);
  }
}
