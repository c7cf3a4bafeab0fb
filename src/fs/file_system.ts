// The one interface through which files are listed and read, wherever they are stored.
//
// disk.ts is the disk, and the only one that can be written. thread_disk.ts picks the fastest reader for a job, and may
// add cached_disk.ts, which caches listings, or following_disk.ts, which follows links. ../sources/ adapts other trees
// to this interface. git_index/ reads git's index. path.ts defines the form of paths.
import type { FileStat, Kind as DiskKind } from "../platform/files.ts";
import { type Awaitable, type Steps, wait } from "../util/steps.ts";
import { splitPath } from "./path.ts";

export type { FileStat };

/** The kind `submodule` occurs only in a git revision. On the disk a submodule is a folder. */
export type Kind = DiskKind | "submodule";

export interface OpenFile {
  /** Reads on into `bytes` at `at`; 0 means the end. */
  read(bytes: Uint8Array, at: number, length: number): number;
  size(): number;
  close(): void;
  /** True for a pipe, whose data is searched as it arrives. */
  readonly isLive?: boolean;
}

export interface FileSystem {
  /** Whether git tracks every file in this file system. */
  readonly isCommit?: boolean;
  /** Where a path that a user wrote leads from the folder `base`, by its spelling alone. It has no last `/`. */
  resolve(base: string, path: string): string;
  /** With every link resolved. On the disk, it throws if nothing is there. */
  realPath(path: string): string;
  /** The folder's entries, in any order. The caller does not change the array. */
  list(folder: string): Awaitable<Entry[]>;
  /** Returns undefined if no entry can be seen there. A link is not followed. */
  kindOf(path: string): Awaitable<Kind | undefined>;
  open(folder: string, name: string): Awaitable<OpenFile>;
  /** Begins to read a file that is about to be opened. */
  prefetch?(path: string): void;
  modifiedMs(path: string): Awaitable<number | undefined>;
  /** The size of what `open` would give; undefined if that cannot be told. */
  sizeOf(path: string): Awaitable<number | undefined>;
  /** Only with a cache: returns what `make` gave for this file before, unless the file has changed since. */
  remember?<Value>(path: string, make: () => Steps<Value>): Steps<Value>;
  /** Only for a walk that is cached: records an outside value on which the walk's result depends. */
  dependsOn?(ask: () => unknown, answer: unknown): void;
}

/**
 * A name, marked with its kind unless it is a file's. No name holds a NUL and nothing sorts below one, so entries
 * sort as their names do. A tree has so many that an object for each would show in the time.
 */
export type Entry = string;

const MARKS: Record<Kind, string> = { file: "", folder: "\0d", link: "\0l", other: "\0o", submodule: "\0s" };

export function entryOf(name: string, kind: Kind): Entry {
  return name + MARKS[kind];
}

export function kindOfEntry(entry: Entry): Kind {
  if (entry.length < 3 || entry.charCodeAt(entry.length - 2) !== 0) return "file";
  if (entry.endsWith("d")) return "folder";
  if (entry.endsWith("l")) return "link";
  return entry.endsWith("s") ? "submodule" : "other";
}

export function nameOfEntry(entry: Entry): string {
  return kindOfEntry(entry) === "file" ? entry : entry.slice(0, -2);
}

export function openBytes(content: Uint8Array): OpenFile {
  let position = 0;
  return {
    read(bytes, at, length) {
      const part = content.subarray(position, position + length);
      bytes.set(part, at);
      position += part.length;
      return part.length;
    },
    size: () => content.length,
    close() {},
  };
}

/** Reads until `length` bytes are in or the file ends, and says how many came. */
export function fill(file: OpenFile, bytes: Uint8Array, at: number, length: number): number {
  let total = 0;
  while (total < length) {
    const got = file.read(bytes, at + total, length - total);
    if (got === 0) break;
    total += got;
  }
  return total;
}

/** All of a file, or undefined if it is over `maxBytes`. */
export function* readWhole(fileSystem: FileSystem, path: string, maxBytes: number): Steps<Uint8Array | undefined> {
  const file = yield* wait(fileSystem.open(...splitPath(path)));
  try {
    const size = file.size();
    if (size > maxBytes) return undefined;
    // One byte of room more than it needs shows whether the file has grown since.
    let bytes = new Uint8Array(size + 1);
    for (let length = 0;;) {
      length += fill(file, bytes, length, bytes.length - length);
      if (length < bytes.length) return bytes.subarray(0, length);
      if (length > maxBytes) return undefined;
      const grown = new Uint8Array(Math.min(length * 2, maxBytes) + 1);
      grown.set(bytes);
      bytes = grown;
    }
  } finally {
    file.close();
  }
}
