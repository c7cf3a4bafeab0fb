// The search of the front ends, which follow ripgrep and GNU grep: lines stay bytes, CR is text, binary means a NUL.
import { Buffer } from "node:buffer";
import { type Arena, TEXT_START } from "../pattern/arena.ts";
import { NONE, PAUSED } from "../pattern/engine.ts";
import type { Matcher } from "../pattern/matcher.ts";
import type { Spans } from "../pattern/spans.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import type { Steps } from "../util/steps.ts";
import { type Block, type Blocks, BLOCKS_BETWEEN_PAUSES, matchingLines, matchingRuns } from "./blocks.ts";
import { HitBuilder, type Surround } from "./hit_builder.ts";
import type { LineBuffer } from "./line_buffer.ts";
import type { FileScan } from "./file_scan.ts";
import { type ContextLine, type Hit, placesFrom, type RowMaker, TextRows } from "./text_rows.ts";
import type { Redactor } from "../redact/redactor.ts";

/** ripgrep reads this much at a time, and drops all of a read that holds a NUL. */
const READ_BYTES = 64 * 1024;

/** A NUL ends the search of its file, or its rows, or its rows and a line too; or it is text. */
type OnNul = "quit" | "hush" | "split" | "text";

export interface RawPlan {
  invert: boolean;
  /** For a file that the walk finds, and for one that is named. */
  nul: { walked: OnNul; named: OnNul };
  /** Every match of a line is wanted, and not only the first. */
  allMatches: boolean;
  /** The most matching lines of a file. */
  maxCount: number;
  /** Files are reported even where nothing matched. */
  seesAll: boolean;
}

/** `text` has a character for each byte, its line ends included. So has that of its context. */
export interface RawHit extends Hit {
  /** The start and end of each match in `text`. */
  spans: Spans;
  offset: number;
}

class RawRows implements RowMaker {
  readonly #arena: Arena;
  readonly #buffer: LineBuffer;
  readonly #redactor: Redactor | undefined;

  constructor(arena: Arena, buffer: LineBuffer, redactor: Redactor | undefined) {
    this.#arena = arena;
    this.#buffer = buffer;
    this.#redactor = redactor;
  }

  context(start: number, end: number, line: number): ContextLine {
    return { line, text: this.#shown({ start, end, spans: [] }, line) };
  }

  hit(block: Block, line: number): RawHit {
    const text = this.#shown(block, line);
    return { line, column: 0, text, spans: block.spans, offset: this.#buffer.offset + block.start - TEXT_START };
  }

  /** The block's text as it may be shown. Its spans become places in that. */
  #shown({ start, end, spans }: Block, line: number): string {
    const { bytes } = this.#arena;
    const redactor = this.#redactor;
    const stop = Math.min(end + 1, this.#buffer.end);
    if (!redactor) {
      for (let at = 0; at < spans.length; at++) spans[at] -= start;
      return bytes.toString("latin1", start, stop);
    }
    let shown = "";
    let shownBytes = 0;
    let span = 0;
    for (let at = start; at < stop; line++) {
      const next = Math.min(this.#arena.lineEnd(at, stop) + 1, stop);
      const whole = bytes.toString("utf8", at, next);
      const ending = whole.endsWith("\r\n") ? "\r\n" : whole.endsWith("\n") ? "\n" : "";
      const text = whole.slice(0, whole.length - ending.length);
      const masked = redactor.mask(line, text);
      const placeOf = placesFrom(bytes, at);
      for (
        let done = 0, length = shownBytes;
        span < spans.length && (spans[span] < next || next === stop);
        span++
      ) {
        const place = placeOf(spans[span]);
        length += Buffer.byteLength(redactor.maskBetween(line, text, done, Math.min(place, text.length)));
        done = Math.min(place, text.length);
        spans[span] = length + place - done;
      }
      shown += masked + ending;
      shownBytes += Buffer.byteLength(masked) + ending.length;
      at = next;
    }
    return Buffer.from(shown).toString("latin1");
  }
}

interface Means {
  buffer: LineBuffer;
  arena: Arena;
  matcher: Matcher;
  /** Called before the first match is counted. */
  keep(): void;
}

/** The lines of each match, where the next match is sought only after them. */
function* matchedLines({ buffer, arena, matcher }: Means, maxMatches: number): Blocks {
  const cursor = matcher.cursor(TEXT_START, buffer.end);
  for (let at = TEXT_START, found = 0; at < buffer.end && found < maxMatches;) {
    const start = cursor.find(at, buffer.end);
    if (start === NONE) return;
    if (start === PAUSED) yield;
    else {
      const end = arena.lineEnd(Math.max(start, cursor.end - 1), buffer.end);
      yield { start: arena.kernels.lineStart(at, start), end, spans: [] };
      at = end + 1;
      found++;
    }
  }
}

function* linesOutside(blocks: Blocks, { buffer, arena }: Means): Blocks {
  let at = TEXT_START;
  function* upTo(to: number): Blocks {
    for (let end = 0; at < to; at = end + 1) yield { start: at, end: end = arena.lineEnd(at, to), spans: [] };
  }
  for (const block of blocks) {
    if (!block) yield;
    else {
      yield* upTo(block.start);
      at = block.end + 1;
    }
  }
  yield* upTo(buffer.end);
}

function blocksOf(means: Means, plan: RawPlan, scan: FileScan): Blocks {
  const { buffer, arena, matcher } = means;
  const { multiline } = matcher.pattern;
  if (plan.invert) {
    return linesOutside(
      multiline ? matchedLines(means, plan.maxCount) : matchingLines(matcher, buffer.end, () => "none", true),
      means,
    );
  }
  if (multiline) return matchingRuns(matcher, arena, { to: buffer.end, raw: true, maxMatches: plan.maxCount });
  const wantsAll = plan.allMatches || scan.redactor;
  return matchingLines(
    matcher,
    buffer.end,
    () => wantsAll ? "all" : scan.count < scan.maxHits ? "first" : "none",
    true,
  );
}

export function* searchRaw(means: Means, plan: RawPlan & Surround, scan: FileScan): Steps {
  const { buffer, arena, matcher } = means;
  const facts: NonNullable<FileScan["raw"]> = scan.raw = { matches: 0, bytes: 0 };
  const onNul = scan.named ? plan.nul.named : plan.nul.walked;
  const hits = new HitBuilder(arena, new RawRows(arena, buffer, scan.redactor), { surround: plan, emit: scan.emit });
  const texts = new TextRows(arena, buffer, scan.redactor);
  // Across lines, ripgrep's -m bounds the matches that -v leaves out, and not the lines that it prints.
  const boundsLines = !(plan.invert && matcher.pattern.multiline);
  const maxCount = Math.min(boundsLines ? plan.maxCount : Infinity, scan.maxCount);
  while (yield* buffer.nextLines(matcher.pattern.multiline)) {
    const nul = onNul === "text" || facts.nulAt !== undefined
      ? buffer.filled
      : arena.kernels.findByte(TEXT_START, buffer.filled, 0);
    let hushedFrom = scan.binary ? TEXT_START : Infinity;
    if (nul < buffer.filled) {
      facts.nulAt = buffer.offset + nul - TEXT_START;
      hushedFrom = arena.kernels.lineStart(TEXT_START, Math.max(TEXT_START, nul - facts.nulAt % READ_BYTES));
      if (onNul === "quit") buffer.end = hushedFrom;
    }
    for (let at = TEXT_START; onNul === "split" && facts.nulAt !== undefined && at < buffer.filled; at++) {
      if (arena.bytes[at] === 0) arena.bytes[at] = LF;
    }
    let sincePause = 0;
    for (const block of scan.count < maxCount ? blocksOf(means, plan, scan) : []) {
      if (!block || ++sincePause % BLOCKS_BETWEEN_PAUSES === 0) yield;
      if (!block) continue;
      // That a line does not match tells as much of hidden text as that it does.
      const touched = plan.invert ? { ...block, spans: [block.start, block.end] } : block;
      if (scan.redactor && texts.isVeiled(touched, hits.lineAt(block.start))) continue;
      scan.binary ||= block.start >= hushedFrom;
      if (scan.count === 0) means.keep();
      // ripgrep does not count an empty match at the very end of a file, unless it is its line's only one.
      facts.matches += plan.invert
        ? 0
        : Math.max(1, block.spans.length / 2 - Number(block.spans.at(-2) === buffer.end));
      if (scan.count++ < scan.maxHits && !scan.binary) hits.add(block);
      else hits.closeAt(block.start);
      facts.bytes = buffer.offset + Math.min(block.end + 1, buffer.end) - TEXT_START;
      if (scan.count >= maxCount) break;
    }
    if (scan.count < maxCount) facts.bytes = buffer.offset + buffer.end - TEXT_START;
    if (buffer.exhausted || facts.nulAt !== undefined) hits.closeAt(Math.min(buffer.end, hushedFrom));
    else hits.leaveChunk(buffer.end);
    scan.binary ||= facts.nulAt !== undefined;
    if (buffer.exhausted || (scan.binary && onNul === "quit") || (scan.count >= maxCount && !hits.isWaiting)) return;
    buffer.dropLines();
    yield;
  }
  hits.closeAt(TEXT_START);
  scan.partial = true;
}
