// The disk as seen by a walk whose result will be cached. It records every answer that no watch covers, so that
// `areCurrent` can check just those again.
import type { DiskReader } from "../fs/disk.ts";
import type { FileSystem } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { isSettled, isStampAt, newStamp, type Stamp } from "../fs/stamp.ts";
import type { Steps } from "../util/steps.ts";
import type { Listing, WatchedTree } from "./watched_tree.ts";

type Check = (disk: DiskReader) => boolean;

/** What a walk's outcome depends on. */
export class Dependencies {
  readonly checks: Check[] = [];
  readonly #tree: WatchedTree;
  readonly #version: number;

  constructor(tree: WatchedTree) {
    this.#tree = tree;
    this.#version = tree.version;
  }

  /** The caller must refresh the watched tree first. */
  *areCurrent(disk: DiskReader): Steps<boolean> {
    if (this.#tree.version !== this.#version) return false;
    for (const check of this.checks) {
      if (!check(disk)) return false;
      yield;
    }
    return true;
  }
}

export interface RecordingDisk extends FileSystem {
  /** The listings that the walk has read, by folder. */
  listings: Map<string, Listing>;
  dependencies: Dependencies;
}

export function recordingDisk(tree: WatchedTree, cached: DiskReader, mayWatch: boolean): RecordingDisk {
  const dependencies = new Dependencies(tree);
  const { checks } = dependencies;
  const listings = new Map<string, Listing>();
  const stampOf = (folder: string, name: string): Stamp | undefined => {
    const [nowMs, stamp] = [Date.now(), newStamp()];
    return cached.stamp(folder, name, stamp) && isSettled(stamp, nowMs) ? stamp : undefined;
  };
  return {
    ...cached,
    listings,
    dependencies,
    list(folder) {
      try {
        let listing = tree.listingOf(folder, cached, mayWatch);
        if (!listing) checks.push(sameStamp(folder, ".", stampOf(folder, ".")));
        listing ??= { entries: cached.list(folder) };
        listings.set(folder, listing);
        return listing.entries;
      } catch (error) {
        // A failure may pass without any change to the folder.
        checks.push(() => false);
        throw error;
      }
    },
    kindOf(path) {
      const kind = cached.kindOf(path);
      checks.push(sameValue((disk) => disk.kindOf(path), kind));
      return kind;
    },
    *remember(path, make) {
      const [folder, name] = splitPath(path);
      const stamp = stampOf(folder, name);
      if (!stamp || !tree.followRuleFile(path, stamp)) checks.push(sameStamp(folder, name, stamp));
      try {
        return yield* cached.remember?.(path, make) ?? make();
      } catch (error) {
        checks.push(() => false);
        throw error;
      }
    },
    dependsOn: (ask, answer) => void checks.push(sameValue(ask, answer)),
  };
}

/** A stamp that was too recent to trust (undefined) never counts as unchanged. */
function sameStamp(folder: string, name: string, before: Stamp | undefined): Check {
  return (disk) => {
    const stamp = newStamp();
    return before !== undefined && disk.stamp(folder, name, stamp) && isStampAt(stamp, before, 0);
  };
}

function sameValue(ask: (disk: DiskReader) => unknown, answer: unknown): Check {
  const before = JSON.stringify(answer);
  return (disk) => JSON.stringify(ask(disk)) === before;
}
