// A DFA that is built as the text asks for it. When the cache is full it is cleared, so memory is bounded and
// the worst case is one NFA step a character, as in the reference engine.
import { Alphabet } from "./alphabet.ts";
import type { StepBudget } from "./engine.ts";
import { CONSUME, LOOK, MATCH, type Program, SPLIT } from "./program.ts";
import { contains } from "./syntax/char_set.ts";
import { holds, type UnitMode } from "./text.ts";

// A cell of 0 or more is the next state's row. The others stop a tight loop.
export const UNKNOWN = -1;
export const DEAD = -2;
/** A match ended before this unit, and no longer one can follow. */
export const LAST_MATCH = -3;
/** From here down: a match ended before this unit, and the next row is `MATCHED - cell`. */
export const MATCHED = -4;

const STEPS_PER_STATE = 400;
const STEPS_PER_INSTRUCTION = 12;
const STATE_OVERHEAD_BYTES = 200;

interface State {
  /** The NFA's threads in order of priority, before their empty steps, which depend on the next unit. */
  threads: number[];
  /** The side of the unit just consumed. */
  side: number;
  /** No match has been seen, so one may still start here. */
  unanchored: boolean;
  /** Cells of the classes that have no column. */
  wideCells: number[];
  /** By the side of the next unit: whether a match ends here. */
  accepts: boolean[];
}

export interface DfaOptions {
  unitMode: UnitMode;
  /** The end of the leftmost-first match; or, given one end of a match, the farthest place for its other. */
  seeks: "first end" | "longest start" | "longest end";
  cacheBytes: number;
  budget: StepBudget;
}

export class DfaTable {
  /** Indexed by a row plus a column. It is replaced as it grows. */
  cells: Int32Array = new Int32Array();
  /** Counts how often the cache has been cleared; rows from before that are invalid. */
  generation = 0;
  readonly alphabet: Alphabet;
  readonly #program: Program;
  readonly #options: DfaOptions;
  readonly #visitedAt: Float64Array;
  readonly #rows = new Map<string, number>();
  #states: State[] = [];
  #startRows: number[] = [];
  #bytesUsed = 0;
  #step = 0;

  constructor(program: Program, options: DfaOptions) {
    this.#program = program;
    this.#options = options;
    this.alphabet = new Alphabet(program, options.unitMode);
    this.#visitedAt = new Float64Array(program.ops.length);
  }

  get cellCount(): number {
    return this.#states.length * this.alphabet.columnCount;
  }

  /** The row to start from, where `side` lies behind. */
  startRow(side: number): number {
    const unanchored = this.#options.seeks === "first end";
    const threads = unanchored ? [] : [this.#program.start];
    this.#startRows[side] ??= this.#rowOf(threads, this.alphabet.alikeSides[side], unanchored);
    return this.#startRows[side];
  }

  /** The cell for `symbol`, built if need be. */
  cell(row: number, symbol: number): number {
    const { columnCount } = this.alphabet;
    const symbolClass = this.alphabet.classOf(symbol);
    const state = this.#states[row / columnCount];
    const known = symbolClass < columnCount
      ? this.cells[row + symbolClass]
      : state.wideCells[symbolClass - columnCount] ?? UNKNOWN;
    if (known !== UNKNOWN) return known;
    if (this.#bytesUsed > this.#options.cacheBytes) {
      this.#clearCache();
      return this.#build(state, symbolClass);
    }
    const cell = this.#build(state, symbolClass);
    if (symbolClass < columnCount) this.cells[row + symbolClass] = cell;
    else {
      this.#bytesUsed += 8 * Math.max(1, symbolClass - columnCount - state.wideCells.length);
      state.wideCells[symbolClass - columnCount] = cell;
    }
    return cell;
  }

  /** Whether a match ends in this state, where `side` lies ahead. */
  accepts(row: number, side: number): boolean {
    const state = this.#states[row / this.alphabet.columnCount];
    state.accepts[side] ??= this.#follow(state, side).matched;
    return state.accepts[side];
  }

  #clearCache(): void {
    this.generation++;
    this.#rows.clear();
    this.#states = [];
    this.#startRows = [];
    this.#bytesUsed = 0;
    this.cells.fill(UNKNOWN);
  }

  #build(state: State, symbolClass: number): number {
    const { args, nexts, sets } = this.#program;
    const side = this.alphabet.sides[symbolClass];
    const symbol = this.alphabet.members[symbolClass];
    const { consumers, matched } = this.#follow(state, side);
    this.#step++;
    const step = this.#step;
    const threads: number[] = [];
    for (const pc of consumers) {
      if (this.#visitedAt[nexts[pc]] === step || !contains(sets[args[pc]], symbol)) continue;
      this.#visitedAt[nexts[pc]] = step;
      threads.push(nexts[pc]);
    }
    const unanchored = state.unanchored && !matched;
    if (threads.length === 0 && !unanchored) return matched ? LAST_MATCH : DEAD;
    const row = this.#rowOf(threads, side, unanchored);
    return matched ? MATCHED - row : row;
  }

  /** Takes the state's empty steps. Where the first is sought, a match cuts off the threads of lower priority. */
  #follow(state: State, ahead: number): { consumers: number[]; matched: boolean } {
    const { ops, args, nexts, looks, start } = this.#program;
    const { seeks, budget } = this.#options;
    const reversed = seeks === "longest start";
    const holding = looks.map((look) => reversed ? holds(look, ahead, state.side) : holds(look, state.side, ahead));
    this.#step++;
    const step = this.#step;
    const stack = (state.unanchored ? [...state.threads, start] : state.threads.slice()).reverse();
    const consumers: number[] = [];
    let matched = false;
    budget.left -= STEPS_PER_STATE;
    for (let pc = stack.pop(); pc !== undefined && (seeks !== "first end" || !matched); pc = stack.pop()) {
      if (this.#visitedAt[pc] === step) continue;
      this.#visitedAt[pc] = step;
      budget.left -= STEPS_PER_INSTRUCTION;
      const op = ops[pc];
      if (op === CONSUME) consumers.push(pc);
      else if (op === MATCH) matched = true;
      else if (op === SPLIT) stack.push(args[pc], nexts[pc]);
      else if (op !== LOOK || holding[args[pc]]) stack.push(nexts[pc]);
    }
    return { consumers, matched };
  }

  #rowOf(threads: number[], side: number, unanchored: boolean): number {
    const key = `${side}${unanchored ? "+" : ":"}${threads.join()}`;
    const known = this.#rows.get(key);
    if (known !== undefined) return known;
    const { columnCount } = this.alphabet;
    const row = this.#states.length * columnCount;
    this.#states.push({ threads, side, unanchored, wideCells: [], accepts: [] });
    this.#rows.set(key, row);
    this.#bytesUsed += STATE_OVERHEAD_BYTES + columnCount * 4 + threads.length * 8 + key.length;
    if (row + columnCount > this.cells.length) {
      const grown = new Int32Array((row + columnCount * 8) * 2).fill(UNKNOWN);
      grown.set(this.cells);
      this.cells = grown;
    }
    return row;
  }
}
