import { encodeUtf8 } from "../util/bytes.ts";
import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import { Listings } from "./listings.ts";
import { namesOf } from "../fs/path.ts";
import type { Source } from "./source.ts";

/**
 * A source made of the given files. A path that ends in `/` is an empty folder.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { grep, memorySource } from "@dowse/dowse";
 *
 * const source = memorySource({ "src/a.ts": "// TODO\n" });
 * assert.equal((await grep({ pattern: "TODO" }, { source })).text, "src/a.ts:1:// TODO");
 * ```
 */
export function memorySource(files: Record<string, string | Uint8Array>): Source {
  const listings = new Listings();
  const contents = new Map<string, Uint8Array>();
  for (const [spelled, content] of Object.entries(files)) {
    const refuse = (why: string): Error => badInput(`cannot hold ${excerpt(spelled)} in memory: ${why}`, "source");
    const path = namesOf(spelled).join("/");
    const type = spelled.endsWith("/") ? "directory" : "file";
    if (/^\.{0,2}(\/|$)|\0/.test(path)) throw refuse("a path must lead to a name below the top");
    if (typeof content !== "string" && !(content instanceof Uint8Array)) {
      throw refuse("wanted a string or a Uint8Array");
    }
    if (contents.has(path) || !listings.add(path, type)) throw refuse("another file or folder is in its way");
    if (type === "file") contents.set(path, typeof content === "string" ? encodeUtf8(content) : content);
  }
  return {
    list: (folder) => listings.list(folder),
    read(path) {
      const content = contents.get(path);
      if (!content) throw new Error("it is not a file in memory");
      return content;
    },
  };
}
