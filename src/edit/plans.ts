// What a file is to hold after an edit or a rollback.
import { base64MarkIn, isNotebook } from "../answer/notebook.ts";
import { MAX_READ_BYTES } from "../answer/spill.ts";
import { findClippedRow } from "./clipped.ts";
import { applyOps, type Op, parseOps } from "./ops.ts";
import { type Snapshot, withoutDamaged } from "../state/snapshot.ts";
import { tagOf } from "../state/tag.ts";
import { encodeUtf8, fromBase64, toBase64 } from "../util/bytes.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { isBinary } from "../scan/binary.ts";
import { contentOf } from "../util/encoding.ts";
import { type Steps, wait } from "../util/steps.ts";
import { countChars, excerpt } from "../util/strings.ts";
import type { Context, Settings } from "../request/context.ts";
import { type StaleFile, staleReportOf } from "./report.ts";
import type { EditAnswer, EditRequest, EditTarget, RollbackRequest } from "./wire.ts";
import { Editing, type Plan, type Target } from "./editing.ts";

/** A file, and what the request says of it. */
interface Edited extends Target {
  ops: Op[];
  sentTag: string;
}

export function edit({ targets, dry_run: dryRun }: EditRequest, context: Context): Promise<EditAnswer> {
  const editing = new Editing(context, { dryRun });
  return editing.run("edit", planEdit(targets, editing, context.settings));
}

export function rollback(request: RollbackRequest, context: Context): Promise<EditAnswer> {
  const editing = new Editing(context);
  return editing.run("rollback", planRollback(request, editing));
}

function* planEdit(targets: EditTarget[], editing: Editing, { maxBytes, maxReadBytes }: Settings): Steps<Plan[]> {
  const parsed: Op[][] = [];
  for (const { path, ops } of targets) parsed.push(yield* about(path, parseOps([ops].flat().join("\n"))));
  const opened = yield* editing.open(targets.map(({ path }) => path));
  const files = opened.map((file, at): Edited => ({ ...file, ops: parsed[at], sentTag: tagIn(targets[at].file_hash) }));
  yield* checkTags(files, editing, maxBytes);
  const plans: Plan[] = [];
  for (const { real, shown, before, ops, sentTag } of files) {
    const { text, lead } = contentOf(before);
    if (isNotebook(real)) checkNoBase64Mark(shown, text, ops);
    const after = encodeUtf8(lead + (yield* about(shown, editedText(text, ops, maxReadBytes))));
    if (after.length > MAX_READ_BYTES) throw badInput(`${excerpt(shown, 300)} would be over 10 MiB`, "ops");
    const history = (): Snapshot[] => [
      ...editing.snapshots.undo.historyOf(real),
      { tag: sentTag, base64: toBase64(before), isUndo: true },
    ];
    plans.push({ real, shown, before, after, history });
  }
  return plans;
}

/** Refuses the edit unless every file is as it was when its tag was given out. */
function* checkTags(files: Edited[], editing: Editing, maxBytes: number): Steps {
  const stale: (Edited & StaleFile)[] = [];
  for (const file of files) {
    const { real, shown, before, sentTag } = file;
    const anchor = yield* editing.anchorOf(file, before);
    if (!anchor || isBinary(real, before)) {
      throw badInput(`${excerpt(shown, 300)} cannot be edited: only UTF-8 text of 512 KiB or less can`, "path");
    }
    const seen = editing.snapshots.anchorsOf(real).find(({ tag }) => tag === sentTag);
    const isCurrent = anchor.file_hash === sentTag && (!seen || seen.base64 === toBase64(before));
    if (!isCurrent) stale.push({ ...file, anchor });
  }
  if (stale.length === 0) return;
  const { message, listed } = yield* staleReportOf(stale, maxBytes);
  // A file that the message leaves out has not been seen as it is now.
  yield* wait(editing.noteAnchors(stale.slice(0, listed), ({ before }) => before));
  throw new DowseError("ESTALE", message, "file_hash");
}

/** A row of `read` that gives the size of some data would, written back, take the place of the data. */
function checkNoBase64Mark(shown: string, text: string, ops: Op[]): void {
  for (const { body, spelled } of ops) {
    const mark = body.map(base64MarkIn).find((mark) => mark !== undefined && !text.includes(mark));
    if (!mark) continue;
    const words = `"${spelled}" sends back ${mark}, which only stands for the data, so nothing was written. ` +
      "Leave that line out of the op";
    throw badInput(`${excerpt(shown, 300)}: ${words}`, "ops");
  }
}

function* editedText(text: string, ops: Op[], maxReadBytes: number): Steps<string> {
  const edited = yield* applyOps(text, ops);
  const clipped = yield* findClippedRow(text, ops, maxReadBytes);
  if (!clipped) return edited;
  const words = `"${clipped.op.spelled}" sends back a row that was clipped at its …, which would cut line ` +
    `${clipped.line} (${countChars(clipped.text)} characters) short, so nothing was written. ` +
    `Read the line with line_range "${clipped.line}" and send it whole; to shorten it on purpose, leave the … out`;
  throw badInput(words, "ops");
}

function* planRollback({ path, file_hash }: RollbackRequest, editing: Editing): Steps<Plan[]> {
  const { snapshots } = editing;
  const [target] = yield* editing.open([path]);
  const current = snapshotOf(target.before);
  const history = withoutDamaged(snapshots.undo.historyOf(target.real), matchesItsTag);
  const anchors = snapshots.anchorsOf(target.real).filter(matchesItsTag);
  const known = [...history.toReversed(), ...anchors].filter(({ base64 }) => base64 !== current.base64);
  const wanted = file_hash === undefined
    ? known.find(({ isUndo }) => isUndo)
    : [...known, current].find(({ tag }) => tag === tagIn(file_hash));
  if (!wanted) {
    const lack = file_hash === undefined ? "no edit to undo" : `no snapshot #${tagIn(file_hash)}`;
    const tags = [...new Set(known.flatMap(({ tag }) => tag ?? []))].join(", ");
    const advice = tags ? `; these can be given as file_hash: ${tags}` : "";
    const field = file_hash === undefined ? "path" : "file_hash";
    throw badInput(`${excerpt(target.shown, 300)} has ${lack}${advice}`, field);
  }
  // Going back undoes the later edits too. Going to any other version is an edit, which can be undone in turn.
  const undoneFrom = wanted.isUndo ? history.indexOf(wanted) : history.length;
  const twins = new Set(known.filter(({ tag }) => tag === wanted.tag).map(({ base64 }) => base64));
  const remarks = [
    ...current.tag ? [`what it replaced is kept as #${current.tag}`] : [],
    ...file_hash && twins.size > 1 ? [`${twins.size} versions have that tag: this is the latest`] : [],
  ];
  const kept = history.flatMap((each, at) =>
    each === wanted ? [] : { ...each, isUndo: each.isUndo && at < undoneFrom }
  );
  const after = fromBase64(wanted.base64);
  return [{ ...target, remarks, after, history: () => [...kept, { ...current, isUndo: !wanted.isUndo }] }];
}

function snapshotOf(bytes: Uint8Array): Snapshot {
  const { text, lead } = contentOf(bytes);
  return { tag: lead === undefined ? undefined : tagOf(text), base64: toBase64(bytes) };
}

/** The tag serves as a checksum of bytes that are about to be restored. */
function matchesItsTag(snapshot: Snapshot): snapshot is Snapshot {
  return snapshotOf(fromBase64(snapshot.base64)).tag === snapshot.tag;
}

function tagIn(spelled: string): string {
  return spelled.slice(-4).toUpperCase();
}

/** Says which target an error of its ops is about. */
function* about<Result>(path: string, steps: Steps<Result>): Steps<Result> {
  try {
    return yield* steps;
  } catch (error) {
    throw error instanceof DowseError ? badInput(`${excerpt(path, 300)}: ${error.message}`, error.field) : error;
  }
}
