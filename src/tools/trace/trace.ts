// `trace` answers with chains of calls or, with no `to`, a tree of them.
import { findChains, MAX_HOPS, type Side } from "../../graph/chains.ts";
import { type Hop, hopsOutOf } from "../../graph/hops.ts";
import type { Subject } from "../../graph/subject.ts";
import { shortLineOf } from "../../graph/uses.ts";
import { isTestPath } from "../../symbols/test_files.ts";
import { describeSubject, WorkspaceGraph } from "../../toolkit/code_graph.ts";
import type { Context } from "../../toolkit/context.ts";
import { answerOf, hintNotice, notice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { PageWindow } from "../../toolkit/window.ts";
import { badInput } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";
import type { TraceAnswer, TraceHop, TraceRequest } from "./types.ts";

const TREE_DEPTH = 2;
const AS_ABOVE = "(as above)";
/** The definitions of one end's name that are traced at once. */
const MAX_ENDS = 20;
/** Of one level of a tree. */
const MAX_OPENED = 200;

/** What is shown whole or not at all, and the chain that it adds to the answer. */
interface Block {
  rows: string[];
  chain?: Hop[];
}

interface Outcome {
  blocks: Block[];
  notices: Notice[];
  /** The text if there are no blocks. */
  none: string[];
}

export async function trace(request: TraceRequest, context: Context): Promise<TraceAnswer> {
  const workspace = new WorkspaceGraph(context);
  const paths = listOf(request.path);
  const isInScope = await workspace.scopeOf(paths);
  const ends: Subject[][] = [];
  const [missing, notices]: [string[], Notice[]] = [[], []];
  for (const field of request.to === undefined ? ["from" as const] : ["from", "to"] as const) {
    const name = request[field] ?? "";
    if (name.trim() === "") throw badInput(`${field} is empty: give a name, such as "Client.send"`, field);
    const located = await workspace.locate(name);
    const { subjects } = located;
    if (subjects.length === 0 && !context.deadline.reason) missing.push(await workspace.undefinedText(name, located));
    if (subjects.length > MAX_ENDS) {
      const others = NameList.of(subjects.slice(MAX_ENDS).map(describeSubject));
      notices.push(
        notice("limit_reached", `${excerpt(name)} has ${subjects.length} definitions; not traced: ${others}`),
      );
    }
    ends.push(subjects.slice(0, MAX_ENDS));
  }
  const [from, to] = ends;
  const skipsTests = !request.tests && !ends.flat().some(({ unit }) => isTestPath(unit.path));
  const options = { paths, skipsTests, isInScope, maxHops: request.depth ?? (to ? MAX_HOPS : TREE_DEPTH) };
  const outcome: Outcome = ends.some(({ length }) => length === 0)
    ? { blocks: [], notices: [], none: missing }
    : to
    ? await chainsBetween(workspace, { from, to }, options)
    : await treeOf(workspace, from, options);

  const { blocks, none } = outcome;
  const found = blocks.length > 0;
  notices.push(...outcome.notices, ...workspace.notices("a call in a file it did not reach is not here", { found }));
  const { reason } = context.deadline;
  if (reason && !notices.some(({ kind }) => kind === reason)) {
    notices.push(notice(reason, "stopped early: give path, or raise timeout_ms"));
  }
  // Calls through reflection, events or other languages cannot be seen, so having found no chain is no proof.
  if (!found) {
    return {
      ...answerOf({ rows: none, notices, found, noMatchText: none.join("\n"), isPartial: missing.length === 0 }),
      chains: [],
    };
  }
  const window = new PageWindow({
    unit: ["call", "calls"],
    cut: ({ more }) => ({ extent: `${more} more`, remedy: "lower depth" }),
  }, { hasPages: false });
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

type Options = Parameters<typeof findChains>[2];

async function chainsBetween(
  { graph }: WorkspaceGraph,
  ends: { from: Subject[]; to: Subject[] },
  options: Options,
): Promise<Outcome> {
  const { chains, forward, backward } = await findChains(graph, ends, options);
  const blocks = chains.map((chain, at): Block => {
    const isShown = (hop: Hop): boolean =>
      chains.slice(0, at).some((other) =>
        other.some((each) => each.use.path === hop.use.path && each.use.at === hop.use.at)
      );
    const rows = chain.map((hop) => isShown(hop) ? AS_ABOVE : `${nameOf(hop.caller)} ${placeOf(hop)}`)
      .filter((row, at, all) => row !== all[at - 1]);
    const last = chain[chain.length - 1].callee;
    return {
      rows: [
        ...at > 0 ? ["or"] : [],
        ...rows,
        `${nameOf(last)} ${printable(last.unit.path)}:${last.symbol.start_line}`,
      ],
      chain,
    };
  });
  const sideOf = ({ levels, reached, ends, left }: Side, verb: string): string => {
    const extent = `${counted(reached, "definition")} in ${counted(levels, "hop")}${
      left > 0 ? ` (${left} not followed)` : ""
    }`;
    return `${verb} ${
      reached === 0 ? "nothing that resolves" : `${extent}; the trail ends at ${NameList.of(ends.map(describeSubject))}`
    }`;
  };
  const [from, to] = [ends.from[0], ends.to[0]].map(nameOf);
  const none = [
    `no chain of calls was found from ${from} to ${to}`,
    sideOf(forward, `${from} reaches`),
    sideOf(backward, `${to} is reached from`),
  ];
  const notices = chains.length === 0 && options.skipsTests
    ? [hintNotice("tests, reflection and events are not followed")]
    : [];
  return { blocks, notices, none };
}

async function treeOf(
  { graph }: WorkspaceGraph,
  roots: Subject[],
  { maxHops, isInScope, skipsTests }: Options,
): Promise<Outcome> {
  const [calls, unresolved] = [new Map<string, Hop[]>(), new Map<string, Set<string>>()];
  const depths = new Map(roots.map(({ key }) => [key, 0]));
  const notices: Notice[] = [];
  for (let level = roots, depth = 1; depth <= maxHops && level.length > 0 && !await graph.hasStopped(); depth++) {
    if (level.length > MAX_OPENED) {
      notices.push(
        notice(
          "limit_reached",
          `what ${level.length - MAX_OPENED} more definitions call is not here: trace from one of them`,
        ),
      );
    }
    const callees = await hopsOutOf(graph, level.slice(0, MAX_OPENED));
    for (const [{ key }, names] of callees.unresolved) unresolved.set(key, names);
    const hops = callees.hops.filter(({ callee: { unit: { path } } }) =>
      isInScope(path) && !(skipsTests && isTestPath(path))
    );
    for (const [key, own] of groupedBy(hops, ({ caller }) => caller.key)) {
      calls.set(
        key,
        [...groupedBy(own, ({ callee }) => callee.key).values()].map((same) =>
          same.find(({ doubt }) => !doubt) ?? same[0]
        ),
      );
    }
    level = hops.map(({ callee }) => callee).filter(({ key }) => !depths.has(key) && depths.set(key, depth));
  }
  const blocks: Block[] = [];
  const opened = new Set<string>();
  const add = (subject: Subject, chain: Hop[], row: string): void => {
    const isOpened = depths.get(subject.key) === chain.length && !opened.has(subject.key);
    const [hops = [], names] = isOpened ? [calls.get(subject.key), unresolved.get(subject.key)] : [];
    if (isOpened) opened.add(subject.key);
    const indent = " ".repeat(chain.length + 1);
    const rows = [row, ...names ? [`${indent}(not resolved: ${excerpt([...names].join(", "), 200)})`] : []];
    blocks.push({ rows, chain: hops.length === 0 && chain.length > 0 ? chain : undefined });
    for (const hop of hops) {
      const { callee, use, doubt } = hop;
      const home = callee.unit.path === subject.unit.path ? "" : `${printable(callee.unit.path)}:`;
      add(
        callee,
        [...chain, hop],
        `${indent}${use.line}:${nameOf(callee)} ${home}${spanOf(callee)}${doubt ? ` (${doubt})` : ""}`,
      );
    }
  };
  for (const root of roots) add(root, [], `${nameOf(root)} ${printable(root.unit.path)}:${spanOf(root)}`);
  const isResolved = roots.every(({ unit }) => unit.hasRelations);
  const none = [`calls out of ${roots[0].unit.language} are not resolved: read ${nameOf(roots[0])}, or give to`];
  if (isResolved && calls.size + unresolved.size === 0 && !graph.deadline.reason) {
    notices.push(hintNotice("it calls nothing that the workspace defines"));
  }
  return { blocks: isResolved ? blocks : [], notices, none };
}

function nameOf({ symbol }: Subject): string {
  return excerpt(symbol.name, 200);
}

function spanOf({ symbol: { start_line, end_line } }: Subject): string {
  return start_line === end_line ? `${start_line}` : `${start_line}-${end_line}`;
}

function placeOf({ use, doubt }: Hop): string {
  return `${printable(use.path)}:${use.line}: ${shortLineOf(use)}${doubt ? ` (unsure: ${doubt})` : ""}`;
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
