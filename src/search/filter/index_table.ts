// The filters of files, in memory that the threads share. A record is found by its file's inode, and counts only
// while the file's stamp is the one in it. It is written only between requests, by one thread.
import { INODE, isStampAt, type Stamp, STAMP_LENGTH } from "../../fs/stamp.ts";
import { passes, type Query } from "./grams.ts";

/** The first word counts what searches have missed. The slots follow, and then the records. */
const SLOTS_AT = 2;
const BYTES_PER_SLOT = 256;
/** The share of the slots that may be filled. */
const MAX_LOAD = 0.7;
/** Spreads neighbouring inodes over the slots. It need not agree with the gram hash. */
const SLOT_HASH_MULTIPLIER = 0x9e3779b1;
/** A record is a stamp, a number of blocks, and for each block the size of its filter and the filter. */
const BLOCKS_AT = 2 * STAMP_LENGTH;

export class Table {
  readonly memory: SharedArrayBuffer;
  /** What the writer has put in. */
  files = 0;
  outdatedBytes = 0;
  readonly #words: Int32Array;
  readonly #stamps: Float64Array;
  readonly #slots: number;
  #end: number;

  constructor(memory: SharedArrayBuffer) {
    this.memory = memory;
    this.#words = new Int32Array(memory);
    this.#stamps = new Float64Array(memory);
    this.#slots = 2 ** Math.floor(Math.log2(memory.byteLength / BYTES_PER_SLOT));
    this.#end = SLOTS_AT + this.#slots;
  }

  get bytes(): number {
    return 4 * this.#end;
  }

  /** Where the record of this very version is, or 0. */
  find(stamp: Stamp): number {
    const record = this.#words[this.#slotOf(stamp)];
    return record !== 0 && isStampAt(stamp, this.#stamps, record / 2) ? record : 0;
  }

  /** A match lies within one block, unless it `spansLines`. A record with no blocks says nothing of its file. */
  rulesOut(record: number, query: Query, spansLines: boolean): boolean {
    const words = this.#words;
    const blocks = words[record + BLOCKS_AT];
    if (blocks === 0 || (blocks > 1 && spansLines)) return false;
    let at = record + BLOCKS_AT + 1;
    for (let block = 0; block < blocks; block++) {
      const size = words[at];
      if (passes(query, words, at + 1, size)) return false;
      at += 1 + size;
    }
    return true;
  }

  /** False if there is no room. */
  add(stamp: Stamp, filters: Int32Array[]): boolean {
    const words = this.#words;
    const used = filters.reduce((sum, { length }) => sum + 1 + length, BLOCKS_AT + 1);
    // A stamp's numbers take two words each, so every record starts at an even word.
    const length = used + used % 2;
    if (this.#end + length > words.length || this.files >= MAX_LOAD * this.#slots) return false;
    const slot = this.#slotOf(stamp);
    if (words[slot] === 0) this.files++;
    else this.outdatedBytes += 4 * length;
    this.#stamps.set(stamp, this.#end / 2);
    words[this.#end + BLOCKS_AT] = filters.length;
    let at = this.#end + BLOCKS_AT + 1;
    for (const filter of filters) {
      words[at] = filter.length;
      words.set(filter, at + 1);
      at += 1 + filter.length;
    }
    words[slot] = this.#end;
    this.#end += length;
    return true;
  }

  noteMissed(weight: number): void {
    Atomics.add(this.#words, 0, weight);
  }

  takeMissed(): number {
    return Atomics.exchange(this.#words, 0, 0);
  }

  #slotOf(stamp: Stamp): number {
    const mask = this.#slots - 1;
    for (let probe = Math.imul(stamp[INODE] >>> 0, SLOT_HASH_MULTIPLIER) >>> 8;; probe++) {
      const slot = SLOTS_AT + (probe & mask);
      const at = this.#words[slot] / 2;
      if (at === 0 || (this.#stamps[at + INODE] === stamp[INODE] && this.#stamps[at] === stamp[0])) return slot;
    }
  }
}
