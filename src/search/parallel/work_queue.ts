// A job's tasks in path order: those waiting, those running, and those finished but not yet first.
import { kindOfEntry } from "../../fs/file_system.ts";
import { weightOf } from "../items.ts";
import type { TaskResult, WorkRange } from "../job.ts";
import type { Batch } from "../report.ts";

/** What a folder is guessed to weigh before it is listed, where a file weighs 1. */
const FOLDER_WEIGHT = 16;
const RANGES_PER_TASK = 8;

interface WeighedRange {
  range: WorkRange;
  weight: number;
}

/** Neighbouring ranges of the walk. Tasks are cut from the front of one that waits. */
export interface QueuedTask {
  ranges: WeighedRange[];
  taken: boolean;
  /** Only the calling thread may run the task, once it is first. */
  reserved: boolean;
  batch?: Batch;
}

export function rangesOf(task: QueuedTask): WorkRange[] {
  return task.ranges.map(({ range }) => range);
}

export class OrderedWorkQueue {
  /** The work that nobody has taken. */
  waitingWeight = 0;
  /** The memory that finished tasks hold while they wait for their turn. */
  backlogBytes = 0;
  readonly #tasks: QueuedTask[];
  readonly #taskWeight: number;

  constructor(ranges: WorkRange[], taskWeight: number) {
    this.#taskWeight = taskWeight;
    this.#tasks = this.#tasksOf(ranges, false);
  }

  get first(): QueuedTask | undefined {
    return this.#tasks[0];
  }

  /** Takes the first task's batch, if it is done. */
  shift(): Batch | undefined {
    const batch = this.first?.batch;
    if (!batch) return undefined;
    this.#tasks.shift();
    this.backlogBytes -= batch.bytes;
    return batch;
  }

  /** Takes a task's worth of the earliest waiting work, or less when little is left to make `shares` of. */
  take({ shares, isCaller }: { shares: number; isCaller: boolean }): QueuedTask | undefined {
    const at = this.#tasks.findIndex(({ taken, reserved }, at) => !taken && (!reserved || (isCaller && at === 0)));
    if (at < 0) return undefined;
    const { ranges, reserved } = this.#tasks[at];
    const wanted = Math.min(this.#taskWeight, this.waitingWeight / shares);
    let weight = ranges[0].weight;
    let count = 1;
    for (; count < ranges.length && weight < wanted; count++) weight += ranges[count].weight;
    const task = { ranges: ranges.splice(0, count), taken: true, reserved };
    this.#tasks.splice(at, ranges.length === 0 ? 1 : 0, task);
    this.waitingWeight -= weight;
    return task;
  }

  /** Puts a task back, reserved for the calling thread. */
  giveBack(task: QueuedTask): void {
    task.taken = false;
    task.reserved = true;
    for (const { weight } of task.ranges) this.waitingWeight += weight;
  }

  finish(task: QueuedTask, { batch, left, overflows }: TaskResult): void {
    task.batch = batch;
    this.backlogBytes += batch.bytes;
    this.#tasks.splice(this.#tasks.indexOf(task) + 1, 0, ...this.#tasksOf(left, overflows));
  }

  #tasksOf(left: WorkRange[], reservesFirst: boolean): QueuedTask[] {
    const ranges = left.flatMap((range) => this.#split(range));
    for (const { weight } of ranges) this.waitingWeight += weight;
    const first = { ranges: ranges.splice(0, reservesFirst ? 1 : 0), taken: false, reserved: true };
    return [first, { ranges, taken: false, reserved: false }].filter((task) => task.ranges.length > 0);
  }

  #split(range: WorkRange): WeighedRange[] {
    if ("items" in range) return this.#cut(range.items, weightOf, (items) => ({ items }));
    const { start, part } = range;
    if (!part) return [{ range, weight: 1 }];
    const weigh = (entry: string): number => kindOfEntry(entry) === "file" ? 1 : FOLDER_WEIGHT;
    return this.#cut(part.entries, weigh, (entries) => ({ start, part: { ...part, entries } }));
  }

  #cut<Unit>(units: Unit[], weigh: (unit: Unit) => number, rangeOf: (units: Unit[]) => WorkRange): WeighedRange[] {
    const ranges: WeighedRange[] = [];
    let from = 0;
    let weight = 0;
    for (let at = 0; at < units.length; at++) {
      weight += weigh(units[at]);
      if (at + 1 < units.length && weight < this.#taskWeight / RANGES_PER_TASK) continue;
      ranges.push({ range: rangeOf(units.slice(from, at + 1)), weight });
      from = at + 1;
      weight = 0;
    }
    return ranges;
  }
}
