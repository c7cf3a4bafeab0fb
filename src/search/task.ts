// Does one task after another of a job, on whichever thread: walks a few stretches, and lists or scans their files.
import { codeOf } from "../errors.ts";
import { hasBinaryName } from "../scan/binary.ts";
import type { Hit } from "../scan/rows.ts";
import { type FileScan, Scanner } from "../scan/scanner.ts";
import type { OpenFile, Volume } from "../source/volume.ts";
import { type Steps, wait } from "../steps.ts";
import type { Place } from "../walk/plan.ts";
import { causeOfUnreadable, type Visitor, Walker } from "../walk/walker.ts";
import { type Batch, type Finding, type Job, NO_BOUNDS, type Outcome, type Quota, type Task } from "./job.ts";
import { veilOf } from "./veils.ts";

const ROW_OVERHEAD_BYTES = 64;

function bytesOf({ text, before = [], after = [] }: Hit): number {
  return ROW_OVERHEAD_BYTES + text.length + (before.length + after.length) * 2 * ROW_OVERHEAD_BYTES;
}

export class TaskRunner implements Visitor {
  readonly #job: Job;
  readonly #volume: Volume;
  readonly #walker: Walker;
  #scanner: Scanner | undefined;
  #batch: Batch = { findings: [], reached: 0, bytes: 0 };
  #quota: Quota = NO_BOUNDS;
  #streams = false;
  #heavy = false;
  #endMs = 0;
  #entriesLeft = 0;
  /** The file under way: its hits not yet in a finding, and how many are. */
  #path = "";
  #hits: Hit[] = [];
  #hitsTold = 0;

  constructor(job: Job, volume: Volume) {
    this.#job = job;
    this.#volume = volume;
    this.#walker = new Walker(job.walk, volume);
  }

  /** With `streams`, the caller drains the findings at pauses, so that no file is too heavy. */
  *run({ stretches, quota }: Task, streams: boolean): Steps<Outcome> {
    this.begin(quota, streams);
    const left = yield* this.#walker.walk(stretches, this);
    return { batch: this.drain(), left, heavy: this.#heavy };
  }

  /** Readies it for files that the caller hands to `file` itself. */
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
      this.#tell({ path: this.#path, reached: 0, count: this.#hits.length, hits: this.#hits, goesOn: true });
      this.#hitsTold += this.#hits.length;
      this.#hits = [];
    }
    const batch = this.#batch;
    this.#batch = { findings: [], reached: 0, bytes: 0 };
    return batch;
  }

  release(): void {
    this.#scanner?.release();
    this.#scanner = undefined;
  }

  hasEnough(): boolean {
    return --this.#entriesLeft <= 0 || this.#quota.count <= 0 || this.#batch.bytes > this.#job.tuning.taskOutputBytes ||
      performance.now() >= this.#endMs;
  }

  file(place: Place, named: boolean): Steps<boolean> | boolean {
    const { scan, tells } = this.#job;
    this.#batch.reached++;
    if (scan) {
      const binary = hasBinaryName(place.real);
      if (named || !binary) return this.#scan(place, { named, binary });
      this.omitted(place, { binary });
    } else if (tells?.times) return this.#listWithTime(place);
    else this.#tell({ path: place.shown, real: tells?.realPaths ? place.real : undefined, reached: 0, count: 1 });
    return true;
  }

  folder({ shown }: Place): void {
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

  *#listWithTime({ real, shown }: Place): Steps<boolean> {
    this.#tell({ path: shown, reached: 0, count: 1, modifiedMs: yield* wait(this.#volume.modifiedMs(real)) });
    return true;
  }

  readonly #emit = (hit: Hit): void => {
    this.#hits.push(hit);
    this.#batch.bytes += bytesOf(hit);
  };

  *#scan(place: Place, { named, binary }: { named: boolean; binary: boolean }): Steps<boolean> {
    const { scan: plan, veils, tuning } = this.#job;
    const quota = this.#quota;
    const scan: FileScan = {
      named,
      binary,
      veil: undefined,
      maxHits: Math.min(quota.hits, quota.hitsPerFile),
      maxCount: Math.min(quota.count, quota.countPerFile),
      emit: this.#emit,
      count: 0,
      partial: false,
      skipped: undefined,
    };
    this.#path = place.shown;
    this.#hitsTold = 0;
    // It is kept for the next file only if it gets to the end of this one.
    const scanner = this.#scanner ?? new Scanner(plan!, tuning);
    this.#scanner = undefined;
    let file: OpenFile | undefined;
    try {
      const opening = this.#volume.open(place.real);
      file = opening instanceof Promise ? yield* wait(opening) : opening;
      scan.veil = veils && veilOf(veils, place.real);
      for (const pause of scanner.scan(file, scan)) {
        if (!this.#streams && this.#batch.bytes > 2 * tuning.taskOutputBytes) return this.#putBack();
        yield pause;
      }
    } catch (error) {
      // Anything else is a fault of ours, which must not pass for an unreadable file.
      if (file && codeOf(error) === undefined) throw error;
      scan.skipped = causeOfUnreadable(place.real, error);
    } finally {
      file?.close();
    }
    this.#scanner = scanner;
    if (scan.binary && !named) this.omitted(place, { binary: true });
    else if (scan.count > 0 || scan.skipped || scan.partial || scan.veil) this.#tellScanned(scan);
    return true;
  }

  #putBack(): false {
    this.#hits = [];
    this.#batch.reached--;
    this.#heavy = true;
    return false;
  }

  #tellScanned({ count, binary, partial, skipped, veil }: FileScan): void {
    const finding: Finding = { path: this.#path, reached: 0, count: count - this.#hitsTold };
    if (this.#hits.length > 0) finding.hits = this.#hits;
    if (binary) finding.binary = true;
    if (partial) finding.partial = true;
    if (veil) finding.veiled = true;
    if (skipped) finding.skipped = skipped;
    this.#quota.hits -= this.#hitsTold + this.#hits.length;
    // A binary file is one result however often it matches.
    this.#quota.count -= binary ? Math.min(count, 1) : count;
    this.#hits = [];
    this.#tell(finding);
  }
}
