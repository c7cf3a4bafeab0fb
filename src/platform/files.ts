// Each runtime's cheapest way to make the calls that every search needs. Deno's own calls cost half of its `node:fs`,
// which also takes 40 ms to load on each thread, so there it is loaded only for what Deno's cannot do.
import type * as Fs from "node:fs";
import process from "node:process";

export type Kind = "file" | "folder" | "link" | "other";

export interface FileStat {
  kind: Kind;
  size: number;
  device: number;
  inode: number;
  /** How many names it has. */
  links: number;
  /** Whole milliseconds, which every runtime can give. */
  modifiedMs: number;
  changedMs: number;
}

export interface DiskCalls {
  mapFolder<Entry>(path: string, toEntry: (name: string, kind: Kind) => Entry): Entry[];
  /** About the entry itself, not what it links to. Nothing if it is missing. */
  statOf(path: string): FileStat | undefined;
  realPath(path: string): string;
  readFile(path: string): Uint8Array;
  /** Writes some of the bytes to standard output (1) or error (2). */
  write(descriptor: 1 | 2, bytes: Uint8Array): number;
  /** The same from another thread, so that this one goes on while a reader keeps it waiting. */
  writeAsync(descriptor: 1 | 2, bytes: Uint8Array): Promise<number>;
}

interface DenoKind {
  isFile: boolean;
  isDirectory: boolean;
  isSymlink: boolean;
}

interface DenoWriter {
  write(bytes: Uint8Array): Promise<number>;
  writeSync(bytes: Uint8Array): number;
}

interface DenoCalls extends Record<"stdout" | "stderr", DenoWriter> {
  readDirSync(path: string): Iterable<DenoKind & { name: string }>;
  lstatSync(
    path: string,
  ): DenoKind & {
    size: number;
    dev: number;
    ino: number | null;
    nlink: number | null;
    mtime: Date | null;
    ctime: Date | null;
  };
  realPathSync(path: string): string;
  readFileSync(path: string): Uint8Array;
}

let loadedFs: typeof Fs | undefined;

export function nodeFs(): typeof Fs {
  return loadedFs ??= process.getBuiltinModule("node:fs");
}

function callsOfDeno(deno: DenoCalls): DiskCalls {
  const kindOf = (entry: DenoKind): Kind =>
    entry.isFile ? "file" : entry.isDirectory ? "folder" : entry.isSymlink ? "link" : "other";
  return {
    mapFolder: (path, toEntry) => Array.from(deno.readDirSync(path), (entry) => toEntry(entry.name, kindOf(entry))),
    statOf(path) {
      try {
        const info = deno.lstatSync(path);
        const { size, ino, mtime, ctime } = info;
        return {
          kind: kindOf(info),
          size,
          device: info.dev,
          inode: ino ?? 0,
          links: info.nlink ?? 1,
          modifiedMs: Number(mtime ?? NaN),
          changedMs: Number(ctime ?? NaN),
        };
      } catch (error) {
        if ((error as Error).name === "NotFound") return undefined;
        throw error;
      }
    },
    realPath: (path) => deno.realPathSync(path),
    readFile: (path) => deno.readFileSync(path),
    write: (descriptor, bytes) => (descriptor === 1 ? deno.stdout : deno.stderr).writeSync(bytes),
    writeAsync: (descriptor, bytes) => (descriptor === 1 ? deno.stdout : deno.stderr).write(bytes),
  };
}

function callsOfNode(fs: typeof Fs): DiskCalls {
  const kindOf = (entry: Fs.Dirent | Fs.Stats): Kind =>
    entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
  return {
    mapFolder: (path, toEntry) =>
      fs.readdirSync(path, { withFileTypes: true }).map((entry) => toEntry(entry.name, kindOf(entry))),
    statOf(path) {
      const stats = fs.lstatSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const { size, ino: inode, mtimeMs, ctimeMs } = stats;
      return {
        kind: kindOf(stats),
        size,
        device: stats.dev,
        inode,
        links: stats.nlink,
        modifiedMs: Math.floor(mtimeMs),
        changedMs: Math.floor(ctimeMs),
      };
    },
    realPath: (path) => fs.realpathSync(path),
    readFile: (path) => fs.readFileSync(path),
    write: (descriptor, bytes) => fs.writeSync(descriptor, bytes),
    writeAsync: (descriptor, bytes) =>
      new Promise((resolve, reject) =>
        fs.write(descriptor, bytes, (error, count) => error ? reject(error) : resolve(count))
      ),
  };
}

const deno = (globalThis as { Deno?: DenoCalls }).Deno;

export const diskCalls: DiskCalls = deno ? callsOfDeno(deno) : callsOfNode(nodeFs());
