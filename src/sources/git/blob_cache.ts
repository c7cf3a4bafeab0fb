import { LRUCache } from "lru-cache";

/** About what a key, a map entry and an array take, so that empty blobs count too. */
const ENTRY_BYTES = 300;

/** A view keeps its whole buffer alive. */
export function weightOf(bytes: Uint8Array): number {
  return bytes.buffer.byteLength + ENTRY_BYTES;
}

/** Contents by blob id. */
export function blobCache(capacityBytes: number): LRUCache<string, Uint8Array> {
  return new LRUCache({ maxSize: capacityBytes, sizeCalculation: weightOf });
}
