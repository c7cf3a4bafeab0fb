/** The id that git gives these contents, in a repository whose ids are as long as `like`. */
export function blobIdOf(bytes: Uint8Array, like: string): string | Promise<string> {
  // Web Crypto takes twice as long over an archive of small files, so it serves only where there is nothing else.
  const native = globalThis.process?.getBuiltinModule?.("node:crypto");
  if (!native) return webBlobIdOf(bytes, like);
  return native.createHash(like.length === 40 ? "sha1" : "sha256").update(headerOf(bytes)).update(bytes).digest("hex");
}

export async function webBlobIdOf(bytes: Uint8Array, like: string): Promise<string> {
  const header = new TextEncoder().encode(headerOf(bytes));
  const object = new Uint8Array(header.length + bytes.length);
  object.set(header);
  object.set(bytes, header.length);
  const digest = await crypto.subtle.digest(like.length === 40 ? "SHA-1" : "SHA-256", object);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function headerOf(bytes: Uint8Array): string {
  return `blob ${bytes.length}\0`;
}
