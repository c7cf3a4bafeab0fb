// A git revision as a source. Its whole tree is listed once, by `git ls-tree`, into a `GitTree` (tree.ts). Contents
// come from blobs.ts, which caches them (blob_cache.ts) and reads the rest through long-lived `git cat-file`s
// (cat_file.ts), or straight from the packs (packs.ts). process.ts starts every git. ../github/ shares tree.ts and
// blob_cache.ts, and checks what it fetches with blob_id.ts and conversions.ts. repository.ts and range.ts compare
// revisions for `changes`.
import { disk } from "../../fs/disk.ts";
import { namesOf } from "../../fs/path.ts";
import { DowseError } from "../../util/errors.ts";
import { loadOnce } from "../../util/load_once.ts";
import { excerpt } from "../../util/strings.ts";
import { GitBlobs } from "./blobs.ts";
import { CatFile, type GitObject } from "./cat_file.ts";
import { gitOutput, missingObjects } from "./process.ts";
import { checkRevision } from "./range.ts";
import { GitTree } from "./tree.ts";
import type { Source } from "../source.ts";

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
 * const workspace = openWorkspace({ source: gitSource({ rev: "main", folder: "." }) });
 * await workspace.close();
 * ```
 */
export function gitSource({ rev, folder = "." }: GitSourceOptions): Source {
  checkRevision(rev, "rev");
  const top = disk.resolve(folder);
  const objects = new CatFile(top);
  const blobs = new GitBlobs(
    objects,
    async () => missingObjects(top, (await revision()).rootId, "all"),
    async () => (await import("./packs.ts")).Packs.of(top),
  );
  const named = loadOnce(async () => await objects.read(rev) ?? Promise.reject(unknownRevision(top, rev)));
  const revision = loadOnce(async () => loadRevision(objects, top, rev, await named()));
  const prefix = loadOnce(async () => (await gitOutput(top, ["rev-parse", "--show-prefix"])).slice(0, -1));
  const source: Source = {
    isRevision: true,
    isCommit: true,
    async list(folder) {
      blobs.noteListing(folder);
      return (await revision()).tree.list(folder);
    },
    read: async (path) => blobs.read((await revision()).tree.blobOf(path)),
    close: () => blobs.close(),
  };
  origins.set(source, async () => {
    const { id } = await named();
    const fileAt = async (path: string): Promise<Uint8Array | undefined> => {
      const name = `${id}:${namesOf(await prefix() + path).join("/")}`;
      return /[\n\r]|:\.\.\//.test(name) ? undefined : (await objects.read(name))?.bytes;
    };
    return { folder: top, rev: id, fileAt };
  });
  return source;
}

/** The repository and the object that a source reads. */
export interface Origin {
  folder: string;
  rev: string;
  /** Reads one file without listing the tree. The path counts from `folder`, and may lead up from it. */
  fileAt(path: string): Promise<Uint8Array | undefined>;
}

const origins = new WeakMap<Source, () => Promise<Origin>>();

/** Returns undefined unless `gitSource` made the source. */
export function originOf(source: Source): Promise<Origin> | undefined {
  return origins.get(source)?.();
}

interface Revision {
  rootId: string;
  tree: GitTree;
}

function unknownRevision(top: string, rev: string): DowseError {
  return new DowseError("ESOURCE", `git knows no revision ${excerpt(rev)} in ${excerpt(top, 300)}`, "rev");
}

async function loadRevision(objects: CatFile, top: string, rev: string, named: GitObject): Promise<Revision> {
  const refusal = (words: string): DowseError => new DowseError("ESOURCE", words, "rev");
  try {
    const root = await objects.read(`${named.id}^{tree}`);
    if (!root) throw unknownRevision(top, rev);
    const rows = (await gitOutput(top, ["ls-tree", "-r", "-z", root.id])).split("\0").slice(0, -1);
    if (rows.length === 0 && root.bytes.length > 0) {
      throw refusal(`revision ${excerpt(rev)} has no folder ${excerpt(top, 300)}`);
    }
    return { rootId: root.id, tree: treeOf(rows) };
  } catch (error) {
    if ((await missingObjects(top, named.id, "trees")).size === 0) throw error;
    throw refusal(`the repository lacks folders of revision ${excerpt(rev)} (a partial clone? nothing is fetched)`);
  }
}

function treeOf(rows: string[]): GitTree {
  const tree = new GitTree();
  for (const row of rows) {
    const tab = row.indexOf("\t");
    const [mode, , id] = row.slice(0, tab).split(" ");
    tree.add(row.slice(tab + 1), mode, id);
  }
  return tree;
}
