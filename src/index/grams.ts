// A text's filter is a Bloom filter, with one hash, of its case-folded 5-grams (each five bytes in a row). A pattern
// whose literals need a bit that is not set cannot match that text. In the same memory, 5-grams give a third of the
// false positives of 4-grams.
import type { Arena } from "../pattern/arena.ts";
import {
  GRAM_BITS_AT,
  GRAM_CASE_BITS,
  GRAM_HASH_SHIFT,
  GRAM_HEAD_MULTIPLIER,
  GRAM_TAIL_MULTIPLIER,
} from "../pattern/kernel_layout.ts";
import type { Literal, LiteralSet } from "../pattern/literals.ts";

const GRAM_BYTES = 5;
const CASE_BIT = GRAM_CASE_BITS & 0xff;
const MIN_WORDS = 2;
const MAX_WORDS = 4096;
/** A filter's minimum bits, before rounding up to a power of two. Long texts get more: a miss costs more. */
const BITS_PER = { gram: 2.45, byte: 0.08 };
/** A filter's size before its grams are counted. Few texts have a distinct gram for every third byte. */
const FIRST_BITS = { perByte: 0.6, more: 2000 };
/** Grams with a control byte, or a space anywhere but in the middle, are not indexed. That is half of them. */
const LEAST_BYTES = [0x21, 0x21, 0x20, 0x21, 0x21];
const MAX_VARIANTS = 4;
const MAX_LITERAL_SETS = 6;

function powerOfTwoFrom(least: number): number {
  return 2 ** Math.ceil(Math.log2(Math.min(Math.max(least, MIN_WORDS), MAX_WORDS)));
}

/** The filter of a range of the arena's text. The result is valid until the arena's next use. */
export function filterOf({ words, kernels }: Arena, from: number, to: number): Int32Array {
  const most = powerOfTwoFrom(((to - from) * FIRST_BITS.perByte + FIRST_BITS.more) / 32);
  const bits = words.subarray(GRAM_BITS_AT / 4, GRAM_BITS_AT / 4 + most);
  kernels.markGrams(from, to, most * 32 - 1);
  const load = kernels.packGrams(most * 32) / (most * 32);
  const grams = -most * 32 * Math.log(1 - load);
  const size = Math.min(most, powerOfTwoFrom((grams * BITS_PER.gram + (to - from) * BITS_PER.byte) / 32));
  for (let at = size; at < most; at++) bits[at & (size - 1)] |= bits[at];
  return bits.subarray(0, size);
}

/** Every literal set needs one of its literals, a literal all of its grams, and a gram one of its variants. */
export type Query = number[][][][];

function gramsOf(literal: Literal): number[][] {
  return literal.slice(GRAM_BYTES - 1).flatMap((_, at) => {
    const own = literal.slice(at, at + GRAM_BYTES);
    if (own.some((bytes, place) => bytes.some((byte) => byte < LEAST_BYTES[place]))) return [];
    const places = own.map((bytes) => [...new Set(bytes.map((byte) => byte | CASE_BIT))]);
    if (places.reduce((product, { length }) => product * length, 1) > MAX_VARIANTS) return [];
    const variants = places.reduce<number[][]>(
      (starts, bytes) => starts.flatMap((start) => bytes.map((byte) => [...start, byte])),
      [[]],
    );
    return [variants.map(hashOf)];
  });
}

function hashOf([first, b, c, d, last]: number[]): number {
  const middle = b | c << 8 | d << 16;
  const [head, tail] = [first | middle << 8, middle | last << 24];
  return (Math.imul(head, GRAM_HEAD_MULTIPLIER) + Math.imul(tail, GRAM_TAIL_MULTIPLIER)) >>> GRAM_HASH_SHIFT;
}

/** Returns undefined for a pattern with no literal of five bytes. */
export function queryOf(literalSets: LiteralSet[]): Query | undefined {
  const strength = (literalSet: Query[number]): number => Math.min(...literalSet.map(({ length }) => length));
  const query = literalSets.map((literals) => literals.map(gramsOf)).filter((literals) => strength(literals) > 0);
  return query.length > 0 ? query.sort((a, b) => strength(b) - strength(a)).slice(0, MAX_LITERAL_SETS) : undefined;
}

/** Whether the filter of `size` words at `at` lets the query through. */
export function passes(query: Query, words: Int32Array, at: number, size: number): boolean {
  for (let literalSet = 0; literalSet < query.length; literalSet++) {
    const literals = query[literalSet];
    let literal = 0;
    while (literal < literals.length && !holdsAll(literals[literal], words, at, size)) literal++;
    if (literal === literals.length) return false;
  }
  return true;
}

function holdsAll(grams: number[][], words: Int32Array, at: number, size: number): boolean {
  for (let gram = 0; gram < grams.length; gram++) {
    const bits = grams[gram];
    let found = 0;
    for (let each = 0; each < bits.length; each++) {
      const bit = bits[each];
      const word = words[at + ((bit >> 5) & (size - 1))];
      found |= (word >>> bit) & 1;
    }
    if (found === 0) return false;
  }
  return true;
}
