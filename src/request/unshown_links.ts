// The hint of a listing that names the links which it does not show.
import { kindOfEntry } from "../fs/file_system.ts";
import type { Coverage } from "../search/coverage.ts";
import { countedNames, FIELDS } from "../search/hints/wording.ts";
import { groupOf } from "../walk/omission.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { Settings } from "./context.ts";
import { hintWordingOf } from "./hint_wording.ts";

export function unshownLinks({ omissions }: Coverage, { follows, onDisk }: WalkPlan, settings: Settings): string[] {
  const links = omissions.filter(({ entry, why }) =>
    kindOfEntry(entry) === "link" && groupOf(why.cause) === "surprising" && !why.hidden
  );
  if (links.length === 0) return [];
  const names = countedNames(links.map(({ path }) => path), "link is not shown", "links are not shown");
  const { follow } = { ...FIELDS, ...hintWordingOf(settings) };
  return [follows || !follow || !onDisk ? names : `${names}; set ${follow}`];
}
