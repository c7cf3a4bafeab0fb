// The conditions of git's `includeIf`.
import { disk, readSettings, realPathOf } from "../fs/disk.ts";
import { asFolder, splitPath } from "../fs/path.ts";
import { variables } from "../platform/environment.ts";
import { asByteString } from "../util/bytes.ts";
import { type GitFolders, gitHome, withHome } from "./git_folders.ts";
import { RuleCursor } from "./rule_cursor.ts";
import { lowered, parseComponents } from "./wildcard.ts";

const MAX_REF_HOPS = 5;

export interface IncludeContext {
  top: string;
  folders: GitFolders | undefined;
  /** The file that states the condition. The environment has none. */
  file: string | undefined;
  remoteUrls(): string[];
}

export function holds(condition: string, { top, folders, file, remoteUrls }: IncludeContext): boolean {
  const [, kind, pattern] = /^(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):([^]*)/.exec(condition) ?? [];
  if (kind === "hasconfig:remote.*.url") return matchesAny(pattern, remoteUrls());
  if (!kind || !folders) return false;
  if (kind === "onbranch") return matchesAny(withAllBelow(pattern), branchOf(folders));
  const whole = gitdirPattern(pattern, file);
  return whole !== undefined && matchesAny(withAllBelow(whole), spellingsOf(top, folders), kind === "gitdir/i");
}

function matchesAny(pattern: string, paths: string[], foldsCase = false): boolean {
  const components = parseComponents(asByteString(pattern), foldsCase);
  if (!components) return false;
  const rule = RuleCursor.of([{ components, order: 0, negated: false, foldersOnly: false }]);
  return paths.map(asByteString).some((path) => {
    const [folder, name] = splitPath(foldsCase ? lowered(path) : path);
    return folder.split("/").slice(0, -1).reduce((cursor, above) => cursor.into(above), rule).match(name, false);
  });
}

function withAllBelow(pattern: string): string {
  return pattern.endsWith("/") ? `${pattern}**` : pattern;
}

function gitdirPattern(written: string, file: string | undefined): string | undefined {
  if (written.startsWith("./")) {
    const real = file && realPathOf(file);
    return real && splitPath(real)[0].replace(/[\\*?[]/g, "\\$&") + written.slice(2);
  }
  const home = written.startsWith("~") ? gitHome() : undefined;
  const pattern = withHome(written, home && (realPathOf(home) ?? home));
  return pattern.startsWith("/") ? pattern : `**/${pattern}`;
}

/** Git also tries a `.git` folder by the links through which the shell came to the top. */
function spellingsOf(top: string, { own }: GitFolders): string[] {
  if (disk.kindOf(`${top}.git`) === "file") return [own];
  const { PWD } = variables();
  const isAtTop = PWD && asFolder(realPathOf(PWD) ?? PWD) === top;
  return [own, `${isAtTop ? asFolder(PWD) : top}.git`];
}

/** The branch that is checked out, or none. A branch may itself be another's alias. */
function branchOf({ own, shared }: GitFolders): string[] {
  let branch: string[] = [];
  let file = `${own}/HEAD`;
  for (let hops = 0; hops < MAX_REF_HOPS; hops++) {
    const name = /^ref:\s*refs\/heads\/(.+)/.exec(readSettings(file) ?? "")?.[1].trim();
    if (name === undefined) break;
    branch = [name];
    file = `${shared}/refs/heads/${name}`;
  }
  return branch;
}
