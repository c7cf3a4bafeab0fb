// What a search in the manner of ripgrep or GNU grep may be asked. It says what the flags say, in their order.
import type { FileOrder } from "../../search/search.ts";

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

export interface GivenGlob {
  flag: "--glob" | "--iglob" | "--include" | "--exclude" | "--exclude-from" | "--exclude-dir";
  /** The glob, or the file that holds some. */
  value: string;
}

export interface TypeChange {
  flag: "--type" | "--type-not" | "--type-add" | "--type-clear";
  value: string;
}

/** The sources of ignore rules that are turned off. */
export interface NoIgnore {
  /** `.ignore` and its like; all of git's; git's global excludes; `info/exclude`; those above a path. */
  noIgnoreDot?: boolean;
  noIgnoreVcs?: boolean;
  noIgnoreGlobal?: boolean;
  noIgnoreExclude?: boolean;
  noIgnoreParent?: boolean;
}

/** What is left out is off. */
export interface LineQuery extends NoIgnore {
  dialect: "rg" | "grep";
  /** It stands in for the namesake, and drops each deliberate difference. */
  compat: boolean;
  mode: Mode;
  /** Those of `-e` and `-f`. With none, the first word is the pattern. */
  patterns: (string | { file: string })[];
  /** `either` is ours, or else Perl's. */
  syntax?: "basic" | "extended" | "perl" | "either";
  noUnicode?: boolean;
  letterCase?: "ignore" | "smart";
  boundary?: "word" | "line";
  fixed?: boolean;
  invert?: boolean;
  multiline?: boolean;
  dotAll?: boolean;
  crlf?: boolean;
  /** A WHATWG label, or `none` for bytes as they are. */
  encoding?: string;
  before?: number;
  after?: number;
  context?: number;
  /** Every line is context. */
  passthru?: boolean;
  maxCount?: number;
  /** Binary files are shown like text; or searched even where a walk finds them; or never searched. */
  binary?: "text" | "search" | "skip";
  /** Whether ripgrep would map files into memory, and so look less far for a NUL. By default the paths decide. */
  maps?: boolean;

  globs: GivenGlob[];
  globsFoldCase?: boolean;
  types: TypeChange[];
  hidden?: boolean;
  ignoreFiles: string[];
  noIgnoreFiles?: boolean;
  silentOnIgnoreFiles?: boolean;
  ignoreFoldsCase?: boolean;
  requiresGit?: boolean;
  follow?: boolean;
  maxDepth?: number;
  maxFileBytes?: number;
  /** What becomes of a named folder. To read one is an error. */
  folders: "recurse" | "read" | "skip";
  skipsPipes?: boolean;
  order?: FileOrder;
  /** The name of standard input. */
  label?: string;

  quiet?: boolean;
  onlyMatching?: boolean;
  replacement?: string;
  vimgrep?: boolean;
  includeZero?: boolean;
  stats?: boolean;
  symbols: boolean;
}

export function isGnu({ dialect, compat }: LineQuery): boolean {
  return dialect === "grep" && compat;
}

export function showsLines({ mode, quiet }: LineQuery): boolean {
  return (mode === "lines" && !quiet) || mode === "json";
}

/** With `--json --quiet`, the matches are gathered for the summary and not printed. */
export function printsLines(query: LineQuery): boolean {
  return showsLines(query) && !query.quiet;
}

export function isCounting({ mode }: LineQuery): boolean {
  return mode === "count" || mode === "countMatches";
}

export function hasStats({ mode, stats }: LineQuery): boolean {
  return mode === "json" || (stats === true && mode !== "files");
}

/** Whether a file with no match gets a row. */
export function listsMisses(query: LineQuery): boolean {
  const { mode, dialect, includeZero } = query;
  return mode === "notMatching" || (isCounting(query) && (dialect === "grep" || includeZero === true));
}
