// Which items differ between two lists of strings, in bounded time.
import { diffArrays } from "diff";
import { partitionPoint } from "../../util/sorted.ts";
import { maxEditLengthFor } from "../../write/diff.ts";

export type Match = [before: number, after: number];

/** The indexes of the items that stay, in order. */
export function matchesOf(before: string[], after: string[]): Match[] {
  let [start, oldEnd, newEnd] = [0, before.length, after.length];
  while (start < oldEnd && start < newEnd && before[start] === after[start]) start++;
  while (start < oldEnd && start < newEnd && before[oldEnd - 1] === after[newEnd - 1]) oldEnd--, newEnd--;
  // An item that one side lacks cannot match, and most changed lines are such.
  const indexesIn = (list: string[], end: number, other: Set<string>): number[] =>
    Array.from({ length: end - start }, (_, at) => start + at).filter((at) => other.has(list[at]));
  const olds = indexesIn(before, oldEnd, new Set(after.slice(start, newEnd)));
  const news = indexesIn(after, newEnd, new Set(before.slice(start, oldEnd)));
  const [older, newer] = [olds.map((at) => before[at]), news.map((at) => after[at])];
  return [
    ...Array.from({ length: start }, (_, at): Match => [at, at]),
    ...(shortest(older, newer) ?? inOrder(older, newer)).map(([a, b]): Match => [olds[a], news[b]]),
    ...Array.from({ length: before.length - oldEnd }, (_, at): Match => [oldEnd + at, newEnd + at]),
  ];
}

/** Returns undefined if too many items differ. */
function shortest(before: string[], after: string[]): Match[] | undefined {
  const parts = diffArrays(before, after, { maxEditLength: maxEditLengthFor(Math.min(before.length, after.length)) });
  let [old, now] = [0, 0];
  return parts?.flatMap(({ added, removed, count }) => {
    const matches = added || removed ? [] : Array.from({ length: count }, (_, at): Match => [old + at, now + at]);
    old += added ? 0 : count;
    now += removed ? 0 : count;
    return matches;
  });
}

/** Pairs the nth occurrence of each item on both sides, and keeps the most pairs that do not cross. */
function inOrder(before: string[], after: string[]): Match[] {
  const places = new Map<string, number[]>();
  for (let at = after.length - 1; at >= 0; at--) {
    if (!places.get(after[at])?.push(at)) places.set(after[at], [at]);
  }
  type Link = { match: Match; previous: Link | undefined };
  const ends: Link[] = [];
  for (const [at, item] of before.entries()) {
    const place = places.get(item)?.pop();
    if (place === undefined) continue;
    const length = partitionPoint(ends.length, (each) => ends[each].match[1] > place);
    ends[length] = { match: [at, place], previous: ends[length - 1] };
  }
  const matches: Match[] = [];
  for (let link = ends.at(-1); link; link = link.previous) matches.push(link.match);
  return matches.reverse();
}

/** A text's lines with their weights, for `similarity`. */
export interface Profile {
  weights: Map<string, number>;
  total: number;
}

export function profileOf(lines: string[]): Profile {
  const weights = new Map<string, number>();
  let total = 0;
  for (const line of lines) {
    const text = line.trim();
    weights.set(text, (weights.get(text) ?? 0) + text.length);
    total += text.length;
  }
  return { weights, total };
}

/** The share of the larger text, from 0 to 1, that lies in lines which both have. */
export function similarity(one: Profile, other: Profile): number {
  const [small, large] = one.weights.size < other.weights.size ? [one, other] : [other, one];
  let common = 0;
  for (const [line, weight] of small.weights) common += Math.min(weight, large.weights.get(line) ?? 0);
  return common / Math.max(one.total, other.total, 1);
}

export const MAX_SCORED_PAIRS = 40_000;

/** Pairs the items that score best, each at most once. A score of 0 rules a pair out, and so do too many items. */
export function bestPairs<Item>(olds: Item[], news: Item[], score: (old: Item, now: Item) => number): [Item, Item][] {
  if (olds.length * news.length > MAX_SCORED_PAIRS) return [];
  const scored = olds.flatMap((old) => news.map((now) => ({ old, now, score: score(old, now) })));
  const taken = new Set<Item>();
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)
    .filter(({ old, now }) => !taken.has(old) && !taken.has(now) && taken.add(old).add(now))
    .map(({ old, now }) => [old, now]);
}
