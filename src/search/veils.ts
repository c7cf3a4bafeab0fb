// Which files have redacted text, under whichever name they are reached.
import type { Facts } from "../runtime/disk_calls.ts";
import { type Cover, mergeRanges, Veil } from "../scan/veil.ts";
import { factsOf, realPathOf } from "../source/disk.ts";
import { isAscii } from "../strings.ts";

export const WHOLE_FILE: Cover[] = [{ startLine: 1, startColumn: 1, endLine: Infinity, endColumn: Infinity }];

export interface VeilPlan {
  /** By real path, with composed accents. */
  byPath: Map<string, Cover[]>;
  /** Those that another name can reach without a symbolic link, as a hard link can. */
  byFileId: Map<string, Cover[]>;
  /** All files in these are redacted whole. */
  folders: Set<string>;
  /** For a source: where its top lies on the disk, which alone can tell that two names are one file. */
  diskRoot?: string;
  /** The walk follows links, so its paths are not yet real. */
  resolves?: boolean;
}

export function fileIdOf({ device, inode }: Facts): string {
  return `${device}:${inode}`;
}

export function veilOf(plan: VeilPlan, walked: string): Veil | undefined {
  const real = plan.resolves ? realPathOf(walked) ?? walked : walked;
  const path = isAscii(real) ? real : real.normalize();
  if (isInAny(plan.folders, path)) return new Veil(WHOLE_FILE);
  const named = plan.byPath.get(path);
  const linked = rangesOfOtherNames(plan, real);
  const ranges = named && linked ? mergeRanges([...named, ...linked]) : named ?? linked;
  return ranges && new Veil(ranges);
}

function isInAny(folders: Set<string>, path: string): boolean {
  if (folders.size === 0) return false;
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
    if (folders.has(path.slice(0, slash + 1))) return true;
  }
  return false;
}

function rangesOfOtherNames({ byFileId, diskRoot }: VeilPlan, real: string): Cover[] | undefined {
  if (byFileId.size === 0) return undefined;
  const facts = factsOf(diskRoot === undefined ? real : diskRoot + real.slice(1));
  return facts && byFileId.get(fileIdOf(facts));
}
