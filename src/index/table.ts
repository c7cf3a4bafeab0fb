// What the index knows of each file: its record, and a filter for each block of its lines. Only the calling thread
// writes to it, and adds or renumbers records only between requests.
import { SIZE, type Stamp, STAMP_LENGTH } from "../fs/stamp.ts";
import type { Block, Gaps } from "../search/gaps.ts";
import type { Indexed } from "../search/report.ts";
import type { Criteria } from "./criteria.ts";
import { BYTES_PER_RECORD, Records, RULED_OUT, TO_READ, UNKNOWN } from "./records.ts";
import { mostBytesFor, Slabs } from "./slabs.ts";
import { EXPECTED } from "./watched_tree.ts";

const FIRST_CAPACITY = 16;
/** A watched listing stores each file's record number, and reserves the lower numbers for files without one. */
const FIRST_RECORD = EXPECTED + 1;

/** The kinds of record. Each equals the verdict that the record has unless one of its filters may match. */
const [GONE, FILTERED, NO_FILTER] = [UNKNOWN, RULED_OUT, TO_READ];

export interface Verdicts {
  /** By record. */
  verdicts: Uint8Array;
  /** For a large file that must be read: the blocks that cannot hold a match. */
  gapsOf(record: number): Gaps | undefined;
}

export class Table {
  records: Records = Records.withRoomFor(FIRST_CAPACITY);
  files = 0;
  readonly #maxBytes: number;
  readonly #slabs = new Slabs();
  /** The records that have several filters, with their blocks if those can be skipped. */
  readonly #inBlocks = new Map<number, Block[] | undefined>();
  #kinds = new Uint8Array(FIRST_CAPACITY);
  /** The lowest record number that has never been used, and the numbers that are free for reuse. */
  #end = FIRST_RECORD;
  #free: number[] = [];

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get bytes(): number {
    return this.#slabs.bytes + this.records.capacity * BYTES_PER_RECORD;
  }

  /** The verdict on each record. Without criteria, every current record is ruled out. */
  verdicts(criteria: Criteria | undefined): Verdicts {
    const verdicts = this.#kinds.slice(0, this.#end);
    const passing = new Map<number, Set<number>>();
    const gapsOf = (record: number): Gaps | undefined => {
      const toRead = passing.get(record);
      // The first block is always read, since it shows whether the file is text.
      const blocks = toRead && this.#inBlocks.get(record)?.filter((_, block) => block > 0 && !toRead.has(block));
      return blocks && { stamp: Array.from(this.records.stampOf(record)), blocks };
    };
    if (!criteria) return { verdicts: verdicts.map((kind) => kind === GONE ? UNKNOWN : RULED_OUT), gapsOf };
    const { query, spansLines, maxBytes } = criteria;
    const mustRead = (record: number): void => {
      if (verdicts[record] !== UNKNOWN) verdicts[record] = TO_READ;
    };
    this.#slabs.forEachPassing(query, (record, block) => {
      mustRead(record);
      if (!spansLines && this.#inBlocks.get(record)) passing.set(record, (passing.get(record) ?? new Set()).add(block));
    });
    if (spansLines) {
      for (const record of this.#inBlocks.keys()) mustRead(record);
    }
    const { stamps } = this.records;
    for (let record = FIRST_RECORD; maxBytes !== undefined && record < verdicts.length; record++) {
      if (stamps[record * STAMP_LENGTH + SIZE] > maxBytes) mustRead(record);
    }
    return { verdicts, gapsOf };
  }

  /** Returns the new record, or 0 if the index is full. */
  add(stamp: Stamp, { filters, blocks }: Indexed): number {
    const mustGrow = this.#free.length === 0 && this.#end === this.records.capacity;
    const growth = mustGrow ? this.records.memory.byteLength : 0;
    if (this.bytes + growth + mostBytesFor(filters) > this.#maxBytes) return 0;
    this.retire(stamp);
    if (mustGrow) this.#rehash(2 * this.records.capacity);
    const record = this.#free.pop() ?? this.#end++;
    this.records.set(record, stamp);
    this.#kinds[record] = filters.length === 0 ? NO_FILTER : FILTERED;
    if (filters.length > 1) this.#inBlocks.set(record, blocks);
    for (const [block, filter] of filters.entries()) this.#slabs.add(record, block, filter);
    this.files++;
    return record;
  }

  /** Invalidates a file's record even if its stamp is unchanged, as it may be after a write through mmap. */
  retire(stamp: Stamp): boolean {
    return this.#drop(this.records.latestOf(stamp));
  }

  /** Frees all other records. Their numbers are reused, so nothing may still refer to them. */
  keepOnly(isKept: Uint8Array): void {
    const kinds = this.#kinds;
    const free: number[] = [];
    for (let record = FIRST_RECORD; record < this.#end; record++) {
      if (isKept[record]) continue;
      this.#drop(record);
      free.push(record);
    }
    if (free.length === this.#free.length) return;
    this.#free = free;
    this.#slabs.dropWhere((record) => kinds[record] === GONE);
    this.#rehash(this.records.capacity);
  }

  #drop(record: number): boolean {
    if (this.#kinds[record] === GONE) return false;
    this.files--;
    this.#inBlocks.delete(record);
    this.#kinds[record] = GONE;
    return true;
  }

  #rehash(capacity: number): void {
    const [old, kinds] = [this.records, this.#kinds];
    this.records = Records.withRoomFor(capacity);
    this.#kinds = new Uint8Array(capacity);
    this.#kinds.set(kinds);
    for (let record = FIRST_RECORD; record < this.#end; record++) {
      if (kinds[record] !== GONE) this.records.set(record, old.stampOf(record));
    }
  }
}
