// Where git keeps a repository's own files, and the user's.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { variables } from "../platform/environment.ts";

/** Real paths, with no last `/`. */
export interface GitFolders {
  /** Of this work tree: it holds `HEAD`, `config.worktree` and `info/sparse-checkout`. */
  own: string;
  /** Of all the repository's work trees: it holds `config`, `refs` and `info/exclude`. */
  shared: string;
}

/** Nothing unless `top` is a repository's. In a submodule or a linked worktree, `.git` is a file that points on. */
export function gitFoldersOf(top: string): GitFolders | undefined {
  if (!disk.kindOf(`${top}.git`)) return undefined;
  const pointer = /^gitdir: *(.+)/.exec(readSettings(`${top}.git`) ?? "")?.[1].trim();
  const own = realPathOf(disk.resolve(top, pointer ?? ".git"));
  if (own === undefined) return undefined;
  return { own, shared: disk.resolve(own, readSettings(`${own}/commondir`)?.trim() ?? ".") };
}

export function gitHome(): string | undefined {
  const { HOME, USERPROFILE } = variables();
  return HOME || USERPROFILE;
}

/** A file in git's folder among the user's settings. */
export function usersGitFile(name: string): string | undefined {
  const home = gitHome();
  const settings = variables().XDG_CONFIG_HOME || (home && `${home}/.config`);
  return settings ? `${settings}/git/${name}` : undefined;
}

export function withHome(path: string, home = gitHome()): string {
  return path.replace(/^~(?=\/|$)/, () => home ?? "~");
}
