// Counts files by folder within some bytes, so that the rows show the layout of a tree.
import { bytesOf } from "../../toolkit/page.ts";
import { getOrInsert } from "../../util/maps.ts";
import { comparePaths, counted, printable } from "../../util/strings.ts";

/** A folder below the first level with fewer files than this is not worth a row. */
const MIN_FILES = 3;
/** Nor is one that holds mostly tests, data and the like. */
const MIN_MEAN_WEIGHT = 0.2;
const BULK_SHARE = 0.9;

export interface CountedFile {
  path: string;
  /** The mapped folder that holds it: empty, or ending in `/`. */
  top: string;
  /** How much it speaks for giving its folders a row. */
  weight: number;
}

class Folder {
  readonly children = new Map<string, Folder>();
  readonly path: string;
  weight = 0;
  total = 0;
  /** Its files that no row below it counts. */
  left = 0;

  constructor(path: string) {
    this.path = path;
  }

  get rows(): string[] {
    const noun = this.left < this.total ? "other file" : "file";
    return this.left > 0 ? [`${printable(this.path || "./")} ${counted(this.left, noun)}`] : [];
  }
}

/**
 * Each file is counted once, in the row of its deepest folder that has one. Heavy and shallow folders get theirs first.
 */
export function countRows(files: CountedFile[], maxBytes: number): string[] {
  const tops = treesOf(files);
  const shown = [...tops];
  let freeBytes = maxBytes - bytesOf(tops.flatMap(({ rows }) => rows));
  const waiting = tops.flatMap((parent) =>
    [...parent.children.values()].map((folder) => ({ folder, parent, depth: 0 }))
  );
  const priorityOf = ({ folder, depth }: typeof waiting[0]): number => folder.weight / (depth ? depth * 30 : 1);
  waiting.sort((a, b) => priorityOf(a) - priorityOf(b));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { parent } = next;
    const folder = bulkOf(next.folder, next.depth === 0 ? 1 : BULK_SHARE);
    const before = bytesOf(parent.rows);
    parent.left -= folder.total;
    const more = bytesOf([...parent.rows, ...folder.rows]) - before;
    if (more > freeBytes) {
      parent.left += folder.total;
      continue;
    }
    freeBytes -= more;
    shown.push(folder);
    const depth = folder.path.split("/").length - 1;
    for (const child of bulkOf(folder, BULK_SHARE).children.values()) {
      if (child.total >= MIN_FILES && child.weight >= child.total * MIN_MEAN_WEIGHT) {
        waiting.push({ folder: child, parent: folder, depth });
      }
    }
    waiting.sort((a, b) => priorityOf(a) - priorityOf(b));
  }
  return shown.sort((a, b) => comparePaths(a.path, b.path)).flatMap(({ rows }) => rows);
}

/** Goes down while one folder inside holds that share of the files, since the folders on the way tell nothing. */
function bulkOf(folder: Folder, share: number): Folder {
  const inner = [...folder.children.values()].find(({ total }) => total >= folder.total * share);
  return inner ? bulkOf(inner, share) : folder;
}

function treesOf(files: CountedFile[]): Folder[] {
  const tops = new Map<string, Folder>();
  for (const { path, top, weight } of files) {
    let folder = getOrInsert(tops, top, () => new Folder(top));
    for (const name of path.slice(top.length).split("/")) {
      folder.weight += weight;
      folder.left = ++folder.total;
      const parent = folder;
      if (parent.path.length + name.length === path.length) break;
      folder = getOrInsert(parent.children, name, () => new Folder(`${parent.path}${name}/`));
    }
  }
  return [...tops.values()];
}
