import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

/** Both ends are included. */
export interface LineRange {
  first: number;
  last: number;
}

/** Reads `"10-50"`, `"10"` or `"10-"`. */
export function parseLineRange(range: string): LineRange {
  const [, from, dash, to] = /^\s*(\d+)\s*(?:(-|\.\.|:|–)\s*(\d+)?\s*)?$/.exec(range) ?? [];
  const first = Number(from);
  const last = dash ? Number(to ?? Infinity) : first;
  if (first >= 1 && last >= first) return { first, last };
  throw badInput(
    `line_range must be like "10-50", counting from 1 and upwards, but got "${excerpt(range, 60)}"`,
    "line_range",
  );
}
