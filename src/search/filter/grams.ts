// A text's filter has a bit for each four bytes in a row that it holds, whatever their case. A pattern whose literals
// ask for a bit that is not set cannot match there.
import type { Arena } from "../../pattern/arena.ts";
import { GRAM_BITS_AT, GRAM_CASE_BITS, GRAM_HASH_MULTIPLIER, GRAM_HASH_SHIFT } from "../../pattern/kernel_layout.ts";
import type { Literal, LiteralSet } from "../../pattern/literals.ts";

const GRAM_BYTES = 4;
const CASE_BIT = GRAM_CASE_BITS & 0xff;
const MIN_WORDS = 2;
const MAX_WORDS = 4096;
/** At least this many; the size is then rounded up to a power of two. */
const BITS_PER_GRAM = 3.5;
const MAX_VARIANTS = 4;
const MAX_LITERAL_SETS = 6;

function powerOfTwoFrom(least: number): number {
  return 2 ** Math.ceil(Math.log2(Math.min(Math.max(least, MIN_WORDS), MAX_WORDS)));
}

/** The filter of some of an arena's text. It is valid until the arena's next use. */
export function filterOf({ words, kernels }: Arena, from: number, to: number): Int32Array {
  const most = powerOfTwoFrom((to - from) * BITS_PER_GRAM / 32);
  const bits = words.subarray(GRAM_BITS_AT / 4, GRAM_BITS_AT / 4 + most).fill(0);
  kernels.markGrams(from, to, most * 32 - 1);
  const load = kernels.countBits(GRAM_BITS_AT, GRAM_BITS_AT + 4 * most) / (most * 32);
  const size = Math.min(most, powerOfTwoFrom(-most * Math.log(1 - load) * BITS_PER_GRAM));
  for (let at = size; at < most; at++) bits[at & (size - 1)] |= bits[at];
  return bits.subarray(0, size);
}

/** Every literal set needs one of its literals, a literal all of its grams, and a gram one of its variants. */
export type Query = number[][][][];

function gramsOf(literal: Literal): number[][] {
  const folded = literal.map((bytes) => [...new Set(bytes.map((byte) => byte | CASE_BIT))]);
  return folded.slice(GRAM_BYTES - 1).flatMap((_, at) => {
    const places = folded.slice(at, at + GRAM_BYTES);
    if (places.reduce((product, { length }) => product * length, 1) > MAX_VARIANTS) return [];
    const variants = places.reduce(
      (heads, bytes, place) => heads.flatMap((head) => bytes.map((byte) => head | (byte << (8 * place)))),
      [0],
    );
    return [variants.map((gram) => Math.imul(gram, GRAM_HASH_MULTIPLIER) >>> GRAM_HASH_SHIFT)];
  });
}

/** Nothing for a pattern with no literal of four bytes. */
export function queryOf(literalSets: LiteralSet[]): Query | undefined {
  const strength = (literalSet: Query[number]): number => Math.min(...literalSet.map(({ length }) => length));
  const query = literalSets.map((literalSet) => literalSet.map(gramsOf)).filter((literalSet) =>
    strength(literalSet) > 0
  );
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
