// The syntax of Rust's `regex` crate, which is ripgrep's dialect. posix.ts has that of GNU grep.
import { alternate, concat, look, type Node, REPEATS } from "./ast.ts";
import { type CharSet, codePointOf, contains, CR, LF, PAIRED_CR, subtract } from "./char_set.ts";
import { readClass, setOfChar } from "./classes.ts";
import { negate, readEscape } from "./escapes.ts";
import { charNode, setNode } from "./leaves.ts";
import { posixChar, PosixParser, type PosixSyntax } from "./posix.ts";
import { type Flags, Reader, type Traits } from "./reader.ts";

const DEFAULT_FLAGS: Flags = {
  ignoreCase: false,
  multiLine: false,
  dotAll: false,
  swapGreed: false,
  unicode: true,
  extended: false,
  crlf: false,
};

const FLAG_LETTERS: Record<string, keyof Flags> = {
  i: "ignoreCase",
  m: "multiLine",
  s: "dotAll",
  U: "swapGreed",
  u: "unicode",
  x: "extended",
  R: "crlf",
};

const LINE_END_CHARS = [LF, LF, CR, CR, PAIRED_CR, PAIRED_CR];

export interface Parsed {
  node: Node;
  traits: Traits;
}

export interface ParseOptions extends Partial<Flags> {
  /** Each pattern is plain text. */
  fixed?: boolean;
  /** With Unicode off, such a pattern is a byte string. */
  posix?: PosixSyntax;
}

/** Parses patterns into one tree that matches any of them. */
export function parse(patterns: readonly string[], options: ParseOptions = {}): Parsed {
  const traits: Traits = {
    spellsNewline: false,
    setsDotAll: false,
    hasLiteral: false,
    hasUppercase: false,
    controls: new Set(),
    groupCount: 0,
    groupNames: new Map(),
  };
  const nodes = patterns.map((pattern) => {
    const reader = new Reader(pattern, { ...DEFAULT_FLAGS, ...options }, traits);
    const { fixed, posix } = options;
    const plain = (char: string): Node => posix ? posixChar(reader, char) : charNode(reader, codePointOf(char));
    if (fixed) return concat(reader.chars.map(plain));
    if (posix) return new PosixParser(reader, posix).alternation();
    const node = readAlternation(reader);
    if (reader.peek() === ")") throw reader.error("a ) closes nothing", reader.at);
    return node;
  });
  return { node: alternate(nodes), traits };
}

function readAlternation(reader: Reader): Node {
  const branches = [readConcat(reader)];
  while (reader.eat("|")) branches.push(readConcat(reader));
  return alternate(branches);
}

function readConcat(reader: Reader): Node {
  const nodes: Node[] = [];
  for (reader.skipTrivia(); !"|)".includes(reader.peek()); reader.skipTrivia()) {
    const atom = readAtom(reader);
    if (atom) nodes.push(readRepeats(reader, atom));
  }
  return concat(nodes);
}

/** Gives nothing for `(?i)`, which only sets flags. */
function readAtom(reader: Reader): Node | undefined {
  const { flags } = reader;
  const char = reader.peek();
  if (char === "(") return reader.nested(() => readGroup(reader));
  if (char === "[") {
    const set = readClass(reader);
    reader.traits.spellsNewline ||= contains(set, LF) && subtract(set, LINE_END_CHARS).length === 0;
    return setNode(set, flags);
  }
  if (char === "\\") {
    const escape = readEscape(reader);
    if ("look" in escape) return look(escape.look);
    if ("set" in escape) return setNode(escape.set, flags);
    return escape.byte && escape.char > 0x7f ? setNode(setOfChar(escape.char), flags) : charNode(reader, escape.char);
  }
  if ("*+?{".includes(char)) throw reader.error(`a ${char} has nothing before it to repeat`, reader.at);
  reader.at++;
  if (char === ".") return setNode(dotSet(flags), flags);
  if (char === "^" && !flags.multiLine) return look("textStart");
  if (char === "^") return look(flags.crlf ? "crlfStart" : "lineStart");
  if (char === "$" && !flags.multiLine) return look("textEnd");
  if (char === "$") return look(flags.crlf ? "crlfEnd" : "lineEnd");
  return charNode(reader, codePointOf(char));
}

function dotSet(flags: Flags): CharSet {
  if (flags.dotAll) return negate([], flags);
  return negate(flags.crlf ? LINE_END_CHARS : [LF, LF], flags);
}

function readRepeats(reader: Reader, atom: Node): Node {
  for (let node = atom, depth = 1;; depth++) {
    reader.skipTrivia();
    const char = reader.peek();
    if (char !== "{" && !(char in REPEATS)) return node;
    reader.checkNesting(depth);
    const [min, max] = char === "{" ? readCounts(reader) : REPEATS[reader.next()];
    node = { kind: "repeat", node, min, max, greedy: reader.eat("?") === reader.flags.swapGreed };
  }
}

function readCounts(reader: Reader): [number, number] {
  const start = reader.at;
  reader.at++;
  const readNumber = (): string => {
    reader.takeWhile(/\s/);
    const digits = reader.takeWhile(/[0-9]/);
    reader.takeWhile(/\s/);
    return digits;
  };
  const min = readNumber();
  const max = reader.eat(",") ? readNumber() : min;
  if (min === "" || !reader.eat("}")) {
    throw reader.error("a { must hold a count such as {2}, {2,} or {2,5} (write \\{ for a brace)", start);
  }
  if (Math.max(Number(min), Number(max)) >= 2 ** 32) throw reader.error("a count is too large", start);
  if (max !== "" && Number(max) < Number(min)) throw reader.error("a count's least is more than its most", start);
  reader.skipTrivia();
  return [Number(min), max === "" ? Infinity : Number(max)];
}

function readGroup(reader: Reader): Node | undefined {
  const start = reader.at;
  reader.at++;
  const { flags: outer, traits } = reader;
  reader.skipTrivia();
  if (["?=", "?!", "?<=", "?<!"].some((opening) => reader.eat(opening))) {
    throw reader.error(
      "look-around (look-ahead or look-behind) is not supported",
      start,
      "Match the neighbouring text as part of the pattern, use \\b or a negated class such as [^(], or search twice",
    );
  }
  if (reader.eat("?P=")) throw reader.backreferenceError(start);
  let index: number | undefined;
  if (reader.eat("?P<") || reader.eat("?<")) {
    index = nextGroupIndex(traits);
    traits.groupNames.set(readGroupName(reader), index);
  } else if (reader.eat("?")) {
    reader.flags = readFlags(reader, start);
    if (reader.next() === ")") return undefined;
  } else index = nextGroupIndex(traits);
  const node = readAlternation(reader);
  if (!reader.eat(")")) throw reader.error("a ( is never closed", start);
  reader.flags = outer;
  return index === undefined ? node : { kind: "capture", node, index };
}

function nextGroupIndex(traits: Traits): number {
  traits.groupCount++;
  return traits.groupCount;
}

function readGroupName(reader: Reader): string {
  const start = reader.at;
  const name = reader.takeWhile(/[^>]/);
  if (!reader.eat(">") || !/^[_\p{Alphabetic}][_.[\]\p{Alphabetic}\p{N}]*$/u.test(name)) {
    throw reader.error("a group's name must be a word that ends in >", start);
  }
  if (reader.traits.groupNames.has(name)) throw reader.error("two groups have the same name", start);
  return name;
}

/** Reads up to the `:` or `)` that ends a list of flags. */
function readFlags(reader: Reader, start: number): Flags {
  const letters = reader.takeWhile(/[imsUuxR-]/);
  const ending = reader.peek();
  const wellEnded = ending === ":" || (ending === ")" && letters !== "");
  if (!wellEnded || letters.endsWith("-") || new Set(letters).size < letters.length) {
    throw reader.error("(? takes each of the flags i, m, s, U, u, x and R at most once, then : or )", start);
  }
  const [on, off = ""] = letters.split("-");
  const flags = { ...reader.flags };
  for (const letter of on + off) flags[FLAG_LETTERS[letter]] = on.includes(letter);
  reader.traits.setsDotAll ||= on.includes("s");
  return flags;
}
