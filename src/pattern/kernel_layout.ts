// What kernels.wat and the TypeScript around it must agree on. scripts/generate_kernels.ts puts these numbers into the
// .wat, so run `deno task generate` after a change. Each `_AT` is an address in an arena's memory, in bytes.

// The prefilter's tables, which prefilter.ts writes.

/** How many bytes before a candidate its verification starts. */
export const LEAD_AT = 0;
/** How many bytes the verification covers. */
export const LENGTH_AT = 1;
/** For `findPair`, two byte tests of three bytes each: offset, mask, value. */
export const FIRST_TEST_AT = 2;
export const SECOND_TEST_AT = 5;
/** Holds the number 15. As a constant, it would be built anew in each round of a loop. */
export const NIBBLE_MASK_AT = 8;
/** The places in a block where a skip stopped, a bit each. Only the kernels use it. */
export const CANDIDATES_AT = 16;
/** For each of four neighbouring bytes, 16 bucket masks by low nibble and 16 by high nibble. */
export const NIBBLES_AT = 32;
/** For each verified byte, 256 bucket masks. */
export const ACCEPTS_AT = 256;

// The copy of a DFA, which lanes.ts writes. Each item is a word of four bytes.

/** For each of four lanes, the address of its row. */
export const LANE_ROWS_AT = 16_384;
/** For each byte, the offset of its column in a row. */
export const LANE_COLUMNS_AT = LANE_ROWS_AT + 4 * 4;
/** Rows of cells, up to the text: the address of the next row, or 0. */
export const LANE_CELLS_AT = LANE_COLUMNS_AT + 256 * 4;

/** The 128 KiB that `markGrams` sets for grams.ts. They overwrite the cells, so no matcher may be using the arena. */
export const GRAM_BITS_AT = LANE_CELLS_AT;

/** A gram's hash is the sum of its first four bytes and its last four, each folded and multiplied, then shifted. */
export const GRAM_CASE_BITS = 0x20202020;
export const GRAM_HEAD_MULTIPLIER = 0x9e3779b1;
export const GRAM_TAIL_MULTIPLIER = 0x85ebca6b;
export const GRAM_HASH_SHIFT = 15;

export const PAGE_BYTES = 65_536;
/** Where text starts in an arena; the tables lie before it. */
export const TEXT_START = 4 * PAGE_BYTES;
export const INITIAL_PAGES = TEXT_START / PAGE_BYTES + 1;
/** Loops read up to this far past either end of their range, so the arena leaves that room. */
export const PADDING_BYTES = 128;
