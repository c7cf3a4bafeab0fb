// The entry point of a worker thread.
import { joinParent } from "../../platform/threads.ts";
import { disk } from "../../fs/disk.ts";
import { claim, type FromWorker, STOP_CELL, type ToWorker } from "./messages.ts";
import { TaskRunner } from "../task.ts";

const jobs = new Map<number, { runner: TaskRunner; cells: Int32Array }>();
let reply: (message: FromWorker) => void;

function doTask({ jobId, taskId, cell, task }: ToWorker & { type: "task" }): FromWorker {
  const { runner, cells } = jobs.get(jobId)!;
  if (Atomics.load(cells, STOP_CELL) !== 0 || !claim(cells, cell, taskId)) return { type: "unclaimed", taskId };
  const steps = runner.run(task, false);
  for (let step = steps.next();; step = steps.next()) {
    if (step.done) return { type: "done", taskId, outcome: JSON.stringify(step.value) };
    if (Atomics.load(cells, STOP_CELL) === 0) continue;
    const outcome = { batch: runner.drain(), left: [], heavy: false };
    steps.return(outcome);
    return { type: "stopped", taskId, outcome: JSON.stringify(outcome) };
  }
}

function receive(message: ToWorker): void {
  if (message.type === "job") {
    jobs.set(message.jobId, { runner: new TaskRunner(message.job, disk), cells: message.cells });
  } else if (message.type === "end") {
    jobs.get(message.jobId)?.runner.release();
    jobs.delete(message.jobId);
  } else if (message.type === "close") {
    for (const { runner } of jobs.values()) runner.release();
    jobs.clear();
    reply({ type: "closed" });
  } else {
    try {
      reply(doTask(message));
    } catch {
      // The calling thread does the task again, and so meets the error where it can be reported.
      reply({ type: "failed", taskId: message.taskId });
    }
  }
}

joinParent((message) => receive(message as ToWorker)).then((post) => {
  reply = post;
  reply({ type: "ready" });
});
