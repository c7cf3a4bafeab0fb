// Numbers the lines of a streaming file, and gives each hit the lines around it. Lines are counted and decoded only
// where a hit needs them, or before a chunk is dropped.
import { type Arena, TEXT_START } from "../pattern/arena.ts";
import type { Block } from "./blocks.ts";
import type { ContextLine, Hit, RowMaker } from "./text_rows.ts";

export interface Surround {
  before: number;
  after: number;
}

export class HitBuilder {
  readonly #arena: Arena;
  readonly #rows: RowMaker;
  readonly #surround: Surround;
  readonly #emit: (hit: Hit) => void;
  /** A line's start, and its number. */
  #counted = TEXT_START;
  #line = 1;
  /** Where the line after the last hit starts: context never reaches into another match. */
  #floor = TEXT_START;
  /** The last lines of earlier chunks that no hit has followed yet. */
  #carried: ContextLine[] = [];
  /** The hit that still lacks lines after it, and where the next of them starts. */
  #open: Hit | undefined;
  #afterAt = TEXT_START;

  constructor(arena: Arena, rows: RowMaker, { surround, emit }: { surround: Surround; emit: (hit: Hit) => void }) {
    this.#arena = arena;
    this.#rows = rows;
    this.#surround = surround;
    this.#emit = emit;
  }

  /** Whether a hit is waiting for lines of the next chunk. */
  get isWaiting(): boolean {
    return this.#open !== undefined;
  }

  /** The number of the line that starts at `at`, which is never before the last one asked about. */
  lineAt(at: number): number {
    this.#line += this.#arena.kernels.countLines(this.#counted, at);
    this.#counted = at;
    return this.#line;
  }

  add(block: Block): void {
    this.closeAt(block.start);
    const line = this.lineAt(block.start);
    const hit = this.#rows.hit(block, line);
    if (this.#surround.before > 0) {
      const before = this.#linesBefore(block.start, line);
      if (before.length > 0) hit.before = before;
      this.#carried = [];
    }
    this.#floor = this.#afterAt = block.end + 1;
    if (this.#surround.after > 0) this.#open = hit;
    else this.#emit(hit);
  }

  /** Gives the open hit its lines up to `end`, where a match that is not shown starts or the file ends. */
  closeAt(end: number): void {
    this.#extendOpen(end);
    if (this.#open) this.#emit(this.#open);
    this.#open = undefined;
  }

  /** Keeps what later hits need of the lines up to `end`, which are about to be dropped. */
  leaveChunk(end: number): void {
    this.#extendOpen(end);
    const line = this.lineAt(end);
    if (this.#surround.before > 0) this.#carried = this.#linesBefore(end, line);
    this.#counted = this.#floor = this.#afterAt = TEXT_START;
  }

  #extendOpen(end: number): void {
    for (let hit = this.#open; hit && this.#afterAt < end; hit = this.#open) {
      const after = hit.after ??= [];
      const lineEnd = this.#arena.lineEnd(this.#afterAt, end);
      after.push(this.#rows.context(this.#afterAt, lineEnd, (hit.end_line ?? hit.line) + after.length + 1));
      this.#afterAt = lineEnd + 1;
      if (after.length < this.#surround.after) continue;
      this.#emit(hit);
      this.#open = undefined;
    }
  }

  #linesBefore(at: number, line: number): ContextLine[] {
    const lines: ContextLine[] = [];
    while (lines.length < this.#surround.before && at > this.#floor) {
      const end = at - 1;
      at = this.#arena.kernels.lineStart(this.#floor, end);
      lines.push(this.#rows.context(at, end, --line));
    }
    const missing = this.#surround.before - lines.length;
    return [...missing > 0 ? this.#carried.slice(-missing) : [], ...lines.reverse()];
  }
}
