// The literals that must be in the text for a pattern to match. The prefilter searches for the cheapest set of them,
// and the index rules out files that lack a set.
import { utf8Of } from "./lower.ts";
import type { Node } from "./syntax/ast.ts";
import { contains, CR, intersect, MAX_CHAR, membersOf, PAIRED_CR, sizeOf } from "./syntax/char_set.ts";

/** A run of bytes, with the values that each may have. */
export type Literal = number[][];

/** Literals of which every match holds at least one. */
export type LiteralSet = Literal[];

const MAX_LITERAL_BYTES = 20;
export const MAX_LITERALS = 64;
const MAX_CLASS_BYTES = 64;
const MAX_WIDE_CHARS = 4;
const MAX_COPIES = 8;
/** Enough to choose well from; it keeps a huge pattern quick to compile. */
const MAX_FRAGMENTS = 96;

/** One part of a pattern: `exact` lists all that it can match, or else `inner` is what it must hold. */
interface Fragment {
  exact?: LiteralSet;
  inner?: LiteralSet[];
}

/** Picks the set that is best to search for. */
export type Chooser = (literalSets: LiteralSet[]) => LiteralSet | undefined;

export function requiredLiteralSets(node: Node, choose: Chooser): LiteralSet[] {
  return literalSetsOf(fragmentsOf(node, choose));
}

function literalSetsOf(fragments: Fragment[]): LiteralSet[] {
  const literalSets = fragments.flatMap((fragment) => fragment.inner ?? []);
  for (let first = 0; first < fragments.length; first++) {
    // A run that starts after a single literal is part of a longer run, unless that one would be cut short.
    if (fragments[first - 1]?.exact?.length === 1 && first % (MAX_LITERAL_BYTES / 2) !== 0) continue;
    let run: LiteralSet = [[]];
    for (let next = first; next < fragments.length; next++) {
      const longer = join(run, fragments[next].exact);
      if (!longer) break;
      if (longer.length > run.length) literalSets.push(run);
      run = longer;
    }
    literalSets.push(run);
  }
  return literalSets.filter((literalSet) => literalSet.every((literal) => literal.length > 0));
}

function join(heads: LiteralSet | undefined, tails: LiteralSet | undefined): LiteralSet | undefined {
  if (!heads || !tails || heads.length * tails.length > MAX_LITERALS) return undefined;
  const joined = heads.flatMap((head) => tails.map((tail) => [...head, ...tail]));
  return joined.every((literal) => literal.length <= MAX_LITERAL_BYTES) ? joined : undefined;
}

function exactOf(fragments: Fragment[]): LiteralSet | undefined {
  return fragments.reduce<LiteralSet | undefined>((run, fragment) => join(run, fragment.exact), [[]]);
}

function fragmentsOf(node: Node, choose: Chooser): Fragment[] {
  switch (node.kind) {
    case "look":
      return [];
    case "set":
      return [setFragment(node)];
    case "capture":
      return fragmentsOf(node.node, choose);
    case "concat": {
      const fragments: Fragment[] = [];
      for (const item of node.nodes) {
        if (fragments.length > MAX_FRAGMENTS) return [...fragments.slice(0, MAX_FRAGMENTS), {}];
        fragments.push(...fragmentsOf(item, choose));
      }
      return fragments;
    }
    case "repeat":
      return repeatFragments(node, choose);
    case "alternate":
      return [node.nodes.length > MAX_LITERALS ? {} : alternateFragment(node.nodes, choose)];
  }
}

function repeatFragments({ node, min, max }: Node & { kind: "repeat" }, choose: Chooser): Fragment[] {
  if (min === 0 && max !== 1) return [{}];
  const once = fragmentsOf(node, choose);
  if (min === 0) {
    const exact = exactOf(once);
    return [{ exact: exact && [...exact, []] }];
  }
  if (once.length * MAX_COPIES > MAX_FRAGMENTS) return max === 1 ? once : [...once.slice(0, MAX_FRAGMENTS), {}];
  const copies = Array.from({ length: Math.min(min, MAX_COPIES) }, () => once).flat();
  // The required copies both begin and end the repeat, so they extend the runs on either side.
  return max === min && min <= MAX_COPIES ? copies : [...copies, {}, ...copies];
}

function alternateFragment(nodes: Node[], choose: Chooser): Fragment {
  const branches = nodes.map((node) => fragmentsOf(node, choose));
  const merge = (literalSets: (LiteralSet | undefined)[]): LiteralSet | undefined => {
    if (!literalSets.every((literalSet) => literalSet !== undefined)) return undefined;
    const literals = literalSets.flat();
    return literals.length <= MAX_LITERALS ? literals : undefined;
  };
  const chosen = merge(branches.map((fragments) => choose(literalSetsOf(fragments))));
  return { exact: merge(branches.map(exactOf)), inner: chosen && [chosen] };
}

const CONTINUATION_BYTES = membersOf([0x80, 0xbf]);

function setFragment({ set, bytes }: Node & { kind: "set" }): Fragment {
  const lastSingle = bytes ? 0xff : 0x7f;
  const singles = membersOf(intersect(set, [0, lastSingle]));
  if (contains(set, PAIRED_CR) && !singles.includes(CR)) singles.push(CR);
  if (singles.length > MAX_CLASS_BYTES) return {};
  const wide = intersect(set, [lastSingle + 1, MAX_CHAR]);
  const literals: LiteralSet = singles.length > 0 ? [[singles]] : [];
  if (sizeOf(wide) <= MAX_WIDE_CHARS) {
    const encoded = membersOf(wide).map(utf8Of);
    // Characters of one width share a literal, which may then also find a few others.
    for (const width of new Set(encoded.map((char) => char.length))) {
      const chars = encoded.filter((char) => char.length === width);
      literals.push(chars[0].map((_, at) => [...new Set(chars.map((char) => char[at]))]));
    }
    return { exact: literals };
  }
  if (singles.length > 0) return {};
  const leads = new Set<number>();
  for (let at = 0; at < wide.length; at += 2) {
    for (let lead = leadByte(wide[at]); lead <= leadByte(wide[at + 1]); lead++) leads.add(lead);
  }
  const firstTwoBytes: Literal = [[...leads], CONTINUATION_BYTES];
  return { inner: [[firstTwoBytes]] };
}

function leadByte(char: number): number {
  if (char < 0x800) return 0xc0 | (char >> 6);
  if (char < 0x10000) return 0xe0 | (char >> 12);
  return 0xf0 | (char >> 18);
}
