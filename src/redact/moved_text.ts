// Finds again the text that a `lines` or `spans` rule hid, wherever it has moved, from salted digests alone.
//
// The text is cut into pieces of one line at most. A rolling hash of a piece's start tells where it may stand, and its
// digest whether it does.
import { digestOf } from "../platform/hash.ts";
import type { Steps } from "../util/steps.ts";
import { type RedactedRange, Redactor, type Span } from "./redactor.ts";

const MAX_PIECE_LENGTH = 256;
const MAX_START_LENGTH = 16;
/** A shorter piece also occurs by chance, so it counts only between edges like those that it had. */
const DISTINCT_LENGTH = 6;
/** A shorter piece from the middle of a word is not kept: it would be found all over the file. */
const MIN_PART_OF_WORD = 4;
const MULTIPLIER = 0x01000193;
const CHARS_PER_STEP = 1 << 16;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/** What must stand on both sides of a piece: anything, no letter or digit, or the ends of a line. */
export type Edges = "any" | "word" | "line";

export type Piece = [length: number, edges: Edges, startHash: number, digest: string];

/** The pieces of the text in these ranges, but for blank lines and bare punctuation. */
export function* piecesOf(text: string, ranges: RedactedRange[], salt: string): Steps<Piece[]> {
  const pieces: Piece[] = [];
  for (const { line, from, to } of new Redactor({ ranges, isLocked: true }).partsIn(text)) {
    const part = line.slice(from, to).trim();
    const start = line.indexOf(part, from);
    const edges = part.length < DISTINCT_LENGTH ? edgesAround(line, [start, start + part.length]) : "any";
    if (!LETTER_OR_DIGIT.test(part) || (edges === "any" && part.length < MIN_PART_OF_WORD)) continue;
    const length = Math.min(part.length, MAX_PIECE_LENGTH);
    for (let at = 0; at < part.length; at += length) {
      // The last piece of a long line overlaps the one before, so that it is as distinct.
      const piece = part.slice(Math.min(at, part.length - length)).slice(0, length);
      const startHash = salted(hashOf(piece.slice(0, MAX_START_LENGTH)), hashOf(salt));
      pieces.push([length, edges, startHash, digestOf(salt + piece)]);
    }
    yield;
  }
  return pieces;
}

/** Where in the text the pieces stand. It takes one pass for each length that their starts have. */
export function* findPieces(text: string, pieces: Piece[], salt: string): Steps<Span[]> {
  const spans: Span[] = [];
  const saltHash = hashOf(salt);
  for (const [width, byStart] of indexed(pieces)) {
    let outgoing = 1;
    for (let each = 0; each < width; each++) outgoing = Math.imul(outgoing, MULTIPLIER);
    let hash = hashOf(text.slice(0, width));
    for (let at = 0; at + width <= text.length; at++) {
      for (const [length, digests] of byStart.get(salted(hash, saltHash)) ?? []) {
        const span: Span = [at, at + length];
        const wanted = digests.get(digestOf(salt + text.slice(...span)));
        if (wanted && hasEdges(text, span, wanted)) spans.push(span);
        yield;
      }
      hash = Math.imul(hash, MULTIPLIER) + text.charCodeAt(at + width) - Math.imul(outgoing, text.charCodeAt(at)) | 0;
      if (at % CHARS_PER_STEP === 0) yield;
    }
  }
  return spans;
}

/** By the length of the start, then its hash, then the piece's length, then its digest. */
function indexed(pieces: Piece[]): Map<number, Map<number, Map<number, Map<string, Edges[]>>>> {
  const index = new Map();
  const under = <Key, Value>(map: Map<Key, Value>, key: Key, empty: Value): Value =>
    map.get(key) ?? (map.set(key, empty), empty);
  for (const [length, edges, startHash, digest] of pieces) {
    const byStart = under(index, Math.min(length, MAX_START_LENGTH), new Map());
    under(under(under(byStart, startHash, new Map()), length, new Map()), digest, [] as Edges[]).push(edges);
  }
  return index;
}

function hasEdges(text: string, span: Span, wanted: Edges[]): boolean {
  if (wanted.includes("any")) return true;
  const edges = edgesAround(text, span);
  return edges === "line" || wanted.includes(edges);
}

/** The strictest edges that a span has. */
function edgesAround(text: string, [from, to]: Span): Edges {
  const isLineEnd = (at: number, step: number): boolean => {
    while (text[at] === " " || text[at] === "\t") at += step;
    return /^[\r\n]?$/.test(text.charAt(at));
  };
  if (isLineEnd(from - 1, -1) && isLineEnd(to, 1)) return "line";
  return LETTER_OR_DIGIT.test(text.charAt(from - 1) + text.charAt(to)) ? "any" : "word";
}

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash, MULTIPLIER) + text.charCodeAt(at) | 0;
  return hash;
}

/** It keeps 24 bits: few false starts, and too little to give the text away. */
function salted(hash: number, saltHash: number): number {
  return Math.imul(hash ^ saltHash, 0x9e3779b1) >>> 8;
}
