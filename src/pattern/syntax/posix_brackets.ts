// POSIX bracket expressions. A backslash is plain text in them, and their named classes reach beyond ASCII.
import {
  type CharSet,
  codePointOf,
  complement,
  isPosixName,
  MAX_CHAR,
  normalize,
  type PosixName,
  posixSet,
  subtract,
  union,
} from "./char_set.ts";
import { setOfChar } from "./classes.ts";
import { applyCase, negate } from "./escapes.ts";
import type { Flags, Reader } from "./reader.ts";
import { propertySet } from "./unicode.ts";

const NOT_SPACES: CharSet = [0x85, 0x85, 0xa0, 0xa0, 0x2007, 0x2007, 0x202f, 0x202f];
const UNDERSCORE: CharSet = [0x5f, 0x5f];

function properties(...names: string[]): CharSet {
  return names.map((name) => propertySet(name) ?? []).reduce(union);
}

/** The classes that a UTF-8 locale of the GNU C library widens. */
const WIDE: Partial<Record<PosixName, () => CharSet>> = {
  alnum: () => properties("Alphabetic", "Nd"),
  alpha: () => subtract(wide("alnum"), posixSet("digit")),
  upper: () => properties("Uppercase", "Lt"),
  lower: () => properties("Lowercase"),
  space: () => subtract(properties("White_Space"), NOT_SPACES),
  blank: () => union(posixSet("blank"), subtract(properties("Zs"), NOT_SPACES)),
  cntrl: () => properties("Cc", "Zl", "Zp"),
  print: () => complement(union(wide("cntrl"), properties("Cn")), MAX_CHAR),
  graph: () => subtract(wide("print"), wide("space")),
  punct: () => subtract(wide("graph"), wide("alnum")),
  word: () => union(wide("alnum"), UNDERSCORE),
};

// A program tells long sets apart by identity.
const made = new Map<PosixName, CharSet>();

function wide(name: PosixName): CharSet {
  const set = made.get(name) ?? WIDE[name]?.() ?? posixSet(name);
  made.set(name, set);
  return set;
}

export function classSet(name: PosixName, { unicode, ignoreCase }: Flags): CharSet {
  const meant = ignoreCase && (name === "upper" || name === "lower") ? "alpha" : name;
  return unicode ? wide(meant) : posixSet(meant);
}

/** Reads the bracket expression whose `[` comes next. */
export function readBracket(reader: Reader): CharSet {
  const start = reader.at++;
  const negated = reader.eat("^");
  const first = reader.at;
  const ranges: number[] = [];
  const classes: CharSet[] = [];
  const startsRange = (): boolean => reader.peek() === "-" && reader.peek(1) !== "]";
  while (reader.at === first || !reader.eat("]")) {
    const at = reader.at;
    const item = readItem(reader, start);
    if (startsRange()) {
      reader.at++;
      const last = readItem(reader, start);
      if (typeof item !== "number" || typeof last !== "number" || last < item || startsRange()) {
        throw reader.error("a range must run from one character up to another", at);
      }
      ranges.push(item, last);
    } else if (typeof item === "number") ranges.push(...setOfChar(item));
    else classes.push(item);
  }
  if (/^:[^-[]*[^-:[][^-[]*:\]$/.test(reader.chars.slice(first, reader.at).join(""))) {
    throw reader.error("a named class needs two brackets, as in [[:space:]],", start);
  }
  const listed = applyCase(normalize(ranges), reader.flags);
  const set = listed.length === 0 ? classes.reduce(union) : classes.reduce(union, listed);
  return negated ? negate(set, reader.flags) : set;
}

/** A character, which may bound a range, or a class, which may not. */
function readItem(reader: Reader, bracketStart: number): number | CharSet {
  const start = reader.at;
  const kind = [":", "=", "."].find((kind) => reader.eat(`[${kind}`));
  let name = "";
  do {
    if (reader.peek() === "") throw reader.error("a [ is never closed", bracketStart);
    name += reader.next();
  } while (kind && !reader.eat(`${kind}]`));
  if (kind === ":") {
    if (isPosixName(name) && name !== "word" && name !== "ascii") return classSet(name, reader.flags);
    throw reader.error("unknown name of a class", start);
  }
  if (Array.from(name).length > 1) throw reader.error(`[${kind} ${kind}] must hold one character`, start);
  return kind === "=" ? applyCase(setOfChar(codePointOf(name)), reader.flags) : codePointOf(name);
}
