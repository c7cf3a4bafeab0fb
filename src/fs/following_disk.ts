// The disk for a walk that follows links. It refuses any path that leads outside the boundary.
import { type DiskReader, realPathOf } from "./disk.ts";
import { asFolder, splitPath } from "./path.ts";

export interface LinkPolicy {
  /** The real folders that links may lead into. Without it, they may lead anywhere. */
  within?: string[];
  /** Each file is visited under one name only, and a link that cannot be followed is omitted without an error. */
  once?: boolean;
  /** When a broken link is an error: even if it is filtered out, or only if the filters select it as a file. */
  faults?: "always" | "as a file";
}

export const LINK_FAULTS = {
  dangling: "a link that leads nowhere",
  outside: "a link that leads outside the root",
  loop: "a loop of links",
};

export function isWithin({ within }: LinkPolicy, real: string): boolean {
  return within?.some((folder) => asFolder(real).startsWith(folder)) ?? true;
}

export function followingDisk(reader: DiskReader, following: LinkPolicy): DiskReader {
  const resolved = (path: string): string => {
    const real = realPathOf(path);
    if (real === undefined) throw new Error(LINK_FAULTS.dangling);
    if (!isWithin(following, real)) throw new Error(LINK_FAULTS.outside);
    return real;
  };
  const measure = (ask: (real: string) => number | undefined) => (path: string): number | undefined => {
    const real = realPathOf(path);
    return real && isWithin(following, real) ? ask(real) : undefined;
  };
  return {
    ...reader,
    list: (folder) => reader.list(asFolder(resolved(folder))),
    sizeOf: measure(reader.sizeOf),
    modifiedMs: measure(reader.modifiedMs),
    open: (folder, name) => reader.open(...splitPath(resolved(folder + name))),
  };
}
