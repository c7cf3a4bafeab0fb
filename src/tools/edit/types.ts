/** The changes to one file. */
export interface EditTarget {
  /** The file: from the root, or absolute. */
  path: string;
  /** Its tag, from `grep`, `code_search`, `read` or the last edit. `insert head:` and `insert tail:` need none. */
  file_hash?: string;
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

/** A file or folder to delete or move. */
export type RemoveTarget =
  & {
    /** The file or folder. */
    path: string;
    /** If it is given, the file must still have this tag. */
    file_hash?: string;
  }
  & ({ delete: true } | {
    /** Its whole new path, which must not exist yet. */
    move_to: string;
    /** False leaves the imports of and in this target's files. */
    imports?: boolean;
    /** Changes the file too, as in `EditTarget`. */
    ops?: string | string[];
    /** Changes the file too, as in `TextTarget`. */
    old?: string;
    /** What takes the place of `old`. */
    new?: string;
  });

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
  /** One for each file; only those with `old`, and one that only moves it, may share one. */
  targets: (EditTarget | CreateTarget | RemoveTarget | TextTarget)[];
  /** Takes ops for an older tag, if nothing has changed on or beside their lines. On by default with `lean`. */
  rebase?: boolean;
  /** False leaves the imports of and in moved files as they are, and lists them. */
  imports?: boolean;
}
