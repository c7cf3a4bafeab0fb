// The files of a repository that its checkout lacks, and that no walk can therefore meet.
import { entriesOf, readSettings } from "../../fs/disk.ts";
import { isSparseCheckout, repositoryTop, sparsePatternsOf } from "../../walk/git_layout.ts";
import { isFolder, type WalkPlan } from "../../walk/plan.ts";
import { countedNames } from "./wording.ts";

export function checkoutHints({ onDisk, starts }: WalkPlan): string[] {
  const empty: string[] = [];
  let isSparse = false;
  for (const { real, shown } of onDisk ? starts.filter(isFolder) : []) {
    const top = repositoryTop(real);
    if (top === undefined) continue;
    isSparse ||= isSparseCheckout(top) && !isWholeInCone(real.slice(top.length), sparsePatternsOf(top) ?? "");
    for (const [, path] of (readSettings(`${top}.gitmodules`) ?? "").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)) {
      const folder = `${top}${path}/`;
      if (folder.startsWith(real) && !path.includes("..") && entriesOf(folder).length === 0) {
        empty.push(shown + folder.slice(real.length));
      }
    }
  }
  return [
    ...isSparse ? ["this is a sparse checkout: what `git sparse-checkout list` leaves out was not searched"] : [],
    ...empty.length > 0 ? [countedNames(empty, "submodule is not checked out", "submodules are not checked out")] : [],
  ];
}

/** In cone mode a line `/a/` takes in all of that folder, unless another takes its subfolders out again. */
function isWholeInCone(folder: string, patterns: string): boolean {
  const lines = patterns.split(/\r?\n/);
  const isCone = lines[1] === "!/*/";
  return isCone &&
    lines.some((line) => line.endsWith("/") && `/${folder}`.startsWith(line) && !lines.includes(`!${line}*/`));
}
