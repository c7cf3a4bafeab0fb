// Runs the matcher directly on a text. The tests reach src/pattern only through this file.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Arena, TEXT_START } from "../../src/pattern/arena.ts";
import { compilePattern, type Pattern } from "../../src/pattern/compile.ts";
import { NONE, PAUSED } from "../../src/pattern/engine.ts";
import { ALL_FAST_PATHS, type FastPaths } from "../../src/pattern/engines.ts";
import { eachMatch, Matcher } from "../../src/pattern/matcher.ts";

export { Arena, compilePattern, TEXT_START };

export const PLAIN: FastPaths = { ...ALL_FAST_PATHS, prefilter: false, dfa: false, lanes: false };

export const FAST_PATH_MIXES: FastPaths[] = [
  ALL_FAST_PATHS,
  { ...ALL_FAST_PATHS, longLineBytes: 0 },
  { ...ALL_FAST_PATHS, stepsPerPause: 10 },
  { ...ALL_FAST_PATHS, prefilter: false },
  { ...ALL_FAST_PATHS, prefilter: false, lanes: false },
  { ...ALL_FAST_PATHS, dfa: false },
  { ...ALL_FAST_PATHS, prefilter: false, dfaCacheBytes: 600 },
  PLAIN,
];

function withMatcher<Result>(
  pattern: Pattern,
  { text, fast }: { text: string | Uint8Array; fast: FastPaths },
  use: (matcher: Matcher, end: number) => Result,
): Result {
  const bytes = Buffer.from(text);
  const arena = Arena.take();
  const end = TEXT_START + bytes.length;
  arena.reserve(end);
  arena.bytes.set(bytes, TEXT_START);
  const result = use(new Matcher(pattern, arena, fast), end);
  arena.release();
  return result;
}

/** The byte range of every match in the whole text. */
export function spansOf(pattern: Pattern, text: string | Uint8Array, fast = ALL_FAST_PATHS): number[][] {
  return withMatcher(pattern, { text, fast }, (matcher, to) => {
    const spans: number[][] = [];
    const note = (start: number, end: number) => void spans.push([start - TEXT_START, end - TEXT_START]);
    if (matcher.mayMatch(TEXT_START, to)) {
      Array.from(eachMatch(matcher.cursor(TEXT_START, to), { from: TEXT_START, to }, note));
    }
    return spans;
  });
}

/** The byte range of the first match in each matching line. */
export function lineSpansOf(pattern: Pattern, text: string | Uint8Array, fast = ALL_FAST_PATHS): number[][] {
  return withMatcher(pattern, { text, fast }, (matcher, end) => {
    const cursor = matcher.cursor(TEXT_START, end);
    const spans: number[][] = [];
    for (let at = TEXT_START, line; (line = cursor.findLine(at, true)) !== NONE;) {
      if (line === PAUSED) continue;
      spans.push([cursor.start - TEXT_START, cursor.end - TEXT_START]);
      at = cursor.lineEnd + 1;
    }
    return spans;
  });
}

/** The matcher pauses after a set amount of work, so its pauses measure that. */
export function pausesOf(pattern: string, text: string, without: Partial<FastPaths> = {}): number {
  const fast = { ...ALL_FAST_PATHS, stepsPerPause: 20_000, ...without };
  return withMatcher(compilePattern({ patterns: [pattern] }), { text, fast }, (matcher, end) => {
    const cursor = matcher.cursor(TEXT_START, end);
    let pauses = 0;
    for (let line; (line = cursor.findLine(TEXT_START, false)) !== NONE; pauses++) assert.equal(line, PAUSED);
    return pauses;
  });
}

export const compile = (pattern: string, more = {}): Pattern => compilePattern({ patterns: [pattern], ...more });
