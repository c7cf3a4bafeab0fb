// Applies when a line-by-line search has no literal. A DFA waits on one table read for each byte; four runs over four
// ranges of lines wait at the same time, which is more than twice as fast.
import type { Arena } from "./arena.ts";
import { type DfaTable, UNKNOWN } from "./dfa_table.ts";
import { type StepBudget, STEPS_PER_DECODED_UNIT } from "./engine.ts";
import { LANE_CELLS_AT, LANE_CELLS_END, LANE_COLUMNS_AT, LANE_ROWS_AT, LANE_STOP_AT } from "./kernel_layout.ts";
import { LF } from "./syntax/char_set.ts";
import { sideOf, symbolOf, type Text, widthOf } from "./text.ts";

const LANE_COUNT = 4;
/** Building states for longer than this means that the DFA is mostly unbuilt or thrashing, and lanes save nothing. */
const MAX_STEPS_OVER_BUDGET = 300_000;

// Where the kernel keeps its copy of the cells that have been needed, as places in `Arena.words`.
const ROWS_WORD = LANE_ROWS_AT / 4;
const COLUMNS_WORD = LANE_COLUMNS_AT / 4;
const CELLS_WORD = LANE_CELLS_AT / 4;
const MAX_CELLS = LANE_CELLS_END / 4 - CELLS_WORD;

interface Lane {
  at: number;
  end: number;
  row: number;
  found: number[];
}

export class Lanes {
  readonly #table: DfaTable;
  readonly #arena: Arena;
  readonly #budget: StepBudget;
  /** The table's generation that the copy is of. */
  #copied = -1;

  constructor(table: DfaTable, arena: Arena, budget: StepBudget) {
    this.#table = table;
    this.#arena = arena;
    this.#budget = budget;
  }

  /** One place in each matching line among the whole lines `from` to `to`, in order; nothing if it gave up. */
  findLines(text: Text, from: number, to: number): number[] | undefined {
    const table = this.#table;
    if (this.#copied !== table.generation) this.#beginCopy();
    const lanes: Lane[] = [];
    for (let left = LANE_COUNT, at = from; left > 0; left--) {
      const end = this.#afterLine(at + Math.floor((to - at) / left), to);
      lanes.push({ at, end, row: table.startRow(text.sideBefore(at)), found: [] });
      at = end;
    }
    for (let active = lanes.filter(isUnfinished); active.length > 0; active = active.filter(isUnfinished)) {
      do {
        if (!this.#mayGoOn) return undefined;
        this.#runTogether(active);
        for (const lane of active) this.#stepAlone(lane, text);
      } while (active.every(isUnfinished));
    }
    this.#budget.left -= (to - from) >> 1;
    return this.#mayGoOn ? lanes[0].found.concat(lanes[1].found, lanes[2].found, lanes[3].found) : undefined;
  }

  get #mayGoOn(): boolean {
    const { generation, cellCount } = this.#table;
    return generation === this.#copied && cellCount <= MAX_CELLS && this.#budget.left >= -MAX_STEPS_OVER_BUDGET;
  }

  #beginCopy(): void {
    const { words } = this.#arena;
    const { columns } = this.#table.alphabet;
    words.fill(LANE_STOP_AT, LANE_STOP_AT / 4, CELLS_WORD + MAX_CELLS);
    for (let byte = 0; byte < 256; byte++) words[COLUMNS_WORD + byte] = 4 * columns[byte];
    this.#copied = this.#table.generation;
  }

  /** Advances all until one ends or meets a cell that the copy lacks. A missing lane's place is the first one's. */
  #runTogether(lanes: Lane[]): void {
    const { words, kernels } = this.#arena;
    const a = lanes[0];
    const b = lanes[1] ?? a;
    const c = lanes[2] ?? a;
    const d = lanes[3] ?? a;
    for (let at = 0; at < LANE_COUNT; at++) words[ROWS_WORD + at] = 4 * (CELLS_WORD + (lanes[at] ?? a).row);
    const length = Math.min(a.end - a.at, b.end - b.at, c.end - c.at, d.end - d.at);
    const steps = kernels.runLanes(a.at, b.at, c.at, d.at, length);
    for (let at = 0; at < lanes.length; at++) {
      // `steps` counts the bytes of all four lanes, and the earlier lanes took those of an unfinished round.
      lanes[at].at += (steps + LANE_COUNT - 1 - at) >> 2;
      lanes[at].row = (words[ROWS_WORD + at] >> 2) - CELLS_WORD;
    }
  }

  /** Takes the steps that the kernel cannot: wide characters, cells that it lacks, a match. */
  #stepAlone(lane: Lane, text: Text): void {
    const table = this.#table;
    while (lane.at < lane.end && this.#mayGoOn) {
      const place = lane.row + table.alphabet.columns[text.bytes[lane.at]];
      let cell = table.cells[place];
      if (cell >= 0) {
        // With this cell in its copy, the kernel can go on.
        this.#arena.words[CELLS_WORD + place] = 4 * (CELLS_WORD + cell);
        return;
      }
      const unit = text.unitAt(lane.at);
      if (cell === UNKNOWN) cell = table.cell(lane.row, symbolOf(unit));
      this.#budget.left -= STEPS_PER_DECODED_UNIT;
      if (cell >= 0) {
        lane.row = cell;
        lane.at += widthOf(unit);
      } else {
        lane.found.push(lane.at);
        lane.at = this.#afterLine(lane.at, lane.end);
        lane.row = table.startRow(sideOf(LF));
      }
    }
  }

  #afterLine(at: number, to: number): number {
    return Math.min(this.#arena.lineEnd(at, to) + 1, to);
  }
}

function isUnfinished(lane: Lane): boolean {
  return lane.at < lane.end;
}
