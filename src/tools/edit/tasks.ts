// Reads the targets of an edit as one task for each file.
import { badInput, DowseError } from "../../util/errors.ts";
import type { Steps } from "../../util/steps.ts";
import { excerpt } from "../../util/strings.ts";
import type { Editing } from "../../write/editing.ts";
import { checkIsText } from "../../write/plan.ts";
import { type Op, parseOps } from "./ops.ts";
import type { ChangeRequest, CreateTarget, EditTarget, TextTarget } from "./types.ts";

const FORMS = "give ops with file_hash, or old with new, or create, or delete; move_to goes alone or with ops or old";

/** A target as a request may hold it, before it is known to be of one kind. */
type AnyTarget =
  & Partial<EditTarget & CreateTarget & TextTarget>
  & { path: string; delete?: boolean; move_to?: string; imports?: boolean };

export type AnyChange = Omit<ChangeRequest, "targets"> & { targets: AnyTarget[] };

export type Task =
  & {
    path: string;
    tag?: string;
    moveTo?: string;
    /** False leaves the imports of a file that moves. */
    imports?: boolean;
    /** It comes of a target for a folder. */
    isInFolder?: boolean;
    isLink?: boolean;
  }
  & (
    | { kind: "ops"; ops: Op[] }
    | { kind: "text"; pairs: [oldText: string, newText: string][] }
    | { kind: "create"; text: string }
    | { kind: "keep" }
    | { kind: "delete" }
  );

export function isRemoval({ kind, moveTo }: Task): boolean {
  return kind === "delete" || moveTo !== undefined;
}

/** Several `old` for one file are applied in turn, and a target that only moves a file joins one that changes it. */
export function* tasksOf({ targets, imports }: AnyChange, editing: Editing): Steps<Task[]> {
  const tasks: Task[] = [];
  const byFile = new Map<string, number>();
  const hasMoves = targets.some(({ move_to }) => move_to);
  const oldPathOf = originsIn(targets, editing);
  for (const [at, target] of targets.entries()) {
    const task = { ...yield* taskOf(target, `targets[${at}]`), imports: target.imports ?? imports };
    if ((task.kind === "ops" || task.kind === "text") && !isRemoval(task)) task.path = yield* oldPathOf(task.path);
    if (task.kind === "text" || (hasMoves && (task.kind === "ops" || task.kind === "keep"))) {
      const { real } = yield* editing.locate({ path: task.path, willBeRemoved: isRemoval(task) });
      const earlier = byFile.get(real) ?? tasks.length;
      const joint = tasks[earlier] && joined(tasks[earlier], task);
      byFile.set(real, earlier);
      if (joint) {
        tasks[earlier] = joint;
        continue;
      }
    }
    tasks.push(task);
  }
  return tasks;
}

/** Maps a path that a move makes to the file's present one, so that a change may name the file by either. */
function originsIn(targets: AnyTarget[], editing: Editing): (path: string) => Steps<string> {
  const keyOf = (path: string): string => editing.context.files.absolutePathOf(path).replace(/\/$/, "");
  const origins = new Map(targets.flatMap(({ path, move_to }) => move_to ? [[keyOf(move_to), path]] : []));
  return function* (path) {
    const key = origins.size > 0 ? keyOf(path) : "";
    for (let end = key.length; end > 0; end = key.lastIndexOf("/", end - 1)) {
      const origin = origins.get(key.slice(0, end));
      if (origin === undefined) continue;
      const isTaken = editing.exists(yield* editing.locate({ path, mayBeMissing: true }));
      return isTaken ? path : origin.replace(/\/+$/, "") + key.slice(end);
    }
    return path;
  };
}

/** Returns undefined if two tasks for one file conflict. */
function joined(first: Task, second: Task): Task | undefined {
  if (first.moveTo !== undefined && second.moveTo !== undefined && first.moveTo !== second.moveTo) return undefined;
  const { path, moveTo, imports } = second.moveTo === undefined ? first : second;
  const move = { path, moveTo, imports, tag: first.tag ?? second.tag };
  if (first.kind === "text" && second.kind === "text") {
    first.pairs.push(...second.pairs);
    return { ...first, ...move };
  }
  if (first.tag !== undefined && second.tag !== undefined && first.tag !== second.tag) return undefined;
  return first.kind === "keep" ? { ...second, ...move } : second.kind === "keep" ? { ...first, ...move } : undefined;
}

function* taskOf(target: AnyTarget, place: string): Steps<Task> {
  const { path, ops = [], create, old, new: fresh } = target;
  const [tag, moveTo] = [target.file_hash || undefined, target.move_to || undefined];
  const script = [ops].flat().join("\n");
  // Some models fill in every field, so an empty one counts only where nothing else is asked.
  const asked = { ops: script, delete: target.delete, old: old || fresh, create };
  const kinds = Object.entries(asked).flatMap(([kind, value]) => value ? kind : []);
  if (moveTo && kinds[0] !== "ops" && kinds[0] !== "old") kinds.push("move_to");
  if (kinds.length > 1) throw badInput(`${place} has both ${kinds[0]} and ${kinds[1]}: ${FORMS}`, "targets");
  const kind = kinds[0] ?? (create !== undefined ? "create" : target.ops !== undefined ? "ops" : undefined);
  const needed = (field: string): DowseError =>
    badInput(`an edit request needs the field ${place}.${field}`, "targets");
  if (kind === undefined) throw badInput(`${place} asks for nothing: ${FORMS}`, "targets");
  if (kind === "create") return { kind, path, text: checkIsText(create ?? "", "create") };
  if (kind === "old") {
    if (!old) {
      throw badInput(`${place}.old is empty: give the text to replace, or use create for a new file`, "targets");
    }
    if (fresh === undefined) throw needed("new");
    return { kind: "text", path, tag, moveTo, pairs: [[checkIsText(old, "old"), checkIsText(fresh, "new")]] };
  }
  if (kind !== "ops") return { kind: moveTo ? "keep" : "delete", path, tag, moveTo };
  const parsed = yield* withPathInErrors(path, parseOps(script));
  // Only line numbers depend on the version.
  if (tag === undefined && parsed.some(({ first }) => first > 0)) throw needed("file_hash");
  return { kind, path, tag, moveTo, ops: parsed };
}

export function* withPathInErrors<Result>(path: string, steps: Steps<Result>): Steps<Result> {
  try {
    return yield* steps;
  } catch (error) {
    if (!(error instanceof DowseError) || error.field === "path") throw error;
    throw badInput(`${excerpt(path, 300)}: ${error.message}`, error.field);
  }
}
