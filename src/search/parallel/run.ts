// Runs a job across threads and yields its reports in path order. The calling thread does tasks too, and does all of
// them if there is no pool.
//
// work_queue.ts cuts the walk into tasks and puts their results back in order. dispatcher.ts sends tasks (messages.ts)
// to the workers of pool.ts, whose entry point is api/worker.ts. parsing.ts uses the same workers to parse files.
import type { FileSystem } from "../../fs/file_system.ts";
import type { Deadline } from "../../util/deadline.ts";
import { readIndexesAhead } from "../../walk/rule_files.ts";
import { wholeWalk } from "../../walk/walker.ts";
import type { IndexHooks } from "../index_hooks.ts";
import type { Item } from "../items.ts";
import { type Job, NO_BOUNDS, type Task, type TaskQuota } from "../job.ts";
import type { Batch } from "../report.ts";
import { TaskRunner } from "../task.ts";
import { WorkerDispatcher } from "./dispatcher.ts";
import type { Pool } from "./pool.ts";
import { OrderedWorkQueue, type QueuedTask, rangesOf } from "./work_queue.ts";

/** How long a stopped job waits for what a worker has found in the first task. */
const DRAIN_MS = 25;

/** A job's first tasks are short, to learn soon whether threads are worth it; so are those while threads start. */
const HURRIED = { tasks: 4, ms: 1 };

/** With an index, a task of the same length holds this many times the files. */
const INDEXED_WEIGHT_FACTOR = 4;

/** Where files may have to be parsed, this many times fewer are worth starting threads for. */
const PARSED_WEIGHT_FACTOR = 8;

export interface Resources {
  fileSystem: FileSystem;
  pool: Pool | undefined;
  deadline: Deadline;
  /** What is still wanted, given the batches so far. */
  quota(): TaskQuota;
  /** Needed by a job that uses or builds an index. */
  hooks?: IndexHooks;
}

/** The batches form a prefix of the full result. The last is `"stopped"` if the search was cancelled early. */
export type Batches = AsyncGenerator<Batch | "stopped", void>;

/** With `items`, visits those instead of walking. */
export async function* runJob(job: Job, resources: Resources, items?: Item[]): Batches {
  const { fileSystem, pool, deadline, quota, hooks } = resources;
  const { tuning } = job;
  const startThreadsAt = tuning.startThreadsAt / (job.scan?.syntax ? PARSED_WEIGHT_FACTOR : 1);
  const weightFactor = job.index ? INDEXED_WEIGHT_FACTOR : 1;
  const queue = new OrderedWorkQueue(items ? [{ items }] : wholeWalk(job.walk), tuning.taskWeight * weightFactor);
  const runner = new TaskRunner(job, fileSystem, { hooks });
  let dispatcher: WorkerDispatcher | undefined;
  let ownTasks = 0;
  try {
    while (true) {
      const isStarting = dispatcher !== undefined && pool?.isStarting;
      if (deadline.shouldYield || isStarting) await deadline.yieldToEventLoop();
      const batch = queue.shift();
      if (batch) {
        yield batch;
        continue;
      }
      if (!queue.first) return;
      if (deadline.reason) break;
      const isWorthSharing = queue.waitingWeight >= (pool?.ready.size ? 2 : startThreadsAt);
      if (pool && pool.size > 0 && isWorthSharing && !dispatcher) {
        dispatcher = new WorkerDispatcher(pool, job, queue, quota);
        // The workers are handed git's index with the job, or each would read it.
        if (!items) readIndexesAhead(job.walk);
      }
      const task = nextOwnTask(queue, queue.first, dispatcher, tuning.delegates);
      dispatcher?.dispatch();
      const isHurried = pool !== undefined && pool.size > 0 &&
        (dispatcher ? pool.isStarting : ownTasks++ < HURRIED.tasks);
      if (task) yield* doTask(task, queue, runner, { ...resources, maxMs: isHurried ? HURRIED.ms : undefined });
      else if (dispatcher) await deadline.race(dispatcher.nextReply());
    }
    if (dispatcher) yield* drainAfterCancel(queue, dispatcher);
    if (queue.first) yield "stopped";
  } finally {
    dispatcher?.close();
    runner.release();
  }
}

/** Lists a job's files with their real paths. It ignores the quota, which counts matches. */
export function runListing({ walk, tuning }: Job, resources: Resources, items?: Item[]): Batches {
  const quota = (): TaskQuota => ({ ...NO_BOUNDS, reportedOmissions: resources.quota().reportedOmissions });
  return runJob({ walk, tuning, details: { realPaths: true } }, { ...resources, quota }, items);
}

/** Returns undefined if the calling thread should wait for a worker. */
function nextOwnTask(
  queue: OrderedWorkQueue,
  first: QueuedTask,
  dispatcher: WorkerDispatcher | undefined,
  delegates: boolean,
): QueuedTask | undefined {
  const take = (): QueuedTask | undefined => queue.take({ shares: dispatcher?.shares ?? 1, isCaller: true });
  if (!dispatcher) return take();
  if (delegates) dispatcher.dispatch();
  if (!first.taken && (first.reserved || !delegates || !dispatcher.isActive)) return take();
  if (delegates) return undefined;
  return dispatcher.isBackedUp ? dispatcher.takeBack(first) : take() ?? dispatcher.takeBack();
}

/** The first task in order streams its reports as it runs. */
async function* doTask(
  task: QueuedTask,
  queue: OrderedWorkQueue,
  runner: TaskRunner,
  { deadline, quota, maxMs }: Resources & Pick<Task, "maxMs">,
): AsyncGenerator<Batch, void> {
  const streams = task === queue.first;
  const steps = runner.run({ ranges: rangesOf(task), quota: quota(), maxMs }, streams);
  const result = streams ? yield* runner.stream(deadline, steps) : await deadline.run(steps);
  if (result) return queue.finish(task, result);
  if (streams) yield runner.drain();
  queue.giveBack(task);
}

async function* drainAfterCancel(queue: OrderedWorkQueue, dispatcher: WorkerDispatcher): AsyncGenerator<Batch, void> {
  dispatcher.cancel();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<"late">((resolve) => {
    timer = setTimeout(resolve, DRAIN_MS, "late");
  });
  try {
    while (queue.first?.taken) {
      const batch = queue.shift();
      if (batch) yield batch;
      else if (await Promise.race([dispatcher.nextReply(), late]) === "late") return;
    }
  } finally {
    clearTimeout(timer);
  }
}
