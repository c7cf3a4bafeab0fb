// The disk through Linux's own calls. It applies where runtime/libc.ts can load them, and saves a third of the cost
// of a file: a name is opened within its folder, no object is made for a folder's entry, and on a local file system
// a short read is known to be the last. Whatever fails is left to the plain disk, which can say why.
import { Buffer } from "node:buffer";
import type { Kind } from "../platform/files.ts";
import { type Libc, libc } from "../platform/libc.ts";
import { disk, statOf } from "./disk.ts";
import type { Stamper } from "./stamp.ts";
import { type Entry, entryOf, type FileSystem, type OpenFile } from "./file_system.ts";

const [O_NONBLOCK, O_DIRECTORY, O_NOFOLLOW, O_CLOEXEC] = [0o4000, 0o200000, 0o400000, 0o2000000];
const [AT_FDCWD, AT_SYMLINK_NOFOLLOW] = [-100, 0x100];
const MAX_PATH_BYTES = 4096;

/** ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, F2FS and ZFS, by the numbers of statfs(2). */
const LOCAL_FILE_SYSTEMS = new Set([0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0xf2f52010, 0x2fc12fc1]);

/** A disk error also cuts a read short, but only at the end of a sector. */
const SECTOR_BYTES = 512;

// The layout of struct linux_dirent64, and its types.
const [LENGTH_AT, TYPE_AT, NAME_AT] = [16, 18, 19];
const [UNKNOWN, FOLDER, FILE, LINK] = [0, 4, 8, 10];

const pathBytes = Buffer.alloc(MAX_PATH_BYTES + 8);
const statBytes = new Uint8Array(144);
const statWords = new Uint32Array(statBytes.buffer);
const records = Buffer.alloc(32 * 1024);

/** Writes a path for the kernel. False if it is too long. */
function setPath(path: string): boolean {
  let length = 0;
  let wide = 0;
  for (; length < path.length && length < MAX_PATH_BYTES; length++) wide |= pathBytes[length] = path.charCodeAt(length);
  if (wide > 0x7f) length = pathBytes.write(path);
  pathBytes[length] = 0;
  return length < MAX_PATH_BYTES;
}

class DirectFile implements OpenFile {
  static #view: Uint8Array = new Uint8Array();
  static #viewOf: Uint8Array | undefined;
  static #viewAt = 0;
  readonly #calls: Libc;
  readonly #descriptor: number;
  readonly #path: string;
  readonly #isLocal: boolean;
  #ended = false;

  constructor(calls: Libc, descriptor: number, path: string, isLocal: boolean) {
    this.#calls = calls;
    this.#descriptor = descriptor;
    this.#path = path;
    this.#isLocal = isLocal;
  }

  read(bytes: Uint8Array, at: number, length: number): number {
    if (this.#ended) return 0;
    // Nearly every read goes to the same place as the last.
    if (DirectFile.#viewOf !== bytes || DirectFile.#viewAt !== at) {
      DirectFile.#view = bytes.subarray(at);
      DirectFile.#viewOf = bytes;
      DirectFile.#viewAt = at;
    }
    const got = this.#calls.read(this.#descriptor, DirectFile.#view, Math.min(length, bytes.length - at));
    if (got < 0) throw Object.assign(new Error(`cannot read ${this.#path}`), { code: "EIO" });
    this.#ended = this.#isLocal && got < length && got % SECTOR_BYTES !== 0;
    return got;
  }

  size(): number {
    return statOf(this.#path)?.size ?? 0;
  }

  close(): void {
    this.#calls.close(this.#descriptor);
  }
}

/** It keeps the folder that it last used open, so `release` it when a job ends. */
export class DirectDisk implements FileSystem {
  readonly kindOf = disk.kindOf;
  readonly modifiedMs = disk.modifiedMs;
  readonly sizeOf = disk.sizeOf;
  readonly #calls: Libc;
  #folder = "";
  #descriptor = -1;
  #isLocal: boolean | undefined;

  private constructor(calls: Libc) {
    this.#calls = calls;
  }

  static ifPossible(): DirectDisk | undefined {
    const calls = libc();
    return calls && new DirectDisk(calls);
  }

  list(folder: string): Entry[] {
    this.#enter(folder);
    const entries: Entry[] = [];
    while (true) {
      const length = this.#calls.getdents64(this.#descriptor, records, records.length);
      if (length === 0) return entries;
      if (length < 0 || !addEntries(entries, length)) return disk.list(folder);
    }
  }

  open(folder: string, name: string): OpenFile {
    if (folder !== this.#folder) this.#enter(folder);
    const calls = this.#calls;
    // The plain disk cannot open a path that is too long, and the two must agree.
    const fits = (folder.length + name.length) * 3 < MAX_PATH_BYTES && setPath(name);
    const descriptor = fits ? calls.openat(this.#descriptor, pathBytes, O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (descriptor < 0) return disk.open(folder, name);
    this.#isLocal ??= calls.fstatfs(descriptor, records) === 0 && LOCAL_FILE_SYSTEMS.has(records.readUInt32LE(0));
    return new DirectFile(calls, descriptor, folder + name, this.#isLocal);
  }

  readonly stamp: Stamper = (folder, name, into) => {
    if (folder !== this.#folder) this.#enter(folder);
    const fits = (folder.length + name.length) * 3 < MAX_PATH_BYTES && setPath(name);
    if (!fits || this.#calls.fstatat(this.#descriptor, pathBytes, statBytes, AT_SYMLINK_NOFOLLOW) < 0) return false;
    // The places of st_dev, st_ino, st_size, st_mtim and st_ctim in struct stat, in words.
    into[0] = wideAt(0), into[1] = wideAt(2), into[2] = wideAt(12), into[3] = timeAt(22), into[4] = timeAt(26);
    return true;
  };

  release(): void {
    if (this.#descriptor >= 0) this.#calls.close(this.#descriptor);
    this.#folder = "";
    this.#descriptor = -1;
  }

  #enter(folder: string): void {
    this.release();
    this.#folder = folder;
    this.#isLocal = undefined;
    if (setPath(folder)) {
      this.#descriptor = this.#calls.openat(AT_FDCWD, pathBytes, O_DIRECTORY | O_CLOEXEC);
    }
  }
}

function wideAt(at: number): number {
  return statWords[at] + statWords[at + 1] * 2 ** 32;
}

function timeAt(at: number): number {
  return wideAt(at) * 1000 + Math.floor(statWords[at + 2] / 1e6);
}

/** False where the file system does not tell what its entries are. */
function addEntries(entries: Entry[], length: number): boolean {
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
    else if (name !== "." && name !== "..") {
      const kind: Kind = type === FOLDER ? "folder" : type === LINK ? "link" : "other";
      entries.push(entryOf(name, kind));
    }
  }
  return true;
}
