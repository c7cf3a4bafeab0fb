import type { Scope } from "../../toolkit/scope.ts";
import type { Answer } from "../../toolkit/types.ts";

/** The layout of a folder. */
export interface TreeRequest extends Scope {
  /** How many levels to show, from 1 to 50. 3 by default. */
  max_depth?: number;
  /** False shows folders only. */
  include_files?: boolean;
  /** Shows only the files that match this glob. */
  pattern?: string | string[];
  /** The most entries to show. 500 by default; 0 means no limit. */
  limit?: number;
}

/** An entry that `tree` shows. */
export interface TreeEntry {
  /** Relative to the root with `/`, or absolute when outside it. A directory's has no final `/`. */
  path: string;
  /** What it is. */
  type: "file" | "directory";
}

/** The answer of `tree`. */
export interface TreeAnswer extends Answer {
  /** Exactly the entries shown, in their order. */
  entries: TreeEntry[];
}
