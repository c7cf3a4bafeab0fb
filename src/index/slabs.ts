// Filters, bit-sliced so that a query touches little memory. Each 32 filters of one size make a slab, which has a word
// for each bit, and in that a bit for each filter. So one word answers a gram for 32 files.
import { getOrInsert } from "../util/maps.ts";
import { passes, type Query } from "./grams.ts";

const LANES = 32;

interface Slab {
  words: Int32Array;
  /** For each lane, the record that owns its filter, and which block of that file the filter covers. */
  owners: Int32Array;
  blocks: Int32Array;
}

interface Group {
  slabs: Slab[];
  /** The slab being filled. Its filters lie one after another, and are transposed once it is full. */
  open: Slab;
  filled: number;
}

/** An upper bound on the memory that adding these filters takes: any of them may start a new slab. */
export function mostBytesFor(filters: Int32Array[]): number {
  const sizes = filters.map(({ byteLength }) => byteLength);
  return [...sizes, ...Array.from(new Set(sizes), (size) => LANES * size)].reduce((sum, bytes) => sum + bytes, 0);
}

export class Slabs {
  bytes = 0;
  /** By the size of a filter, in words. */
  readonly #groups = new Map<number, Group>();

  add(owner: number, block: number, filter: Int32Array): void {
    const size = filter.length;
    const group = getOrInsert(this.#groups, size, () => ({ slabs: [], open: this.#newSlab(size), filled: 0 }));
    const { open } = group;
    open.words.set(filter, group.filled * size);
    open.owners[group.filled] = owner;
    open.blocks[group.filled] = block;
    if (++group.filled < LANES) return;
    const slab = this.#newSlab(size);
    slab.owners.set(open.owners);
    slab.blocks.set(open.blocks);
    transpose(open.words, { word: 1, lane: size }, slab.words, { word: LANES, lane: 1 });
    group.slabs.push(slab);
    group.filled = 0;
  }

  /** Calls `onPass` for each filter that may match the query. */
  forEachPassing(query: Query, onPass: (owner: number, block: number) => void): void {
    for (const [size, { slabs, open, filled }] of this.#groups) {
      for (let lane = 0; lane < filled; lane++) {
        if (passes(query, open.words, lane * size, size)) onPass(open.owners[lane], open.blocks[lane]);
      }
      for (const { words, owners, blocks } of slabs) {
        for (let lanes = lanesPassing(query, words); lanes !== 0; lanes &= lanes - 1) {
          const lane = 31 - Math.clz32(lanes & -lanes);
          onPass(owners[lane], blocks[lane]);
        }
      }
    }
  }

  /** Frees the lanes of the owners that are gone, and repacks the slabs that are then half empty. */
  dropWhere(isGone: (owner: number) => boolean): void {
    for (const [size, group] of this.#groups) {
      for (const { owners } of [group.open, ...group.slabs]) {
        owners.set(owners.map((owner) => isGone(owner) ? 0 : owner));
      }
      const isSparse = ({ owners }: Slab): boolean => owners.filter((owner) => owner !== 0).length <= LANES / 2;
      const sparse = group.slabs.filter(isSparse);
      group.slabs = group.slabs.filter((slab) => !isSparse(slab));
      for (const { words, owners, blocks } of sparse) {
        const filters = new Int32Array(words.length);
        transpose(words, { word: LANES, lane: 1 }, filters, { word: 1, lane: size });
        this.bytes -= words.byteLength;
        for (const [lane, owner] of owners.entries()) {
          if (owner !== 0) this.add(owner, blocks[lane], filters.subarray(lane * size, (lane + 1) * size));
        }
      }
    }
  }

  #newSlab(size: number): Slab {
    this.bytes += 4 * LANES * size;
    return { words: new Int32Array(LANES * size), owners: new Int32Array(LANES), blocks: new Int32Array(LANES) };
  }
}

/** As `passes`, for all the filters of a slab at once. */
function lanesPassing(query: Query, words: Int32Array): number {
  const mask = words.length - 1;
  let all = -1;
  for (let literalSet = 0; literalSet < query.length && all !== 0; literalSet++) {
    const literals = query[literalSet];
    let any = 0;
    for (let literal = 0; literal < literals.length; literal++) {
      const grams = literals[literal];
      let lanes = all & ~any;
      for (let gram = 0; gram < grams.length && lanes !== 0; gram++) {
        const bits = grams[gram];
        let found = 0;
        for (let each = 0; each < bits.length; each++) found |= words[bits[each] & mask];
        lanes &= found;
      }
      any |= lanes;
    }
    all = any;
  }
  return all;
}

/** How far apart in an array neighbouring squares of 32 by 32 bits lie, and neighbouring rows of one. */
interface Strides {
  word: number;
  lane: number;
}

const square = new Int32Array(LANES);

/** Mirrors each square in its diagonal, by swapping ever smaller quarters. */
function transpose(from: Int32Array, read: Strides, to: Int32Array, written: Strides): void {
  const [rows, readLane, writtenLane] = [square, read.lane, written.lane];
  for (let word = 0; word < from.length / LANES; word++) {
    const [source, target] = [word * read.word, word * written.word];
    for (let lane = 0; lane < LANES; lane++) rows[lane] = from[source + lane * readLane];
    for (let half = 16, low = 0xffff; half !== 0; half >>= 1, low ^= low << half) {
      for (let row = 0; row < LANES; row = (row + half + 1) & ~half) {
        const swapped = ((rows[row] >>> half) ^ rows[row + half]) & low;
        rows[row] ^= swapped << half;
        rows[row + half] ^= swapped;
      }
    }
    for (let lane = 0; lane < LANES; lane++) to[target + lane * writtenLane] = rows[lane];
  }
}
