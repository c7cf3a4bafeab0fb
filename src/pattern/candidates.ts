// Narrows a line-by-line search to the lines worth running an engine on.
import type { Arena } from "./arena.ts";
import type { Tank } from "./engine.ts";
import type { Lanes } from "./lanes.ts";
import { LF } from "./syntax/char_set.ts";

const LANES_WINDOW_BYTES = 128 * 1024;
const MAX_LANES_WINDOW_BYTES = 4 * LANES_WINDOW_BYTES;

/** What a needle in a line that does not match costs, in bytes that lanes could have searched instead. */
const MISFIRE_OVERHEAD_BYTES = 80;
const MISFIRE_COST_PER_BYTE = 2;
const MAX_MISFIRE_DEBT = 256 * 1024;
const NEEDLE_REST_BYTES = 8 << 20;

export interface CandidateSources {
  findNeedle: ((from: number, to: number) => number) | undefined;
  lanes: (() => Lanes) | undefined;
}

export class Candidates {
  readonly #sources: CandidateSources;
  readonly #arena: Arena;
  readonly #tank: Tank;
  #misfireDebt = 0;
  #restingBytes = 0;
  #windowEnd = 0;
  /** What lanes found in the window, last first; nothing where every line must be tried. */
  #found: number[] | undefined;

  constructor(sources: CandidateSources, arena: Arena, tank: Tank) {
    this.#sources = sources;
    this.#arena = arena;
    this.#tank = tank;
  }

  /** Forgets the text searched so far. */
  reset(): void {
    this.#windowEnd = 0;
  }

  /** Given a line's start, the start of the next line that may match; no line before it does. `to` means none. */
  next(from: number, to: number): number {
    const { findNeedle, lanes } = this.#sources;
    const { kernels } = this.#arena;
    if (from >= this.#windowEnd) {
      if (findNeedle && this.#restingBytes <= 0) {
        const at = findNeedle(from, to);
        this.#misfireDebt = Math.max(0, this.#misfireDebt - (at - from));
        return at === to ? to : kernels.lineStart(from, at);
      }
      if (!lanes) return from;
      this.#windowEnd = Math.min(this.#arena.lineEnd(Math.min(from + LANES_WINDOW_BYTES, to), to) + 1, to);
      this.#restingBytes -= this.#windowEnd - from;
      const fits = this.#windowEnd - from <= MAX_LANES_WINDOW_BYTES;
      this.#found = fits ? lanes().findLines(from, this.#windowEnd)?.reverse() : undefined;
    }
    const found = this.#found;
    if (!found) return from;
    while (found.length > 0 && found[found.length - 1] < from) found.pop();
    if (found.length > 0) return kernels.lineStart(from, found[found.length - 1]);
    // Lanes learn of a match one character late, so they cannot speak for a last line that has no LF.
    return this.#arena.bytes[this.#windowEnd - 1] === LF ? this.#windowEnd : kernels.lineStart(from, this.#windowEnd);
  }

  /** Notes a candidate that did not match. A needle that keeps misfiring rests while lanes take over. */
  misfired(lineBytes: number): void {
    const cost = MISFIRE_OVERHEAD_BYTES + lineBytes * MISFIRE_COST_PER_BYTE;
    this.#tank.fuel -= MISFIRE_OVERHEAD_BYTES;
    if (this.#restingBytes > 0 || !this.#sources.lanes) return;
    this.#misfireDebt += Math.min(cost, MAX_MISFIRE_DEBT / 8);
    if (this.#misfireDebt <= MAX_MISFIRE_DEBT) return;
    this.#misfireDebt = 0;
    this.#restingBytes = NEEDLE_REST_BYTES;
  }
}
