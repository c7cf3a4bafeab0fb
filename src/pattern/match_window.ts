// Applies to a long line, where a pattern has a literal and there are characters that it cannot match. A match then
// lies between two of those barriers, around a literal, so the engines need not read the rest of the line.
import type { Arena, FindLiteral } from "./arena.ts";
import type { Program } from "./program.ts";
import { contains, CR, LF } from "./syntax/char_set.ts";

/** How far to look for a barrier before taking the line's end for it. */
const MAX_BARRIER_DISTANCE = 4096;

export interface WindowEngines {
  readonly arena: Arena;
  readonly findLiteral: FindLiteral | undefined;
  readonly barrierBytes: Uint8Array;
  readonly fast: { longLineBytes: number };
}

export class MatchWindow {
  /** The part of the line to search. */
  from = 0;
  to = 0;
  readonly #engines: WindowEngines;

  constructor(engines: WindowEngines) {
    this.#engines = engines;
  }

  /** Moves to the first part from `start` to the line's `end` that may hold a match: all of it, if it is short. */
  moveTo(start: number, end: number): void {
    const { findLiteral, fast } = this.#engines;
    this.from = start;
    this.to = end;
    if (end - start < fast.longLineBytes || !findLiteral) return;
    const literal = findLiteral(start, end);
    const { barrierBytes, arena: { bytes } } = this.#engines;
    for (let at = literal - 1; at >= Math.max(start, literal - MAX_BARRIER_DISTANCE); at--) {
      if (barrierBytes[bytes[at]] === 0) continue;
      this.from = at + 1;
      break;
    }
    for (let at = literal; at < Math.min(end, literal + MAX_BARRIER_DISTANCE); at++) {
      if (barrierBytes[bytes[at]] === 0) continue;
      this.to = at;
      break;
    }
  }
}

/** For each byte, whether it is an ASCII character that no match can hold. */
export function barrierBytesOf({ sets }: Program): Uint8Array {
  const isBarrier = (byte: number): boolean =>
    byte < 0x80 && byte !== CR && byte !== LF && !sets.some((set) => contains(set, byte));
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(isBarrier(byte)));
}
