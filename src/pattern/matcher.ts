import type { Arena } from "./arena.ts";
import { Candidates } from "./candidates.ts";
import type { Pattern } from "./compile.ts";
import { Dfa } from "./dfa.ts";
import { DfaTable } from "./dfa_table.ts";
import { FULL_TANK, NONE, PAUSED, type Tank } from "./engine.ts";
import { Islands } from "./islands.ts";
import { Lanes } from "./lanes.ts";
import { ReferenceEngine } from "./reference.ts";
import { Text, widthOf } from "./text.ts";

/** Each fast path can be switched off, which must change no answer. */
export interface FastPaths {
  needles: boolean;
  dfa: boolean;
  lanes: boolean;
  dfaCacheBytes: number;
  /** From this length on, a line is searched only around its needles. */
  longLineBytes: number;
}

export const ALL_FAST_PATHS: FastPaths = {
  needles: true,
  dfa: true,
  lanes: true,
  dfaCacheBytes: 8 << 20,
  longLineBytes: 512,
};

/** Finds one pattern in an arena's text. Any search may answer `PAUSED`; the same call then goes on. */
export class Matcher {
  readonly pattern: Pattern;
  /** The last match found. */
  start = 0;
  end = 0;
  /** The end of the last line found, before its LF. */
  lineEnd = 0;
  readonly #arena: Arena;
  readonly #fast: FastPaths;
  readonly #text: Text;
  readonly #tank: Tank = { fuel: FULL_TANK };
  readonly #usesDfa: boolean;
  readonly #findNeedle: ((from: number, to: number) => number) | undefined;
  readonly #candidates: Candidates;
  readonly #islands: Islands;
  #forward: Dfa | undefined;
  #backward: Dfa | undefined;
  #reference: ReferenceEngine | undefined;
  #lanes: Lanes | undefined;
  /** Where a paused search stands: the line to go on from, the line in an engine, the end whose start is sought. */
  #pausedFrom = NONE;
  #pausedLine = NONE;
  #pausedEnd = NONE;

  constructor(pattern: Pattern, arena: Arena, fast: FastPaths) {
    this.pattern = pattern;
    this.#arena = arena;
    this.#fast = fast;
    this.#text = new Text(pattern.reading);
    this.#usesDfa = fast.dfa && pattern.suitsDfa;
    this.#findNeedle = fast.needles && pattern.prefilter ? arena.load(pattern.prefilter) : undefined;
    const lanes = (): Lanes =>
      this.#lanes ??= new Lanes((this.#forward ??= this.#newDfa(false)).table, this.#text, { arena, tank: this.#tank });
    const sources = { findNeedle: this.#findNeedle, lanes: this.#usesDfa && fast.lanes ? lanes : undefined };
    this.#candidates = new Candidates(sources, arena, this.#tank);
    this.#islands = new Islands(pattern.program, arena, {
      findNeedle: this.#findNeedle,
      longLineBytes: fast.longLineBytes,
    });
  }

  /** Points the matcher at the arena's bytes from `start` to `end`. */
  setText(start: number, end: number): void {
    this.#text.bytes = this.#arena.bytes;
    this.#text.start = start;
    this.#text.end = end;
    this.#candidates.reset();
  }

  /** False only if nothing from `from` to `to` can match. */
  mayMatch(from: number, to: number): boolean {
    return !this.#findNeedle || this.#findNeedle(from, to) < to;
  }

  /** The start of the first matching line from the line start `from` on. `locate` asks for its first match too. */
  findLine(from: number, locate: boolean): number {
    const to = this.#text.end;
    const islands = this.#islands;
    let at = this.#pausedFrom === NONE ? from : this.#pausedFrom;
    let line = this.#pausedLine;
    this.#pausedFrom = this.#pausedLine = NONE;
    while (true) {
      if (line === NONE) {
        if (at >= to) return NONE;
        if (this.#tank.fuel <= 0) {
          this.#pausedFrom = at;
          return this.#pause();
        }
        line = this.#candidates.next(at, to);
        if (line >= to) return NONE;
        this.lineEnd = this.#arena.lineEnd(line, to);
        islands.moveTo(line, this.lineEnd);
      }
      const found = locate ? this.find(islands.from, islands.to) : this.#findEnd(islands.from, islands.to, true);
      if (found >= 0) return line;
      if (found === PAUSED) {
        this.#pausedLine = line;
        return this.#pause();
      }
      this.#candidates.misfired(islands.to - islands.from);
      at = islands.to + 1;
      if (at > this.lineEnd) line = NONE;
      else islands.moveTo(at, this.lineEnd);
    }
  }

  /** The start of the leftmost-first match within `from` to `to`. */
  find(from: number, to: number): number {
    const end = this.#pausedEnd === NONE ? this.#findEnd(from, to, false) : this.#pausedEnd;
    this.#pausedEnd = NONE;
    if (end < 0) return end === PAUSED ? this.#pause() : NONE;
    const start = this.#usesDfa
      ? (this.#backward ??= this.#newDfa(true)).findStart(from, end)
      : this.#referenceEngine().slots[0];
    if (start === PAUSED) {
      this.#pausedEnd = end;
      return this.#pause();
    }
    this.start = start;
    this.end = end;
    return start;
  }

  /** The start and end of each group of the match from `start` to `end`; holes for those that took no part. */
  captures(start: number, end: number): number[] {
    const engine = this.#referenceEngine();
    while (engine.find(start, end, true) === PAUSED) this.#pause();
    return engine.slots;
  }

  /** The place after the character at `at`. */
  afterChar(at: number): number {
    return at + (at < this.#text.end ? widthOf(this.#text.charAt(at)) : 1);
  }

  #findEnd(from: number, to: number, earliest: boolean): number {
    if (!this.#usesDfa) return this.#referenceEngine().find(from, to, false);
    return (this.#forward ??= this.#newDfa(false)).findEnd(from, to, earliest);
  }

  #pause(): number {
    this.#tank.fuel = FULL_TANK;
    return PAUSED;
  }

  #referenceEngine(): ReferenceEngine {
    return this.#reference ??= new ReferenceEngine(this.pattern.program, this.#text, this.#tank);
  }

  #newDfa(reversed: boolean): Dfa {
    const { pattern } = this;
    const options = { reading: pattern.reading, reversed, cacheBytes: this.#fast.dfaCacheBytes, tank: this.#tank };
    return new Dfa(new DfaTable(reversed ? pattern.reversed : pattern.program, options), this.#text, this.#tank);
  }
}

/**
 * Calls `visit` with each match within `from` to `to`, until it returns false; yields at each pause.
 * An empty match where the last one ended does not count. The search then moves on by a character, or with
 * `byBytes` by a byte, as ripgrep's does.
 */
export function* eachMatch(
  matcher: Matcher,
  { from, to, byBytes }: { from: number; to: number; byBytes?: boolean },
  visit: (start: number, end: number) => boolean | void,
): Generator<undefined, void> {
  for (let at = from, lastEnd = NONE; at <= to;) {
    const start = matcher.find(at, to);
    if (start === NONE) return;
    if (start === PAUSED) {
      yield;
      continue;
    }
    const { end } = matcher;
    at = start < end ? end : byBytes ? end + 1 : matcher.afterChar(end);
    if (end !== lastEnd && visit(start, end) === false) return;
    lastEnd = end;
  }
}
