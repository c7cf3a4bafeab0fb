// Bracketed classes: ranges, POSIX names, nesting and the set operations.
import {
  type CharSet,
  codePointOf,
  CR,
  intersect,
  isPosixName,
  normalize,
  PAIRED_CR,
  posixSet,
  subtract,
  union,
} from "./char_set.ts";
import { applyCase, negate, readEscape } from "./escapes.ts";
import type { Reader } from "./reader.ts";

const OPERATIONS: Record<string, (left: CharSet, right: CharSet) => CharSet> = {
  "&&": intersect,
  "--": subtract,
  "~~": (left, right) => subtract(union(left, right), intersect(left, right)),
};

/** The set for one character that the pattern writes out. */
export function setOfChar(char: number): number[] {
  return char === CR ? [CR, CR, PAIRED_CR, PAIRED_CR] : [char, char];
}

/** Reads the class whose `[` comes next. */
export function readClass(reader: Reader): CharSet {
  return reader.nested(() => {
    const start = reader.at;
    reader.at++;
    reader.skipTrivia();
    const negated = reader.eat("^");
    let set = readUnion(reader, start, readLeadingLiterals(reader));
    while (!reader.eat("]")) {
      const operation = OPERATIONS[reader.next() + reader.next()];
      set = operation(set, readUnion(reader, start, []));
    }
    return negated ? negate(set, reader.flags) : set;
  });
}

/** Dashes, or one `]`, are plain characters at the start of a class. */
function readLeadingLiterals(reader: Reader): number[] {
  const ranges: number[] = [];
  for (reader.skipTrivia(); reader.eat("-"); reader.skipTrivia()) ranges.push(0x2d, 0x2d);
  if (ranges.length === 0 && reader.eat("]")) ranges.push(0x5d, 0x5d);
  return ranges;
}

function readUnion(reader: Reader, start: number, ranges: number[]): CharSet {
  // Named and nested classes come with their case already folded.
  const classes = new Set<CharSet>();
  for (reader.skipTrivia(); reader.peek() !== "]"; reader.skipTrivia()) {
    if (reader.peek() + reader.peek(1) in OPERATIONS) break;
    const itemStart = reader.at;
    const item = reader.peek() === "[" ? readPosix(reader) ?? readClass(reader) : readItem(reader, start);
    const isNested = reader.chars[itemStart] === "[";
    if (!isNested && eatRangeDash(reader)) {
      const last = readItem(reader, start);
      if (typeof item !== "number" || typeof last !== "number") {
        throw reader.error("a range must run between two characters (write \\- for a dash)", itemStart);
      }
      if (item > last) throw reader.error("a range runs backwards", itemStart);
      ranges.push(item, last);
    } else if (typeof item === "number") ranges.push(...setOfChar(item));
    else classes.add(item);
  }
  return [...classes].reduce(union, applyCase(normalize(ranges), reader.flags));
}

function eatRangeDash(reader: Reader): boolean {
  reader.skipTrivia();
  const before = reader.at;
  if (!reader.eat("-")) return false;
  reader.skipTrivia();
  if (reader.peek() !== "]" && reader.peek() !== "-") return true;
  reader.at = before;
  return false;
}

function readItem(reader: Reader, classStart: number): number | CharSet {
  const start = reader.at;
  if (reader.peek() === "") throw reader.error("a [ is never closed", classStart);
  const item = reader.peek() === "\\" ? readEscape(reader) : { char: codePointOf(reader.next()), byte: false };
  if ("look" in item) throw reader.error("an anchor or boundary cannot stand in a class", start);
  if ("set" in item) return item.set;
  if (!reader.flags.unicode && item.char > 0x7f && !item.byte) {
    throw reader.error("a class holds a character beyond ASCII where Unicode is off", start);
  }
  reader.noteLiteral(item.char);
  return item.char;
}

function readPosix(reader: Reader): CharSet | undefined {
  const start = reader.at;
  if (reader.eat("[:")) {
    const negated = reader.eat("^");
    const name = reader.takeWhile(/[a-z]/);
    if (isPosixName(name) && reader.eat(":]")) {
      const set = applyCase(posixSet(name), reader.flags);
      return negated ? negate(set, reader.flags) : set;
    }
  }
  reader.at = start;
  return undefined;
}
