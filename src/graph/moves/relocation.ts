// Where each path of the workspace is after some moves and deletions. Paths are from the root, with no last `/`.
import { folderOf, joined } from "../project.ts";

export interface Move {
  from: string;
  /** Undefined if it is deleted. */
  to: string | undefined;
  isFolder: boolean;
  /** False if its imports are to be left as they are. */
  rewrites: boolean;
}

export class Relocation {
  readonly moves: Move[];
  readonly #byPath: Map<string, Move>;

  constructor(moves: Move[]) {
    this.moves = moves;
    this.#byPath = new Map(moves.map((move) => [move.from, move]));
  }

  /** The move of the path itself, or else of the nearest folder above it. */
  moveOf(path: string): Move | undefined {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const move = this.#byPath.get(path.slice(0, end));
      if (move && (move.isFolder || end === path.length)) return move;
    }
    return undefined;
  }

  /** Returns undefined if the path is deleted. It need not exist. */
  placeOf(path: string): string | undefined {
    const move = this.moveOf(path);
    return move ? move.to && move.to + path.slice(move.from.length) : path;
  }
}

/** The path of a file's or folder's own folder. */
export function parentOf(path: string): string {
  return joined(folderOf(path), "");
}

/** A path without its extension, where `.d.ts` counts as one. */
export function stemOf(path: string): string {
  return path.replace(/(?<=[^/])(?:\.d\.[cm]?ts|\.[^./]+)$/, "");
}

/** The path that leads from a folder to a target. It starts with `.` or `..`. */
export function relativePath(folder: string, target: string): string {
  const [from, to] = [folder, target].map((path) => path.split("/").filter(Boolean));
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...shared < from.length ? from.slice(shared).fill("..") : ["."], ...to.slice(shared)].join("/");
}
