// The entry point of a worker thread. It runs the search's tasks, with the index's hooks, and parses files.
import { disk } from "../fs/disk.ts";
import { adoptGitIndexes } from "../fs/git_index/cache.ts";
import { INDEX_HOOKS } from "../index/hooks.ts";
import { CARRIED } from "../platform/assets.ts";
import { joinParent } from "../platform/threads.ts";
import type { TaskResult } from "../search/job.ts";
import { claimTask, type FromWorker, STOP_CELL, type TaskReply, type ToWorker } from "../search/parallel/messages.ts";
import { TaskRunner } from "../search/task.ts";
import type { ParseResult } from "../syntax/facts.ts";
import { BUILD } from "../util/version.ts";

const jobs = new Map<number, { runner: TaskRunner; cells: Int32Array }>();
/** A task may wait for a module, and the next message must then wait for the task. */
let received = Promise.resolve();
const reply: (message: FromWorker) => void = joinParent((message) => {
  received = received.then(() => receive(message as ToWorker));
});

async function doTask({ jobId, taskId, cell, task }: ToWorker & { type: "task" }): Promise<TaskReply> {
  const job = jobs.get(jobId);
  const isStopped = (): boolean => !job || Atomics.load(job.cells, STOP_CELL) !== 0;
  if (!job || isStopped() || !claimTask(job.cells, cell, taskId)) return { type: "unclaimed", taskId };
  const steps = job.runner.run(task, false);
  let awaited: unknown;
  do {
    const step = steps.next(awaited);
    if (step.done) return { type: "done", taskId, result: packed(step.value) };
    awaited = step.value && await step.value;
  } while (!isStopped());
  const result = { batch: job.runner.drain(), left: [], overflows: false };
  steps.return(result);
  return { type: "stopped", taskId, result: packed(result) };
}

function packed(result: TaskResult): string | TaskResult {
  return result.batch.indexed ? result : JSON.stringify(result);
}

function adoptCarried(carried: Map<string, string>): void {
  for (const [name, file] of carried) CARRIED.set(name, file);
}

async function doParse({ parseId, tasks, carried }: ToWorker & { type: "parse" }): Promise<void> {
  adoptCarried(carried);
  try {
    const { parseFile } = await import("../syntax/extract/file.ts");
    const results: ParseResult[] = [];
    for (const task of tasks) results.push(await parseFile(task));
    reply({ type: "parsed", parseId, results });
  } catch {
    // As with a task, the calling thread does it again.
    reply({ type: "parsed", parseId, results: undefined });
  }
}

function endJob(jobId: number): void {
  jobs.get(jobId)?.runner.release();
  jobs.delete(jobId);
}

async function receive(message: ToWorker): Promise<void> {
  switch (message.type) {
    case "job":
      adoptGitIndexes(message.gitIndexes);
      adoptCarried(message.carried);
      jobs.set(message.jobId, {
        runner: new TaskRunner(message.job, disk, { hooks: INDEX_HOOKS }),
        cells: message.cells,
      });
      break;
    case "task":
      try {
        reply(await doTask(message));
      } catch {
        // The calling thread does the task again, and so meets the error where it can be reported. It also gets the
        // job's later tasks back, since this runner may hold half of the failed one's reports.
        endJob(message.jobId);
        reply({ type: "failed", taskId: message.taskId });
      }
      break;
    case "parse":
      await doParse(message);
      break;
    case "end":
      endJob(message.jobId);
      break;
    case "close":
      for (const jobId of jobs.keys()) endJob(jobId);
      reply({ type: "closed" });
      break;
  }
}

reply({ type: "ready", build: BUILD });
