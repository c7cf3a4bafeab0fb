import type { GrepRequest } from "../../toolkit/matches/types.ts";
import type { Scope } from "../../toolkit/scope.ts";
import type { EditAnswer } from "../../write/plan.ts";

/** A search whose matches are all replaced, or none. */
export interface ReplaceRequest extends
  Scope,
  Pick<
    GrepRequest,
    | "pattern"
    | "glob"
    | "exclude"
    | "type"
    | "syntax"
    | "fixed"
    | "word"
    | "ignore_case"
    | "multiline"
    | "only"
    | "tests"
  > {
  /** `$1` and `${name}` are groups and `$$` is a `$`, unless `fixed`. With `syntax`, it has the pattern's names. */
  replacement: string;
  /** Counts, and gives the diff, but writes nothing. */
  dry_run?: boolean;
}

/** The answer of `replace`. Its `files` are the first few, with their counts. */
export interface ReplaceAnswer extends EditAnswer {
  /** How many were replaced. */
  total_matches: number;
  /** In how many files. */
  files_with_matches: number;
}
