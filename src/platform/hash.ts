import process from "node:process";

/** A short name for a text. `node:crypto` is slow to load, and most requests never need it. */
export function digestOf(text: string): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex").slice(0, 24);
}
