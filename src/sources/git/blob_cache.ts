import { Lru } from "../../util/lru.ts";

/** About what a key, a map entry and an array take, so that empty blobs count too. */
const ENTRY_BYTES = 300;

/** Contents by blob id. */
export type BlobCache = Lru<string, Uint8Array>;

/** A view keeps its whole buffer alive. */
export function weightOf(bytes: Uint8Array): number {
  return bytes.buffer.byteLength + ENTRY_BYTES;
}

export function blobCache(capacityBytes: number): BlobCache {
  return new Lru(capacityBytes, weightOf);
}
