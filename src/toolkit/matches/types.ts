// The request and the answer that `grep` and `code_search` share.
import type { Scope } from "../scope.ts";
import type { Answer, Match, ShownFile } from "../types.ts";

/** A search of file contents. */
export interface GrepRequest extends Scope {
  /** A regular expression in ripgrep's dialect. An array matches any of them. */
  pattern: string | string[];
  /** Searches only files that match; a leading `!` excludes. */
  glob?: string | string[];
  /** Leaves out the files and folders that match. */
  exclude?: string | string[];
  /** Searches only files of a type that ripgrep knows, such as `rust`, or with an extension, such as `tsx`. */
  type?: string | string[];
  /** Takes the pattern as code, in which `$A` is one node and `$$$A` any number, as ast-grep does. */
  syntax?: boolean;
  /** Takes the pattern as plain text. */
  fixed?: boolean;
  /** Matches either case. */
  ignore_case?: boolean;
  /** Matches whole words only. */
  word?: boolean;
  /** Lets a match span lines. A pattern that spells a newline turns it on. */
  multiline?: boolean;
  /** The encoding of the files that have no BOM, as a WHATWG label such as `shift_jis`. No file then gets a tag. */
  encoding?: string;
  /** A git revision to look at in place of the working tree. No file then gets a tag. */
  rev?: string;
  /** `content` (the default) shows lines, `files` only paths, `count` the matching lines of each file. */
  mode?: "content" | "files" | "count";
  /** Lines to show on both sides of a match, 20 at most. */
  context?: number;
  /** Lines to show before a match, in place of `context`. */
  before?: number;
  /** Lines to show after a match, in place of `context`. */
  after?: number;
  /** The most matches to show, or files in the other modes. 200 by default; 0 means no limit. */
  limit?: number;
  /** Results to pass over first. */
  offset?: number;
  /** The most matches to show of one file. */
  max_per_file?: number;
  /** Skips larger files, and says so. Without it, `code_search` skips those over 1 MiB, and names any that match. */
  max_file_bytes?: number;
  /** Pages by file: shows 20 files after passing over this many. Setting `limit` turns it off. */
  skip?: number;
  /** Matches only in these lines, such as `"10-50"`. Every path must be a file. */
  line_range?: string;
  /** Names the definition that holds each match. On by default with the option `lean`. */
  symbols?: boolean;
  /**
   * Keeps only the matches in the name being defined, in the name being called or constructed, outside comments and
   * strings, in comments, or in strings. Those in a file that cannot be parsed are kept, with a notice.
   */
  only?: "definitions" | "calls" | "code" | "comments" | "strings";
  /** False leaves out tests, mocks and fixtures. */
  tests?: boolean;
  /** Shows the whole definition around each match as context. One of over 80 lines shows its head and a part. */
  bodies?: boolean;
  /** Gives the first 20 files a tag, by which they can be edited. On by default where writing is on. */
  anchors?: boolean;
  /** Says what else would have matched. On by default. */
  hints?: boolean;
}

/** The answer of `grep`. */
export interface GrepAnswer extends Answer {
  /** Exactly the rows shown. */
  matches: Match[];
  /** The files shown. */
  files: ShownFile[];
  /** The matches counted, shown or not. In `files` mode a file counts once. */
  total_matches: number;
  /** The files that hold them. */
  files_with_matches: number;
  /** The files in scope up to where the search stopped, binary ones too. */
  files_searched: number;
  /** False where the totals are lower bounds. */
  totals_exact: boolean;
  /** What picked the matching files. */
  engine: "builtin" | "ripgrep";
}
