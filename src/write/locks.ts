// Keeps two writers out of one folder. Each creates its own lock file there and then looks for others, so that the
// lock of a killed writer can be cleared without a race.
import { disk, statOf, unlinkQuietly } from "../fs/disk.ts";
import { workFileName } from "../fs/own_files.ts";
import { splitPath } from "../fs/path.ts";
import { cannotWrite, codeOf, quietly } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import type { Place } from "../walk/plan.ts";
import { addToManifest, removeIfEmpty, sweep } from "./leftovers.ts";

const MIN_BACKOFF_MS = 20;

export function* pause(maxMs: number = MIN_BACKOFF_MS): Steps {
  yield* wait(new Promise((resolve) => setTimeout(resolve, Math.random() * maxMs)));
}

/** A lock's name is its writer's alone, so one that exists was made under another case of a new folder's name. */
function createLock(path: string): void {
  try {
    disk.create(path, "");
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/** Maps each folder to its first place, whose name an error then gives. */
function byFolder(places: Place[]): Map<string, Place> {
  return new Map(places.toReversed().map((place) => [splitPath(place.real)[0], place]));
}

/** The folders that must be made for these files, outermost first and with no last `/`, each with a file it is for. */
export function missingFolders(places: Place[]): Map<string, Place> {
  const above = (path: string): string[] => {
    const folder = splitPath(path)[0].slice(0, -1);
    return !folder.includes("/") || statOf(folder) ? [] : [...above(folder), folder];
  };
  return new Map([...byFolder(places).values()].flatMap((place) => above(place.real).map((each) => [each, place])));
}

/** The locks of one edit, with its temporary files and new folders. Release them when it ends. */
export class FolderLocks {
  /** A locked folder had a dead writer's files that no manifest named, so other folders may have more. */
  foundLeftovers = false;
  readonly #writer: string;
  readonly #root: string;
  readonly #conversation: string;
  readonly #folders = new Map<string, Place>();
  readonly #created: string[] = [];
  /** The lock files that exist. */
  readonly #held = new Set<string>();
  readonly #temporary = new Set<string>();
  #manifest: string | undefined;
  #serial = 0;

  constructor(writer: string, { root, conversation }: { root: string; conversation: string }) {
    this.#writer = writer;
    this.#root = root;
    this.#conversation = conversation;
  }

  temporaryBeside(real: string, ending: ".new" | ".old"): string {
    const path = splitPath(real)[0] + workFileName(this.#writer, ++this.#serial, ending);
    this.#temporary.add(path);
    return path;
  }

  /** Puts a temporary file in the place of a locked one, unless `check` throws. */
  putInPlace(temporary: string, real: string, check?: () => void): void {
    disk.rename(temporary, real, check);
    this.#temporary.delete(temporary);
  }

  /**
   * Makes the `missing` folders, and waits until no other writer holds a folder of these files. It holds none
   * meanwhile, so two never wait for each other.
   */
  *acquire(places: Place[], missing: Map<string, Place> = new Map()): Steps {
    const added = [...byFolder(places)].filter(([folder]) => !this.#folders.has(folder));
    if (added.length === 0) return;
    for (const each of added) this.#folders.set(...each);
    const folders = added.map(([each]) => each);
    const line = { conversation: this.#conversation, folders, created: [...missing.keys()] };
    this.#manifest = addToManifest(this.#root, this.#writer, line);
    for (const [folder, { shown }] of missing) {
      this.#created.push(folder);
      writing(shown, () => disk.makeUsersFolder(folder));
    }
    while (true) {
      const start = performance.now();
      yield* this.#lock();
      if (!(yield* this.#isContended())) return;
      this.#unlock();
      // Two large edits get out of step only if they wait for about as long as an attempt takes.
      const backoffMs = Math.max(MIN_BACKOFF_MS, 2 * (performance.now() - start));
      do yield* pause(backoffMs); while (yield* this.#isContended());
    }
  }

  /** Keeps a long edit from being mistaken for an abandoned one. */
  renew(): void {
    // If a lock is gone, the check before each rename still detects another writer's change.
    for (const path of [...this.#held, ...this.#manifest ? [this.#manifest] : []]) quietly(() => disk.touch(path));
  }

  /** Also removes those of `emptied`, and the folders that it made but for `kept`, unless they hold something. */
  release({ emptied = [], kept = [] }: { emptied?: string[]; kept?: string[] } = {}): void {
    for (const path of this.#temporary) unlinkQuietly(path);
    this.#unlock();
    const stays = new Set(kept);
    removeIfEmpty([...emptied, ...this.#created.filter((folder) => !stays.has(folder))].sort());
    if (this.#manifest) unlinkQuietly(this.#manifest);
  }

  *#lock(): Steps {
    for (const [folder, { shown }] of this.#folders) {
      const lock = folder + workFileName(this.#writer, 0, "");
      if (!this.#held.has(lock)) writing(shown, () => createLock(lock));
      this.#held.add(lock);
      yield;
    }
  }

  #unlock(): void {
    for (const path of this.#held) unlinkQuietly(path);
    this.#held.clear();
  }

  *#isContended(): Steps<boolean> {
    for (const [folder, { shown }] of this.#folders) {
      const { isLocked, hadLeftovers } = writing(shown, () => sweep(folder, this.#writer));
      this.foundLeftovers ||= hadLeftovers;
      if (isLocked) return true;
      yield;
    }
    return false;
  }
}

/** Runs a step of writing the file `shown`, and turns a failure into a `DowseError`. */
export function writing<Result>(shown: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw cannotWrite(shown, error);
  }
}
