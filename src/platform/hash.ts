// Hashing by `node:crypto`, which is slow to load, and which most requests never need.
import { builtin, RUNTIME } from "./runtime.ts";

export interface Hash {
  update(data: string | Uint8Array): Hash;
  digest(encoding: "hex"): string;
}

/** Returns undefined on a runtime that has only Web Crypto. */
export function nativeHash(algorithm: "sha1" | "sha256"): Hash | undefined {
  if (RUNTIME === "web") return undefined;
  return builtin("node:crypto").createHash(algorithm);
}

/** A short name for a text or some bytes. */
export function digestOf(text: string | Uint8Array): string {
  return builtin("node:crypto").createHash("sha256").update(text).digest("hex").slice(0, 24);
}
