/** Inclusive ranges of code points (or bytes), flat, sorted and apart: `[first, last, first, last, …]`. */
export type CharSet = readonly number[];

export const MAX_CHAR = 0x10ffff;
export const LF = 0x0a;
export const CR = 0x0d;

/**
 * The CR of a CRLF. It lies past Unicode so that `.`, `\s` and negated classes never hold it: only a `\r` that the
 * pattern writes out does. That is why a file from Windows matches like its twin with LF.
 */
export const PAIRED_CR = MAX_CHAR + 1;

/** Sorts and merges any flat list of ranges. */
export function normalize(ranges: readonly number[]): CharSet {
  const starts = Array.from({ length: ranges.length / 2 }, (_, range) => range * 2);
  const set: number[] = [];
  for (const at of starts.sort((a, b) => ranges[a] - ranges[b])) {
    const last = set.length - 1;
    if (last > 0 && ranges[at] <= set[last] + 1) set[last] = Math.max(set[last], ranges[at + 1]);
    else set.push(ranges[at], ranges[at + 1]);
  }
  return set;
}

export function union(a: CharSet, b: CharSet): CharSet {
  return normalize(a.concat(b));
}

export function intersect(a: CharSet, b: CharSet): CharSet {
  const set: number[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const first = Math.max(a[i], b[j]);
    const last = Math.min(a[i + 1], b[j + 1]);
    if (first <= last) set.push(first, last);
    if (a[i + 1] < b[j + 1]) i += 2;
    else j += 2;
  }
  return set;
}

/** Everything from 0 to `max` that is not in the set. */
export function complement(set: CharSet, max: number): CharSet {
  const rest: number[] = [];
  let next = 0;
  for (let at = 0; at < set.length && set[at] <= max; at += 2) {
    if (set[at] > next) rest.push(next, set[at] - 1);
    next = set[at + 1] + 1;
  }
  if (next <= max) rest.push(next, max);
  return rest;
}

export function subtract(a: CharSet, b: CharSet): CharSet {
  return intersect(a, complement(b, PAIRED_CR));
}

export function contains(set: CharSet, char: number): boolean {
  let low = 0;
  let high = set.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (char > set[middle * 2 + 1]) low = middle + 1;
    else if (char < set[middle * 2]) high = middle;
    else return true;
  }
  return false;
}

export function sizeOf(set: CharSet): number {
  let size = 0;
  for (let at = 0; at < set.length; at += 2) size += set[at + 1] - set[at] + 1;
  return size;
}

export function membersOf(set: CharSet): number[] {
  const members: number[] = [];
  for (let at = 0; at < set.length; at += 2) {
    for (let char = set[at]; char <= set[at + 1]; char++) members.push(char);
  }
  return members;
}

const POSIX_RANGES = {
  alnum: "09AZaz",
  alpha: "AZaz",
  ascii: "\0\x7f",
  blank: "\t\t  ",
  cntrl: "\0\x1f\x7f\x7f",
  digit: "09",
  graph: "!~",
  lower: "az",
  print: " ~",
  punct: "!/:@[`{~",
  space: "\t\r  ",
  upper: "AZ",
  word: "09AZ__az",
  xdigit: "09AFaf",
};

export type PosixName = keyof typeof POSIX_RANGES;

export function isPosixName(name: string): name is PosixName {
  return Object.hasOwn(POSIX_RANGES, name);
}

/** The ASCII class written `[:name:]`. */
export function posixSet(name: PosixName): CharSet {
  return Array.from(POSIX_RANGES[name], (char) => char.charCodeAt(0));
}

/** The code point of one character. */
export function codePointOf(char: string): number {
  const codePoint = char.codePointAt(0);
  if (codePoint === undefined) throw new RangeError("an empty string has no code point");
  return codePoint;
}
