// Applies when a line-by-line search has no needle. A DFA waits on one table read for each byte; four runs over four
// stretches of lines wait at the same time, which is more than twice as fast.
import type { Arena } from "./arena.ts";
import { type DfaTable, UNKNOWN } from "./dfa_table.ts";
import type { Tank } from "./engine.ts";
import { LF } from "./syntax/char_set.ts";
import { sideOf, symbolOf, type Text, widthOf } from "./text.ts";

const LANE_COUNT = 4;
const FUEL_PER_DECODED_UNIT = 8;
/** Building states for longer than this means that the DFA is cold or thrashing, and lanes do not pay. */
const MAX_OVERDRAFT = 1_000_000;

interface Lane {
  at: number;
  end: number;
  row: number;
  found: number[];
}

export class Lanes {
  readonly #table: DfaTable;
  readonly #text: Text;
  readonly #arena: Arena;
  readonly #tank: Tank;

  constructor(table: DfaTable, text: Text, { arena, tank }: { arena: Arena; tank: Tank }) {
    this.#table = table;
    this.#text = text;
    this.#arena = arena;
    this.#tank = tank;
  }

  /** One place in each matching line among the whole lines `from` to `to`, in order; nothing if it gave up. */
  findLines(from: number, to: number): number[] | undefined {
    const table = this.#table;
    const { generation } = table;
    const lanes: Lane[] = [];
    for (let left = LANE_COUNT, at = from; left > 0; left--) {
      const end = this.#afterLine(at + Math.floor((to - at) / left), to);
      lanes.push({ at, end, row: table.startRow(this.#text.sideBefore(at)), found: [] });
      at = end;
    }
    for (let active = lanes; (active = active.filter(isUnfinished)).length > 0;) {
      // A finished lane's place is filled by running another one twice.
      const [a, b = a, c = a, d = a] = active;
      do {
        runTogether(table.cells, table.alphabet.columns, this.#text.bytes, a, b, c, d);
        for (const lane of active) {
          this.#stepCarefully(lane);
          if (table.generation !== generation || this.#tank.fuel < -MAX_OVERDRAFT) return undefined;
        }
      } while (active.every(isUnfinished));
    }
    this.#tank.fuel -= (to - from) >> 1;
    return lanes[0].found.concat(lanes[1].found, lanes[2].found, lanes[3].found);
  }

  /** Takes the steps that the tight loop cannot: wide characters, unbuilt cells, a match, the lane's end. */
  #stepCarefully(lane: Lane): void {
    const table = this.#table;
    const text = this.#text;
    const { generation, alphabet: { columns } } = table;
    while (lane.at < lane.end && table.generation === generation && this.#tank.fuel >= -MAX_OVERDRAFT) {
      let cell = table.cells[lane.row + columns[text.bytes[lane.at]]];
      if (cell >= 0) return;
      const unit = text.unitAt(lane.at);
      if (cell === UNKNOWN) cell = table.cell(lane.row, symbolOf(unit));
      this.#tank.fuel -= FUEL_PER_DECODED_UNIT;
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

/** Advances all four until one of them ends or meets a cell that is not a plain row. */
function runTogether(cells: Int32Array, columns: Uint16Array, bytes: Uint8Array, a: Lane, b: Lane, c: Lane, d: Lane) {
  const { at: atA } = a, { at: atB } = b, { at: atC } = c, { at: atD } = d;
  let { row: rowA } = a, { row: rowB } = b, { row: rowC } = c, { row: rowD } = d;
  const length = Math.min(a.end - atA, b.end - atB, c.end - atC, d.end - atD);
  let step = 0;
  for (; step < length; step++) {
    const nextA = cells[rowA + columns[bytes[atA + step | 0]] | 0];
    const nextB = cells[rowB + columns[bytes[atB + step | 0]] | 0];
    const nextC = cells[rowC + columns[bytes[atC + step | 0]] | 0];
    const nextD = cells[rowD + columns[bytes[atD + step | 0]] | 0];
    if ((nextA | nextB | nextC | nextD) < 0) break;
    rowA = nextA, rowB = nextB, rowC = nextC, rowD = nextD;
  }
  a.at = atA + step, b.at = atB + step, c.at = atC + step, d.at = atD + step;
  a.row = rowA, b.row = rowB, c.row = rowC, d.row = rowD;
}
