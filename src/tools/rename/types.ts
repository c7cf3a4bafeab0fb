import type { EditAnswer } from "../../write/plan.ts";

/** A new name for a definition and all its uses. */
export interface RenameRequest {
  /** The definition, as `references` takes it: `Client.close`, `a.ts:close` or `a.ts:42`. */
  symbol: string;
  /** The new name alone. */
  to: string;
  /** Files or folders in which uses are changed. Those elsewhere are left, and named. */
  path?: string | string[];
  /** What to do with unsure uses: `["all"]`, `["none"]`, or the `path:line` of those to change. */
  unsure?: string | string[];
  /** Checks the rename and gives its diff, but writes nothing. */
  dry_run?: boolean;
  /** By default 30,000. */
  timeout_ms?: number;
}

/** A place that has the old name, and was not changed. */
export interface LeftPlace {
  /** Its file. */
  path: string;
  /** From 1. */
  line: number;
  /** In characters, from 1. */
  column: number;
  /** Why it is unsure, as in `references`; or `outside path`. */
  reason: string;
}

/** The answer of `rename`. */
export interface RenameAnswer extends EditAnswer {
  /** How many places were changed, or would be in a dry run. */
  renamed: number;
  /** The unsure uses that were not changed, and the uses outside `path`, as far as `text` has them. */
  left: LeftPlace[];
}
