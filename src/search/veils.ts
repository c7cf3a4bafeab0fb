import { type Cover, Veil } from "../scan/veil.ts";
import { factsOf } from "../source/disk.ts";

/** The files that have hidden text. */
export interface VeilPlan {
  /** By real path. */
  byPath: Map<string, Cover[]>;
  /** Those that another name can reach without a symbolic link, as a hard link can. */
  byInode: Map<number, Cover[]>;
}

export function veilOf({ byPath, byInode }: VeilPlan, real: string): Veil | undefined {
  const covers = (byInode.size > 0 ? byInode.get(factsOf(real)?.inode ?? NaN) : undefined) ?? byPath.get(real);
  return covers && new Veil(covers);
}
