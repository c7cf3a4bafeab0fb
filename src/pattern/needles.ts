// What must be in the text for a pattern to match. The prefilter searches for the rarest such factor, and the
// index rules out files that lack one.
import { utf8Of } from "./lower.ts";
import type { Node } from "./syntax/ast.ts";
import { contains, CR, intersect, MAX_CHAR, membersOf, PAIRED_CR, sizeOf } from "./syntax/char_set.ts";

/** A run of bytes, with the values that each may have. */
export type Needle = number[][];

/** Needles of which every match holds at least one. */
export type Factor = Needle[];

export const MAX_NEEDLE_BYTES = 20;
const MAX_NEEDLES = 64;
const MAX_CLASS_BYTES = 64;
const MAX_SPELLED_CHARS = 4;
const MAX_COPIES = 8;
/** Enough to choose well from; it keeps a huge pattern quick to compile. */
const MAX_PIECES = 96;

/** One stretch of a pattern: `exact` lists all that it can match, or else `inner` is what it must hold. */
interface Piece {
  exact?: Factor;
  inner?: Factor[];
}

/** Picks the factor that is best to search for. */
export type Chooser = (factors: Factor[]) => Factor | undefined;

export function requiredFactors(node: Node, choose: Chooser): Factor[] {
  return factorsOf(piecesOf(node, choose));
}

function factorsOf(pieces: Piece[]): Factor[] {
  const factors = pieces.flatMap((piece) => piece.inner ?? []);
  for (let first = 0; first < pieces.length; first++) {
    // A run that starts after a single needle is part of a longer run, unless that one would be cut short.
    if (pieces[first - 1]?.exact?.length === 1 && first % (MAX_NEEDLE_BYTES / 2) !== 0) continue;
    let run: Factor = [[]];
    for (let next = first; next < pieces.length; next++) {
      const longer = join(run, pieces[next].exact);
      if (!longer) break;
      if (longer.length > run.length) factors.push(run);
      run = longer;
    }
    factors.push(run);
  }
  return factors.filter((factor) => factor.every((needle) => needle.length > 0));
}

function join(heads: Factor | undefined, tails: Factor | undefined): Factor | undefined {
  if (!heads || !tails || heads.length * tails.length > MAX_NEEDLES) return undefined;
  const joined = heads.flatMap((head) => tails.map((tail) => [...head, ...tail]));
  return joined.every((needle) => needle.length <= MAX_NEEDLE_BYTES) ? joined : undefined;
}

function exactOf(pieces: Piece[]): Factor | undefined {
  return pieces.reduce<Factor | undefined>((run, piece) => join(run, piece.exact), [[]]);
}

function piecesOf(node: Node, choose: Chooser): Piece[] {
  switch (node.kind) {
    case "look":
      return [];
    case "set":
      return [setPiece(node)];
    case "capture":
      return piecesOf(node.node, choose);
    case "concat": {
      const pieces: Piece[] = [];
      for (const item of node.nodes) {
        if (pieces.length > MAX_PIECES) return [...pieces.slice(0, MAX_PIECES), {}];
        pieces.push(...piecesOf(item, choose));
      }
      return pieces;
    }
    case "repeat":
      return repeatPieces(node, choose);
    case "alternate":
      return [node.nodes.length > MAX_NEEDLES ? {} : alternatePiece(node.nodes, choose)];
  }
}

function repeatPieces({ node, min, max }: Node & { kind: "repeat" }, choose: Chooser): Piece[] {
  if (min === 0 && max !== 1) return [{}];
  const once = piecesOf(node, choose);
  if (min === 0) {
    const exact = exactOf(once);
    return [{ exact: exact && [...exact, []] }];
  }
  if (once.length * MAX_COPIES > MAX_PIECES) return max === 1 ? once : [...once.slice(0, MAX_PIECES), {}];
  const copies = Array.from({ length: Math.min(min, MAX_COPIES) }, () => once).flat();
  // The required copies both begin and end the repeat, so they extend the runs on either side.
  return max === min && min <= MAX_COPIES ? copies : [...copies, {}, ...copies];
}

function alternatePiece(nodes: Node[], choose: Chooser): Piece {
  const branches = nodes.map((node) => piecesOf(node, choose));
  const merge = (factors: (Factor | undefined)[]): Factor | undefined => {
    if (factors.includes(undefined)) return undefined;
    const needles = (factors as Factor[]).flat();
    return needles.length <= MAX_NEEDLES ? needles : undefined;
  };
  const chosen = merge(branches.map((pieces) => choose(factorsOf(pieces))));
  return { exact: merge(branches.map(exactOf)), inner: chosen && [chosen] };
}

const CONTINUATION_BYTES = membersOf([0x80, 0xbf]);

function setPiece({ set, bytes }: Node & { kind: "set" }): Piece {
  const lastSingle = bytes ? 0xff : 0x7f;
  const singles = membersOf(intersect(set, [0, lastSingle]));
  if (contains(set, PAIRED_CR) && !singles.includes(CR)) singles.push(CR);
  if (singles.length > MAX_CLASS_BYTES) return {};
  const wide = intersect(set, [lastSingle + 1, MAX_CHAR]);
  const needles: Factor = singles.length > 0 ? [[singles]] : [];
  if (sizeOf(wide) <= MAX_SPELLED_CHARS) {
    const spelled = membersOf(wide).map(utf8Of);
    // Characters of one width share a needle, which may then also find a few others.
    for (const width of new Set(spelled.map((char) => char.length))) {
      const chars = spelled.filter((char) => char.length === width);
      needles.push(chars[0].map((_, at) => [...new Set(chars.map((char) => char[at]))]));
    }
    return { exact: needles };
  }
  if (singles.length > 0) return {};
  const leads = new Set<number>();
  for (let at = 0; at < wide.length; at += 2) {
    for (let lead = leadByte(wide[at]); lead <= leadByte(wide[at + 1]); lead++) leads.add(lead);
  }
  return { inner: [[[[...leads], CONTINUATION_BYTES]]] };
}

function leadByte(char: number): number {
  return char < 0x800 ? 0xc0 | char >> 6 : char < 0x10000 ? 0xe0 | char >> 12 : 0xf0 | char >> 18;
}
