// What a query looks for in each file.
import type { PatternSpec } from "../../pattern/compile.ts";
import type { BinaryPolicy } from "../../scan/binary.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import { decodingOf } from "../../util/encoding.ts";
import { hasStats, isGnu, type LineQuery, listsMisses, printsLines, showsLines } from "./query.ts";

/** As much as GNU grep reads at a time. */
const GREP_BLOCK_BYTES = 96 * 1024;
const NEVER_BINARY: BinaryPolicy = { detect: "never", then: "show" };

/** What a scan must do beyond what its query says. */
export interface ScanNeeds {
  /** Whether to locate every match in a line even if the query does not need that, as for colours. */
  locatesAll: boolean;
  /** Whether ripgrep would hold whole files in memory. It then seeks a NUL only at the start and in printed lines. */
  readsWhole: boolean;
}

function binaryOf(query: LineQuery, readsWhole: boolean): ScanPlan["binary"] {
  const { dialect, binary, mode } = query;
  if (binary === "text") return { walked: NEVER_BINARY, named: NEVER_BINARY };
  if (dialect === "grep") {
    const then = binary === "skip" ? "quit" : "count";
    const policy: BinaryPolicy = { detect: "nul", then, splits: true, blockBytes: GREP_BLOCK_BYTES };
    return { walked: policy, named: policy };
  }
  const detect = readsWhole ? "first block" : "nul";
  const named: BinaryPolicy = {
    detect,
    then: mode === "lines" && !query.quiet ? "count" : "show",
    splits: !readsWhole,
  };
  return { walked: binary === "search" ? named : { detect, then: "quit" }, named };
}

export function scanOf(query: LineQuery, pattern: PatternSpec, { locatesAll, readsWhole }: ScanNeeds): ScanPlan {
  const { mode, encoding, onlyMatching, vimgrep, replacement, context = 0 } = query;
  const needsEvery = locatesAll || onlyMatching === true || vimgrep === true || replacement !== undefined;
  const hasContext = printsLines(query);
  const keepsBom = encoding === "none" || isGnu(query);
  return {
    pattern,
    before: hasContext ? query.before ?? context : 0,
    after: hasContext ? query.after ?? context : 0,
    lines: "bytes",
    binary: binaryOf(query, readsWhole),
    encoding: encoding === undefined || keepsBom ? undefined : decodingOf(encoding).encoding,
    keepsBom,
    invert: query.invert,
    allMatches: hasStats(query) || mode === "countMatches" || (showsLines(query) && needsEvery),
    maxMatches: query.maxCount,
    reports: listsMisses(query) ? "all" : hasStats(query) ? "read" : undefined,
  };
}
