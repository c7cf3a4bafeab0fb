// A prefilter for counted repeats. A match of `\w{30}` holds 30 bytes in a row that are letters, digits, `_` or above
// ASCII, and a kernel finds such a run many times faster than a DFA can count.
import { NIBBLE_MASK_AT, RUN_HIGH_AT, RUN_LENGTH_AT, RUN_NIBBLES_AT, RUN_SHIFTS_AT } from "./kernel_layout.ts";
import { CLUSTERING, CONFIRM_COST, oddsOf, type Prefilter } from "./prefilter.ts";
import { childrenOf, type Node } from "./syntax/ast.ts";
import { type CharSet, contains, CR, intersect, LF, MAX_CHAR, membersOf, PAIRED_CR } from "./syntax/char_set.ts";

export const RUN_COST_PER_BYTE = 0.5;

const MIN_RUN_BYTES = 8;
/** Enough to choose well from; it keeps a huge pattern quick to compile. */
const MAX_REPEATS = 8;
/** The kernel looks at this many bytes at a time. */
const BLOCK_BYTES = 64;

interface Run {
  length: number;
  ascii: number[];
  /** Bytes above ASCII belong to it. */
  high: boolean;
  cost: number;
}

export function runPrefilter(root: Node): Prefilter | undefined {
  const repeats = requiredRepeats(root).slice(0, MAX_REPEATS);
  if (repeats.length === 0) return undefined;
  const runs = [...new Set([...repeats, root])].filter((node) => leastBytes(node) >= MIN_RUN_BYTES).map(runOf);
  const best: Run | undefined = runs.sort((a, b) => a.cost - b.cost)[0];
  return best && { kernel: "findRun", tables: tablesOf(best), reach: best.length, cost: best.cost };
}

/** The counted repeats that take part in every match. */
function requiredRepeats(node: Node): Node[] {
  if (node.kind === "alternate") return node.nodes.every((branch) => requiredRepeats(branch).length > 0) ? [node] : [];
  if (node.kind === "repeat" && node.min === 0) return [];
  const inner = childrenOf(node).flatMap(requiredRepeats);
  return node.kind === "repeat" && node.min > 1 ? [node, ...inner] : inner;
}

function leastBytes(node: Node): number {
  if (node.kind === "set") return 1;
  const parts = childrenOf(node).map(leastBytes);
  if (node.kind === "alternate") return parts.reduce((a, b) => Math.min(a, b), parts[0] ?? 0);
  return parts.reduce((a, b) => a + b, 0) * (node.kind === "repeat" ? node.min : 1);
}

function addSets(node: Node, sets: Set<CharSet>): Set<CharSet> {
  if (node.kind === "set") sets.add(node.set);
  for (const child of childrenOf(node)) addSets(child, sets);
  return sets;
}

function runOf(node: Node): Run {
  const members = new Set<number>();
  let high = false;
  for (const set of addSets(node, new Set())) {
    for (const byte of membersOf(intersect(set, [0, 0x7f]))) members.add(byte);
    if (contains(set, PAIRED_CR)) members.add(CR);
    high ||= intersect(set, [0x80, MAX_CHAR]).length > 0;
  }
  const ascii = [...members];
  const length = leastBytes(node);
  const odds = Math.min(1, oddsOf(ascii));
  // A run starts after a byte that is not of it. Where nearly every byte is, runs are as common as lines.
  const starts = Math.max(1 - odds, oddsOf([LF]));
  return { length, ascii, high, cost: RUN_COST_PER_BYTE + starts * odds ** (length * CLUSTERING) * CONFIRM_COST };
}

function tablesOf({ length, ascii, high }: Run): Uint8Array {
  const tables = new Uint8Array(RUN_NIBBLES_AT + 32);
  new DataView(tables.buffer).setUint32(RUN_LENGTH_AT, length, true);
  tables[RUN_HIGH_AT] = high ? 0x80 : 0;
  tables[NIBBLE_MASK_AT] = 15;
  for (let at = RUN_SHIFTS_AT, covered = 1; covered < Math.min(length, BLOCK_BYTES); at++) {
    tables[at] = Math.min(covered, length - covered);
    covered += tables[at];
  }
  for (const byte of ascii) tables[RUN_NIBBLES_AT + (byte & 15)] |= 1 << (byte >> 4);
  for (let nibble = 0; nibble < 8; nibble++) tables[RUN_NIBBLES_AT + 16 + nibble] = 1 << nibble;
  return tables;
}
