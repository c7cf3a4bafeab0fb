// Turns a task that moves or deletes a folder into one for each file in it.
import { caseless, foldersOf, splitPath } from "../../fs/path.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import type { Steps } from "../../util/steps.ts";
import { counted, excerpt, printable } from "../../util/strings.ts";
import { isFolder, type Place } from "../../walk/plan.ts";
import { checkLimits, type Editing, respellingError } from "../../write/editing.ts";
import { contentsOfFolder } from "../../write/folders.ts";
import { existsAlready, type FolderPlan } from "../../write/plan.ts";
import { isRemoval, type Task } from "./tasks.ts";

/** A file or folder that a target moves or deletes. */
export interface Removal {
  task: Task;
  from: Place;
  /** Undefined if it is deleted. */
  to: Place | undefined;
}

export interface Expansion {
  /** Each is about one file. */
  tasks: Task[];
  removals: Removal[];
  folders: FolderPlan;
  /** A row of the answer for each folder. */
  rows: string[];
}

/** A target for a file or folder inside another target's folder takes precedence, so it can go elsewhere. */
export function* expandFolders(given: Task[], editing: Editing): Steps<Expansion> {
  const removals: Removal[] = [];
  for (const task of given.filter(isRemoval)) removals.push(yield* removalOf(task, editing));
  const ofFolders = removals.filter(({ from }) => isFolder(from));
  const expansion: Expansion = { tasks: given, removals, folders: { made: [], removed: [] }, rows: [] };
  if (ofFolders.length === 0) return expansion;

  const folderTasks = new Set(ofFolders.map(({ task }) => task));
  expansion.tasks = given.filter((task) => !folderTasks.has(task));
  const byFile = new Map<string, Task>();
  const created: Place[] = [];
  for (const task of expansion.tasks) {
    const place = yield* editing.locate({ path: task.path, mayBeMissing: task.kind === "create" });
    byFile.set(place.real, task);
    if (task.kind === "create") created.push(place);
  }
  checkNoClash(ofFolders, [...created, ...removals.flatMap(({ to }) => to ?? [])]);
  const takenFolders = new Set<string>();
  const rows = new Map<Removal, string>();
  for (const removal of ofFolders.toSorted((a, b) => b.from.real.length - a.from.real.length)) {
    const { task: { imports }, from, to } = removal;
    const { files, folders } = yield* contentsOfFolder(from);
    for (const { name, access } of folders.filter(({ name }) => !takenFolders.has(from.real + name))) {
      takenFolders.add(from.real + name);
      expansion.folders.removed.push({ ...inside(from, name), access });
      if (to) expansion.folders.made.push({ ...inside(to, name), access });
    }
    let count = 0;
    for (const { name, isLink } of files) {
      const moveTo = to && to.shown + name;
      const own = byFile.get(from.real + name);
      if (own && isRemoval(own)) continue;
      if (own && !to) throw badInput(`${excerpt(own.path, 300)} is changed in a folder that is deleted`, "targets");
      const task = own ?? { kind: to ? "keep" : "delete", path: from.shown + name, isLink, isInFolder: true };
      if (!own) expansion.tasks.push(task);
      byFile.set(from.real + name, Object.assign(task, { moveTo, imports }));
      count++;
    }
    checkLimits({ files: Math.max(expansion.tasks.length, takenFolders.size) });
    const what = to
      ? `${printable(to.shown)} is moved from ${printable(from.shown)}`
      : `${printable(from.shown)} is deleted`;
    rows.set(removal, `${what} (${counted(count, "file")})`);
  }
  return { ...expansion, rows: ofFolders.flatMap((removal) => rows.get(removal) ?? []) };
}

function inside({ real, shown }: Place, name: string): Place {
  return { real: real + name, shown: shown + name };
}

function* removalOf(task: Task, editing: Editing): Steps<Removal> {
  const from = yield* editing.locate({ path: task.path, willBeRemoved: true });
  const name = excerpt(from.shown || ".", 300);
  if (isFolder(from)) {
    if (from.real === editing.root) throw badInput("the workspace itself is neither moved nor deleted", "path");
    if (task.kind === "ops" || task.kind === "text") throw badInput(`path ${name} is a folder; give a file`, "path");
    if (task.tag !== undefined) throw badInput(`${name} is a folder, which has no tag: leave file_hash out`, "path");
    yield* editing.checkMayChange(from);
  }
  if (task.moveTo === undefined) return { task, from, to: undefined };
  const path = isFolder(from) ? task.moveTo.replace(/(?<=[^/])\/+$/, "") : task.moveTo;
  const to = yield* editing.locate({ path, field: "move_to", mayBeMissing: true });
  if (to.real === from.real) {
    throw respellingError(from, path) ?? badInput(`move_to names ${name} itself: give its new path`, "move_to");
  }
  if (isFolder(to)) {
    const whole = excerpt(to.shown + splitPath(from.shown.replace(/\/$/, ""))[1], 300);
    const message = `${excerpt(to.shown || ".", 300)} exists already, so nothing was written; ` +
      `move_to takes the whole new path, such as ${whole}`;
    throw new DowseError("ESTALE", message, "move_to");
  }
  if (!isFolder(from)) return { task, from, to };
  if (editing.exists(to)) throw existsAlready(to);
  yield* editing.checkMayChange(to);
  return { task, from, to: inside(to, "/") };
}

/** Refuses two targets for one folder, and anything new inside a folder that goes. */
function checkNoClash(ofFolders: Removal[], added: Place[]): void {
  const gone = new Map<string, Place>();
  const made = new Set<string>();
  for (const { from, to } of ofFolders) {
    const twice = gone.has(from.real) ? from : to && made.has(caseless(to.real)) && to;
    if (twice) throw badInput(`${excerpt(twice.shown, 300)} is named twice`, "targets");
    gone.set(from.real, from);
    if (to) made.add(caseless(to.real));
  }
  for (const { real, shown } of added) {
    const folder = foldersOf(real).map((each) => gone.get(each)).find(Boolean);
    if (!folder) continue;
    const message = `${excerpt(shown, 300)} lies inside ${excerpt(folder.shown, 300)}, which this edit takes away`;
    throw badInput(message, "targets");
  }
}
