// A small search for hints. It runs on one thread and stops at a budget of files and bytes, never of time, so that
// it always gives the same hints.
import { hasBinaryName } from "../scan/binary.ts";
import type { FileScan } from "../scan/file_scan.ts";
import { Scanner, type ScanPlan } from "../scan/scanner.ts";
import { type FileSystem, openBytes, readWhole } from "../fs/file_system.ts";
import type { Steps } from "../util/steps.ts";
import { type FoundFile, type Visitor, Walker, wholeWalk } from "../walk/walker.ts";
import type { Job } from "./job.ts";
import { redactorFor } from "../redact/plan.ts";

const MAX_FILE_BYTES = 16 << 20;

export interface Budget {
  files: number;
  bytes: number;
}

export function isSpent({ files, bytes }: Budget): boolean {
  return files <= 0 || bytes <= 0;
}

class Probe implements Visitor {
  /** For each scan, the files that match. With no scan, one list of all the files. */
  readonly matching: string[][];
  readonly #job: Job;
  readonly #fileSystem: FileSystem;
  readonly #budget: Budget;
  readonly #scanners: Scanner[];

  constructor(job: Job, scans: ScanPlan[], { fileSystem, budget }: { fileSystem: FileSystem; budget: Budget }) {
    this.#job = job;
    this.#fileSystem = fileSystem;
    this.#budget = budget;
    this.#scanners = scans.map((scan) => new Scanner({ ...scan, raw: undefined }, job.tuning));
    this.matching = Array.from({ length: scans.length || 1 }, () => []);
  }

  *file({ folder, name, shown, named }: FoundFile): Steps<boolean> {
    yield;
    this.#budget.files--;
    if (this.#scanners.length === 0) this.matching[0].push(shown);
    if (this.#scanners.length === 0 || (!named && hasBinaryName(name))) return true;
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
      const scan: FileScan = {
        named,
        redactor,
        maxHits: 0,
        maxCount: 1,
        emit() {},
        count: 0,
        binary: false,
        partial: false,
        skipped: undefined,
      };
      if (buffer) yield* scanner.scan(buffer, file, scan);
      if (scan.count > 0) this.matching[at].push(shown);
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
export function* probe(
  job: Job,
  scans: ScanPlan[],
  means: { fileSystem: FileSystem; budget: Budget },
): Steps<string[][]> {
  const visitor = new Probe(job, scans, means);
  if (!isSpent(means.budget)) yield* new Walker(job.walk, means.fileSystem).walk(wholeWalk(job.walk), visitor);
  visitor.release();
  return visitor.matching;
}
