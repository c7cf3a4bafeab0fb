// Standard input and named pipes, which are searched as their lines come.
import { codeOf } from "../../util/errors.ts";
import { nodeFs } from "../../platform/files.ts";
import type { Job, Quota } from "../../search/job.ts";
import type { Batches } from "../../search/parallel/run.ts";
import { TaskRunner } from "../../search/task.ts";
import { disk } from "../../fs/disk.ts";
import type { OpenFile } from "../../fs/file_system.ts";
import { wholeWalk } from "../../walk/walker.ts";

export function hasPipedInput(): boolean {
  try {
    const facts = nodeFs().fstatSync(0);
    return facts.isFile() || facts.isFIFO() || facts.isSocket();
  } catch {
    return false;
  }
}

/** Such as the path that a shell makes of `<(command)`. */
export function isPipe(path: string): boolean {
  try {
    return nodeFs().statSync(path).isFIFO() || path === "/dev/null" || path === "/dev/stdin";
  } catch {
    return false;
  }
}

function openPipe(path: string): OpenFile {
  const descriptor = path === "-" ? 0 : nodeFs().openSync(path, "r");
  return {
    isLive: true,
    read(bytes, at, length) {
      while (true) {
        try {
          return nodeFs().readSync(descriptor, bytes, at, length, null);
        } catch (error) {
          if (codeOf(error) === "EOF") return 0;
          if (codeOf(error) !== "EAGAIN") throw error;
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
        }
      }
    },
    size: () => 0,
    close: () => descriptor > 0 && nodeFs().closeSync(descriptor),
  };
}

/** Gives what it has found before each read, since a read may wait for long. `-` is standard input. */
export async function* searchPipe(
  job: Job,
  { path, shown, quota }: { path: string; shown: string; quota: Quota },
): Batches {
  const walk = {
    ...job.walk,
    starts: [{ real: "/-", shown, rulesFrom: "/" }],
    onDisk: false,
    follows: undefined,
    filtersNamedFiles: false,
  };
  const runner = new TaskRunner({ ...job, walk, redaction: undefined }, { ...disk, open: () => openPipe(path) });
  const steps = runner.run({ ranges: wholeWalk(walk), quota: { ...quota, keepBytes: 0 } }, true);
  for (let step = steps.next();; step = steps.next()) {
    if (step.done) return yield step.value.batch;
    yield runner.drain();
  }
}
