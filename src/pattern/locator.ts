// Finds a pattern in short texts that are already in memory, such as rows about to be shown.
import { Arena, TEXT_START } from "./arena.ts";
import type { Pattern } from "./compile.ts";
import { ALL_FAST_PATHS, eachMatch, Matcher } from "./matcher.ts";

/** A flat list of starts and ends, as a pair for each match. */
export function pairsOf(spans: number[]): [number, number][] {
  return Array.from({ length: spans.length / 2 }, (_, at) => [spans[2 * at], spans[2 * at + 1]]);
}

export class Locator {
  readonly #arena = Arena.take();
  readonly #matcher: Matcher;

  constructor(pattern: Pattern) {
    this.#matcher = new Matcher(pattern, this.#arena, ALL_FAST_PATHS);
  }

  /** The start and end of each match, in bytes. */
  spans(bytes: Uint8Array): number[] {
    const spans: number[] = [];
    const range = { from: TEXT_START, to: this.#load(bytes), byBytes: true };
    for (const _ of eachMatch(this.#matcher, range, (from, to) => void spans.push(from - TEXT_START, to - TEXT_START)));
    return spans;
  }

  /** For each of the spans, the start and end of each group; nothing for those that took no part. */
  captures(bytes: Uint8Array, spans: number[]): (number | undefined)[][] {
    this.#load(bytes);
    return pairsOf(spans).map(([start, end]) => {
      const slots = Array.from(this.#matcher.captures(start + TEXT_START, end + TEXT_START)).slice(2);
      return [start, end, ...slots.map((slot) => slot === undefined ? undefined : slot - TEXT_START)];
    });
  }

  #load(bytes: Uint8Array): number {
    const end = TEXT_START + bytes.length;
    this.#arena.reserve(end);
    this.#arena.bytes.set(bytes, TEXT_START);
    this.#matcher.setText(TEXT_START, end);
    return end;
  }
}
