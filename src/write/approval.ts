// Asks the host whether a planned change may be written.
import { realPathOf, statOf } from "../fs/disk.ts";
import { asFolder, foldersOf } from "../fs/path.ts";
import type { Context } from "../toolkit/context.ts";
import { causeOf, DowseError } from "../util/errors.ts";
import { type Steps, wait } from "../util/steps.ts";
import { excerpt, printable } from "../util/strings.ts";
import type { Place } from "../walk/plan.ts";
import { diffOfPlan, wholeDiffOf } from "./diff.ts";
import { missingFolders } from "./locks.ts";
import type { Plan } from "./plan.ts";

/** Throws unless the host approves. The request's clock stands still meanwhile. */
export function* askApproval(changes: Plan[], folders: Place[], { approveWrite, deadline }: Context): Steps {
  const parts: string[] = [];
  for (const plan of changes) {
    parts.push(...yield* partsOf(plan));
    yield;
  }
  const places = [...changes, ...folders];
  const parents = Array.from(
    missingFolders(places),
    ([folder, { real, shown }]) => shown.slice(0, shown.length - (real.length - folder.length) + 1),
  );
  const change = { paths: [...new Set([...places.map(({ shown }) => shown), ...parents])], diff: parts.join("\n") };
  const ask = async (): Promise<unknown> => await approveWrite?.(change, { signal: deadline.signal });
  const verdict = yield* wait(
    deadline.untimed(ask).catch((error) => {
      throw new DowseError(
        "EDENIED",
        `nothing was written: asking for approval failed: ${excerpt(causeOf(error), 300)}`,
      );
    }),
  );
  if (verdict !== true) throw new DowseError("EDENIED", "nothing was written: the change was not approved");
}

/** A change that a unified diff cannot show is put in words, so that none goes unseen. */
function* partsOf(plan: Plan): Steps<string[]> {
  const { shown, before, after, movedTo, movedFrom } = plan;
  if (movedTo) return [];
  const rows = yield* diffOfPlan(plan, wholeDiffOf);
  const diff = rows.length > 0 ? [rows.join("\n")] : [];
  if (movedFrom) return [`rename from ${printable(movedFrom)}`, `rename to ${printable(shown)}`, ...diff];
  if (diff.length > 0) return diff;
  const what = before && after ? "changed, with no lines to show" : after ? "created" : "deleted";
  return [`${printable(shown)} is ${what}`];
}

/** Throws if a folder on the way to a place has become a link, through which a write could leave the workspace. */
export function checkStillLeadsTo({ real, shown }: Place): void {
  const existing = foldersOf(real).filter((folder) => statOf(folder.slice(0, -1)));
  const folder = existing.sort((a, b) => b.length - a.length)[0];
  if (folder === undefined || asFolder(realPathOf(folder) ?? "") === folder) return;
  throw new DowseError("ESTALE", `the folder of ${excerpt(shown, 300)} was replaced just now: read it again`);
}
