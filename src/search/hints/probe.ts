// The small searches behind hints. They run on one thread and stop at a budget of files and bytes, never of time, so
// that they always give the same hints.
import type { DiskReader } from "../../fs/disk.ts";
import { type FileSystem, openBytes, readWhole } from "../../fs/file_system.ts";
import { threadDisk } from "../../fs/thread_disk.ts";
import { RuleLookup } from "../../redact/lookup.ts";
import type { Redactor } from "../../redact/redactor.ts";
import { AS_TEXT, type ScanPlan } from "../../scan/plan.ts";
import { FileScan, type LineSink, Scanner, type Sink } from "../../scan/scanner.ts";
import { decodingOf } from "../../util/encoding.ts";
import { getOrInsert } from "../../util/maps.ts";
import type { Steps } from "../../util/steps.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import { type Visitor, type WalkedFile, Walker, type WalkRange, wholeWalk } from "../../walk/walker.ts";
import { findCodeFor } from "../code_finder.ts";
import type { Job } from "../job.ts";

const MAX_FILE_BYTES = 16 << 20;

/** Skipped files may be a whole node_modules, so they get only half of the budget. */
const HALF_BUDGET = { files: 2500, bytes: 32 << 20 };

/** A byte that is parsed counts as this many. */
const PARSED_BYTE_COST = 32;

const FIRST_MATCH: Sink = { maxHits: 0, maxCount: 1, keepBytes: 0, onContent() {}, onHit() {} };

export interface Sample extends WalkedFile {
  bytes: Uint8Array;
  redactor: Redactor | undefined;
}

/** Whether a file matches, and if so as what. With `lines`, each line that matches is passed on. */
export type FileTest = (sample: Sample, lines?: LineSink) => Steps<"text" | "binary" | undefined>;

export class Probe {
  readonly job: Job;
  readonly budget = { files: 0, bytes: 0 };
  readonly #source: FileSystem;
  readonly #disks = new Map<WalkPlan["follows"], DiskReader>();
  readonly #walkers = new Map<WalkPlan, Walker>();
  readonly #rules = new Map<WalkPlan["follows"], RuleLookup>();
  readonly #scanners: Scanner[] = [];

  constructor(job: Job, fileSystem: FileSystem) {
    this.job = job;
    this.#source = fileSystem;
  }

  get isSpent(): boolean {
    return this.budget.files <= 0 || this.budget.bytes <= 0;
  }

  addHalfBudget(): void {
    this.budget.files += HALF_BUDGET.files;
    this.budget.bytes += HALF_BUDGET.bytes;
  }

  /** Walks until the budget is spent or the visitor has enough. Returns what is left. */
  *walk(plan: WalkPlan, visitor: Partial<Visitor>, ranges: WalkRange[] = wholeWalk(plan)): Steps<WalkRange[]> {
    if (this.isSpent) return ranges;
    const walker = getOrInsert(this.#walkers, plan, () => new Walker(plan, this.#fileSystemOf(plan)));
    return yield* walker.walk(ranges, {
      file: () => true,
      omitted() {},
      unreadable() {},
      ...visitor,
      // Folders count too, or a tree of which the filters select nothing would be walked whole.
      reachedFolder: () => void this.budget.files--,
      hasEnough: () => this.isSpent || (visitor.hasEnough?.() ?? false),
    });
  }

  /** Returns undefined if the file or its rules cannot be read, or it is too large. */
  *read(found: WalkedFile, walk: WalkPlan): Steps<Sample | undefined> {
    yield;
    this.budget.files--;
    const path = found.folder + found.name;
    try {
      const bytes = yield* readWhole(this.#fileSystemOf(walk), path, MAX_FILE_BYTES);
      if (!bytes) return undefined;
      this.budget.bytes -= bytes.length;
      const lookup = this.#rulesFor(walk);
      const rules = lookup && (yield* lookup.rulesOf(path));
      const redactor = rules && (yield* rules.redactorOf(bytes, decodingOf(this.job.scan?.encoding)));
      return { ...found, bytes, redactor };
    } catch {
      return undefined;
    }
  }

  /** Makes a test from the job's scan with some fields changed. As in the job, redacted text never matches. */
  testOf(change: Pick<ScanPlan, "pattern" | "encoding" | "maxFileBytes" | "maxShownBytes">): FileTest {
    const { scan, tuning } = this.job;
    const { encoding, lineRange, syntax } = scan ?? {};
    const { budget } = this;
    const plan = { ...AS_TEXT, encoding, lineRange, syntax, before: 0, after: 0, ...change };
    const findCode = findCodeFor(plan);
    const scanner = new Scanner(
      plan,
      tuning,
      findCode && function* (path, text, visible) {
        const found = yield* findCode(path, text, visible);
        if (found.wasParsed) budget.bytes -= PARSED_BYTE_COST * text.length;
        return found;
      },
    );
    this.#scanners.push(scanner);
    return function* ({ name, bytes, redactor }, lines) {
      const file = openBytes(bytes);
      const buffer = scanner.begin(file);
      if (!buffer) return undefined;
      const target = { file, name, named: !lines, redactor };
      const scan = new FileScan(scanner, buffer, target, lines ? { ...FIRST_MATCH, lines } : FIRST_MATCH);
      yield* scan.run();
      if (scan.totals.count === 0) return undefined;
      return scan.binary.isBinary ? "binary" : "text";
    };
  }

  release(): void {
    for (const held of [...this.#scanners, ...this.#disks.values()]) held.release();
  }

  #rulesFor({ follows }: WalkPlan): RuleLookup | undefined {
    const { redaction } = this.job;
    return redaction && getOrInsert(this.#rules, follows, () => new RuleLookup(redaction, this.#source, !!follows));
  }

  #fileSystemOf({ onDisk, follows }: WalkPlan): FileSystem {
    if (!onDisk) return this.#source;
    const use = { direct: this.job.tuning.directDisk, cached: false, follows };
    return getOrInsert(this.#disks, follows, () => threadDisk(use));
  }
}
