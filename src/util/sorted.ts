/** The first of `length` places at which `isPast` holds, given that it holds at all later ones; else `length`. */
export function partitionPoint(length: number, isPast: (at: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Lowest first, and otherwise in their order. */
export function sortedBy<Item>(items: Item[], keyOf: (item: Item) => number): Item[] {
  return items.map((item) => ({ item, key: keyOf(item) })).sort((a, b) => a.key - b.key).map(({ item }) => item);
}
