// A hash table of the indexed files' stamps, in memory that threads share. A record is found by its file's inode, and
// is valid only while the file's stamp is unchanged. Record number 0 means none.
import { DEVICE, INODE, isStampAt, type Stamp, STAMP_LENGTH } from "../fs/stamp.ts";

/** Spreads neighbouring inodes over the slots. */
const SLOT_HASH_MULTIPLIER = 0x9e3779b1;
const SLOTS_PER_RECORD = 2;
export const BYTES_PER_RECORD = 8 * STAMP_LENGTH + 4 * SLOTS_PER_RECORD;

/** The verdicts on a record: it is out of date, its file cannot match, or its file must be read. */
export const [UNKNOWN, RULED_OUT, TO_READ] = [0, 1, 2];

export class Records {
  readonly memory: SharedArrayBuffer;
  /** A power of two. */
  readonly capacity: number;
  readonly stamps: Float64Array;
  readonly #slots: Int32Array;

  constructor(memory: SharedArrayBuffer) {
    this.memory = memory;
    this.capacity = memory.byteLength / BYTES_PER_RECORD;
    this.stamps = new Float64Array(memory, 0, this.capacity * STAMP_LENGTH);
    this.#slots = new Int32Array(memory, this.stamps.byteLength);
  }

  static withRoomFor(capacity: number): Records {
    return new Records(new SharedArrayBuffer(capacity * BYTES_PER_RECORD));
  }

  /** The latest record of this file, even if the file has changed since; or 0. */
  latestOf(stamp: Stamp): number {
    return this.#slots[this.#slotOf(stamp)];
  }

  /** The record of exactly this version of the file, or 0. */
  find(stamp: Stamp): number {
    const record = this.latestOf(stamp);
    return isStampAt(stamp, this.stamps, record * STAMP_LENGTH) ? record : 0;
  }

  stampOf(record: number): Stamp {
    return this.stamps.subarray(record * STAMP_LENGTH, (record + 1) * STAMP_LENGTH);
  }

  set(record: number, stamp: Stamp): void {
    this.#slots[this.#slotOf(stamp)] = record;
    this.stamps.set(stamp, record * STAMP_LENGTH);
  }

  #slotOf(stamp: Stamp): number {
    const [slots, stamps] = [this.#slots, this.stamps];
    const mask = slots.length - 1;
    for (let probe = Math.imul(stamp[INODE] >>> 0, SLOT_HASH_MULTIPLIER) >>> Math.clz32(mask);; probe++) {
      const at = slots[probe & mask] * STAMP_LENGTH;
      if (at === 0 || (stamps[at + INODE] === stamp[INODE] && stamps[at + DEVICE] === stamp[DEVICE])) {
        return probe & mask;
      }
    }
  }
}
