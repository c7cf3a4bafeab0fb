// Locks the files of a rename, proves that they are those that were resolved, and plans their changes.
import type { Proposal } from "../../graph/renaming/conflicts.ts";
import type { Notice } from "../../toolkit/types.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { type Steps, wait } from "../../util/steps.ts";
import { excerpt } from "../../util/strings.ts";
import type { Editing, Planned } from "../../write/editing.ts";
import { type Plan, planOf, plansOfMove, textOf } from "../../write/plan.ts";
import { syntaxNotices } from "../../write/syntax_check.ts";
import { renameReport } from "./text.ts";

/** `checksSyntax` is for a language whose reserved words are not known. */
export function* planRename(
  editing: Editing,
  proposal: Proposal & { moves: Map<string, string> },
  parts: { title: string; rows: string[]; notices: Notice[] },
  checksSyntax: boolean,
): Steps<Planned> {
  const { changed, moves } = proposal;
  const paths = [...new Set([...changed.keys(), ...moves.keys()])];
  const files = yield* editing.open([
    ...paths.map((path) => ({ path, willBeRemoved: moves.has(path) })),
    ...Array.from(moves.values(), (path) => ({ path, field: "move_to", mayBeMissing: true })),
  ]);
  const targets = new Map([...moves.keys()].map((path, at) => [path, files[paths.length + at]]));
  const plans: Plan[] = [];
  for (const [at, path] of paths.entries()) {
    const [file, target, change] = [files[at], targets.get(path), changed.get(path)];
    if (target?.before) throw badInput(`${excerpt(target.shown, 300)} exists already, so nothing was written`, "to");
    const { text, lead } = change ? textOf(file) : { text: "", lead: "" };
    if (change && text !== change.before) {
      throw new DowseError("ESTALE", `${excerpt(path, 300)} has just changed, so nothing was written: ask again`);
    }
    const after = change ? encodeUtf8(lead + change.text) : file.before as Uint8Array;
    plans.push(...target ? plansOfMove(file, target, after) : [planOf(file, after)]);
    yield;
  }
  const report = yield* renameReport(plans, editing, { ...parts, proposal });
  if (checksSyntax) report.notices.push(...yield* wait(syntaxNotices(plans, editing.context.deadline)));
  return { plans, report };
}
