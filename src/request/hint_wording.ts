import { kindOfEntry } from "../fs/file_system.ts";
import type { Coverage } from "../search/coverage.ts";
import { countedNames, type HintWording } from "../search/hints/wording.ts";
import { groupOf } from "../walk/omission.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { Settings } from "./context.ts";

/** A lean list has no field for these. */
const LEAN_WORDING: Partial<HintWording> = {
  fixed: "with its signs escaped",
  ignoreCase: "with (?i)",
  multiline: "with \\n in the pattern",
  follow: undefined,
  encoding: undefined,
};

export function hintWordingOf({ lean }: Settings): Partial<HintWording> | undefined {
  return lean ? LEAN_WORDING : undefined;
}

/** Names the links that a walk met, and that are neither hidden nor ignored. */
export function linksLeftOut({ omissions }: Coverage, { follows, onDisk }: WalkPlan, { lean }: Settings): string[] {
  const links = omissions.filter(({ entry, why }) =>
    kindOfEntry(entry) === "link" && groupOf(why.cause) === "surprising" && !why.hidden
  );
  if (links.length === 0) return [];
  const names = countedNames(links.map(({ path }) => path), "link is not shown", "links are not shown");
  return [follows || lean || !onDisk ? names : `${names}; set follow: true`];
}
