// The tracked files that are not on the disk, and that no listing therefore shows: those that a sparse checkout leaves
// out, and those of a submodule that is not checked out.
import { entriesOf } from "../fs/disk.ts";
import { type Entry, entryOf, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import type { Folder, Folders } from "./folders.ts";
import { GitConfig } from "./git_config.ts";
import { gitSettingsOf, repositoryTop } from "./git_layout.ts";
import type { Place } from "./plan.ts";
import { type Tracked, trackedAtTop } from "./tracked.ts";

export interface AbsentEntry extends Place {
  entry: Entry;
}

export function wholeFolder({ real, shown }: Place): AbsentEntry {
  return { real, shown: shown || "./", entry: entryOf(splitPath(real.slice(0, -1))[1], "folder") };
}

/** The absent entries of a folder that the walk would have visited, or in which it would have visited a file. */
export function* absentEntries(folder: Folder, listing: Entry[], folders: Folders): Steps<AbsentEntry[]> {
  const { real, shown, tracked: { sparse } } = folder;
  if (sparse?.isCollapsed) return [wholeFolder(folder)];
  const absent: AbsentEntry[] = [];
  for (const entry of sparse?.absentFrom(listing) ?? []) {
    const path = kindOfEntry(entry) === "file" ? entry : `${nameOfEntry(entry)}/`;
    if (yield* isInScope(folder, entry, folders)) absent.push({ real: real + path, shown: shown + path, entry });
  }
  return absent;
}

function* isInScope(parent: Folder, entry: Entry, folders: Folders): Steps<boolean> {
  const kind = kindOfEntry(entry);
  if (kind === "link") return false;
  if (kind === "file") return folders.decideFile(parent, entry, false) === true;
  yield;
  const folder = yield* folders.child(parent, nameOfEntry(entry));
  if ("cause" in folder) return false;
  const { sparse } = folder.tracked;
  if (kind === "submodule" || sparse?.isCollapsed) return true;
  for (const inner of sparse?.absentFrom([]) ?? []) if (yield* isInScope(folder, inner, folders)) return true;
  return false;
}

/** Why the checkout lacks the path that goes on by `names` from a real folder. Returns undefined if git is no cause. */
export function whyNotCheckedOut(folder: string, names: string[]): string | undefined {
  const top = repositoryTop(folder);
  if (top === undefined) return undefined;
  const descend = (from: Tracked, names: string[]): Tracked => names.reduce((above, name) => above.into(name), from);
  const atTop = trackedAtTop(top, gitSettingsOf(top, new GitConfig()));
  const atFolder = descend(atTop, folder.slice(top.length).split("/").slice(0, -1));
  if (atFolder.isSubmodule && entriesOf(folder).length === 0) {
    return "its submodule is not checked out, which `git submodule update --init` does";
  }
  const { sparse } = descend(atFolder, names.slice(0, -1));
  const isLeftOut = sparse?.isCollapsed || sparse?.absentFrom([]).some((entry) => nameOfEntry(entry) === names.at(-1));
  return isLeftOut
    ? "this sparse checkout leaves out it or its folder, which `git sparse-checkout add` brings in"
    : undefined;
}
