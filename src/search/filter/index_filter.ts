import type { DiskReader } from "../../fs/disk.ts";
import { SIZE, STAMP_LENGTH } from "../../fs/stamp.ts";
import { compilePattern } from "../../pattern/compile.ts";
import { MAX_MULTILINE_BYTES } from "../../scan/line_buffer.ts";
import { needsOnlyMatches, type ScanPlan } from "../../scan/plan.ts";
import type { CandidateFilter } from "./filter.ts";
import { queryOf } from "./grams.ts";
import { Table } from "./index_table.ts";

/** A file that the index lacks weighs 1, and 1 more for each of these. */
const BYTES_PER_WEIGHT = 64 * 1024;
const MAX_WEIGHT = 1000;

/** Nothing for a search that the index cannot help. */
export function indexFilter(scan: ScanPlan, memory: SharedArrayBuffer, disk: DiskReader): CandidateFilter | undefined {
  const { literalSets, multiline } = compilePattern(scan.pattern);
  // The index knows the files as they are read with no `encoding`.
  const query = needsOnlyMatches(scan) && scan.encoding === undefined ? queryOf(literalSets) : undefined;
  if (!query) return undefined;
  const table = new Table(memory);
  const stamp = new Float64Array(STAMP_LENGTH);
  // A larger file earns a notice, match or not.
  const maxBytes = Math.min(scan.maxFileBytes ?? Infinity, multiline ? MAX_MULTILINE_BYTES : Infinity);
  return {
    rulesOut(folder, name) {
      if (!disk.stamp(folder, name, stamp) || stamp[SIZE] > maxBytes) return false;
      const record = table.find(stamp);
      if (record !== 0) return table.rulesOut(record, query, multiline);
      table.noteMissed(1 + Math.min(MAX_WEIGHT, Math.floor(stamp[SIZE] / BYTES_PER_WEIGHT)));
      return false;
    },
  };
}
