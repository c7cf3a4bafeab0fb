// What a matcher keeps from one text to the next: tables and counters that bear on speed alone. Whatever refers to a
// place in a text belongs to a `Cursor`, and goes with it.
import type { Arena } from "./arena.ts";
import { MisfireAccount } from "./candidates.ts";
import type { Pattern } from "./compile.ts";
import { DfaTable } from "./dfa_table.ts";
import type { StepBudget } from "./engine.ts";
import { Lanes } from "./lanes.ts";
import { barrierBytesOf } from "./match_window.ts";
import { VisitedSet } from "./reference.ts";

/** Each fast path can be switched off, which must change no answer. */
export interface FastPaths {
  needles: boolean;
  dfa: boolean;
  lanes: boolean;
  dfaCacheBytes: number;
  /** From this length on, a line is searched only around its needles. */
  longLineBytes: number;
  /** The work between two pauses, in bytes read by a DFA. */
  stepsPerPause: number;
}

export const ALL_FAST_PATHS: FastPaths = {
  needles: true,
  dfa: true,
  lanes: true,
  dfaCacheBytes: 8 << 20,
  longLineBytes: 512,
  // About a millisecond.
  stepsPerPause: 400_000,
};

export class Engines {
  readonly pattern: Pattern;
  readonly arena: Arena;
  readonly fast: FastPaths;
  readonly budget: StepBudget;
  readonly usesDfa: boolean;
  readonly usesLanes: boolean;
  /** A place in the first needle, or `to`. */
  readonly findNeedle: ((from: number, to: number) => number) | undefined;
  readonly misfires: MisfireAccount = new MisfireAccount();
  #forward: DfaTable | undefined;
  #backward: DfaTable | undefined;
  #lanes: Lanes | undefined;
  #barrierBytes: Uint8Array | undefined;
  #visited: VisitedSet | undefined;

  constructor(pattern: Pattern, arena: Arena, fast: FastPaths) {
    this.pattern = pattern;
    this.arena = arena;
    this.fast = fast;
    this.budget = { left: fast.stepsPerPause };
    this.usesDfa = fast.dfa && pattern.suitsDfa;
    this.usesLanes = this.usesDfa && fast.lanes;
    this.findNeedle = fast.needles && pattern.prefilter ? arena.load(pattern.prefilter) : undefined;
  }

  get forward(): DfaTable {
    return this.#forward ??= this.#newTable(false);
  }

  get backward(): DfaTable {
    return this.#backward ??= this.#newTable(true);
  }

  get lanes(): Lanes {
    return this.#lanes ??= new Lanes(this.forward, this.arena, this.budget);
  }

  get barrierBytes(): Uint8Array {
    return this.#barrierBytes ??= barrierBytesOf(this.pattern.program);
  }

  get visited(): VisitedSet {
    return this.#visited ??= new VisitedSet(this.pattern.program);
  }

  #newTable(reversed: boolean): DfaTable {
    const { pattern, budget, fast } = this;
    const options = { reading: pattern.reading, reversed, cacheBytes: fast.dfaCacheBytes, budget };
    return new DfaTable(reversed ? pattern.reversed : pattern.program, options);
  }
}
