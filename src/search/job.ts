// What the threads of one search tell each other. All of it is plain data.
import { ALL_FAST_PATHS } from "../pattern/engines.ts";
import type { Content } from "../scan/line_buffer.ts";
import type { RawFacts } from "../scan/file_scan.ts";
import type { Hit } from "../scan/text_rows.ts";
import type { ScanPlan, ScanTuning } from "../scan/scanner.ts";
import type { Omission } from "../walk/folders.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { WalkRange } from "../walk/walker.ts";
import type { RedactionPlan } from "../redact/plan.ts";

/** Sizes that bear on speed alone. Tests shrink them, so that a small tree takes the paths of a large one. */
export interface Tuning extends ScanTuning {
  /** Uses the system's own calls where they can be had. */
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
  /** Leaves to the other threads all that they can do. */
  delegates: boolean;
  /** The most that an index may take, and how much searches must miss in it before it is brought up to date. */
  indexBytes: number;
  indexMisses: number;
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
  delegates: false,
  indexBytes: 256 << 20,
  indexMisses: 200,
};

export interface Job {
  walk: WalkPlan;
  /** Without it, files are only listed. */
  scan?: ScanPlan;
  redaction?: RedactionPlan;
  /** The memory of the workspace's index. */
  index?: SharedArrayBuffer;
  /** Larger files are reported and not opened, unless they are named. */
  skipsOverBytes?: number;
  /** What to tell of the entries, besides how files are shown. */
  tells?: { times?: boolean; folders?: boolean; realPaths?: boolean };
  tuning: Tuning;
}

/** Upper bounds on what is still wanted. A task may give more than is kept, never less. */
export interface Quota {
  hits: number;
  count: number;
  hitsPerFile: number;
  countPerFile: number;
  omissions: number;
  /** Matching files of up to this size come with their content. */
  keepBytes?: number;
}

export const NO_BOUNDS: Quota = {
  hits: Infinity,
  count: Infinity,
  hitsPerFile: Infinity,
  countPerFile: Infinity,
  omissions: 0,
};

export interface Task {
  ranges: WalkRange[];
  quota: Quota;
}

/** Something to tell of one entry. A large file may come in several, of which all but the last say `goesOn`. */
export interface Finding {
  path: string;
  real?: string;
  named?: true;
  /** How many files were reached since the last finding, this one included. */
  reached: number;
  /** Matches, of which the first are in `hits`. A listed file counts 1. */
  count: number;
  hits?: Hit[];
  /** With a file's first finding. Its `real` path comes too. */
  content?: Content;
  raw?: RawFacts;
  goesOn?: true;
  binary?: true;
  partial?: true;
  veiled?: true;
  skipped?: string;
  omitted?: Omission & { binary?: true };
  modifiedMs?: number;
}

export interface Batch {
  findings: Finding[];
  /** How many files were reached after the last finding. */
  reached: number;
  /** Roughly the memory that it takes. */
  bytes: number;
}

export interface Outcome {
  batch: Batch;
  left: WalkRange[];
  /** The first file of `left` gives too much output for a task. */
  heavy: boolean;
}
