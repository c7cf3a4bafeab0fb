// The only code that writes users' files. Each is replaced whole, by a rename, and several are changed all or none.
import {
  accessOf,
  accessToRestore,
  checkNeedsNoAcl,
  copyAccess,
  disk,
  isPartial,
  statOf,
  withoutMask,
} from "../fs/disk.ts";
import { equalBytes } from "../util/bytes.ts";
import { cannotWrite, causeOf, DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt, NameList } from "../util/strings.ts";
import { type FolderLocks, writing } from "./locks.ts";
import { isSame, type Plan } from "./plan.ts";

/** Few enough for a command line, and for a cancel to be seen soon. */
const FILES_PER_BATCH = 50;

/** Some files have changed, and could not be put back. */
export class PartlyWritten extends DowseError {}

export interface Staged extends Plan {
  /** The temporary file with the new contents. */
  next: string;
  /** The temporary file with the old contents, so that restoring them needs no disk space. */
  old: string | undefined;
  /**
   * Another name of the file itself, where its ACL cannot be copied. `next` then only stands in while the file is
   * rewritten under this name, so that no reader sees it half written.
   */
  aside?: string;
}

/** Does all that needs time or disk space. No user's file changes, so it may be abandoned at any step. */
export function* stageAll(changes: Plan[], locks: FolderLocks): Steps<Staged[]> {
  // Deletions come last, so that a kill in the middle of a move leaves the file twice, and never nowhere.
  const staged = changes.toSorted((a, b) => Number(!a.after) - Number(!b.after)).map((change, at): Staged => ({
    ...change,
    next: change.after ? locks.temporaryBeside(change.real, ".new") : "",
    old: change.before && at < changes.length - 1 ? locks.temporaryBeside(change.real, ".old") : undefined,
  }));
  const byInode = new Map<string | undefined, Staged>();
  for (let from = 0; from < staged.length; from += FILES_PER_BATCH) {
    const batch = staged.slice(from, from + FILES_PER_BATCH);
    const copied = copyAccess(batch.flatMap((each) => each.after && modelOf(each) ? [[modelOf(each), each.next]] : []));
    for (const change of batch) {
      const { real, shown, before, after, isLink, inode, source, next, old } = change;
      writing(shown, () => {
        if (isLink) {
          if (before && old) disk.makeLink(old, before);
          if (after) disk.makeLink(next, after);
          return;
        }
        // Taking a name away needs only the right to write its folder.
        if (before && after) disk.checkWritable(real);
        if (before && old && !disk.link(real, old)) disk.createUsersFile(old, before, accessToRestore(real));
        if (!after) return;
        const first = byInode.get(inode);
        const twin = source && isSame(source.before, after) ? source.real : isSame(first?.after, after) && first?.next;
        if (twin && copied.delete(next)) disk.unlink(next);
        if (!twin || !disk.link(twin, next)) createNext(change, after, copied.has(next), locks);
        if (inode) byInode.set(inode, change);
      });
      yield;
    }
  }
  return staged;
}

/** Returns the file whose permissions the new contents take, or "" if there is none. */
function modelOf({ real, before, source, isLink }: Plan): string {
  return isLink ? "" : source?.real ?? (before ? real : "");
}

function createNext(change: Staged, content: Uint8Array, isCopied: boolean, locks: FolderLocks): void {
  if (!modelOf(change)) return disk.createUsersFile(change.next, content, change.access);
  const access = accessOf(modelOf(change));
  if (isCopied) return disk.fillUsersFile(change.next, content, access);
  // A file with other names is never rewritten, since some may lie outside the root.
  if (isPartial(access) && !change.source && !change.inode) {
    const aside = locks.temporaryBeside(change.real, ".old");
    if (disk.link(change.real, aside)) change.aside = aside;
  }
  if (!change.aside) checkNeedsNoAcl(access);
  disk.createUsersFile(change.next, content, withoutMask(access));
}

/** Puts the staged files in place. It never pauses: once one has changed, all must. */
export function commitAll(staged: Staged[], locks: FolderLocks, keepAlive: () => void): void {
  const changed: Staged[] = [];
  for (const change of staged) {
    try {
      keepAlive();
      commit(change, locks);
      changed.push(change);
      if (change.aside && change.after) rewriteInPlace(change.aside, change.real, change.after, locks);
    } catch (error) {
      const stuck = new NameList();
      for (const done of changed) {
        keepAlive();
        if (!restore(done, locks)) stuck.add(done.shown);
      }
      if (stuck.count === 0) throw cannotWrite(change.shown, error);
      const outcome = `${stuck} could not be put back: use rollback`;
      const { code, message } = cannotWrite(change.shown, causeOf(error), outcome);
      throw new PartlyWritten(code, message);
    }
  }
}

function commit(change: Staged, locks: FolderLocks): void {
  // Locks hold off only other dowse processes.
  const check = (): void => checkUnchanged(change);
  if (change.after) locks.putInPlace(change.next, change.real, check);
  else disk.unlink(change.real, check);
}

/** Throws unless the file is as it was when the plan was made. */
export function checkUnchanged({ real, shown, before, isLink }: Plan): void {
  const stat = statOf(real);
  const isAsPlanned = before
    ? stat?.kind === (isLink ? "link" : "file") &&
      equalBytes(before, isLink ? disk.readLink(real) : disk.readFile(real))
    : !stat;
  if (isAsPlanned) return;
  throw new DowseError("ESTALE", `${excerpt(shown, 300)} was changed by another program just now: read it again`);
}

function rewriteInPlace(aside: string, real: string, content: Uint8Array, locks: FolderLocks): void {
  disk.overwrite(aside, content);
  locks.putInPlace(aside, real);
}

function restore({ real, before, old, aside }: Staged, locks: FolderLocks): boolean {
  try {
    if (aside && before) {
      if (statOf(aside)) rewriteInPlace(aside, real, before, locks);
      else disk.overwrite(real, before);
    } else if (old) locks.putInPlace(old, real);
    else disk.unlink(real);
    return true;
  } catch {
    return false;
  }
}
