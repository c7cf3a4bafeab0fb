import type { Program } from "./program.ts";
import { contains, CR, PAIRED_CR } from "./syntax/char_set.ts";
import { holds, OTHER, SIDE_COUNT, sideOf, type UnitMode } from "./text.ts";

/** The column of a byte that is not a unit by itself. Its cells are never filled, so a tight loop stops there. */
const DECODE_COLUMN = 0;

/**
 * Groups the symbols that a program cannot tell apart into classes. ASCII is classified at once and gets the columns
 * of the DFA's table. Any other character waits until it is first met, so ASCII text costs no Unicode work.
 */
export class Alphabet {
  /** For each byte, its class, which is its column. */
  readonly columns: Uint16Array = new Uint16Array(256);
  readonly columnCount: number;
  /** For each class, one member and its side. */
  readonly members: number[] = [-1];
  readonly sides: number[] = [OTHER];
  /** For each side, the first one that the program's looks treat the same. */
  readonly alikeSides: number[];
  readonly #program: Program;
  readonly #byteUnits: boolean;
  readonly #bySignature = new Map<string, number>();
  /** Classes by symbol, in pages of 256 that are made when needed. 0 is not yet classified. */
  readonly #pages: Uint32Array[] = [];

  constructor(program: Program, unitMode: UnitMode) {
    this.#program = program;
    this.#byteUnits = unitMode.byteUnits;
    const sides = Array.from({ length: SIDE_COUNT }, (_, side) => side);
    const behaviours = sides.map((side) =>
      program.looks.map((look) => sides.map((other) => [holds(look, side, other), holds(look, other, side)])).join()
    );
    this.alikeSides = behaviours.map((behaviour) => behaviours.indexOf(behaviour));
    for (let byte = 0; byte < (unitMode.byteUnits ? 0x100 : 0x80); byte++) this.columns[byte] = this.classOf(byte);
    if (unitMode.pairsCr && this.classOf(PAIRED_CR) !== this.classOf(CR)) this.columns[CR] = DECODE_COLUMN;
    this.columnCount = this.members.length;
  }

  classOf(symbol: number): number {
    this.#pages[symbol >> 8] ??= new Uint32Array(256);
    const page = this.#pages[symbol >> 8];
    page[symbol & 0xff] ||= this.#classify(symbol);
    return page[symbol & 0xff];
  }

  #classify(symbol: number): number {
    const { sets, looks } = this.#program;
    const isHighByte = this.#byteUnits && symbol >= 0x80 && symbol <= 0xff;
    const side = this.alikeSides[looks.length === 0 || isHighByte ? OTHER : sideOf(symbol)];
    let signature = String(side);
    for (let place = 0; place < sets.length; place++) if (contains(sets[place], symbol)) signature += `,${place}`;
    const known = this.#bySignature.get(signature);
    if (known !== undefined) return known;
    const added = this.members.length;
    this.members.push(symbol);
    this.sides.push(side);
    this.#bySignature.set(signature, added);
    return added;
  }
}
