// How one thread reads the disk for one job.
import { LinuxFolder } from "../platform/linux_folder.ts";
import { LocalFolder } from "../platform/local_files.ts";
import { cachedDisk } from "./cached_disk.ts";
import { disk, type DiskReader } from "./disk.ts";
import { entryOf } from "./file_system.ts";
import { followingDisk, type LinkPolicy } from "./following_disk.ts";

export interface DiskUse {
  /** Whether to use direct system calls where they are available. */
  direct: boolean;
  cached: boolean;
  follows?: LinkPolicy;
}

/** Node cannot make Linux's own calls, but can skim, and save the last read of each file. */
function localDisk(): DiskReader {
  const local = LocalFolder.ifPossible();
  return local ? { ...disk, open: local.open.bind(local), skim: local.skim.bind(local) } : disk;
}

/** Uses Linux's system calls, and retries a failed one the ordinary way, which can say why it failed. */
function directDisk(): DiskReader {
  const linux = LinuxFolder.ifPossible();
  if (!linux) return localDisk();
  return {
    ...disk,
    list: (folder) => linux.list(folder, entryOf) ?? disk.list(folder),
    open: (folder, name) => linux.open(folder, name) ?? disk.open(folder, name),
    skim: (folder, run, sieve) => linux.skim(folder, run, sieve),
    stamp: (folder, name, into) => linux.stat(folder, name, into),
    release: () => linux.close(),
  };
}

/** The caller releases the reader when the job ends. */
export function threadDisk({ direct, cached, follows }: DiskUse): DiskReader {
  const reader = direct ? directDisk() : disk;
  if (follows) return followingDisk(reader, follows);
  return cached ? cachedDisk(reader) : reader;
}
