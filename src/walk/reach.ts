import type { FileSystem } from "../fs/file_system.ts";
import { namesOf } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import { Folders } from "./folders.ts";
import type { WalkPlan } from "./plan.ts";

/** Whether the walk would enter this real folder, found without listing any. */
export function* entersFolder(plan: WalkPlan, real: string, fileSystem: FileSystem): Steps<boolean> {
  const start = plan.starts.find((start) => real.startsWith(start.real));
  if (!start) return false;
  const folders = new Folders(plan, fileSystem);
  let folder = yield* folders.start(start, () => {});
  for (const name of namesOf(real.slice(start.real.length))) {
    const ruled = yield* folders.withOwnRules(folder, yield* folders.rules.findRuleEntries(folder.real), () => {});
    const child = yield* folders.child(ruled, name);
    if ("cause" in child) return false;
    folder = child;
  }
  return true;
}
