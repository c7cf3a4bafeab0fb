// A file too large to hold, read a piece at a time.
import { type FileSystem, fill } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { bomAt, contentOf, type Decoding, HEAD_BYTES, PieceDecoder } from "../util/encoding.ts";
import { type Steps, wait } from "../util/steps.ts";
import { withoutCr } from "../util/strings.ts";
import type { Redactor } from "./redactor.ts";
import type { FileHead, LineReader } from "./text_file.ts";

const PIECE_BYTES = 256 * 1024;
const MAX_LINE_LENGTH = 16 << 20;

export interface LargeFileSetup {
  fileSystem: FileSystem;
  /** Its first bytes. */
  start: Uint8Array;
  withoutBom: Decoding;
  redactor: Redactor | undefined;
}

export class LargeFile implements FileHead {
  readonly real: string;
  readonly shown: string;
  readonly head: string;
  /** Only if some of the bytes that were read could not be decoded: how that was tried. */
  failedDecoding: Decoding | undefined;
  readonly #fileSystem: FileSystem;
  readonly #decoding: Decoding;
  readonly #bomLength: number;
  readonly #redactor: Redactor | undefined;

  constructor(
    { real, shown }: { real: string; shown: string },
    { fileSystem, start, withoutBom, redactor }: LargeFileSetup,
  ) {
    const bom = bomAt(start, 0, start.length);
    this.real = real;
    this.shown = shown;
    this.head = contentOf(start.subarray(0, HEAD_BYTES), withoutBom).text;
    this.#fileSystem = fileSystem;
    this.#decoding = bom ?? withoutBom;
    this.#bomLength = bom?.length ?? 0;
    this.#redactor = redactor?.under(this.#decoding);
  }

  /** Gives the reader the lines that it wants. Returns how many the file has, or `Infinity` if it stopped short. */
  *readLines(reader: LineReader): Steps<number> {
    const file = yield* wait(this.#fileSystem.open(...splitPath(this.real)));
    try {
      const bytes = new Uint8Array(PIECE_BYTES);
      fill(file, bytes, 0, this.#bomLength);
      const fatal = !this.failedDecoding;
      const decoder = new PieceDecoder(this.#decoding.encoding, { fatal });
      let line = 1;
      let held = "";
      let isInLine = false;
      while (true) {
        const piece = bytes.subarray(0, fill(file, bytes, 0, bytes.length));
        const isLast = piece.length === 0;
        const text = fatal ? decoder.tryDecode(piece, isLast) : decoder.decode(piece, isLast);
        if (text === undefined) {
          // A decoder cannot go on after a fault. The reader passes over the lines that it has.
          this.failedDecoding = this.#decoding;
          return yield* this.readLines(reader);
        }
        for (let from = 0; from < text.length;) {
          if (reader.wanted === Infinity) return Infinity;
          const end = text.indexOf("\n", from);
          isInLine = end < 0;
          const isWanted = line === reader.wanted;
          if (isWanted && held.length <= MAX_LINE_LENGTH) held += text.slice(from, isInLine ? text.length : end);
          if (isInLine) break;
          if (isWanted) this.#give(reader, held.endsWith("\r") ? held.slice(0, -1) : held);
          held = "";
          line++;
          from = end + 1;
        }
        if (isLast) break;
        yield;
      }
      if (!isInLine) return line - 1;
      if (line === reader.wanted) this.#give(reader, held);
      return line;
    } finally {
      file.close();
    }
  }

  #give(reader: LineReader, text: string): void {
    reader.take(withoutCr(this.#redactor?.mask(reader.wanted, text) ?? text), text.length < MAX_LINE_LENGTH);
  }
}
