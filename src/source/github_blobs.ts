// A commit's file contents, cached by blob. A few are fetched one by one; many, as the commit's archive. An archive may
// lack a file or hold an altered one (export-ignore, export-subst, LFS), so its entries count only by their hashes.
import { Buffer } from "node:buffer";
import process from "node:process";
import * as v from "valibot";
import { Lru } from "../lru.ts";
import type { GithubApi } from "./github_api.ts";

export const CACHE_BYTES = 256 << 20;

/** The archive is taken once more blobs than this are wanted at once, or have been fetched singly. */
const MAX_SINGLES = { atOnce: 8, inAll: 24 };

const BLOB = v.object({ content: v.string(), encoding: v.literal("base64") });

interface Waiter {
  /** Fires once the source has been closed. */
  closing: AbortSignal;
  bytes: Promise<Uint8Array>;
  resolve(bytes: Uint8Array): void;
  reject(error: unknown): void;
}

function blobIdOf(bytes: Uint8Array, like: string): string {
  const hash = process.getBuiltinModule("node:crypto").createHash(like.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export class GithubBlobs {
  readonly #api: GithubApi;
  readonly #repository: string;
  readonly #commit: string;
  readonly #cacheBytes: number;
  readonly #cache: Lru<string, Uint8Array>;
  readonly #waiters = new Map<string, Waiter>();
  /** The blobs that the archive has. Until it has been read to its end, it may have any. */
  #archived: Set<string> | undefined;
  #singles = 0;
  #isServing = false;

  /** `repository` is its path in the API. */
  constructor(api: GithubApi, at: { repository: string; commit: string }, cacheBytes: number) {
    this.#api = api;
    this.#repository = at.repository;
    this.#commit = at.commit;
    this.#cacheBytes = cacheBytes;
    this.#cache = new Lru(cacheBytes, (bytes) => bytes.length);
  }

  read(id: string): Uint8Array | Promise<Uint8Array> {
    const known = this.#cache.get(id) ?? this.#waiters.get(id)?.bytes;
    if (known) return known;
    const waiter = { closing: this.#api.signal } as Waiter;
    waiter.bytes = new Promise((resolve, reject) => Object.assign(waiter, { resolve, reject }));
    this.#waiters.set(id, waiter);
    if (!this.#isServing) this.#serve();
    return waiter.bytes;
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
    // The reads that a search starts together are all in by then.
    await new Promise((resolve) => setTimeout(resolve));
    let triedArchive = new Set<string>();
    for (const [id, waiter] of this.#waiters) {
      const archivable = [...this.#waiters.keys()].filter((id) =>
        !triedArchive.has(id) && (this.#archived?.has(id) ?? true)
      );
      const isWorthIt = archivable.length > Math.min(MAX_SINGLES.atOnce, MAX_SINGLES.inAll - this.#singles);
      if (archivable.includes(id) && isWorthIt && !waiter.closing.aborted) {
        if (await this.#takeArchive(id) === "failed") triedArchive = new Set(archivable);
        if (!this.#waiters.has(id)) continue;
      }
      try {
        waiter.closing.throwIfAborted();
        this.#deliver(id, await this.#fetchOne(id));
      } catch (error) {
        this.#waiters.delete(id);
        waiter.reject(error);
      }
    }
    this.#isServing = false;
  }

  #deliver(id: string, bytes: Uint8Array): void {
    this.#cache.set(id, bytes);
    this.#waiters.get(id)?.resolve(bytes);
    this.#waiters.delete(id);
  }

  async #fetchOne(id: string): Promise<Uint8Array> {
    this.#singles++;
    const bytes = Buffer.from((await this.#api.json(`${this.#repository}/git/blobs/${id}`, BLOB)).content, "base64");
    if (blobIdOf(bytes, id) !== id) throw new Error("GitHub sent content that does not match its hash");
    return bytes;
  }

  /** Of an archive that is larger than the cache, it keeps a stretch from the wanted blob on. */
  async #takeArchive(wanted: string): Promise<"failed" | undefined> {
    const seen = new Set<string>();
    let ahead = 0;
    this.#singles = 0;
    try {
      const { createTarDecoder } = await import("modern-tar");
      const { body } = await this.#api.download(`${this.#repository}/tarball/${this.#commit}`);
      for await (const entry of body!.pipeThrough(new DecompressionStream("gzip")).pipeThrough(createTarDecoder())) {
        const bytes = new Uint8Array(await new Response(entry.body).arrayBuffer());
        const id = blobIdOf(bytes, wanted);
        this.#deliver(id, bytes);
        if (seen.add(id).has(wanted)) ahead += bytes.length;
        if (ahead > this.#cacheBytes / 2) return;
      }
      this.#archived = seen;
    } catch {
      // What it did not bring is fetched singly, and a failure of that is reported.
      return "failed";
    }
  }
}
