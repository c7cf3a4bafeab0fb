// Finds a pattern in an arena's text.
//
// compile.ts makes a `Pattern`: syntax/ parses it, lower.ts rewrites the tree, program.ts builds the NFA, and
// literals.ts finds the bytes that every match must hold. A search then narrows in stages. candidates.ts picks lines,
// by a prefilter (prefilter_choice.ts) or by four DFA runs at once (lanes.ts); both run in kernels.wat, over the memory
// of arena.ts. match_window.ts cuts a long line down. dfa.ts finds the match. reference.ts is the plain engine, which
// gives the groups, and the same matches when the fast paths are off.
//
// A `Matcher` lasts from file to file, and knows of no place in any text. A `Cursor` is one pass over one text, and
// holds all that a pause must remember: dropping it leaves nothing behind. What lasts is kept in engines.ts.
//
// For callers, locator.ts searches a text that is already in memory, spans.ts lists the places of matches, and
// template.ts reads what they are to be replaced by.
import type { Arena, FindLiteral } from "./arena.ts";
import { Candidates } from "./candidates.ts";
import type { Pattern } from "./compile.ts";
import { Dfa } from "./dfa.ts";
import { NONE, PAUSED } from "./engine.ts";
import { Engines, type FastPaths } from "./engines.ts";
import { MatchWindow } from "./match_window.ts";
import { ReferenceEngine } from "./reference.ts";
import { Text, widthOf } from "./text.ts";

export class Matcher {
  readonly pattern: Pattern;
  readonly #engines: Engines;

  constructor(pattern: Pattern, arena: Arena, fast: FastPaths) {
    this.pattern = pattern;
    this.#engines = new Engines(pattern, arena, fast);
  }

  get findLiteral(): FindLiteral | undefined {
    return this.#engines.findLiteral;
  }

  /** False only if nothing from `from` to `to` can match. */
  mayMatch(from: number, to: number): boolean {
    return this.firstCandidate(from, to) !== NONE;
  }

  /** A place before whose line no line matches, or `NONE` if nothing does. */
  firstCandidate(from: number, to: number): number {
    const { findLiteral } = this.#engines;
    if (!findLiteral) return from;
    const at = findLiteral(from, to);
    return at < to ? at : NONE;
  }

  /** A pass over the arena's bytes from `start` to `end`. It is valid until those change, or another pass begins. */
  cursor(start: number, end: number): Cursor {
    return new Cursor(this.#engines, new Text(this.pattern.unitMode, this.#engines.arena.bytes, start, end));
  }
}

/** Any search may answer `PAUSED`; the same call then goes on. */
export class Cursor {
  /** The last match found. */
  start = 0;
  end = 0;
  /** The end of the last line found, before its LF. */
  lineEnd = 0;
  readonly #engines: Engines;
  readonly #text: Text;
  readonly #candidates: Candidates;
  readonly #window: MatchWindow;
  #forward: Dfa | undefined;
  #backward: Dfa | undefined;
  #longest: Dfa | undefined;
  #reference: ReferenceEngine | undefined;
  /** Where a paused search stands. `findLine` was about to seek a candidate from here, or was trying this line. */
  #pausedFrom = NONE;
  #pausedLine = NONE;
  /** `find` was seeking the start of the match with this end, or the longest match with this start. */
  #pausedEnd = NONE;
  #pausedStart = NONE;

  constructor(engines: Engines, text: Text) {
    this.#engines = engines;
    this.#text = text;
    this.#candidates = new Candidates(engines, text);
    this.#window = new MatchWindow(engines);
  }

  /** The start of the first matching line from the line start `from` on. `locate` asks for its first match too. */
  findLine(from: number, locate: boolean): number {
    const { arena, budget } = this.#engines;
    const to = this.#text.end;
    const window = this.#window;
    let at = this.#pausedFrom === NONE ? from : this.#pausedFrom;
    let line = this.#pausedLine;
    this.#pausedFrom = NONE;
    this.#pausedLine = NONE;
    while (true) {
      if (line === NONE) {
        if (at >= to) return NONE;
        if (budget.left <= 0) {
          this.#pausedFrom = at;
          return this.#pause();
        }
        line = this.#candidates.next(at, to);
        if (line >= to) return NONE;
        this.lineEnd = arena.lineEnd(line, to);
        window.moveTo(line, this.lineEnd);
      }
      const found = locate ? this.find(window.from, window.to) : this.#findEnd(window.from, window.to, true);
      if (found >= 0) return line;
      if (found === PAUSED) {
        this.#pausedLine = line;
        return this.#pause();
      }
      this.#candidates.noteFalsePositive(window.to - window.from);
      at = window.to + 1;
      if (at > this.lineEnd) line = NONE;
      else window.moveTo(at, this.lineEnd);
    }
  }

  /** The start of the leftmost match within `from` to `to`. */
  find(from: number, to: number): number {
    const start = this.#pausedStart === NONE ? this.#findFirst(from, to) : this.#pausedStart;
    const engines = this.#engines;
    if (start < 0 || !engines.pattern.prefersLongest || !engines.usesDfa) return start;
    this.#longest ??= new Dfa(engines.longest, this.#text, engines.budget);
    this.end = this.#longest.findEnd(start, to, false);
    this.#pausedStart = this.end === PAUSED ? start : NONE;
    return this.end === PAUSED ? this.#pause() : start;
  }

  #findFirst(from: number, to: number): number {
    const end = this.#pausedEnd === NONE ? this.#findEnd(from, to, false) : this.#pausedEnd;
    this.#pausedEnd = NONE;
    if (end < 0) return end === PAUSED ? this.#pause() : NONE;
    const start = this.#findStart(from, end);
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
    const engines = this.#engines;
    if (!engines.usesDfa) return this.#referenceEngine().find(from, to, false);
    this.#forward ??= new Dfa(engines.forward, this.#text, engines.budget);
    return this.#forward.findEnd(from, to, earliest);
  }

  #findStart(floor: number, end: number): number {
    const engines = this.#engines;
    if (!engines.usesDfa) return this.#referenceEngine().slots[0];
    this.#backward ??= new Dfa(engines.backward, this.#text, engines.budget);
    return this.#backward.findStart(floor, end);
  }

  #pause(): number {
    this.#engines.budget.left = this.#engines.fast.stepsPerPause;
    return PAUSED;
  }

  #referenceEngine(): ReferenceEngine {
    const { pattern, budget, visited } = this.#engines;
    this.#reference ??= new ReferenceEngine(pattern, this.#text, { budget, visited });
    return this.#reference;
  }
}

/**
 * Calls `visit` with each match within `from` to `to`, until it returns false; yields at each pause.
 * An empty match where the last one ended does not count. The search then moves on by a character, or with
 * `byBytes` by a byte, as ripgrep's does.
 */
export function* eachMatch(
  cursor: Cursor,
  { from, to, byBytes }: { from: number; to: number; byBytes?: boolean },
  visit: (start: number, end: number) => boolean | void,
): Generator<undefined, void> {
  for (let at = from, lastEnd = NONE, charEnd = from; at <= to;) {
    const start = cursor.find(at, to);
    if (start === PAUSED) {
      yield;
      continue;
    }
    // A search from inside a character takes its rest for bytes that are no letter, and so misjudges what follows.
    if (at < charEnd && start !== at) {
      at++;
      continue;
    }
    if (start === NONE) return;
    const { end } = cursor;
    if (start === end) charEnd = Math.max(charEnd, cursor.afterChar(end));
    at = start < end ? end : byBytes ? end + 1 : charEnd;
    if (end !== lastEnd && visit(start, end) === false) return;
    lastEnd = end;
  }
}
