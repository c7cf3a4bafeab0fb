// Streams a file into an arena as UTF-8, a run of whole lines at a time.
import { fill, type OpenFile } from "../fs/file_system.ts";
import { type Arena, TEXT_START } from "../pattern/arena.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import {
  bomAt,
  BY_DEFAULT,
  type Content,
  contentAfterBom,
  type Decoding,
  isAsIs,
  LONGEST_BOM,
  PieceDecoder,
} from "../util/encoding.ts";
import type { Steps } from "../util/steps.ts";

export const MAX_LINE_BYTES = 16 << 20;
export const MAX_MULTILINE_BYTES = 64 << 20;

const TRANSCODED_BYTES = 64 * 1024;

// On AMD's Zen 3 and later, the kernel copies five times more slowly to a place that lies a few bytes further into its
// page than the source does. A read after a short unfinished line goes to such a place, so it makes a detour.
const SYSTEM_PAGE_BYTES = 4096;
const SLOW_SKEW_BYTES = 32;
const DETOUR_BYTES = SYSTEM_PAGE_BYTES / 2;

/** The rest of a file, of which `head` has been read, as UTF-8. With `ended`, that is all of it. */
function transcoded(file: OpenFile, encoding: string, head: Uint8Array, ended: boolean): OpenFile {
  const decoder = new PieceDecoder(encoding);
  const piece = new Uint8Array(ended ? 0 : TRANSCODED_BYTES);
  let ready = encodeUtf8(decoder.decode(head, ended));
  return {
    read(bytes, at, length) {
      while (ready.length === 0 && !ended) {
        const got = file.read(piece, 0, piece.length);
        ended = got === 0;
        ready = encodeUtf8(decoder.decode(piece.subarray(0, got), ended));
      }
      const part = ready.subarray(0, length);
      bytes.set(part, at);
      ready = ready.subarray(part.length);
      return part.length;
    },
    size: () => file.size(),
    close: () => file.close(),
    isLive: file.isLive,
  };
}

export class LineBuffer {
  /** The whole buffered lines lie from `TEXT_START` to `end`, and the start of the next one from there to `filled`. */
  end = TEXT_START;
  filled = TEXT_START;
  /** The file has been read to its end. */
  exhausted = false;
  /** How many bytes of text came before those at hand. */
  offset = 0;
  /** Of the buffered lines, those before this one are known not to match. */
  firstCandidate = TEXT_START;
  readonly arena: Arena;
  readonly decoding: Decoding;
  readonly #chunkBytes: number;
  #file: OpenFile;

  /** Reads the first chunk, without its BOM. */
  constructor(file: OpenFile, arena: Arena, chunkBytes: number, withoutBom: Decoding = BY_DEFAULT) {
    this.#file = file;
    this.arena = arena;
    this.#chunkBytes = chunkBytes;
    this.#read(Math.max(chunkBytes, LONGEST_BOM));
    const bom = withoutBom.keepsBom ? undefined : bomAt(arena.bytes, TEXT_START, this.filled);
    this.decoding = bom ?? withoutBom;
    if (bom) this.#drop(bom.length);
    if (isAsIs(this.decoding)) return;
    const head = arena.bytes.subarray(TEXT_START, this.filled);
    this.#file = transcoded(file, this.decoding.encoding, head, this.exhausted);
    this.filled = TEXT_START;
    this.#read(chunkBytes);
  }

  /** Reads on until this many bytes are in, or the file ends. */
  readAtLeast(length: number): void {
    if (!this.exhausted && this.filled - TEXT_START < length) this.#read(TEXT_START + length - this.filled);
  }

  /** The file, if all of it is at hand and it has `maxBytes` at most. */
  content(maxBytes: number): Content | undefined {
    const size = this.#file.size();
    if (!this.exhausted || this.offset > 0 || size > maxBytes) return undefined;
    return contentAfterBom(this.arena.bytes.subarray(TEXT_START, this.filled), this.decoding, size);
  }

  /** Reads until whole lines are at hand: with `all`, every one. Returns false at a line over the limit. */
  *nextLines(all: boolean): Steps<boolean> {
    let from = TEXT_START;
    while ((all && !this.exhausted) || !this.#takeLines(from)) {
      if (all ? this.filled > 2 * MAX_MULTILINE_BYTES : this.#startsOverlong) return false;
      if (this.filled - TEXT_START >= this.#chunkBytes) yield;
      from = this.filled;
      this.#read(this.#chunkBytes);
    }
    return all || !this.#startsOverlong;
  }

  /** Takes all whole lines that are in; false if there is none yet. Only bytes from `from` on can hold an LF. */
  #takeLines(from: number): boolean {
    const end = this.exhausted ? this.filled : this.arena.kernels.lineStart(from, this.filled);
    if (!this.exhausted && end <= from) return false;
    this.end = end;
    return true;
  }

  /** Whether the first line is, or is going to be, over the limit. No later one can be: a chunk is far shorter. */
  get #startsOverlong(): boolean {
    const limit = TEXT_START + MAX_LINE_BYTES;
    return this.filled > limit && this.arena.lineEnd(TEXT_START, limit + 1) > limit;
  }

  dropLines(): void {
    this.offset += this.end - TEXT_START;
    this.#drop(this.end - TEXT_START);
    this.end = this.firstCandidate = TEXT_START;
  }

  #drop(length: number): void {
    this.arena.bytes.copyWithin(TEXT_START, TEXT_START + length, this.filled);
    this.filled -= length;
  }

  #read(length: number): void {
    const isSkewed = this.offset % SYSTEM_PAGE_BYTES > SYSTEM_PAGE_BYTES - SLOW_SKEW_BYTES;
    const at = this.filled + (isSkewed ? DETOUR_BYTES : 0);
    this.arena.reserve(at + length);
    const file = this.#file;
    const { bytes } = this.arena;
    const got = file.isLive ? file.read(bytes, at, length) : fill(file, bytes, at, length);
    if (isSkewed) bytes.copyWithin(this.filled, at, at + got);
    this.filled += got;
    this.exhausted = file.isLive ? got === 0 : got < length;
  }
}
