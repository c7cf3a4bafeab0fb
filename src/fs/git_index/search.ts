// Finds paths in an index one name at a time. The entries that start alike are neighbours, so each byte of a name
// narrows a span of them by binary search.
import { decodeUtf8 } from "../../util/bytes.ts";
import type { GitIndex } from "./file.ts";

/** The entries from `from` up to `to`, whose paths have their first `depth` bytes in common. */
export interface IndexSpan {
  from: number;
  to: number;
  depth: number;
}

/** The byte that follows the name of a file, and of a folder. */
export const [FILE_END, FOLDER_END] = [0, 0x2f];

export interface NameQuery {
  /** A byte string. */
  name: string;
  end: number;
  /** ASCII letters match in either case, so that there may be several spans. */
  foldsCase: boolean;
}

/** Adds to `found` the parts of a span whose paths go on with the name and its end. */
export function findName(index: GitIndex, span: IndexSpan, query: NameQuery, found: IndexSpan[], at = 0): void {
  const { name, end, foldsCase } = query;
  let { from, to, depth } = span;
  for (; at <= name.length && from < to; at++, depth++) {
    const byte = at < name.length ? name.charCodeAt(at) : end;
    if (foldsCase && (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a) {
      const first = firstAbove(index, from, to, depth, (byte ^ 0x20) - 1);
      const last = firstAbove(index, first, to, depth, byte ^ 0x20);
      if (first < last) findName(index, { from: first, to: last, depth: depth + 1 }, query, found, at + 1);
    }
    from = firstAbove(index, from, to, depth, byte - 1);
    to = firstAbove(index, from, to, depth, byte);
  }
  if (from < to) found.push({ from, to, depth });
}

/** The first entry whose byte at `depth` is greater. It is the inner loop of a lookup, so it takes no callback. */
function firstAbove({ paths, starts }: GitIndex, from: number, to: number, depth: number, byte: number): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (paths[starts[middle] + depth] > byte) to = middle;
    else from = middle + 1;
  }
  return from;
}

/** The name with which an entry of a span goes on, and the first entry after it that goes on otherwise. */
export function nameAt(
  index: GitIndex,
  { to, depth }: IndexSpan,
  entry: number,
): { name: string; isFolder: boolean; next: number } {
  const { paths, starts } = index;
  const start = starts[entry];
  for (let at = depth;; at++) {
    const byte = paths[start + at];
    to = firstAbove(index, entry + 1, to, at, byte);
    if (byte && byte !== FOLDER_END) continue;
    // A decoder may refuse shared memory, so it gets a copy.
    return { name: decodeUtf8(paths.slice(start + depth, start + at)), isFolder: byte === FOLDER_END, next: to };
  }
}
