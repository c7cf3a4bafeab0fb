// The plain engine: a Pike VM that follows every path through the NFA at once. It is always right and always
// linear, the faster engines are tested against it, and it alone knows what the groups captured.
import { NONE, PAUSED, type StepBudget } from "./engine.ts";
import { CONSUME, LOOK, MATCH, type Program, SAVE, SPLIT } from "./program.ts";
import { contains } from "./syntax/char_set.ts";
import { holds, symbolOf, type Text, widthOf } from "./text.ts";

const STEPS_PER_INSTRUCTION = 16;

interface Thread {
  pc: number;
  /** Start and end of each group, the whole match first. */
  slots: number[];
}

/** The instructions reached at one place. It is as large as the program, so one serves every text. */
export class VisitedSet {
  readonly #visitedIn: Float64Array;
  #round = 0;

  constructor(program: Program) {
    this.#visitedIn = new Float64Array(program.ops.length);
  }

  clear(): void {
    this.#round++;
  }

  /** False if it was there already. */
  add(pc: number): boolean {
    if (this.#visitedIn[pc] === this.#round) return false;
    this.#visitedIn[pc] = this.#round;
    return true;
  }
}

export class ReferenceEngine {
  /** The slots of the last match found. */
  slots: number[] = [];
  readonly #program: Program;
  readonly #prefersLongest: boolean;
  readonly #text: Text;
  readonly #budget: StepBudget;
  readonly #visited: VisitedSet;
  #paused: { at: number; threads: Thread[]; best: number[] | undefined } | undefined;

  constructor(
    { program, prefersLongest }: { program: Program; prefersLongest: boolean },
    text: Text,
    { budget, visited }: { budget: StepBudget; visited: VisitedSet },
  ) {
    this.#program = program;
    this.#prefersLongest = prefersLongest;
    this.#text = text;
    this.#budget = budget;
    this.#visited = visited;
  }

  /** The end of the leftmost match within `from` to `to`. */
  find(from: number, to: number, withGroups: boolean): number {
    const { ops, args, nexts, sets, start } = this.#program;
    let { at, threads, best } = this.#paused ?? { at: from, threads: [], best: undefined };
    this.#paused = undefined;
    while (true) {
      if (!best) threads.push({ pc: start, slots: [at] });
      const unit = at < to ? this.#text.unitAt(at) : undefined;
      const survivors: Thread[] = [];
      for (const { pc, slots } of this.#follow(threads, at, withGroups)) {
        // Threads that started earlier come first.
        if (best && slots[0] > best[0]) break;
        if (ops[pc] === MATCH) {
          best = withSlot(slots, 1, at);
          if (!this.#prefersLongest) break;
        } else if (unit !== undefined && contains(sets[args[pc]], symbolOf(unit))) {
          survivors.push({ pc: nexts[pc], slots });
        }
      }
      threads = survivors;
      if (unit === undefined || (best && threads.length === 0)) break;
      at += widthOf(unit);
      if (this.#budget.left <= 0) {
        this.#paused = { at, threads, best };
        return PAUSED;
      }
    }
    this.slots = best ?? [];
    return best ? best[1] : NONE;
  }

  /** Where the threads can get without consuming anything, in order of priority. */
  #follow(threads: Thread[], at: number, withGroups: boolean): Thread[] {
    const { ops, args, nexts, looks } = this.#program;
    this.#visited.clear();
    const reached: Thread[] = [];
    const stack = threads.reverse();
    for (let thread = stack.pop(); thread; thread = stack.pop()) {
      const { pc, slots } = thread;
      if (!this.#visited.add(pc)) continue;
      this.#budget.left -= STEPS_PER_INSTRUCTION;
      const op = ops[pc];
      if (op === CONSUME || op === MATCH) reached.push(thread);
      else if (op === SPLIT) stack.push({ pc: args[pc], slots }, { pc: nexts[pc], slots });
      else if (op === SAVE) stack.push({ pc: nexts[pc], slots: withGroups ? withSlot(slots, args[pc], at) : slots });
      else if (op === LOOK && holds(looks[args[pc]], this.#text.sideBefore(at), this.#text.sideAfter(at))) {
        stack.push({ pc: nexts[pc], slots });
      }
    }
    return reached;
  }
}

function withSlot(slots: number[], slot: number, at: number): number[] {
  const copy = slots.slice();
  copy[slot] = at;
  return copy;
}
