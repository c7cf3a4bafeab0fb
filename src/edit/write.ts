// The only code that writes users' files. Each is replaced whole, by a rename, and several are changed all or none.
import { disk, statOf } from "../fs/disk.ts";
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
  /** Nothing where there is no file. */
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** That which it has, or which a new file is to have. By default that is what the system gives. */
  mode?: number;
  /** The file's history from then on, if that changes. It is read when needed, as all may not fit in memory. */
  history?(): Snapshot[];
}

export function isSame(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? equalBytes(a, b) : a === b;
}

/** Does all that needs time or room on the disk. No file changes, so it may be given up at any step. */
export function* stageAll(changes: Change[], locks: FileLocks, undo: UndoTransaction): Steps {
  for (const change of changes) {
    const { real, shown, before, after, mode, history } = change;
    try {
      if (before) disk.checkWritable(real);
      if (after && before) disk.createLike(locks.temporaryOf(real, ".new"), after, real);
      else if (after) disk.createUsersFile(locks.temporaryOf(real, ".new"), after, mode);
      // Putting a file back must not need room on the disk.
      if (before && changes.length > 1) disk.duplicate(real, locks.temporaryOf(real, ".old"));
    } catch (error) {
      throw cannotWrite(shown, error);
    }
    if (history) undo.stage(real, history());
    yield;
  }
}

/** Some files have changed, and could not be put back. */
export class PartlyWritten extends DowseError {}

/** Puts the staged files in place. It never pauses: once one has changed, all must. */
export function commitAll(changes: Change[], locks: FileLocks, undo: UndoTransaction): void {
  // So that a kill in the middle of a move leaves the file twice, and never nowhere.
  const ordered = changes.toSorted((a, b) => Number(!a.after) - Number(!b.after));
  for (const [at, change] of ordered.entries()) {
    try {
      locks.renew();
      // First, so that a kill never leaves a file edited with no undo.
      if (change.history) undo.commit(change.real);
      commit(change, locks);
    } catch (error) {
      undo.revert(change.real);
      const stuck = new NameList();
      for (const done of ordered.slice(0, at)) {
        if (putBack(done, locks)) undo.revert(done.real);
        else stuck.add(done.shown);
      }
      if (stuck.count === 0) throw cannotWrite(change.shown, error);
      const { code, message } = cannotWrite(
        change.shown,
        causeOf(error),
        `${stuck} could not be put back: use rollback`,
      );
      throw new PartlyWritten(code, message);
    }
  }
}

function commit({ real, shown, before, after }: Change, locks: FileLocks): void {
  // Locks hold off only other dowse processes.
  const checkUnchanged = (): void => {
    if (before ? equalBytes(before, disk.readFile(real)) : !statOf(real)) return;
    throw new DowseError("ESTALE", `${excerpt(shown, 300)} was changed by another program just now: read it again`);
  };
  if (after) locks.putInPlace(real, ".new", checkUnchanged);
  else disk.unlink(real, checkUnchanged);
}

function putBack({ real, before }: Change, locks: FileLocks): boolean {
  try {
    locks.renew();
    if (before) locks.putInPlace(real, ".old");
    else disk.unlink(real);
    return true;
  } catch {
    return false;
  }
}
