import type { Answer, ShownFile } from "../toolkit/types.ts";
import type { Scope } from "../toolkit/scope.ts";
import type { GrepRequest } from "../toolkit/matches/request.ts";

/** The changes to one file. */
export interface EditTarget {
  /** The file: from the root, or absolute. */
  path: string;
  /** Its tag, from `grep`, `code_search`, `read` or the last edit. */
  file_hash: string;
  /** Rows such as `replace 3..4:` and `+new line`. Numbers refer to the tagged version. */
  ops: string | string[];
}

/** An edit of one or more files, of which all are written or none. */
export interface EditRequest {
  /** One for each file. */
  targets: EditTarget[];
  /** Checks the edit and gives its diff, but writes nothing. */
  dry_run?: boolean;
}

/** A new file, with its folders. */
export interface CreateTarget {
  /** Nothing may have that name. */
  path: string;
  /** Its text. */
  create: string;
}

/** A file that is to go, or to get another name. */
export type RemoveTarget = Omit<EditTarget, "ops"> & ({ delete: true } | { move_to: string });

/** A change by text, which needs no tag. */
export interface TextTarget {
  /** The file. */
  path: string;
  /** Text that occurs exactly once in it. Its line ends need not be the file's. */
  old: string;
  /** What takes its place. */
  new: string;
}

/** An edit with targets of any kind, of which all are written or none. */
export interface ChangeRequest extends Omit<EditRequest, "targets"> {
  /** One for each file; only those with `old` may share one. */
  targets: (EditTarget | CreateTarget | RemoveTarget | TextTarget)[];
  /** Takes ops for an older tag, if nothing has changed on or beside their lines. On by default with `lean`. */
  rebase?: boolean;
}

/** A target as a request may hold it, before it is known to be of one kind. */
export type AnyTarget =
  & Partial<EditTarget & CreateTarget & TextTarget>
  & { path: string; delete?: boolean; move_to?: string };

export type AnyChange = Omit<ChangeRequest, "targets"> & { targets: AnyTarget[] };

/** A search whose matches are all replaced, or none. */
export interface ReplaceRequest extends
  Scope,
  Pick<
    GrepRequest,
    "pattern" | "glob" | "exclude" | "type" | "fixed" | "word" | "ignore_case" | "multiline" | "only" | "tests"
  > {
  /** `$1` and `${name}` are groups and `$$` is a `$`, unless `fixed`. */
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

/** An undoing of one file's edit. Without `path`, `rollback` undoes the whole of the last edit. */
export interface RollbackRequest {
  /** The file. */
  path: string;
  /** The version to go back to. By default, that before the last edit. */
  file_hash?: string;
}

/** The answer of `edit` and `rollback`. */
export interface EditAnswer extends Answer {
  /** Each file, with the tag that it now has. */
  files: ShownFile[];
  /** What changed, as a unified diff. */
  diff: string;
}
