// Chooses which of a few literals to search for, and writes the tables that the kernels in kernels.wat read. One
// literal, or several that share bytes, can be found by the two rarest of those bytes. Others are found by tables of
// nibbles, which is the Teddy algorithm.
import {
  ACCEPTS_AT,
  FIRST_TEST_AT,
  LEAD_AT,
  LENGTH_AT,
  NIBBLE_MASK_AT,
  NIBBLES_AT,
  SECOND_TEST_AT,
  TEST_VECTORS_AT,
} from "./kernel_layout.ts";
import type { Literal, LiteralSet } from "./literals.ts";

/** How often each of the bytes from space to `~` occurs in 10,000 of source code (C, JavaScript, Python, prose). */
// deno-fmt-ignore
const PRINTABLE_COUNTS = [
  2196, 6, 89, 36, 3, 4, 11, 35, 97, 97, 53, 9, 120, 53, 90, 44, 129, 53, 42, 25, 22, 16, 17, 11, 18, 10, 47, 47, 6, 68,
  28, 3, 3, 77, 28, 76, 57, 93, 46, 28, 21, 73, 2, 15, 56, 53, 54, 48, 58, 5, 70, 80, 82, 29, 19, 13, 15, 9, 4, 19, 7,
  19, 1, 344, 13, 292, 66, 189, 194, 559, 145, 87, 101, 322, 9, 39, 188, 117, 297, 258, 150, 15, 318, 313, 407, 139, 56,
  40, 68, 54, 9, 29, 8, 29, 1,
];
const CONTROL_COUNTS: Record<number, number> = { 9: 140, 10: 288, 13: 30 };

// Costs in rough CPU cycles.
const PAIR_COST_PER_BYTE = 0.2;
const LOW_NIBBLE_COST_PER_BYTE = 0.4;
const NIBBLE_COST_PER_BYTE = 0.9;
const VERIFY_COST = 60;
export const CONFIRM_COST = 400;
/** A file that holds a literal is searched in full, not skimmed. Past these odds, most files do. */
const FILE_COST = 10_000;
const ODDS_IN_EVERY_FILE = 1e-4;
/** Letters of words go together, so a literal is far more common than its bytes' odds multiplied. */
export const CLUSTERING = 0.7;

/** Literals share this many buckets, one for each bit of a mask. */
const BUCKETS = 8;
/** How many neighbouring bytes have tables of nibbles. */
const WINDOW = 4;

type LiteralKernel = "findPair" | "findNibbles" | "findLowNibbles";

/** A search for something that every match holds. */
export interface Prefilter {
  kernel: LiteralKernel | "findRun" | "findWords";
  tables: Uint8Array;
  /** The most bytes in a row that it, or `rest`, must see to find something. */
  reach: number;
  /** In cycles for each byte of text. */
  cost: number;
  /** Finds the matches that the kernel does not. */
  rest?: Prefilter;
  /** The pattern's DFA is too large for lanes, so this stays on however many false positives it has. */
  staysOn?: boolean;
}

function oddsOfByte(byte: number): number {
  return (PRINTABLE_COUNTS[byte - 0x20] ?? CONTROL_COUNTS[byte] ?? 0.5) / 10_000;
}

export function oddsOf(bytes: number[]): number {
  return bytes.reduce((sum, byte) => sum + oddsOfByte(byte), 0);
}

function jointOdds(odds: number[]): number {
  return odds.reduce((product, each, at) => product * each ** (at === 0 ? 1 : CLUSTERING), 1);
}

/** The test `(byte | mask) === value` at one place of a literal. It passes all of that place's bytes. */
interface ByteTest {
  at: number;
  mask: number;
  value: number;
  odds: number;
}

function byteTestFor(bytes: number[], at: number): ByteTest {
  const mask = bytes.reduce((differing, byte) => differing | (byte ^ bytes[0]), 0);
  let odds = oddsOfByte(bytes[0] & ~mask);
  for (let part = mask; part > 0; part = (part - 1) & mask) odds += oddsOfByte((bytes[0] & ~mask) | part);
  return { at, mask, value: bytes[0] | mask, odds };
}

/** The tests for the offsets at which all the literals accept the same bytes, such as those of a common prefix. */
function sharedTests([first, ...others]: LiteralSet): ByteTest[] {
  return first.map(byteTestFor).filter(({ at }) => others.every((other) => other[at]?.join() === first[at].join()));
}

function rarestPair(tests: ByteTest[]): [ByteTest, ByteTest] {
  const [first, ...others] = tests.toSorted((a, b) => a.odds - b.odds);
  // A neighbour, or the same byte again, says less than its odds suggest.
  const penalized = (test: ByteTest): number =>
    test.odds * (Math.abs(test.at - first.at) === 1 ? 3 : 1) * (test.value === first.value ? 3 : 1);
  return [first, others.sort((a, b) => penalized(a) - penalized(b))[0] ?? first];
}

const ODDS_OF_LOW_NIBBLE = Array.from(
  { length: 16 },
  (_, low) => oddsOf(Array.from({ length: 16 }, (_, high) => high << 4 | low)),
);

/** The part of a literal at which a kernel of nibbles would stop least often. */
function rarestWindow(literal: Literal, kernel: LiteralKernel): { at: number; odds: number } {
  const byLow = kernel === "findLowNibbles";
  const width = byLow ? WINDOW : WINDOW - 1;
  const odds = literal.map((bytes) =>
    byLow
      ? [...new Set(bytes.map((byte) => byte & 15))].reduce((sum, low) => sum + ODDS_OF_LOW_NIBBLE[low], 0)
      : oddsOf(bytes)
  );
  let best = { at: 0, odds: Infinity };
  for (let at = 0; at === 0 || at + width <= literal.length; at++) {
    const together = jointOdds(odds.slice(at, at + width));
    if (together < best.odds) best = { at, odds: together };
  }
  return best;
}

/** Cheapest first. */
const NIBBLE_KERNELS = [
  { kernel: "findLowNibbles", perByte: LOW_NIBBLE_COST_PER_BYTE },
  { kernel: "findNibbles", perByte: NIBBLE_COST_PER_BYTE },
] as const;

function estimate(literalSet: LiteralSet): { kernel: LiteralKernel; cost: number; odds: number } {
  const crowding = Math.max(1, literalSet.length / BUCKETS) ** 2;
  const sum = (odds: (literal: Literal) => number): number =>
    literalSet.reduce((total, literal) => total + odds(literal), 0);
  const costs = new Map<LiteralKernel, number>();
  const tests = literalSet.length > 0 && literalSet.length <= BUCKETS ? sharedTests(literalSet) : [];
  if (tests.length > 0) {
    const [first, second] = rarestPair(tests);
    costs.set("findPair", PAIR_COST_PER_BYTE + first.odds * (first === second ? 1 : second.odds) * VERIFY_COST);
  }
  for (const { kernel, perByte } of NIBBLE_KERNELS) {
    if (Math.min(...costs.values()) < perByte) break;
    costs.set(kernel, perByte + sum((literal) => rarestWindow(literal, kernel).odds) * crowding * VERIFY_COST);
  }
  const [kernel, cost] = [...costs].reduce((a, b) => b[1] < a[1] ? b : a);
  const odds = sum((literal) => jointOdds(literal.map(oddsOf)));
  return { kernel, cost: cost + odds * CONFIRM_COST, odds };
}

export function cheapestLiteralSet(literalSets: LiteralSet[]): LiteralSet | undefined {
  const costs = literalSets.map(estimate).map(({ cost, odds }) =>
    cost + Math.min(odds, ODDS_IN_EVERY_FILE) * FILE_COST
  );
  return literalSets[costs.indexOf(costs.reduce((a, b) => Math.min(a, b), Infinity))];
}

export function literalPrefilter(literalSet: LiteralSet): Prefilter {
  const { kernel, cost } = estimate(literalSet);

  // Literals are lined up on the place where the kernel stops; `lead` bytes of the longest lie before it.
  const anchors = literalSet.map((literal) => kernel === "findPair" ? 0 : rarestWindow(literal, kernel).at);
  const lead = Math.max(0, ...anchors);
  const length = lead + Math.max(WINDOW, ...literalSet.map((literal, place) => literal.length - anchors[place]));
  const tables = new Uint8Array(ACCEPTS_AT + length * 256);
  tables[LEAD_AT] = lead;
  tables[LENGTH_AT] = length;
  tables[NIBBLE_MASK_AT] = 15;
  if (kernel === "findPair") {
    const [first, second] = rarestPair(sharedTests(literalSet));
    tables.set([first.at, first.mask], FIRST_TEST_AT);
    tables.set([second.at, second.mask], SECOND_TEST_AT);
    for (const [at, byte] of [first.mask, first.value, second.mask, second.value].entries()) {
      tables.fill(byte, TEST_VECTORS_AT + 16 * at, TEST_VECTORS_AT + 16 * (at + 1));
    }
  }
  literalSet.forEach((literal, place) => {
    const bucket = 1 << Math.floor(place * BUCKETS / Math.max(literalSet.length, BUCKETS));
    for (let at = 0; at < length; at++) {
      const bytes: number[] | undefined = literal[at - lead + anchors[place]];
      const inWindow = at >= lead && at < lead + WINDOW;
      const nibbles = NIBBLES_AT + (at - lead) * 32;
      for (let index = 0; index < (bytes?.length ?? 256); index++) {
        const byte = bytes?.[index] ?? index;
        tables[ACCEPTS_AT + at * 256 + byte] |= bucket;
        if (!inWindow) continue;
        tables[nibbles + (byte & 15)] |= bucket;
        tables[nibbles + 16 + (byte >> 4)] |= bucket;
      }
    }
  });
  return { kernel, tables, reach: length, cost };
}
