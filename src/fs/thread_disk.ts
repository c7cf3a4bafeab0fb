// How one thread reads the disk for one job.
import { cachedDisk } from "./cached_disk.ts";
import { directDisk } from "./direct_disk.ts";
import { disk, type DiskReader } from "./disk.ts";
import { type Following, followingDisk } from "./following_disk.ts";

export interface DiskUse {
  /** By the system's own calls, where they can be had. */
  direct: boolean;
  cached: boolean;
  follows?: Following;
}

/** Release it when the job ends. */
export function threadDisk({ direct, cached, follows }: DiskUse): DiskReader {
  const reader = (direct ? directDisk() : undefined) ?? disk;
  if (follows) return followingDisk(reader, follows);
  return cached ? cachedDisk(reader) : reader;
}
