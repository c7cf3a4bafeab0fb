// A revision's file contents, cached by blob. git dies at a corrupt blob, and older versions also at one that a partial
// clone lacks. So at the first failure all the missing blobs are listed, and git is not asked for those.
import { blobCache } from "./blob_cache.ts";
import { type CatFile, Interrupted } from "./cat_file.ts";
import type { Packs } from "./packs.ts";

/** Nearly all of a search's time goes to git's unpacking, which later requests are spared. */
const CACHE_BYTES = 128 << 20;

/** The packs are opened once git has been asked for this many blobs: it takes a process to find them. */
const PACKS_AFTER_READS = 400;

/** Reads that are further apart than this are taken for those of two requests. */
const REQUEST_GAP_MS = 1000;

const MISSING = "the repository lacks its content (a partial clone? nothing is fetched)";

export class GitBlobs {
  readonly #objects: CatFile;
  readonly #listMissing: () => Promise<Set<string>>;
  readonly #openPacks: () => Promise<Packs>;
  #packs: Promise<Packs> | undefined;
  /** The blobs that the packs have given. */
  readonly #unpacked = new Set<string>();
  #asked = 0;
  readonly #cache = blobCache(CACHE_BYTES);
  #missing: Promise<Set<string>> | undefined;
  /** Why each blob that is present could not be read. */
  readonly #failures = new Map<string, unknown>();
  readonly #listed = new Set<string>();
  #reads = 0;
  #lastReadAt = 0;
  #isClosed = false;

  constructor(objects: CatFile, listMissing: () => Promise<Set<string>>, openPacks: () => Promise<Packs>) {
    this.#objects = objects;
    this.#listMissing = listMissing;
    this.#openPacks = openPacks;
  }

  async read(id: string): Promise<Uint8Array> {
    const cached = this.#cache.get(id);
    if (cached) return cached;
    if (this.#reads === 0 && Date.now() - this.#lastReadAt > REQUEST_GAP_MS) this.#forgetFailures();
    this.#isClosed = false;
    this.#reads++;
    try {
      if (++this.#asked > PACKS_AFTER_READS) this.#packs ??= this.#openPacks();
      const unpacked = this.#packs && await (await this.#packs).read(id);
      // Filling the cache costs half as much as unpacking, so such a blob is kept only once it is wanted again.
      if (unpacked && !this.#unpacked.has(id)) {
        this.#unpacked.add(id);
        return unpacked;
      }
      const bytes = unpacked ?? await this.#readFromGit(id);
      this.#cache.set(id, bytes);
      return bytes;
    } finally {
      this.#reads--;
      this.#lastReadAt = Date.now();
      if (this.#isClosed && this.#reads === 0) this.close();
    }
  }

  /** A request lists each folder once, so a repeat marks a new one. */
  noteListing(folder: string): void {
    if (this.#listed.has(folder)) {
      this.#listed.clear();
      this.#forgetFailures();
    }
    this.#listed.add(folder);
  }

  /** The reads under way, which may be another workspace's, start git at most once more. */
  close(): void {
    this.#isClosed = true;
    this.#objects.close();
    this.#packs?.then((packs) => packs.close());
    this.#packs = undefined;
    this.#asked = 0;
  }

  /** git may have fetched or repaired objects since the last request. */
  #forgetFailures(): void {
    this.#missing = undefined;
    this.#failures.clear();
  }

  async #readFromGit(id: string): Promise<Uint8Array> {
    for (let tries = 1;; tries++) {
      if (this.#missing && (await this.#missing).has(id)) throw new Error(MISSING);
      if (this.#failures.has(id)) throw this.#failures.get(id);
      try {
        const object = await this.#objects.read(id);
        if (!object) throw new Error("git cannot read its content");
        return object.bytes;
      } catch (error) {
        this.#missing ??= this.#listMissing();
        if ((await this.#missing).has(id)) throw new Error(MISSING);
        if (!(error instanceof Interrupted)) {
          this.#failures.set(id, error);
          throw error;
        }
        if (this.#isClosed && tries > 1) throw error;
      }
    }
  }
}
