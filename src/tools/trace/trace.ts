// `trace` answers with chains of calls or, with no `to`, a tree of them. text.ts writes the rows.
import { findCallTree } from "../../graph/call_tree.ts";
import { findChains, MAX_HOPS } from "../../graph/chains.ts";
import type { CodeGraph } from "../../graph/graph.ts";
import type { Hop, HopOptions } from "../../graph/hops.ts";
import type { Subject } from "../../graph/subject.ts";
import { isTest } from "../../graph/use.ts";
import { describeSubject, WorkspaceGraph } from "../../toolkit/code_graph.ts";
import type { Context } from "../../toolkit/context.ts";
import { answerOf, hintNotice, notice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { PageWindow } from "../../toolkit/window.ts";
import { badInput } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { counted, excerpt, NameList } from "../../util/strings.ts";
import { type Block, chainBlocks, nameOf, trailRow, treeBlocks } from "./text.ts";
import type { TraceAnswer, TraceHop, TraceRequest } from "./types.ts";

const TREE_DEPTH = 2;
/** The definitions of one end's name that are traced at once. */
const MAX_ENDS = 20;

interface Outcome {
  blocks: Block[];
  notices: Notice[];
  /** The text if there are no blocks. */
  none: string[];
}

interface End {
  subjects: Subject[];
  notices: Notice[];
  /** Says that the name is not defined. */
  missing: string[];
}

export async function trace(request: TraceRequest, context: Context): Promise<TraceAnswer> {
  const workspace = new WorkspaceGraph(context);
  const paths = listOf(request.path);
  const isInScope = await workspace.scopeOf(paths);
  const from = await endOf(workspace, "from", request.from);
  const to = request.to === undefined ? undefined : await endOf(workspace, "to", request.to);
  const ends = to ? [from, to] : [from];
  const missing = ends.flatMap(({ missing }) => missing);
  const skipsTests = !request.tests &&
    !ends.some(({ subjects }) => subjects.some(({ unit, definitions }) => isTest(unit, definitions[0])));
  const options = { paths, skipsTests, isInScope, maxHops: request.depth ?? (to ? MAX_HOPS : TREE_DEPTH) };
  const hasEnds = ends.every(({ subjects }) => subjects.length > 0);
  const outcome: Outcome = !hasEnds
    ? { blocks: [], notices: [], none: missing }
    : to
    ? await chainsBetween(workspace.graph, { from: from.subjects, to: to.subjects }, options)
    : await treeOf(workspace.graph, from.subjects, options);

  const { blocks, none } = outcome;
  const found = blocks.length > 0;
  const notices = [
    ...[...ends, outcome].flatMap(({ notices }) => notices),
    ...workspace.notices("a call in a file it did not reach is not here", { found }),
  ];
  const { reason } = context.deadline;
  const stopped = hasEnds
    ? "stopped early, so calls may be missing: give path"
    : 'stopped while finding the definitions: name their files, as in "a.ts:send"';
  if (reason) notices.push(notice(reason, `${stopped}, or raise timeout_ms`));
  if (found) return pageOf(blocks, notices, { context, remedy: to ? "trace from the last one shown" : "lower depth" });
  // Calls through reflection, events or other languages cannot be seen, so having found no chain is no proof.
  const isPartial = missing.length === 0;
  return { ...answerOf({ rows: none, notices, found, noMatchText: none.join("\n"), isPartial }), chains: [] };
}

async function endOf(workspace: WorkspaceGraph, field: string, name: string): Promise<End> {
  if (name.trim() === "") throw badInput(`${field} is empty: give a name, such as "Client.send"`, field);
  const located = await workspace.locate(name);
  const { subjects } = located;
  const isMissing = subjects.length === 0 && !workspace.graph.deadline.reason;
  const others = NameList.of(subjects.slice(MAX_ENDS).map(describeSubject));
  const tooMany = `${excerpt(name)} has ${subjects.length} definitions; not traced: ${others}`;
  return {
    subjects: subjects.slice(0, MAX_ENDS),
    notices: others.count > 0 ? [notice("limit_reached", tooMany)] : [],
    missing: isMissing ? [await workspace.undefinedText(name, located)] : [],
  };
}

function pageOf(
  blocks: Block[],
  notices: Notice[],
  { context, remedy }: { context: Context; remedy: string },
): TraceAnswer {
  const window = new PageWindow(
    { unit: ["call", "calls"], cut: ({ more }) => ({ extent: counted(more, "more call"), remedy }) },
    { hasPages: false },
  );
  window.admit(blocks.length);
  return window.answer({
    budget: context.settings,
    layOut(maxBytes) {
      const page = new Page(maxBytes);
      const chains = blocks.filter(({ rows }) => page.add(rows)).flatMap(({ chain }) =>
        chain ? [chain.map(hopOf)] : []
      );
      return { page, fields: { chains }, notices };
    },
  });
}

async function chainsBetween(
  graph: CodeGraph,
  ends: { from: Subject[]; to: Subject[] },
  options: HopOptions,
): Promise<Outcome> {
  const { chains, forward, backward } = await findChains(graph, ends, options);
  const [from, to] = [ends.from[0], ends.to[0]].map(nameOf);
  const bound = graph.deadline.reason
    ? " before the search stopped"
    : options.maxHops < MAX_HOPS
    ? ` within ${counted(options.maxHops, "hop")}`
    : "";
  const none = [
    `no chain of calls was found from ${from} to ${to}${bound}`,
    trailRow(`${from} reaches`, forward),
    trailRow(`${to} is reached from`, backward),
  ];
  const unfollowed = hintNotice(`${options.skipsTests ? "tests, " : ""}reflection and events are not followed`);
  return {
    blocks: chainBlocks(chains),
    notices: chains.length === 0 && !graph.deadline.reason ? [unfollowed] : [],
    none,
  };
}

async function treeOf(graph: CodeGraph, subjects: Subject[], options: HopOptions): Promise<Outcome> {
  const { roots, unopened } = await findCallTree(graph, subjects.filter(({ unit }) => unit.hasRelations), options);
  const notices = subjects.filter(({ unit }) => !unit.hasRelations).map((subject) =>
    notice(
      "unparsed",
      `calls out of ${subject.unit.language} are not resolved: read ${describeSubject(subject)}, or give to`,
    )
  );
  if (unopened > 0) {
    notices.push(notice("limit_reached", `what ${unopened} more definitions call is not here: trace from one of them`));
  }
  const isEmpty = roots.every(({ children, unresolved }) => children.length + unresolved.length === 0);
  if (roots.length > 0 && isEmpty && !graph.deadline.reason) {
    const isOutside = roots.every(({ subject }) => !options.isInScope(subject.unit.path));
    notices.push(hintNotice(isOutside ? "its calls lie outside path" : "it calls nothing that the workspace defines"));
  }
  return { blocks: roots.flatMap(treeBlocks), notices, none: [] };
}

function hopOf({ use: { path, line }, caller, callee, doubt }: Hop): TraceHop {
  return {
    path,
    line,
    caller: caller.symbol.name,
    callee: callee.symbol.name,
    sure: !doubt,
    ...doubt && { reason: doubt },
  };
}
