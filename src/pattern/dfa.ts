// Runs a lazy DFA over the text: forwards to find where a match ends, then backwards to find where it starts.
import { DEAD, type DfaTable, LAST_MATCH, MATCHED, UNKNOWN } from "./dfa_table.ts";
import { NONE, PAUSED, type StepBudget, STEPS_PER_DECODED_UNIT } from "./engine.ts";
import { symbolOf, type Text, widthOf } from "./text.ts";

const STEPS_PER_BACKWARD_UNIT = 2;

export class Dfa {
  readonly #table: DfaTable;
  readonly #text: Text;
  readonly #budget: StepBudget;
  #paused: { row: number; at: number; last: number } | undefined;

  constructor(table: DfaTable, text: Text, budget: StepBudget) {
    this.#table = table;
    this.#text = text;
    this.#budget = budget;
  }

  /** The end that the table seeks, within `from` to `to`; with `earliest`, of whichever match ends first. */
  findEnd(from: number, to: number, earliest: boolean): number {
    const table = this.#table;
    const text = this.#text;
    const budget = this.#budget;
    const { bytes } = text;
    const { columns } = table.alphabet;
    const paused = this.#paused;
    this.#paused = undefined;
    // Each `| 0` tells the executable's compiler that a number is an integer, which makes the loop several times
    // faster.
    let row = (paused ? paused.row : table.startRow(text.sideBefore(from))) | 0;
    let at = (paused ? paused.at : from) | 0;
    let last = (paused ? paused.last : NONE) | 0;
    while (at < to) {
      if (budget.left <= 0) {
        this.#paused = { row, at, last };
        return PAUSED;
      }
      const { cells } = table;
      const began = at;
      const stop = Math.min(to, at + budget.left) | 0;
      let cell = 0;
      for (; at < stop; at = at + 1 | 0) {
        cell = cells[row + columns[bytes[at] | 0] | 0] | 0;
        if (cell >= 0) row = cell;
        else if (cell > MATCHED || earliest) break;
        else {
          last = at;
          row = MATCHED - cell | 0;
        }
      }
      budget.left -= at - began + STEPS_PER_DECODED_UNIT;
      if (at === stop) continue;
      const unit = text.unitAt(at);
      if (cell === UNKNOWN) cell = table.cell(row, symbolOf(unit)) | 0;
      if (cell === DEAD) return last;
      if (cell === LAST_MATCH || (cell <= MATCHED && earliest)) return at;
      if (cell < 0) last = at;
      row = (cell < 0 ? MATCHED - cell : cell) | 0;
      at = at + widthOf(unit) | 0;
    }
    return table.accepts(row, text.sideAfter(to)) ? to : last;
  }

  /** For a reversed table: the start of the longest match that ends at `end`, no earlier than `floor`. */
  findStart(floor: number, end: number): number {
    const table = this.#table;
    const text = this.#text;
    const { columns } = table.alphabet;
    const paused = this.#paused;
    this.#paused = undefined;
    let row = paused ? paused.row : table.startRow(text.sideAfter(end));
    let at = paused ? paused.at : end;
    let last = paused ? paused.last : NONE;
    while (at > floor) {
      this.#budget.left -= STEPS_PER_BACKWARD_UNIT;
      if (this.#budget.left <= 0) {
        this.#paused = { row, at, last };
        return PAUSED;
      }
      let cell = table.cells[row + columns[text.bytes[at - 1]]];
      let width = 1;
      if (cell === UNKNOWN) {
        const unit = text.unitBefore(at, floor);
        cell = table.cell(row, symbolOf(unit));
        width = widthOf(unit);
        this.#budget.left -= STEPS_PER_DECODED_UNIT;
      }
      if (cell === DEAD) return last;
      if (cell === LAST_MATCH) return at;
      if (cell < 0) last = at;
      row = cell < 0 ? MATCHED - cell : cell;
      at -= width;
    }
    return table.accepts(row, text.sideBefore(floor)) ? floor : last;
  }
}
