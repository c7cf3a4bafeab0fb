// Runs a search in two stages: it lists the files, then scans them. That lets a filter be given the paths in advance,
// and a slow source prefetch them.
import { splitPath } from "../fs/path.ts";
import { isSkippedByName } from "../scan/binary.ts";
import type { ScanPlan } from "../scan/plan.ts";
import type { Steps } from "../util/steps.ts";
import { stepsOf, type WalkedFile } from "../walk/walker.ts";
import type { CandidateFilter } from "./filter/filter.ts";
import type { Tally } from "./items.ts";
import type { Job } from "./job.ts";
import { type Batches, type Resources, runListing } from "./parallel/run.ts";
import type { Report } from "./report.ts";
import { TaskRunner } from "./task.ts";

const READ_AHEAD_FILES = 128;
const FIRST_GROUP_BYTES = 8000;

/** A file to scan, or a report of the walk to pass on. */
type ListingEntry = WalkedFile | Report | Tally;

function entryOf(report: Report): ListingEntry {
  if (report.kind !== "listed" || report.real === undefined) return report;
  const [folder, name] = splitPath(report.real);
  return { folder, name, shown: report.path, named: report.named ?? false };
}

function pathsToRead(group: ListingEntry[], { binary }: ScanPlan): string[] {
  return group.flatMap((entry) =>
    "kind" in entry || (!entry.named && isSkippedByName(binary.walked, entry.name)) ? [] : entry.folder + entry.name
  );
}

/**
 * The job's listing, in groups of up to `maxBytes` of paths. They start small, since the first may already fill the
 * page. With no `maxBytes`, each batch is a group.
 */
async function* groupsOf(
  job: Job,
  resources: Resources,
  maxBytes?: number,
): AsyncGenerator<ListingEntry[] | "stopped", void> {
  const group: ListingEntry[] = [];
  let room = maxBytes === undefined ? Infinity : Math.min(FIRST_GROUP_BYTES, maxBytes);
  let bytes = 0;
  for await (const batch of runListing(job, resources)) {
    if (batch === "stopped") return yield batch;
    for (const entry of batch.reports.map(entryOf)) {
      group.push(entry);
      bytes += "kind" in entry ? 0 : entry.folder.length + entry.name.length;
      if (bytes < room) continue;
      yield group.splice(0);
      bytes = 0;
      room = Math.min(room * 4, maxBytes ?? Infinity);
    }
    group.push({ kind: "tally", passed: 0, account: batch.account });
    if (maxBytes === undefined) yield group.splice(0);
  }
  yield group;
}

export async function* runListed(
  job: Job & { scan: ScanPlan },
  resources: Resources,
  filter?: CandidateFilter,
): Batches {
  const { fileSystem, deadline } = resources;
  const runner = new TaskRunner(job, fileSystem, { filter });
  function* scan(group: ListingEntry[], toRead: string[]): Steps<true> {
    let read = 0;
    let fetched = 0;
    for (const entry of group) {
      for (; fileSystem.prefetch && fetched < Math.min(read + READ_AHEAD_FILES, toRead.length); fetched++) {
        fileSystem.prefetch(toRead[fetched]);
      }
      if ("kind" in entry) runner.passOn(entry);
      else {
        if (entry.folder + entry.name === toRead[read]) read++;
        yield* stepsOf(runner.file(entry));
      }
      yield;
    }
    return true;
  }
  try {
    for await (const group of groupsOf(job, resources, filter?.ahead?.maxBytes)) {
      if (group === "stopped") return yield group;
      const paths = pathsToRead(group, job.scan);
      if (filter?.ahead && paths.length > 0) await deadline.race(filter.ahead.tell(paths));
      if (deadline.reason && paths.length > 0) return yield "stopped";
      runner.begin(resources.quota(), true);
      const finished = yield* runner.stream(deadline, scan(group, paths));
      yield runner.drain();
      if (!finished) return yield "stopped";
    }
  } finally {
    runner.release();
  }
}
