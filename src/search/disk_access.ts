// How one thread reaches the disk for one job.
import { DirectDisk } from "../fs/direct_disk.ts";
import { disk } from "../fs/disk.ts";
import { followingLinks } from "../fs/following_disk.ts";
import { type Stamper, stampOnDisk } from "../fs/stamp.ts";
import type { FileSystem } from "../fs/file_system.ts";
import { cachedDisk } from "../fs/cached_disk.ts";
import type { Job } from "./job.ts";

export interface DiskAccess {
  fileSystem: FileSystem;
  stamp: Stamper;
  release(): void;
}

export function diskAccess({ walk, tuning, index }: Job): DiskAccess {
  const direct = tuning.directDisk ? DirectDisk.ifPossible() : undefined;
  const stamp = direct?.stamp ?? stampOnDisk;
  const fileSystem = walk.follows
    ? followingLinks(walk.follows)
    : index
    ? cachedDisk(direct ?? disk, stamp)
    : direct ?? disk;
  return { fileSystem, stamp, release: () => direct?.release() };
}
