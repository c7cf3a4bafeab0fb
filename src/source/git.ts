import path from "node:path";
import { badInput, DowseError } from "../errors.ts";
import { Lru } from "../lru.ts";
import { excerpt } from "../strings.ts";
import { CatFile, gitOutput } from "./git_process.ts";
import { GitTree, pinned } from "./git_tree.ts";
import type { Source } from "./source.ts";

/** Nearly all of a search's time goes to git's unpacking, which later requests are spared. */
const CACHE_BYTES = 128 << 20;

/** Which revision of which repository to read. */
export interface GitSourceOptions {
  /** Anything that git takes for a commit or a tree, such as `main`, `v1.2` or `HEAD~3`. */
  rev: string;
  /** A repository, bare or not, or a folder in one, which is then the top. By default, the working directory. */
  folder?: string;
}

/**
 * The files of a git revision, read with the `git` program and no checkout. The revision is looked up at the first
 * request, and stays the same after it.
 *
 * ```ts
 * import { gitSource, openWorkspace } from "@dowse/dowse";
 *
 * await using workspace = openWorkspace({ source: gitSource({ rev: "main", folder: "." }) });
 * ```
 */
export function gitSource({ rev, folder = "." }: GitSourceOptions): Source {
  if (typeof rev !== "string" || !/^\P{Cc}+$/u.test(rev)) {
    throw badInput(`rev must be a revision, on one line, but got "${excerpt(String(rev))}"`, "rev");
  }
  const top = path.resolve(folder);
  const objects = new CatFile(top);
  const blobs = new Lru<string, Uint8Array>(CACHE_BYTES, (bytes) => bytes.length);
  const tree = pinned(async () => {
    const named = await objects.read(rev);
    const root = named && await objects.read(`${named.id}^{tree}`);
    if (!root) throw new DowseError("ESOURCE", `git knows no revision ${excerpt(rev)} in ${excerpt(top, 300)}`, "rev");
    const rows = (await gitOutput(top, ["ls-tree", "-r", "-z", root.id])).split("\0").slice(0, -1);
    if (rows.length === 0 && root.bytes.length > 0) {
      throw new DowseError("ESOURCE", `revision ${excerpt(rev)} has no folder ${excerpt(top, 300)}`, "rev");
    }
    const tree = new GitTree();
    for (const row of rows) {
      const tab = row.indexOf("\t");
      const [mode, , id] = row.slice(0, tab).split(" ");
      tree.add(row.slice(tab + 1), mode, id);
    }
    return tree;
  });
  return {
    isRevision: true,
    list: async (folder) => (await tree()).list(folder),
    async read(path) {
      const id = (await tree()).blobOf(path);
      const bytes = blobs.get(id) ?? (await objects.read(id))?.bytes;
      if (!bytes) throw new Error("the repository lacks its content");
      return blobs.set(id, bytes);
    },
    close: () => objects.close(),
  };
}
