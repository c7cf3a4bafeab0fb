// A prefilter for an alternation of more literals than the kernels of prefilter.ts can tell apart. Each branch gives a
// word that its matches hold. The kernel follows the heads of all words at once, by hashes of four bytes of the text,
// and where a head fits it looks up the hash of the whole word. So its speed hardly depends on their number.
import {
  FIRST_PLACES_AT,
  LAST_PLACES_AT,
  QUAD_CASE_BITS,
  QUAD_PLACES_AT,
  QUAD_STRIDE_AT,
  WORD_CASE_BIT_AT,
  WORD_HASH_MULTIPLIER,
  WORD_HASHES_AT,
  WORD_LENGTHS_AT,
  WORD_TABLES_AT,
  WORD_TABLES_END,
} from "./kernel_layout.ts";
import { type LiteralSet, MAX_LITERALS, requiredLiteralSets } from "./literals.ts";
import { utf8Of } from "./lower.ts";
import { cheapestLiteralSet, literalPrefilter, type Prefilter } from "./prefilter.ts";
import { childrenOf, type Node } from "./syntax/ast.ts";
import { type CharSet, contains, membersOf, PAIRED_CR, sizeOf } from "./syntax/char_set.ts";

export const WORDS_COST_PER_BYTE = 1.5;

const QUAD_BYTES = 4;
const MAX_WORD_BYTES = 32;
const MAX_HEAD_QUADS = 8;
const HASH_SLOTS = 2 ** 15;
/** Fewer are found faster by the kernels of prefilter.ts. */
const MIN_BRANCHES = 9;
const CASE_BIT = 0x20;
/** As in `k`, `K` and the Kelvin sign. */
const MAX_CASES = 3;

/** A character of a word. */
interface Letter {
  bytes: number[];
  isCaseBlind: boolean;
  /** Its cases above ASCII. A match that has one of these is found by that alone. */
  wideCases: number[];
}

/** Every match holds one of the words, or one of the other literals. */
interface WordList {
  words: Letter[][];
  others: LiteralSet;
}

export function wordsPrefilter(root: Node): Prefilter | undefined {
  const longest = requiredBranchLists(root).sort((a, b) => b.length - a.length)[0] ?? [];
  const list = longest.length >= MIN_BRANCHES ? wordListOf(longest) : undefined;
  if (!list || list.words.length === 0 || list.words.length > HASH_SLOTS / 2) return undefined;
  const letters = new Set<Letter>();
  for (const word of list.words) for (const letter of word) letters.add(letter);
  const wideCases = new Set([...letters].flatMap((letter) => letter.wideCases));
  const others = [...list.others, ...[...wideCases].map((char) => utf8Of(char).map((byte) => [byte]))];
  if (others.length > MAX_LITERALS) return undefined;
  const rest = others.length > 0 ? literalPrefilter(others) : undefined;
  const staysOn = list.words.length > MAX_LITERALS;
  return {
    kernel: "findWords",
    tables: tablesOf(list.words, [...letters].some((letter) => letter.isCaseBlind) ? CASE_BIT : 0),
    reach: Math.max(MAX_WORD_BYTES, rest?.reach ?? 0),
    cost: WORDS_COST_PER_BYTE + (rest && !staysOn ? rest.cost : 0),
    rest,
    staysOn,
  };
}

/** The branches of each alternation that takes part in every match. */
function requiredBranchLists(node: Node): Node[][] {
  if (node.kind === "alternate") return [branchesOf(node)];
  return node.kind === "repeat" && node.min === 0 ? [] : childrenOf(node).flatMap(requiredBranchLists);
}

function branchesOf(node: Node): Node[] {
  if (node.kind === "capture") return branchesOf(node.node);
  return node.kind === "alternate" ? node.nodes.flatMap(branchesOf) : [node];
}

function wordListOf(branches: Node[]): WordList | undefined {
  const list: WordList = { words: [], others: [] };
  const letters = new Map<CharSet, Letter | undefined>();
  for (const branch of branches) {
    const word = longestWord(branch, letters);
    if (word) {
      list.words.push(word);
      continue;
    }
    const literalSet = cheapestLiteralSet(requiredLiteralSets(branch, cheapestLiteralSet));
    if (!literalSet || list.others.push(...literalSet) > MAX_LITERALS) return undefined;
  }
  return list;
}

/** The parts that a match passes through one after another, but for those that take no text. */
function addParts(node: Node, parts: Node[]): Node[] {
  if (node.kind === "concat" || node.kind === "capture") {
    for (const child of childrenOf(node)) addParts(child, parts);
  } else if (node.kind !== "look") parts.push(node);
  return parts;
}

function longestWord(branch: Node, letters: Map<CharSet, Letter | undefined>): Letter[] | undefined {
  let best: Letter[] | undefined;
  let bestBytes = QUAD_BYTES - 1;
  let word: Letter[] = [];
  let bytes = 0;
  for (const part of addParts(branch, [])) {
    const set = part.kind === "set" && !part.bytes ? part.set : undefined;
    if (set && !letters.has(set)) letters.set(set, letterOf(set));
    const letter = set && letters.get(set);
    if (!letter) {
      word = [];
      bytes = 0;
      continue;
    }
    word.push(letter);
    bytes += letter.bytes.length;
    if (bytes <= bestBytes) continue;
    best = word;
    bestBytes = bytes;
  }
  return best;
}

function letterOf(set: CharSet): Letter | undefined {
  if (set.length === 0 || sizeOf(set) > MAX_CASES || contains(set, PAIRED_CR)) return undefined;
  const [first, second, ...wideCases] = membersOf(set);
  if (second === undefined) return { bytes: utf8Of(first), isCaseBlind: false, wideCases };
  const isCasePair = second < 0x80 && second === (first | CASE_BIT) && wideCases.every((char) => char >= 0x80);
  return isCasePair ? { bytes: [first], isCaseBlind: true, wideCases } : undefined;
}

function quadHash(bytes: number[], at: number): number {
  const quad = bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
  return Math.imul(quad | QUAD_CASE_BITS, WORD_HASH_MULTIPLIER);
}

function tablesOf(words: Letter[][], caseBit: number): Uint8Array {
  const tables = new Uint8Array(WORD_TABLES_END - WORD_TABLES_AT);
  const places = new Uint16Array(tables.buffer, QUAD_PLACES_AT - WORD_TABLES_AT, 2 ** 15);
  const lengths = new Int32Array(tables.buffer, WORD_LENGTHS_AT - WORD_TABLES_AT, 2 ** 13);
  const hashes = new Int32Array(tables.buffer, WORD_HASHES_AT - WORD_TABLES_AT, HASH_SLOTS);
  tables[WORD_CASE_BIT_AT - WORD_TABLES_AT] = caseBit;
  let stride = 2;
  for (const word of words) {
    const bytes = word.flatMap((letter) => letter.bytes).slice(0, MAX_WORD_BYTES);
    let quads = MAX_HEAD_QUADS;
    while (quads + QUAD_BYTES - 1 > bytes.length) quads /= 2;
    stride = Math.min(stride, quads);
    for (let at = 0; at < quads; at++) places[quadHash(bytes, at) >>> 17] |= 1 << (quads - 1 + at);
    lengths[quadHash(bytes, 0) >>> 19] |= 1 << (bytes.length - 1);
    const hash = bytes.reduce((sum, byte) => Math.imul(sum + (byte | caseBit), WORD_HASH_MULTIPLIER), 0);
    let slot = hash >>> 17;
    while (hashes[slot] !== 0 && hashes[slot] !== (hash | 1)) slot = (slot + 1) % HASH_SLOTS;
    hashes[slot] = hash | 1;
  }
  const view = new DataView(tables.buffer);
  let first = 0;
  let last = 0;
  for (let quads = stride; quads <= MAX_HEAD_QUADS; quads *= 2) {
    first |= (2 ** stride - 1) << (quads - 1);
    last |= (2 ** stride - 1) << (2 * quads - 1 - stride);
  }
  view.setUint8(QUAD_STRIDE_AT - WORD_TABLES_AT, stride);
  view.setUint16(FIRST_PLACES_AT - WORD_TABLES_AT, first, true);
  view.setUint16(LAST_PLACES_AT - WORD_TABLES_AT, last, true);
  return tables;
}
