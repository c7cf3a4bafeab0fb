// The configuration that git would have in a folder: its files in git's order, with what they include.
// git_config_syntax.ts reads one file, and git_conditions.ts decides an `includeIf`.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";
import { getOrInsert } from "../util/maps.ts";
import { holds, type IncludeContext } from "./git_conditions.ts";
import { booleanOf, isOn, normalKey, parseConfig, type Setting } from "./git_config_syntax.ts";
import { type GitFolders, gitHome, usersGitFile, withHome } from "./git_folders.ts";

export const SYSTEM_FILE = "/etc/gitconfig";
/** Git's own limit. */
const MAX_INCLUDE_DEPTH = 10;
/** Depth alone is no bound: a file that includes itself ten times would be read ten billion times. */
const MAX_INCLUDES = 256;
const INCLUDE_KEY = /^include(?:if\.([^]*))?\.path$/;
const REMOTE_URL_KEY = /^remote\.[^]*\.url$/;

/** Reads each file once, however many repositories share it. So it must not outlive a request. */
export class GitConfig {
  readonly #files = new Map<string, Setting[]>();

  /** The settings whose keys match, weakest first. */
  settings(keys: RegExp, top: string, folders: GitFolders | undefined): Setting[] {
    let urls: string[] | undefined;
    // Git forbids a remote in a file that is included for the sake of one.
    const remoteUrls = (): string[] =>
      urls ??= this.#collect(REMOTE_URL_KEY, { top, folders, remoteUrls: () => [] }).flatMap(({ value }) =>
        value ?? []
      );
    return this.#collect(keys, { top, folders, remoteUrls });
  }

  #collect(keys: RegExp, includeContext: Omit<IncludeContext, "file">): Setting[] {
    const found: Setting[] = [];
    let includes = 0;
    const visit = (file: string | undefined, depth: number): void => {
      for (const setting of file === undefined ? settingsOfEnvironment() : this.#read(file)) {
        if (keys.test(setting.key)) found.push(setting);
        const [isInclude, condition] = INCLUDE_KEY.exec(setting.key) ?? [];
        if (!isInclude || !setting.value || depth === MAX_INCLUDE_DEPTH || includes === MAX_INCLUDES) continue;
        if (condition !== undefined && !holds(condition, { ...includeContext, file })) continue;
        includes++;
        visit(includedFile(setting.value, file ?? includeContext.top), depth + 1);
      }
    };
    const { top, folders } = includeContext;
    for (const file of [...filesOfHost(), ...folders ? this.#filesOfRepository(folders) : []]) {
      if (file) visit(disk.resolve(top, file), 0);
    }
    visit(undefined, 0);
    return found;
  }

  #filesOfRepository({ own, shared }: GitFolders): string[] {
    const local = `${shared}/config`;
    // Git takes an extension only from this very file, and only beside a version.
    const settings = this.#read(local);
    const hasOwnFile = isOn(settings, "extensions.worktreeconfig") &&
      settings.some(({ key }) => key === "core.repositoryformatversion");
    return hasOwnFile ? [local, `${own}/config.worktree`] : [local];
  }

  #read(file: string): Setting[] {
    return getOrInsert(this.#files, file, () => parseConfig(readSettings(file) ?? ""));
  }
}

/** The system's and the user's. A variable that is set but empty names no file. */
function filesOfHost(): (string | undefined)[] {
  const { GIT_CONFIG_NOSYSTEM = "", GIT_CONFIG_SYSTEM = SYSTEM_FILE, GIT_CONFIG_GLOBAL } = variables();
  const home = gitHome();
  return [
    booleanOf(GIT_CONFIG_NOSYSTEM) ? undefined : GIT_CONFIG_SYSTEM,
    ...GIT_CONFIG_GLOBAL === undefined ? [usersGitFile("config"), home && `${home}/.gitconfig`] : [GIT_CONFIG_GLOBAL],
  ];
}

export function settingsOfEnvironment(): Setting[] {
  const all = variables();
  const settings: Setting[] = [];
  for (let at = 0; at < Number(all.GIT_CONFIG_COUNT); at++) {
    const [key, value] = [all[`GIT_CONFIG_KEY_${at}`], all[`GIT_CONFIG_VALUE_${at}`]];
    if (key === undefined || value === undefined) break;
    settings.push({ key: normalKey(key), value });
  }
  return settings;
}

/** If `from` is a link, the path counts from the link's folder. A `..` leaves the real one, as the system has it. */
function includedFile(path: string, from: string): string {
  const [folder] = splitPath(from);
  return disk.resolve(realPathOf(folder) ?? folder, withHome(path));
}
