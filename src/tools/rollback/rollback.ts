// Plans a rollback: of one file, or of the whole of the last edit.
import { caseless, foldersOf, splitPath } from "../../fs/path.ts";
import { digestOf } from "../../platform/hash.ts";
import type { EditedFile } from "../../state/edit_record.ts";
import { type LastEdit, lastEditIn, type PastChange, tagBefore } from "../../state/history.ts";
import type { Snapshots } from "../../state/snapshots.ts";
import { tagIn, tagOfBytes } from "../../state/tag.ts";
import { newWriter } from "../../state/writer.ts";
import type { Context } from "../../toolkit/context.ts";
import type { Page } from "../../toolkit/page.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { groupedBy } from "../../util/groups.ts";
import type { Steps } from "../../util/steps.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";
import type { Place } from "../../walk/plan.ts";
import { Editing, type Planned } from "../../write/editing.ts";
import { clearFolders } from "../../write/leftovers.ts";
import { pause } from "../../write/locks.ts";
import { type EditAnswer, isSame, type LockedFile, type Plan } from "../../write/plan.ts";
import { reportOf } from "../../write/report.ts";
import type { RollbackRequest } from "./types.ts";

const MAX_OFFERED_TAGS = 10;

export async function rollback({ path, file_hash }: Partial<RollbackRequest>, context: Context): Promise<EditAnswer> {
  const editing = new Editing("rollback", context);
  if (path !== undefined) return await editing.run(planForFile({ path, file_hash }, editing));
  if (file_hash !== undefined) throw badInput("file_hash needs the path of its file", "path");
  return await editing.run(planForEdit(editing));
}

function* lastEditOf(snapshots: Snapshots): Steps<LastEdit | undefined> {
  while (true) {
    const last = lastEditIn(snapshots.entries());
    if (last?.entry.state() !== "running") return last;
    yield* pause();
  }
}

/** Passing over a damaged record would undo the wrong edit, so it fails once, and then counts as undone. */
function damaged(id: string, { edits }: Snapshots): DowseError {
  const mark = edits.open(newWriter());
  mark.write({ isPlanned: true, isRollback: true, undoes: id, files: [], folders: [] });
  mark.finish();
  return new DowseError("ESOURCE", "the record of the last edit is damaged, so nothing was written");
}

/** Plans undoing the last edit. A file that has its old contents is passed over: the edit or a rollback was killed. */
function* planForEdit(editing: Editing): Steps<Planned> {
  const { snapshots, context: { settings } } = editing;
  const last = yield* lastEditOf(snapshots);
  if (!last) throw badInput("there is no edit to undo", "path");
  const { entry: { id }, record } = last;
  if (!record) throw damaged(id, snapshots);
  if (!record.isPlanned) {
    const folders = new Set(record.files.map(({ path }) => splitPath(path)[0]));
    clearFolders(settings.root, { folders: [...folders], created: [] });
  }
  const files = record.isPlanned ? record.files : [];
  const targets = yield* editing.open(
    files.map(({ path, isLink }) => ({ path, isLink, mayBeMissing: true, isAnySize: true })),
  );
  if (lastEditIn(snapshots.entries().filter((each) => each.state() !== "running"))?.entry.id !== id) {
    throw new DowseError("ESTALE", "another request has just made or undone an edit, so nothing was written");
  }
  const digests: (string | undefined)[] = [];
  for (const { before } of targets) {
    digests.push(before && digestOf(before));
    yield;
  }
  // If another name still has the old contents, as after a move, the file is linked to it again.
  const sources = new Map(files.map(({ inode }, at) => [`${inode}:${digests[at]}`, targets[at]]));
  const changed = new NameList();
  const plans: Plan[] = [];
  for (const [at, file] of files.entries()) {
    // A new folder that was named in two cases is listed in one. Any other difference is a link that was not there.
    const isSamePlace = caseless(targets[at].real) === caseless(file.path);
    if (isSamePlace && digests[at] === file.after) {
      const plan = planRestore(file, targets[at]);
      if (file.before && !plan.after) throw damaged(id, snapshots);
      plans.push({ ...plan, source: file.inode ? sources.get(`${file.inode}:${file.before?.digest}`) : undefined });
    } else if (!isSamePlace || digests[at] !== file.before?.digest) changed.add(targets[at].shown);
    yield;
  }
  if (changed.count > 0) {
    const message =
      `${changed} changed since the last edit, so nothing was written; a rollback with a path undoes one file`;
    throw new DowseError("ESTALE", message);
  }
  const made = (record.removedFolders ?? []).filter(({ path }) => path.startsWith(settings.root))
    .map(({ path, ...access }) => ({ real: `${path}/`, shown: `${path.slice(settings.root.length)}/`, access }));
  const folderRows = summarizeFolders(made, plans, files);
  const addSummary = (page: Page): [] => {
    for (const row of folderRows) page.add([row]);
    return [];
  };
  const report = yield* reportOf(plans, editing, { mayAbridge: true, addSummary });
  const head = plans.length + made.length > 0
    ? `undid the last edit, of ${counted(plans.length, "file")}`
    : "the last edit had left no change to undo; a further rollback would undo the one before it";
  const folders = record.folders.filter((folder) => folder.startsWith(settings.root));
  const rows = [head, ...report.rows];
  return { plans, folders: { made, removed: [] }, report: { ...report, rows }, undoing: { id, folders } };
}

/** Returns a row for each outermost folder that comes back, and marks the plans that those rows stand for. */
function summarizeFolders(folders: Place[], plans: Plan[], files: EditedFile[]): string[] {
  const restored = new Set(folders.map(({ real }) => real));
  const topOf = (path: string): string | undefined => foldersOf(path).find((folder) => restored.has(folder));
  const inodes = new Set(files.flatMap(({ path, inode }) => inode && topOf(path) ? inode : []));
  const moved = new Set(files.flatMap(({ path, inode, before }) => inode && !before && inodes.has(inode) ? path : []));
  for (const plan of plans) plan.isImplied = topOf(plan.real) !== undefined || moved.has(plan.real);
  const byTop = groupedBy(plans, ({ real }) => topOf(real));
  return folders.filter(({ real }) => topOf(real) === real)
    .map(({ real, shown }) => `${printable(shown)} is restored (${counted(byTop.get(real)?.length ?? 0, "file")})`);
}

/** The plan's `after` is also undefined if the stored version is damaged. */
function planRestore({ before, inode }: EditedFile, target: LockedFile): Plan {
  // Names that were deleted together come back as one file.
  return { ...target, after: before?.read(), access: before, inode: target.inode ?? (inode && `was ${inode}`) };
}

function* planForFile({ path, file_hash }: RollbackRequest, editing: Editing): Steps<Planned> {
  const { snapshots } = editing;
  const { real } = yield* editing.locate({ path, mayBeMissing: true });
  // A missing file can be restored only if some version of it is stored.
  const [target] = yield* editing.open([{ path, mayBeMissing: snapshots.changesTo(real).length > 0 }]);
  // A link comes back only with its whole edit.
  const changes = snapshots.changesTo(real).filter(({ isLink }) => !isLink);
  const plan = file_hash === undefined
    ? planUndoLast(target, changes)
    : planRestoreTag(tagIn(file_hash), target, changes, snapshots);
  const replaced = target.before && !isSame(target.before, plan.after) && tagOfBytes(target.before);
  const plans = [{
    ...plan,
    // A file that is gone comes back with the access that it was last known to have.
    access: changes.find(({ before }) => before?.mode !== undefined)?.before,
    remarks: [...replaced ? [`what it replaced is kept as #${replaced}`] : [], ...plan.remarks ?? []],
  }];
  return { plans, report: yield* reportOf(plans, editing), undoing: plan.undoes && {} };
}

function planUndoLast(target: LockedFile, changes: PastChange[]): Plan {
  const name = excerpt(target.shown, 300);
  const last = changes.find(({ isPending }) => isPending);
  if (!last) throw badInput(`${name} has no edit to undo${restorableTags(changes, target)}`, "path");
  if (!last.before) {
    const message = "was made by its last edit: a rollback with no path undoes that edit, or edit can delete the file";
    throw badInput(`${name} ${message}`, "path");
  }
  const plan = { ...planRestore(last, target), undoes: [last.id] };
  if (!plan.after) {
    throw new DowseError(
      "ESOURCE",
      `what ${name} held before its last edit is damaged${restorableTags(changes, target)}`,
    );
  }
  const now = target.before && digestOf(target.before);
  if (now === last.before.digest) return { ...plan, remarks: ["a further rollback would undo the edit before"] };
  if (last.isAfterUnknown || now === last.after) return plan;
  const tag = tagOfBytes(plan.after);
  const message = `${name} has changed since its last edit here, so nothing was written; to discard that change too, ` +
    (tag ? `send file_hash ${tag}` : "move the file away first");
  throw new DowseError("ESTALE", message, "path");
}

/** Going back undoes the later edits too. Going to any other version is an edit, which can be undone in turn. */
function planRestoreTag(tag: string, target: LockedFile, changes: PastChange[], snapshots: Snapshots): Plan {
  const now = target.before && digestOf(target.before);
  const tagged = changes.filter((change) => tagBefore(change) === tag && change.before?.digest !== now);
  if (tagged.length === 0) {
    const after = [snapshots.anchored(target.real, tag), target.before].find((each) =>
      each && tagOfBytes(each) === tag
    );
    if (after) return { ...target, after };
    throw badInput(
      `${excerpt(target.shown, 300)} has no snapshot #${tag}${restorableTags(changes, target)}`,
      "file_hash",
    );
  }
  const twins = new Set(tagged.map(({ before }) => before?.digest));
  const remarks = twins.size > 1 ? [`${twins.size} versions have that tag: this is the latest`] : [];
  const later = changes.slice(0, changes.indexOf(tagged[0]) + 1).filter(({ isPending }) => isPending);
  // Contents without a tag could never be asked for again, unless replacing them is recorded as an edit.
  const goesBack = tagged[0].isPending && (!target.before || tagOfBytes(target.before) !== undefined);
  return { ...planRestore(tagged[0], target), remarks, undoes: goesBack ? later.map(({ id }) => id) : undefined };
}

function restorableTags(changes: PastChange[], { before }: LockedFile): string {
  const now = before && digestOf(before);
  const others = changes.filter((change) => change.before?.digest !== now);
  const tags = [...new Set(others.flatMap((change) => tagBefore(change) ?? []))].slice(0, MAX_OFFERED_TAGS);
  return tags.length > 0 ? `; these can be given as file_hash: ${tags.join(", ")}` : "";
}
