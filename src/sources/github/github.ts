// A GitHub repository as a source. This file resolves the revision to a commit and lists its tree, into the record of
// repository.ts. blobs.ts chooses how to fetch each file: from an archive (archive.ts), in a GraphQL batch (batch.ts)
// or singly; whatever comes is checked against its hash. Every call goes through api.ts, under rate_limit.ts and
// time_limit.ts.
import * as v from "valibot";
import { variables } from "../../platform/environment.ts";
import { badInput, DowseError, messageOf } from "../../util/errors.ts";
import { loadOnce } from "../../util/load_once.ts";
import { excerpt } from "../../util/strings.ts";
import { GitTree } from "../git/tree.ts";
import { GithubApi, type Timeouts } from "./api.ts";
import { GithubBlobs } from "./blobs.ts";
import type { GithubRepository } from "./repository.ts";
import type { Source } from "../source.ts";

/** Which revision of which GitHub repository to read. */
export interface GithubSourceOptions {
  /** `OWNER/REPO`. */
  repository: string;
  /** A branch, a tag or a commit. By default, the default branch. */
  rev?: string;
  /** By default `GITHUB_TOKEN`. It is sent to the API's origin and nowhere else. */
  token?: string;
  /** By default `GITHUB_API_URL`, or else `https://api.github.com`. */
  apiUrl?: string;
}

export interface GithubLimits extends Timeouts {
  cacheBytes: number;
}

const LIMITS: GithubLimits = { cacheBytes: 256 << 20, callMs: 60_000, downloadMs: 600_000 };

const ID = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));
const COMMIT = v.object({ sha: ID });
const TREE = v.object({
  truncated: v.optional(v.boolean()),
  tree: v.array(v.object({ path: v.string(), mode: v.string(), sha: ID, size: v.nullish(v.number(), 0) })),
});

/**
 * The files of a repository on GitHub, pinned to one commit at the first request.
 *
 * ```ts
 * import { githubSource, openWorkspace } from "@dowse/dowse";
 *
 * // Nothing is fetched until the first request.
 * const workspace = openWorkspace({ source: githubSource({ repository: "BurntSushi/ripgrep", rev: "15.0.0" }) });
 * await workspace.close();
 * ```
 */
export function githubSource(options: GithubSourceOptions): Source {
  return tunedGithubSource(options, {});
}

export function tunedGithubSource(options: GithubSourceOptions, tuning: Partial<GithubLimits>): Source {
  const limits = { ...LIMITS, ...tuning };
  const name = String(options.repository).replace(/\.git$/, "");
  const rev = options.rev || "HEAD";
  if (!/^[\w-]+\/(?!\.+$)[\w.-]+$/.test(name)) {
    throw badInput(`a GitHub repository is named OWNER/REPO, but got "${excerpt(name)}"`, "repository");
  }
  if (typeof rev !== "string" || /^\.+$/.test(rev) || !rev.isWellFormed()) {
    throw badInput(`rev must be a branch, a tag or a commit, but got "${excerpt(String(rev))}"`, "rev");
  }
  const apiUrl = options.apiUrl || variables().GITHUB_API_URL || "https://api.github.com";
  const api = new GithubApi(apiUrl, (options.token ?? variables().GITHUB_TOKEN ?? "").trim(), limits);
  const repository: GithubRepository = { api, name, folderIds: new Map(), files: new Map() };
  const tree = new GitTree();
  /** The folders whose entries are fetched when they are first listed. */
  const loaders = new Map<string, () => Promise<void>>();

  /** A tree that is too large for one answer is fetched a level at a time, until its parts are not. */
  const load = async (folder: string, id: string): Promise<void> => {
    const whole = await api.json(`repos/${name}/git/trees/${id}?recursive=1`, TREE);
    const level = whole.truncated ? await api.json(`repos/${name}/git/trees/${id}`, TREE) : whole;
    if (level.truncated) throw new DowseError("ESOURCE", "the folder has more entries than GitHub will list");
    for (const { path: below, mode, sha, size } of level.tree) {
      const path = folder === "" ? below : `${folder}/${below}`;
      const type = tree.add(path, mode, sha);
      if (type === "file") repository.files.set(path, { id: sha, size });
      if (type !== "directory") continue;
      repository.folderIds.set(path, sha);
      if (whole.truncated) loaders.set(path, loadOnce(() => load(path, sha)));
    }
  };
  const blobs = loadOnce(async () => {
    const { sha: commit } = await api.json(`repos/${name}/commits/${encodeURIComponent(rev)}?per_page=1`, COMMIT)
      .catch((error) => {
        throw new DowseError("ESOURCE", `cannot find ${name}@${excerpt(rev)}: ${messageOf(error)}`);
      });
    loaders.set("", loadOnce(() => load("", commit)));
    repository.folderIds.set("", commit);
    return new GithubBlobs(repository, limits.cacheBytes);
  });
  /** Fetches what is not yet listed of the folders from the top down to this path. */
  const loadDownTo = async (path: string): Promise<void> => {
    if (path === "") await blobs();
    else await loadDownTo(path.slice(0, Math.max(0, path.lastIndexOf("/"))));
    await loaders.get(path)?.();
  };
  return {
    isRevision: true,
    isCommit: true,
    list: (folder) => loadDownTo(folder).then(() => tree.list(folder)),
    read: (path) => loadDownTo(path).then(blobs).then((blobs) => blobs.read(path, tree.blobOf(path))),
    close: () => api.abort(),
  };
}
