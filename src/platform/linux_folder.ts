// One open folder, through Linux's own calls. That saves a third of the cost of a file: a name is opened within its
// folder, no object is made for a folder's entry, and on a local file system a short read is known to be the last.
// A call that fails returns undefined, and the caller retries the ordinary way to learn why.
import type { Buffer } from "node:buffer";
import { inodeOf, type Kind, nativeReads } from "./files.ts";
import { type Abi, AT_FDCWD, AT_SYMLINK_NOFOLLOW, isLocal, type Libc, libc, O_CLOEXEC, O_NONBLOCK } from "./libc.ts";
import { builtin } from "./runtime.ts";
import { type FileRun, isLastRead, type RawFiles, type Sieve, skim } from "./skim.ts";

const MAX_PATH_BYTES = 4096;

// The layout of struct linux_dirent64, and its types.
const [LENGTH_AT, TYPE_AT, NAME_AT] = [16, 18, 19];
const [UNKNOWN, FOLDER, FILE, LINK] = [0, 4, 8, 10];

// The places of the fields of struct stat, in words.
const [DEVICE_AT, INODE_AT, SIZE_AT, MODIFIED_AT, CHANGED_AT] = [0, 2, 12, 22, 26];

const statBytes = new Uint8Array(144);
const statWords = new Uint32Array(statBytes.buffer);

interface Scratch {
  path: Buffer;
  records: Buffer;
}

let scratch: Scratch | undefined;

class LinuxFile {
  static #view: Uint8Array = new Uint8Array();
  static #viewOf: Uint8Array | undefined;
  static #viewAt = 0;
  readonly #calls: Libc;
  readonly #descriptor: number;
  readonly #path: string;
  readonly #isLocal: boolean;
  #ended = false;
  /** The length of the first read if `skim` has already made it, or -1. The first `read` must ask for that window. */
  #skimmed: number;

  constructor(calls: Libc, descriptor: number, path: string, isLocal: boolean, skimmed = -1) {
    this.#skimmed = skimmed;
    this.#calls = calls;
    this.#descriptor = descriptor;
    this.#path = path;
    this.#isLocal = isLocal;
  }

  read(bytes: Uint8Array, at: number, length: number): number {
    if (this.#ended) return 0;
    // Nearly every read goes to the same place as the last.
    if (LinuxFile.#viewOf !== bytes || LinuxFile.#viewAt !== at) {
      LinuxFile.#view = bytes.subarray(at);
      LinuxFile.#viewOf = bytes;
      LinuxFile.#viewAt = at;
    }
    const got = this.#skimmed >= 0
      ? this.#skimmed
      : this.#calls.read(this.#descriptor, LinuxFile.#view, Math.min(length, bytes.length - at));
    this.#skimmed = -1;
    if (got < 0) throw Object.assign(new Error(`cannot read ${this.#path}`), { code: "EIO" });
    this.#ended = this.#isLocal && isLastRead(got, length);
    return got;
  }

  size(): number {
    return nativeReads.stat(this.#path)?.size ?? 0;
  }

  close(): void {
    this.#calls.close(this.#descriptor);
  }
}

/** Keeps the most recent folder open, so the caller must `close` it. */
export class LinuxFolder implements RawFiles {
  readonly #calls: Libc;
  readonly #syscall: Libc["syscall"];
  readonly #numbers: Abi["calls"];
  readonly #openFlags: number;
  readonly #pathBytes: Buffer;
  readonly #records: Buffer;
  #folder = "";
  #descriptor = -1;
  #isLocal: boolean | undefined;

  private constructor(calls: Libc, { path, records }: Scratch) {
    this.#calls = calls;
    this.#syscall = calls.syscall;
    this.#numbers = calls.abi.calls;
    this.#openFlags = O_NONBLOCK | calls.abi.O_NOFOLLOW | O_CLOEXEC;
    this.#pathBytes = path;
    this.#records = records;
  }

  /** Returns undefined where libc.ts cannot load the calls. */
  static ifPossible(): LinuxFolder | undefined {
    const calls = libc();
    if (!calls) return undefined;
    const { Buffer } = builtin("node:buffer");
    scratch ??= { path: Buffer.alloc(MAX_PATH_BYTES + 8), records: Buffer.alloc(32 * 1024) };
    return new LinuxFolder(calls, scratch);
  }

  /** A file's entry is its name. */
  list(folder: string, toEntry: (name: string, kind: Kind) => string): string[] | undefined {
    this.#enter(folder);
    const records = this.#records;
    const entries: string[] = [];
    while (true) {
      const length = this.#calls.getdents64(this.#descriptor, records, records.length);
      if (length === 0) return entries;
      if (length < 0 || !this.#addEntries(entries, length, toEntry)) return undefined;
    }
  }

  open(folder: string, name: string): LinuxFile | undefined {
    if (folder !== this.#folder) this.#enter(folder);
    const calls = this.#calls;
    const descriptor = this.openRaw(name);
    if (descriptor < 0) return undefined;
    this.#isLocal ??= isLocal(calls, descriptor);
    return new LinuxFile(calls, descriptor, folder + name, this.#isLocal);
  }

  skim(folder: string, run: FileRun, sieve: Sieve): LinuxFile | undefined {
    if (folder !== this.#folder) this.#enter(folder);
    this.#isLocal ??= isLocal(this.#calls, this.#descriptor);
    const begun = this.#isLocal ? skim(this, run, sieve) : undefined;
    return begun && new LinuxFile(this.#calls, begun.file, folder + run.entries[run.next], true, begun.got);
  }

  openRaw(name: string): number {
    if (!this.#aimAt(this.#folder, name)) return -1;
    return this.#syscall(this.#numbers.openat, this.#descriptor, this.#pathBytes, this.#openFlags);
  }

  readRaw(file: number, window: Uint8Array): number {
    return this.#syscall(this.#numbers.read, file, window, window.length);
  }

  sizeRaw(): number {
    const failed = this.#calls.fstatat(this.#descriptor, this.#pathBytes, statBytes, AT_SYMLINK_NOFOLLOW) < 0;
    return failed ? -1 : wideAt(SIZE_AT);
  }

  closeRaw(file: number): void {
    this.#syscall(this.#numbers.close, file, null, 0);
  }

  /** Writes a stamp (fs/stamp.ts). Returns false if the entry cannot be seen. */
  stat(folder: string, name: string, into: Float64Array): boolean {
    if (!this.#aimAt(folder, name)) return false;
    if (this.#calls.fstatat(this.#descriptor, this.#pathBytes, statBytes, AT_SYMLINK_NOFOLLOW) < 0) return false;
    into[0] = wideAt(DEVICE_AT);
    into[1] = inodeOf(statWords[INODE_AT + 1], statWords[INODE_AT]);
    into[2] = wideAt(SIZE_AT);
    into[3] = timeAt(MODIFIED_AT);
    into[4] = timeAt(CHANGED_AT);
    into[5] = statWords[this.#calls.abi.linksAt];
    return true;
  }

  close(): void {
    if (this.#descriptor >= 0) this.#calls.close(this.#descriptor);
    this.#folder = "";
    this.#descriptor = -1;
  }

  /** The plain way cannot reach a path that is too long, and the two must agree. */
  #aimAt(folder: string, name: string): boolean {
    if (folder !== this.#folder) this.#enter(folder);
    return (folder.length + name.length) * 3 < MAX_PATH_BYTES && this.#setPath(name);
  }

  #enter(folder: string): void {
    this.close();
    this.#folder = folder;
    this.#isLocal = undefined;
    if (this.#setPath(folder)) {
      this.#descriptor = this.#calls.openat(AT_FDCWD, this.#pathBytes, this.#calls.abi.O_DIRECTORY | O_CLOEXEC);
    }
  }

  /** Writes a path for the kernel. Returns false if it is too long. */
  #setPath(path: string): boolean {
    const bytes = this.#pathBytes;
    let length = 0;
    let wide = 0;
    for (; length < path.length && length < MAX_PATH_BYTES; length++) {
      const unit = path.charCodeAt(length);
      bytes[length] = unit;
      wide |= unit;
    }
    if (wide > 0x7f) length = bytes.write(path);
    bytes[length] = 0;
    return length < MAX_PATH_BYTES;
  }

  /** Returns false where the file system does not tell what its entries are. */
  #addEntries(entries: string[], length: number, toEntry: (name: string, kind: Kind) => string): boolean {
    const records = this.#records;
    const text = records.toString("latin1", 0, length);
    for (let at = 0; at < length; at += records[at + LENGTH_AT] | records[at + LENGTH_AT + 1] << 8) {
      const type = records[at + TYPE_AT];
      const start = at + NAME_AT;
      let end = start;
      let wide = 0;
      while (records[end] !== 0) wide |= records[end++];
      const name = wide > 0x7f ? records.toString("utf8", start, end) : text.slice(start, end);
      if (type === FILE) entries.push(name);
      else if (type === UNKNOWN) return false;
      else if (name !== "." && name !== "..") entries.push(toEntry(name, kindOf(type)));
    }
    return true;
  }
}

function kindOf(type: number): Kind {
  if (type === FOLDER) return "folder";
  return type === LINK ? "link" : "other";
}

function wideAt(at: number): number {
  return statWords[at] + statWords[at + 1] * 2 ** 32;
}

function timeAt(at: number): number {
  return wideAt(at) * 1000 + Math.floor(statWords[at + 2] / 1e6);
}
