// Finds where the parts of names may start with one of some words, as `up` does in `wake_up` and `wakeUp`. For short
// words that is far fewer places than a matcher would stop at, and it needs no pass over each line.
import type { Arena } from "./arena.ts";
import type { Literal } from "./literals.ts";
import { PART_LINE_AT, PART_NIBBLES_AT, PART_STEP_BYTES, PARTS_AT } from "./kernel_layout.ts";

const BUCKETS = 8;
const TESTED_BYTES = 3;
const [SMALL_A, SMALL_Z, TO_SMALL] = [0x61, 0x7a, 0x20];

export interface PartVisitor {
  visitPart(bytes: Uint8Array, lineStart: number, at: number, end: number): void;
}

export interface Word {
  /** A small ASCII letter stands for its capital too. */
  bytes: Uint8Array;
  /** No small letter follows it, but for the `s` of a plural. */
  isWhole: boolean;
}

const ALL_BYTES = [...Array(256).keys()];

/** What may follow a whole word, in two sets, each of which its nibbles describe well. */
const ENDINGS = [ALL_BYTES.filter((byte) => byte >> 5 !== 3), Array.from("`s{|}~\x7f", (char) => char.charCodeAt(0))];

/** The bytes allowed at each of a word's first places. A short whole word has one head for each set of `ENDINGS`. */
function headsOf({ bytes, isWhole }: Word): Literal[] {
  const head = Array.from(
    bytes.subarray(0, TESTED_BYTES),
    (byte) => byte >= SMALL_A && byte <= SMALL_Z ? [byte, byte - TO_SMALL] : [byte],
  );
  const endsInLetter = head.length < TESTED_BYTES && head[head.length - 1].length > 1;
  return isWhole && endsInLetter ? ENDINGS.map((ending) => [...head, ending]) : [head];
}

export class PartStarts {
  readonly #tables = new Uint8Array(32 * TESTED_BYTES);

  constructor(words: Word[]) {
    // Heads that are alike share a bucket, which then lets little else pass.
    const keyOf = (head: Literal): number =>
      head[head.length - 1].length * 0x10000 + head[0][0] * 0x100 + (head[1]?.[0] ?? 0);
    const heads = words.flatMap(headsOf).sort((a, b) => keyOf(a) - keyOf(b));
    for (const [place, head] of heads.entries()) {
      const bucket = 1 << Math.floor(place * BUCKETS / Math.max(heads.length, BUCKETS));
      for (let at = 0; at < TESTED_BYTES; at++) {
        for (const byte of head[at] ?? ALL_BYTES) {
          this.#tables[32 * at + (byte & 15)] |= bucket;
          this.#tables[32 * at + 16 + (byte >> 4)] |= bucket;
        }
      }
    }
  }

  /** Visits the places in order, and some others too. `from` must start a line. */
  find({ bytes, words, kernels }: Arena, { from, to }: { from: number; to: number }, visitor: PartVisitor): void {
    bytes.set(this.#tables, PART_NIBBLES_AT);
    words[PART_LINE_AT / 4] = from;
    // The kernel would judge the first place by the byte before it, which is no text.
    if (from < to) visitor.visitPart(bytes, from, from, to);
    // It would also judge a word at the end of a file by the bytes after that.
    const after = bytes[to];
    bytes[to] = 0;
    for (let at = from; at < to; at += PART_STEP_BYTES) {
      const end = PARTS_AT / 4 + 2 * kernels.markParts(at, Math.min(to, at + PART_STEP_BYTES));
      for (let word = PARTS_AT / 4; word < end; word += 2) visitor.visitPart(bytes, words[word + 1], words[word], to);
    }
    bytes[to] = after;
  }
}
