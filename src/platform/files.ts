// Each runtime's cheapest way to read the disk. Deno's own calls cost half of its `node:fs`, which also takes 40 ms to
// load on each thread, so there it is loaded only for what Deno's cannot do.
import type * as NodeFs from "node:fs";
import { builtin, isSystem } from "./runtime.ts";

export type Kind = "file" | "folder" | "link" | "other";

export interface FileStat {
  kind: Kind;
  size: number;
  device: number;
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
  /** About the entry itself, not what it links to. Nothing if it is missing. */
  stat(path: string): FileStat | undefined;
  realPath(path: string): string;
  readFile(path: string): Uint8Array;
}

let loadedFs: typeof NodeFs | undefined;

export function nodeFs(): typeof NodeFs {
  return loadedFs ??= builtin("node:fs");
}

function withSlashes(path: string): string {
  return isSystem("win32") ? path.replaceAll("\\", "/") : path;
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

export class NativeFile {
  readonly #descriptor: number;

  /** A file may have become a pipe or a link since it was listed; opening it neither waits nor follows. */
  constructor(path: string) {
    const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = nodeFs().constants;
    this.#descriptor = nodeFs().openSync(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
  }

  /** Reads on from the last read, or from `position`. */
  read(bytes: Uint8Array, at: number, length: number, position: number | null = null): number {
    return nodeFs().readSync(this.#descriptor, bytes, at, length, position);
  }

  size(): number {
    return nodeFs().fstatSync(this.#descriptor).size;
  }

  inode(): number {
    return nodeFs().fstatSync(this.#descriptor).ino;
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

const READS_ON_NODE: NativeReads = {
  mapFolder: (path, toEntry) =>
    nodeFs().readdirSync(path, { withFileTypes: true }).map((entry) => toEntry(entry.name, kindOnNode(entry))),
  stat(path) {
    const stats = nodeFs().lstatSync(path, { throwIfNoEntry: false });
    return stats && {
      kind: kindOnNode(stats),
      size: stats.size,
      device: stats.dev,
      inode: stats.ino,
      links: stats.nlink,
      mode: stats.mode,
      modifiedMs: Math.floor(stats.mtimeMs),
      changedMs: Math.floor(stats.ctimeMs),
    };
  },
  realPath: (path) => withSlashes(nodeFs().realpathSync(path)),
  readFile: (path) => nodeFs().readFileSync(path),
};

const deno = (globalThis as { Deno?: DenoReads }).Deno;

export const nativeReads: NativeReads = deno ? readsOnDeno(deno) : READS_ON_NODE;
