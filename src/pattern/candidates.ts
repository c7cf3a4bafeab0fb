// Narrows a line-by-line search to the lines worth running an engine on.
import type { Arena, FindLiteral } from "./arena.ts";
import type { StepBudget } from "./engine.ts";
import type { Lanes } from "./lanes.ts";
import type { Prefilter } from "./prefilter.ts";
import { LF } from "./syntax/char_set.ts";
import type { Text } from "./text.ts";

const LANES_WINDOW_BYTES = 128 * 1024;
const MAX_LANES_WINDOW_BYTES = 4 * LANES_WINDOW_BYTES;

/** What a literal in a line that does not match costs, in bytes that lanes could have searched instead. */
const FALSE_POSITIVE_BYTES = 80;
const FALSE_POSITIVE_COST_PER_BYTE = 2;
const MAX_WASTED_BYTES = 256 * 1024;
const PREFILTER_OFF_BYTES = 8 << 20;

/** Whether the prefilter saves time. After too many false positives it is off for a while, and lanes take over. */
export class PrefilterState {
  /** The cost of the false positives, less the bytes that the prefilter has skipped since. */
  wastedBytes = 0;
  /** How much text lanes are still to search before the prefilter is tried again. */
  offForBytes = 0;
  readonly #staysOn: boolean;

  constructor(prefilter: Prefilter | undefined) {
    this.#staysOn = prefilter?.staysOn ?? false;
  }

  noteFalsePositive(lineBytes: number): void {
    if (this.offForBytes > 0 || this.#staysOn) return;
    this.wastedBytes += Math.min(FALSE_POSITIVE_BYTES + lineBytes * FALSE_POSITIVE_COST_PER_BYTE, MAX_WASTED_BYTES / 8);
    if (this.wastedBytes <= MAX_WASTED_BYTES) return;
    this.wastedBytes = 0;
    this.offForBytes = PREFILTER_OFF_BYTES;
  }
}

export interface CandidateEngines {
  readonly arena: Arena;
  readonly budget: StepBudget;
  readonly findLiteral: FindLiteral | undefined;
  readonly prefilterState: PrefilterState;
  readonly usesLanes: boolean;
  readonly lanes: Lanes;
}

export class Candidates {
  readonly #engines: CandidateEngines;
  readonly #text: Text;
  #windowEnd = 0;
  /** What lanes found in the window, last first; nothing where every line must be tried. */
  #found: number[] | undefined;

  constructor(engines: CandidateEngines, text: Text) {
    this.#engines = engines;
    this.#text = text;
  }

  /** Given a line's start, the start of the next line that may match; no line before it does. `to` means none. */
  next(from: number, to: number): number {
    const { findLiteral, prefilterState, usesLanes, arena } = this.#engines;
    const { kernels } = arena;
    if (from >= this.#windowEnd) {
      if (findLiteral && prefilterState.offForBytes <= 0) {
        const at = findLiteral(from, to);
        prefilterState.wastedBytes = Math.max(0, prefilterState.wastedBytes - (at - from));
        return at === to ? to : kernels.lineStart(from, at);
      }
      if (!usesLanes) return from;
      this.#windowEnd = Math.min(arena.lineEnd(Math.min(from + LANES_WINDOW_BYTES, to), to) + 1, to);
      prefilterState.offForBytes -= this.#windowEnd - from;
      const fits = this.#windowEnd - from <= MAX_LANES_WINDOW_BYTES;
      this.#found = fits ? this.#engines.lanes.findLines(this.#text, from, this.#windowEnd)?.reverse() : undefined;
    }
    const found = this.#found;
    if (!found) return from;
    while (found.length > 0 && found[found.length - 1] < from) found.pop();
    if (found.length > 0) return kernels.lineStart(from, found[found.length - 1]);
    // Lanes learn of a match one character late, so they cannot speak for a last line that has no LF.
    return arena.bytes[this.#windowEnd - 1] === LF ? this.#windowEnd : kernels.lineStart(from, this.#windowEnd);
  }

  /** Notes a candidate that did not match. */
  noteFalsePositive(lineBytes: number): void {
    const { budget, prefilterState, usesLanes } = this.#engines;
    budget.left -= FALSE_POSITIVE_BYTES;
    if (usesLanes) prefilterState.noteFalsePositive(lineBytes);
  }
}
