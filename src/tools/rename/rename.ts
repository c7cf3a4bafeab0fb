// `rename`: graph/renaming/ finds the sites, which are changed unless one is unsure and the request leaves that open.
//
// checks.ts finds the definition, and decision.ts reads `unsure`. proposal.ts makes the new texts, which plans.ts hands
// to write/. text.ts and mentions.ts make the rows of the answer.
import { checkConflicts, checkNames } from "../../graph/renaming/conflicts.ts";
import { impliedLinesOf } from "../../graph/renaming/implied.ts";
import { findRenaming, type Site } from "../../graph/renaming/renaming.ts";
import { WorkspaceGraph } from "../../toolkit/code_graph.ts";
import type { Context } from "../../toolkit/context.ts";
import { answerOf, type AnswerParts, hintNotice, notice, stoppedAnswer } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { badInput } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { excerpt, NameList } from "../../util/strings.ts";
import { Editing } from "../../write/editing.ts";
import { checkIsOne, checkIsRenamable, checkOutsideTie, locateNamed, tieNotice } from "./checks.ts";
import { decisionOf } from "./decision.ts";
import { mentionRows } from "./mentions.ts";
import { planRename } from "./plans.ts";
import { proposalOf } from "./proposal.ts";
import { extentOf, impliedRows, type Left, leftRows } from "./text.ts";
import type { LeftPlace, RenameAnswer, RenameRequest } from "./types.ts";

const STOPPED = "stopped before anything was written: raise timeout_ms";
const NOTHING = { files: [], diff: "", renamed: 0, left: [] as LeftPlace[] };

export async function rename(request: RenameRequest, context: Context): Promise<RenameAnswer> {
  const editing = new Editing("edit", context, { dryRun: request.dry_run });
  const workspace = new WorkspaceGraph(context);
  const { graph } = workspace;
  const { deadline, settings: { maxBytes } } = context;
  const [symbol, to] = [request.symbol.trim(), request.to.trim()];
  if (symbol === "") throw badInput('symbol is empty: give a name, such as "Client.close"', "symbol");
  const decision = await decisionOf(request.unsure, context);
  const isInScope = await workspace.scopeOf(listOf(request.path));
  const searchNotices = (): Notice[] => workspace.notices("a use may be missing", { found: false });
  const stopped = (): RenameAnswer => ({ ...stoppedAnswer(deadline.reason, STOPPED), ...NOTHING });

  const located = await locateNamed(symbol, workspace);
  const [subject] = located.subjects;
  if (deadline.reason) return stopped();
  if (!subject) {
    const text = await workspace.undefinedText(symbol, located);
    return unwritten({
      rows: [text],
      noMatchText: text,
      notices: searchNotices(),
      isPartial: workspace.hasUnparsedFiles,
    });
  }
  const [{ name, bounds }] = subject.targets;
  checkIsRenamable(subject);
  checkNames(name, to, bounds[0], bounds.length > 0 ? await graph.resolverOf(subject.unit) : undefined);
  const renaming = await findRenaming(graph, subject, decision);
  if (deadline.reason) return stopped();
  checkIsOne(symbol, located.subjects, renaming);
  decision.checkAgainst(renaming.sites);
  const tie = await checkOutsideTie(renaming);
  const isOwn = ({ unit, at }: Site): boolean => unit.path === subject.unit.path && subject.offsets.includes(at);
  const changes = (site: Site): boolean =>
    isOwn(site) || (isInScope(site.unit.path) && (!site.doubt || decision.isChosen(site)));
  const sites = renaming.sites.filter(changes);
  const proposal = await proposalOf(graph, renaming, { to, sites });
  await checkConflicts(graph, renaming, proposal);
  if (deadline.reason) return stopped();

  const notices = [
    ...searchNotices(),
    ...located.others.length > 0 ? [hintNotice(`also defined, and left, at ${NameList.of(located.others)}`)] : [],
  ];
  if (!decision.isMade && !answerOf({ notices, found: true }).complete) {
    const remedy =
      'nothing was written, since a use may be in those; to rename the rest, ask again with unsure: ["none"]';
    return unwritten({ notices: [...notices, notice("unsure", remedy)] });
  }
  const title = `${excerpt(subject.symbol.name, 200)} to ${excerpt(to)}`;
  const left = renaming.sites.filter((site) => !changes(site))
    .map((site): Left => ({ site, reason: site.doubt ?? "outside path" }));
  const unsure = left.filter(({ site }) => site.doubt && isInScope(site.unit.path));
  const implied = impliedRows(await impliedLinesOf(graph, renaming), name);
  if (deadline.reason) return stopped();
  if (!decision.isMade && (unsure.length > 0 || implied.length > 0 || tie?.likelihood === "likely")) {
    const { rows, places } = leftRows(unsure, "unsure", maxBytes);
    const remedy = unsure.length > 0
      ? 'ask again with unsure: ["all"], ["none"], or the path:line of those to change'
      : 'to rename it all the same, ask again with unsure: ["none"]';
    const head = `nothing was written; renaming ${title} surely changes ${extentOf(sites)}`;
    return {
      ...unwritten({
        rows: [head, ...rows, ...implied],
        notices: [...tieNotice(tie), ...notices, notice("unsure", remedy)],
      }),
      left: places,
    };
  }

  const rest = leftRows(left, "left as they were", maxBytes / 2);
  const mentions = await mentionRows(graph, renaming, {
    changed: editing.isDryRun ? new Map() : proposal.changed,
    maxBytes: maxBytes / 4,
  });
  if (left.some(({ site }) => !site.doubt)) {
    notices.push(notice("skipped", `uses outside path still have the name ${excerpt(name)}, and are now broken`));
  }
  if (implied.length > 0) notices.push(notice("skipped", "the uses that need an edit were not changed"));
  if (workspace.lacksTrackedFiles) notices.push(notice("skipped", "what is not checked out was not changed"));
  const parts = { title, rows: [...rest.rows, ...implied, ...mentions], notices: [...tieNotice(tie), ...notices] };
  const answer = await editing.run(planRename(editing, proposal, parts, !renaming.resolver));
  return answer.status === "ok" ? { ...answer, renamed: sites.length, left: rest.places } : { ...answer, ...NOTHING };
}

function unwritten(parts: Omit<AnswerParts, "found">): RenameAnswer {
  return { ...answerOf({ ...parts, found: false }), ...NOTHING };
}
