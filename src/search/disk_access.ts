// How one thread reaches the disk for one job.
import { DirectDisk } from "../source/direct_disk.ts";
import { disk } from "../source/disk.ts";
import { followingLinks } from "../source/links.ts";
import { type Stamper, stampOnDisk } from "../source/stamp.ts";
import type { Volume } from "../source/volume.ts";
import { warmed } from "../source/warm_disk.ts";
import type { Job } from "./job.ts";

export interface DiskAccess {
  volume: Volume;
  stamp: Stamper;
  release(): void;
}

export function diskAccess({ walk, tuning, index }: Job): DiskAccess {
  const direct = tuning.directDisk ? DirectDisk.ifPossible() : undefined;
  const stamp = direct?.stamp ?? stampOnDisk;
  const volume = walk.follows ? followingLinks(walk.follows) : index ? warmed(direct ?? disk, stamp) : direct ?? disk;
  return { volume, stamp, release: () => direct?.release() };
}
