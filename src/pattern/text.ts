// How the engines read bytes: as units (characters, or bytes for a pattern that asks for them) and as the
// sides of a place, which is all that `^`, `$` and `\b` need to know.
import type { Look, WordLook } from "./syntax/ast.ts";
import { CR, LF, PAIRED_CR } from "./syntax/char_set.ts";
import { isWordChar } from "./syntax/unicode.ts";

/** A byte that is not UTF-8. No set holds it. */
const INVALID = PAIRED_CR + 1;

// What may lie on either side of a place. `holds` relies on the order of the first four.
const EDGE = 0;
const NEWLINE = 1;
const LONE_CR = 2;
const CR_OF_CRLF = 3;
const ASCII_WORD = 4;
const WIDE_WORD = 5;
export const OTHER = 6;
const NOT_UTF8 = 7;
export const SIDE_COUNT = 8;

/** A unit packs its symbol above three bits of width. */
export function symbolOf(unit: number): number {
  return unit >> 3;
}

export function widthOf(unit: number): number {
  return unit & 7;
}

const INVALID_UNIT = INVALID << 3 | 1;

/** The width of the UTF-8 character beyond ASCII that starts with this byte; 0 if none does. */
export function widthByLead(lead: number): number {
  if (lead < 0xc2 || lead > 0xf4) return 0;
  if (lead < 0xe0) return 2;
  return lead < 0xf0 ? 3 : 4;
}

export function sideOf(symbol: number): number {
  if (symbol >= 0x80) {
    if (symbol === PAIRED_CR) return CR_OF_CRLF;
    if (symbol === INVALID) return NOT_UTF8;
    return isWordChar(symbol) ? WIDE_WORD : OTHER;
  }
  if (symbol === LF) return NEWLINE;
  if (symbol === CR) return LONE_CR;
  const letter = symbol | 0x20;
  return (letter >= 0x61 && letter <= 0x7a) || (symbol >= 0x30 && symbol <= 0x39) || symbol === 0x5f
    ? ASCII_WORD
    : OTHER;
}

/** Whether a look matches at a place with these sides. */
export function holds(look: Look, before: number, after: number): boolean {
  const insideCrlf = (before === LONE_CR || before === CR_OF_CRLF) && after === NEWLINE;
  switch (look) {
    case "textStart":
      return before === EDGE;
    case "textEnd":
      return after === EDGE;
    case "lineStart":
      return before <= NEWLINE;
    case "lineEnd":
      return after <= NEWLINE || after === CR_OF_CRLF;
    case "crlfStart":
      return before <= CR_OF_CRLF && !insideCrlf;
    case "crlfEnd":
      return after <= CR_OF_CRLF && !insideCrlf;
    case "outsideCrlf":
      return !insideCrlf;
  }
  const unicode = look.startsWith("unicode");
  const wordBefore = before === ASCII_WORD || (unicode && before === WIDE_WORD);
  const wordAfter = after === ASCII_WORD || (unicode && after === WIDE_WORD);
  // Next to broken UTF-8 nobody can say that a character is not a word character.
  const gapBefore = !wordBefore && !(unicode && before === NOT_UTF8);
  const gapAfter = !wordAfter && !(unicode && after === NOT_UTF8);
  switch (look.slice(look.indexOf(":") + 1) as WordLook) {
    case "boundary":
      return wordBefore !== wordAfter;
    case "notBoundary":
      return (wordBefore && wordAfter) || (gapBefore && gapAfter);
    case "start":
      return !wordBefore && wordAfter;
    case "end":
      return wordBefore && !wordAfter;
    case "startHalf":
      return gapBefore;
    case "endHalf":
      return gapAfter;
  }
}

/** How bytes become units. */
export interface UnitMode {
  /** Units are bytes, not characters. */
  byteUnits: boolean;
  /** The CR of a CRLF is read as `PAIRED_CR`. */
  pairsCr: boolean;
}

/** The bytes under search: `bytes` from `start` to `end`. */
export class Text {
  readonly bytes: Uint8Array;
  readonly end: number;
  readonly #start: number;
  readonly #unitMode: UnitMode;

  constructor(unitMode: UnitMode, bytes: Uint8Array, start: number, end: number) {
    this.#unitMode = unitMode;
    this.bytes = bytes;
    this.#start = start;
    this.end = end;
  }

  unitAt(at: number): number {
    const byte = this.bytes[at];
    return byte >= 0x80 && this.#unitMode.byteUnits ? byte << 3 | 1 : this.charAt(at);
  }

  /** The unit that ends at `at` and starts no earlier than `floor`. */
  unitBefore(at: number, floor: number): number {
    return this.#unitMode.byteUnits ? this.unitAt(at - 1) : this.#charBefore(at, floor);
  }

  sideBefore(at: number): number {
    return at <= this.#start ? EDGE : sideOf(symbolOf(this.#charBefore(at, this.#start)));
  }

  sideAfter(at: number): number {
    return at >= this.end ? EDGE : sideOf(symbolOf(this.charAt(at)));
  }

  charAt(at: number): number {
    const { bytes, end } = this;
    const lead = bytes[at];
    if (lead < 0x80) {
      const paired = lead === CR && this.#unitMode.pairsCr && at + 1 < end && bytes[at + 1] === LF;
      return (paired ? PAIRED_CR : lead) << 3 | 1;
    }
    const width = widthByLead(lead);
    if (width === 0 || at + width > end) return INVALID_UNIT;
    let char = lead & (0x7f >> width);
    for (let next = at + 1; next < at + width; next++) {
      if ((bytes[next] & 0xc0) !== 0x80) return INVALID_UNIT;
      char = (char << 6) | (bytes[next] & 0x3f);
    }
    const valid = width === 2 ||
      (width === 3 ? char >= 0x800 && char >> 11 !== 0x1b : char >= 0x10000 && char < PAIRED_CR);
    return valid ? char << 3 | width : INVALID_UNIT;
  }

  #charBefore(at: number, floor: number): number {
    let lead = at - 1;
    while (lead > floor && lead > at - 4 && (this.bytes[lead] & 0xc0) === 0x80) lead--;
    const unit = this.charAt(lead);
    return lead + widthOf(unit) === at ? unit : INVALID_UNIT;
  }
}
