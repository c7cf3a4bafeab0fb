// Everything that starts with a backslash.
import type { Look, WordLook } from "./ast.ts";
import { type CharSet, complement, MAX_CHAR, posixSet } from "./char_set.ts";
import type { Flags, Reader } from "./reader.ts";
import { foldAsciiCase, foldCase, perlSet, propertySet } from "./unicode.ts";

export type Escape =
  /** `byte` marks `\xNN` where Unicode is off. */
  | { char: number; byte?: boolean }
  | { set: CharSet }
  | { look: Look };

const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };
const HEX_WIDTHS: Record<string, number> = { x: 2, u: 4, U: 8 };
const PERL_IN_ASCII = { w: "word", d: "digit", s: "space" } as const;
const WORD_LOOKS = new Map<string, WordLook>([
  ["start", "start"],
  ["end", "end"],
  ["start-half", "startHalf"],
  ["end-half", "endHalf"],
]);

const foldedSets = new WeakMap<CharSet, CharSet>();

export function applyCase(set: CharSet, flags: Flags): CharSet {
  if (!flags.ignoreCase) return set;
  if (!flags.unicode) return foldAsciiCase(set);
  const folded = foldedSets.get(set) ?? foldCase(set);
  foldedSets.set(set, folded);
  return folded;
}

const negatedSets = new WeakMap<CharSet, CharSet>();

export function negate(set: CharSet, flags: Flags): CharSet {
  if (!flags.unicode) return complement(set, 0xff);
  const negated = negatedSets.get(set) ?? complement(set, MAX_CHAR);
  negatedSets.set(set, negated);
  return negated;
}

/** Reads the escape whose backslash comes next. */
export function readEscape(reader: Reader): Escape {
  const start = reader.at;
  reader.at++;
  const letter = reader.next();
  const { flags } = reader;
  const word = (look: WordLook): Escape => ({ look: `${flags.unicode ? "unicode" : "ascii"}:${look}` });
  if (letter === "") throw reader.error("a backslash ends the pattern", start);
  if (letter in CONTROLS) return { char: CONTROLS[letter] };
  if (letter in HEX_WIDTHS) return readHex(reader, letter, start);
  if ("wdsWDS".includes(letter)) {
    const lower = letter.toLowerCase() as keyof typeof PERL_IN_ASCII;
    const set = flags.unicode ? perlSet(lower) : posixSet(PERL_IN_ASCII[lower]);
    return { set: letter === lower ? set : negate(set, flags) };
  }
  if (letter === "p" || letter === "P") return { set: readProperty(reader, letter === "P", start) };
  if (letter === "A") return { look: "textStart" };
  if (letter === "z") return { look: "textEnd" };
  if (letter === "b") return word(readWordLook(reader, start));
  if (letter === "B") return word("notBoundary");
  if (letter === "<") return word("start");
  if (letter === ">") return word("end");
  if (/[0-9]/.test(letter) || (/[kg]/.test(letter) && /[<{']/.test(reader.peek()))) {
    throw reader.backreferenceError(start);
  }
  if (letter < "\x80" && !/[a-z]/i.test(letter)) return { char: letter.charCodeAt(0) };
  throw reader.error(`unknown escape \\${letter}`, start);
}

function readBraced(reader: Reader, start: number): string {
  let text = "";
  for (reader.skipTrivia(); !reader.eat("}"); reader.skipTrivia()) {
    if (reader.peek() === "") throw reader.error("an escape's { is never closed", start);
    text += reader.next();
  }
  return text;
}

function readHex(reader: Reader, letter: string, start: number): Escape {
  reader.skipTrivia();
  const braced = reader.eat("{");
  let digits = braced ? readBraced(reader, start) : "";
  for (let count = 0; !braced && count < HEX_WIDTHS[letter]; count++) {
    reader.skipTrivia();
    digits += reader.next() || "?";
  }
  const char = /^[0-9a-f]+$/i.test(digits) ? parseInt(digits, 16) : NaN;
  if (!(char <= MAX_CHAR) || (char >= 0xd800 && char <= 0xdfff)) {
    throw reader.error(`\\${letter} needs the hex number of a Unicode character`, start);
  }
  return { char, byte: !reader.flags.unicode && letter === "x" && !braced };
}

function readProperty(reader: Reader, negated: boolean, start: number): CharSet {
  if (!reader.flags.unicode) throw reader.error("a Unicode class is used where Unicode is off", start);
  reader.skipTrivia();
  const text = reader.eat("{") ? readBraced(reader, start) : reader.next();
  const pair = /^([^!=:]*)(!=|=|:)(.*)$/s.exec(text);
  const named = pair ? propertySet(pair[1], pair[3]) : propertySet(text);
  if (!named) throw reader.error("unknown Unicode property", start);
  const set = applyCase(named, reader.flags);
  return negated !== (pair?.[2] === "!=") ? negate(set, reader.flags) : set;
}

function readWordLook(reader: Reader, start: number): WordLook {
  // `\b{2}` is a repeated boundary, not a named one.
  if (reader.peek() !== "{" || !/[a-z-]/i.test(reader.peek(1))) return "boundary";
  reader.at++;
  const look = WORD_LOOKS.get(readBraced(reader, start));
  if (!look) throw reader.error("\\b{…} takes start, end, start-half or end-half", start);
  return look;
}
