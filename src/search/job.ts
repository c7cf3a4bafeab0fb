// What the threads of one search are given to do. All of it is plain data.
import { ALL_FAST_PATHS } from "../pattern/engines.ts";
import type { Term } from "../rank/term_counter.ts";
import type { RedactionPlan } from "../redact/lookup.ts";
import type { ScanPlan } from "../scan/plan.ts";
import type { ScanTuning } from "../scan/scanner.ts";
import type { OmissionCounts } from "../walk/omission.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { WalkRange } from "../walk/walker.ts";
import type { Item } from "./items.ts";
import type { Batch } from "./report.ts";

/** Sizes that affect only speed. Tests shrink them, so that a small tree runs the code paths of a large one. */
export interface Tuning extends ScanTuning {
  /** Whether to use direct system calls where they are available. */
  directDisk: boolean;
  /** A task ends after this long, or after this many entries. */
  taskMs: number;
  taskEntries: number;
  /** The work to put in a task, where a file weighs 1. */
  taskWeight: number;
  /** A file that gives more output than this waits until it is first in order, and is then streamed. */
  taskOutputBytes: number;
  /** Threads are started once this much work is known to be waiting. */
  startThreadsAt: number;
  /** A worker parses a file only while this many characters wait to be parsed. */
  sharesParsingAt: number;
  /** Makes the calling thread leave every task that it can to the workers. */
  delegates: boolean;
  /** The index's memory limit, and how many unindexed files searches must meet before it is updated. */
  indexBytes: number;
  indexMisses: number;
  /** The bounds on the time between two sweeps of the index. */
  minSweepMs: number;
  maxSweepMs: number;
  /** The most folders that the index watches. */
  maxWatches: number;
  /** More file events than this at once count as an overflow. */
  maxChanges: number;
}

export const DEFAULT_TUNING: Tuning = {
  ...ALL_FAST_PATHS,
  chunkBytes: 128 * 1024,
  directDisk: true,
  taskMs: 4,
  taskEntries: Infinity,
  taskWeight: 400,
  taskOutputBytes: 1 << 20,
  startThreadsAt: 300,
  sharesParsingAt: 32_000,
  delegates: false,
  indexBytes: 256 << 20,
  indexMisses: 200,
  minSweepMs: 15_000,
  maxSweepMs: 60_000,
  maxWatches: Infinity,
  maxChanges: 20_000,
};

/** What the threads share of a workspace's index. */
export interface IndexView {
  records: SharedArrayBuffer;
  /** By record. Undefined if the index can help this job only by caching listings. */
  verdicts: Uint8Array | undefined;
  missed: Int32Array;
}

export interface Job {
  walk: WalkPlan;
  /** Undefined if files are only listed. */
  scan?: ScanPlan;
  /** Terms to count in the matching lines, for ranking. */
  terms?: Term[];
  /** Larger files are reported and not opened, unless they are named. */
  skipsOverBytes?: number;
  /** What to report besides the paths of files. With `unmatched`, a scan also lists each file that it visits. */
  details?: { times?: boolean; folders?: boolean; realPaths?: boolean; unmatched?: boolean };
  redaction?: RedactionPlan;
  index?: IndexView;
  /** Files are indexed instead of being listed or scanned. */
  buildsIndex?: boolean;
  tuning: Tuning;
}

/** Upper bounds on what is still wanted. A task may give more than is kept, never less. */
export interface Quota {
  hits: number;
  count: number;
  hitsPerFile: number;
  countPerFile: number;
  /** Matching files of up to this size come with their content. */
  keepBytes: number;
}

export const NO_BOUNDS: Quota = {
  hits: Infinity,
  count: Infinity,
  hitsPerFile: Infinity,
  countPerFile: Infinity,
  keepBytes: 0,
};

export interface TaskQuota extends Quota {
  /** How many omissions have been reported so far. Undefined if none are wanted. */
  reportedOmissions?: OmissionCounts;
}

/** A job has ranges of one kind only. */
export type WorkRange = WalkRange | { items: Item[] };

/** The unit of work: some milliseconds of a walk, for one thread. */
export interface Task {
  ranges: WorkRange[];
  quota: TaskQuota;
  /** Ends it sooner than the tuning would. */
  maxMs?: number;
}

export interface TaskResult {
  batch: Batch;
  left: WorkRange[];
  /** The first file of `left` gives too much output for a task, and must be streamed. */
  overflows: boolean;
}
