// Finds what the rules with a `pattern` hide of a text.
import { Arena, TEXT_START } from "../pattern/arena.ts";
import { compilePattern, type Pattern, type PatternSpec } from "../pattern/compile.ts";
import { ALL_FAST_PATHS } from "../pattern/engines.ts";
import { eachMatch, Matcher } from "../pattern/matcher.ts";
import { decodeUtf8, encodeUtf8 } from "../util/bytes.ts";
import type { Steps } from "../util/steps.ts";
import type { Span } from "./redactor.ts";

/** The shared cache holds fewer patterns than a list of rules may have, and each file would then compile them all. */
const compiled = new WeakMap<PatternSpec, Pattern>();

export function* matchesIn(text: string, patterns: PatternSpec[]): Steps<Span[]> {
  const bytes = encodeUtf8(text);
  const range = { from: TEXT_START, to: TEXT_START + bytes.length };
  const spans: Span[] = [];
  const arena = Arena.take();
  try {
    arena.reserve(range.to);
    arena.bytes.set(bytes, TEXT_START);
    for (const spec of patterns) {
      const pattern = compiled.get(spec) ?? compilePattern(spec);
      compiled.set(spec, pattern);
      const matcher = new Matcher(pattern, arena, ALL_FAST_PATHS);
      if (!matcher.mayMatch(range.from, range.to)) continue;
      const cursor = matcher.cursor(range.from, range.to);
      const offsetOf = stringOffsets(bytes);
      yield* eachMatch(cursor, range, (start, end) => {
        const [from, to] = firstGroupOf(cursor.captures(start, end)) ?? [start, end];
        spans.push([offsetOf(from - TEXT_START), offsetOf(to - TEXT_START)]);
      });
    }
  } finally {
    arena.release();
  }
  return spans;
}

/** The first group that took part, so that each branch of `a=(\w+)|b=(\w+)` hides its own. */
function firstGroupOf(slots: (number | undefined)[]): Span | undefined {
  for (let at = 2; at < slots.length; at += 2) {
    const [from, to] = [slots[at], slots[at + 1]];
    if (from !== undefined && to !== undefined) return [from, to];
  }
  return undefined;
}

/** Turns ascending offsets in UTF-8 into offsets in the string. One inside a character moves to its end. */
function stringOffsets(bytes: Uint8Array): (offset: number) => number {
  let [done, length] = [0, 0];
  return (offset) => {
    while (bytes[offset] >> 6 === 0b10) offset++;
    length += decodeUtf8(bytes, done, offset).length;
    done = offset;
    return length;
  };
}
