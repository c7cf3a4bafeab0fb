// Briefly groups a search's reports, so that their files can be parsed in parallel.
import type { Report } from "../../search/search.ts";

const MAX_HELD_MS = 50;
const MAX_HELD_FILES = 128;

/**
 * The same reports, each group after `prepare` has seen it. A group ends with the last match that `room` has space
 * for, since a report counts as searched once it is taken from its batch.
 */
export async function* inGroups(
  batches: AsyncIterable<Iterable<Report>>,
  room: () => number,
  prepare: (group: Report[]) => Promise<void>,
): AsyncGenerator<Iterable<Report>, void> {
  const held: Report[] = [];
  let [matches, files, since] = [0, 0, 0];
  const release = async (): Promise<Report[]> => {
    if (files > 0) await prepare(held);
    matches = files = 0;
    return held.splice(0);
  };
  for await (const reports of batches) {
    if (room() === 0) {
      yield reports;
      continue;
    }
    for (const report of reports) {
      held.push(report);
      if (report.kind === "searched") matches += report.count;
      if (report.kind === "searched" && report.file && files++ === 0) since = performance.now();
      if (matches >= room() || files === MAX_HELD_FILES) yield await release();
    }
    if (files === 0 || performance.now() - since > MAX_HELD_MS) yield await release();
  }
  yield await release();
}
