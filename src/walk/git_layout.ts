// What a repository's layout and configuration say about its files. Only the disk has any.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { asFolder } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";
import { GitConfig, SYSTEM_FILE } from "./git_config.ts";
import { isOn } from "./git_config_syntax.ts";
import { gitFoldersOf, usersGitFile, withHome } from "./git_folders.ts";

/** The nearest folder from `folder` upwards that holds a `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (disk.kindOf(`${folder}.git`)) return folder;
  const parent = asFolder(disk.resolve(folder, ".."));
  return parent === folder ? undefined : repositoryTop(parent);
}

export interface IgnoreSettings {
  /** The real files of global excludes and of `info/exclude`. Each is absent unless it is a regular file. */
  global: string | undefined;
  local: string | undefined;
  /** `core.ignoreCase`. */
  foldsCase: boolean;
}

/** The folder need not be a repository's top. */
export function ignoreSettingsOf(top: string, config: GitConfig): IgnoreSettings {
  const folders = gitFoldersOf(top);
  const settings = config.settings(/^core\.(excludesfile|ignorecase)$/, top, folders);
  const configured = settings.findLast(({ key, value }) => key === "core.excludesfile" && value !== undefined)?.value;
  const global = configured === undefined ? usersGitFile("ignore") : configured && withHome(configured);
  return {
    global: global ? realFileAt(disk.resolve(top, global)) : undefined,
    local: folders && realFileAt(`${folders.shared}/info/exclude`),
    foldsCase: isOn(settings, "core.ignorecase"),
  };
}

/** ripgrep takes the first `excludesFile` in the user's files or the system's, and follows no include. */
export function globalIgnoreOfRipgrep(): string | undefined {
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = variables();
  const files = [GIT_CONFIG_GLOBAL, withHome("~/.gitconfig"), usersGitFile("config"), GIT_CONFIG_SYSTEM || SYSTEM_FILE];
  const named = files.map((file) =>
    file && /^[ \t]*excludesfile *= *"?([^\s"]+)"?\s*$/im.exec(readSettings(file) ?? "")?.[1]
  );
  const path = named.find(Boolean) ?? usersGitFile("ignore");
  return path && realFileAt(disk.resolve(withHome(path)));
}

/** Through links. Nothing unless it is a regular file. */
export function realFileAt(path: string): string | undefined {
  const real = disk.kindOf(path) && realPathOf(path);
  return real && disk.kindOf(real) === "file" ? real : undefined;
}

/** Whether `core.sparseCheckout` is on in the work tree whose top folder this is. */
export function isSparseCheckout(top: string): boolean {
  const folders = gitFoldersOf(top);
  if (!folders) return false;
  return isOn(new GitConfig().settings(/^core\.sparsecheckout$/, top, folders), "core.sparsecheckout");
}

/** The text of that work tree's `info/sparse-checkout`, which git leaves in place when it is turned off. */
export function sparsePatternsOf(top: string): string | undefined {
  const folders = gitFoldersOf(top);
  return folders && readSettings(`${folders.own}/info/sparse-checkout`);
}
