// Parses one index file, as gitformat-index(5) describes it. A large repository has so many entries that none gets a
// string or an object: paths stay bytes, in memory that threads can share.
import { toByteString } from "../../util/bytes.ts";
import { addEnding, ENDINGS_BYTES } from "./path_endings.ts";

/** The entries of an index, sorted by the bytes of their paths. */
export interface GitIndex {
  /** Holds each path, ended by a NUL. A folder that a sparse index has collapsed ends in `/`. */
  paths: Uint8Array;
  /** By entry: where its path starts, and its `EntryFlag`s. */
  starts: Uint32Array;
  flags: Uint8Array;
  /** The filter of path_endings.ts. */
  endings: Uint8Array;
}

export const EntryFlag = { link: 1, submodule: 2, skipsWorktree: 4 } as const;

export interface IndexFile {
  entries: GitIndex;
  /** The contents of the `link` extension, if the index is split. */
  link: Uint8Array | undefined;
}

export const MAX_INDEX_BYTES = 1 << 30;

const HEADER_BYTES = 12;
/** What stands before the object's name in an entry, and where in it the four bits of the type are. */
const STAT_BYTES = 40;
const TYPE_AT = 26;
const [LINK_TYPE, SUBMODULE_TYPE] = [0b1010, 0b1110];
const HAS_MORE_FLAGS = 0x40;
const SKIPS_WORKTREE = 0x40;
const LONG_PATH = 0xfff;

export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}

export function newIndex(paths: Uint8Array, count: number): GitIndex {
  const starts = new Uint32Array(new SharedArrayBuffer(4 * count));
  return { paths, starts, flags: sharedBytes(count), endings: sharedBytes(ENDINGS_BYTES) };
}

export function damaged(): Error {
  return new Error("it is damaged");
}

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** Throws unless the file's parts add up. Like git, it does not verify the checksum. */
export function parseIndexFile(file: Uint8Array, hashBytes: number): IndexFile {
  if (file.length < HEADER_BYTES + hashBytes || signatureAt(file, 0) !== "DIRC") throw damaged();
  const bytes = file.subarray(0, -hashBytes);
  const [version, count] = [viewOf(bytes).getUint32(4), viewOf(bytes).getUint32(8)];
  if (version < 2 || version > 4) throw new Error(`its version, ${version}, is unknown`);
  const flagsAt = STAT_BYTES + hashBytes;
  if (count * flagsAt > bytes.length) throw damaged();
  const entries = newIndex(bytes, count);
  const end = version === 4 ? readCompressedEntries(entries, flagsAt) : readPaddedEntries(entries, flagsAt);
  return { entries, link: linkExtensionOf(bytes, end) };
}

function signatureAt(bytes: Uint8Array, at: number): string {
  return toByteString(bytes.slice(at, at + 4));
}

function flagsOfEntry(bytes: Uint8Array, at: number, flagsAt: number): number {
  const type = bytes[at + TYPE_AT] >> 4;
  const skips = bytes[at + flagsAt] & HAS_MORE_FLAGS && bytes[at + flagsAt + 2] & SKIPS_WORKTREE;
  return (type === LINK_TYPE ? EntryFlag.link : type === SUBMODULE_TYPE ? EntryFlag.submodule : 0) |
    (skips ? EntryFlag.skipsWorktree : 0);
}

function afterFlags(bytes: Uint8Array, at: number): number {
  return at + (bytes[at] & HAS_MORE_FLAGS ? 4 : 2);
}

/** Where the NUL of a path is, whose first `kept` bytes are not stored. Throws if it is not where the flags say. */
function endOfPath(bytes: Uint8Array, flags: number, start: number, kept: number): number {
  const length = (bytes[flags] << 8 | bytes[flags + 1]) & LONG_PATH;
  const end = length === LONG_PATH ? bytes.indexOf(0, start) : start + length - kept;
  if (end < start || bytes[end] !== 0) throw damaged();
  return end;
}

/** Versions 2 and 3, whose paths are used where they lie. Returns where the entries end. */
function readPaddedEntries({ paths: bytes, starts, flags, endings }: GitIndex, flagsAt: number): number {
  let at = HEADER_BYTES;
  for (let entry = 0; entry < starts.length; entry++) {
    const start = afterFlags(bytes, at + flagsAt);
    starts[entry] = start;
    flags[entry] = flagsOfEntry(bytes, at, flagsAt);
    const end = endOfPath(bytes, at + flagsAt, start, 0);
    addEnding(endings, bytes, end);
    at += (end - at + 8) & ~7;
  }
  return at;
}

/** Version 4, where a path is stored as a change to the end of the one before. Returns where the entries end. */
function readCompressedEntries(index: GitIndex, flagsAt: number): number {
  const { paths: bytes, starts, flags } = index;
  const [keptLengths, suffixStarts] = [new Uint32Array(starts.length), new Uint32Array(starts.length)];
  let [at, length, total] = [HEADER_BYTES, 0, 0];
  for (let entry = 0; entry < starts.length; entry++) {
    let next = afterFlags(bytes, at + flagsAt);
    let dropped = bytes[next] & 0x7f;
    while (bytes[next++] & 0x80) dropped = (dropped + 1) * 0x80 + (bytes[next] & 0x7f);
    const kept = length - dropped;
    if (kept < 0 || total > MAX_INDEX_BYTES) throw damaged();
    const end = endOfPath(bytes, at + flagsAt, next, kept);
    flags[entry] = flagsOfEntry(bytes, at, flagsAt);
    starts[entry] = total;
    keptLengths[entry] = kept;
    suffixStarts[entry] = next;
    length = kept + end - next;
    total += length + 1;
    at = end + 1;
  }
  const paths = index.paths = sharedBytes(total);
  for (let entry = 0; entry < starts.length; entry++) {
    let to = starts[entry] + keptLengths[entry];
    if (entry > 0) paths.copyWithin(starts[entry], starts[entry - 1], starts[entry - 1] + keptLengths[entry]);
    for (let from = suffixStarts[entry]; bytes[from] !== 0; from++) paths[to++] = bytes[from];
    addEnding(index.endings, paths, to);
  }
  return at;
}

/** Goes through the extensions, of which those that start with a capital may be skipped. */
function linkExtensionOf(bytes: Uint8Array, at: number): Uint8Array | undefined {
  let link: Uint8Array | undefined;
  while (at + 8 <= bytes.length) {
    const signature = signatureAt(bytes, at);
    const end = at + 8 + viewOf(bytes).getUint32(at + 4);
    if (end > bytes.length || !/^\w{4}$/.test(signature)) throw damaged();
    if (signature === "link") link = bytes.subarray(at + 8, end);
    else if (!/^([A-Z]|sdir)/.test(signature)) throw new Error(`its extension ${signature} is unknown`);
    at = end;
  }
  if (at !== bytes.length) throw damaged();
  return link;
}
