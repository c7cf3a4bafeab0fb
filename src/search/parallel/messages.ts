// The messages between the calling thread and a worker.
import type { CachedIndex } from "../../fs/git_index/cache.ts";
import type { ParseResult, ParseTask } from "../../syntax/facts.ts";
import type { Job, Task, TaskResult } from "../job.ts";

/** A job's shared cells: the first is set when it stops; each of the others holds the id of an unclaimed task. */
export const STOP_CELL = 0;

/** A task is done by whichever thread clears its cell first, so the caller can take back one that is still queued. */
export function claimTask(cells: Int32Array, cell: number, taskId: number): boolean {
  return Atomics.compareExchange(cells, cell, taskId, 0) === taskId;
}

/** Messages bring `carried`, since only the calling thread knows where the executable has its grammars. */
export type ToWorker =
  | { type: "job"; jobId: number; job: Job; cells: Int32Array; gitIndexes: CachedIndex[]; carried: Map<string, string> }
  | { type: "task"; jobId: number; taskId: number; cell: number; task: Task }
  | { type: "end"; jobId: number }
  | { type: "parse"; parseId: number; tasks: ParseTask[]; carried: Map<string, string> }
  | { type: "close" };

/** A result without Bloom filters is sent as JSON, which crosses threads several times faster than objects. */
export type TaskReply =
  | { type: "done" | "stopped"; taskId: number; result: string | TaskResult }
  | { type: "unclaimed" | "failed"; taskId: number };

export interface ParseReply {
  type: "parsed";
  parseId: number;
  results: ParseResult[] | undefined;
}

export type FromWorker = { type: "ready"; build: string } | { type: "closed" } | TaskReply | ParseReply;
