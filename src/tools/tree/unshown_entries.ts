// The hints of a listing that name what a reader may miss in it: links, and pruned folders that git tracks.
import { kindOfEntry } from "../../fs/file_system.ts";
import type { Coverage } from "../../search/coverage.ts";
import { countedNames, FIELDS } from "../../search/hints/wording.ts";
import { groupOf } from "../../walk/omission.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import type { Settings } from "../../toolkit/context.ts";
import { hintWordingOf } from "../../toolkit/hint_wording.ts";

export function unshownEntries(coverage: Coverage, walk: WalkPlan, settings: Settings): string[] {
  return [...unshownLinks(coverage, walk, settings), ...unshownCommitted(coverage, settings)];
}

function unshownCommitted({ omissions }: Coverage, settings: Settings): string[] {
  const paths = omissions.filter(({ why }) => why.cause === "committed" && !why.hidden).map(({ path }) => path);
  if (paths.length === 0) return [];
  const names = countedNames(paths, "folder that git tracks is pruned", "folders that git tracks are pruned");
  return [`${names}; set ${hintWordingOf(settings)?.ignored ?? FIELDS.ignored}`];
}

function unshownLinks({ omissions }: Coverage, { follows, onDisk }: WalkPlan, settings: Settings): string[] {
  const links = omissions.filter(({ entry, why }) =>
    kindOfEntry(entry) === "link" && groupOf(why.cause) === "surprising" && !why.hidden
  );
  if (links.length === 0) return [];
  const names = countedNames(links.map(({ path }) => path), "link is not shown", "links are not shown");
  const { follow } = { ...FIELDS, ...hintWordingOf(settings) };
  return [follows || !follow || !onDisk ? names : `${names}; set ${follow}`];
}
