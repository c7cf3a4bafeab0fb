// Where git keeps the ignore rules that lie outside the work tree.
import path from "node:path";
import process from "node:process";
import { disk, readSettings } from "../fs/disk.ts";

const MAX_INCLUDE_DEPTH = 10;

/** The nearest folder from `folder` upwards that holds a `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (disk.kindOf(path.join(folder, ".git"))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : repositoryTop(parent);
}

/** The files of global excludes and of `info/exclude` for a folder, which need not be a repository's top. */
export function excludeFilesOf(top: string): { global: string | undefined; local: string } {
  const { HOME, USERPROFILE, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env;
  const home = HOME || USERPROFILE;
  const configHome = XDG_CONFIG_HOME || (home && path.join(home, ".config"));
  const gitFolder = sharedGitFolder(top);
  const configs = GIT_CONFIG_GLOBAL
    ? [GIT_CONFIG_GLOBAL]
    : [configHome && path.join(configHome, "git/config"), home && path.join(home, ".gitconfig")];
  const configured = [...configs, path.join(gitFolder, "config")]
    .flatMap((config) => config ? excludesSettings(config, { home, depth: 0 }) : []).at(-1);
  const global = configured === undefined
    ? configHome && path.join(configHome, "git/ignore")
    : configured && path.resolve(top, configured);
  return { global: global || undefined, local: path.join(gitFolder, "info/exclude") };
}

/** In a submodule or a linked worktree, `.git` is a file that points at the real folder. */
function sharedGitFolder(top: string): string {
  const pointer = /^gitdir: *(.+)/.exec(readSettings(path.join(top, ".git")) ?? "")?.[1].trim();
  const own = path.resolve(top, pointer ?? ".git");
  return path.resolve(own, readSettings(path.join(own, "commondir"))?.trim() ?? ".");
}

/** Each value of `core.excludesFile` in a git config file and those it includes, in order. */
function excludesSettings(config: string, { home, depth }: { home: string | undefined; depth: number }): string[] {
  let section = "";
  return (readSettings(config) ?? "").split("\n").flatMap((line) => {
    const header = /^\s*\[([^\]]*)\]/.exec(line);
    if (header) section = header[1].trim().toLowerCase();
    const [, key, spelled] = /^\s*([\w-]+)\s*=(.*)/.exec(line.slice(header?.[0].length)) ?? [];
    const setting = `${section}.${key?.toLowerCase()}`;
    if (setting !== "core.excludesfile" && setting !== "include.path") return [];
    const value = configValue(spelled).replace(/^~(?=\/)/, () => home ?? "~");
    if (setting === "core.excludesfile") return [value];
    const included = path.resolve(path.dirname(config), value);
    return depth < MAX_INCLUDE_DEPTH ? excludesSettings(included, { home, depth: depth + 1 }) : [];
  });
}

function configValue(spelled: string): string {
  const beforeComment = /^(?:"(?:\\.|[^"\\])*"|\\.|[^#;"\\])*/.exec(spelled)![0];
  return beforeComment.trim().replace(/\\(.)|"/g, "$1");
}
