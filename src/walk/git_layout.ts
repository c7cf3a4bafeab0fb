// Where git keeps the ignore rules that lie outside the work tree. Only the disk has any.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { asFolder, splitPath } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";

const MAX_INCLUDE_DEPTH = 10;

/** The nearest folder from `folder` upwards that holds a `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (disk.kindOf(`${folder}.git`)) return folder;
  const parent = asFolder(disk.resolve(folder, ".."));
  return parent === folder ? undefined : repositoryTop(parent);
}

/**
 * The real files of global excludes and of `info/exclude` for a folder, which need not be a repository's top. Each is
 * absent unless it is a regular file.
 */
export function excludeFilesOf(top: string): { global: string | undefined; local: string | undefined } {
  const { HOME, USERPROFILE, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = variables();
  const home = HOME || USERPROFILE;
  const configHome = XDG_CONFIG_HOME || (home && `${home}/.config`);
  const gitFolder = sharedGitFolder(top);
  const usersConfigs = GIT_CONFIG_GLOBAL
    ? [GIT_CONFIG_GLOBAL]
    : [configHome && `${configHome}/git/config`, home && `${home}/.gitconfig`];
  const configured = [...usersConfigs, `${gitFolder}/config`]
    .flatMap((config) => config ? excludesSettings(config, { home, depth: 0 }) : []).at(-1);
  const global = configured === undefined
    ? configHome && `${configHome}/git/ignore`
    : configured && disk.resolve(top, configured);
  return { global: global ? realFileAt(global) : undefined, local: realFileAt(`${gitFolder}/info/exclude`) };
}

function realFileAt(path: string): string | undefined {
  const real = disk.kindOf(path) && realPathOf(path);
  return real && disk.kindOf(real) === "file" ? real : undefined;
}

/** In a submodule or a linked worktree, `.git` is a file that points at the real folder. */
function sharedGitFolder(top: string): string {
  const pointer = /^gitdir: *(.+)/.exec(readSettings(`${asFolder(top)}.git`) ?? "")?.[1].trim();
  const own = disk.resolve(top, pointer ?? ".git");
  return disk.resolve(own, readSettings(`${own}/commondir`)?.trim() ?? ".");
}

/** Each value of `core.excludesFile` in a git config file and those it includes, in order. */
function excludesSettings(config: string, { home, depth }: { home: string | undefined; depth: number }): string[] {
  let section = "";
  return (readSettings(config) ?? "").split("\n").flatMap((line) => {
    const header = /^\s*\[([^\]]*)\]/.exec(line);
    if (header) section = header[1].trim().toLowerCase();
    const [, key, written] = /^\s*([\w-]+)\s*=(.*)/.exec(line.slice(header?.[0].length)) ?? [];
    const setting = `${section}.${key?.toLowerCase()}`;
    if (setting !== "core.excludesfile" && setting !== "include.path") return [];
    const value = configValue(written).replace(/^~(?=\/)/, () => home ?? "~");
    if (setting === "core.excludesfile") return [value];
    const [folder] = splitPath(disk.resolve(config));
    return depth < MAX_INCLUDE_DEPTH ? excludesSettings(disk.resolve(folder, value), { home, depth: depth + 1 }) : [];
  });
}

function configValue(written: string): string {
  const [beforeComment = ""] = /^(?:"(?:\\.|[^"\\])*"|\\.|[^#;"\\])*/.exec(written) ?? [];
  return beforeComment.trim().replace(/\\(.)|"/g, "$1");
}
