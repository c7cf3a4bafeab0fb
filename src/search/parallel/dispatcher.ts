// Keeps a pool's workers supplied with one job's tasks. Each has a few queued, since the calling thread works too and
// hears from them only between its own tasks.
import { type OrderedWorkQueue, type Segment, stretchesOf } from "./work_queue.ts";
import type { Job, Outcome, Quota } from "../job.ts";
import { claim, type FromWorker, STOP_CELL } from "./messages.ts";
import type { Pool, PoolListener, Worker } from "./pool.ts";

const QUEUED_TASKS = 3;
const MAX_BACKLOG_BYTES = 8 << 20;

interface Assignment {
  worker: Worker;
  cell: number;
  /** Gone once the caller has taken it back. */
  segment: Segment | undefined;
}

let lastId = 0;

function nextId(): number {
  return lastId = lastId % 0x7fffffff + 1;
}

export class WorkerDispatcher implements PoolListener {
  readonly #pool: Pool;
  readonly #job: Job;
  readonly #agenda: OrderedWorkQueue;
  readonly #quota: () => Quota;
  readonly #jobId = nextId();
  readonly #cells: Int32Array;
  readonly #freeCells: number[];
  /** How many tasks each worker that knows the job has. */
  readonly #loads = new Map<Worker, number>();
  readonly #assignments = new Map<number, Assignment>();
  #wake: (() => void) | undefined;

  constructor(pool: Pool, { job, agenda, quota }: { job: Job; agenda: OrderedWorkQueue; quota: () => Quota }) {
    this.#pool = pool;
    this.#job = job;
    this.#agenda = agenda;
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

  /** Whether so much is done out of order that only the first segment should be worked on. */
  get isBackedUp(): boolean {
    return this.#agenda.backlogBytes > MAX_BACKLOG_BYTES;
  }

  get sharers(): number {
    return 1 + this.#pool.ready.size * QUEUED_TASKS;
  }

  /** Settles at the next word from a worker. */
  news(): Promise<void> {
    return new Promise((resolve) => this.#wake = resolve);
  }

  supply(): void {
    for (let round = 1; round <= QUEUED_TASKS; round++) {
      for (const worker of this.#pool.ready) {
        if (this.#cells[STOP_CELL] !== 0 || this.isBackedUp) return;
        if ((this.#loads.get(worker) ?? 0) >= round) continue;
        const segment = this.#agenda.take({ sharers: this.sharers, isCaller: false });
        if (!segment) return;
        this.#assign(worker, segment);
      }
    }
  }

  /** Takes back a task that its worker has not begun: the given one, or else the last queued. */
  takeBack(wanted?: Segment): Segment | undefined {
    for (const [taskId, assignment] of [...this.#assignments].reverse()) {
      const { segment, cell } = assignment;
      if (!segment || (wanted && segment !== wanted) || !claim(this.#cells, cell, taskId)) continue;
      assignment.segment = undefined;
      return segment;
    }
    return undefined;
  }

  /** Tells the workers to answer with what they have. */
  halt(): void {
    Atomics.store(this.#cells, STOP_CELL, 1);
  }

  dismiss(): void {
    this.halt();
    for (const worker of this.#loads.keys()) {
      if (this.#pool.ready.has(worker)) worker.post({ type: "end", jobId: this.#jobId });
    }
    this.#pool.unlisten(this);
  }

  onChange(): void {
    // A pool that has ended waits for its workers, which must not finish their tasks first.
    if (this.#pool.hasEnded) this.halt();
    for (const [taskId, { worker }] of this.#assignments) {
      if (!this.#pool.ready.has(worker)) this.onReply({ type: "failed", taskId });
    }
    this.supply();
    this.#wake?.();
  }

  onReply(reply: FromWorker & { taskId: number }): void {
    const assignment = this.#assignments.get(reply.taskId);
    if (!assignment) return;
    const { worker, cell, segment } = assignment;
    this.#assignments.delete(reply.taskId);
    this.#loads.set(worker, this.#loads.get(worker)! - 1);
    this.#freeCells.push(cell);
    if (segment && "outcome" in reply) {
      const outcome: Outcome = JSON.parse(reply.outcome);
      // What a stopped task did not reach stays on the agenda, so that nothing after it passes for contiguous.
      this.#agenda.finish(segment, reply.type === "done" ? outcome : { ...outcome, left: stretchesOf(segment) });
    } else if (segment) this.#agenda.giveBack(segment, { reserved: true });
    this.supply();
    this.#wake?.();
  }

  #assign(worker: Worker, segment: Segment): void {
    const jobId = this.#jobId;
    if (!this.#loads.has(worker)) worker.post({ type: "job", jobId, job: this.#job, cells: this.#cells });
    this.#loads.set(worker, (this.#loads.get(worker) ?? 0) + 1);
    const taskId = nextId();
    const cell = this.#freeCells.pop()!;
    Atomics.store(this.#cells, cell, taskId);
    this.#assignments.set(taskId, { worker, cell, segment });
    worker.post({ type: "task", jobId, taskId, cell, task: { ranges: stretchesOf(segment), quota: this.#quota() } });
  }
}
