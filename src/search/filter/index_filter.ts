// Tells one search which files it need not read. It only ever rules out; the usual scan makes the answer.
import { compilePattern } from "../../pattern/compile.ts";
import { MAX_MULTILINE_BYTES } from "../../scan/line_buffer.ts";
import type { ScanPlan } from "../../scan/scanner.ts";
import { SIZE, STAMP_LENGTH, type Stamper } from "../../fs/stamp.ts";
import { queryOf } from "./grams.ts";
import { Table } from "./index_table.ts";

/** A file that the index lacks weighs 1, and 1 more for each of these. */
const BYTES_PER_WEIGHT = 64 * 1024;

export type Screen = (folder: string, name: string) => boolean;

/** Whether a file cannot match. Nothing for a search that the filters cannot help. */
export function screenFor(scan: ScanPlan, memory: SharedArrayBuffer, stamper: Stamper): Screen | undefined {
  const { literalSets, multiline } = compilePattern(scan.pattern);
  const query = scan.raw ? undefined : queryOf(literalSets);
  const table = new Table(memory);
  const stamp = new Float64Array(STAMP_LENGTH);
  // A larger file earns a notice, match or not.
  const maxBytes = Math.min(scan.maxFileBytes ?? Infinity, multiline ? MAX_MULTILINE_BYTES : Infinity);
  return query && ((folder, name) => {
    if (!stamper(folder, name, stamp) || stamp[SIZE] > maxBytes) return false;
    const record = table.find(stamp);
    if (record === 0) table.noteMissed(1 + Math.min(1000, Math.floor(stamp[SIZE] / BYTES_PER_WEIGHT)));
    return record !== 0 && table.rulesOut(record, query, multiline);
  });
}
