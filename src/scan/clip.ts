// Cuts a line down to what a row shows.
import { countChars, isLowSurrogate, withoutCr } from "../util/strings.ts";

export const MAX_ROW_CHARS = 400;

/** How much of a moved window comes before the match, room permitting. */
const LEAD_CHARS = 100;

export interface Clipped {
  text: string;
  truncated: boolean;
  /** How many characters of the line come before the window. */
  skipped: number;
}

/** The first characters of a line or, if the match from `start` to `end` lies beyond them, a window that holds it. */
export function clip(line: string, start = 0, end = 0): Clipped {
  if (line.length <= MAX_ROW_CHARS) return { text: withoutCr(line), truncated: false, skipped: 0 };
  const charsBefore = countChars(line.slice(0, start));
  const matchChars = Math.max(start < line.length ? 1 : 0, countChars(line.slice(start, end)));
  const lead = matchChars > MAX_ROW_CHARS ? LEAD_CHARS : Math.min(LEAD_CHARS, MAX_ROW_CHARS - matchChars);
  const skipped = charsBefore + matchChars <= MAX_ROW_CHARS ? 0 : Math.max(0, charsBefore - lead);
  let from = skipped === 0 ? 0 : start;
  for (let back = skipped === 0 ? 0 : charsBefore - skipped; back > 0; back--) {
    from -= isLowSurrogate(line.charCodeAt(from - 1)) ? 2 : 1;
  }
  // Joining characters also makes a string that does not keep the whole line alive, as a slice would.
  const chars = Array.from(line.slice(from, from + 2 * MAX_ROW_CHARS + 2));
  const goesOn = chars.length > MAX_ROW_CHARS;
  const text = (skipped > 0 ? "…" : "") + chars.slice(0, MAX_ROW_CHARS).join("") + (goesOn ? "…" : "");
  return { text: withoutCr(text), truncated: goesOn || skipped > 0, skipped };
}
