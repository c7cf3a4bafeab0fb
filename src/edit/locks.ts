// Keeps two writers from one file. Each leaves a lock file of its own beside it and then looks for others', so that
// the lock of one that was killed can be cleared with no race.
import { disk, unlinkQuietly } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { hostName, isRunning, processId } from "../platform/environment.ts";
import { digestOf } from "../platform/hash.ts";
import { cannotWrite } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import type { Place } from "../walk/plan.ts";

const ABANDONED_AFTER_MS = 20_000;
const RENEW_AFTER_MS = 5_000;
const MIN_BACKOFF_MS = 20;

/** What follows the name of a lock file in those of its holder's temporary files. */
const ENDING = /\.(new|old)$/;

/** The start of the names of all locks on a file. */
function stemOf(name: string): string {
  return `.dowse-${digestOf(name).slice(0, 12)}-`;
}

const STEM_LENGTH = ".dowse-".length + 12 + "-".length;

/** The locks of one edit. Release them when it ends. */
export class FileLocks {
  readonly #host = digestOf(hostName()).slice(0, 8);
  readonly #owner = `${this.#host}-${processId()}-${crypto.randomUUID().slice(0, 8)}`;
  /** The lock files that exist. */
  readonly #held = new Set<string>();
  readonly #temporary = new Set<string>();
  readonly #paths = new Map<string, string>();
  #renewedAt = Date.now();

  /** The name for a temporary file beside a locked one. It is removed with the lock. */
  temporaryOf(real: string, ending: ".new" | ".old"): string {
    const path = this.#pathOf(real) + ending;
    this.#temporary.add(path);
    return path;
  }

  /** Puts a temporary file in the place of the locked one, unless `check` throws. */
  putInPlace(real: string, ending: ".new" | ".old", check?: () => void): void {
    const path = this.#pathOf(real) + ending;
    disk.rename(path, real, check);
    this.#temporary.delete(path);
  }

  /** Waits until no other writer holds any of the files. It holds none meanwhile, so two never wait for each other. */
  *acquire(places: Place[]): Steps {
    const folders = new Map<string, Map<string, Place>>();
    for (const place of places) {
      const [folder, name] = splitPath(place.real);
      const byStem = folders.get(folder) ?? new Map<string, Place>();
      folders.set(folder, byStem.set(stemOf(name), place));
      yield;
    }
    while (true) {
      const start = performance.now();
      yield* this.#create(places);
      if (!(yield* this.#isContended(folders))) return;
      this.release();
      // Two large edits get out of step only if they wait for about as long as an attempt takes.
      const backoffMs = Math.max(MIN_BACKOFF_MS, 2 * (performance.now() - start));
      do {
        yield* wait(new Promise((resolve) => setTimeout(resolve, Math.random() * backoffMs)));
      } while (yield* this.#isContended(folders));
    }
  }

  /** Keeps a long edit from being taken for abandoned. It costs nothing until that is due. */
  renew(): void {
    if (Date.now() - this.#renewedAt < RENEW_AFTER_MS) return;
    this.#renewedAt = Date.now();
    for (const path of this.#held) {
      try {
        disk.touch(path);
      } catch {
        // If the lock is gone, the check before each rename still finds another's write.
      }
    }
  }

  release(): void {
    for (const path of [...this.#temporary, ...this.#held]) unlinkQuietly(path);
    this.#temporary.clear();
    this.#held.clear();
  }

  #pathOf(real: string): string {
    const [folder, name] = splitPath(real);
    const path = this.#paths.get(real) ?? folder + stemOf(name) + this.#owner;
    this.#paths.set(real, path);
    return path;
  }

  *#create(places: Place[]): Steps {
    for (const { real, shown } of places) {
      const lock = this.#pathOf(real);
      try {
        disk.create(lock, "");
      } catch (error) {
        throw cannotWrite(shown, error);
      }
      this.#held.add(lock);
      yield;
    }
  }

  /** Lists each folder once, and clears the abandoned locks on the files wanted in it. */
  *#isContended(folders: Map<string, Map<string, Place>>): Steps<boolean> {
    for (const [folder, byStem] of folders) {
      let [place] = byStem.values();
      try {
        for (const name of disk.list(folder).map(nameOfEntry)) {
          const locked = byStem.get(name.slice(0, STEM_LENGTH));
          if (!locked || this.#held.has(folder + name)) continue;
          place = locked;
          if (this.#isLive(folder, name)) return true;
          disk.remove(folder + name);
          yield;
        }
      } catch (error) {
        throw cannotWrite(place.shown, error);
      }
      yield;
    }
    return false;
  }

  #isLive(folder: string, name: string): boolean {
    const [host, pid] = name.slice(STEM_LENGTH).split("-");
    const age = Date.now() - (disk.modifiedMs(folder + name.replace(ENDING, "")) ?? 0);
    return age < ABANDONED_AFTER_MS && (host !== this.#host || isRunning(Number(pid)));
  }
}
