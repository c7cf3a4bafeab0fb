// The paths of a request, and what "no changes" would pass over in them.
import { asFolder } from "../../fs/path.ts";
import type { Repository, WorkingTree } from "../../sources/git/repository.ts";
import type { Context } from "../../toolkit/context.ts";
import { ItemErrors } from "../../toolkit/named_paths.ts";
import { hintNotice, notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { NameList } from "../../util/strings.ts";
import type { ChangedFile } from "./files.ts";

export interface Scope {
  /** From the root, which is the empty path. There is at least one. */
  paths: string[];
  repository: Repository;
  before: Context;
  after: Context;
  /** Undefined if two revisions are compared. */
  workingTree: WorkingTree | undefined;
}

/** Whether `path` is `top` or lies in it. git may store a name in another normal form than the disk lists. */
export function isAtOrIn(path: string, top: string): boolean {
  return top === "" || asFolder(path).normalize().startsWith(asFolder(top).normalize());
}

/** Notices of the paths and changes that are not compared. Throws if no path exists on either side. */
export async function noticesOfScope(scope: Scope, files: ChangedFile[]): Promise<Notice[]> {
  const { paths, repository, before, after, workingTree } = scope;
  const changed = new Set(files.flatMap((file) => [file.before?.path ?? [], file.after?.path ?? []].flat()));
  const idle = paths.filter((top) => ![...changed].some((path) => isAtOrIn(path, top)));
  const errors = new ItemErrors();
  for (const path of idle) {
    await errors.attempt(
      after.files.locate(path || ".").catch(async (error) => {
        if (error.code === "ENOENT") await before.files.locate(path).catch(() => Promise.reject(error));
      }),
    );
  }
  if (errors.notices.length === paths.length) errors.throwAny();
  const notices = errors.notices;
  if (!workingTree) return notices;
  const skip = (words: string, names: string[]): void => {
    if (names.length > 0) notices.push(notice("skipped", `${words} ${NameList.of(names)}`));
  };
  const { staged, submodules } = workingTree;
  const isWanted = (path: string): boolean => paths.some((top) => isAtOrIn(path, top));
  const holders = submodules.filter((folder) => idle.some((path) => isAtOrIn(path, folder)));
  const inside = (path: string): boolean => holders.some((folder) => isAtOrIn(path, folder));
  const outside = idle.filter((path) => !inside(path));
  skip("git ignores", outside.length > 0 ? await repository.ignored(outside) : []);
  skip("the files of another repository are not compared:", holders);
  skip("staged, but undone on the disk:", staged.filter((path) => isWanted(path) && !changed.has(path)));
  if (submodules.some((folder) => isWanted(folder) && !holders.includes(folder))) {
    notices.push(hintNotice("uncommitted work inside submodules is not compared"));
  }
  return notices;
}
