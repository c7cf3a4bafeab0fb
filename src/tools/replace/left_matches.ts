// The matches that a `replace` left unchanged, and the notices that name them.
import type { Role } from "../../symbols/roles.ts";
import { notice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { groupedBy } from "../../util/groups.ts";
import { comparePaths, counted, excerpt } from "../../util/strings.ts";

const MAX_PLACES = 20;
/** The budget for all reasons together, so that the notices of an answer stay within their own limit. */
const PLACES_BYTES = 900;
const WITHOUT_FILTERS = "use edit, or replace in that path without only and tests";

export interface Reason {
  /** Completes "left 2 in …". */
  where: string;
  /** The value of `only` that finds such matches. */
  role?: Role;
  /** It is not known whether the request meant these matches. */
  isUnclassified?: boolean;
  /** What to do about such matches, if it is not to do without `only` and `tests`. */
  remedy?: string;
}

interface Tally {
  path: string;
  reason: Reason;
  matches: number;
  /** Empty if the matches were not located. `matches` is then a lower bound. */
  firstLines: number[];
  lineCount: number;
  lastLine?: number;
}

export class LeftMatches {
  readonly #byFile = new Map<string, Tally[]>();

  get isEmpty(): boolean {
    return this.#byFile.size === 0;
  }

  get hasUnclassified(): boolean {
    return this.#tallies().some(({ reason }) => reason.isUnclassified);
  }

  /** A file's matches of one reason must be added in the order of their lines. */
  add(path: string, line: number, reason: Reason): void {
    const tallies = this.#byFile.get(path) ?? [];
    this.#byFile.set(path, tallies);
    let tally = tallies.find((each) => each.reason.where === reason.where);
    if (!tally) tallies.push(tally = { path, reason, matches: 0, firstLines: [], lineCount: 0 });
    tally.matches++;
    if (tally.lastLine !== line && ++tally.lineCount <= MAX_PLACES) tally.firstLines.push(line);
    tally.lastLine = line;
  }

  /** Records a file whose matches could not be located. */
  setWhole(path: string, reason: Reason): void {
    this.#byFile.set(path, [{ path, reason, matches: 1, firstLines: [], lineCount: 1 }]);
  }

  forget(path: string): void {
    this.#byFile.delete(path);
  }

  notices(): Notice[] {
    const groups = [...groupedBy(this.#tallies(), ({ reason }) => reason.where).values()];
    return groups.map((tallies) => noticeOf(tallies, PLACES_BYTES / groups.length));
  }

  #tallies(): Tally[] {
    return [...this.#byFile.values()].flat().sort((a, b) => comparePaths(a.path, b.path));
  }
}

function noticeOf(tallies: Tally[], maxBytes: number): Notice {
  const { where, role, isUnclassified, remedy } = tallies[0].reason;
  const matches = tallies.reduce((sum, each) => sum + each.matches, 0);
  const atLeast = tallies.some(({ firstLines }) => firstLines.length === 0) ? "at least " : "";
  const places = placesOf(tallies, maxBytes);
  const unlisted = tallies.reduce((sum, { lineCount }) => sum + lineCount, -places.length);
  const rest = unlisted === 0 ? "" : ` and ${counted(unlisted, "more line")} (${counted(tallies.length, "file")} ` +
    `in all; grep ${role ? `with only: "${role}" ` : ""}lists them)`;
  const message = `left ${atLeast}${matches}${isUnclassified && !remedy ? " unclassified," : ""} in ${where}: ${
    places.join(", ")
  }`;
  return isUnclassified
    ? notice("unparsed", `${message}${rest}; to change any, ${remedy ?? WITHOUT_FILTERS}`)
    : notice("left_unchanged", message + rest);
}

/** Each file is named once before any is named twice, so that one with many matches hides no other. */
function placesOf(tallies: Tally[], maxBytes: number): string[] {
  const places = tallies.slice(0, MAX_PLACES).flatMap(({ path, firstLines }) => {
    const name = excerpt(path, 200);
    const texts = firstLines.length > 0 ? firstLines.map((line) => `${name}:${line}`) : [name];
    return texts.map((text, rank) => ({ text, rank }));
  });
  const page = new Page(maxBytes);
  const byRank = places.toSorted((a, b) => a.rank - b.rank).slice(0, MAX_PLACES);
  const listed = new Set(byRank.filter(({ text }, at) => page.add([text]) || at === 0));
  return places.filter((place) => listed.has(place)).map(({ text }) => text);
}
