// Reads the index of a work tree (file.ts, split_index.ts) without running git. Each thread caches the last few while
// their files are unchanged, and a worker is sent those of the calling thread, so most are read only once.
import { LRUCache } from "lru-cache";
import { isMissing } from "../../util/errors.ts";
import { disk } from "../disk.ts";
import { fill } from "../file_system.ts";
import { splitPath } from "../path.ts";
import { isSettled, newStamp } from "../stamp.ts";
import { type GitIndex, type IndexFile, MAX_INDEX_BYTES, newIndex, parseIndexFile, sharedBytes } from "./file.ts";
import { joinSplitIndex, sharedIndexName } from "./split_index.ts";

const CAPACITY = { indexes: 16, bytes: 128 << 20 };

/** Plain data, whose memory is shared when it is sent to a thread. */
export interface CachedIndex {
  folder: string;
  hashBytes: number;
  version: string;
  index: GitIndex;
}

/** By folder. Sizes are capped, so that even the largest index stays until the next is read. */
const cache = new LRUCache<string, CachedIndex>({
  max: CAPACITY.indexes,
  maxSize: CAPACITY.bytes,
  sizeCalculation: ({ index }) => Math.min(index.paths.length + 1, CAPACITY.bytes),
});

export function cachedGitIndexes(): CachedIndex[] {
  return [...cache.values()];
}

export function adoptGitIndexes(indexes: CachedIndex[]): void {
  for (const index of indexes.toReversed()) cache.set(index.folder, index);
}

/** A token that changes whenever this git folder's index does. A recently changed index gets a random one. */
export function gitIndexVersion(folder: string): string {
  const [nowMs, stamp] = [Date.now(), newStamp()];
  const path = `${folder}/index`;
  if (!disk.stamp(`${folder}/`, "index", stamp)) return "none";
  return isSettled(stamp, nowMs) && disk.kindOf(path) === "file" ? stamp.join() : `changing ${Math.random()}`;
}

/** `version` is what `gitIndexVersion` has just given. Throws if there is an index that cannot be read. */
export function readGitIndex(folder: string, hashBytes: number, version: string): GitIndex {
  const known = cache.get(folder);
  if (known?.version === version && known.hashBytes === hashBytes) return known.index;
  const index = readFromDisk(folder, hashBytes);
  cache.set(folder, { folder, hashBytes, version, index });
  return index;
}

function readFromDisk(folder: string, hashBytes: number): GitIndex {
  const own = readIndexFile(`${folder}/index`, hashBytes);
  // Git writes no index until something is added.
  if (!own) return newIndex(sharedBytes(0), 0);
  const sharedName = own.link && sharedIndexName(own.link, hashBytes);
  if (!own.link || !sharedName) return own.entries;
  const shared = readIndexFile(`${folder}/${sharedName}`, hashBytes);
  if (!shared) throw new Error("its shared part is missing");
  return joinSplitIndex(shared.entries, own.entries, own.link.subarray(hashBytes));
}

/** Returns undefined if the file does not exist. */
function readIndexFile(path: string, hashBytes: number): IndexFile | undefined {
  let real: string;
  try {
    real = disk.realPath(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
  const file = disk.open(...splitPath(real));
  try {
    const size = file.size();
    if (size > MAX_INDEX_BYTES) throw new Error("it is over 1 GiB");
    const bytes = sharedBytes(size);
    return parseIndexFile(bytes.subarray(0, fill(file, bytes, 0, size)), hashBytes);
  } finally {
    file.close();
  }
}
