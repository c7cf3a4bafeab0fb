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
import type { FolderTree, Node, TreeForm } from "./folder_tree.ts";
import type { TreeEntry } from "./types.ts";

interface Drawing {
  rows: string[];
  entries: TreeEntry[];
}

/** What stands before an entry, and before those below it. */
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

/** Draws `maxEntries` at most. */
export function draw({ tops, form }: FolderTree, maxEntries: number, { lean }: StyleOptions): Drawing {
  const unfolded = unfold(tops, maxEntries);
  const rows: string[] = [];
  const entries: TreeEntry[] = [];
  const drawBelow = (parent: Node, indent: string): void => {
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
  if (!lean) rows.push("", inWords(folders, entries.length - folders));
  return { rows, entries };
}

/** What stands after a folder whose entries are not shown. */
function foldOf({ holds }: Node, { lean, includesFiles }: TreeForm & StyleOptions): string {
  const { folders, files, isPartial } = holds;
  if (folders + files === 0) return isPartial ? " (not counted)" : "";
  const counts = lean
    ? inWords(folders || undefined, files || undefined)
    : inWords(folders, includesFiles ? files : undefined);
  return ` (${isPartial ? "at least " : ""}${counts})`;
}

/** Whole levels while they fit, and of the next one the smallest folders. */
function unfold(tops: Node[], maxEntries: number): Set<Node> {
  const unfolded = new Set<Node>();
  let room = maxEntries - tops.reduce((sum, top) => sum + sizeOf(top), 0);
  for (let level = tops; level.length > 0;) {
    level = level.flatMap(({ folders }) => folders);
    for (const folder of level.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
      room -= sizeOf(folder);
      if (room < 0) return unfolded;
      unfolded.add(folder);
    }
  }
  return unfolded;
}

function sizeOf({ folders, files }: Node): number {
  return folders.length + files.length;
}

function inWords(folders: number | undefined, files: number | undefined): string {
  return [
    ...folders === undefined ? [] : [counted(folders, "directory", "directories")],
    ...files === undefined ? [] : [counted(files, "file")],
  ].join(", ");
}

export function unshownEntries(coverage: Coverage, walk: WalkPlan, wording: HintWording): string[] {
  return [...unshownLinks(coverage, walk, wording), ...unshownCommitted(coverage, wording)];
}

function unshownCommitted({ omissions }: Coverage, wording: HintWording): string[] {
  const paths = omissions.filter(({ why }) => why.cause === "committed" && !why.hidden).map(({ path }) => path);
  if (paths.length === 0) return [];
  const names = countedNames(paths, "folder that git tracks is pruned", "folders that git tracks are pruned");
  return [`${names}; set ${wording.ignored}`];
}

function unshownLinks({ omissions }: Coverage, { follows, onDisk }: WalkPlan, { follow }: HintWording): string[] {
  const links = omissions.filter(({ entry, why }) =>
    kindOfEntry(entry) === "link" && isSurprising(why.cause) && !why.hidden
  );
  if (links.length === 0) return [];
  const names = countedNames(links.map(({ path }) => path), "link is not shown", "links are not shown");
  return [follows || !follow || !onDisk ? names : `${names}; set ${follow}`];
}

export function depthName({ useCliWording }: Settings): string {
  return useCliWording ? "--max-depth" : "max_depth";
}
