// What a scan makes of a match.
import type { Spans } from "../pattern/spans.ts";

/** A line shown beside a match. */
export interface ContextLine {
  /** Its number, from 1. */
  line: number;
  /** Its text, clipped to 400 characters. */
  text: string;
}

/** A match, without its file. */
export interface Hit {
  /** The number of its first line, from 1. */
  line: number;
  /** Where in that line the first match starts, in characters from 1. */
  column: number;
  /** The line, clipped to 400 characters and `…`. A match of several lines has each, joined by `\n`. */
  text: string;
  /** `text` is not whole. */
  truncated?: true;
  /** The column at which `text` starts, after its leading `…`, where the window moved to hold the match. */
  text_column?: number;
  /** The last line of a match of several lines. */
  end_line?: number;
  /** The context shown before it. */
  before?: ContextLine[];
  /** The context shown after it. */
  after?: ContextLine[];
}

/** A hit in `bytes` rows. Its `text` and its context are byte strings, with their line ends. */
export interface ByteHit extends Hit {
  /** The start and end of each match in `text`. */
  spans: Spans;
  /** Where `text` starts in the file. */
  offset: number;
  /** Whether the hit's first line has redacted text. */
  isRedacted?: boolean;
}

export type ScannedHit = Hit | ByteHit;
