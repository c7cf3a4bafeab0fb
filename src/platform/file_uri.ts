import { badInput } from "../util/errors.ts";
import { builtin } from "./runtime.ts";

/** The path that a `file:` URI names on this system. Many clients leave `#`, `?` and `%` unescaped in a path. */
export function pathOfFileUri(uri: string): string {
  try {
    return builtin("node:url").fileURLToPath(uri.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent));
  } catch {
    throw badInput("it is not a file: URI of this machine");
  }
}
