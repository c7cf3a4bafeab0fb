// Fetches many blobs in one GraphQL call. That gives only UTF-8 text, which may be cut short, so each is hashed.
import * as v from "valibot";
import { blobIdOf } from "../git/blob_id.ts";
import type { BlobEntry, FetchedBlob, GithubRepository } from "./repository.ts";

/** GitHub ends a query that takes 10 s. */
const MAX_BLOBS = 100;
const MAX_BYTES = 4 << 20;
/** A larger blob is worth a call of its own. */
const MAX_BLOB_BYTES = 500_000;

const TEXTS = v.object({
  repository: v.record(v.string(), v.nullable(v.object({ text: v.nullish(v.string()) }))),
});

export function fitsBatch({ size }: BlobEntry): boolean {
  return size <= MAX_BLOB_BYTES;
}

export class GithubBatch {
  readonly ids = new Set<string>();
  #bytes = 0;

  get isFull(): boolean {
    return this.ids.size >= MAX_BLOBS || this.#bytes >= MAX_BYTES;
  }

  add(blob: BlobEntry): void {
    if (!fitsBatch(blob) || this.ids.has(blob.id)) return;
    this.ids.add(blob.id);
    this.#bytes += blob.size;
  }

  /** Fetches the batch, and returns the blobs that match their hashes. */
  async fetch({ api, name }: GithubRepository): Promise<FetchedBlob[]> {
    const [owner, repository] = name.split("/");
    const fields = Array.from(this.ids, (id) => `b${id}: object(oid: "${id}") { ... on Blob { text } }`);
    const query = `query { repository(owner: "${owner}", name: "${repository}") { ${fields.join(" ")} } }`;
    const { repository: objects } = await api.graphql(query, TEXTS);
    const blobs: FetchedBlob[] = [];
    for (const id of this.ids) {
      const bytes = new TextEncoder().encode(objects[`b${id}`]?.text ?? "");
      if (await blobIdOf(bytes, id) === id) blobs.push({ id, bytes });
    }
    return blobs;
  }
}
