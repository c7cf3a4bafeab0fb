// The disk with its symbolic links followed, for `dowse rg -L`.
import { disk, type DiskReader, realPathOf } from "./disk.ts";
import { type Entry, entryOf, kindOfEntry, nameOfEntry } from "./file_system.ts";
import { splitPath } from "./path.ts";

export interface Following {
  /** The real folders that links may lead into. Without it, they may lead anywhere. */
  within?: string[];
}

export function followingDisk({ within }: Following): DiskReader {
  const isWithin = (real: string): boolean => within?.some((folder) => `${real}/`.startsWith(folder)) ?? true;
  const resolved = (path: string): string => {
    const real = realPathOf(path);
    if (real === undefined) throw new Error("a link that leads nowhere");
    if (!isWithin(real)) {
      throw new Error("a link that leads outside the root");
    }
    return real;
  };
  // A link that leads nowhere passes for a folder, so that listing it reports it whatever the globs select.
  const followed = (folder: string, entry: Entry): Entry => {
    if (kindOfEntry(entry) !== "link") return entry;
    const real = realPathOf(folder + nameOfEntry(entry));
    return entryOf(nameOfEntry(entry), (real && disk.kindOf(real)) || "folder");
  };
  return {
    ...disk,
    list(folder) {
      const real = resolved(folder);
      const isLink = disk.kindOf(folder.slice(0, -1)) === "link";
      if (isLink && foldersAbove(folder).some((above) => realPathOf(above) === real)) {
        throw new Error("a loop of links");
      }
      return disk.list(folder).map((entry) => followed(folder, entry));
    },
    sizeOf(path) {
      const real = realPathOf(path);
      return real && isWithin(real) ? disk.sizeOf(real) : undefined;
    },
    open: (folder, name) => disk.open(...splitPath(resolved(folder + name))),
  };
}

function foldersAbove(folder: string): string[] {
  const names = folder.split("/").slice(0, -2);
  return names.map((_, at) => `${names.slice(0, at + 1).join("/")}/`);
}
