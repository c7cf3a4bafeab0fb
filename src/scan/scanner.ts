// Searches one file after another for one pattern, in bounded memory whatever a file's size.
import { Arena, TEXT_START } from "../pattern/arena.ts";
import { compilePattern, type PatternSpec } from "../pattern/compile.ts";
import type { FastPaths } from "../pattern/engines.ts";
import { Matcher } from "../pattern/matcher.ts";
import type { OpenFile } from "../fs/file_system.ts";
import type { Steps } from "../util/steps.ts";
import { looksBinary, SNIFFED_BYTES } from "./binary.ts";
import { type Blocks, BLOCKS_BETWEEN_PAUSES, type Detail, matchingLines, matchingRuns } from "./blocks.ts";
import { HitBuilder, type Surround } from "./hit_builder.ts";
import { LineBuffer, MAX_MULTILINE_BYTES } from "./line_buffer.ts";
import type { FileScan } from "./file_scan.ts";
import { type RawPlan, searchRaw } from "./byte_rows.ts";
import { TextRows } from "./text_rows.ts";

/** What to look for in each file, as plain data that can be sent to a thread. */
export interface ScanPlan extends Surround {
  pattern: PatternSpec;
  lineRange?: { first: number; last: number };
  maxFileBytes?: number;
  /** Searches as ripgrep and GNU grep do, for the front ends. */
  raw?: RawPlan;
}

export interface ScanTuning extends FastPaths {
  chunkBytes: number;
}

export class Scanner {
  readonly #plan: ScanPlan;
  readonly #chunkBytes: number;
  readonly #arena = Arena.take();
  readonly #matcher: Matcher;

  constructor(plan: ScanPlan, tuning: ScanTuning) {
    this.#plan = plan;
    this.#chunkBytes = tuning.chunkBytes;
    this.#matcher = new Matcher(compilePattern(plan.pattern), this.#arena, tuning);
  }

  release(): void {
    this.#arena.release();
  }

  /** Reads the start of a file. Nothing if that is all of it and it holds no needle, as is so for most. */
  begin(file: OpenFile): LineBuffer | undefined {
    const { raw } = this.#plan;
    const buffer = new LineBuffer(file, this.#arena, this.#chunkBytes);
    const isRuledOut = buffer.exhausted && !raw?.seesAll && !raw?.invert &&
      !this.#matcher.mayMatch(TEXT_START, buffer.filled) &&
      !this.#isTooLarge(file);
    return isRuledOut ? undefined : buffer;
  }

  /** Searches the file that `begin` was last given. */
  *scan(buffer: LineBuffer, file: OpenFile, scan: FileScan): Steps {
    const { multiline } = this.#matcher.pattern;
    const { raw } = this.#plan;
    if (!raw) {
      buffer.readAtLeast(SNIFFED_BYTES);
      scan.binary ||= looksBinary(this.#arena, TEXT_START, buffer.filled);
      if (scan.binary && !scan.named) return;
    }
    if (scan.keepBytes && !buffer.exhausted && file.size() <= scan.keepBytes) buffer.readAtLeast(2 * scan.keepBytes);
    const keep = (): void => {
      if (scan.keepBytes && !scan.binary && file.size() <= scan.keepBytes) scan.content = buffer.content();
    };
    if (this.#isTooLarge(file)) scan.skipped = `over max_file_bytes (${this.#plan.maxFileBytes})`;
    else if (multiline && file.size() > MAX_MULTILINE_BYTES) {
      scan.skipped = "over 64 MiB, too large for a multi-line search";
    } else if (!raw) yield* this.#search(buffer, scan, keep);
    else {yield* searchRaw(
        { buffer, arena: this.#arena, matcher: this.#matcher, keep },
        { ...this.#plan, ...raw },
        scan,
      );}
  }

  #isTooLarge(file: OpenFile): boolean {
    return this.#plan.maxFileBytes !== undefined && file.size() > this.#plan.maxFileBytes;
  }

  *#search(buffer: LineBuffer, scan: FileScan, keep: () => void): Steps {
    const { lineRange } = this.#plan;
    const rows = new TextRows(this.#arena, buffer, scan.redactor);
    const hits = new HitBuilder(this.#arena, rows, { surround: this.#plan, emit: (hit) => scan.emit(hit) });
    const maxHits = scan.binary ? 0 : scan.maxHits;
    const detail: Detail = () => scan.redactor ? "all" : scan.count < maxHits ? "first" : "none";
    let finished = false;
    while (yield* buffer.nextLines(this.#matcher.pattern.multiline)) {
      let sincePause = 0;
      for (const block of this.#blocks(buffer.end, detail)) {
        if (!block || ++sincePause % BLOCKS_BETWEEN_PAUSES === 0) yield;
        if (!block) continue;
        if (lineRange || scan.redactor) {
          const line = hits.lineAt(block.start);
          if (scan.redactor && rows.isVeiled(block, line)) continue;
          if (lineRange && line < lineRange.first) continue;
          finished ||= line > (lineRange?.last ?? Infinity);
        }
        if (!finished && scan.count === 0) keep();
        if (!finished && scan.count++ < maxHits) hits.add(block);
        else hits.closeAt(block.start);
        finished ||= scan.count >= scan.maxCount;
        if (finished && !hits.isWaiting) return;
      }
      if (buffer.exhausted) return hits.closeAt(buffer.end);
      hits.leaveChunk(buffer.end);
      finished ||= !!lineRange && hits.lineAt(TEXT_START) > lineRange.last;
      if (finished && !hits.isWaiting) return;
      buffer.dropLines();
      yield;
    }
    hits.closeAt(TEXT_START);
    scan.partial = true;
  }

  #blocks(end: number, detail: Detail): Blocks {
    const matcher = this.#matcher;
    return matcher.pattern.multiline
      ? matchingRuns(matcher, this.#arena, { to: end, raw: false })
      : matchingLines(matcher, end, detail, false);
  }
}
