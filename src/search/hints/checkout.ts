// The hints about a git checkout: what it lacks of its repository, and the other work trees that lie in it.
import { entriesOf, readSettings } from "../../fs/disk.ts";
import { repositoryTop } from "../../walk/git_layout.ts";
import { isFolder, type WalkPlan } from "../../walk/plan.ts";
import type { Coverage } from "../coverage.ts";
import { countedNames } from "./wording.ts";

/** Every answer that comes from a walk has these, with or without matches. */
export function workTreeHints({ checkout: { worktree, absent } }: Coverage): string[] {
  return [
    ...worktree.count > 0 ? [`passed over as a linked worktree: ${worktree}; give one as the path to include it`] : [],
    ...absent.count > 0 ? [`this sparse checkout lacks ${absent}; \`git sparse-checkout add\` brings a folder in`] : [],
  ];
}

/** After no match, names the submodules in scope that are not checked out. */
export function checkoutHints({ onDisk, starts }: WalkPlan): string[] {
  const empty: string[] = [];
  for (const { real, shown } of onDisk ? starts.filter(isFolder) : []) {
    const top = repositoryTop(real);
    if (top === undefined) continue;
    for (const [, path] of (readSettings(`${top}.gitmodules`) ?? "").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)) {
      const folder = `${top}${path}/`;
      if (folder.startsWith(real) && !path.includes("..") && entriesOf(folder).length === 0) {
        empty.push(shown + folder.slice(real.length));
      }
    }
  }
  return empty.length > 0
    ? [countedNames(empty, "submodule is not checked out", "submodules are not checked out")]
    : [];
}
