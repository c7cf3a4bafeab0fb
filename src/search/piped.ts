// Searches a pipe. Matches are yielded before each read, since a read may block for a long time.
import { disk } from "../fs/disk.ts";
import type { FileSystem } from "../fs/file_system.ts";
import { openPipe } from "../platform/stdio.ts";
import type { WalkPlan } from "../walk/plan.ts";
import { wholeWalk } from "../walk/walker.ts";
import type { Job, TaskQuota } from "./job.ts";
import type { Batch } from "./report.ts";
import { TaskRunner } from "./task.ts";

export interface PipeInput {
  /** `-` is standard input. */
  path: string;
  shown: string;
}

export function* runPiped(job: Job, { path, shown }: PipeInput, quota: TaskQuota): Generator<Batch, void> {
  const starts = [{ real: "/-", shown, rulesFrom: "/" }];
  const walk: WalkPlan = { ...job.walk, starts, onDisk: false, follows: undefined, filtersNamedFiles: false };
  const pipe: FileSystem = { ...disk, open: () => ({ ...openPipe(path), isLive: true, size: () => 0 }) };
  const runner = new TaskRunner({ ...job, walk }, pipe);
  const steps = runner.run({ ranges: wholeWalk(walk), quota: { ...quota, keepBytes: 0 } }, true);
  while (true) {
    const step = steps.next();
    yield step.done ? step.value.batch : runner.drain();
    if (step.done) return;
  }
}
