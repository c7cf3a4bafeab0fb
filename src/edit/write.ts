// The only code that writes users' files. Each is replaced whole, by a rename, and several are replaced all or none.
import type { Buffer } from "node:buffer";
import { causeOf, DowseError } from "../util/errors.ts";
import { nodeFs } from "../platform/files.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt } from "../util/strings.ts";
import { cannotWrite } from "./files.ts";
import type { FileLocks } from "./locks.ts";
import type { Snapshot } from "../state/snapshot.ts";
import type { UndoTransaction } from "../state/undo.ts";

const MAX_NAMED = 5;

export interface Change {
  real: string;
  shown: string;
  before: Buffer;
  after: Buffer;
  /** The file's history from then on. It is read when needed, as those of all files may not fit in memory. */
  history(): Snapshot[];
}

/** Does all that needs time or room on the disk. No file changes, so it may be given up at any step. */
export function* stageAll(changes: Change[], locks: FileLocks, undo: UndoTransaction): Steps {
  const fs = nodeFs();
  for (const change of changes) {
    const { real, shown, before, after } = change;
    try {
      fs.accessSync(real, fs.constants.W_OK);
      const lock = locks.pathOf(real);
      stage(`${lock}.new`, after, real);
      // Putting a file back must not need room on the disk.
      if (change !== changes.at(-1)) stage(`${lock}.old`, before, real);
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
      const stuck: string[] = [];
      for (const { real, shown } of changes.slice(0, at)) {
        if (putBack(real, locks)) undo.revert(real);
        else stuck.push(excerpt(shown, 200));
      }
      if (stuck.length === 0) throw cannotWrite(change.shown, error);
      const more = stuck.length > MAX_NAMED ? ` and ${stuck.length - MAX_NAMED} more` : "";
      const names = stuck.slice(0, MAX_NAMED).join(", ") + more;
      throw cannotWrite(change.shown, causeOf(error), `${names} could not be put back: use rollback`);
    }
  }
}

/** Writes a file to take the place of another, with its mode and, as far as that is allowed, its owner. */
function stage(path: string, bytes: Buffer, like: string): void {
  const fs = nodeFs();
  const { mode, uid, gid } = fs.statSync(like);
  const descriptor = fs.openSync(path, "wx", 0o600);
  try {
    fs.writeFileSync(descriptor, bytes);
    for (const owner of [uid, fs.fstatSync(descriptor).uid]) {
      try {
        fs.fchownSync(descriptor, owner, gid);
        break;
      } catch {
        // Only root may give a file away; the group may still be kept.
      }
    }
    fs.fchmodSync(descriptor, mode & 0o7777);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function replace({ real, shown, before }: Change, locks: FileLocks): void {
  const fs = nodeFs();
  // Locks hold off only other dowse processes.
  if (!before.equals(fs.readFileSync(real))) {
    throw new DowseError("ESTALE", `${excerpt(shown, 300)} was changed by another program just now: read it again`);
  }
  fs.renameSync(`${locks.pathOf(real)}.new`, real);
}

function putBack(real: string, locks: FileLocks): boolean {
  try {
    locks.renew();
    nodeFs().renameSync(`${locks.pathOf(real)}.old`, real);
    return true;
  } catch {
    return false;
  }
}
