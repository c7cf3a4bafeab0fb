// Runs a search in two stages, a list of files and then their scan, for when it pays to know the files ahead: so that
// ripgrep can rule some out, or a slow source can fetch the next ones.
import { hasBinaryName } from "../scan/binary.ts";
import { splitPath } from "../fs/file_system.ts";
import type { Steps } from "../util/steps.ts";
import { type Finding, type Job, NO_BOUNDS } from "./job.ts";
import { type Batches, type Run, runJob } from "./parallel/run.ts";
import { TaskRunner } from "./task.ts";

const READ_AHEAD_FILES = 128;
const FIRST_GROUP_BYTES = 8000;

export interface Sieve {
  /** The most bytes of paths to ask about at once. */
  groupBytes: number;
  /** Those of the files, by real path, that may match. */
  keep(paths: string[]): Promise<Set<string>>;
}

function isRead({ count, real, named }: Finding): boolean {
  return count > 0 && (named || !hasBinaryName(splitPath(real!)[1]));
}

/** The job's listing, cut into groups that start small, since the first may already fill the page. */
async function* groupsOf(job: Job, run: Run, maxBytes: number): AsyncGenerator<Finding[] | "stopped", void> {
  const listing = { walk: job.walk, tuning: job.tuning, tells: { realPaths: true } };
  let group: Finding[] = [];
  let room = Math.min(FIRST_GROUP_BYTES, maxBytes);
  let bytes = 0;
  for await (
    const batch of runJob(listing, { ...run, quota: () => ({ ...NO_BOUNDS, omissions: run.quota().omissions }) })
  ) {
    if (batch === "stopped") return yield batch;
    for (const finding of batch.findings) {
      group.push(finding);
      bytes += finding.real?.length ?? 0;
      if (maxBytes === 0 || bytes < room) continue;
      yield group;
      [group, bytes, room] = [[], 0, Math.min(room * 4, maxBytes)];
    }
    if (maxBytes === 0) yield group.splice(0);
  }
  yield group;
}

export async function* runListed(job: Job, run: Run, sieve?: Sieve): Batches {
  const { fileSystem, deadline } = run;
  const runner = new TaskRunner(job, fileSystem);
  function* scan(group: Finding[], toRead: string[]): Steps<true> {
    let read = 0;
    let fetched = 0;
    for (const finding of group) {
      while (fileSystem.prefetch && fetched < Math.min(read + READ_AHEAD_FILES, toRead.length)) {
        fileSystem.prefetch(toRead[fetched++]);
      }
      const isKept = finding.count > 0 && finding.real === toRead[read];
      if (isKept) read++;
      const visit = runner.listed(finding, { isRuledOut: !isKept && isRead(finding) });
      if (typeof visit !== "boolean") yield* visit;
      yield;
    }
    return true;
  }
  try {
    for await (const group of groupsOf(job, run, sieve?.groupBytes ?? 0)) {
      if (group === "stopped") return yield group;
      const paths = group.filter(isRead).map(({ real }) => real!);
      const kept = sieve && paths.length > 0 ? await deadline.race(sieve.keep(paths)) : undefined;
      if (deadline.reason && paths.length > 0) return yield "stopped";
      runner.begin(run.quota(), true);
      const finished = yield* runner.drained(
        deadline,
        scan(group, kept ? paths.filter((path) => kept.has(path)) : paths),
      );
      yield runner.drain();
      if (!finished) return yield "stopped";
    }
  } finally {
    runner.release();
  }
}
