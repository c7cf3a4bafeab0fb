import { nativeHash } from "../../platform/hash.ts";
import { concatBytes, encodeUtf8 } from "../../util/bytes.ts";

const SHA1_ID_LENGTH = 40;

/** The id that git gives these contents, in a repository whose ids are as long as `like`. */
export function blobIdOf(bytes: Uint8Array, like: string): string | Promise<string> {
  // Web Crypto takes twice as long over an archive of small files, so it serves only where there is nothing else.
  const hash = nativeHash(like.length === SHA1_ID_LENGTH ? "sha1" : "sha256");
  return hash ? hash.update(headerOf(bytes)).update(bytes).digest("hex") : webBlobIdOf(bytes, like);
}

export async function webBlobIdOf(bytes: Uint8Array, like: string): Promise<string> {
  const object = concatBytes([encodeUtf8(headerOf(bytes)), bytes]);
  const digest = await crypto.subtle.digest(
    like.length === SHA1_ID_LENGTH ? "SHA-1" : "SHA-256",
    object as BufferSource,
  );
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function headerOf(bytes: Uint8Array): string {
  return `blob ${bytes.length}\0`;
}
