// What kernels.wat and the TypeScript around it must agree on. scripts/generate_kernels.ts puts these numbers into the
// .wat, so run `deno task generate` after a change. Each `_AT` is an address in an arena's memory, in bytes.

// The prefilter's tables, which prefilter.ts writes.

/** How many bytes before a candidate its verification starts. */
export const LEAD_AT = 0;
/** How many bytes the verification covers. */
export const LENGTH_AT = 1;
/** For `findPair`, two byte tests of two bytes each: offset and mask. */
export const FIRST_TEST_AT = 2;
export const SECOND_TEST_AT = 4;
/** Holds the number 15. As a constant, it would be built anew in each round of a loop. */
export const NIBBLE_MASK_AT = 8;
/** The places in a block where a skip stopped, a bit each. Only the kernels use it. */
export const CANDIDATES_AT = 16;
/** For each of four neighbouring bytes, 16 bucket masks by low nibble and 16 by high nibble. */
export const NIBBLES_AT = 32;
/** The mask and the value of the first byte test, and those of the second, each 16 times. */
export const TEST_VECTORS_AT = 192;
/** For each verified byte, 256 bucket masks. */
export const ACCEPTS_AT = 256;

// The tables of `findRun`, which runs.ts writes in place of those.

/** A word: how many bytes in a row are needed. */
export const RUN_LENGTH_AT = 0;
/** 0x80 if the bytes above ASCII belong to the run. */
export const RUN_HIGH_AT = 4;
/** Six shifts, a byte each, that add up to one less than the length, or to 63. */
export const RUN_SHIFTS_AT = 9;
/** By low nibble, a bit for each high nibble of the run's ASCII bytes; then, by high nibble, that bit. */
export const RUN_NIBBLES_AT = 32;

// The copy of a DFA, which lanes.ts writes. Each item is a word of four bytes.

/** For each of four lanes, the address of its row. */
export const LANE_ROWS_AT = 16_384;
/** For each byte, the offset of its column in a row. */
export const LANE_COLUMNS_AT = LANE_ROWS_AT + 4 * 4;
/** The row of a lane that the kernel cannot take further. Its cells all lead back to it. */
export const LANE_STOP_AT = LANE_COLUMNS_AT + 256 * 4;
/** Rows of cells, up to `LANE_CELLS_END`: the address of the next row. */
export const LANE_CELLS_AT = LANE_STOP_AT + 1024 * 4;
export const LANE_CELLS_END = 262_144;

/** The 128 KiB that `markGrams` sets for grams.ts. They overwrite the cells, so no matcher may be using the arena. */
export const GRAM_BITS_AT = LANE_CELLS_AT;

/** A gram's hash is the sum of its first four bytes and its last four, each folded and multiplied, then shifted. */
export const GRAM_CASE_BITS = 0x20202020;
export const GRAM_HEAD_MULTIPLIER = 0x9e3779b1;
export const GRAM_TAIL_MULTIPLIER = 0x85ebca6b;
export const GRAM_HASH_SHIFT = 15;

// The tables of `findWords`, which word_list.ts writes. A quad is four bytes in a row.

export const WORD_TABLES_AT = LANE_CELLS_END;
/**
 * By the top 15 bits of a quad's hash, 16 bits: the places that the quad has in the heads of words. A head has 1, 2, 4
 * or 8 quads, and the places of one with n are the n bits from bit n - 1 on.
 */
export const QUAD_PLACES_AT = WORD_TABLES_AT;
/** By the top 13 bits of a quad's hash, 32 bits: bit n says that a word of n + 1 bytes starts with it. */
export const WORD_LENGTHS_AT = QUAD_PLACES_AT + 2 * 2 ** 15;
/** By the top 15 bits of a word's hash, or in the next free slot of 32 bits: that hash, made odd. */
export const WORD_HASHES_AT = WORD_LENGTHS_AT + 4 * 2 ** 13;
/** A byte of bits that are set in each byte of a word before it is hashed. */
export const WORD_CASE_BIT_AT = WORD_HASHES_AT + 4 * 2 ** 15;
/** A byte: the kernel reads every quad, or every second. */
export const QUAD_STRIDE_AT = WORD_CASE_BIT_AT + 1;
/** 16 bits each: the places in heads at which it may first meet a word, and last. */
export const FIRST_PLACES_AT = WORD_CASE_BIT_AT + 2;
export const LAST_PLACES_AT = WORD_CASE_BIT_AT + 4;
export const WORD_TABLES_END = LAST_PLACES_AT + 2;
export const QUAD_CASE_BITS = 0x20202020;
export const WORD_HASH_MULTIPLIER = 0x2c1b3c6d;

// What `markParts` reads and writes, for part_starts.ts.

/** For each of three neighbouring bytes, 16 bucket masks by low nibble and 16 by high nibble. */
export const PART_NIBBLES_AT = WORD_TABLES_AT + 225 * 1024;
/** A word: the start of the line that the kernel has reached. */
export const PART_LINE_AT = PART_NIBBLES_AT + 3 * 32;
/** For each place that is found, a word with it and one with the start of its line. */
export const PARTS_AT = PART_LINE_AT + 32;
/** The most text for one call, so that all its places fit before `CARRIED_AT`. */
export const PART_STEP_BYTES = 3072;

export const PAGE_BYTES = 65_536;
/** Where text starts in an arena; the tables lie before it. */
export const TEXT_START = 8 * PAGE_BYTES;
export const INITIAL_PAGES = TEXT_START / PAGE_BYTES + 1;
/** From here to `TEXT_START`, sieve.ts keeps the end of one chunk while it searches the next. */
export const CARRIED_AT = TEXT_START - 1024;
/** Loops read up to this far past either end of their range, so the arena leaves that room. */
export const PADDING_BYTES = 256;
