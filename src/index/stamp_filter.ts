// Uses the index in a search that does its own walk: each file is looked up by its stamp, on any thread.
import type { DiskReader } from "../fs/disk.ts";
import { newStamp, SIZE, type Stamp } from "../fs/stamp.ts";
import type { CandidateFilter } from "../search/filter/filter.ts";
import type { IndexView } from "../search/job.ts";
import { Records, RULED_OUT, UNKNOWN } from "./records.ts";

/** An unindexed file counts as 1 miss, plus 1 for each this many bytes. */
const BYTES_PER_WEIGHT = 64 * 1024;
const MAX_WEIGHT = 1000;

export function noteMissed(missed: Int32Array, stamp: Stamp): void {
  Atomics.add(missed, 0, 1 + Math.min(MAX_WEIGHT, Math.floor(stamp[SIZE] / BYTES_PER_WEIGHT)));
}

export function stampFilter(
  { records: memory, verdicts, missed }: IndexView,
  disk: DiskReader,
): CandidateFilter | undefined {
  if (!verdicts) return undefined;
  const records = new Records(memory);
  const stamp = newStamp();
  return {
    rulesOut(folder, name) {
      if (!disk.stamp(folder, name, stamp)) return false;
      const verdict = verdicts[records.find(stamp)];
      if (verdict === UNKNOWN) noteMissed(missed, stamp);
      return verdict === RULED_OUT;
    },
  };
}
