// What files held before they were edited. All files of the last edit are kept, and a bounded number of others.
import { Lru } from "../util/lru.ts";
import { cannotWrite } from "../util/errors.ts";
import { type Capacity, sizeOf, type Snapshot, weightOf } from "./snapshot.ts";
import { SnapshotFolder, type StagedRecord } from "./snapshot_folder.ts";

const MAX_VERSIONS = 10;

/** Besides the last edit, which has a file at least, so that 50 are kept. The bytes are a bound in memory only. */
const EARLIER: Capacity = { files: 49, bytes: 64 * 1024 * 1024 };

/** Only an edit makes room, so that undoing a part of it never costs the undo of the rest. */
export type Operation = "edit" | "rollback";

/** The new histories of one operation. One that is not committed, or is reverted, leaves no trace. */
export interface UndoTransaction {
  stage(path: string, history: Snapshot[]): void;
  commit(path: string): void;
  revert(path: string): void;
  /** Call it last, whatever happens. */
  end(): void;
}

export interface UndoStore {
  historyOf(path: string): Snapshot[];
  begin(operation: Operation): UndoTransaction;
}

export class MemoryUndoStore implements UndoStore {
  /** A history that has moved to `#lastEdit` is left empty here. */
  readonly #earlier = new Lru<string, Snapshot[]>(
    EARLIER.bytes,
    (history) => history.length === 0 ? 0 : weightOf(history, EARLIER),
  );
  #lastEdit = new Map<string, Snapshot[]>();

  historyOf(path: string): Snapshot[] {
    return this.#lastEdit.get(path) ?? this.#earlier.get(path) ?? [];
  }

  begin(operation: Operation): UndoTransaction {
    const staged = new Map<string, Snapshot[]>();
    const committed = new Map<string, Snapshot[]>();
    return {
      stage: (path, history) => void staged.set(path, history.slice(-MAX_VERSIONS)),
      commit: (path) => void committed.set(path, staged.get(path) ?? []),
      revert: (path) => void committed.delete(path),
      end: () => operation === "edit" && committed.size > 0 ? this.#setLastEdit(committed) : this.#update(committed),
    };
  }

  #setLastEdit(histories: Map<string, Snapshot[]>): void {
    const previous = this.#lastEdit;
    const bytes = [...histories.values()].reduce((sum, history) => sum + sizeOf(history), 0);
    const share = bytes > EARLIER.bytes ? EARLIER.bytes / histories.size : Infinity;
    this.#lastEdit = new Map();
    for (const [path, history] of histories) {
      this.#lastEdit.set(path, newestWithin(history, share));
      if (this.#earlier.get(path)) this.#earlier.set(path, []);
      previous.delete(path);
    }
    this.#update(previous);
  }

  #update(histories: Map<string, Snapshot[]>): void {
    for (const [path, history] of histories) {
      if (this.#lastEdit.has(path)) this.#lastEdit.set(path, history);
      else this.#earlier.set(path, newestWithin(history, EARLIER.bytes));
    }
  }
}

/** The newest versions that fit, and one at least. */
function newestWithin(history: Snapshot[], bytes: number): Snapshot[] {
  let kept = history;
  while (kept.length > 1 && sizeOf(kept) > bytes) kept = kept.slice(1);
  return kept;
}

export class FolderUndoStore implements UndoStore {
  readonly #folder: SnapshotFolder;

  constructor(folder: string) {
    this.#folder = new SnapshotFolder(folder);
  }

  historyOf(path: string): Snapshot[] {
    return this.#folder.get(path);
  }

  begin(operation: Operation): UndoTransaction {
    const staged = new Map<string, StagedRecord>();
    const committed = new Set<string>();
    return {
      stage: (path, history) => {
        inStateFolder(() => staged.set(path, this.#folder.stage(path, history.slice(-MAX_VERSIONS))));
      },
      commit: (path) => {
        inStateFolder(() => staged.get(path)?.commit());
        committed.add(path);
      },
      revert: (path) => {
        try {
          if (committed.delete(path)) staged.get(path)?.revert();
        } catch {
          // The history then ends in what the file holds, which a rollback passes over.
        }
      },
      end: () => {
        for (const record of staged.values()) record.discard();
        if (operation === "edit" && committed.size > 0) this.#folder.evict(EARLIER.files, [...committed]);
      },
    };
  }
}

function inStateFolder(write: () => void): void {
  try {
    write();
  } catch (error) {
    throw cannotWrite("the state folder", error);
  }
}
