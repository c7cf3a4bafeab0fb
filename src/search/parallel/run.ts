// Runs a job and gives its findings in path order, whoever found them. The calling thread does tasks like any other,
// and with no pool it does them all.
import type { FileSystem } from "../../fs/file_system.ts";
import type { Deadline } from "../../util/deadline.ts";
import { wholeWalk } from "../../walk/walker.ts";
import { OrderedWorkQueue, type Segment, stretchesOf } from "./work_queue.ts";
import { WorkerDispatcher } from "./dispatcher.ts";
import type { Batch, Job, Quota } from "../job.ts";
import type { Pool } from "./pool.ts";
import { TaskRunner } from "../task.ts";

/** How long a stopped job waits for what a worker has found in the first segment. */
const LAST_WORD_MS = 25;

/** With an index, a task of the same length holds this many times the files. */
const WARM_WEIGHT_FACTOR = 4;

export interface Run {
  fileSystem: FileSystem;
  pool: Pool | undefined;
  deadline: Deadline;
  index?: { table: { memory: SharedArrayBuffer } };
  /** What is still wanted, given the batches so far. */
  quota(): Quota;
}

/** Batches that together are a prefix of all there is. The last is `"stopped"` if the stop left the rest unreached. */
export type Batches = AsyncGenerator<Batch | "stopped", void>;

export async function* runJob(planned: Job, run: Run): Batches {
  const job = { ...planned, index: run.index?.table.memory };
  const { fileSystem, pool, deadline, quota } = run;
  const { tuning } = job;
  const agenda = new OrderedWorkQueue(wholeWalk(job.walk), tuning.taskWeight * (job.index ? WARM_WEIGHT_FACTOR : 1));
  const runner = new TaskRunner(job, fileSystem);
  let crew: WorkerDispatcher | undefined;
  try {
    while (true) {
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      const batch = agenda.shift();
      if (batch) yield batch;
      else if (!agenda.first) return;
      else if (deadline.reason) break;
      else {
        const worthSharing = agenda.waitingWeight >= (pool?.ready.size ? 2 : tuning.startThreadsAt);
        if (pool && pool.size > 0 && worthSharing) crew ??= new WorkerDispatcher(pool, { job, agenda, quota });
        const segment = nextSegment(agenda, crew, tuning.delegates);
        crew?.supply();
        if (segment) yield* doSegment(segment, { agenda, runner, run });
        else await deadline.race(crew!.news());
      }
    }
    if (crew) yield* lastWords(agenda, crew);
    if (agenda.first) yield "stopped";
  } finally {
    crew?.dismiss();
    runner.release();
  }
}

function nextSegment(
  agenda: OrderedWorkQueue,
  crew: WorkerDispatcher | undefined,
  delegates: boolean,
): Segment | undefined {
  const take = (): Segment | undefined => agenda.take({ sharers: crew?.sharers ?? 1, isCaller: true });
  const first = agenda.first!;
  if (delegates) crew?.supply();
  if (!crew || (!first.taken && (first.reserved || !delegates || !crew.isActive))) return take();
  if (delegates) return undefined;
  return crew.isBackedUp ? crew.takeBack(first) : take() ?? crew.takeBack();
}

async function* doSegment(
  segment: Segment,
  { agenda, runner, run }: { agenda: OrderedWorkQueue; runner: TaskRunner; run: Run },
): AsyncGenerator<Batch, void> {
  const streams = segment === agenda.first;
  const steps = runner.run({ ranges: stretchesOf(segment), quota: run.quota() }, streams);
  const outcome = streams ? yield* runner.drained(run.deadline, steps) : await run.deadline.run(steps);
  if (outcome) return agenda.finish(segment, outcome);
  if (streams) yield runner.drain();
  agenda.giveBack(segment, { reserved: true });
}

async function* lastWords(agenda: OrderedWorkQueue, crew: WorkerDispatcher): AsyncGenerator<Batch, void> {
  crew.halt();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<"late">((resolve) => timer = setTimeout(resolve, LAST_WORD_MS, "late"));
  try {
    while (agenda.first?.taken) {
      const batch = agenda.shift();
      if (batch) yield batch;
      else if (await Promise.race([crew.news(), late]) === "late") return;
    }
  } finally {
    clearTimeout(timer);
  }
}
