import fs from "node:fs";
import { factsOf, kindOf, mapFolder } from "../runtime/disk_calls.ts";
import { entryOf, type OpenFile, type Volume } from "./volume.ts";

/** A file may have become a pipe or a link since it was listed; opening it must neither wait nor follow. */
export const READ_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW;

export class DiskFile implements OpenFile {
  readonly #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  read(bytes: Uint8Array, at: number, length: number): number {
    return fs.readSync(this.#descriptor, bytes, at, length, null);
  }

  size(): number {
    return fs.fstatSync(this.#descriptor).size;
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }
}

function orNothing<Value>(ask: () => Value): Value | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

export const disk = {
  list: (folder) => mapFolder(folder, entryOf),
  kindOf(path) {
    const stats = orNothing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
    return stats && kindOf(stats);
  },
  open: (folder, name) => new DiskFile(fs.openSync(folder + name, READ_FLAGS)),
  modifiedMs: (path) => orNothing(() => factsOf(path).modifiedMs),
} satisfies Volume;

/** The path with every link resolved; nothing if it leads nowhere. */
export function realPathOf(path: string): string | undefined {
  return orNothing(() => fs.realpathSync(path));
}

/** The text of a small settings file, through links; nothing unless it is a regular file that can be read. */
export function readSettings(path: string): string | undefined {
  return orNothing(() =>
    fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? new TextDecoder().decode(fs.readFileSync(path)) : undefined
  );
}
