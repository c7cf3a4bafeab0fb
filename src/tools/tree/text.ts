// Draws as much of a folder tree as fits, and words the hints about what it does not show.
import { kindOfEntry } from "../../fs/file_system.ts";
import type { Coverage } from "../../search/coverage.ts";
import { countedNames, type HintWording } from "../../search/hints/wording.ts";
import type { Settings } from "../../toolkit/context.ts";
import type { Page } from "../../toolkit/page.ts";
import type { StyleOptions } from "../../toolkit/style.ts";
import { partitionPoint } from "../../util/sorted.ts";
import { counted, printable } from "../../util/strings.ts";
import { isSurprising } from "../../walk/omission.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import type { FolderTree, TreeForm, TreeNode } from "./folder_tree.ts";
import type { TreeEntry } from "./types.ts";

interface Drawing {
  rows: string[];
  entries: TreeEntry[];
}

/** The prefix of an entry's row, and of the rows below it. */
const BRANCHES = {
  inner: { branch: "├── ", below: "│   " },
  last: { branch: "└── ", below: "    " },
  lean: { branch: " ", below: " " },
};

/** Draws `wanted` entries, or as many as fit. A drawing folds to its size, so it cannot simply be cut short. */
export function drawWithin(folders: FolderTree, wanted: number, page: Page, style: StyleOptions): TreeEntry[] {
  const drawn = (count: number): Drawing => draw(folders, count, style);
  let drawing = drawn(wanted);
  if (wanted > 0 && !page.fits(drawing.rows)) {
    page.isFull = true;
    drawing = drawn(partitionPoint(wanted - 1, (count) => !page.fits(drawn(count + 1).rows)));
  }
  page.put(drawing.rows, drawing.entries.length);
  return drawing.entries;
}

export function draw({ tops, form }: FolderTree, maxEntries: number, { lean }: StyleOptions): Drawing {
  const unfolded = unfold(tops, maxEntries);
  const rows: string[] = [];
  const entries: TreeEntry[] = [];
  const drawBelow = (parent: TreeNode, indent: string): void => {
    const children = [...parent.folders, ...parent.files];
    for (const [at, child] of children.entries()) {
      if (entries.length === maxEntries) return;
      const { branch, below } = BRANCHES[lean ? "lean" : at === children.length - 1 ? "last" : "inner"];
      const isFolder = child.path.endsWith("/");
      const path = isFolder ? child.path.slice(0, -1) : child.path;
      const fold = isFolder && !(unfolded.has(child) && sizeOf(child) > 0) ? foldOf(child, { ...form, lean }) : "";
      const name = printable(path.slice(parent.path.length)) + (isFolder ? "/" : "");
      rows.push(`${indent}${branch}${name}${fold}`);
      entries.push({ path, type: isFolder ? "directory" : "file" });
      if (unfolded.has(child)) drawBelow(child, indent + below);
    }
  };
  for (const top of tops) {
    rows.push(printable(top.path || "./"));
    drawBelow(top, "");
  }
  const folders = entries.filter(({ type }) => type === "directory").length;
  if (!lean) rows.push("", countsOf(folders, entries.length - folders).join(", "));
  return { rows, entries };
}

/** Returns the counts to print after a folder whose entries are not shown. */
function foldOf({ totals }: TreeNode, { lean, includesFiles }: TreeForm & StyleOptions): string {
  const { folders, files, isPartial } = totals;
  if (folders + files === 0) return isPartial ? " (not counted)" : "";
  const isShown = lean ? [folders > 0, files > 0] : [true, includesFiles];
  const counts = countsOf(folders, files).filter((_, at) => isShown[at]).join(", ");
  return ` (${isPartial ? "at least " : ""}${counts})`;
}

/** Picks the folders to unfold: whole levels while they fit, then the smallest folders of the next level. */
function unfold(tops: TreeNode[], maxEntries: number): Set<TreeNode> {
  const unfolded = new Set<TreeNode>();
  let freeBytes = maxEntries - tops.reduce((sum, top) => sum + sizeOf(top), 0);
  for (let level = tops; level.length > 0;) {
    level = level.flatMap(({ folders }) => folders);
    for (const folder of level.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
      freeBytes -= sizeOf(folder);
      if (freeBytes < 0) return unfolded;
      unfolded.add(folder);
    }
  }
  return unfolded;
}

function countsOf(folders: number, files: number): string[] {
  return [counted(folders, "directory", "directories"), counted(files, "file")];
}

function sizeOf({ folders, files }: TreeNode): number {
  return folders.length + files.length;
}

export function depthName({ useCliWording }: Settings): string {
  return useCliWording ? "--max-depth" : "max_depth";
}

/** Hints for what a reader may miss in a listing: links, and pruned folders that git tracks. */
export function unshownEntries({ omissions }: Coverage, walk: WalkPlan, { follow, ignored }: HintWording): string[] {
  const unhidden = omissions.filter(({ why }) => !why.hidden);
  const links = unhidden.filter(({ entry, why }) => kindOfEntry(entry) === "link" && isSurprising(why.cause));
  const pruned = unhidden.filter(({ why }) => why.cause === "committed");
  const hint = (some: typeof omissions, one: string, many: string, field: string | undefined): string[] =>
    some.length === 0 ? [] : [countedNames(some.map(({ path }) => path), one, many) + (field ? `; set ${field}` : "")];
  return [
    ...hint(links, "link is not shown", "links are not shown", walk.onDisk && !walk.follows ? follow : undefined),
    ...hint(pruned, "folder that git tracks is pruned", "folders that git tracks are pruned", ignored),
  ];
}
