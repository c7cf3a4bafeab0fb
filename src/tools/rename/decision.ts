// Reads what a request says to do with the unsure uses.
import type { Site } from "../../graph/renaming/renaming.ts";
import type { Context } from "../../toolkit/context.ts";
import { badInput } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { countChars, excerpt } from "../../util/strings.ts";

const FORMS = 'give ["all"], ["none"], or the path:line of each use to change';

export interface Decision {
  /** Whether the request says anything. */
  isMade: boolean;
  isChosen(site: Site): boolean;
  /** Throws if a place was named that has no site, since the model then means other lines than it changes. */
  checkAgainst(sites: Site[]): void;
}

export async function decisionOf(unsure: string | string[] | undefined, { files }: Context): Promise<Decision> {
  const entries = listOf(unsure).map((each) => each.trim());
  if (entries.length === 0 || (entries.length === 1 && /^(?:all|none)$/.test(entries[0]))) {
    return { isMade: entries.length > 0, isChosen: () => entries[0] === "all", checkAgainst() {} };
  }
  const named = new Map<string, string>();
  for (const entry of entries) {
    const [, path, place] = /^(.+?)((?::[1-9]\d*){1,2})$/.exec(entry) ?? [];
    if (!path) throw badInput(`unsure has ${excerpt(entry)}: ${FORMS}`, "unsure");
    named.set((await files.locate(path, "unsure")).shown + place, entry);
  }
  return {
    isMade: true,
    isChosen: (site) => placesOf(site).some((place) => named.has(place)),
    checkAgainst(sites) {
      const places = new Set(sites.flatMap(placesOf));
      const [, stray] = [...named].find(([place]) => !places.has(place)) ?? [];
      if (stray === undefined) return;
      throw badInput(`no use is at ${excerpt(stray, 300)}, so nothing was written: ask again without unsure`, "unsure");
    },
  };
}

function placesOf({ unit: { path, symbols }, at }: Site): string[] {
  const point = symbols.index.pointAt(at);
  const column = countChars(symbols.lines[point.line - 1].slice(0, point.at)) + 1;
  return [`${path}:${point.line}`, `${path}:${point.line}:${column}`];
}
