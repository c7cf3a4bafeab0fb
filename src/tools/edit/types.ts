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
  /** The file, which must not exist yet. */
  path: string;
  /** Its text. */
  create: string;
}

/** A file to delete or move. */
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
