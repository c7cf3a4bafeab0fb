import { Listings } from "./listings.ts";
import type { SourceEntry } from "./source.ts";

/** What git, or GitHub, has told of a commit's tree. */
export class GitTree {
  readonly #listings = new Listings();
  readonly #blobs = new Map<string, string>();

  /** `mode` is git's, in octal: links and submodules have modes of their own. */
  add(path: string, mode: string, id: string): SourceEntry["type"] {
    const type = mode.startsWith("10") ? "file" : Number(mode) === 40000 ? "directory" : "other";
    // Two names that are not UTF-8 may decode alike, and neither must be lost.
    while (path.includes("\uFFFD") && this.#blobs.has(path)) path += "\uFFFD";
    this.#listings.add(path, type);
    if (type === "file") this.#blobs.set(path, id);
    return type;
  }

  list(folder: string): SourceEntry[] {
    return this.#listings.list(folder);
  }

  blobOf(path: string): string {
    const id = this.#blobs.get(path);
    if (id === undefined) throw new Error("it is not a file at this revision");
    return id;
  }
}

/** Gives what `load` gave the first time that it worked. A failure is not kept, so the next request tries again. */
export function pinned<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return () =>
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
}
