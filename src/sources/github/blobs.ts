// A commit's file contents, cached by blob, and the choice of how to fetch each in few calls: from the commit's
// archive, from the archive of a folder that it omits, in a batch, or singly. What one way does not bring falls to the
// next.
import * as v from "valibot";
import { fromBase64 } from "../../util/bytes.ts";
import { getOrInsert } from "../../util/maps.ts";
import { blobCache } from "../git/blob_cache.ts";
import { blobIdOf } from "../git/blob_id.ts";
import { foldersAbove, GithubArchive } from "./archive.ts";
import { fitsBatch, GithubBatch } from "./batch.ts";
import type { BlobEntry, FetchedBlob, GithubRepository } from "./repository.ts";

/** An archive is taken once more of its blobs than this are wanted at once, or have been fetched singly. */
const MAX_SINGLES = { atOnce: 8, inAll: 24 };

const BLOB = v.object({ content: v.string(), encoding: v.literal("base64") });

interface Waiter extends BlobEntry {
  path: string;
  /** Fires once the source has been closed. */
  closing: AbortSignal;
  archiveFailed?: boolean;
  wasBatched?: boolean;
  bytes: Promise<Uint8Array>;
  resolve(bytes: Uint8Array): void;
  reject(error: unknown): void;
}

export class GithubBlobs {
  readonly #repository: GithubRepository;
  readonly #cacheBytes: number;
  readonly #cache: ReturnType<typeof blobCache>;
  readonly #waiters = new Map<string, Waiter>();
  /** By folder. */
  readonly #archives = new Map<string, GithubArchive>();
  /** The files that have not yet been considered for the spare room in a batch. */
  readonly #upcoming: Iterator<[string, BlobEntry]>;
  #considered = 0;
  #singles = 0;
  #isServing = false;

  constructor(repository: GithubRepository, cacheBytes: number) {
    this.#repository = repository;
    this.#cacheBytes = cacheBytes;
    this.#cache = blobCache(cacheBytes);
    this.#upcoming = repository.files.entries();
  }

  read(path: string, id: string): Uint8Array | Promise<Uint8Array> {
    const known = this.#cache.get(id) ?? this.#waiters.get(id)?.bytes;
    if (known) return known;
    const { api, files } = this.#repository;
    const waiter = { path, id, size: files.get(path)?.size ?? 0, closing: api.signal } as Waiter;
    waiter.bytes = new Promise((resolve, reject) => Object.assign(waiter, { resolve, reject }));
    this.#waiters.set(id, waiter);
    if (!this.#isServing) this.#serve();
    return waiter.bytes;
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
    // The reads that a search starts together are all in by then.
    await new Promise((resolve) => setTimeout(resolve));
    for (const waiter of this.#waiters.values()) {
      try {
        while (this.#waiters.get(waiter.id) === waiter) await this.#tryNextWay(waiter);
      } catch (error) {
        this.#waiters.delete(waiter.id);
        waiter.reject(error);
      }
    }
    this.#isServing = false;
  }

  /** Each turn delivers the blob, throws, or rules one way out. */
  async #tryNextWay(waiter: Waiter): Promise<void> {
    waiter.closing.throwIfAborted();
    const archive = this.#archiveFor(waiter);
    if (archive && this.#isWorthTaking(archive)) return await this.#takeArchive(archive, waiter.id);
    const batch = this.#isBatchable(waiter) ? this.#nextBatch() : undefined;
    if (batch && batch.ids.size > 1) return await this.#takeBatch(batch);
    this.#deliver(await this.#fetchOne(waiter.id));
  }

  #deliver({ id, bytes }: FetchedBlob): void {
    this.#cache.set(id, bytes);
    this.#waiters.get(id)?.resolve(bytes);
    this.#waiters.delete(id);
  }

  #archiveOf(folder: string): GithubArchive {
    return getOrInsert(this.#archives, folder, () => new GithubArchive(this.#repository, folder));
  }

  /** The attributes that leave a folder out lie above it, so they do not hold in the archive of its own tree. */
  #archiveFor({ path, id, archiveFailed }: Waiter): GithubArchive | undefined {
    if (archiveFailed) return undefined;
    let archive = this.#archiveOf("");
    for (const folder of foldersAbove(path)) {
      if (!archive.mayHave(id) && archive.omits(folder)) archive = this.#archiveOf(folder);
    }
    return archive.mayHave(id) ? archive : undefined;
  }

  #isWorthTaking(archive: GithubArchive): boolean {
    // With no token there are no batches, and few calls to spend.
    const atOnce = archive.folder === "" || this.#repository.api.hasToken ? MAX_SINGLES.atOnce : 1;
    const most = Math.min(atOnce, MAX_SINGLES.inAll - this.#singles);
    let count = 0;
    for (const waiter of this.#waiters.values()) {
      if (this.#archiveFor(waiter) !== archive) continue;
      count++;
      if (count > most) return true;
    }
    return false;
  }

  async #takeArchive(archive: GithubArchive, wanted: string): Promise<void> {
    const { signal: closing } = this.#repository.api;
    this.#singles = 0;
    try {
      await archive.read({ wanted, maxBytes: this.#cacheBytes / 2 }, (blob) => this.#deliver(blob));
    } catch {
      // Blobs that did not arrive are fetched another way, and a failure of the last way is reported.
      for (const waiter of this.#waiters.values()) {
        if (waiter.closing === closing && this.#archiveFor(waiter) === archive) waiter.archiveFailed = true;
      }
    }
  }

  #isBatchable(waiter: Waiter): boolean {
    if (!this.#repository.api.hasToken || waiter.wasBatched || !fitsBatch(waiter)) return false;
    return waiter.archiveFailed || !this.#archiveOf("").mayHave(waiter.id);
  }

  /** A search asks for few files ahead, so spare room goes to the other files that the commit's archive lacks. */
  #nextBatch(): GithubBatch {
    const batch = new GithubBatch();
    for (const waiter of this.#waiters.values()) {
      if (batch.isFull) break;
      if (this.#isBatchable(waiter)) batch.add(waiter);
    }
    const archive = this.#archiveOf("");
    // The iterator is never run to its end, so that it also gives the files that are listed later.
    while (archive.isKnown && !batch.isFull && this.#considered < this.#repository.files.size) {
      const [, blob] = this.#upcoming.next().value;
      this.#considered++;
      if (!archive.mayHave(blob.id) && !this.#cache.get(blob.id)) batch.add(blob);
    }
    return batch;
  }

  async #takeBatch(batch: GithubBatch): Promise<void> {
    // Blobs that do not arrive are fetched singly, and a failure of that is reported.
    for (const blob of await batch.fetch(this.#repository).catch(() => [])) this.#deliver(blob);
    for (const id of batch.ids) {
      const waiter = this.#waiters.get(id);
      if (waiter) waiter.wasBatched = true;
    }
  }

  async #fetchOne(id: string): Promise<FetchedBlob> {
    const { api, name } = this.#repository;
    this.#singles++;
    const bytes = fromBase64((await api.json(`repos/${name}/git/blobs/${id}`, BLOB)).content);
    if (await blobIdOf(bytes, id) !== id) throw new Error("GitHub sent content that does not match its hash");
    return { id, bytes };
  }
}
