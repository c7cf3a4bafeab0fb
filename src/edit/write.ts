// The only code that writes users' files. Each is replaced whole, by a rename, and several are replaced all or none.
import type { Buffer } from "node:buffer";
import { causeOf, DowseError } from "../errors.ts";
import { nodeFs } from "../runtime/disk_calls.ts";
import { excerpt } from "../strings.ts";
import type { Claim } from "./claim.ts";

export interface Change {
  real: string;
  shown: string;
  claim: Claim;
  before: Buffer;
  after: Buffer;
}

export function cannotWrite(shown: string, error: unknown, outcome = "nothing was changed"): DowseError {
  if (error instanceof DowseError) return error;
  return new DowseError("ESOURCE", `${excerpt(shown, 300)} cannot be written: ${causeOf(error)}; ${outcome}`);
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

/** `keepUndo` is called when all is ready, before the first file changes. */
export function writeAll(changes: Change[], keepUndo: () => void): void {
  const fs = nodeFs();
  const written: Change[] = [];
  let current = changes[0];
  try {
    for (current of changes) {
      fs.accessSync(current.real, fs.constants.W_OK);
      stage(`${current.claim}.new`, current.after, current.real);
      // Putting a file back must not need room on the disk.
      if (current !== changes.at(-1)) stage(`${current.claim}.old`, current.before, current.real);
    }
    keepUndo();
    for (current of changes) {
      if (!current.before.equals(fs.readFileSync(current.real))) {
        throw new DowseError(
          "ESTALE",
          `${excerpt(current.shown, 300)} was changed by another program just now: read it again`,
        );
      }
      fs.renameSync(`${current.claim}.new`, current.real);
      written.push(current);
    }
  } catch (error) {
    const stuck = written.filter((change) => !putBack(change)).map(({ shown }) => excerpt(shown, 200));
    if (stuck.length === 0) throw cannotWrite(current.shown, error);
    throw cannotWrite(current.shown, causeOf(error), `${stuck.join(", ")} could not be put back: use rollback`);
  }
}

function putBack({ claim, real }: Change): boolean {
  try {
    nodeFs().renameSync(`${claim}.old`, real);
    return true;
  } catch {
    return false;
  }
}
