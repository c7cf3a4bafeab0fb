// Where git keeps a repository's own files, and the user's.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { variables } from "../platform/environment.ts";
import { IS_WINDOWS } from "../platform/windows.ts";

/** Real paths, with no last `/`. */
export interface GitFolders {
  /** This work tree's own git folder, with `HEAD`, `config.worktree` and `info/sparse-checkout`. */
  own: string;
  /** The git folder shared by all work trees, with `config`, `refs` and `info/exclude`. */
  shared: string;
}

/** Undefined unless `top` is a repository's. In a submodule or a linked worktree, `.git` is a file that points on. */
export function gitFoldersOf(top: string): GitFolders | undefined {
  if (!disk.kindOf(`${top}.git`)) return undefined;
  const own = realPathOf(pointerOf(top) ?? `${top}.git`);
  if (own === undefined) return undefined;
  return { own, shared: disk.resolve(own, readSettings(`${own}/commondir`)?.trim() ?? ".") };
}

/** Whether a folder was made by `git worktree add`. A submodule's git folder is its own, and has no `commondir`. */
export function isLinkedWorktree(top: string): boolean {
  const own = pointerOf(top);
  if (own === undefined) return false;
  // The repository may have moved, or lie outside a container. Then only the pointer's form tells.
  return disk.kindOf(own) ? disk.kindOf(`${own}/commondir`) !== undefined : /\/worktrees\/[^/]+$/.test(own);
}

/** Where a `.git` that is a file points. */
function pointerOf(top: string): string | undefined {
  const pointer = /^gitdir: *(.+)/.exec(readSettings(`${top}.git`) ?? "")?.[1].trim();
  return pointer && disk.resolve(top, pointer);
}

/** Git for Windows takes the home drive, such as a company's share, only while it can be reached. */
export function gitHome(): string | undefined {
  const { HOME, HOMEDRIVE, HOMEPATH, USERPROFILE } = variables();
  if (HOME) return HOME;
  const onDrive = IS_WINDOWS && HOMEDRIVE && HOMEPATH ? realPathOf(HOMEDRIVE + HOMEPATH) : undefined;
  if (onDrive === undefined || disk.kindOf(onDrive) !== "folder") return USERPROFILE;
  // A service is given the system's own folder, which git skips too.
  return /\/windows\/system32$/i.test(onDrive) ? USERPROFILE : onDrive;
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
