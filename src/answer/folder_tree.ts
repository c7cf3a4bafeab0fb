// The entries of a walk as a tree, and as much of it as fits drawn in rows.
import { counted, printable } from "../util/strings.ts";

/** An entry that `tree` shows. */
export interface TreeEntry {
  /** Relative to the root with `/`, or absolute when outside it. A directory's has no final `/`. */
  path: string;
  /** What it is. */
  type: "file" | "directory";
}

interface Node {
  /** A folder's ends in `/`. */
  path: string;
  folders: Node[];
  files: Node[];
  /** All that the walk met below it, kept or not. */
  holds: { folders: number; files: number; isPartial: boolean };
}

export interface Drawing {
  rows: string[];
  entries: TreeEntry[];
}

/** What stands before an entry, and before those below it. */
const BRANCHES = {
  inner: { branch: "├── ", below: "│   " },
  last: { branch: "└── ", below: "    " },
  lean: { branch: " ", below: " " },
};

function nodeOf(path: string): Node {
  return { path, folders: [], files: [], holds: { folders: 0, files: 0, isPartial: false } };
}

function sizeOf({ folders, files }: Node): number {
  return folders.length + files.length;
}

function inWords(folders: number, files: number): string {
  return `${counted(folders, "directory", "directories")}, ${counted(files, "file")}`;
}

export class FolderTree {
  readonly #tops: Node[];
  readonly #maxDepth: number;
  readonly #maxEntries: number;
  readonly #lean: boolean;
  /** The folders that hold the last entry, outermost first. */
  #open: Node[] = [];
  /** How many entries are kept at each level. Levels below one that overflows can never be shown. */
  readonly #levels: number[] = [];

  constructor(tops: string[], { maxDepth, maxEntries, lean }: { maxDepth: number; maxEntries: number; lean: boolean }) {
    this.#tops = tops.map(nodeOf);
    this.#maxDepth = maxDepth;
    this.#maxEntries = maxEntries;
    this.#lean = lean;
  }

  get holds(): Node["holds"][] {
    return this.#tops.map(({ holds }) => holds);
  }

  /** Takes the entries in the walk's order. */
  add(path: string): void {
    const isOutside = (folder: Node): boolean =>
      !path.startsWith(folder.path) || (folder.path === "" && path[0] === "/");
    while (this.#open.length > 0 && isOutside(this.#open[this.#open.length - 1])) this.#open.pop();
    if (this.#open.length === 0) this.#open = this.#tops.filter((top) => !isOutside(top)).slice(-1);
    const isFolder = path.endsWith("/");
    const depth = this.#open.length;
    const kind = isFolder ? "folders" : "files";
    for (const { holds } of this.#open) {
      holds[kind]++;
      holds.isPartial ||= isFolder && depth === this.#maxDepth;
    }
    const node = nodeOf(path);
    const siblings = this.#open[depth - 1][kind];
    const above = this.#levels.slice(0, depth - 1).reduce((sum, count) => sum + count, 0);
    if (above <= this.#maxEntries && siblings.length <= this.#maxEntries) {
      siblings.push(node);
      this.#levels[depth - 1] = (this.#levels[depth - 1] ?? 0) + 1;
    }
    if (isFolder) this.#open.push(node);
  }

  /** Draws `maxEntries` at most. */
  draw(maxEntries: number): Drawing {
    const unfolded = this.#unfold(maxEntries);
    const rows: string[] = [];
    const entries: TreeEntry[] = [];
    const drawBelow = (parent: Node, indent: string): void => {
      const children = [...parent.folders, ...parent.files];
      for (const [at, child] of children.entries()) {
        if (entries.length === maxEntries) return;
        const { branch, below } = BRANCHES[this.#lean ? "lean" : at === children.length - 1 ? "last" : "inner"];
        const isFolder = child.path.endsWith("/");
        const path = isFolder ? child.path.slice(0, -1) : child.path;
        const { folders, files, isPartial } = child.holds;
        const isFolded = folders + files > 0 && !unfolded.has(child);
        const fold = isFolded ? ` (${isPartial ? "at least " : ""}${inWords(folders, files)})` : "";
        const name = printable(path.slice(parent.path.length)) + (isFolder ? "/" : "");
        rows.push(`${indent}${branch}${name}${fold}`);
        entries.push({ path, type: isFolder ? "directory" : "file" });
        if (unfolded.has(child)) drawBelow(child, indent + below);
      }
    };
    for (const top of this.#tops) {
      rows.push(printable(top.path || "./"));
      drawBelow(top, "");
    }
    const folders = entries.filter(({ type }) => type === "directory").length;
    if (!this.#lean) rows.push("", inWords(folders, entries.length - folders));
    return { rows, entries };
  }

  /** Whole levels while they fit, and of the next one the smallest folders. */
  #unfold(maxEntries: number): Set<Node> {
    const unfolded = new Set<Node>();
    let room = maxEntries - this.#tops.reduce((sum, top) => sum + sizeOf(top), 0);
    for (let level = this.#tops; level.length > 0;) {
      level = level.flatMap(({ folders }) => folders);
      for (const folder of level.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
        room -= sizeOf(folder);
        if (room < 0) return unfolded;
        unfolded.add(folder);
      }
    }
    return unfolded;
  }
}
