// Detects an edit that sends back a clipped row in place of the whole line. The row may have been changed since it was
// shown, so it is recognized by three signs: a `…` at one end, much text in common, and the loss of that end.
import { clip } from "../../scan/clip.ts";
import { utf8Length } from "../../util/bytes.ts";
import type { Steps } from "../../util/steps.ts";
import { splitLines, withoutCr } from "../../util/strings.ts";
import { type Op, rangeOf } from "./ops.ts";

const ELLIPSIS = "…";

/** Where `dowse rg` and `dowse grep` clip by default. */
const FRONT_END_BYTES = 300;

/** What `read` spends of `maxBytes` on a cut row's number and `…`, at most. */
const READ_MARGIN_BYTES = 16;

/** Texts are compared by pieces of this length, over this much of a row. */
const PIECE_LENGTH = 8;
const SAMPLE_LENGTH = 1000;

/** How many characters of a line's end or start identify it. */
const END_LENGTH = 24;
const OPENING_LENGTH = 12;

export interface ClippedRow {
  op: Op;
  /** The number of the line that it would cut short, and that line. */
  line: number;
  text: string;
}

/** Returns the first row of `ops` that would cut a line of `text` short. `maxBytes` is where `read` cuts. */
export function* findClippedRow(text: string, ops: Op[], maxBytes: number): Steps<ClippedRow | undefined> {
  if (!ops.some(({ body }) => body.some((row) => row.includes(ELLIPSIS)))) return undefined;
  const lines = splitLines(text);
  const cuts = [FRONT_END_BYTES, Math.max(2 * END_LENGTH, maxBytes - READ_MARGIN_BYTES)];
  const removed = yield* longLinesRemoved(lines, ops, cuts);
  if (removed.size === 0) return undefined;
  const byPiece = yield* indexByPiece(removed.values());
  const existing = new Set(lines);
  for (const op of ops) {
    for (const [at, row] of op.body.entries()) {
      if (!row.includes(ELLIPSIS) || existing.has(row)) continue;
      const pieces = piecesOf(row.slice(0, SAMPLE_LENGTH), 1);
      const inPlace = op.verb === "replace" && op.first + at <= op.last ? removed.get(op.first + at) : undefined;
      const sources = [inPlace, likeliestSource(pieces, byPiece)]
        .filter((line) => line !== undefined)
        .filter((line) => line.resembles(row, pieces));
      if (sources.length > 0 && sources.every((line) => line.isCutBy(row.trim()))) {
        return { op, line: sources[0].number, text: lines[sources[0].number - 1] };
      }
      yield;
    }
  }
  return undefined;
}

/** Returns, by number, the lines long enough to be clipped that the ops remove and do not add again. */
function* longLinesRemoved(lines: string[], ops: Op[], cuts: number[]): Steps<Map<number, LongLine>> {
  const written = new Map<string, number>();
  for (const row of ops.flatMap(({ body }) => body)) written.set(row, (written.get(row) ?? 0) + 1);
  const shortestCut = Math.min(...cuts);
  const removed = new Map<number, LongLine>();
  for (const op of ops) {
    const { from, to } = rangeOf(op, lines.length);
    for (let at = from; at < to; at++) {
      if (utf8Length(lines[at]) <= shortestCut) continue;
      // Of two equal lines, one may be put in again and the other not.
      const copies = written.get(lines[at]) ?? 0;
      if (copies > 0) written.set(lines[at], copies - 1);
      else removed.set(at + 1, new LongLine(at + 1, lines[at], cuts));
      yield;
    }
  }
  return removed;
}

function piecesOf(text: string, step: number): string[] {
  const pieces: string[] = [];
  for (let at = 0; at + PIECE_LENGTH <= text.length; at += step) pieces.push(text.slice(at, at + PIECE_LENGTH));
  return pieces;
}

/** For each piece, the first line that has it and how many do. */
type PieceIndex = Map<string, { line: LongLine; count: number }>;

function* indexByPiece(lines: Iterable<LongLine>): Steps<PieceIndex> {
  const index: PieceIndex = new Map();
  for (const line of lines) {
    for (const piece of line.pieces) {
      const entry = index.get(piece) ?? { line, count: 0 };
      entry.count++;
      index.set(piece, entry);
    }
    yield;
  }
  return index;
}

/** Finds the line that a row came from, since it may have moved. Pieces that many lines share count for little. */
function likeliestSource(pieces: string[], index: PieceIndex): LongLine | undefined {
  const scores = new Map<LongLine, number>();
  for (const piece of new Set(pieces)) {
    const entry = index.get(piece);
    if (entry) scores.set(entry.line, (scores.get(entry.line) ?? 0) + 1 / entry.count ** 2);
  }
  return [...scores].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}

function reversed(text: string): string {
  return Array.from(text).reverse().join("");
}

class LongLine {
  readonly number: number;
  readonly pieces: Set<string>;
  readonly #text: string;
  readonly #clippedRow: string;
  readonly #shortestCut: number;
  /** The sizes, in bytes, at which it may have been cut. */
  readonly #cuts: number[];
  /** How grep's row of it ends, unless the line has those characters itself. */
  readonly #clippedEnd: string | undefined;
  readonly #end: LineEnd;
  #start: LineEnd | undefined;

  constructor(number: number, line: string, cuts: number[]) {
    const row = clip(line).text;
    const clippedEnd = row.slice(-END_LENGTH).trimStart();
    this.#clippedRow = row;
    this.number = number;
    this.#text = withoutCr(line).trim();
    this.pieces = new Set(piecesOf(this.#text, PIECE_LENGTH));
    this.#shortestCut = Math.min(...cuts);
    this.#cuts = [...cuts, utf8Length(row) - utf8Length(ELLIPSIS)];
    this.#clippedEnd = row.endsWith(ELLIPSIS) && !this.#text.includes(clippedEnd) ? clippedEnd : undefined;
    this.#end = new LineEnd(this.#text, this.#cuts);
  }

  /** Whether a third of the row or more is from this line. */
  resembles(row: string, rowPieces: string[]): boolean {
    if (row === this.#clippedRow) return true;
    // A name that is changed throughout leaves few pieces, but a row of full size that opens like the line.
    const isFullSize = utf8Length(row) >= this.#shortestCut;
    if (isFullSize && row.trimStart().startsWith(this.#text.slice(0, OPENING_LENGTH))) return true;
    // The row's pieces overlap and the line's do not, so each that is shared stands for a whole length.
    const shared = rowPieces.filter((piece) => this.pieces.has(piece)).length;
    return shared > 0 && 3 * shared * PIECE_LENGTH >= rowPieces.length;
  }

  isCutBy(row: string): boolean {
    // Text may have been added after the `…`, or most of what is before it taken out.
    if (this.#clippedEnd && row.includes(this.#clippedEnd) && !row.includes(this.#end.text)) return true;
    // A row far shorter than any that was shown is a summary. One that holds only the end of a line can be short.
    const bytes = utf8Length(row);
    if (row.endsWith(ELLIPSIS) && bytes >= this.#shortestCut / 2 && this.#end.isLostIn(row)) return true;
    const window = this.#fromLeadingMark(row);
    if (!window.startsWith(ELLIPSIS) || bytes < this.#shortestCut / 5) return false;
    this.#start ??= new LineEnd(reversed(this.#text), this.#cuts);
    return this.#start.isLostIn(reversed(window));
  }

  /** Drops a little text before a `…`, such as a comment sign, if the row is too short to be the whole line. */
  #fromLeadingMark(row: string): string {
    const at = row.slice(0, END_LENGTH).indexOf(ELLIPSIS);
    const isOwn = this.#text.slice(0, 2 * END_LENGTH).includes(ELLIPSIS);
    return at > 0 && !isOwn && row.length + 2 * END_LENGTH < this.#text.length ? row.slice(at) : row;
  }
}

/** The end of a line or, given the line backwards, its start. */
class LineEnd {
  readonly text: string;
  /** The line without its own trailing ellipsis. */
  readonly #line: string;
  readonly #hasEllipsis: boolean;
  readonly #isUnique: boolean;
  readonly #cuts: number[];

  constructor(line: string, cuts: number[]) {
    this.#line = line.replace(/(…|\.\.\.)$/, "");
    this.#hasEllipsis = line.endsWith(ELLIPSIS);
    this.#cuts = cuts;
    this.text = this.#line.slice(-END_LENGTH);
    this.#isUnique = this.#endOfOnly(this.text) !== undefined;
  }

  /** Whether a row that ends in `…` has lost this end of the line. */
  isLostIn(row: string): boolean {
    if (row.includes(this.#isUnique ? this.text : this.#line)) return false;
    if (!this.#hasEllipsis) return true;
    // The `…` may be the line's own. It is a cut if it stands nearer to where rows are cut than to the line's end.
    const kept = row.slice(0, -ELLIPSIS.length);
    const end = this.#endOfOnly(kept.slice(-END_LENGTH));
    const reach = utf8Length(end === undefined ? kept : this.#line.slice(0, end));
    const size = utf8Length(this.#line);
    return this.#cuts.some((cut) => cut < size && Math.abs(reach - cut) < Math.abs(reach - size));
  }

  /** Where `part` ends, if the line has it exactly once. */
  #endOfOnly(part: string): number | undefined {
    const at = this.#line.indexOf(part);
    return at >= 0 && !this.#line.includes(part, at + 1) ? at + part.length : undefined;
  }
}
