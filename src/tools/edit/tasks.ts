// Reads the targets of an edit as one task for each file.
import { badInput, DowseError } from "../../util/errors.ts";
import type { Steps } from "../../util/steps.ts";
import { excerpt } from "../../util/strings.ts";
import type { Editing } from "../../write/editing.ts";
import { checkIsText } from "../../write/plan.ts";
import { type Op, parseOps } from "./ops.ts";
import type { ChangeRequest, CreateTarget, EditTarget, TextTarget } from "./types.ts";

const FORMS = "give file_hash with ops, delete or move_to; or old with new; or create";

/** A target as a request may hold it, before it is known to be of one kind. */
type AnyTarget =
  & Partial<EditTarget & CreateTarget & TextTarget>
  & { path: string; delete?: boolean; move_to?: string };

export type AnyChange = Omit<ChangeRequest, "targets"> & { targets: AnyTarget[] };

export type Task =
  & { path: string; tag?: string; moveTo?: string }
  & (
    | { kind: "ops"; ops: Op[] }
    | { kind: "text"; pairs: [oldText: string, newText: string][] }
    | { kind: "create"; text: string }
    | { kind: "delete" }
  );

/** Several `old` for one file are applied in turn. */
export function* tasksOf(targets: AnyTarget[], editing: Editing): Steps<Task[]> {
  const tasks: Task[] = [];
  const byFile = new Map<string, Task & { kind: "text" }>();
  for (const [at, target] of targets.entries()) {
    const task = yield* taskOf(target, `targets[${at}]`);
    if (task.kind === "text") {
      const { real } = yield* editing.locate(task);
      const earlier = byFile.get(real);
      earlier?.pairs.push(...task.pairs);
      if (earlier) continue;
      byFile.set(real, task);
    }
    tasks.push(task);
  }
  return tasks;
}

function* taskOf(target: AnyTarget, place: string): Steps<Task> {
  const { path, ops = [], create, move_to: moveTo, old, new: fresh } = target;
  const tag = target.file_hash || undefined;
  const script = [ops].flat().join("\n");
  // Some models fill in every field, so an empty one counts only where nothing else is asked.
  const asked = { ops: script, delete: target.delete, move_to: moveTo, old: old || fresh, create };
  const kinds = Object.entries(asked).flatMap(([kind, value]) => value ? kind : []);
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
    return { kind: "text", path, tag, pairs: [[checkIsText(old, "old"), checkIsText(fresh, "new")]] };
  }
  if (tag === undefined) throw needed("file_hash");
  if (kind === "ops") return { kind, path, tag, ops: yield* withPathInErrors(path, parseOps(script)) };
  return { kind: "delete", path, tag, moveTo: moveTo || undefined };
}

export function* withPathInErrors<Result>(path: string, steps: Steps<Result>): Steps<Result> {
  try {
    return yield* steps;
  } catch (error) {
    if (!(error instanceof DowseError) || error.field === "path") throw error;
    throw badInput(`${excerpt(path, 300)}: ${error.message}`, error.field);
  }
}
