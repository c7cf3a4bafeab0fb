// The folders under a root that the kernel watches, with their listings. After `refresh`, whatever is still known of
// them is true, with no question to the disk. A folder is watched before it is listed, and only if its parent is.
import { type Change, Inotify, maxUserWatches } from "../platform/inotify.ts";
import { partitionPoint } from "../util/sorted.ts";
import { compareCodePoints } from "../util/strings.ts";
import type { DiskReader } from "../fs/disk.ts";
import type { Entry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { DEVICE, INODE, LINKS, newStamp, type Stamp } from "../fs/stamp.ts";
import type { Tuning } from "../search/job.ts";

/** The user's editor needs watches too. */
const SHARE_OF_WATCHES = 1 / 4;

/** The note of a file that is being read. No real note has this number. */
export const EXPECTED = 1;

type WatchLimits = Pick<Tuning, "maxWatches" | "maxChanges">;

/** It never changes but for its notes. A folder whose names change gets a new one. */
export interface Listing {
  /** In order. */
  entries: Entry[];
  /** A number for each file, which is 0 again once the file may have changed. Only a watched folder has them. */
  notes?: Int32Array;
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

/** Whether its folder's watch hears of every write to a file: one with other names may be written through those. */
export function isHeardOf(stamp: Stamp, { device }: Pick<Listing, "device">): boolean {
  return stamp[LINKS] === 1 && stamp[DEVICE] === device;
}

export class WatchedTree {
  /** It moves on whenever a walk might go otherwise than before. */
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

  /** `onChanged` hears of each file that an event names, as it is now. */
  constructor(root: string, limits: WatchLimits, onChanged: (file: Stamp) => void) {
    this.#root = root;
    this.#limits = { ...limits, maxWatches: Math.min(limits.maxWatches, maxUserWatches() * SHARE_OF_WATCHES) };
    this.#onChanged = onChanged;
  }

  get isWatching(): boolean {
    return this.#byPath.size > 0;
  }

  /** Forgets all that it knows, and watches the root afresh. */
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

  /** Takes in every change that has finished. */
  refresh(disk: DiskReader): void {
    const root = this.#byPath.get(this.#root);
    if (!root) return;
    const changes = this.#queue?.drain(this.#limits.maxChanges);
    // A folder above the root may have been renamed, of which no watch hears.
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
    // Another name of the same file has had no event.
    for (const file of files) if (disk.stamp(...splitPath(file), stamp)) this.#onChanged(stamp);
  }

  /** Nothing unless the folder is watched; `mayWatch` lets that begin here. The disk's listings must be in order. */
  listingOf(path: string, disk: DiskReader, mayWatch: boolean): Listing | undefined {
    const folder = mayWatch ? this.#watched(path, disk) : this.#byPath.get(path);
    if (!folder || (folder.listing && !folder.isListingStale)) return folder?.listing;
    const entries = disk.list(path);
    const old = folder.listing;
    const notes = new Int32Array(entries.length);
    if (old?.notes) {
      for (const [at, entry] of entries.entries()) notes[at] = old.notes[placeOf(entry, old)] ?? 0;
    }
    folder.isListingStale = false;
    return folder.listing = { entries, notes, device: folder.device };
  }

  /** Begins to keep track of some files that are about to be read. */
  expect(path: string, names: string[]): void {
    const listing = this.#byPath.get(path)?.listing;
    if (!listing?.notes) return;
    let at = 0;
    for (const name of names) {
      at = listing.entries[at + 1] === name ? at + 1 : placeOf(name, listing);
      if (at >= 0) listing.notes[at] = EXPECTED;
    }
  }

  /** Sets the note of such a file, unless it may have changed since. */
  settle(path: string, name: string, stamp: Stamp, note: number): void {
    const listing = this.#byPath.get(path)?.listing;
    const at = listing ? placeOf(name, listing) : -1;
    if (listing?.notes?.[at] === EXPECTED) listing.notes[at] = isHeardOf(stamp, listing) ? note : 0;
  }

  /** From now on a change to this file moves `version` on. False if that cannot be promised. */
  followRuleFile(path: string, stamp: Stamp): boolean {
    const [above, name] = splitPath(path);
    const folder = this.#byPath.get(above);
    if (!folder || !isHeardOf(stamp, folder)) return false;
    (folder.ruleFiles ??= new Set()).add(name);
    return true;
  }

  #apply({ name, isFolder, altersListing }: Change, folder: Watched): void {
    const gone = name === "" ? folder : this.#byPath.get(`${folder.path}${name}/`);
    if (gone) this.#forget(gone);
    if (isFolder || altersListing || gone || folder.ruleFiles?.has(name)) this.version++;
    folder.isListingStale ||= altersListing;
    const { listing } = folder;
    const at = listing ? placeOf(name, listing) : -1;
    if (listing?.notes && at >= 0) listing.notes[at] = 0;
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

/** -1 if it is not there. */
export function placeOf(entry: Entry, { entries }: Listing): number {
  const at = partitionPoint(entries.length, (at) => compareCodePoints(entries[at], entry) >= 0);
  return entries[at] === entry ? at : -1;
}
