// The plain engine: a Pike VM that follows every path through the NFA at once. It is always right and always
// linear, the faster engines are tested against it, and it alone knows what the groups captured.
import { NONE, PAUSED, type Tank } from "./engine.ts";
import { CONSUME, LOOK, MATCH, type Program, SAVE, SPLIT } from "./program.ts";
import { contains } from "./syntax/char_set.ts";
import { holds, symbolOf, type Text, widthOf } from "./text.ts";

const FUEL_PER_INSTRUCTION = 16;

interface Thread {
  pc: number;
  /** Start and end of each group, the whole match first. */
  slots: number[];
}

export class ReferenceEngine {
  /** The slots of the last match found. */
  slots: number[] = [];
  readonly #program: Program;
  readonly #text: Text;
  readonly #tank: Tank;
  readonly #visitedAt: Float64Array;
  #step = 0;
  #paused: { at: number; threads: Thread[]; best: number[] | undefined } | undefined;

  constructor(program: Program, text: Text, tank: Tank) {
    this.#program = program;
    this.#text = text;
    this.#tank = tank;
    this.#visitedAt = new Float64Array(program.ops.length);
  }

  /** The end of the leftmost-first match within `from` to `to`. */
  find(from: number, to: number, withGroups: boolean): number {
    const { ops, args, nexts, sets, start } = this.#program;
    let { at, threads, best } = this.#paused ?? { at: from, threads: [], best: undefined };
    this.#paused = undefined;
    while (true) {
      if (!best) threads.push({ pc: start, slots: [at] });
      const unit = at < to ? this.#text.unitAt(at) : undefined;
      const survivors: Thread[] = [];
      for (const { pc, slots } of this.#follow(threads, at, withGroups)) {
        if (ops[pc] === MATCH) {
          best = withSlot(slots, 1, at);
          break;
        }
        if (unit !== undefined && contains(sets[args[pc]], symbolOf(unit))) survivors.push({ pc: nexts[pc], slots });
      }
      threads = survivors;
      if (unit === undefined || (best && threads.length === 0)) break;
      at += widthOf(unit);
      if (this.#tank.fuel <= 0) {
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
    const step = ++this.#step;
    const reached: Thread[] = [];
    const stack = threads.reverse();
    for (let thread = stack.pop(); thread; thread = stack.pop()) {
      const { pc, slots } = thread;
      if (this.#visitedAt[pc] === step) continue;
      this.#visitedAt[pc] = step;
      this.#tank.fuel -= FUEL_PER_INSTRUCTION;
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
