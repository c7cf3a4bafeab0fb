// What `replace` needs of either kind of pattern, and how the new text is put together.
import type { Redactor } from "../../redact/redactor.ts";
import { concatBytes } from "../../util/bytes.ts";
import type { Steps } from "../../util/steps.ts";
import type { Reason } from "./left_matches.ts";

export type Span = [from: number, to: number];

export interface Source {
  path: string;
  /** The whole file, and its text after any BOM. Spans count bytes of the latter. */
  content: Uint8Array;
  bytes: Uint8Array;
}

export interface Found {
  /** In order, and apart from each other. */
  spans: Span[];
  /** What replaces a match. Matches must be asked about in order. */
  piecesOf(span: Span): Uint8Array[];
  /** The matches that cannot be replaced. */
  left?: { line: number; reason: Reason }[];
}

export interface Substitution {
  /** A match may be part of a character. */
  readonly matchesBytes: boolean;
  /** Finds no match that touches redacted text. */
  findIn(source: Source, redactor: Redactor | undefined): Steps<Found>;
}

/** The new text, and where each replacement is in it. Returns undefined if it would be over `maxBytes`. */
export function substitute(
  bytes: Uint8Array,
  { spans, piecesOf }: Found,
  maxBytes: number,
): { after: Uint8Array; newSpans: Span[] } | undefined {
  const pieces: Uint8Array[] = [];
  const newSpans: Span[] = [];
  let [done, size] = [0, bytes.length];
  for (const [from, to] of spans) {
    pieces.push(bytes.subarray(done, from));
    const newFrom = size - (bytes.length - from);
    size -= to - from;
    for (const piece of piecesOf([from, to])) {
      pieces.push(piece);
      size += piece.length;
    }
    const newTo = size - (bytes.length - to);
    if (newTo > maxBytes) return undefined;
    newSpans.push([newFrom, newTo]);
    done = to;
  }
  pieces.push(bytes.subarray(done));
  return size > maxBytes ? undefined : { after: concatBytes(pieces), newSpans };
}
