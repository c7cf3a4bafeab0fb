// The disk through Linux's own calls. Whatever fails there is left to the plain disk, which can say why.
import { LinuxFolder } from "../platform/linux_folder.ts";
import { disk, type DiskReader } from "./disk.ts";
import { entryOf } from "./file_system.ts";

/** Nothing where those calls cannot be had. */
export function directDisk(): DiskReader | undefined {
  const linux = LinuxFolder.ifPossible();
  return linux && {
    ...disk,
    list: (folder) => linux.list(folder, entryOf) ?? disk.list(folder),
    open: (folder, name) => linux.open(folder, name) ?? disk.open(folder, name),
    stamp: (folder, name, into) => linux.stat(folder, name, into),
    release: () => linux.close(),
  };
}
