// Each runtime's cheapest way to read the disk. Deno's own calls cost half of its `node:fs`, which also takes 40 ms to
// load on each thread, so there it is loaded only for what Deno's cannot do.
import type * as NodeFs from "node:fs";
import { isMissing, quietly } from "../util/errors.ts";
import { builtin, isSystem } from "./runtime.ts";
import { IS_WINDOWS, whenFree, withSlashes } from "./windows.ts";

export type Kind = "file" | "folder" | "link" | "other";

export interface FileStat {
  kind: Kind;
  size: number;
  device: number;
  /** Deno rounds one of over 53 bits, which is then no safe integer. */
  inode: number;
  /** How many names it has. */
  links: number;
  mode: number;
  /** Whole milliseconds, which every runtime can give. */
  modifiedMs: number;
  changedMs: number;
}

export interface NativeReads {
  mapFolder<Entry>(path: string, toEntry: (name: string, kind: Kind) => Entry): Entry[];
  /** About the entry itself, not what it links to. Returns undefined if it is missing. */
  stat(path: string): FileStat | undefined;
  /** On Windows and macOS, each name in it is spelled as its folder lists it. */
  realPath(path: string): string;
  readFile(path: string): Uint8Array;
}

let loadedFs: typeof NodeFs | undefined;

export function nodeFs(): typeof NodeFs {
  return loadedFs ??= builtin("node:fs");
}

/**
 * A file's 64-bit number, by its halves, as one that a double holds exactly. Rounding would give neighbours the same.
 * NTFS and overlayfs count from the low end and mark the top, so the top bits are folded into the unused middle.
 */
export function inodeOf(high: number, low: number): number {
  return ((high & 0x1fffff) ^ ((high >>> 21) << 5)) * 2 ** 32 + low;
}

function exactInode(rounded: number, statAgain: () => NodeFs.BigIntStats | undefined): number {
  const exact = Number.isSafeInteger(rounded) && rounded >= 0 ? undefined : statAgain()?.ino;
  if (exact === undefined) return rounded;
  return inodeOf(Number(BigInt.asUintN(32, exact >> 32n)), Number(BigInt.asUintN(32, exact)));
}

/** Joins paths as this system spells them, from the working directory on, into one that is absolute. */
export function absolutePath(...parts: string[]): string {
  return withSlashes(builtin("node:path").resolve(...parts));
}

const TIME_FIELDS = { modified: "mtimeMs", accessed: "atimeMs", created: "birthtimeMs" } as const;

/** In milliseconds, as finely as the runtime tells it. Links are followed. */
export function fileTime(path: string, which: keyof typeof TIME_FIELDS): number {
  return nodeFs().statSync(path)[TIME_FIELDS[which]];
}

/** A file may have become a pipe or a link since it was listed; opening it neither waits nor follows. */
export function openDescriptor(path: string): number {
  const { openSync, constants: { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } } = nodeFs();
  return openSync(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
}

export class NativeFile {
  readonly #descriptor: number;

  constructor(file: string | number) {
    this.#descriptor = typeof file === "string" ? openDescriptor(file) : file;
  }

  /** Reads on from the last read, or from `position`. */
  read(bytes: Uint8Array, at: number, length: number, position: number | null = null): number {
    return nodeFs().readSync(this.#descriptor, bytes, at, length, position);
  }

  size(): number {
    return nodeFs().fstatSync(this.#descriptor).size;
  }

  inode(): number {
    const fs = nodeFs();
    return exactInode(fs.fstatSync(this.#descriptor).ino, () => fs.fstatSync(this.#descriptor, { bigint: true }));
  }

  close(): void {
    nodeFs().closeSync(this.#descriptor);
  }
}

interface DenoKind {
  isFile: boolean;
  isDirectory: boolean;
  isSymlink: boolean;
}

interface DenoStat extends DenoKind {
  size: number;
  dev: number;
  ino: number | null;
  nlink: number | null;
  mode: number | null;
  mtime: Date | null;
  ctime: Date | null;
}

interface DenoReads {
  readDirSync(path: string): Iterable<DenoKind & { name: string }>;
  lstatSync(path: string): DenoStat;
  realPathSync(path: string): string;
  readFileSync(path: string): Uint8Array;
}

function kindOnDeno(entry: DenoKind): Kind {
  if (entry.isFile) return "file";
  if (entry.isDirectory) return "folder";
  return entry.isSymlink ? "link" : "other";
}

function readsOnDeno(deno: DenoReads): NativeReads {
  return {
    mapFolder: (path, toEntry) => Array.from(deno.readDirSync(path), (entry) => toEntry(entry.name, kindOnDeno(entry))),
    stat(path) {
      try {
        const info = deno.lstatSync(path);
        return {
          kind: kindOnDeno(info),
          size: info.size,
          device: info.dev,
          inode: info.ino ?? 0,
          links: info.nlink ?? 1,
          mode: info.mode ?? 0,
          modifiedMs: Number(info.mtime ?? NaN),
          changedMs: Number(info.ctime ?? NaN),
        };
      } catch (error) {
        if ((error as Error).name === "NotFound") return undefined;
        throw error;
      }
    },
    realPath: (path) => withSlashes(deno.realPathSync(path)),
    readFile: (path) => deno.readFileSync(path),
  };
}

function kindOnNode(entry: NodeFs.Dirent | NodeFs.Stats): Kind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}

/** Node's own way keeps the case and the short names that it is given. Only the system's gives the true spelling. */
function realPathOnNode(path: string): string {
  const { realpathSync } = nodeFs();
  if (isSystem("linux")) return realpathSync(path);
  try {
    return realpathSync.native(path);
  } catch (error) {
    // Some drivers of Windows, such as those of RAM disks, cannot say.
    if (!IS_WINDOWS || isMissing(error)) throw error;
    return realpathSync(path);
  }
}

const READS_ON_NODE: NativeReads = {
  mapFolder: (path, toEntry) =>
    nodeFs().readdirSync(path, { withFileTypes: true }).map((entry) => toEntry(entry.name, kindOnNode(entry))),
  stat(path) {
    const stats = nodeFs().lstatSync(path, { throwIfNoEntry: false });
    return stats && {
      kind: kindOnNode(stats),
      size: stats.size,
      device: stats.dev,
      inode: exactInode(stats.ino, () => nodeFs().lstatSync(path, { bigint: true, throwIfNoEntry: false })),
      links: stats.nlink,
      mode: stats.mode,
      modifiedMs: Math.floor(stats.mtimeMs),
      changedMs: Math.floor(stats.ctimeMs),
    };
  },
  realPath: (path) => withSlashes(realPathOnNode(path)),
  readFile: (path) => nodeFs().readFileSync(path),
};

function readsOnWindows(reads: NativeReads): NativeReads {
  /** A listing calls every reparse point a link, though those of OneDrive and the like are plain files and folders. */
  const kindOfReparsePoint = (folder: string, name: string): Kind => {
    const path = absolutePath(folder, name);
    const kind = quietly(() => reads.stat(path)?.kind) ?? "link";
    const staysHere = (): boolean => reads.realPath(path) === absolutePath(reads.realPath(folder), name);
    return kind !== "link" && quietly(staysHere) ? kind : "link";
  };
  return {
    ...reads,
    mapFolder: (path, toEntry) =>
      reads.mapFolder(path, (name, kind) => toEntry(name, kind === "link" ? kindOfReparsePoint(path, name) : kind)),
    readFile: (path) => whenFree("read", () => reads.readFile(path)),
  };
}

const deno = (globalThis as { Deno?: DenoReads }).Deno;
const reads = deno ? readsOnDeno(deno) : READS_ON_NODE;

export const nativeReads: NativeReads = IS_WINDOWS ? readsOnWindows(reads) : reads;
