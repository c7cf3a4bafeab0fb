// A source is a tree of files to search in place of the disk: memory.ts, git/, github/ or a user's own. mount.ts
// adapts one to the `FileSystem` interface, so that ignore rules, the boundary and redaction apply to it as well.
// listings.ts builds folder listings for a source that knows its tree as a flat list of paths.

/** One entry of a folder. Links, submodules and the like are `other`: they are never followed or read. */
export interface SourceEntry {
  /** The entry's own name, with no slash. */
  name: string;
  /** The kind of entry. */
  type: "file" | "directory" | "other";
  /** What an `other` is, so that an answer can say that it was left out. */
  standsFor?: "link" | "submodule";
}

/**
 * A tree of files to search in place of the disk. Paths are relative to its top, with `/`; the top itself is `""`.
 * Ignore files, pruning, order, redaction and bounds are dowse's work, not the source's.
 *
 * If a method throws, that file or folder is reported as skipped and the request goes on. If the top cannot be
 * listed, the request fails with `ESOURCE`.
 */
export interface Source {
  /** A folder's entries, in any order. */
  list(folder: string): Iterable<SourceEntry> | Promise<Iterable<SourceEntry>>;
  /** A file's bytes. Several reads may be under way at once. */
  read(path: string): Uint8Array | Promise<Uint8Array>;
  /** When a file last changed, in milliseconds since 1970. Without it, `sort: "modified"` is path order. */
  modified?(path: string): number | undefined | Promise<number | undefined>;
  /** Set it where lines may have moved since the redaction rules were written. Their files are then hidden whole. */
  readonly isRevision?: boolean;
  /** Set it if git tracks every file of the source, so that `.gitignore` hides none. */
  readonly isCommit?: boolean;
  /** Frees what the source holds. It is called when a workspace closes; the source may be used again after it. */
  close?(): void | Promise<void>;
}
