// What a matcher keeps from one text to the next: tables and counters that bear on speed alone. Whatever refers to a
// place in a text belongs to a `Cursor`, and goes with it.
import type { Arena, FindLiteral } from "./arena.ts";
import { PrefilterState } from "./candidates.ts";
import type { Pattern } from "./compile.ts";
import { type DfaOptions, DfaTable } from "./dfa_table.ts";
import type { StepBudget } from "./engine.ts";
import { Lanes } from "./lanes.ts";
import { barrierBytesOf } from "./match_window.ts";
import { VisitedSet } from "./reference.ts";

/** Each fast path can be switched off, which must change no answer. */
export interface FastPaths {
  prefilter: boolean;
  dfa: boolean;
  lanes: boolean;
  dfaCacheBytes: number;
  /** From this length on, a line is searched only around its literals. */
  longLineBytes: number;
  /** The work between two pauses, in bytes read by a DFA. */
  stepsPerPause: number;
}

export const ALL_FAST_PATHS: FastPaths = {
  prefilter: true,
  dfa: true,
  lanes: true,
  dfaCacheBytes: 8 << 20,
  longLineBytes: 512,
  // About a millisecond.
  stepsPerPause: 400_000,
};

/** A pattern's engines. Each is built when a search first needs it. */
export class Engines {
  readonly pattern: Pattern;
  readonly arena: Arena;
  readonly fast: FastPaths;
  readonly budget: StepBudget;
  readonly usesDfa: boolean;
  readonly usesLanes: boolean;
  readonly findLiteral: FindLiteral | undefined;
  readonly prefilterState: PrefilterState;
  #forward: DfaTable | undefined;
  #backward: DfaTable | undefined;
  #longest: DfaTable | undefined;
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
    this.findLiteral = fast.prefilter && pattern.prefilter ? arena.load(pattern.prefilter) : undefined;
    this.prefilterState = new PrefilterState(pattern.prefilter);
  }

  get forward(): DfaTable {
    this.#forward ??= this.#newTable("first end");
    return this.#forward;
  }

  get backward(): DfaTable {
    this.#backward ??= this.#newTable("longest start");
    return this.#backward;
  }

  get longest(): DfaTable {
    this.#longest ??= this.#newTable("longest end");
    return this.#longest;
  }

  get lanes(): Lanes {
    this.#lanes ??= new Lanes(this.forward, this.arena, this.budget);
    return this.#lanes;
  }

  get barrierBytes(): Uint8Array {
    this.#barrierBytes ??= barrierBytesOf(this.pattern.program);
    return this.#barrierBytes;
  }

  get visited(): VisitedSet {
    this.#visited ??= new VisitedSet(this.pattern.program);
    return this.#visited;
  }

  #newTable(seeks: DfaOptions["seeks"]): DfaTable {
    const { pattern, budget, fast } = this;
    const options = { unitMode: pattern.unitMode, seeks, cacheBytes: fast.dfaCacheBytes, budget };
    return new DfaTable(seeks === "longest start" ? pattern.reversed : pattern.program, options);
  }
}
