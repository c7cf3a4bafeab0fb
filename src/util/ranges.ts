/** Both ends are included. */
export interface LineRange {
  first: number;
  last: number;
}

export const ALL_LINES: LineRange = { first: 1, last: Infinity };

/** The same lines, in order, in ranges that neither overlap nor touch. */
export function united(ranges: LineRange[]): LineRange[] {
  const union: LineRange[] = [];
  for (const { first, last } of ranges.toSorted((a, b) => a.first - b.first)) {
    const previous = union.at(-1);
    if (previous && first <= previous.last + 1) previous.last = Math.max(previous.last, last);
    else union.push({ first, last });
  }
  return union;
}

/** The lines that are in both. */
export function shared(these: LineRange[], those: LineRange[]): LineRange[] {
  return these
    .flatMap((a) => those.map((b) => ({ first: Math.max(a.first, b.first), last: Math.min(a.last, b.last) })))
    .filter(({ first, last }) => first <= last);
}

/** As a request gives them: `3,10-20,40-`. */
export function spelledRanges(ranges: LineRange[]): string {
  return ranges.map(({ first, last }) => first === last ? first : `${first}-${last < Infinity ? last : ""}`).join(",");
}
