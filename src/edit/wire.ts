import type { Answer, ShownFile } from "../answer/wire.ts";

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

/** An undoing. */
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
