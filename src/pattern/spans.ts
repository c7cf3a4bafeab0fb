// The places of the matches in a line, of which there may be millions.

/** The start and end of each match, one after another. */
export type Spans = number[] | Int32Array;

/** Past this many numbers a plain array wastes too much: eight bytes each, and a copy whenever it grows. */
const MAX_PLAIN_LENGTH = 4096;

class PackedSpans extends Int32Array {
  /** So that it crosses threads as a plain array does. */
  toJSON(): number[] {
    return Array.from(this);
  }
}

export class SpanList {
  #length = 0;
  #numbers: Spans = [];

  add(start: number, end: number): void {
    const length = this.#length;
    if (length >= MAX_PLAIN_LENGTH && length === this.#numbers.length) {
      const grown = new PackedSpans(2 * length);
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    this.#numbers[length] = start;
    this.#numbers[length + 1] = end;
    this.#length += 2;
  }

  /** The list's own numbers, which the caller may change in place. */
  take(): Spans {
    const numbers = this.#numbers;
    return Array.isArray(numbers) ? numbers : numbers.subarray(0, this.#length);
  }
}

export function* pairsOf(spans: Spans): Generator<[start: number, end: number], void> {
  for (let at = 0; at < spans.length; at += 2) yield [spans[at], spans[at + 1]];
}
