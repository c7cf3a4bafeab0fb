// Hints about a checkout: what it lacks of its repository, the other work trees in it, and lost rules.
import { disk, entriesOf, readSettings } from "../../fs/disk.ts";
import { NameList } from "../../util/strings.ts";
import { Folders } from "../../walk/folders.ts";
import { repositoryTop } from "../../walk/git_layout.ts";
import { isFolder, type WalkPlan } from "../../walk/plan.ts";
import type { Coverage } from "../coverage.ts";
import { countedNames } from "./wording.ts";

/** Every answer that comes from a walk has these, with or without matches. */
export function checkoutHints({ checkout: { worktree, absent }, brokenIgnoreFiles }: Coverage): string[] {
  const broken = NameList.of(brokenIgnoreFiles);
  return [
    ...linkedWorktreeHints(worktree),
    ...absent.count > 0 ? [`this sparse checkout lacks ${absent}; \`git sparse-checkout add\` brings a folder in`] : [],
    ...broken.count > 0 ? [`lines end in CR alone in ${broken}, so ignore rules there are lost; use LF`] : [],
  ];
}

export function linkedWorktreeHints(paths: NameList): string[] {
  return paths.count > 0 ? [`passed over as a linked worktree: ${paths}; give one as the path to include it`] : [];
}

/** After no match, names the submodules in scope that are not checked out. */
export function submoduleHints(walk: WalkPlan): string[] {
  const empty: string[] = [];
  const folders = new Folders(walk, disk);
  for (const start of walk.onDisk ? walk.starts.filter(isFolder) : []) {
    const { real, shown } = start;
    const top = repositoryTop(real);
    if (top === undefined) continue;
    for (const [, path] of (readSettings(`${top}.gitmodules`) ?? "").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)) {
      const folder = `${top}${path}/`;
      if (!folder.startsWith(real) || path.includes("..")) continue;
      const below = folder.slice(real.length);
      if (folders.admitsFolder(start, below) && entriesOf(folder).length === 0) empty.push(shown + below);
    }
  }
  return empty.length > 0
    ? [countedNames(empty, "submodule is not checked out", "submodules are not checked out")]
    : [];
}
