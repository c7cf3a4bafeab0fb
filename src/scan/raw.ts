// The search of the front ends, which follow ripgrep and GNU grep: lines stay bytes, CR is text, binary means a NUL.
import { Buffer } from "node:buffer";
import { type Arena, TEXT_START } from "../pattern/arena.ts";
import { NONE, PAUSED } from "../pattern/engine.ts";
import type { Matcher } from "../pattern/matcher.ts";
import type { Spans } from "../pattern/spans.ts";
import { LF } from "../pattern/syntax/char_set.ts";
import type { Steps } from "../steps.ts";
import { type Block, type Blocks, BLOCKS_BETWEEN_PAUSES, matchingLines, matchingRuns } from "./blocks.ts";
import { HitBuilder, type Surround } from "./context.ts";
import type { Feed } from "./feed.ts";
import type { FileScan } from "./file_scan.ts";
import { type ContextLine, type Hit, placesFrom, type RowMaker, TextRows } from "./rows.ts";
import type { Veil } from "./veil.ts";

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
  readonly #feed: Feed;
  readonly #veil: Veil | undefined;

  constructor(arena: Arena, feed: Feed, veil: Veil | undefined) {
    this.#arena = arena;
    this.#feed = feed;
    this.#veil = veil;
  }

  context(start: number, end: number, line: number): ContextLine {
    return { line, text: this.#shown({ start, end, spans: [] }, line) };
  }

  hit(block: Block, line: number): RawHit {
    const text = this.#shown(block, line);
    return { line, column: 0, text, spans: block.spans, offset: this.#feed.offset + block.start - TEXT_START };
  }

  /** The block's text as it may be shown. Its spans become places in that. */
  #shown({ start, end, spans }: Block, line: number): string {
    const { bytes } = this.#arena;
    const veil = this.#veil;
    const stop = Math.min(end + 1, this.#feed.end);
    if (!veil) {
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
      const masked = veil.mask(line, text);
      const placeOf = placesFrom(bytes, at);
      for (let done = 0, length = shownBytes; span < spans.length && (spans[span] < next || next === stop); span++) {
        const place = placeOf(spans[span]);
        length += Buffer.byteLength(veil.maskBetween(line, text, done, Math.min(place, text.length)));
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
  feed: Feed;
  arena: Arena;
  matcher: Matcher;
  /** Called before the first match is counted. */
  keep(): void;
}

/** The lines of each match, where the next match is sought only after them. */
function* matchedLines({ feed, arena, matcher }: Means, maxMatches: number): Blocks {
  const cursor = matcher.cursor(TEXT_START, feed.end);
  for (let at = TEXT_START, found = 0; at < feed.end && found < maxMatches;) {
    const start = cursor.find(at, feed.end);
    if (start === NONE) return;
    if (start === PAUSED) yield;
    else {
      const end = arena.lineEnd(Math.max(start, cursor.end - 1), feed.end);
      yield { start: arena.kernels.lineStart(at, start), end, spans: [] };
      at = end + 1;
      found++;
    }
  }
}

function* linesOutside(blocks: Blocks, { feed, arena }: Means): Blocks {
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
  yield* upTo(feed.end);
}

function blocksOf(means: Means, plan: RawPlan, scan: FileScan): Blocks {
  const { feed, arena, matcher } = means;
  const { multiline } = matcher.pattern;
  if (plan.invert) {
    return linesOutside(
      multiline ? matchedLines(means, plan.maxCount) : matchingLines(matcher, feed.end, () => "none", true),
      means,
    );
  }
  if (multiline) return matchingRuns(matcher, arena, { to: feed.end, raw: true, maxMatches: plan.maxCount });
  const wantsAll = plan.allMatches || scan.veil;
  return matchingLines(matcher, feed.end, () => wantsAll ? "all" : scan.count < scan.maxHits ? "first" : "none", true);
}

export function* searchRaw(means: Means, plan: RawPlan & Surround, scan: FileScan): Steps {
  const { feed, arena, matcher } = means;
  const facts: NonNullable<FileScan["raw"]> = scan.raw = { matches: 0, bytes: 0 };
  const onNul = scan.named ? plan.nul.named : plan.nul.walked;
  const hits = new HitBuilder(arena, new RawRows(arena, feed, scan.veil), { surround: plan, emit: scan.emit });
  const texts = new TextRows(arena, feed, scan.veil);
  // Across lines, ripgrep's -m bounds the matches that -v leaves out, and not the lines that it prints.
  const boundsLines = !(plan.invert && matcher.pattern.multiline);
  const maxCount = Math.min(boundsLines ? plan.maxCount : Infinity, scan.maxCount);
  while (yield* feed.nextLines(matcher.pattern.multiline)) {
    const nul = onNul === "text" || facts.nulAt !== undefined
      ? feed.filled
      : arena.kernels.findByte(TEXT_START, feed.filled, 0);
    let hushedFrom = scan.binary ? TEXT_START : Infinity;
    if (nul < feed.filled) {
      facts.nulAt = feed.offset + nul - TEXT_START;
      hushedFrom = arena.kernels.lineStart(TEXT_START, Math.max(TEXT_START, nul - facts.nulAt % READ_BYTES));
      if (onNul === "quit") feed.end = hushedFrom;
    }
    for (let at = TEXT_START; onNul === "split" && facts.nulAt !== undefined && at < feed.filled; at++) {
      if (arena.bytes[at] === 0) arena.bytes[at] = LF;
    }
    let sincePause = 0;
    for (const block of scan.count < maxCount ? blocksOf(means, plan, scan) : []) {
      if (!block || ++sincePause % BLOCKS_BETWEEN_PAUSES === 0) yield;
      if (!block) continue;
      // That a line does not match tells as much of hidden text as that it does.
      const touched = plan.invert ? { ...block, spans: [block.start, block.end] } : block;
      if (scan.veil && texts.isVeiled(touched, hits.lineAt(block.start))) continue;
      scan.binary ||= block.start >= hushedFrom;
      if (scan.count === 0) means.keep();
      // ripgrep does not count an empty match at the very end of a file, unless it is its line's only one.
      facts.matches += plan.invert ? 0 : Math.max(1, block.spans.length / 2 - Number(block.spans.at(-2) === feed.end));
      if (scan.count++ < scan.maxHits && !scan.binary) hits.add(block);
      else hits.closeAt(block.start);
      facts.bytes = feed.offset + Math.min(block.end + 1, feed.end) - TEXT_START;
      if (scan.count >= maxCount) break;
    }
    if (scan.count < maxCount) facts.bytes = feed.offset + feed.end - TEXT_START;
    if (feed.exhausted || facts.nulAt !== undefined) hits.closeAt(Math.min(feed.end, hushedFrom));
    else hits.leaveChunk(feed.end);
    scan.binary ||= facts.nulAt !== undefined;
    if (feed.exhausted || (scan.binary && onNul === "quit") || (scan.count >= maxCount && !hits.isWaiting)) return;
    feed.dropLines();
    yield;
  }
  hits.closeAt(TEXT_START);
  scan.partial = true;
}
