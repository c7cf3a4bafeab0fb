// The only code that writes users' files. Each is replaced whole, by a rename, and several are replaced all or none.
import { disk } from "../fs/disk.ts";
import type { Snapshot } from "../state/snapshot.ts";
import type { UndoTransaction } from "../state/undo.ts";
import { equalBytes } from "../util/bytes.ts";
import { cannotWrite, causeOf, DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt, NameList } from "../util/strings.ts";
import type { FileLocks } from "./locks.ts";

export interface Change {
  real: string;
  shown: string;
  before: Uint8Array;
  after: Uint8Array;
  /** The file's history from then on. It is read when needed, as those of all files may not fit in memory. */
  history(): Snapshot[];
}

/** Does all that needs time or room on the disk. No file changes, so it may be given up at any step. */
export function* stageAll(changes: Change[], locks: FileLocks, undo: UndoTransaction): Steps {
  for (const change of changes) {
    const { real, shown, before, after } = change;
    try {
      disk.checkWritable(real);
      const lock = locks.pathOf(real);
      disk.createLike(`${lock}.new`, after, real);
      // Putting a file back must not need room on the disk.
      if (change !== changes.at(-1)) disk.createLike(`${lock}.old`, before, real);
    } catch (error) {
      throw cannotWrite(shown, error);
    }
    undo.stage(real, change.history());
    yield;
  }
}

/** Replaces the files by those staged. It never pauses: once one has changed, all must. */
export function commitAll(changes: Change[], locks: FileLocks, undo: UndoTransaction): void {
  for (const [at, change] of changes.entries()) {
    try {
      locks.renew();
      // First, so that a kill never leaves a file edited with no undo.
      undo.commit(change.real);
      replace(change, locks);
    } catch (error) {
      undo.revert(change.real);
      const stuck = new NameList();
      for (const { real, shown } of changes.slice(0, at)) {
        if (putBack(real, locks)) undo.revert(real);
        else stuck.add(shown);
      }
      if (stuck.count === 0) throw cannotWrite(change.shown, error);
      throw cannotWrite(change.shown, causeOf(error), `${stuck} could not be put back: use rollback`);
    }
  }
}

function replace({ real, shown, before }: Change, locks: FileLocks): void {
  // Locks hold off only other dowse processes.
  if (!equalBytes(before, disk.readFile(real))) {
    throw new DowseError("ESTALE", `${excerpt(shown, 300)} was changed by another program just now: read it again`);
  }
  disk.rename(`${locks.pathOf(real)}.new`, real);
}

function putBack(real: string, locks: FileLocks): boolean {
  try {
    locks.renew();
    disk.rename(`${locks.pathOf(real)}.old`, real);
    return true;
  } catch {
    return false;
  }
}
