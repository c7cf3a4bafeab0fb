// Finds the matching lines among those in an arena.
import { type Arena, TEXT_START } from "../pattern/arena.ts";
import { NONE, PAUSED } from "../pattern/engine.ts";
import { eachMatch, type Matcher } from "../pattern/matcher.ts";
import { SpanList, type Spans } from "../pattern/spans.ts";

/** Where most lines match, the matcher never has to pause, so its caller does. */
export const BLOCKS_BETWEEN_PAUSES = 256;

/** One matching line, or the lines of a match that spans several. `end` is before the last LF. */
export interface Block {
  start: number;
  end: number;
  /** The start and end of each match, as far as they were asked for. */
  spans: Spans;
}

/** Blocks in order, with nothing in between wherever a pause is due. */
export type Blocks = Generator<Block | undefined, void>;

/** How much to find out about a matching line. It is asked again for each line. */
export type Detail = () => "none" | "first" | "all";

export function* matchingLines(matcher: Matcher, to: number, detail: Detail, byBytes: boolean): Blocks {
  const cursor = matcher.cursor(TEXT_START, to);
  for (let at = TEXT_START; at < to; at = cursor.lineEnd + 1) {
    const wanted = detail();
    let start: number;
    while ((start = cursor.findLine(at, wanted === "first")) === PAUSED) yield;
    if (start === NONE) return;
    const end = cursor.lineEnd;
    if (wanted === "all") {
      const spans = new SpanList();
      yield* eachMatch(cursor, { from: start, to: end, byBytes }, (from, to) => spans.add(from, to));
      yield { start, end, spans: spans.take() };
    } else yield { start, end, spans: wanted === "first" ? [cursor.start, cursor.end] : [] };
  }
}

/** For a pattern that may span lines. Matches that share a line are one block; with `raw`, neighbours too. */
export function* matchingRuns(
  matcher: Matcher,
  arena: Arena,
  { to, raw, maxMatches = Infinity }: { to: number; raw: boolean; maxMatches?: number },
): Blocks {
  if (!matcher.mayMatch(TEXT_START, to)) return;
  const { kernels } = arena;
  const finished: Block[] = [];
  let open: { start: number; end: number; spans: SpanList } | undefined;
  const finishOpen = (): void => {
    if (open) finished.push({ start: open.start, end: open.end, spans: open.spans.take() });
  };
  const note = (start: number, end: number): boolean => {
    if (start === to && kernels.lineStart(TEXT_START, to) === to) return false;
    const lastByte = Math.max(start, end - 1);
    if (maxMatches-- <= 0) {
      // Past the limit, ripgrep still marks the matches that start in the lines it prints.
      if (!open || start > open.end) return false;
      open.spans.add(start, Math.min(end, open.end + 1));
      return true;
    }
    if (!open || start > open.end) {
      const lineStart = kernels.lineStart(TEXT_START, start);
      if (!open || !raw || lineStart !== open.end + 1) {
        finishOpen();
        open = { start: lineStart, end: -1, spans: new SpanList() };
      }
    }
    if (lastByte > open.end) open.end = arena.lineEnd(lastByte, to);
    open.spans.add(start, end);
    return true;
  };
  for (const pause of eachMatch(matcher.cursor(TEXT_START, to), { from: TEXT_START, to, byBytes: raw }, note)) {
    yield* finished.splice(0);
    yield pause;
  }
  finishOpen();
  yield* finished;
}
