import type { Scope } from "../../toolkit/scope.ts";
import type { Answer, ShownFile } from "../../toolkit/types.ts";

/** A walk of the files, in path order. */
export interface WalkRequest extends Scope {
  /** Only the files that match. */
  pattern?: string | string[];
  /** Leaves out the files and folders that match. */
  exclude?: string | string[];
  /** The most files to give; 0 means no limit. For `glob` it is 200 by default. */
  limit?: number;
  /** Files to pass over first. */
  offset?: number;
}

/** A search of file names. */
export interface GlobRequest extends WalkRequest {
  /** A glob. With no slash it matches a name at any depth. An array matches any of them. */
  pattern: string | string[];
  /** `path` (the default), or `modified` for the newest first. */
  sort?: "path" | "modified";
  /** Names matching folders, the files that were left out and would have matched, and near misses. On by default. */
  hints?: boolean;
}

/** The answer of `glob`. */
export interface GlobAnswer extends Answer {
  /** The files shown. */
  files: ShownFile[];
  /** The files that matched, shown or not. */
  total_files: number;
}
