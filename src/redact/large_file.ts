// A file too large to hold, read a piece at a time.
import { type FileSystem, fill } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { bomAt } from "../util/encoding.ts";
import { type Steps, wait } from "../util/steps.ts";
import { withoutCr } from "../util/strings.ts";
import type { Redactor } from "./redactor.ts";
import type { LineReader } from "./text_file.ts";

const PIECE_BYTES = 256 * 1024;
const MAX_LINE_LENGTH = 16 << 20;

export class LargeFile {
  readonly #fileSystem: FileSystem;
  readonly #real: string;
  readonly #redactor: Redactor | undefined;

  constructor(fileSystem: FileSystem, real: string, redactor: Redactor | undefined) {
    this.#fileSystem = fileSystem;
    this.#real = real;
    this.#redactor = redactor;
  }

  /** Gives the reader the lines that it wants. Returns how many the file has, or `Infinity` if it stopped short. */
  *readLines(reader: LineReader): Steps<number> {
    const file = yield* wait(this.#fileSystem.open(...splitPath(this.#real)));
    try {
      const bytes = new Uint8Array(PIECE_BYTES);
      let size = fill(file, bytes, 0, bytes.length);
      const decoder = new TextDecoder(bomAt(bytes, 0, size)?.encoding);
      let line = 1;
      let held = "";
      let isInLine = false;
      while (true) {
        const text = decoder.decode(bytes.subarray(0, size), { stream: size > 0 });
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
        if (size === 0) break;
        yield;
        size = fill(file, bytes, 0, bytes.length);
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
