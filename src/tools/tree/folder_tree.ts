// Collects the entries of a walk as a tree, keeping no more than can be shown.
import { isAbsolute } from "../../fs/path.ts";

export interface TreeNode {
  /** A folder's path ends in `/`. */
  path: string;
  folders: TreeNode[];
  files: TreeNode[];
  /** Counts everything below the node, kept or not. `isPartial` holds until the walk has seen all of it. */
  totals: { folders: number; files: number; isPartial: boolean };
}

export interface TreeForm {
  maxDepth: number;
  maxEntries: number;
  includesFiles: boolean;
}

function nodeOf(path: string): TreeNode {
  return { path, folders: [], files: [], totals: { folders: 0, files: 0, isPartial: false } };
}

/** `add` takes a walk down to `maxDepth`. If that cuts a folder, `countDeeper` then takes the walk at any depth. */
export class FolderTree {
  /** Whether a folder lies at `maxDepth`. */
  isCut = false;
  readonly tops: TreeNode[];
  readonly form: TreeForm;
  /** The folders that hold the last entry, outermost first, and none below `maxDepth`. */
  #open: TreeNode[] = [];
  /** How many entries are kept at each level. Levels below one that overflows can never be shown. */
  readonly #levels: number[] = [];
  readonly #keptFolders = new Map<string, TreeNode>();

  constructor(tops: string[], form: TreeForm) {
    this.tops = tops.map(nodeOf);
    this.form = form;
  }

  get fileCount(): number {
    return this.tops.reduce((sum, { totals }) => sum + totals.files, 0);
  }

  /** Takes the entries in the walk's order. */
  add(path: string): void {
    const { maxDepth, maxEntries } = this.form;
    this.#moveTo(path);
    this.#count(path);
    const isFolder = path.endsWith("/");
    const depth = this.#open.length;
    const node = nodeOf(path);
    const siblings = this.#open[depth - 1][isFolder ? "folders" : "files"];
    const above = this.#levels.slice(0, depth - 1).reduce((sum, count) => sum + count, 0);
    if (above <= maxEntries && siblings.length <= maxEntries) {
      siblings.push(node);
      this.#levels[depth - 1] = (this.#levels[depth - 1] ?? 0) + 1;
      if (isFolder) this.#keptFolders.set(path, node);
    }
    if (!isFolder) return;
    this.#open.push(node);
    if (depth < maxDepth) return;
    this.isCut = true;
    for (const { totals } of this.#open) totals.isPartial = true;
  }

  /** Counts the entries below `maxDepth`, and keeps none. */
  countDeeper(path: string): void {
    for (const { totals } of this.#moveTo(path)) totals.isPartial = false;
    if (this.#open.length > this.form.maxDepth) this.#count(path);
    else if (path.endsWith("/")) this.#open.push(this.#keptFolders.get(path) ?? nodeOf(path));
  }

  /** Whether a path that the walk of `countDeeper` has come to is a folder at `maxDepth`, or lies in one. */
  isBelowCut(path: string): boolean {
    const cut = this.#open.at(this.form.maxDepth);
    return cut !== undefined && path.startsWith(cut.path);
  }

  /** Ends the walk of `add`. */
  endListing({ isStopped }: { isStopped: boolean }): void {
    for (const { totals } of this.#open.splice(0)) totals.isPartial ||= isStopped;
  }

  /** Ends the walk of `countDeeper`. */
  endCounting({ isStopped }: { isStopped: boolean }): void {
    for (const { totals } of this.#open.splice(0)) totals.isPartial &&= isStopped;
  }

  /** Closes the open folders that do not contain `path`, and returns them. */
  #moveTo(path: string): TreeNode[] {
    const isInside = (folder: TreeNode): boolean =>
      path.startsWith(folder.path) && (folder.path !== "" || !isAbsolute(path));
    const left = this.#open.splice(this.#open.findLastIndex(isInside) + 1);
    if (this.#open.length === 0) this.#open = this.tops.filter(isInside).slice(-1);
    return left;
  }

  #count(path: string): void {
    const kind = path.endsWith("/") ? "folders" : "files";
    for (const { totals } of this.#open) totals[kind]++;
  }
}
