import type { MatchSymbol } from "../../symbols/file_symbols.ts";
import type { Scope } from "../../toolkit/scope.ts";
import type { Answer } from "../../toolkit/types.ts";

/** A question about where something is. */
export interface FindRequest extends Scope {
  /** Plain words, a name, or a file name that may be partial or misspelt. It is never a pattern. */
  query: string;
  /** Ranks only files that match; a leading `!` excludes. */
  glob?: string | string[];
  /** How many files to give, from 1 to 100. 8 by default. */
  limit?: number;
}

/** A file that `find` gives. */
export interface FoundFile {
  /** Relative to the root with `/`, or absolute when outside it. */
  path: string;
  /** Its definitions that fit the query best, best first. */
  symbols: MatchSymbol[];
}

/** The answer of `find`. It is a ranking, and no proof that anything else is absent. */
export interface FindAnswer extends Answer {
  /** The likeliest files, best first. */
  files: FoundFile[];
}
