// What a search in the manner of ripgrep or GNU grep may be asked.
import type { BinaryPolicy } from "../../scan/binary.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import type { FlagFilters, FlagGlob } from "../../walk/flag_selection.ts";

export { expandBraces } from "../../walk/globs.ts";
export { TYPE_LIST } from "../../walk/types.generated.ts";
export { fileTypes, globsOfType } from "../../walk/types.ts";

export type Mode =
  | "lines"
  | "json"
  | "count"
  | "countMatches"
  | "matching"
  | "notMatching"
  | "files"
  | "types"
  | "help"
  | "version";

/** What a NUL does to a file. */
export const ON_NUL = {
  quit: { detect: "nul", then: "quit" },
  count: { detect: "nul", then: "count" },
  split: { detect: "nul", then: "split" },
  nothing: { detect: "never", then: "split" },
} satisfies Record<string, BinaryPolicy>;

/** What is left out is off. */
export interface LineQuery {
  dialect: "rg" | "grep";
  mode: Mode;
  /** Those of `-e` and `-f`. With none, the first word is the pattern. */
  patterns: (string | { file: string })[];
  letterCase?: "ignore" | "smart";
  boundary?: "word" | "line";
  fixed?: boolean;
  invert?: boolean;
  multiline?: boolean;
  dotAll?: boolean;
  crlf?: boolean;
  before?: number;
  after?: number;
  context?: number;
  maxCount?: number;
  binary: ScanPlan["binary"];

  globs: FlagGlob[];
  unmatched?: FlagFilters["unmatched"];
  types: string[];
  hidden?: boolean;
  noIgnore?: boolean;
  follow?: boolean;
  maxDepth?: number;
  maxFileBytes?: number;

  quiet?: boolean;
  onlyMatching?: boolean;
  replacement?: string;
  vimgrep?: boolean;
  symbols: boolean;
}

export function showsLines({ mode, quiet }: LineQuery): boolean {
  return (mode === "lines" && !quiet) || mode === "json";
}
