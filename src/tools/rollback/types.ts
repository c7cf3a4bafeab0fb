/** A request to undo one file's edit. Without `path`, `rollback` undoes the whole of the last edit. */
export interface RollbackRequest {
  /** The file. */
  path: string;
  /** The version to go back to. By default, that before the last edit. */
  file_hash?: string;
}
