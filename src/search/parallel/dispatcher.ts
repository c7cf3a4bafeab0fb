// Keeps a pool's workers supplied with one job's tasks. Each worker has a few queued, since the calling thread also
// works and reads their replies only between its own tasks.
import { cachedGitIndexes } from "../../fs/git_index/cache.ts";
import { CARRIED } from "../../platform/assets.ts";
import type { Job, TaskQuota, TaskResult } from "../job.ts";
import { claimTask, STOP_CELL, type TaskReply } from "./messages.ts";
import type { Pool, PoolListener, Worker } from "./pool.ts";
import { type OrderedWorkQueue, type QueuedTask, rangesOf } from "./work_queue.ts";

const QUEUED_TASKS = 3;
const MAX_BACKLOG_BYTES = 8 << 20;

interface Assignment {
  worker: Worker;
  cell: number;
  /** Undefined once the calling thread has taken the task back. */
  task: QueuedTask | undefined;
}

let lastId = 0;

function nextId(): number {
  lastId = lastId % 0x7fffffff + 1;
  return lastId;
}

export class WorkerDispatcher implements PoolListener {
  readonly #pool: Pool;
  readonly #job: Job;
  readonly #queue: OrderedWorkQueue;
  readonly #quota: () => TaskQuota;
  readonly #jobId = nextId();
  readonly #cells: Int32Array;
  readonly #freeCells: number[];
  /** How many tasks each worker that knows the job has. */
  readonly #loads = new Map<Worker, number>();
  readonly #assignments = new Map<number, Assignment>();
  #wake: (() => void) | undefined;

  constructor(pool: Pool, job: Job, queue: OrderedWorkQueue, quota: () => TaskQuota) {
    this.#pool = pool;
    this.#job = job;
    this.#queue = queue;
    this.#quota = quota;
    this.#freeCells = Array.from({ length: pool.size * QUEUED_TASKS }, (_, at) => STOP_CELL + 1 + at);
    this.#cells = new Int32Array(new SharedArrayBuffer(4 * (1 + this.#freeCells.length)));
    pool.listen(this);
    pool.start();
  }

  /** Whether a worker has, or may come to have, some of the work. */
  get isActive(): boolean {
    return this.#pool.isStarting || this.#assignments.size > 0;
  }

  /** Whether so many results wait out of order that only the first task should be worked on. */
  get isBackedUp(): boolean {
    return this.#queue.backlogBytes > MAX_BACKLOG_BYTES;
  }

  /** How many tasks can be under way or queued at once. */
  get shares(): number {
    return 1 + this.#pool.ready.size * QUEUED_TASKS;
  }

  /** Settles when a worker answers, becomes ready or is lost. */
  nextReply(): Promise<void> {
    return new Promise((resolve) => this.#wake = resolve);
  }

  dispatch(): void {
    for (let round = 1; round <= QUEUED_TASKS; round++) {
      for (const worker of this.#pool.ready) {
        if (this.#cells[STOP_CELL] !== 0 || this.isBackedUp || this.#freeCells.length === 0) return;
        if ((this.#loads.get(worker) ?? 0) >= round) continue;
        const task = this.#queue.take({ shares: this.shares, isCaller: false });
        if (!task) return;
        this.#assign(worker, task);
      }
    }
  }

  /** Takes back a task that its worker has not begun: the given one, or else the last queued. */
  takeBack(wanted?: QueuedTask): QueuedTask | undefined {
    for (const [taskId, assignment] of [...this.#assignments].reverse()) {
      const { task, cell } = assignment;
      if (!task || (wanted && task !== wanted) || !claimTask(this.#cells, cell, taskId)) continue;
      assignment.task = undefined;
      return task;
    }
    return undefined;
  }

  /** Tells the workers to answer with what they have. */
  cancel(): void {
    Atomics.store(this.#cells, STOP_CELL, 1);
  }

  close(): void {
    this.cancel();
    for (const worker of this.#loads.keys()) {
      if (this.#pool.ready.has(worker)) worker.post({ type: "end", jobId: this.#jobId });
    }
    this.#pool.unlisten(this);
  }

  onChange(): void {
    // A pool that has ended waits for its workers, which must not finish their tasks first.
    if (this.#pool.hasEnded) this.cancel();
    for (const [taskId, { worker }] of this.#assignments) {
      if (!this.#pool.ready.has(worker)) this.onReply({ type: "failed", taskId });
    }
    this.dispatch();
    this.#wake?.();
  }

  onReply(reply: TaskReply): void {
    const assignment = this.#assignments.get(reply.taskId);
    if (!assignment) return;
    const { worker, cell, task } = assignment;
    this.#assignments.delete(reply.taskId);
    this.#addLoad(worker, -1);
    this.#freeCells.push(cell);
    if (task && "result" in reply) {
      const result: TaskResult = typeof reply.result === "string" ? JSON.parse(reply.result) : reply.result;
      // A cancelled task's ranges stay in the queue, so that later results are not taken for contiguous.
      this.#queue.finish(task, reply.type === "done" ? result : { ...result, left: rangesOf(task) });
    } else if (task) this.#queue.giveBack(task);
    this.dispatch();
    this.#wake?.();
  }

  #assign(worker: Worker, task: QueuedTask): void {
    const jobId = this.#jobId;
    if (!this.#loads.has(worker)) {
      const gitIndexes = cachedGitIndexes();
      worker.post({ type: "job", jobId, job: this.#job, cells: this.#cells, gitIndexes, carried: CARRIED });
    }
    this.#addLoad(worker, 1);
    const taskId = nextId();
    const [cell] = this.#freeCells.splice(-1);
    Atomics.store(this.#cells, cell, taskId);
    this.#assignments.set(taskId, { worker, cell, task });
    worker.post({ type: "task", jobId, taskId, cell, task: { ranges: rangesOf(task), quota: this.#quota() } });
  }

  #addLoad(worker: Worker, tasks: number): void {
    this.#loads.set(worker, (this.#loads.get(worker) ?? 0) + tasks);
  }
}
