// Each runtime's cheapest way to list a folder and to ask about a file. Deno's own calls cost half of its `node:fs`.
import fs from "node:fs";

export type Kind = "file" | "folder" | "link" | "other";

export interface Facts {
  kind: Kind;
  size: number;
  inode: number;
  modifiedMs: number;
  changedMs: number;
}

interface DenoKind {
  isFile: boolean;
  isDirectory: boolean;
  isSymlink: boolean;
}

interface DenoCalls {
  readDirSync(path: string): Iterable<DenoKind & { name: string }>;
  lstatSync(path: string): DenoKind & { size: number; ino: number | null; mtime: Date | null; ctime: Date | null };
}

const deno = (globalThis as { Deno?: DenoCalls }).Deno;

function denoKind(entry: DenoKind): Kind {
  return entry.isFile ? "file" : entry.isDirectory ? "folder" : entry.isSymlink ? "link" : "other";
}

export function kindOf(entry: fs.Dirent | fs.Stats): Kind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
}

export function mapFolder<Entry>(path: string, toEntry: (name: string, kind: Kind) => Entry): Entry[] {
  return deno
    ? Array.from(deno.readDirSync(path), (entry) => toEntry(entry.name, denoKind(entry)))
    : fs.readdirSync(path, { withFileTypes: true }).map((entry) => toEntry(entry.name, kindOf(entry)));
}

/** About the entry itself, not what it links to. Times are whole milliseconds, which every runtime can give. */
export function factsOf(path: string): Facts {
  if (deno) {
    const info = deno.lstatSync(path);
    const [modifiedMs, changedMs] = [info.mtime?.getTime() ?? NaN, info.ctime?.getTime() ?? NaN];
    return { kind: denoKind(info), size: info.size, inode: info.ino ?? 0, modifiedMs, changedMs };
  }
  const stats = fs.lstatSync(path);
  const [modifiedMs, changedMs] = [Math.floor(stats.mtimeMs), Math.floor(stats.ctimeMs)];
  return { kind: kindOf(stats), size: stats.size, inode: stats.ino, modifiedMs, changedMs };
}
