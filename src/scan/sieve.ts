// Rules out a file by the pattern's prefilter alone, before a scan is set up for it.
import type { Sieve } from "../fs/disk.ts";
import { type Arena, type FindLiteral, TEXT_START } from "../pattern/arena.ts";
import { CARRIED_AT } from "../pattern/kernel_layout.ts";
import { LONGEST_BOM } from "../util/encoding.ts";
import { SNIFFED_BYTES } from "./binary.ts";
import { MAX_LINE_BYTES } from "./line_buffer.ts";

/** Every BOM starts with this byte or a higher one. */
const LEAST_BOM_BYTE = 0xef;
/** The end of a chunk is kept just before the next, for a literal that lies in both. */
const MAX_CARRIED_BYTES = TEXT_START - CARRIED_AT;

export interface SieveOptions {
  findLiteral: FindLiteral;
  /** The most bytes in a row that `findLiteral` must see. */
  reach: number;
  chunkBytes: number;
  maxFileBytes?: number;
}

/** Its window is where a `LineBuffer` reads its first chunk, and is valid until the arena grows. */
export class LiteralSieve implements Sieve {
  readonly window: Uint8Array;
  readonly maxBytes: number;
  readonly #arena: Arena;
  readonly #findLiteral: FindLiteral;
  readonly #reach: number;

  constructor(arena: Arena, { findLiteral, reach, chunkBytes, maxFileBytes = Infinity }: SieveOptions) {
    const end = TEXT_START + Math.max(chunkBytes, LONGEST_BOM);
    arena.reserve(end);
    this.window = arena.bytes.subarray(TEXT_START, end);
    // A file that could hold a line over the limit must be searched, to say so.
    this.maxBytes = Math.min(maxFileBytes, reach <= MAX_CARRIED_BYTES ? MAX_LINE_BYTES : this.window.length - 1);
    this.#arena = arena;
    this.#findLiteral = findLiteral;
    this.#reach = reach;
  }

  rulesOut(length: number): boolean {
    const end = TEXT_START + length;
    if (this.window[0] >= LEAST_BOM_BYTE || length > this.maxBytes) return false;
    if (this.#findLiteral(TEXT_START, end) < end) return false;
    if (length < this.window.length) return true;
    this.#carry(length);
    // A large binary file is left to the scan, which can stop after this chunk instead of reading it all.
    const sniffed = Math.min(end, TEXT_START + SNIFFED_BYTES);
    return this.#arena.kernels.findByte(TEXT_START, sniffed, 0) === sniffed;
  }

  rulesOutNext(length: number): boolean {
    const end = TEXT_START + length;
    if (this.#findLiteral(TEXT_START - this.#reach, end) < end) return false;
    this.#carry(length);
    return true;
  }

  #carry(length: number): void {
    this.#arena.bytes.copyWithin(TEXT_START - this.#reach, TEXT_START + length - this.#reach, TEXT_START + length);
  }
}
