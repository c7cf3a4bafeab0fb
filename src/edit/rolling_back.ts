// What files are to hold after a rollback: of one file, or of the whole of the last edit.
import { caseless } from "../fs/path.ts";
import { digestOf } from "../platform/hash.ts";
import type { Context, Settings } from "../request/context.ts";
import type { EditedFile, EditRecord } from "../state/edit_record.ts";
import { type Snapshot, withoutDamaged } from "../state/snapshot.ts";
import { snapshotOf, tagIn } from "../state/tag.ts";
import { fromBase64, toBase64 } from "../util/bytes.ts";
import { badInput, DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt, NameList } from "../util/strings.ts";
import { Editing, type Planned, type Target } from "./editing.ts";
import type { Plan } from "./plan.ts";
import { removeIfEmpty } from "./intent.ts";
import { reportOf } from "./report.ts";
import type { EditAnswer, RollbackRequest } from "./wire.ts";
import { isSame } from "./write.ts";

/** Of a whole rollback, under `lean`. */
const LISTED_FILES = 10;

export async function rollback({ path, file_hash }: Partial<RollbackRequest>, context: Context): Promise<EditAnswer> {
  const editing = new Editing("rollback", context);
  if (path !== undefined) return editing.run(planForFile({ path, file_hash }, editing, context.settings));
  if (file_hash !== undefined) throw badInput("file_hash needs the path of its file", "path");
  const { edits } = editing.snapshots;
  const id = edits.ids().at(-1);
  const record = id === undefined ? undefined : edits.get(id);
  if (id === undefined || !record) throw badInput("there is no edit to undo; a path may still have one", "path");
  const answer = await editing.run(planForEdit({ id, record }, editing, context.settings));
  if (answer.status !== "ok") return answer;
  const { real: root } = context.files.policy.root;
  removeIfEmpty(record.folders.filter((folder) => folder.startsWith(root)));
  edits.remove(id);
  return answer;
}

/** A file that is as it was is passed over: the edit was killed before it, or a rollback was. */
function* planForEdit(
  { id, record: { files: named } }: { id: string; record: EditRecord },
  editing: Editing,
  settings: Settings,
): Steps<Planned> {
  const targets = yield* editing.open(named.map(({ path }) => ({ path, mayBeMissing: true })));
  // The edit may have been under way in another process, which the locks have now waited for.
  const record = editing.snapshots.edits.get(id);
  if (!record) throw new DowseError("ESTALE", "another process has just undone the last edit, or given it up");
  // A new folder that was named in two cases is listed in one. Any other difference is a link that was not there.
  const byPath = new Map(
    named.flatMap(({ path }, at) => caseless(targets[at].real) === caseless(path) ? [[path, targets[at]]] : []),
  );
  const changed = new NameList();
  const plans: Plan[] = [];
  for (const file of record.isPlanned ? record.files : []) {
    const target = byPath.get(file.path);
    if (target && (target.before && digestOf(target.before)) === file.after) {
      plans.push(restoring(file, target, editing));
    } else if (!target || !isSame(target.before, file.before?.bytes)) changed.add(target?.shown ?? file.path);
    yield;
  }
  if (changed.count > 0) {
    const words =
      `${changed} changed since the last edit, so nothing was written; a rollback with a path undoes one file`;
    throw new DowseError("ESTALE", words);
  }
  const report = yield* reportOf(plans, editing, { ...settings, maxFiles: settings.lean ? LISTED_FILES : undefined });
  const head = plans.length > 0
    ? `undid the last edit, of ${counted(plans.length, "file")}`
    : "the last edit had left no change to undo; ask again for the one before it";
  return { plans, report: { ...report, rows: [head, ...report.rows] } };
}

function restoring({ before }: EditedFile, target: Target, { snapshots }: Editing): Plan {
  const after = before?.bytes;
  const history = (): Snapshot[] => {
    const known = snapshots.undo.historyOf(target.real);
    const base64 = after && toBase64(after);
    const undone = known.findLast((each) => each.isUndo && each.base64 === base64);
    return historyAfter(known, undone, target, false);
  };
  return { ...target, after, mode: before?.mode, history };
}

/** Going back undoes the later edits too. Going to any other version is an edit, which can be undone in turn. */
function historyAfter(
  history: Snapshot[],
  restored: Snapshot | undefined,
  target: Target,
  isEdit: boolean,
): Snapshot[] {
  const undoneFrom = restored?.isUndo ? history.indexOf(restored) : history.length;
  const kept = history.flatMap((each, at) =>
    each === restored ? [] : { ...each, isUndo: each.isUndo && at < undoneFrom }
  );
  return target.before ? [...kept, snapshotOf(target.before, isEdit)] : kept;
}

function* planForFile({ path, file_hash }: RollbackRequest, editing: Editing, settings: Settings): Steps<Planned> {
  const { snapshots } = editing;
  const { real } = yield* editing.locate({ path, mayBeMissing: true });
  // Only a file of which something is kept can be brought back.
  const [target] = yield* editing.open([{ path, mayBeMissing: snapshots.undo.historyOf(real).length > 0 }]);
  const current = target.before && { ...snapshotOf(target.before) };
  const history = withoutDamaged(snapshots.undo.historyOf(real), matchesItsTag);
  const anchors = snapshots.anchorsOf(real).filter(matchesItsTag);
  const known = [...history.toReversed(), ...anchors].filter(({ base64 }) => base64 !== current?.base64);
  const wanted = file_hash === undefined
    ? known.find(({ isUndo }) => isUndo)
    : [...known, ...current ? [current] : []].find(({ tag }) => tag === tagIn(file_hash));
  if (file_hash === undefined && isAsCreated(target, editing)) {
    // Its history, if it has one, is that of another file that had this name.
    const words = "was made by its last edit: a rollback with no path undoes that edit, or edit can delete the file";
    throw badInput(`${excerpt(target.shown, 300)} ${words}`, "path");
  }
  if (!wanted) {
    const lack = file_hash === undefined ? "no edit to undo" : `no snapshot #${tagIn(file_hash)}`;
    const tags = [...new Set(known.flatMap(({ tag }) => tag ?? []))].join(", ");
    const advice = tags ? `; these can be given as file_hash: ${tags}` : "";
    const field = file_hash === undefined ? "path" : "file_hash";
    throw badInput(`${excerpt(target.shown, 300)} has ${lack}${advice}`, field);
  }
  const twins = new Set(known.filter(({ tag }) => tag === wanted.tag).map(({ base64 }) => base64));
  const remarks = [
    ...current?.tag ? [`what it replaced is kept as #${current.tag}`] : [],
    ...file_hash && twins.size > 1 ? [`${twins.size} versions have that tag: this is the latest`] : [],
  ];
  const after = fromBase64(wanted.base64);
  const mode = current ? undefined : snapshots.edits.lastChangeOf(real)?.before?.mode;
  const plans = [{
    ...target,
    remarks,
    after,
    mode,
    history: () => historyAfter(history, wanted, target, !wanted.isUndo),
  }];
  return { plans, report: yield* reportOf(plans, editing, settings) };
}

function isAsCreated({ real, before }: Target, { snapshots }: Editing): boolean {
  const change = before && snapshots.edits.lastChangeOf(real);
  return change !== undefined && !change.before && change.after === (before && digestOf(before));
}

/** The tag serves as a checksum of bytes that are about to be restored. */
function matchesItsTag(snapshot: Snapshot): snapshot is Snapshot {
  return snapshotOf(fromBase64(snapshot.base64)).tag === snapshot.tag;
}
