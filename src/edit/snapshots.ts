// What files held when their tags were given out, and before they were edited. The two are kept apart, so that
// searching never costs an undo.
import { folderShelf, memoryShelf, type Shelf, type Snapshot } from "./shelf.ts";

const ANCHORED = { files: 200, versions: 4 };
const EDITED = { files: 50, versions: 10 };

export class Snapshots {
  /** This process's own come first: another may since have seen other bytes with the same tag. */
  readonly #anchors: Shelf[];
  readonly #edits: Shelf;
  readonly #conversation: string;

  constructor(stateDir: string | undefined, conversation: string) {
    this.#conversation = conversation;
    this.#anchors = [
      memoryShelf(ANCHORED.files),
      ...stateDir ? [folderShelf(`${stateDir}/anchors`, ANCHORED.files)] : [],
    ];
    this.#edits = stateDir ? folderShelf(`${stateDir}/undo`, EDITED.files) : memoryShelf(EDITED.files);
  }

  noteAnchor(path: string, snapshot: Snapshot): void {
    const key = `${this.#conversation}:${path}`;
    for (const shelf of this.#anchors) {
      const kept = shelf.get(key);
      if (kept.at(-1)?.base64 === snapshot.base64) continue;
      shelf.set(key, [...kept.filter(({ tag }) => tag !== snapshot.tag), snapshot].slice(-ANCHORED.versions));
    }
  }

  /** The surest first. */
  anchorsOf(path: string): Snapshot[] {
    return this.#anchors.flatMap((shelf) => shelf.get(`${this.#conversation}:${path}`).toReversed());
  }

  /** Oldest first. */
  historyOf(path: string): Snapshot[] {
    return this.#edits.get(path);
  }

  setHistory(path: string, snapshots: Snapshot[]): void {
    this.#edits.set(path, snapshots.slice(-EDITED.versions));
  }
}
