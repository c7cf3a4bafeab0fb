// Counts a query's terms in a file's lines. It runs on any thread.
import type { Arena } from "../pattern/arena.ts";
import { PartStarts, type PartVisitor } from "../pattern/part_starts.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import { guessDefinitionMatch } from "../symbols/guess.ts";
import { decodeUtf8, encodeUtf8 } from "../util/bytes.ts";
import { countChars } from "../util/strings.ts";

export interface Term {
  spellings: string[];
  /** A `name` is a whole identifier. A `part` is a whole part of one, or its plural, and a `start` begins a part. */
  match: "name" | "part" | "start";
}

/**
 * The offsets of a term's line counts. A file's array holds `size` numbers for each term in turn. `defining` is 1 if
 * any line defines it.
 */
export const COUNTED = { lines: 0, nearOthers: 1, defining: 2, size: 3 };

/** A longer line is generated, and its words are not near each other. */
const MAX_LINE_BYTES = 400;

const [OTHER, LOWER, UPPER, DIGIT, UNDERSCORE, WIDE] = [0, 1, 2, 3, 4, 5];
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const char = String.fromCharCode(byte);
  if (/[a-z]/.test(char)) return LOWER;
  if (/[A-Z]/.test(char)) return UPPER;
  if (/\d/.test(char)) return DIGIT;
  if (char === "_") return UNDERSCORE;
  return byte >= 0x80 ? WIDE : OTHER;
});
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => KINDS[byte] === UPPER ? byte + 32 : byte);
const PLURAL_S = 0x73;

interface Spelling {
  term: number;
  bytes: Uint8Array;
  match: Term["match"];
}

/** Only ASCII is folded by the byte, so other letters are listed in each case, composed and not. */
function formsOf(spelling: string): string[] {
  const [first, ...rest] = spelling.toLowerCase();
  const cases = [spelling, spelling.toLowerCase(), first.toUpperCase() + rest.join(""), spelling.toUpperCase()];
  const forms = cases.flatMap((form) => [form.normalize("NFC"), form.normalize("NFD")]);
  return [...new Set(forms.map((form) => form.replace(/[A-Z]/g, (letter) => letter.toLowerCase())))];
}

/** Patterns that match every line that holds a term. A spelling has only letters, digits and `_`. */
export function patternsOf(terms: Term[]): string[] {
  const forms = [...new Set(terms.flatMap(({ spellings }) => spellings.flatMap(formsOf)))];
  return forms.map((form) => form.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`));
}

export class TermCounter implements PartVisitor {
  readonly #termCount: number;
  readonly #byFirstByte: Spelling[][] = Array.from({ length: 256 }, () => []);
  readonly #isFirstByte = new Uint8Array(256);
  #counts: number[] | undefined;
  /** A bit mask of the terms that the last line seems to define. */
  #defined = 0;
  readonly #partStarts: PartStarts;
  /** In `addLines`: the last line that has a term, its terms so far, and how many lines have had one. */
  #line = 0;
  #found = 0;
  #lineCount = 0;

  /** Takes at most 31 terms, since sets of terms are bit masks. */
  constructor(terms: Term[]) {
    this.#termCount = terms.length;
    for (const [term, { spellings, match }] of terms.entries()) {
      for (const bytes of spellings.flatMap(formsOf).map(encodeUtf8)) {
        this.#byFirstByte[bytes[0]].push({ term, bytes, match });
      }
    }
    for (let byte = 0; byte < 256; byte++) this.#isFirstByte[byte] = Number(this.#byFirstByte[FOLDED[byte]].length > 0);
    this.#partStarts = new PartStarts(
      this.#byFirstByte.flat().map(({ bytes, match }) => ({ bytes, isWhole: match !== "start" })),
    );
  }

  /** Returns a bit mask of the terms in a line. */
  termsIn(bytes: Uint8Array, start: number, end: number): number {
    const isFirstByte = this.#isFirstByte;
    let found = 0;
    this.#defined = 0;
    for (let at = start; at < end; at++) {
      if (isFirstByte[bytes[at]] !== 0 && startsPart(bytes, start, at, end)) {
        found |= this.#termsAt(bytes, start, at, end);
      }
    }
    return found;
  }

  addLine(bytes: Uint8Array, start: number, end: number): void {
    this.#count(this.termsIn(bytes, start, end), bytes, start, end);
  }

  /** A faster equivalent of calling `addLine` for each line. Returns how many lines have a term. */
  addLines(arena: Arena, from: number, to: number): number {
    this.#found = this.#defined = this.#lineCount = 0;
    this.#partStarts.find(arena, { from, to }, this);
    this.#count(this.#found, arena.bytes, this.#line, to);
    return this.#lineCount;
  }

  visitPart(bytes: Uint8Array, line: number, at: number, end: number): void {
    if (this.#isFirstByte[bytes[at]] === 0 || !startsPart(bytes, line, at, end)) return;
    if (line !== this.#line) {
      this.#count(this.#found, bytes, this.#line, end);
      this.#found = this.#defined = 0;
      this.#line = line;
    }
    this.#found |= this.#termsAt(bytes, line, at, end);
  }

  /** The line ends at `end` or before. */
  #count(found: number, bytes: Uint8Array, start: number, end: number): void {
    if (found === 0) return;
    this.#lineCount++;
    this.#counts ??= Array(this.#termCount * COUNTED.size).fill(0);
    const counts = this.#counts;
    const isNearOthers = (found & (found - 1)) !== 0 && endOfShortLine(bytes, start, end) >= 0;
    for (let left = found; left !== 0; left &= left - 1) {
      const bit = left & -left;
      const at = (31 - Math.clz32(bit)) * COUNTED.size;
      counts[at + COUNTED.lines]++;
      if (isNearOthers) counts[at + COUNTED.nearOthers]++;
      if ((this.#defined & bit) !== 0) counts[at + COUNTED.defining] = 1;
    }
  }

  /** Returns the counts and resets them. Returns undefined if no line had a term. */
  take(): number[] | undefined {
    const counts = this.#counts;
    this.#counts = undefined;
    return counts;
  }

  #termsAt(bytes: Uint8Array, start: number, at: number, end: number): number {
    const spellings = this.#byFirstByte[FOLDED[bytes[at]]];
    let found = 0;
    for (let place = 0; place < spellings.length; place++) {
      const { term, bytes: wanted, match } = spellings[place];
      const after = at + wanted.length;
      if (after > end) continue;
      let same = 1;
      while (same < wanted.length && FOLDED[bytes[at + same]] === wanted[same]) same++;
      if (same < wanted.length) continue;
      if (match === "part" && !endsPart(bytes, after, end)) continue;
      if (match === "name") {
        if ((at > start && isInName(bytes[at - 1])) || (after < end && isInName(bytes[after]))) continue;
        const isKnown = this.#counts?.[term * COUNTED.size + COUNTED.defining] === 1;
        if (!isKnown && defines(bytes, start, at, endOfShortLine(bytes, start, end))) this.#defined |= 1 << term;
      }
      found |= 1 << term;
    }
    return found;
  }
}

function isInName(byte: number): boolean {
  return KINDS[byte] !== OTHER && KINDS[byte] !== WIDE;
}

/** Beyond ASCII a term counts anywhere, since not every script marks where words start. */
function startsPart(bytes: Uint8Array, start: number, at: number, end: number): boolean {
  const kind = KINDS[bytes[at]];
  if (at === start || kind === WIDE) return true;
  const before = KINDS[bytes[at - 1]];
  if (kind === UPPER) return before !== UPPER || (at + 1 < end && KINDS[bytes[at + 1]] === LOWER);
  return kind === DIGIT ? before !== DIGIT : before !== LOWER && before !== UPPER;
}

function endsPart(bytes: Uint8Array, after: number, end: number): boolean {
  const next = after < end && FOLDED[bytes[after]] === PLURAL_S ? after + 1 : after;
  return isBoundary(bytes, after, end) || isBoundary(bytes, next, end);
}

function isBoundary(bytes: Uint8Array, at: number, end: number): boolean {
  return at >= end || (KINDS[bytes[at]] !== LOWER && KINDS[bytes[at]] !== UPPER) || startsPart(bytes, 0, at, end);
}

/** Returns -1 if the line is longer than `MAX_LINE_BYTES`. */
function endOfShortLine(bytes: Uint8Array, start: number, end: number): number {
  for (let at = start; at <= start + MAX_LINE_BYTES; at++) if (at === end || bytes[at] === LF) return at;
  return -1;
}

function defines(bytes: Uint8Array, start: number, at: number, end: number): boolean {
  if (end < 0) return false;
  const text = decodeUtf8(bytes, start, end);
  // Where each byte is one character, nothing needs decoding twice.
  const before = text.length === end - start ? at - start : countChars(decodeUtf8(bytes, start, at));
  return guessDefinitionMatch({ line: 0, column: before + 1, text }) === 2;
}
