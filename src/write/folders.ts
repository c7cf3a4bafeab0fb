// Lists all that a folder holds, for an edit that moves or deletes it.
import { type Access, accessToRestore, disk } from "../fs/disk.ts";
import { nameOfEntry } from "../fs/file_system.ts";
import { COPIES_FOLDER, workFileOf } from "../fs/own_files.ts";
import { caseless } from "../fs/path.ts";
import { cannotRead } from "../toolkit/file_access.ts";
import { badInput, DowseError } from "../util/errors.ts";
import type { Steps } from "../util/steps.ts";
import { excerpt, sortByCodePoint } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";
import { checkLimits } from "./editing.ts";
import { IN_GIT } from "./hard_links.ts";

/** Names are paths from the listed folder. */
export interface FolderContents {
  files: { name: string; isLink: boolean }[];
  /** Outermost first, each ending in `/`. The first is the folder itself, whose name is empty. */
  folders: { name: string; access: Access }[];
}

/** Hidden and ignored files count, and links are not followed. Throws as soon as it is too much for one edit. */
export function* contentsOfFolder(top: Place): Steps<FolderContents> {
  const files: FolderContents["files"] = [];
  const folders = [{ name: "", access: reading(top, "", accessToRestore) }];
  const refusal = (name: string, why: string): string =>
    `${excerpt(top.shown, 300)} is neither moved nor deleted, since it holds ${excerpt(name, 300)}, which ${why}`;
  let bytes = 0;
  for (const { name: folder } of folders) {
    const entries = reading(top, folder, disk.list).filter((entry) => !workFileOf(entry));
    for (const own of sortByCodePoint(entries.map(nameOfEntry))) {
      const name = folder + own;
      if (IN_GIT.test(caseless(own))) throw new DowseError("EDENIED", refusal(name, "belongs to git"), "path");
      if (own === COPIES_FOLDER) throw new DowseError("EDENIED", refusal(name, "is dowse's state"), "path");
      const stat = reading(top, name, disk.stat);
      if (!stat) throw badInput(refusal(name, "has just gone, or has a name that is not UTF-8"), "path");
      if (stat.kind === "folder") folders.push({ name: `${name}/`, access: reading(top, name, accessToRestore) });
      else if (stat.kind === "file" || stat.kind === "link") {
        files.push({ name, isLink: stat.kind === "link" });
        bytes += stat.size;
      } else throw badInput(refusal(name, "is a pipe, socket or device"), "path");
      checkLimits({ files: Math.max(files.length, folders.length), bytes });
      yield;
    }
  }
  return { files, folders };
}

function reading<Result>({ real, shown }: Place, name: string, read: (path: string) => Result): Result {
  try {
    return read(real + name);
  } catch (error) {
    throw cannotRead({ real, shown: shown + name }, error);
  }
}
