// `rename`: graph/renaming/ finds the sites, and the files are changed once they are locked and proved to be the same.
//
// decision.ts reads `unsure`, proposal.ts makes the new texts, and text.ts and mentions.ts the rows of the answer.
import { checkConflicts, checkNames, placeOf, type Proposal } from "../../graph/renaming/conflicts.ts";
import { type OutsideTie, outsideTieOf } from "../../graph/renaming/outside.ts";
import { findRenaming, type Renaming, type Site } from "../../graph/renaming/renaming.ts";
import type { Subject } from "../../graph/subject.ts";
import type { Located } from "../../graph/subjects.ts";
import { subjectsDeclaredOn } from "../../graph/subjects_by_line.ts";
import { readingsOf } from "../../symbols/names.ts";
import { describeSubject, WorkspaceGraph } from "../../toolkit/code_graph.ts";
import type { Context } from "../../toolkit/context.ts";
import { answerOf, type AnswerParts, hintNotice, notice, stoppedAnswer } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { badInput, DowseError } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { type Steps, wait } from "../../util/steps.ts";
import { excerpt, NameList } from "../../util/strings.ts";
import { Editing, type Planned } from "../../write/editing.ts";
import { type Plan, planOf, plansOfMove, textOf } from "../../write/plan.ts";
import { syntaxNotices } from "../../write/syntax_check.ts";
import { decisionOf } from "./decision.ts";
import { mentionRows } from "./mentions.ts";
import { proposalOf } from "./proposal.ts";
import { extentOf, type Left, leftRows, renameReport } from "./text.ts";
import type { LeftPlace, RenameAnswer, RenameRequest } from "./types.ts";

const MAX_CHOICES = 12;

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
  if (!answerOf({ notices, found: true }).complete) {
    return unwritten({
      notices: [...notices, notice("skipped", "nothing was written, since the search was incomplete")],
    });
  }
  const title = `${excerpt(subject.symbol.name, 200)} to ${excerpt(to)}`;
  const left = renaming.sites.filter((site) => !changes(site))
    .map((site): Left => ({ site, reason: site.doubt ?? "outside path" }));
  const unsure = left.filter(({ site }) => site.doubt && isInScope(site.unit.path));
  if (!decision.isMade && (unsure.length > 0 || tie?.likelihood === "likely")) {
    const { rows, places } = leftRows(unsure, "unsure", maxBytes);
    const remedy = unsure.length > 0
      ? 'ask again with unsure: ["all"], ["none"], or the path:line of those to change'
      : 'to rename it all the same, ask again with unsure: ["none"]';
    const head = `nothing was written; renaming ${title} surely changes ${extentOf(sites)}`;
    return {
      ...unwritten({ rows: [head, ...rows], notices: [...tieNotice(tie), ...notices, notice("unsure", remedy)] }),
      left: places,
    };
  }

  const rest = leftRows(left, "left as they were", maxBytes / 2);
  const mentions = await mentionRows(graph, renaming);
  if (left.some(({ site }) => !site.doubt)) {
    notices.push(notice("skipped", `uses outside path still have the name ${excerpt(name)}, and are now broken`));
  }
  if (workspace.lacksTrackedFiles) notices.push(notice("skipped", "what is not checked out was not changed"));
  const parts = { title, rows: [...rest.rows, ...mentions], notices: [...tieNotice(tie), ...notices] };
  const answer = await editing.run(planRename(editing, proposal, parts, !renaming.resolver));
  return answer.status === "ok" ? { ...answer, renamed: sites.length, left: rest.places } : { ...answer, ...NOTHING };
}

const STOPPED = "stopped before anything was written: raise timeout_ms";
const NOTHING = { files: [], diff: "", renamed: 0, left: [] as LeftPlace[] };

function unwritten(parts: Omit<AnswerParts, "found">): RenameAnswer {
  return { ...answerOf({ ...parts, found: false }), ...NOTHING };
}

/** Whoever gives the line of a local means that, and not the function around it. */
async function locateNamed(symbol: string, workspace: WorkspaceGraph): Promise<Located> {
  const located = await workspace.locate(symbol);
  const [[{ line }], [around]] = [readingsOf(symbol), located.subjects];
  if (line === undefined || located.subjects.length !== 1) return located;
  const { unit, offsets } = around;
  const isNamedThere = offsets.some((at) => unit.symbols.index.pointAt(at).line === line);
  const subjects = isNamedThere ? [] : await subjectsDeclaredOn(workspace.graph, unit, line);
  return subjects.length > 0 ? { subjects, others: [] } : located;
}

function checkIsRenamable({ unit, symbol, offsets: [at], targets: [{ name, bounds }] }: Subject): void {
  const isEmbedded = bounds[0]?.binding.kind === "variable" &&
    unit.references(([, , offset, , , usage]) => offset === at && usage === "subtype").length > 0;
  if (isEmbedded) {
    throw badInput(`${excerpt(symbol.name)} has the name of the type that it embeds: rename that`, "symbol");
  }
  const isSpelled = unit.symbols.text.startsWith(name, at) && /^[^\s"'`]+$/.test(name);
  if (isSpelled && !/^(?:heading|test|impl)$/.test(symbol.kind)) return;
  throw badInput(`${excerpt(symbol.name)} at ${placeOf(unit, at)} has no name that code could use: edit it`, "symbol");
}

/** Several definitions are one if they are renamed together anyway. */
function checkIsOne(symbol: string, subjects: Subject[], { sites }: Renaming): void {
  const sure = new Set(sites.filter(({ doubt }) => !doubt).map(({ unit, at }) => `${unit.path}:${at}`));
  if (subjects.slice(1).every(({ key }) => sure.has(key))) return;
  const choices = subjects.slice(0, MAX_CHOICES).map((each) => excerpt(describeSubject(each), 300));
  const more = subjects.length > MAX_CHOICES ? ` and ${subjects.length - MAX_CHOICES} more` : "";
  const message = `${excerpt(symbol)} has ${subjects.length} definitions, so nothing was written. ` +
    `Give one of these as symbol: ${choices.join(", ")}${more}`;
  throw badInput(message, "symbol");
}

async function checkOutsideTie({ family, resolver, spellings, sites }: Renaming): Promise<OutsideTie | undefined> {
  const isUsed = sites.some(({ doubt, bindings }) => !doubt && bindings.length === 0);
  const tie = family && resolver && await outsideTieOf(family, { resolver, places: spellings.places, isUsed });
  if (tie?.likelihood !== "certain") return tie;
  throw badInput(`${describeTie(tie, "overrides")}, so it cannot be renamed`, "symbol");
}

function describeTie({ bound: { unit, binding }, types }: OutsideTie, verb: string): string {
  const base = types.length > 0 ? `of ${NameList.of(types)}` : "of a type";
  return `${excerpt(binding.name)} at ${placeOf(unit, binding.at)} ${verb} a member ${base} outside the workspace`;
}

function tieNotice(tie: OutsideTie | undefined): Notice[] {
  return tie ? [hintNotice(describeTie(tie, "may stand for"))] : [];
}

function* planRename(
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
    if (change && text !== change.file.unredacted.text) {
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
