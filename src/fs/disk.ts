import { diskCalls, type FileStat, nodeFs } from "../platform/files.ts";
import { entryOf, type FileSystem, type OpenFile } from "./file_system.ts";

export class DiskFile implements OpenFile {
  readonly #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  read(bytes: Uint8Array, at: number, length: number): number {
    return nodeFs().readSync(this.#descriptor, bytes, at, length, null);
  }

  size(): number {
    return nodeFs().fstatSync(this.#descriptor).size;
  }

  close(): void {
    nodeFs().closeSync(this.#descriptor);
  }
}

function orNothing<Value>(ask: () => Value): Value | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

/** Nothing if no entry can be seen there, for whatever cause. */
export function statOf(path: string): FileStat | undefined {
  return orNothing(() => diskCalls.statOf(path));
}

export const disk = {
  list: (folder) => diskCalls.mapFolder(folder, entryOf),
  kindOf: (path) => statOf(path)?.kind,
  open(folder, name) {
    // A file may have become a pipe or a link since it was listed; opening it must neither wait nor follow.
    const { openSync, constants: { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } } = nodeFs();
    return new DiskFile(openSync(folder + name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW));
  },
  modifiedMs: (path) => statOf(path)?.modifiedMs,
  sizeOf: (path) => statOf(path)?.size,
} satisfies FileSystem;

/** The path with every link resolved; nothing if it leads nowhere. */
export function realPathOf(path: string): string | undefined {
  return orNothing(() => diskCalls.realPath(path));
}

/** The text of a small settings file, through links; nothing unless it is a regular file that can be read. */
export function readSettings(path: string): string | undefined {
  const real = statOf(path) && realPathOf(path);
  return real && disk.kindOf(real) === "file"
    ? orNothing(() => new TextDecoder().decode(diskCalls.readFile(real)))
    : undefined;
}
