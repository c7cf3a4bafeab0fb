// Stores what files contained when their tags were given out. A tag is short, so an edit compares these bytes too.
import { LRUCache } from "lru-cache";
import { disk, statOf } from "../fs/disk.ts";
import { digestOf } from "../platform/hash.ts";
import { concatBytes, encodeUtf8, equalBytes } from "../util/bytes.ts";
import { checkFormat, evict, HEADER, MAX_AGE_MS, namesIn, partsOf, store } from "./stored.ts";

/** The bounds in memory, and on disk for all roots and conversations together. */
const MAX_VERSIONS = 1000;
const MAX_BYTES = 64 << 20;
/** Trimming stats every file, so it runs at a process's first store and then after this many bytes. */
const TRIM_AFTER_BYTES = MAX_BYTES / 4;

function weightOf({ length }: Uint8Array): number {
  return Math.max(length, Math.floor(MAX_BYTES / MAX_VERSIONS));
}

export class Anchors {
  readonly #own = new LRUCache<string, Uint8Array>({ maxSize: MAX_BYTES, sizeCalculation: weightOf });
  readonly #folder: string | undefined;
  readonly #conversation: string;
  #bytesUntilTrim = 0;

  /** If there is a `folder`, which must end in `/`, other processes share the anchors. */
  constructor(folder: string | undefined, conversation: string) {
    this.#folder = folder;
    this.#conversation = conversation;
  }

  /** Throws if the folder cannot be written. The anchor is then still kept in memory. */
  set(path: string, tag: string, bytes: Uint8Array): void {
    this.#own.set(`${tag}:${path}`, bytes);
    if (!this.#folder) return;
    const file = this.#fileOf(path, tag);
    const [known, stored] = [partsOf(file)(0, Infinity), concatBytes([encodeUtf8(HEADER), bytes])];
    if (equalBytes(known, stored)) return disk.touch(file);
    checkFormat(() => known.subarray(0, HEADER.length * 2), file);
    store(file, [stored]);
    this.#bytesUntilTrim -= weightOf(bytes);
    if (this.#bytesUntilTrim < 0) this.#trim(this.#folder);
  }

  /** Prefers this process's copy, since another process may have seen other bytes with the same tag. */
  get(path: string, tag: string): Uint8Array | undefined {
    const own = this.#own.get(`${tag}:${path}`);
    if (own || !this.#folder) return own;
    const stored = partsOf(this.#fileOf(path, tag))(0, Infinity);
    const isIntact = equalBytes(stored.subarray(0, HEADER.length), encodeUtf8(HEADER));
    return isIntact ? stored.subarray(HEADER.length) : undefined;
  }

  #fileOf(path: string, tag: string): string {
    return this.#folder + digestOf(`${this.#conversation}:${path}:${tag}`);
  }

  #trim(folder: string): void {
    this.#bytesUntilTrim = TRIM_AFTER_BYTES;
    const files = namesIn(folder).map((name) => ({ size: 0, modifiedMs: Infinity, ...statOf(folder + name), name }));
    let bytes = 0;
    for (const [at, { name, size, modifiedMs }] of files.sort((a, b) => b.modifiedMs - a.modifiedMs).entries()) {
      bytes += size;
      if (bytes > MAX_BYTES || at >= MAX_VERSIONS || Date.now() - modifiedMs > MAX_AGE_MS) evict(folder + name);
    }
  }
}
