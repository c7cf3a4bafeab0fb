// A small search for hints. It runs on one thread and stops at a budget of files and bytes, never of time, so that
// it always gives the same hints.
import { type FileSystem, openBytes, readWhole } from "../fs/file_system.ts";
import { redactorFor } from "../redact/lookup.ts";
import { isSkippedByName } from "../scan/binary.ts";
import { AS_TEXT, type ScanPlan } from "../scan/plan.ts";
import { FileScan, Scanner, type Sink } from "../scan/scanner.ts";
import type { Steps } from "../util/steps.ts";
import { type FoundFile, type Visitor, Walker, wholeWalk } from "../walk/walker.ts";
import type { Job } from "./job.ts";

const MAX_FILE_BYTES = 16 << 20;

const FIRST_MATCH: Sink = { maxHits: 0, maxCount: 1, keepBytes: 0, onContent() {}, onHit() {} };

export interface Budget {
  files: number;
  bytes: number;
}

export function isSpent({ files, bytes }: Budget): boolean {
  return files <= 0 || bytes <= 0;
}

export interface ProbeLimits {
  fileSystem: FileSystem;
  budget: Budget;
}

class Probe implements Visitor {
  /** For each scan, the files that match. With no scan, one list of all the files. */
  readonly matching: string[][];
  readonly #job: Job;
  readonly #fileSystem: FileSystem;
  readonly #budget: Budget;
  readonly #scanners: Scanner[];

  constructor(job: Job, scans: ScanPlan[], { fileSystem, budget }: ProbeLimits) {
    this.#job = job;
    this.#fileSystem = fileSystem;
    this.#budget = budget;
    this.#scanners = scans.map(({ pattern, encoding, lineRange, maxFileBytes, maxShownBytes }) =>
      new Scanner(
        { ...AS_TEXT, pattern, encoding, lineRange, maxFileBytes, maxShownBytes, before: 0, after: 0 },
        job.tuning,
      )
    );
    this.matching = Array.from({ length: scans.length || 1 }, () => []);
  }

  *file({ folder, name, shown, named }: FoundFile): Steps<boolean> {
    yield;
    this.#budget.files--;
    if (this.#scanners.length === 0) this.matching[0].push(shown);
    if (this.#scanners.length === 0 || (!named && isSkippedByName(AS_TEXT.binary.walked, name))) return true;
    let bytes: Uint8Array | undefined;
    try {
      bytes = yield* readWhole(this.#fileSystem, folder + name, Math.min(this.#budget.bytes, MAX_FILE_BYTES));
    } catch {
      // What cannot be read gives no hint.
    }
    if (!bytes) return true;
    this.#budget.bytes -= bytes.length;
    const redactor = this.#job.redaction && redactorFor(this.#job.redaction, folder + name);
    for (const [at, scanner] of this.#scanners.entries()) {
      const file = openBytes(bytes);
      const buffer = scanner.begin(file);
      if (!buffer) continue;
      const scan = new FileScan(scanner, buffer, { file, name, named, redactor }, FIRST_MATCH);
      yield* scan.run();
      if (scan.totals.count > 0) this.matching[at].push(shown);
    }
    return true;
  }

  /** Folders count too, or a tree of which the filters select nothing would be walked whole. */
  folder(): void {
    this.#budget.files--;
  }

  omitted(): void {}

  unreadable(): void {}

  hasEnough(): boolean {
    return isSpent(this.#budget);
  }

  release(): void {
    for (const scanner of this.#scanners) scanner.release();
  }
}

/** For each scan, the job's files that match, as far as the budget goes. It takes what it uses from the budget. */
export function* probe(job: Job, scans: ScanPlan[], limits: ProbeLimits): Steps<string[][]> {
  const visitor = new Probe(job, scans, limits);
  if (!isSpent(limits.budget)) yield* new Walker(job.walk, limits.fileSystem).walk(wholeWalk(job.walk), visitor);
  visitor.release();
  return visitor.matching;
}
