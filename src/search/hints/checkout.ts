// Hints about a git checkout: files that are not checked out, linked worktrees, and broken ignore files.
import { NameList } from "../../util/strings.ts";
import type { Coverage } from "../coverage.ts";

/** Every answer that comes from a walk has these, with or without matches. */
export function checkoutHints({ checkout: { worktree, absent, submodule }, brokenIgnoreFiles }: Coverage): string[] {
  const broken = NameList.of(brokenIgnoreFiles);
  return [
    ...linkedWorktreeHints(worktree),
    ...absent.count > 0 ? [`this sparse checkout lacks ${absent}; \`git sparse-checkout add\` brings a folder in`] : [],
    ...submoduleHints(submodule),
    ...broken.count > 0 ? [`lines end in CR alone in ${broken}, so ignore rules there are lost; use LF`] : [],
  ];
}

export function linkedWorktreeHints(paths: NameList): string[] {
  return paths.count > 0 ? [`passed over as a linked worktree: ${paths}; give one as the path to include it`] : [];
}

export function submoduleHints(paths: NameList): string[] {
  return paths.count > 0 ? [`${paths.count > 1 ? "submodules" : "submodule"} not checked out: ${paths}`] : [];
}
