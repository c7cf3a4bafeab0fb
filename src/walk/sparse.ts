// The tracked files that a sparse checkout leaves off the disk, and that no listing therefore shows.
import { type Entry, entryOf, kindOfEntry, nameOfEntry } from "../fs/file_system.ts";
import { asFolder, splitPath } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import type { Folder, Folders } from "./folders.ts";
import { GitConfig } from "./git_config.ts";
import { gitSettingsOf, repositoryTop } from "./git_layout.ts";
import type { Place } from "./plan.ts";
import { trackedAtTop } from "./tracked.ts";

export interface AbsentEntry extends Place {
  entry: Entry;
}

/** The absent entries of a folder that the walk would have visited, or in which it would have visited a file. */
export function* absentEntries(folder: Folder, listing: Entry[], folders: Folders): Steps<AbsentEntry[]> {
  const { real, shown, tracked: { sparse } } = folder;
  if (sparse?.isCollapsed) {
    return [{ real, shown: shown || "./", entry: entryOf(splitPath(real.slice(0, -1))[1], "folder") }];
  }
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

/** Whether a sparse checkout leaves out the path that goes on by `names` from a real folder, or a folder above it. */
export function isLeftOutOfCheckout(folder: string, names: string[]): boolean {
  const top = repositoryTop(asFolder(folder));
  if (top === undefined) return false;
  const above = [...asFolder(folder).slice(top.length).split("/").slice(0, -1), ...names.slice(0, -1)];
  const atTop = trackedAtTop(gitSettingsOf(top, new GitConfig()));
  const { sparse } = above.reduce((tracked, name) => tracked.into(name), atTop);
  if (!sparse) return false;
  return sparse.isCollapsed || sparse.absentFrom([]).some((entry) => nameOfEntry(entry) === names.at(-1));
}
