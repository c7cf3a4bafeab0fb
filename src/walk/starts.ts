import { comparePaths } from "../util/strings.ts";
import type { AccessPolicy } from "./boundary.ts";
import { repositoryTop } from "./git_layout.ts";
import { isFolder, type Place, type Start, type WalkPlan } from "./plan.ts";

/** Orders the places that a request names, so that each file is reached once however they overlap. */
export function arrangeStarts(places: Place[], policy: AccessPolicy): Pick<WalkPlan, "starts" | "alsoNamed"> {
  const outermost: Place[] = [];
  const alsoNamed: string[] = [];
  const byRealPath = places.toSorted((a, b) => comparePaths(a.real, b.real) || comparePaths(a.shown, b.shown));
  for (const place of byRealPath) {
    const last = outermost.at(-1);
    if (last?.real === place.real) continue;
    if (last && isFolder(last) && place.real.startsWith(last.real)) alsoNamed.push(place.real);
    else outermost.push(place);
  }
  const starts = outermost.sort((a, b) => comparePaths(a.shown, b.shown)).map((place) => startOf(place, policy));
  return { starts, alsoNamed };
}

export function startOf(place: Place, { root, onDisk }: AccessPolicy): Start {
  const base = place.real.startsWith(root.real) ? root.real : place.real;
  const top = onDisk && isFolder(place) ? repositoryTop(base) : undefined;
  return { ...place, rulesFrom: top ?? base };
}
