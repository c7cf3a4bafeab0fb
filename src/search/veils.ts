import { type Cover, Veil } from "../scan/veil.ts";
import { factsOf, realPathOf } from "../source/disk.ts";
import { isAscii } from "../strings.ts";

export const WHOLE_FILE: Cover[] = [{ startLine: 1, endLine: Infinity }];

/** The files that have hidden text. */
export interface VeilPlan {
  /** By real path, with composed accents. */
  byPath: Map<string, Cover[]>;
  /** Those that another name can reach without a symbolic link, as a hard link can. */
  byInode: Map<number, Cover[]>;
  /** All files in these are hidden whole. */
  folders: string[];
  /** The walk follows links, so its paths are not yet real. */
  resolves?: boolean;
}

export function veilOf({ byPath, byInode, folders, resolves }: VeilPlan, walked: string): Veil | undefined {
  const real = resolves ? realPathOf(walked) ?? walked : walked;
  const path = isAscii(real) ? real : real.normalize();
  if (folders.some((folder) => path.startsWith(folder))) return new Veil(WHOLE_FILE);
  const covers = (byInode.size > 0 ? byInode.get(factsOf(real)?.inode ?? NaN) : undefined) ?? byPath.get(path);
  return covers && new Veil(covers);
}
