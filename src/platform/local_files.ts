// The part of linux_folder.ts that Node can have: on a local file system a short read is known to be the last.
import { quietly } from "../util/errors.ts";
import { NativeFile, nodeFs, openDescriptor } from "./files.ts";
import { LOCAL_FILE_SYSTEMS } from "./libc.ts";
import { isSystem, RUNTIME } from "./runtime.ts";
import { type FileRun, isLastRead, type RawFiles, type Sieve, skim } from "./skim.ts";

class LocalFile extends NativeFile {
  #ended = false;
  /** The length of the first read if `skim` has already made it, or -1. */
  #skimmed: number;

  constructor(file: string | number, skimmed = -1) {
    super(file);
    this.#skimmed = skimmed;
  }

  override read(bytes: Uint8Array, at: number, length: number): number {
    if (this.#ended) return 0;
    const got = this.#skimmed >= 0 ? this.#skimmed : super.read(bytes, at, length);
    this.#skimmed = -1;
    this.#ended = isLastRead(got, length);
    return got;
  }
}

export class LocalFolder implements RawFiles {
  readonly #fs = nodeFs();
  #folder = "";
  #isLocal = false;

  /** Returns undefined except on Node under Linux. */
  static ifPossible(): LocalFolder | undefined {
    return RUNTIME === "node" && isSystem("linux") ? new LocalFolder() : undefined;
  }

  open(folder: string, name: string): NativeFile {
    return this.#enter(folder) ? new LocalFile(folder + name) : new NativeFile(folder + name);
  }

  skim(folder: string, run: FileRun, sieve: Sieve): NativeFile | undefined {
    const begun = this.#enter(folder) ? skim(this, run, sieve) : undefined;
    return begun && new LocalFile(begun.file, begun.got);
  }

  openRaw(name: string): number {
    try {
      return openDescriptor(this.#folder + name);
    } catch {
      return -1;
    }
  }

  readRaw(file: number, window: Uint8Array): number {
    try {
      return this.#fs.readSync(file, window, 0, window.length, -1);
    } catch {
      return -1;
    }
  }

  sizeRaw(file: number): number {
    return quietly(() => this.#fs.fstatSync(file).size) ?? -1;
  }

  closeRaw(file: number): void {
    this.#fs.closeSync(file);
  }

  /** Returns whether the folder is local. */
  #enter(folder: string): boolean {
    if (folder === this.#folder) return this.#isLocal;
    this.#folder = folder;
    return this.#isLocal = quietly(() => LOCAL_FILE_SYSTEMS.has(this.#fs.statfsSync(folder).type)) ?? false;
  }
}
