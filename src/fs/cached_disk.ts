// The disk of a workspace with an index. Each thread keeps the listings and the ignore files that it has read, and
// trusts one only while its stamp is the same.
import { LRUCache } from "lru-cache";
import type { Steps } from "../util/steps.ts";
import { sortByCodePoint } from "../util/strings.ts";
import type { DiskReader } from "./disk.ts";
import type { Entry } from "./file_system.ts";
import { splitPath } from "./path.ts";
import { isSettled, isStampAt, newStamp, SIZE, type Stamp } from "./stamp.ts";

/** In entries, of which each takes about 50 bytes. */
const CAPACITY = 500_000;
const RECORD_WEIGHT = 10;

interface Cached {
  stamp: Stamp;
  value: unknown;
  weight: number;
}

/** Stores a value under the stamp that was taken before it was read. */
type Store = (value: unknown, weight: number) => void;

let threadCache: LRUCache<string, Cached> | undefined;

export function forgetCachedDisk(): void {
  threadCache = undefined;
}

/** Wraps a reader with the cache. Its listings are sorted. */
export function cachedDisk(reader: DiskReader): DiskReader {
  threadCache ??= new LRUCache({ maxSize: CAPACITY, sizeCalculation: ({ weight }) => weight + RECORD_WEIGHT });
  const cache = threadCache;
  const stamp = newStamp();
  const lookUp = (path: string, folder: string, name: string): Cached | Store => {
    const nowMs = Date.now();
    if (!reader.stamp(folder, name, stamp)) return () => {};
    const known = cache.get(path);
    if (known && isStampAt(stamp, known.stamp, 0)) return known;
    const before = stamp.slice();
    return (value, weight) => {
      if (isSettled(before, nowMs)) cache.set(path, { stamp: before, value, weight });
    };
  };
  return {
    ...reader,
    list(folder) {
      const known = lookUp(folder, folder, ".");
      if (typeof known !== "function") return known.value as Entry[];
      const entries = sortByCodePoint(reader.list(folder));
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
