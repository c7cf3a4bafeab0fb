// Plans an edit: tasks.ts reads its targets, ops.ts and old_text.ts apply them, rebase.ts moves ops with an older tag,
// and clipped.ts refuses clipped rows. folders.ts expands a folder into its files, imports.ts follows what is moved or
// deleted into other files, and import_rows.ts reports that. write/ does the writing.
import { digestOf } from "../../platform/hash.ts";
import { tagBefore } from "../../state/history.ts";
import type { Step } from "../../state/line_history.ts";
import { tagIn } from "../../state/tag.ts";
import type { Context, Settings } from "../../toolkit/context.ts";
import { BASE64_MARK, isNotebook } from "../../toolkit/notebook.ts";
import { styleOf } from "../../toolkit/style.ts";
import { encodeUtf8, equalBytes } from "../../util/bytes.ts";
import { contentOf } from "../../util/encoding.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { type Steps, wait } from "../../util/steps.ts";
import { countChars, excerpt, splitLines } from "../../util/strings.ts";
import { Editing, type Planned } from "../../write/editing.ts";
import { checkIsNew, type EditAnswer, type LockedFile, planOf, plansOfMove, textOf } from "../../write/plan.ts";
import { reportOf, type ReportOptions } from "../../write/report.ts";
import { syntaxNotices } from "../../write/syntax_check.ts";
import { findClippedRow } from "./clipped.ts";
import { expandFolders } from "./folders.ts";
import type { Change } from "./imports.ts";
import { withPairsReplaced } from "./old_text.ts";
import { applyOps, type Op } from "./ops.ts";
import { hunksOf, movedByDiff, movedPast } from "./rebase.ts";
import { type AnyChange, isRemoval, type Task, tasksOf, withPathInErrors } from "./tasks.ts";
import { type StaleFile, staleReportOf } from "./text.ts";

type Present = LockedFile & { before: Uint8Array };

/** What planning learns besides the plans. */
interface Outcome {
  /** The lines that ops changed, by the file's real path. */
  steps: Map<string, Step>;
  /** A move left imports that need a change. */
  isUnfinished: boolean;
}

export async function edit(request: AnyChange, context: Context): Promise<EditAnswer> {
  const editing = new Editing("edit", context, { dryRun: request.dry_run });
  const outcome: Outcome = { steps: new Map(), isUnfinished: false };
  const answer = await editing.run(planEdit(request, editing, outcome));
  if (!editing.isDryRun && answer.status === "ok") {
    outcome.steps.forEach((step, path) => editing.snapshots.lines.note(path, step));
  }
  return outcome.isUnfinished ? { ...answer, complete: false } : answer;
}

function* planEdit(request: AnyChange, editing: Editing, outcome: Outcome): Steps<Planned> {
  const { settings, deadline } = editing.context;
  const { tasks, removals, folders, rows } = yield* expandFolders(yield* tasksOf(request, editing), editing);
  const moves = tasks.filter(({ moveTo }) => moveTo !== undefined);
  const files = yield* editing.open([
    ...tasks.map((task) => ({
      path: task.path,
      isLink: task.isLink,
      mayBeMissing: task.kind === "create",
      willBeRemoved: isRemoval(task),
      isAnySize: task.kind === "keep" || task.kind === "delete",
    })),
    ...moves.map(({ moveTo = "", isLink }) => ({ path: moveTo, field: "move_to", isLink, mayBeMissing: true })),
  ]);
  const places = new Map(moves.map((task, at) => [task, files[tasks.length + at]]));
  [...files.filter((_, at) => tasks[at]?.kind === "create"), ...places.values()].forEach(checkIsNew);
  yield* checkTags(tasks, files, editing, request.rebase ?? styleOf(settings).defaults.rebase);
  const changes: Change[] = [];
  for (const [at, task] of tasks.entries()) {
    const file = files[at];
    const after = yield* withPathInErrors(file.shown, afterOf(task, file, settings));
    changes.push({ file, place: places.get(task), after, isImplied: task.isInFolder });
    if (task.kind === "ops" && file.before && after && !places.has(task)) {
      const lineCount = splitLines(contentOf(file.before).text).length;
      const digests = { before: digestOf(file.before), after: digestOf(after) };
      outcome.steps.set(file.real, { ...digests, lineCount, hunks: hunksOf(task.ops, lineCount) });
    }
  }
  let addSummary: ReportOptions["addSummary"];
  if (removals.length > 0) {
    // Most edits move nothing, and never load the graph.
    const [{ followRemovals }, text] = yield* wait(Promise.all([import("./imports.ts"), import("./import_rows.ts")]));
    const followed = yield* followRemovals(removals, changes, editing);
    outcome.isUnfinished = text.isUnfinished(followed);
    addSummary = (page) => {
      for (const row of rows) page.add([row]);
      return text.addImportRows(followed, page);
    };
  }
  const plans = changes.flatMap(({ file, place, after, isImplied }) =>
    (place && after ? plansOfMove(file, place, after) : [planOf(file, after)]).map((plan) => ({ ...plan, isImplied }))
  );
  const report = yield* reportOf(plans, editing, { addSummary });
  report.notices.push(...yield* wait(syntaxNotices(plans, deadline)));
  return { plans, folders, report };
}

function* afterOf(task: Task, file: LockedFile, { maxReadBytes }: Settings): Steps<Uint8Array | undefined> {
  if (task.kind === "delete") return undefined;
  if (task.kind === "keep") return file.before;
  if (task.kind === "create") return encodeUtf8(task.text);
  const { text, lead } = textOf(file);
  const added = task.kind === "ops" ? task.ops.flatMap(({ body }) => body) : task.pairs.map(([, fresh]) => fresh);
  if (isNotebook(file.real)) checkNoBase64Mark(text, added);
  if (task.kind === "ops") return encodeUtf8(lead + (yield* editedText(text, task.ops, maxReadBytes)));
  return encodeUtf8(lead + (yield* withPairsReplaced(file, text, task.pairs)));
}

/** Refuses the edit unless every file is as it was when its tag was given out, or its ops can be moved. */
function* checkTags(tasks: Task[], files: LockedFile[], editing: Editing, rebases: boolean): Steps {
  const stale: (Present & StaleFile)[] = [];
  for (const [at, task] of tasks.entries()) {
    const { before, ...file } = files[at];
    // A change by old text needs no current tag: finding the text proves that it still applies.
    if (task.tag === undefined || !before || (rebases && task.kind === "text")) continue;
    const sentTag = tagIn(task.tag);
    const anchor = yield* editing.anchorOf(file, before);
    if (!anchor && (task.kind === "keep" || task.kind === "delete")) {
      throw badInput(`${excerpt(file.shown, 300)} is binary or too large to have a tag: leave file_hash out`, "path");
    }
    if (!anchor) {
      throw badInput(`${excerpt(file.shown, 300)} cannot be edited: only UTF-8 text of 512 KiB or less can`, "path");
    }
    const { snapshots } = editing;
    const seen = snapshots.anchored(file.real, sentTag);
    if (anchor.file_hash === sentTag && (!seen || equalBytes(seen, before))) continue;
    const ops = task.kind === "ops" ? task.ops : [];
    const older = rebases && ops.length > 0 &&
      (seen ?? snapshots.changesTo(file.real).find((change) => tagBefore(change) === sentTag)?.before?.read());
    const moved = older && rebased(ops, older, { ...file, before }, editing);
    if (moved && task.kind === "ops") task.ops = moved;
    else stale.push({ ...file, before, ops, sentTag, anchor });
  }
  if (stale.length === 0) return;
  const { message, listed } = yield* staleReportOf(stale, editing.context.settings.maxBytes);
  // A file that the message leaves out has not been seen as it is now.
  yield* wait(editing.noteAnchors(stale.slice(0, listed).map((file) => [file, file.before])));
  throw new DowseError("ESTALE", message, "file_hash");
}

function rebased(ops: Op[], older: Uint8Array, { real, before }: Present, { snapshots }: Editing): Op[] | undefined {
  const { text } = contentOf(older);
  const lineCount = splitLines(text).length;
  if (ops.some(({ last }) => last > lineCount)) return undefined;
  const steps = snapshots.lines.between(real, digestOf(older), digestOf(before));
  if (!steps) return movedByDiff(ops, text, contentOf(before).text);
  return steps.reduce<Op[] | undefined>((moved, step) => moved && movedPast(moved, step.hunks, step.lineCount), ops);
}

/** Refuses the placeholder that `read` shows for base64 data, which would overwrite the data. */
function checkNoBase64Mark(text: string, added: string[]): void {
  const mark = added.map((row) => BASE64_MARK.exec(row)?.[0]).find((mark) =>
    mark !== undefined && !text.includes(mark)
  );
  if (!mark) return;
  const message = `this sends back ${mark}, a placeholder for the data, so nothing was written. Leave that line out`;
  throw badInput(message, "ops");
}

function* editedText(text: string, ops: Op[], maxReadBytes: number): Steps<string> {
  const edited = yield* applyOps(text, ops);
  const clipped = yield* findClippedRow(text, ops, maxReadBytes);
  if (!clipped) return edited;
  const message = `"${clipped.op.spelled}" sends back a row that was clipped at its …, which would cut line ` +
    `${clipped.line} (${countChars(clipped.text)} characters) short, so nothing was written. ` +
    `Read the line with line_range "${clipped.line}" and send it whole; to shorten it on purpose, leave the … out`;
  throw badInput(message, "ops");
}
