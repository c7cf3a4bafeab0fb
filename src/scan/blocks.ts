// Finds the buffered lines that a plan selects.
import { TEXT_START } from "../pattern/arena.ts";
import { NONE, PAUSED } from "../pattern/engine.ts";
import { eachMatch, type Matcher } from "../pattern/matcher.ts";
import { SpanList, type Spans } from "../pattern/spans.ts";
import type { LineBuffer } from "./line_buffer.ts";
import type { ScanPlan } from "./plan.ts";

/** One matching line, or the lines of a match that spans several. `end` is before the last LF. */
export interface Block {
  start: number;
  end: number;
  /** The start and end of each match, as far as they were asked for. */
  spans: Spans;
}

/** Blocks in order. `undefined` offers a pause. */
export type Blocks = Generator<Block | undefined, void>;

/** Which matches of a line to locate. It is asked again for each line. */
export type Detail = () => "none" | "first" | "all";

export class BlockFinder {
  readonly #matcher: Matcher;
  readonly #invert: boolean;
  readonly #maxMatches: number;
  /** As in ripgrep, the search moves on from an empty match by a byte, and matches on neighbouring lines join. */
  readonly #isBytewise: boolean;
  /** The most blocks of a file. Inverted across lines, the limit counts the matches that are left out. */
  readonly maxBlocks: number;

  constructor(matcher: Matcher, { invert = false, maxMatches = Infinity, lines }: ScanPlan) {
    this.#matcher = matcher;
    this.#invert = invert;
    this.#maxMatches = maxMatches;
    this.#isBytewise = lines === "bytes";
    this.maxBlocks = invert && matcher.pattern.multiline ? Infinity : maxMatches;
  }

  /** For a multi-line pattern, the buffer holds the whole file. */
  find(buffer: LineBuffer, detail: Detail): Blocks {
    const { multiline } = this.#matcher.pattern;
    if (this.#invert) return multiline ? this.#linesOutsideRuns(buffer) : this.#otherLines(buffer);
    return multiline ? this.#matchingRuns(buffer) : this.#matchingLines(buffer, detail);
  }

  *#matchingLines({ firstCandidate, end: to }: LineBuffer, detail: Detail): Blocks {
    const cursor = this.#matcher.cursor(TEXT_START, to);
    for (let at = firstCandidate; at < to; at = cursor.lineEnd + 1) {
      const wanted = detail();
      let start = cursor.findLine(at, wanted === "first");
      while (start === PAUSED) {
        yield;
        start = cursor.findLine(at, wanted === "first");
      }
      if (start === NONE) return;
      const end = cursor.lineEnd;
      if (wanted === "all") {
        const spans = new SpanList();
        yield* eachMatch(
          cursor,
          { from: start, to: end, byBytes: this.#isBytewise },
          (from, to) => spans.add(from, to),
        );
        yield { start, end, spans: spans.take() };
      } else yield { start, end, spans: wanted === "first" ? [cursor.start, cursor.end] : [] };
    }
  }

  /** Matches that share a line are one block. */
  *#matchingRuns({ arena, end: to }: LineBuffer): Blocks {
    if (!this.#matcher.mayMatch(TEXT_START, to)) return;
    const { kernels } = arena;
    const finished: Block[] = [];
    let open: { start: number; end: number; spans: SpanList } | undefined;
    let found = 0;
    const finishOpen = (): void => {
      if (open) finished.push({ start: open.start, end: open.end, spans: open.spans.take() });
    };
    const note = (start: number, end: number): boolean => {
      if (start === to && kernels.lineStart(TEXT_START, to) === to) return false;
      found++;
      if (found > this.#maxMatches) {
        // Past the limit, the matches that start in the last block are still marked in it.
        if (!open || start > open.end) return false;
        open.spans.add(start, Math.min(end, open.end + 1));
        return true;
      }
      if (!open || start > open.end) {
        const lineStart = kernels.lineStart(TEXT_START, start);
        if (!open || !this.#isBytewise || lineStart !== open.end + 1) {
          finishOpen();
          open = { start: lineStart, end: -1, spans: new SpanList() };
        }
      }
      const lastByte = Math.max(start, end - 1);
      if (lastByte > open.end) open.end = arena.lineEnd(lastByte, to);
      open.spans.add(start, end);
      return true;
    };
    const range = { from: TEXT_START, to, byBytes: this.#isBytewise };
    for (const pause of eachMatch(this.#matcher.cursor(TEXT_START, to), range, note)) {
      yield* finished.splice(0);
      yield pause;
    }
    finishOpen();
    yield* finished;
  }

  *#otherLines(buffer: LineBuffer): Blocks {
    let at = TEXT_START;
    for (const block of this.#matchingLines(buffer, () => "none")) {
      if (!block) yield;
      else {
        yield* eachLine(buffer, at, block.start);
        at = block.end + 1;
      }
    }
    yield* eachLine(buffer, at, buffer.end);
  }

  /** The next match is sought only after the lines of the last. Past the limit, lines are kept, and marked. */
  *#linesOutsideRuns(buffer: LineBuffer): Blocks {
    const { arena, end: to } = buffer;
    const cursor = this.#matcher.cursor(TEXT_START, to);
    for (let at = TEXT_START, found = 0; at < to;) {
      const start = cursor.find(at, to);
      if (start === PAUSED) {
        yield;
        continue;
      }
      const lineStart = start === NONE ? to : arena.kernels.lineStart(at, start);
      yield* eachLine(buffer, at, lineStart);
      if (lineStart === to) return;
      found++;
      const isLeftOut = found <= this.#maxMatches;
      const end = arena.lineEnd(isLeftOut ? Math.max(start, cursor.end - 1) : start, to);
      at = end + 1;
      if (isLeftOut) continue;
      const spans = new SpanList();
      yield* eachMatch(cursor, { from: lineStart, to, byBytes: true }, (from, until) => {
        if (from <= end) spans.add(from, Math.min(until, at));
        return from <= end;
      });
      yield { start: lineStart, end, spans: spans.take() };
    }
  }
}

function* eachLine({ arena }: LineBuffer, from: number, to: number): Blocks {
  for (let start = from; start < to;) {
    const end = arena.lineEnd(start, to);
    yield { start, end, spans: [] };
    start = end + 1;
  }
}
