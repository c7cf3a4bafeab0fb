// What to look for in each file, as plain data that can be sent to a thread.
import type { PatternSpec } from "../pattern/compile.ts";
import type { LineRange } from "../util/ranges.ts";
import type { BinaryPolicy } from "./binary.ts";

export interface CodeSpec {
  patterns: string[];
  /** A longer file is not parsed. */
  maxChars: number;
}

export interface ScanPlan {
  pattern: PatternSpec;
  /** Syntax patterns, whose matches are wanted. `pattern` then only picks the files to parse. */
  syntax?: CodeSpec;
  /** Lines of context. */
  before: number;
  after: number;
  /** `text` rows are decoded and clipped. `bytes` rows are whole byte strings, and matches go as in ripgrep. */
  lines: "text" | "bytes";
  /** For a file that the walk finds, and for one that is named. */
  binary: { walked: BinaryPolicy; named: BinaryPolicy };
  /** The WHATWG label of the files that have no BOM. They are decoded before anything else looks at them. */
  encoding?: string;
  /** A BOM is text like any other, and selects no encoding. Not in a redacted file, whose rules count characters. */
  keepsBom?: boolean;
  /** Only matches that start in these lines count. */
  lineRange?: LineRange;
  /** A larger file is not searched, unless it is binary and so skipped anyway. */
  maxFileBytes?: number;
  /** A larger file is searched only up to its first match, and counts as skipped if it has one. */
  maxShownBytes?: number;
  /** The lines that do not match are wanted. */
  invert?: boolean;
  /** A match counts even if it touches redacted text. Only for a pattern that every line matches. */
  keepsRedacted?: boolean;
  /** Every match of a line is wanted, and not only the first. */
  allMatches?: boolean;
  /** A file's search ends at this many matches, as if there were no more. */
  maxMatches?: number;
  /** Files are reported even where nothing matched: all, or all but those that an index rules out. */
  reports?: "all" | "read";
}

/** The rows and binary policies of the tools. The front ends have their own. */
export const AS_TEXT: Pick<ScanPlan, "lines" | "binary"> = {
  lines: "text",
  binary: { walked: { detect: "content", then: "quit" }, named: { detect: "content", then: "count" } },
};

/** Whether a file in which the pattern does not occur may be left unread. */
export function needsOnlyMatches({ invert, reports }: ScanPlan): boolean {
  return !invert && reports !== "all";
}
