// What one edit is about to do, on record before it does it; and the folders that it makes for new files.
import { disk, statOf } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import { digestOf } from "../platform/hash.ts";
import type { EditLog } from "../state/edit_log.ts";
import type { EditedFile } from "../state/edit_record.ts";
import { cannotWrite } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import type { Place } from "../walk/plan.ts";
import type { Change } from "./write.ts";

export class Intent {
  /** Nothing for a rollback, which goes by the record of its edit. */
  readonly #log: EditLog | undefined;
  #id: string | undefined;
  #folders: string[] = [];

  constructor(log: EditLog | undefined) {
    this.#log = log;
  }

  /** Comes before the locks, so that a rollback can clear whatever a kill leaves. */
  begin(places: Place[]): void {
    const missing = new Map<string, Place>();
    const byFolder = new Map(places.map((place) => [splitPath(place.real)[0], place]));
    for (const place of byFolder.values()) for (const folder of missingFolders(place.real)) missing.set(folder, place);
    this.#folders = [...missing.keys()];
    this.#id = this.#log?.newId();
    this.#record(false, places.map(({ real }) => ({ path: real })));
    for (const [folder, { shown }] of missing) {
      try {
        disk.makeUsersFolder(folder);
      } catch (error) {
        throw cannotWrite(shown, error);
      }
    }
  }

  *plan(changes: Change[]): Steps {
    if (!this.#log || changes.length === 0) return;
    const files: EditedFile[] = [];
    for (const { real, before, after, mode = 0 } of changes) {
      files.push({ path: real, before: before && { bytes: before, mode }, after: after && digestOf(after) });
      yield;
    }
    this.#record(true, files);
  }

  /** Call it once the locks are released. An edit that changed nothing leaves no trace. */
  end({ hasChanged }: { hasChanged: boolean }): void {
    if (hasChanged) return this.#log?.trim();
    removeIfEmpty(this.#folders);
    if (this.#id !== undefined) this.#log?.remove(this.#id);
  }

  #record(isPlanned: boolean, files: EditedFile[]): void {
    if (this.#id !== undefined) this.#log?.set(this.#id, { isPlanned, files, folders: this.#folders });
  }
}

/** Outermost first, with no last `/`. */
function missingFolders(path: string): string[] {
  const folder = splitPath(path)[0].slice(0, -1);
  return !folder.includes("/") || statOf(folder) ? [] : [...missingFolders(folder), folder];
}

/** `folders` are outermost first. */
export function removeIfEmpty(folders: string[]): void {
  for (const folder of folders.toReversed()) {
    try {
      disk.removeEmptyFolder(folder);
    } catch {
      // Something else has come to lie there.
    }
  }
}
