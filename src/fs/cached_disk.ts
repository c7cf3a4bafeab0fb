// The disk of a workspace with an index. Each thread keeps the listings and the ignore files that it has read, and
// trusts one only while its stamp is the same.
import { Lru } from "../util/lru.ts";
import type { Steps } from "../util/steps.ts";
import { sortByCodePoint } from "../util/strings.ts";
import { isSettled, isStampAt, SIZE, type Stamp, STAMP_LENGTH, type Stamper } from "./stamp.ts";
import { type Entry, type FileSystem, splitPath } from "./file_system.ts";

/** In entries, of which each takes about 50 bytes. */
const CAPACITY = 500_000;

interface Kept {
  stamp: Stamp;
  value: unknown;
  weight: number;
}

let kept: Lru<string, Kept> | undefined;

export function forgetCachedDisk(): void {
  kept = undefined;
}

export function cachedDisk(
  fileSystem: Omit<FileSystem, "list"> & { list(folder: string): Entry[] },
  stamper: Stamper,
): FileSystem {
  const cache = kept ??= new Lru<string, Kept>(CAPACITY, ({ weight }) => weight);
  const stamp = new Float64Array(STAMP_LENGTH);
  /** What is kept for the path, or else the way to keep what is about to be read. */
  const lookUp = (path: string, folder: string, name: string): Kept | ((value: unknown, weight: number) => void) => {
    const nowMs = Date.now();
    if (!stamper(folder, name, stamp)) return () => {};
    const known = cache.get(path);
    if (known && isStampAt(stamp, known.stamp, 0)) return known;
    const before = stamp.slice();
    return (value, weight) =>
      isSettled(before, nowMs) && cache.set(path, { stamp: before, value, weight: weight + 10 });
  };
  return {
    kindOf: fileSystem.kindOf,
    modifiedMs: fileSystem.modifiedMs,
    sizeOf: fileSystem.sizeOf,
    open: (folder, name) => fileSystem.open(folder, name),
    list(folder) {
      const known = lookUp(folder, folder, ".");
      if (typeof known !== "function") return known.value as Entry[];
      const entries = sortByCodePoint(fileSystem.list(folder));
      known(entries, entries.length);
      return entries;
    },
    *remember<Value>(path: string, make: () => Steps<Value>): Steps<Value> {
      const known = lookUp(path, ...splitPath(path));
      if (typeof known !== "function") return known.value as Value;
      const size = stamp[SIZE];
      const value = yield* make();
      known(value, size);
      return value;
    },
  };
}
