// Spends an answer's room on the bodies of its best definitions, for `bodies` and `find`.
import type { Definition } from "../../symbols/definition.ts";
import { gistOf } from "../../symbols/gist.ts";
import { type LineRange, united } from "../../util/ranges.ts";

/** A longer definition is shown by its gist, unless its name was asked for. */
const MAX_WHOLE_LINES = { named: 160, other: 80 };
/** Of the definitions that only hold a match, so many are shown at most, each with this share of the best's score. */
const OTHERS = { count: 5, leastShare: 0.4 };
/** What a row costs beside its text. */
const ROW_BYTES = 4;

export interface Contender {
  definition: Definition;
  /** Its file's, already redacted. */
  lines: string[];
  /** The lines that made it a contender, in order. */
  wanted: LineRange[];
  score: number;
  /** The request spells its name. */
  isNamed: boolean;
}

/** The bytes for all bodies, and for those that are not named. */
export interface BodyRoom {
  all: number;
  others: number;
}

export function bodyOf({ definition, lines, wanted, isNamed }: Omit<Contender, "score">): LineRange[] {
  const { start, end } = definition;
  const isWhole = end.line - start.line < MAX_WHOLE_LINES[isNamed ? "named" : "other"];
  return isWhole ? [{ first: start.line, last: end.line }] : gistOf(definition, wanted, lines);
}

export function isWhole({ start, end }: Definition, body: LineRange[]): boolean {
  return body.some(({ first, last }) => first <= start.line && last >= end.line);
}

/** The lines to show of each that gets some. The best always does. */
export function chooseBodies<Kind extends Contender>(contenders: Kind[], room: BodyRoom): Map<Kind, LineRange[]> {
  const chosen = new Map<Kind, LineRange[]>();
  // One whose lines all match is shown whole anyway.
  const ranked = contenders.filter(({ definition, wanted }) => !isWhole(definition, united(wanted)))
    .sort((a, b) => b.score - a.score);
  const left = { ...room, count: OTHERS.count };
  const least = ranked.length > OTHERS.count ? OTHERS.leastShare * ranked[0].score : 0;
  for (const contender of ranked) {
    const { definition, lines, wanted, score, isNamed } = contender;
    if (!isNamed && (left.count === 0 || score < least)) continue;
    const fits = (body: LineRange[]): boolean =>
      bytesIn(body, lines) <= (isNamed ? left.all : Math.min(left.all, left.others));
    const whole = bodyOf(contender);
    const body = fits(whole) || chosen.size === 0 ? whole : gistOf(definition, wanted, lines);
    if (chosen.size > 0 && !fits(body)) continue;
    chosen.set(contender, body);
    left.all -= bytesIn(body, lines);
    if (isNamed) continue;
    left.others -= bytesIn(body, lines);
    left.count--;
  }
  return chosen;
}

function bytesIn(body: LineRange[], lines: string[]): number {
  return body.flatMap(({ first, last }) => lines.slice(first - 1, last))
    .reduce((sum, text) => sum + text.trimStart().length + ROW_BYTES, 0);
}
