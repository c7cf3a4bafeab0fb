// The query of a search that emulates ripgrep or GNU grep. Its fields mirror the flags.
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

/** An absent field is off. */
export interface LineQuery {
  dialect: "rg" | "grep";
  /** `--compat`: behave exactly as the emulated program does, without dowse's deliberate differences. */
  compat: boolean;
  mode: Mode;
  /** From `-e` and `-f`. If there are none, the first positional argument is the pattern. */
  patterns: (string | { file: string })[];
  /** `either` tries ripgrep's syntax, and then Perl's. */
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
  /** Each turns off a source of rules: `.ignore` and the like, git, global excludes, `info/exclude`, parents. */
  noIgnoreDot?: boolean;
  noIgnoreVcs?: boolean;
  noIgnoreGlobal?: boolean;
  noIgnoreExclude?: boolean;
  noIgnoreParent?: boolean;
  ignoreFiles: string[];
  noIgnoreFiles?: boolean;
  silentOnIgnoreFiles?: boolean;
  ignoreFoldsCase?: boolean;
  requiresGit?: boolean;
  follow?: boolean;
  maxDepth?: number;
  maxFileBytes?: number;
  /** What to do with a folder given as a path. `read` is an error, as in GNU grep without `-r`. */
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
