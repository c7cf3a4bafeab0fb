import type { Answer } from "../../toolkit/types.ts";

/** Which two states of the files to compare. */
export interface ChangesRequest {
  /**
   * A revision, `HEAD` by default. `main...` counts from the merge base; `a..b`, `a...b` and `abc^!` name both ends.
   */
  since?: string;
  /** A revision. By default, the working tree with its untracked files. */
  until?: string;
  /** Files or folders; the root by default. Nothing is folded in a file that is named here. */
  path?: string | string[];
  /** Adds the direct users of what was changed or removed, and the tests that reach it. */
  callers?: boolean;
  /** How many changes to pass over. */
  offset?: number;
  /** Stops after this long. 30000 by default; 0 means no limit. */
  timeout_ms?: number;
}

/** What happened to one definition, or to the lines of a file that lie in none. */
export interface DefinitionChange {
  /** Its file: the new one, unless it was removed. */
  path: string;
  /** Its name path, or null outside any definition. */
  symbol: string | null;
  /** A definition that was renamed is `removed` under its old name and `added` under the new. */
  change: "added" | "removed" | "changed" | "moved";
  /** Where it was, if it was moved or renamed. */
  from?: { path: string; symbol: string | null };
  /** The first and last line of each run that is gone from the old file. Blank lines may be left out. */
  removed: [first: number, last: number][];
  /** The same for the lines that are new. */
  added: [first: number, last: number][];
}

/** A place that uses a changed definition. */
export interface ChangeUser {
  /** The name path of the changed definition, after `path:` if another has that name too, or it is an export. */
  of: string;
  /** The user's file. */
  path: string;
  /** The line of the use. */
  line: number;
  /** The name path of the definition around the use, or null outside any. */
  symbol: string | null;
  /** 1 for a direct use; more for a test that reaches it through other definitions. */
  depth: number;
  /** False if it may be a use of something else. */
  sure: boolean;
}

/** The answer of `changes`. */
export interface ChangesAnswer extends Answer {
  /** Those that the text lists: source first, then tests, docs and generated files. */
  changes: DefinitionChange[];
  /** With `callers`: the users that the text lists. */
  callers?: ChangeUser[];
}
