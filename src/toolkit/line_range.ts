import { badInput } from "../util/errors.ts";
import { type LineRange, united } from "../util/ranges.ts";
import { excerpt } from "../util/strings.ts";

export const MAX_RANGES = 100;

/** Reads `"10-50"`, `"10"` or `"10-"`. */
export function parseLineRange(range: string, field = "line_range"): LineRange {
  const [, from, dash, to] = /^\s*(\d+)\s*(?:(-|\.\.|:|–)\s*(?:(\d+)\s*)?)?$/.exec(range) ?? [];
  const first = Number(from);
  const last = dash ? Number(to ?? Infinity) : first;
  if (first >= 1 && last >= first) return { first, last };
  const subject = field === "line_range" ? field : `the lines in ${field}`;
  const got = excerpt(range, 60);
  throw badInput(`${subject} must be like "10-50", counting from 1 and upwards, but got "${got}"`, field);
}

/** Reads ranges with commas between them, and puts them in order. */
export function parseLineRanges(ranges: string, field = "line_range"): LineRange[] {
  const parts = ranges.split(",", MAX_RANGES + 1);
  if (parts.length > MAX_RANGES) throw badInput(`${field} may hold ${MAX_RANGES} ranges at most`, field);
  return united(parts.map((part) => parseLineRange(part, field)));
}
