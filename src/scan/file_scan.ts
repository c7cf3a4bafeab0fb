import type { Content } from "./line_buffer.ts";
import type { Hit } from "./text_rows.ts";
import type { Redactor } from "../redact/redactor.ts";

/** What a raw search tells besides its lines. */
export interface RawFacts {
  /** Single matches, where they were asked for. */
  matches: number;
  /** How far the file was searched. */
  bytes: number;
  /** Where a NUL was met. */
  nulAt?: number;
}

/** One file's search: what is wanted of it, and what came of it. */
export interface FileScan {
  /** A named file is searched even if it is binary. */
  readonly named: boolean;
  readonly redactor: Redactor | undefined;
  /** Matches past `maxHits` are only counted, and counting ends at `maxCount`. */
  readonly maxHits: number;
  readonly maxCount: number;
  /** A matching file of up to this size is kept, in `content`, before its first hit is given. */
  readonly keepBytes?: number;
  content?: Content;
  emit(hit: Hit): void;
  raw?: RawFacts;
  count: number;
  binary: boolean;
  /** A line over the limit ended the search. */
  partial: boolean;
  /** Why it was not searched. */
  skipped: string | undefined;
}
