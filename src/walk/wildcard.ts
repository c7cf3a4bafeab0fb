// Wildcard patterns, as git reads them, split into one pattern for each name of a path. Matching a name costs at
// most its length times the pattern's, so no rule can hang a search, as it can when translated to a RegExp.
import {
  type CharSet,
  contains,
  intersect,
  isPosixName,
  MAX_CHAR,
  normalize,
  posixSet,
  subtract,
} from "../pattern/syntax/char_set.ts";
import { isAscii, isLowSurrogate } from "../util/strings.ts";

const STAR = 0;
const ANY: CharSet = [0, MAX_CHAR];
const CAPITALS: CharSet = [0x41, 0x5a];
const TO_SMALL = 0x20;

/** Text to match exactly, a set of which one character must come, or `*`. */
type Token = string | CharSet | typeof STAR;

/** One of 32 bits for each two neighbouring characters. A name has all the bits of any text that it holds. */
export function pairBitsOf(text: string): number {
  let bits = 0;
  for (let at = 1; at < text.length; at++) bits |= 1 << (text.charCodeAt(at - 1) * 5 + text.charCodeAt(at));
  return bits;
}

export class Wildcard {
  /** What every matching name starts and ends with. */
  readonly prefix: string;
  readonly suffix: string;
  readonly isLiteral: boolean;
  readonly matchesAll: boolean;
  /** The `pairBitsOf` that every matching name has. */
  readonly pairBits: number;
  readonly #tokens: Token[];
  /** The longest literal, which rules most names out cheaply. */
  readonly #longest: string;
  /** The place of the token after the last star, and the most UTF-16 units that the tokens from there on can match. */
  readonly #tailAt: number;
  readonly #tailLength: number;

  constructor(tokens: Token[]) {
    const textOf = (token: Token | undefined): string => typeof token === "string" ? token : "";
    this.#tokens = tokens;
    this.#longest = tokens.map(textOf).reduce((a, b) => b.length > a.length ? b : a, "");
    this.pairBits = tokens.reduce<number>((bits, token) => bits | pairBitsOf(textOf(token)), 0);
    this.#tailAt = tokens.lastIndexOf(STAR) + 1;
    this.#tailLength = tokens.slice(this.#tailAt).reduce<number>((sum, token) => sum + (textOf(token).length || 2), 0);
    this.prefix = textOf(tokens[0]);
    this.suffix = textOf(tokens.at(-1));
    this.isLiteral = tokens.length === (this.prefix ? 1 : 0);
    this.matchesAll = tokens.length === 1 && tokens[0] === STAR;
  }

  matches(name: string): boolean {
    if (this.isLiteral) return name === this.prefix;
    return name.endsWith(this.suffix) && name.startsWith(this.prefix) && name.includes(this.#longest) &&
      this.#fits(name);
  }

  #fits(name: string): boolean {
    const tokens = this.#tokens;
    // Only the last star ever needs to take more: whatever an earlier one could take, the last one can.
    let next = 0;
    let at = 0;
    let afterStar = -1;
    let starEnd = 0;
    while (true) {
      const token = tokens[next];
      next++;
      if (token === STAR) {
        if (next === tokens.length) return true;
        if (next === tokens.length - 1 && this.suffix) return name.length - at >= this.suffix.length;
        if (next === this.#tailAt) at = Math.max(at, startOfChar(name, name.length - this.#tailLength));
        afterStar = next;
        starEnd = at;
      } else if (token === undefined && at === name.length) return true;
      else if (typeof token === "string" && name.startsWith(token, at)) at += token.length;
      else if (typeof token === "object" && hasMemberAt(name, at, token)) {
        at = afterChar(name, at);
      } else if (afterStar < 0 || starEnd >= name.length) return false;
      else {
        starEnd = afterChar(name, starEnd);
        at = starEnd;
        next = afterStar;
      }
    }
  }
}

function hasMemberAt(text: string, at: number, set: CharSet): boolean {
  const char = at < text.length ? text.codePointAt(at) : undefined;
  return char !== undefined && contains(set, char);
}

function startOfChar(text: string, at: number): number {
  return at > 0 && isLowSurrogate(text.charCodeAt(at)) ? at - 1 : at;
}

function afterChar(text: string, at: number): number {
  const char = text.codePointAt(at);
  return char !== undefined && char > 0xffff ? at + 2 : at + 1;
}

/** Any number of folders. */
export const GLOBSTAR = "**";

/** What one name of a path must be: any of these readings. */
export type Component = Wildcard[] | typeof GLOBSTAR;

/** Only ASCII has a case here: the other characters of a byte string are parts of letters. */
export function lowered(bytes: string): string {
  return isAscii(bytes) ? bytes.toLowerCase() : bytes.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

interface Dialect {
  lenient: boolean;
  foldsCase: boolean;
}

/**
 * Reads names parted by `/`. To git, a pattern with an open bracket or a last backslash matches nothing.
 * With `foldsCase` it is for `lowered` names. As in git, a capital that is escaped or alone in a set then matches none.
 */
export function parseComponents(pattern: string, foldsCase: boolean): Component[] | undefined {
  const { components, isWellFormed } = readComponents(pattern, { lenient: false, foldsCase });
  return isWellFormed ? components : undefined;
}

/** Takes an open bracket or a last backslash for a plain character. A name with brackets also matches as written. */
export function parseLeniently(pattern: string): Component[] {
  return readComponents(pattern, { lenient: true, foldsCase: false }).components;
}

function readComponents(pattern: string, dialect: Dialect): { components: Component[]; isWellFormed: boolean } {
  const { lenient } = dialect;
  const chars = Array.from(pattern);
  const components: Component[] = [];
  for (let at = 0; at <= chars.length;) {
    const name = readName(chars, at, { ...dialect, sets: true });
    if (!lenient && !name.isWellFormed) return { components, isWellFormed: false };
    const written = chars.slice(at, name.end).join("");
    if (!/^\*{2,}$/.test(written)) {
      const readings = [name];
      if (lenient && written.includes("[")) readings.push(readName(chars, at, { ...dialect, sets: false }));
      components.push(readings.map(({ tokens }) => new Wildcard(tokens)));
    } else if (components.at(-1) !== GLOBSTAR) components.push(GLOBSTAR);
    at = name.end + (chars[name.end] === "\\" ? 2 : 1);
  }
  if (components.at(-1) === GLOBSTAR) components.push([new Wildcard([STAR])]);
  return { components, isWellFormed: true };
}

function readName(
  chars: string[],
  start: number,
  { lenient, foldsCase, sets }: Dialect & { sets: boolean },
): { tokens: Token[]; end: number; isWellFormed: boolean } {
  let isWellFormed = true;
  const tokens: Token[] = [];
  let at = start;
  for (; at < chars.length && chars[at] !== "/" && !(chars[at] === "\\" && chars[at + 1] === "/"); at++) {
    const char = chars[at];
    const bracket = char === "[" && sets ? readSet(chars, at + 1, { lenient, foldsCase }) : undefined;
    if (bracket) {
      tokens.push(bracket.set);
      at = bracket.end;
    } else if (char === "?") tokens.push(ANY);
    else if (char === "*") {
      if (tokens.at(-1) !== STAR) tokens.push(STAR);
    } else {
      const escapes = char === "\\" && at + 1 < chars.length;
      if (!escapes && (char === "\\" || char === "[")) isWellFormed = false;
      // Looking again for the end of every later bracket would be quadratic.
      if (char === "[") sets = false;
      if (escapes) at++;
      const text = foldsCase && !escapes ? lowered(char) : chars[at];
      const last = tokens.at(-1);
      if (typeof last === "string") tokens[tokens.length - 1] = last + text;
      else tokens.push(text);
    }
  }
  return { tokens, end: at, isWellFormed };
}

const LONGEST_POSIX_CLASS = "[:xdigit:]".length;

/** The set that starts after a `[`, and where its `]` is. */
function readSet(chars: string[], start: number, dialect: Dialect): { set: CharSet; end: number } | undefined {
  const { lenient: withinName, foldsCase } = dialect;
  const folded = (set: CharSet): CharSet =>
    foldsCase ? [...set, ...intersect(set, CAPITALS).map((char) => char + TO_SMALL)] : set;
  const negated = chars[start] === "!" || chars[start] === "^";
  const first = negated ? start + 1 : start;
  const parts: CharSet[] = [];
  let rangeStart: number | undefined;
  for (let at = first; at < chars.length && !(withinName && chars[at] === "/"); at++) {
    if (chars[at] === "]" && at > first) {
      const set = normalize(parts.flat());
      return { set: negated ? subtract(ANY, set) : set, end: at };
    }
    const posix = chars[at] === "[" && /^\[:([^\]]*):\]/.exec(chars.slice(at, at + LONGEST_POSIX_CLASS).join(""));
    if (posix) {
      if (!isPosixName(posix[1])) return undefined;
      parts.push(folded(posixSet(posix[1])));
      at += posix[0].length - 1;
      rangeStart = undefined;
      continue;
    }
    const low = chars[at] === "-" && (chars[at + 1] ?? "]") !== "]" ? rangeStart : undefined;
    if (low !== undefined) at++;
    if (chars[at] === "\\") at++;
    const char = chars[at]?.codePointAt(0) ?? 0;
    if (low === undefined) parts.push([char, char]);
    else if (low <= char) parts.push(folded([low, char]));
    rangeStart = low === undefined ? char : undefined;
  }
  return undefined;
}
