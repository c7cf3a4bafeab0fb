// What a repository's layout and configuration say about its files. Only the disk has any.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { asFolder, composed } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";
import { type GitConfig, SYSTEM_FILE } from "./git_config.ts";
import { isOn, parseConfig } from "./git_config_syntax.ts";
import { gitFoldersOf, usersGitFile, withHome } from "./git_folders.ts";

/** The nearest folder from `folder` upwards that holds a `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (disk.kindOf(`${folder}.git`)) return folder;
  const parent = asFolder(disk.resolve(folder, ".."));
  return parent === folder ? undefined : repositoryTop(parent);
}

/** What git's configuration says about which files exist. */
export interface GitSettings {
  /** The real files of global excludes and of `info/exclude`. Each is absent unless it is a regular file. */
  global: string | undefined;
  local: string | undefined;
  /** `core.ignoreCase`. */
  foldsCase: boolean;
  /** `core.precomposeUnicode`. */
  composes: boolean;
  /** `core.sparseCheckout`. */
  isSparse: boolean;
  /** The folder that holds the work tree's index, and the length of the object names in that. */
  gitFolder: string | undefined;
  hashBytes: number;
}

export const NO_GIT_SETTINGS: GitSettings = {
  ...{ global: undefined, local: undefined, gitFolder: undefined, hashBytes: 20 },
  ...{ foldsCase: false, composes: false, isSparse: false },
};

export const SETTINGS_KEYS =
  /^(core\.(excludesfile|ignorecase|precomposeunicode|sparsecheckout)|extensions\.objectformat)$/;

/** The folders that a work tree's `.gitmodules` names, from its top and with composed accents. */
export function submodulesOf(top: string): string[] {
  return parseConfig(readSettings(`${top}.gitmodules`) ?? "")
    .flatMap(({ key, value }) => /^submodule\.[^]*\.path$/.test(key) && value ? asFolder(composed(value)) : []);
}

/** The folder need not be a repository's top. */
export function gitSettingsOf(top: string, config: GitConfig): GitSettings {
  const folders = gitFoldersOf(top);
  const settings = config.settings(SETTINGS_KEYS, top, folders);
  const configured = settings.findLast(({ key, value }) => key === "core.excludesfile" && value !== undefined)?.value;
  const global = configured === undefined ? usersGitFile("ignore") : configured && withHome(configured);
  return {
    global: global ? realFileAt(disk.resolve(top, global)) : undefined,
    local: folders && realFileAt(`${folders.shared}/info/exclude`),
    foldsCase: isOn(settings, "core.ignorecase"),
    composes: isOn(settings, "core.precomposeunicode"),
    isSparse: isOn(settings, "core.sparsecheckout"),
    gitFolder: folders?.own,
    hashBytes: settings.findLast(({ key }) => key === "extensions.objectformat")?.value === "sha256" ? 32 : 20,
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

/** Follows links. Returns undefined unless it is a regular file. */
export function realFileAt(path: string): string | undefined {
  const real = disk.kindOf(path) && realPathOf(path);
  return real && disk.kindOf(real) === "file" ? real : undefined;
}
