// Searches one file after another for one pattern, in bounded memory whatever a file's size.
//
// There is one loop, in `FileScan`. line_buffer.ts streams a file's lines, binary.ts may cut them short, and blocks.ts
// or code_blocks.ts finds those that the plan (plan.ts) selects. hit_builder.ts numbers them and adds their context, in
// the rows that text_rows.ts or byte_rows.ts make and mask. The hits (hit.ts) go to a `Sink`, which also says when it
// has enough.
import type { Sieve } from "../fs/disk.ts";
import type { OpenFile } from "../fs/file_system.ts";
import { Arena, TEXT_START } from "../pattern/arena.ts";
import { compilePattern } from "../pattern/compile.ts";
import { NONE } from "../pattern/engine.ts";
import type { FastPaths } from "../pattern/engines.ts";
import { Matcher } from "../pattern/matcher.ts";
import { REDACTED_MARK, type Redactor } from "../redact/redactor.ts";
import { decodeUtf8, encodeUtf8 } from "../util/bytes.ts";
import { AS_BYTES, type Content, type Decoding, decodingOf, HEAD_BYTES, isAsIs } from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";
import { BinaryDetector } from "./binary.ts";
import { type Block, BlockFinder, type Detail } from "./blocks.ts";
import { ByteRows } from "./byte_rows.ts";
import { codeBlocksIn, type FindCode, type Unchecked } from "./code_blocks.ts";
import type { ScannedHit } from "./hit.ts";
import { HitBuilder } from "./hit_builder.ts";
import { LineBuffer, MAX_MULTILINE_BYTES } from "./line_buffer.ts";
import type { ScanPlan } from "./plan.ts";
import { LiteralSieve } from "./sieve.ts";
import { TextRows, touchesRedacted } from "./text_rows.ts";

/** Where most lines match, the matcher never has to pause, so the loop does. */
const BLOCKS_BETWEEN_PAUSES = 256;

/** One byte of a file becomes at most this many of UTF-8. */
const MAX_GROWTH = 3;

export interface ScanTuning extends FastPaths {
  chunkBytes: number;
}

/** Takes what is found in one file. */
export interface Sink {
  /** Matches past `maxHits` are only counted, and counting ends at `maxCount`. */
  readonly maxHits: number;
  readonly maxCount: number;
  /** The content of a matching file of up to this size is wanted. */
  readonly keepBytes: number;
  /** Called before the first hit. */
  onContent(content: Content): void;
  /** Called instead of `onContent` for a larger file. */
  onHead?(head: string): void;
  onHit(hit: ScannedHit): void;
  /** Called before the first hit, for each place where a match of a syntax pattern may be missing. */
  onUnchecked?(unchecked: Unchecked): void;
  /** Takes the matching lines as bytes, in place of hits. */
  readonly lines?: LineSink;
}

export interface LineSink {
  addLine(bytes: Uint8Array, start: number, end: number): void;
  /** Replaces the matcher and `addLine`: finds its own lines from `from` to `to`, and returns how many it found. */
  addLines?(arena: Arena, from: number, to: number): number;
}

export interface ScanTarget {
  file: OpenFile;
  name: string;
  named: boolean;
  redactor: Redactor | undefined;
}

export interface ScanTotals {
  /** Matching lines, or runs of lines. */
  count: number;
  /** Single matches, as far as they were located. */
  occurrences: number;
  /** How far the file was searched. */
  bytes: number;
}

export class Scanner {
  readonly plan: ScanPlan;
  readonly blocks: BlockFinder;
  readonly multiline: boolean;
  readonly findCode: FindCode | undefined;
  readonly hasPrefilters: boolean;
  readonly #chunkBytes: number;
  readonly #decoding: Decoding;
  readonly #arena = Arena.take();
  readonly #matcher: Matcher;
  /** Whether a file with no match needs no report. */
  readonly #ignoresMisses: boolean;
  #sieve: Sieve | undefined;
  /** The arena's memory when the sieve was made. */
  #sieveOf: Uint8Array | undefined;

  /** A plan with `syntax` needs `findCode`. */
  constructor(plan: ScanPlan, tuning: ScanTuning, findCode?: FindCode) {
    this.plan = plan;
    this.findCode = findCode;
    this.hasPrefilters = tuning.prefilter;
    this.#chunkBytes = tuning.chunkBytes;
    this.#decoding = decodingOf(plan.encoding);
    this.#matcher = new Matcher(compilePattern(plan.pattern), this.#arena, tuning);
    this.#ignoresMisses = !plan.invert && !plan.reports;
    this.blocks = new BlockFinder(this.#matcher, plan);
    this.multiline = this.#matcher.pattern.multiline || findCode !== undefined;
  }

  release(): void {
    this.#arena.release();
  }

  /** Undefined if a file's bytes alone cannot show that there is nothing to report of it. */
  get sieve(): Sieve | undefined {
    if (this.#sieveOf === this.#arena.bytes) return this.#sieve;
    const { findLiteral, pattern: { prefilter } } = this.#matcher;
    if (!findLiteral || !prefilter || !this.#ignoresMisses || !isAsIs(this.#decoding)) return undefined;
    const sizes = { reach: prefilter.reach, chunkBytes: this.#chunkBytes, maxFileBytes: this.plan.maxFileBytes };
    this.#sieve = new LiteralSieve(this.#arena, { findLiteral, ...sizes });
    this.#sieveOf = this.#arena.bytes;
    return this.#sieve;
  }

  /** Reads a file's first chunk. Undefined if that is all of the file, cannot match, and there is nothing to report. */
  begin(file: OpenFile, isNamed = false, isRedacted = false): LineBuffer | undefined {
    const decoding = this.plan.keepsBom && !isRedacted ? AS_BYTES : this.#decoding;
    const buffer = new LineBuffer(file, this.#arena, this.#chunkBytes, decoding);
    if (isNamed || !buffer.exhausted || !this.#ignoresMisses) return buffer;
    const candidate = this.#matcher.firstCandidate(TEXT_START, buffer.filled);
    if (candidate === NONE) return this.#isOverLimit(file) ? buffer : undefined;
    buffer.firstCandidate = this.#arena.kernels.lineStart(TEXT_START, candidate);
    return buffer;
  }

  /** False only if nothing in the buffered lines can match. */
  mayMatch({ end }: LineBuffer): boolean {
    return this.#matcher.mayMatch(TEXT_START, end);
  }

  /** Why the file is too large to search, if it is. */
  sizeFault(file: OpenFile): string | undefined {
    if (this.#isOverLimit(file)) return `over max_file_bytes (${this.plan.maxFileBytes})`;
    const isTooLong = this.multiline && file.size() > MAX_MULTILINE_BYTES;
    return isTooLong ? "over 64 MiB, too large for a multi-line search" : undefined;
  }

  #isOverLimit(file: OpenFile): boolean {
    const { maxFileBytes } = this.plan;
    return maxFileBytes !== undefined && file.size() > maxFileBytes;
  }
}

/** The search of the file that a scanner has last begun. */
export class FileScan {
  readonly totals: ScanTotals = { count: 0, occurrences: 0, bytes: 0 };
  readonly binary: BinaryDetector;
  /** Why the file was not searched. */
  skipped: string | undefined;
  /** A line over the limit ended the search. */
  isPartial = false;
  readonly #scanner: Scanner;
  readonly #buffer: LineBuffer;
  readonly #target: ScanTarget;
  readonly #redactor: Redactor | undefined;
  readonly #sink: Sink;
  readonly #hits: HitBuilder;
  /** No more matches count, but the last hit may still lack its context. */
  #hasEnough = false;
  /** The first bytes of a file that is too large for the sink to keep. */
  #head: string | undefined;

  constructor(scanner: Scanner, buffer: LineBuffer, target: ScanTarget, sink: Sink) {
    const { plan } = scanner;
    this.#scanner = scanner;
    this.#buffer = buffer;
    this.#target = target;
    this.#redactor = target.redactor?.under(buffer.decoding);
    this.#sink = sink;
    const policy = target.named ? plan.binary.named : plan.binary.walked;
    // Redaction rules count a file's own lines.
    this.binary = new BinaryDetector(target.redactor ? { ...policy, splits: false } : policy, buffer);
    const rows = plan.lines === "text" ? new TextRows(buffer, this.#redactor) : new ByteRows(buffer, this.#redactor);
    this.#hits = new HitBuilder(buffer.arena, rows, plan, sink);
  }

  *run(): Steps {
    const buffer = this.#buffer;
    const { file } = this.#target;
    const { blocks, multiline, findCode } = this.#scanner;
    this.binary.begin(this.#target.name);
    if (this.binary.quits) return;
    this.skipped = this.#scanner.sizeFault(file);
    if (this.skipped) return;
    if (this.#sink.keepBytes > 0 && !buffer.exhausted) this.#readWhatIsKept();
    while (yield* buffer.nextLines(multiline)) {
      this.binary.inspect();
      let sincePause = 0;
      const lines = this.#scanner.hasPrefilters && !this.#redactor ? this.#sink.lines : undefined;
      const taken = lines?.addLines?.(buffer.arena, buffer.firstCandidate, buffer.end);
      this.totals.count += taken ?? 0;
      const found = taken !== undefined
        ? []
        : findCode
        ? yield* this.#codeBlocks(findCode)
        : blocks.find(buffer, this.#detail);
      for (const block of this.totals.count < blocks.maxBlocks ? found : []) {
        sincePause++;
        if (!block || sincePause % BLOCKS_BETWEEN_PAUSES === 0) yield;
        if (block && !this.#take(block)) break;
      }
      if (!this.#leaveLines()) return;
      buffer.dropLines();
      yield;
    }
    this.#hits.closeAt(TEXT_START);
    this.isPartial = true;
  }

  *#codeBlocks(findCode: FindCode): Steps<Block[]> {
    if (!this.#scanner.mayMatch(this.#buffer)) return [];
    const file = { name: this.#target.name, redactor: this.#redactor };
    const { blocks, unchecked } = yield* codeBlocksIn(this.#buffer, file, findCode);
    const { first = 1, last = Infinity } = this.#scanner.plan.lineRange ?? {};
    for (const each of unchecked) {
      if (each.line === undefined || (each.line >= first && each.line <= last)) this.#sink.onUnchecked?.(each);
    }
    return blocks;
  }

  readonly #detail: Detail = () => {
    if (this.#scanner.plan.allMatches || this.#redactor) return "all";
    return this.totals.count < this.#sink.maxHits && this.binary.rowsEnd > TEXT_START ? "first" : "none";
  };

  /** Whether to look for another block among the buffered lines. */
  #take(block: Block): boolean {
    const { totals } = this;
    const hits = this.#hits;
    if (this.#sink.lines) return this.#passLine(block, this.#sink.lines);
    if (this.#isDropped(block)) return true;
    if (this.#hasEnough) {
      hits.closeAt(Math.min(block.start, this.binary.rowsEnd));
      return false;
    }
    if (totals.count === 0 && this.#skipIfTooLargeToShow()) return false;
    const isShown = block.start < this.binary.rowsEnd;
    if (totals.count === 0 && isShown) this.#keepContent();
    this.#count(block);
    if (isShown && totals.count <= this.#sink.maxHits) hits.add(block);
    else hits.closeAt(block.start);
    // After the plan's last match, later ones may be context. One that the sink leaves out may not.
    const isLast = totals.count >= this.#scanner.blocks.maxBlocks;
    this.#hasEnough = isLast || totals.count >= this.#sink.maxCount;
    return !this.#hasEnough || (!isLast && hits.isWaiting);
  }

  /** Ends the search of a file over `maxShownBytes` at its first match, and says whether it did. */
  #skipIfTooLargeToShow(): boolean {
    const { maxShownBytes } = this.#scanner.plan;
    if (maxShownBytes === undefined || this.#target.file.size() <= maxShownBytes) return false;
    this.skipped = `matching but over max_file_bytes (${maxShownBytes})`;
    this.#hasEnough = true;
    return true;
  }

  /** Redacted text is blanked, so that the rest of its line counts as if it were not there. */
  #passLine(block: Block, lines: LineSink): true {
    const redactor = this.#redactor;
    const { bytes } = this.#buffer.arena;
    this.#count(block);
    if (redactor) {
      const text = decodeUtf8(bytes, block.start, block.end).replace(/\r$/, "");
      const shown = encodeUtf8(redactor.mask(this.#hits.lineAt(block.start), text).replaceAll(REDACTED_MARK, " "));
      lines.addLine(shown, 0, shown.length);
    } else lines.addLine(bytes, block.start, block.end);
    return true;
  }

  /** Whether the block is redacted or before the plan's lines. One after those ends the counting. */
  #isDropped(block: Block): boolean {
    const { lineRange, invert, keepsRedacted } = this.#scanner.plan;
    const redactor = keepsRedacted ? undefined : this.#redactor;
    if (!lineRange && !redactor) return false;
    const line = this.#hits.lineAt(block.start);
    // That a line does not match tells as much of redacted text as that it does.
    const touched = invert ? { ...block, spans: [block.start, block.end] } : block;
    if (redactor && touchesRedacted(this.#buffer, redactor, touched, line)) return true;
    if (lineRange && line > lineRange.last) this.#hasEnough = true;
    return lineRange !== undefined && line < lineRange.first;
  }

  #count({ spans, end }: Block): void {
    const { totals } = this;
    const buffer = this.#buffer;
    totals.count++;
    totals.bytes = buffer.offset + Math.min(end + 1, buffer.end) - TEXT_START;
    if (this.#scanner.plan.invert) return;
    // An empty match at the very end of a file counts only as its line's only one.
    const endsEmpty = spans.length > 0 && spans[spans.length - 2] === buffer.end;
    totals.occurrences += Math.max(1, spans.length / 2 - Number(endsEmpty));
  }

  /** Reads the content or the head that the sink wants, before any line is dropped. */
  #readWhatIsKept(): void {
    const buffer = this.#buffer;
    const { keepBytes } = this.#sink;
    if (this.#target.file.size() <= keepBytes) return buffer.readAtLeast(MAX_GROWTH * keepBytes + 1);
    buffer.readAtLeast(HEAD_BYTES);
    this.#head = decodeUtf8(buffer.arena.bytes, TEXT_START, Math.min(buffer.filled, TEXT_START + HEAD_BYTES));
  }

  #keepContent(): void {
    const { keepBytes } = this.#sink;
    const content = keepBytes > 0 && this.#buffer.content(keepBytes);
    if (content) this.#sink.onContent(content);
    else if (this.#head !== undefined) this.#sink.onHead?.(this.#head);
  }

  /** Ends the buffered lines, and says whether to read on. */
  #leaveLines(): boolean {
    const buffer = this.#buffer;
    const hits = this.#hits;
    const { lineRange } = this.#scanner.plan;
    if (!this.#hasEnough) this.totals.bytes = buffer.offset + buffer.end - TEXT_START;
    if (buffer.exhausted || this.binary.isBinary) hits.closeAt(Math.min(buffer.end, this.binary.rowsEnd));
    if (buffer.exhausted || this.binary.quits || (this.#hasEnough && !hits.isWaiting)) return false;
    hits.leaveChunk(buffer.end);
    if (lineRange && hits.lineAt(TEXT_START) > lineRange.last) this.#hasEnough = true;
    return !this.#hasEnough || hits.isWaiting;
  }
}
