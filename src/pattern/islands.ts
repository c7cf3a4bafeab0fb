// Applies to a long line, where a pattern has a needle and there are characters that it cannot match. A match then
// lies between two of those, around a needle, so the engines need not read the rest of the line.
import type { Arena } from "./arena.ts";
import type { Program } from "./program.ts";
import { contains, CR, LF } from "./syntax/char_set.ts";

/** How far to look for a shore before taking the line's end for it. */
const MAX_REACH = 4096;

export class Islands {
  /** The stretch to search. */
  from = 0;
  to = 0;
  readonly #program: Program;
  readonly #arena: Arena;
  readonly #findNeedle: ((from: number, to: number) => number) | undefined;
  readonly #longLineBytes: number;
  #shores: Uint8Array | undefined;

  constructor(
    program: Program,
    arena: Arena,
    { findNeedle, longLineBytes }: { findNeedle?: (from: number, to: number) => number; longLineBytes: number },
  ) {
    this.#program = program;
    this.#arena = arena;
    this.#findNeedle = findNeedle;
    this.#longLineBytes = longLineBytes;
  }

  /** Moves to the first stretch from `start` to the line's `end` that may hold a match: all of it, if it is short. */
  moveTo(start: number, end: number): void {
    this.from = start;
    this.to = end;
    if (end - start < this.#longLineBytes || !this.#findNeedle) return;
    const needle = this.#findNeedle(start, end);
    const shores = this.#shores ??= shoresOf(this.#program);
    const { bytes } = this.#arena;
    for (let at = needle - 1; at >= Math.max(start, needle - MAX_REACH); at--) {
      if (shores[bytes[at]] === 0) continue;
      this.from = at + 1;
      break;
    }
    for (let at = needle; at < Math.min(end, needle + MAX_REACH); at++) {
      if (shores[bytes[at]] === 0) continue;
      this.to = at;
      break;
    }
  }
}

/** For each byte, whether it is an ASCII character that no match can hold. */
function shoresOf({ sets }: Program): Uint8Array {
  const isShore = (byte: number): boolean =>
    byte < 0x80 && byte !== CR && byte !== LF && !sets.some((set) => contains(set, byte));
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(isShore(byte)));
}
