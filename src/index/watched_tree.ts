// The folders under a root that inotify watches, with their cached listings. After `refresh`, everything still cached
// is current without asking the disk. A folder is watched before it is listed, and only if its parent is.
import type { DiskReader } from "../fs/disk.ts";
import type { Entry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { DEVICE, INODE, LINKS, newStamp, type Stamp } from "../fs/stamp.ts";
import { type Change, Inotify, maxUserWatches } from "../platform/inotify.ts";
import type { Tuning } from "../search/job.ts";
import { partitionPoint } from "../util/sorted.ts";
import { compareCodePoints } from "../util/strings.ts";

/** The user's editor needs watches too. */
const SHARE_OF_WATCHES = 1 / 4;

/** Stands in for the record number of a file that is being indexed. No real record has this number. */
export const EXPECTED = 1;

type WatchLimits = Pick<Tuning, "maxWatches" | "maxChanges">;

/** Immutable except for `recordIds`. A folder whose entries change gets a new listing. */
export interface Listing {
  /** Sorted. */
  entries: Entry[];
  /** Each file's record number, reset to 0 when the file may have changed. Only a watched folder has them. */
  recordIds?: Int32Array;
  device?: number;
}

interface Watched {
  path: string;
  watch: number;
  device: number;
  parent: Watched | undefined;
  children: Set<Watched>;
  listing?: Listing;
  isListingStale?: boolean;
  /** The files on whose content walks depend. */
  ruleFiles?: Set<string>;
}

/** Whether the folder's watch sees every write to the file. It misses writes through another hard link. */
export function isCoveredByWatch(stamp: Stamp, { device }: Pick<Listing, "device">): boolean {
  return stamp[LINKS] === 1 && stamp[DEVICE] === device;
}

export class WatchedTree {
  /** Increases whenever a walk might give a different result. */
  version = 0;
  readonly #root: string;
  readonly #limits: WatchLimits;
  readonly #onChanged: (file: Stamp) => void;
  readonly #byPath = new Map<string, Watched>();
  readonly #byWatch = new Map<number, Watched>();
  readonly #isLocal = new Map<number, boolean>();
  readonly #stamp = newStamp();
  #queue: Inotify | undefined;
  #rootInode = 0;

  /** `onChanged` is called with the current stamp of each file that an event names. */
  constructor(root: string, limits: WatchLimits, onChanged: (file: Stamp) => void) {
    this.#root = root;
    this.#limits = { ...limits, maxWatches: Math.min(limits.maxWatches, maxUserWatches() * SHARE_OF_WATCHES) };
    this.#onChanged = onChanged;
  }

  get isWatching(): boolean {
    return this.#byPath.size > 0;
  }

  /** Drops all cached state and watches the root again. */
  restart(disk: DiskReader): void {
    this.stop();
    this.#queue = Inotify.ifPossible();
    this.#watch(this.#root, undefined, disk);
    this.#rootInode = this.#stamp[INODE];
    if (!this.isWatching) this.stop();
  }

  stop(): void {
    this.version++;
    this.#queue?.close();
    this.#queue = undefined;
    for (const known of [this.#byPath, this.#byWatch, this.#isLocal]) known.clear();
  }

  /** Applies all pending events. */
  refresh(disk: DiskReader): void {
    const root = this.#byPath.get(this.#root);
    if (!root) return;
    const changes = this.#queue?.drain(this.#limits.maxChanges);
    // A folder above the root may have been renamed, which no watch reports.
    const stamp = this.#stamp;
    const isSameRoot = disk.stamp(this.#root, ".", stamp) && stamp[DEVICE] === root.device &&
      stamp[INODE] === this.#rootInode;
    if (!changes || !isSameRoot || changes.some(({ watch, name }) => watch === root.watch && name === "")) {
      return this.restart(disk);
    }
    const files = new Set<string>();
    for (const change of changes) {
      const folder = this.#byWatch.get(change.watch);
      if (folder) this.#apply(change, folder);
      if (folder && !change.isFolder && change.name !== "") files.add(folder.path + change.name);
    }
    // The file's other hard links get no event, so its record must be invalidated.
    for (const file of files) if (disk.stamp(...splitPath(file), stamp)) this.#onChanged(stamp);
  }

  /** Returns undefined for an unwatched folder; `mayWatch` allows a new watch. `disk` must sort its listings. */
  listingOf(path: string, disk: DiskReader, mayWatch: boolean): Listing | undefined {
    const folder = mayWatch ? this.#watched(path, disk) : this.#byPath.get(path);
    if (!folder || (folder.listing && !folder.isListingStale)) return folder?.listing;
    const entries = disk.list(path);
    const old = folder.listing;
    const recordIds = new Int32Array(entries.length);
    if (old?.recordIds) {
      for (const [at, entry] of entries.entries()) recordIds[at] = old.recordIds[positionOf(entry, old)] ?? 0;
    }
    folder.isListingStale = false;
    return folder.listing = { entries, recordIds, device: folder.device };
  }

  /** Marks files that are about to be indexed, so that an event in the meantime clears the mark. */
  expect(path: string, names: string[]): void {
    const listing = this.#byPath.get(path)?.listing;
    if (!listing?.recordIds) return;
    let at = 0;
    for (const name of names) {
      at = listing.entries[at + 1] === name ? at + 1 : positionOf(name, listing);
      if (at >= 0) listing.recordIds[at] = EXPECTED;
    }
  }

  /** Stores the record number of a file marked by `expect`, unless it may have changed since. */
  settle(path: string, name: string, stamp: Stamp, record: number): void {
    const listing = this.#byPath.get(path)?.listing;
    const at = listing ? positionOf(name, listing) : -1;
    if (listing?.recordIds?.[at] === EXPECTED) listing.recordIds[at] = isCoveredByWatch(stamp, listing) ? record : 0;
  }

  /** Makes any change to this ignore file increase `version`. Returns false if no watch covers the file. */
  followRuleFile(path: string, stamp: Stamp): boolean {
    const [above, name] = splitPath(path);
    const folder = this.#byPath.get(above);
    if (!folder || !isCoveredByWatch(stamp, folder)) return false;
    (folder.ruleFiles ??= new Set()).add(name);
    return true;
  }

  #apply({ name, isFolder, altersListing }: Change, folder: Watched): void {
    const gone = name === "" ? folder : this.#byPath.get(`${folder.path}${name}/`);
    if (gone) this.#forget(gone);
    if (isFolder || altersListing || gone || folder.ruleFiles?.has(name)) this.version++;
    folder.isListingStale ||= altersListing;
    const { listing } = folder;
    const at = listing ? positionOf(name, listing) : -1;
    if (listing?.recordIds && at >= 0) listing.recordIds[at] = 0;
  }

  #forget(folder: Watched): void {
    for (const child of folder.children) this.#forget(child);
    folder.parent?.children.delete(folder);
    this.#byPath.delete(folder.path);
    this.#byWatch.delete(folder.watch);
    this.#queue?.unwatch(folder.watch);
  }

  #watched(path: string, disk: DiskReader): Watched | undefined {
    const known = this.#byPath.get(path);
    if (known || path === this.#root || !path.startsWith(this.#root)) return known;
    const parent = this.#watched(splitPath(path.slice(0, -1))[0], disk);
    return parent && this.#watch(path, parent, disk);
  }

  #watch(path: string, parent: Watched | undefined, disk: DiskReader): Watched | undefined {
    const queue = this.#queue;
    if (!queue || this.#byPath.size >= this.#limits.maxWatches || !disk.stamp(path, ".", this.#stamp)) return undefined;
    const device = this.#stamp[DEVICE];
    if (!this.#isLocal.has(device)) this.#isLocal.set(device, queue.isOnLocalDisk(path));
    const watch = this.#isLocal.get(device) ? queue.watch(path) : undefined;
    if (watch === undefined || this.#byWatch.has(watch)) return undefined;
    const folder = { path, watch, device, parent, children: new Set<Watched>() };
    parent?.children.add(folder);
    this.#byPath.set(path, folder);
    this.#byWatch.set(watch, folder);
    return folder;
  }
}

/** The entry's position in the listing, or -1. */
export function positionOf(entry: Entry, { entries }: Listing): number {
  const at = partitionPoint(entries.length, (at) => compareCodePoints(entries[at], entry) >= 0);
  return entries[at] === entry ? at : -1;
}
