// Finds a pattern in texts that are already in memory, such as rows about to be shown.
import { Arena, TEXT_START } from "./arena.ts";
import type { Pattern } from "./compile.ts";
import { ALL_FAST_PATHS } from "./engines.ts";
import { type Cursor, eachMatch, Matcher } from "./matcher.ts";
import { SpanList, type Spans } from "./spans.ts";

/** The start and end of each group of a match, the whole match first. A group that took no part has neither. */
export type Groups = (number | undefined)[];

let last: { pattern: Pattern; locator: Locator } | undefined;

export class Locator {
  readonly isMultiline: boolean;
  readonly #arena = Arena.take();
  readonly #matcher: Matcher;

  private constructor(pattern: Pattern) {
    this.isMultiline = pattern.multiline;
    this.#matcher = new Matcher(pattern, this.#arena, ALL_FAST_PATHS);
  }

  /** The last one is kept: each has an arena, which is slow to make, and a request asks many times for the same. */
  static of(pattern: Pattern): Locator {
    if (last?.pattern !== pattern) last = { pattern, locator: new Locator(pattern) };
    return last.locator;
  }

  /** The matches, in bytes. */
  spans(bytes: Uint8Array): Spans {
    const spans = new SpanList();
    const range = { from: TEXT_START, to: TEXT_START + bytes.length, byBytes: true };
    const note = (from: number, to: number): void => spans.add(from - TEXT_START, to - TEXT_START);
    const search = eachMatch(this.#load(bytes), range, note);
    while (!search.next().done) continue;
    return spans.take();
  }

  /** Gives the groups of any match in these bytes, until the locator is next used. */
  groupsIn(bytes: Uint8Array): (start: number, end: number) => Groups {
    const cursor = this.#load(bytes);
    return (start, end) => {
      const slots = Array.from(cursor.captures(start + TEXT_START, end + TEXT_START)).slice(2);
      return [start, end, ...slots.map((slot) => slot === undefined ? undefined : slot - TEXT_START)];
    };
  }

  #load(bytes: Uint8Array): Cursor {
    const end = TEXT_START + bytes.length;
    this.#arena.reserve(end);
    this.#arena.bytes.set(bytes, TEXT_START);
    return this.#matcher.cursor(TEXT_START, end);
  }
}
