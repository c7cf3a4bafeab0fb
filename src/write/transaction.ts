// The writing of one request, in the order that lets a kill at any moment be undone and cleared: its record, its
// locks, its temporary files, the record of what they hold, and only then the renames.
import { accessOf, accessToRestore, disk, statOf, withoutMask } from "../fs/disk.ts";
import { digestOf } from "../platform/hash.ts";
import type { OpenRecord } from "../state/edit_log.ts";
import { type EditedFile, versionOf } from "../state/edit_record.ts";
import type { Snapshots } from "../state/snapshots.ts";
import { newWriter, RENEW_AFTER_MS } from "../state/writer.ts";
import { notice } from "../toolkit/notices.ts";
import type { Notice } from "../toolkit/types.ts";
import { causeOf } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { NameList } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";
import { sweepWorkspace } from "./leftovers.ts";
import { FolderLocks, missingFolders, writing } from "./locks.ts";
import { type FolderPlan, isSame, type Plan } from "./plan.ts";
import { commitAll, PartlyWritten, stageAll, type Staged } from "./write.ts";

/** What a rollback undoes. A request that has one cannot itself be undone. */
export interface RollbackTarget {
  /** The id of the edit that it undoes whole. */
  id?: string;
  /** The folders that the undone edit created. */
  folders?: string[];
}

export class Transaction {
  readonly notices: Notice[] = [];
  readonly #snapshots: Snapshots;
  readonly #writer = newWriter();
  readonly #record: OpenRecord;
  readonly #locks: FolderLocks;
  readonly #root: string;
  readonly #isRollback: boolean;
  /** The paths that it has locked, and the folders that it has made for them. */
  #paths: string[] = [];
  #folders: string[] = [];
  #folderPlan: FolderPlan = { made: [], removed: [] };
  #undoing: RollbackTarget | undefined;
  /** Undefined while there is nothing to write or to record. */
  #staged: Staged[] | undefined;
  #outcome: "none" | "partial" | "whole" = "none";
  #renewedAt = Date.now();

  constructor(snapshots: Snapshots, { root, isRollback }: { root: string; isRollback: boolean }) {
    this.#snapshots = snapshots;
    this.#root = root;
    this.#isRollback = isRollback;
    this.#record = snapshots.edits.open(this.#writer);
    this.#locks = new FolderLocks(this.#writer, { root, conversation: snapshots.conversation });
  }

  /** Locks the files or folders, and makes the folders that they lack. It may be called again for more. */
  *begin(places: Place[]): Steps {
    const missing = missingFolders(places);
    this.#folders = [...this.#folders, ...missing.keys()];
    this.#paths = this.#paths.concat(places.map(({ real }) => real));
    const files = this.#paths.map((path) => ({ path }));
    this.#record.write({ isPlanned: false, isRollback: this.#isRollback, files, folders: this.#folders });
    yield* this.#locks.acquire(places, missing);
  }

  *stage(plans: Plan[], undoing: RollbackTarget | undefined, folders?: FolderPlan): Steps {
    const changes = plans.filter(({ before, after }) => !isSame(before, after));
    if (folders && folders.made.length + folders.removed.length > 0) yield* this.#stageFolders(folders);
    else if (changes.length === 0 && !undoing) return;
    // Hard links may lie in further folders.
    yield* this.#locks.acquire(changes);
    if (this.#locks.foundLeftovers) {
      yield* sweepWorkspace(this.#root);
      const message =
        "an earlier edit in this workspace was interrupted when its process was killed, and may be half " +
        "done: its temporary files are now removed; check the files, as with git diff";
      if (!undoing) this.notices.push(notice("interrupted", message));
    }
    const staged = yield* stageAll(changes, this.#locks);
    const files: EditedFile[] = [];
    for (const plan of undoing ? plans : changes) {
      files.push(recordOf(plan));
      yield;
    }
    const isRollback = undoing !== undefined;
    const removedFolders = this.#folderPlan.removed.map((folder) => ({ path: pathOf(folder), ...folder.access }));
    this.#record.write({
      isPlanned: true,
      isRollback,
      undoes: undoing?.id,
      files,
      folders: this.#folders,
      removedFolders,
    });
    [this.#staged, this.#undoing] = [staged, undoing];
  }

  /** Ends this one, which must have staged nothing, and returns one that has not begun. */
  restart(): Transaction {
    this.end();
    const next = new Transaction(this.#snapshots, { root: this.#root, isRollback: this.#isRollback });
    next.#locks.foundLeftovers = this.#locks.foundLeftovers;
    return next;
  }

  commit(): void {
    if (!this.#staged) return;
    try {
      commitAll(this.#staged, this.#locks, () => this.keepAlive());
      this.#outcome = "whole";
    } catch (error) {
      if (error instanceof PartlyWritten && !this.#undoing) this.#outcome = "partial";
      throw error;
    }
  }

  /** Keeps a long request from being mistaken for a killed one. It costs nothing until renewal is due. */
  keepAlive(): void {
    if (Date.now() - this.#renewedAt < RENEW_AFTER_MS) return;
    this.#renewedAt = Date.now();
    this.#locks.renew();
    this.#inStateFolder(() => this.#record.renew());
  }

  /** Call it last, whatever happens. A request that changed nothing leaves no trace. */
  end(): void {
    const { made, removed } = this.#folderPlan;
    const emptied = [...this.#undoing?.folders ?? [], ...removed.map(pathOf)];
    this.#locks.release(this.#outcome === "whole" ? { emptied, kept: made.map(pathOf) } : {});
    const stuck = NameList.of(removed.flatMap(({ real, shown }) => statOf(real) ? shown : []));
    if (this.#outcome === "whole" && stuck.count > 0) {
      this.notices.push(notice("skipped", `${stuck} could not be removed: another program may have written there`));
    }
    if (this.#outcome === "none") return this.#record.discard();
    this.#inStateFolder(() => this.#record.finish());
    if (this.#undoing) return;
    this.#snapshots.edits.trim(this.#writer);
    const cause = this.#record.failure() ?? this.#snapshots.unavailable;
    if (!cause) return;
    const message = `the undo of this edit ends with this process, since the state folder cannot be written: ${cause}`;
    this.notices.push(notice("state_failed", message));
  }

  /** A new folder gets its access before any file is put in it, so that a private one stays private. */
  *#stageFolders(folders: FolderPlan): Steps {
    yield* this.begin([...folders.made, ...folders.removed]);
    const created = new Set(this.#folders);
    for (const folder of folders.made.filter((each) => created.has(pathOf(each)))) {
      writing(folder.shown, () => disk.setFolderAccess(pathOf(folder), folder.access));
      yield;
    }
    this.#folderPlan = folders;
  }

  /** Runs a step whose failure becomes a notice, so that it does not hide that the files were written. */
  #inStateFolder(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (this.notices.some(({ kind }) => kind === "state_failed")) return;
      this.notices.push(notice("state_failed", `the record of this edit cannot be updated: ${causeOf(error)}`));
    }
  }
}

/** Records and locks name a folder with no last `/`. */
function pathOf({ real }: Place): string {
  return real.slice(0, -1);
}

function recordOf({ real, shown, before, after, isLink, inode, undoes }: Plan): EditedFile {
  // The access of a file that stays is needed only if another program deletes it, so no process is started for that.
  const access = before && !isLink
    ? writing(shown, () => after ? withoutMask(accessOf(real)) : accessToRestore(real))
    : undefined;
  return {
    path: real,
    before: before && versionOf(before, access),
    after: after && digestOf(after),
    isLink,
    inode,
    undoes,
  };
}
