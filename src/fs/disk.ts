// The disk, through each runtime's ordinary calls. Besides the workspace, it holds the host's files whatever the
// source: the state folder, spill files, the rules file and git's settings.
import { absolutePath, fileTime, NativeFile, nativeReads } from "../platform/files.ts";
import type { FileRun, Sieve } from "../platform/skim.ts";
import { isSurelyUnseen } from "../platform/libc.ts";
import { type NativeWrites, nativeWrites } from "../platform/writes.ts";
import { quietly } from "../util/errors.ts";
import { type Entry, entryOf, type FileStat, type FileSystem, type Kind, type OpenFile } from "./file_system.ts";
import { splitPath } from "./path.ts";
import type { Stamp } from "./stamp.ts";

export type { FileRun, NativeFile, Sieve };
export {
  type Access,
  accessOf,
  accessToRestore,
  checkNeedsNoAcl,
  copyAccess,
  isPartial,
  withoutMask,
} from "../platform/access.ts";

const MAX_SETTINGS_BYTES = 16 << 20;

/** A synchronous way to read the disk. */
export interface DiskReader extends FileSystem {
  list(folder: string): Entry[];
  kindOf(path: string): Kind | undefined;
  open(folder: string, name: string): OpenFile;
  /** Passes over the files of a run that a sieve rules out, as platform/skim.ts says. */
  skim?(folder: string, run: FileRun, sieve: Sieve): OpenFile | undefined;
  modifiedMs(path: string): number | undefined;
  sizeOf(path: string): number | undefined;
  /** Returns false if the entry cannot be seen. A link is not followed. */
  stamp(folder: string, name: string, into: Stamp): boolean;
  /** Closes what it keeps open between calls. */
  release(): void;
}

export interface Disk extends DiskReader, NativeWrites {
  /** Joins paths that a user wrote, from the working directory on. */
  resolve(...parts: string[]): string;
  open(folder: string, name: string): NativeFile;
  /** Returns undefined if it is missing; any other failure throws. A link is not followed. */
  stat(path: string): FileStat | undefined;
  /** Follows links. */
  readFile(path: string): Uint8Array;
}

export const disk: Disk = {
  ...nativeWrites,
  resolve: absolutePath,
  realPath: nativeReads.realPath,
  stat: nativeReads.stat,
  readFile: nativeReads.readFile,
  list: (folder) => nativeReads.mapFolder(folder, entryOf),
  kindOf: (path) => statOf(path)?.kind,
  open: (folder, name) => new NativeFile(folder + name),
  modifiedMs: (path) => statOf(path)?.modifiedMs,
  sizeOf: (path) => statOf(path)?.size,
  stamp(folder, name, into) {
    const stat = statOf(folder + name);
    if (!stat) return false;
    // A file without a reliable inode gets no change time, so that it is never trusted to be unchanged.
    into.set([stat.device, stat.inode, stat.size, stat.modifiedMs, hasOwnInode(stat) ? stat.changedMs : 0, stat.links]);
    return true;
  },
  release() {},
};

/** Returns undefined if no entry can be seen there, for whatever cause. */
export function statOf(path: string): FileStat | undefined {
  return quietly(() => nativeReads.stat(path));
}

/** The same as `statOf`, but faster where the entry is nearly always missing. */
export function statOfRare(path: string): FileStat | undefined {
  return isSurelyUnseen(path) ? undefined : statOf(path);
}

function hasOwnInode({ inode }: FileStat): boolean {
  return inode > 0 && Number.isSafeInteger(inode);
}

/** The same for all names of one file or folder. */
export function fileIdOf(stat: FileStat): string {
  const id = `${stat.device}:${stat.inode}`;
  return hasOwnInode(stat) ? id : `${id}:${stat.size}:${stat.modifiedMs}`;
}

/** Whether both paths name one entry that exists. A link at the end of either is not followed. */
export function isSameEntry(path: string, other: string): boolean {
  const [first, second] = [statOf(path), statOf(other)];
  return first !== undefined && second !== undefined && fileIdOf(first) === fileIdOf(second);
}

/** The path with every link resolved; undefined if it leads nowhere. */
export function realPathOf(path: string): string | undefined {
  return quietly(() => nativeReads.realPath(path));
}

/** Respells a path under `folder` as the disk lists each name, for disks that ignore case or accents. */
export function asListed(folder: string, path: string): string {
  const names = path.split("/");
  for (let at = 0, above = folder; names[at] && statOf(above + names[at]); above += `${names[at++]}/`) {
    const [, listed] = splitPath(realPathOf(above + names[at]) ?? names[at]);
    // A link's real path has the name of another entry.
    if (listed !== names[at] && isSameEntry(above + names[at], above + listed)) names[at] = listed;
  }
  return names.join("/");
}

/** Follows links. Returns undefined if the file cannot be seen. */
export function timeOf(...asked: Parameters<typeof fileTime>): number | undefined {
  return quietly(() => fileTime(...asked));
}

/** Empty if the folder cannot be listed. */
export function entriesOf(folder: string): Entry[] {
  return quietly(() => disk.list(folder)) ?? [];
}

/** The text of a small settings file, through links; undefined unless it is a regular file that can be read. */
export function readSettings(path: string): string | undefined {
  const real = statOf(path) && realPathOf(path);
  const stat = real ? statOf(real) : undefined;
  if (!real || stat?.kind !== "file" || stat.size > MAX_SETTINGS_BYTES) return undefined;
  return quietly(() => new TextDecoder().decode(disk.readFile(real)));
}

/** Removes one of dowse's own files. A failure must not hide how the work itself ended, and a later run clears it. */
export function removeQuietly(path: string): void {
  quietly(() => disk.remove(path));
}

/** As `removeQuietly`, in half the time, for what is known to be a file. */
export function unlinkQuietly(path: string): void {
  quietly(() => disk.unlink(path));
}
