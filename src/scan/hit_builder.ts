// Numbers the lines of a streaming file, and gives each hit the lines around it. Lines are counted and decoded only
// where a hit needs them, or before a chunk is dropped.
import { type Arena, TEXT_START } from "../pattern/arena.ts";
import type { Redactor } from "../redact/redactor.ts";
import type { Block } from "./blocks.ts";
import type { ContextLine, ScannedHit } from "./hit.ts";
import type { LineBuffer } from "./line_buffer.ts";
import type { ScanPlan } from "./plan.ts";

/** Makes rows from the buffered lines. */
export abstract class RowMaker {
  protected readonly buffer: LineBuffer;
  protected readonly redactor: Redactor | undefined;

  constructor(buffer: LineBuffer, redactor: Redactor | undefined) {
    this.buffer = buffer;
    this.redactor = redactor;
  }

  abstract hit(block: Block, line: number): ScannedHit;
  abstract context(start: number, end: number, line: number): ContextLine;
}

type ContextSize = Pick<ScanPlan, "before" | "after">;
type HitSink = { onHit(hit: ScannedHit): void };

export class HitBuilder {
  readonly #arena: Arena;
  readonly #rows: RowMaker;
  readonly #context: ContextSize;
  readonly #sink: HitSink;
  /** The line start up to which lines have been counted, and that line's number. */
  #counted = TEXT_START;
  #line = 1;
  /** Where the line after the last hit starts: context never reaches into another match. */
  #floor = TEXT_START;
  /** The last lines of earlier chunks that no hit has followed yet. */
  #carried: ContextLine[] = [];
  /** The hit that still lacks lines after it, and where the next of them starts. */
  #open: ScannedHit | undefined;
  #afterAt = TEXT_START;

  constructor(arena: Arena, rows: RowMaker, context: ContextSize, sink: HitSink) {
    this.#arena = arena;
    this.#rows = rows;
    this.#context = context;
    this.#sink = sink;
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
    if (this.#context.before > 0) {
      const before = this.#linesBefore(block.start, line);
      if (before.length > 0) hit.before = before;
      this.#carried = [];
    }
    this.#floor = this.#afterAt = block.end + 1;
    if (this.#context.after > 0) this.#open = hit;
    else this.#sink.onHit(hit);
  }

  /** Returns the open hit its lines up to `end`, where a match that is not shown starts or the file ends. */
  closeAt(end: number): void {
    this.#extendOpen(end);
    if (this.#open) this.#sink.onHit(this.#open);
    this.#open = undefined;
  }

  /** Keeps what later hits need of the lines up to `end`, which are about to be dropped. */
  leaveChunk(end: number): void {
    this.#extendOpen(end);
    const line = this.lineAt(end);
    if (this.#context.before > 0) this.#carried = this.#linesBefore(end, line);
    this.#counted = this.#floor = this.#afterAt = TEXT_START;
  }

  #extendOpen(end: number): void {
    const hit = this.#open;
    while (hit && this.#open && this.#afterAt < end) {
      hit.after ??= [];
      const { after } = hit;
      const lineEnd = this.#arena.lineEnd(this.#afterAt, end);
      after.push(this.#rows.context(this.#afterAt, lineEnd, (hit.end_line ?? hit.line) + after.length + 1));
      this.#afterAt = lineEnd + 1;
      if (after.length < this.#context.after) continue;
      this.#sink.onHit(hit);
      this.#open = undefined;
    }
  }

  #linesBefore(at: number, line: number): ContextLine[] {
    const lines: ContextLine[] = [];
    while (lines.length < this.#context.before && at > this.#floor) {
      const end = at - 1;
      at = this.#arena.kernels.lineStart(this.#floor, end);
      lines.push(this.#rows.context(at, end, line - lines.length - 1));
    }
    const missing = this.#context.before - lines.length;
    return [...missing > 0 ? this.#carried.slice(-missing) : [], ...lines.reverse()];
  }
}
