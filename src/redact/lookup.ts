// Which files have redacted text, under whichever name they are reached.
import { mergeRanges, type RedactedRange, Redactor, WHOLE_FILE } from "./redactor.ts";
import { fileIdOf, realPathOf, statOf } from "../fs/disk.ts";
import { asFolder, caseless, composed, foldersOf } from "../fs/path.ts";

export interface RedactionPlan {
  /** By the `keyOf` a real path. */
  byPath: Map<string, RedactedRange[]>;
  /** Those that another name can reach without a symbolic link, as a hard link can. */
  byFileId: Map<string, RedactedRange[]>;
  /** All files in these are redacted whole. */
  folders: Set<string>;
  /** Some rule's path lies on a disk that ignores case. */
  ignoresCase?: boolean;
  /** Every file is redacted whole. */
  hidesAll?: boolean;
  /** For a source: where its top lies on the disk, which alone can tell that two names are one file. */
  diskRoot?: string;
  /** The walk follows links, so its paths are not yet real. */
  resolves?: boolean;
}

export function keyOf({ ignoresCase }: Pick<RedactionPlan, "ignoresCase">, path: string): string {
  return ignoresCase ? caseless(path) : composed(path);
}

export function redactorFor(plan: RedactionPlan, walked: string): Redactor | undefined {
  const real = plan.resolves ? realPathOf(walked) ?? walked : walked;
  const path = keyOf(plan, real);
  if (plan.hidesAll || isInAny(plan.folders, path) || (real !== walked && leadsThrough(plan, walked))) {
    return new Redactor(WHOLE_FILE);
  }
  const named = plan.byPath.get(path);
  const linked = rangesOfOtherNames(plan, real);
  const ranges = named && linked ? mergeRanges([...named, ...linked]) : named ?? linked;
  return ranges && new Redactor(ranges);
}

/** Whether the way to a path, which may hold links, passes through a redacted folder. */
export function leadsThrough(plan: RedactionPlan, path: string): boolean {
  return plan.folders.size > 0 && foldersOf(path).some((folder) => {
    const real = realPathOf(folder);
    return real !== undefined && isInAny(plan.folders, keyOf(plan, asFolder(real)));
  });
}

export function isInAny(folders: Set<string>, path: string): boolean {
  return folders.size > 0 && foldersOf(path).some((folder) => folders.has(folder));
}

function rangesOfOtherNames({ byFileId, diskRoot }: RedactionPlan, real: string): RedactedRange[] | undefined {
  if (byFileId.size === 0) return undefined;
  const stat = statOf(diskRoot === undefined ? real : diskRoot + real.slice(1));
  return stat && byFileId.get(fileIdOf(stat));
}
