// What files held when their tags were given out, and before they were edited. The two are kept apart, so that
// searching never costs an undo.
//
// This folder is what lasts between requests and, with a state folder, between processes. Anchors are kept here and
// the history of edits in undo.ts, both as lists of snapshot.ts, on the disk through snapshot_folder.ts. tag.ts names
// a version. edit_log.ts has each edit as a whole, and line_history.ts the lines that it changed. journal.ts records
// the symbols that have been shown.
import { Lru } from "../util/lru.ts";
import { type EditLog, FolderEditLog, MemoryEditLog } from "./edit_log.ts";
import { LineHistory } from "./line_history.ts";
import { type Capacity, type Snapshot, weightOf } from "./snapshot.ts";
import { SnapshotFolder } from "./snapshot_folder.ts";
import { FolderUndoStore, MemoryUndoStore, type UndoStore } from "./undo.ts";

/** The bytes are a bound in memory only. */
export const ANCHORS: Capacity = { files: 200, bytes: 32 * 1024 * 1024 };
const MAX_ANCHOR_VERSIONS = 4;

export class Snapshots {
  readonly undo: UndoStore;
  readonly edits: EditLog;
  readonly lines: LineHistory = new LineHistory();
  readonly #ownAnchors = new Lru<string, Snapshot[]>(ANCHORS.bytes, (anchors) => weightOf(anchors, ANCHORS));
  readonly #sharedAnchors: SnapshotFolder | undefined;
  readonly #conversation: string;
  #openBatches = 0;

  constructor(stateDir: string | undefined, conversation: string, root = "") {
    this.#conversation = conversation;
    this.#sharedAnchors = stateDir ? new SnapshotFolder(`${stateDir}/anchors`) : undefined;
    this.undo = stateDir ? new FolderUndoStore(`${stateDir}/undo`) : new MemoryUndoStore();
    this.edits = stateDir ? new FolderEditLog(`${stateDir}/edits`, `${conversation}:${root}`) : new MemoryEditLog();
  }

  noteAnchor(path: string, snapshot: Snapshot): void {
    const key = this.#keyOf(path);
    this.#ownAnchors.set(key, withAnchor(this.#ownAnchors.get(key) ?? [], snapshot));
    if (!this.#sharedAnchors) return;
    const shared = this.#sharedAnchors.get(key);
    const latest = shared.at(-1);
    if (latest?.base64 === snapshot.base64 && latest.tag === snapshot.tag) return;
    this.#sharedAnchors.set(key, withAnchor(shared, snapshot));
    if (!latest && this.#openBatches === 0) this.#sharedAnchors.evict(ANCHORS.files - 1, [key]);
  }

  /** Makes room once for all the anchors that `noteMany` notes, since that takes a look at every record. */
  async batchAnchors(noteMany: () => Promise<void>): Promise<void> {
    this.#openBatches++;
    try {
      await noteMany();
    } finally {
      this.#openBatches--;
      this.#sharedAnchors?.evict(ANCHORS.files);
    }
  }

  /** The surest first, which are this process's own: another may since have seen other bytes with the same tag. */
  anchorsOf(path: string): Snapshot[] {
    const key = this.#keyOf(path);
    const own = this.#ownAnchors.get(key) ?? [];
    return [...own.toReversed(), ...this.#sharedAnchorsOf(key).toReversed()];
  }

  #sharedAnchorsOf(key: string): Snapshot[] {
    try {
      return this.#sharedAnchors?.get(key) ?? [];
    } catch {
      // The tag is left to go by, and noting the next anchor reports the cause.
      return [];
    }
  }

  #keyOf(path: string): string {
    return `${this.#conversation}:${path}`;
  }
}

function withAnchor(anchors: Snapshot[], snapshot: Snapshot): Snapshot[] {
  return [...anchors.filter(({ tag }) => tag !== snapshot.tag), snapshot].slice(-MAX_ANCHOR_VERSIONS);
}
