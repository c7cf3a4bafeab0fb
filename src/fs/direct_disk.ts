// The disk through Linux's own calls. Whatever fails there is left to the plain disk, which can say why.
import { LinuxFolder } from "../platform/linux_folder.ts";
import { localOpener } from "../platform/local_files.ts";
import { disk, type DiskReader } from "./disk.ts";
import { entryOf } from "./file_system.ts";

/** Node lacks those calls, and is only spared a read of each file. Nothing where neither can be had. */
export function directDisk(): DiskReader | undefined {
  const linux = LinuxFolder.ifPossible();
  if (!linux) {
    const open = localOpener();
    return open && { ...disk, open };
  }
  return {
    ...disk,
    list: (folder) => linux.list(folder, entryOf) ?? disk.list(folder),
    open: (folder, name) => linux.open(folder, name) ?? disk.open(folder, name),
    stamp: (folder, name, into) => linux.stat(folder, name, into),
    release: () => linux.close(),
  };
}
