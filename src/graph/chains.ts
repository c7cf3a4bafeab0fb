// Finds the shortest chains of calls from some definitions to others, from both ends at once.
//
// Only the search backwards is complete, since it stands on the search for uses. The one forwards follows just the
// calls that resolve, and is there to meet it halfway.
import { groupedBy } from "../util/groups.ts";
import { hopsOutOf } from "./callees.ts";
import { hopsInto } from "./callers.ts";
import type { CodeGraph } from "./graph.ts";
import type { Hop, HopOptions } from "./hops.ts";
import type { Subject } from "./subject.ts";

export const MAX_HOPS = 20;
const MAX_CHAINS = 3;
/** The chains among which those are chosen. */
const MAX_CANDIDATES = 30;
/** What a hop adds to a chain's cost for each chosen chain that has it too. */
const SHARED_HOP_COST = 0.75;
/** The definitions that one side follows in one step, and in all. */
const MAX_STEP = 200;
const MAX_FOLLOWED = 3000;
/** A chain that rests on a guess is kept, but this many more steps are tried for one that does not. */
const EXTRA_STEPS = 4;
/** The shortest chain is often a side road, so this many more steps are tried for others, where they are cheap. */
const FOR_OTHERS = { steps: 3, maxStep: 60, maxFiles: 5000 };
/** With no callers left, the search forwards goes only this far, to say where its trail ends. */
const MIN_FORWARD_HOPS = 2;
const GUESSES: Hop["doubt"][] = ["unknown receiver", "by name only", "unresolved import", "global name"];

interface Node {
  subject: Subject;
  /** The best ways between it and its side's end, in the order of the calls. */
  chains: Hop[][];
  leadsOn: boolean;
}

export interface Side {
  /** The length of its longest chain. */
  hops: number;
  reached: number;
  /** Where it ended or was stopped, the farthest first. */
  ends: Subject[];
  /** Definitions that were reached and not followed. */
  left: number;
}

export interface Trace {
  chains: Hop[][];
  forward: Side;
  backward: Side;
}

/** What one side of the search has reached. */
class Frontier {
  readonly nodes = new Map<string, Node>();
  readonly #waiting: Set<Node>;
  readonly #isForward: boolean;
  readonly #maxHops: number;
  #followed = 0;

  constructor(ends: Subject[], isForward: boolean, maxHops: number) {
    this.#isForward = isForward;
    this.#maxHops = maxHops;
    for (const subject of ends) this.nodes.set(subject.key, { subject, chains: [[]], leadsOn: false });
    this.#waiting = new Set(this.nodes.values());
  }

  /** The definitions to follow next. Those behind a guess wait until the others are used up. */
  get next(): Subject[] {
    const open = [...this.#waiting].filter(({ chains }) => chains.some(({ length }) => length < this.#maxHops))
      .sort((a, b) => costOf(a.chains[0]) - costOf(b.chains[0]))
      .slice(0, Math.min(MAX_STEP, MAX_FOLLOWED - this.#followed));
    return open.filter(({ chains }) => guessesIn(chains[0]) === guessesIn(open[0].chains[0]))
      .map(({ subject }) => subject);
  }

  /** `hops` are those of `followed`. */
  advance(followed: Subject[], hops: Hop[]): void {
    for (const { key } of followed) this.#waiting.delete(this.nodes.get(key) as Node);
    this.#followed += followed.length;
    const reached = new Set<Node>();
    for (const hop of surestOf(hops)) {
      const [near, far] = this.#isForward ? [hop.caller, hop.callee] : [hop.callee, hop.caller];
      const from = this.nodes.get(near.key);
      if (!from || near.key === far.key) continue;
      const chains = from.chains.map((chain) => this.#isForward ? [...chain, hop] : [hop, ...chain]);
      const known = this.nodes.get(far.key);
      // A longer way to a definition counts only if it is surer.
      if (known && !reached.has(known) && guessesIn(chains[0]) >= guessesIn(known.chains[0])) continue;
      const node = known ?? { subject: far, chains: [], leadsOn: false };
      node.chains = bestOf([...node.chains, ...chains]);
      from.leadsOn = true;
      reached.add(node);
      this.#waiting.add(node);
      this.nodes.set(far.key, node);
    }
  }

  get side(): Side {
    const reached = [...this.nodes.values()].filter(({ chains }) => chains[0].length > 0)
      .sort((a, b) => guessesIn(a.chains[0]) - guessesIn(b.chains[0]) || b.chains[0].length - a.chains[0].length);
    return {
      hops: reached.reduce((most, { chains }) => Math.max(most, chains[0].length), 0),
      reached: reached.length,
      ends: reached.filter(({ leadsOn }) => !leadsOn).map(({ subject }) => subject),
      left: this.#waiting.size,
    };
  }
}

/** One hop for each caller and callee. */
function surestOf(hops: Hop[]): Hop[] {
  const sorted = hops.toSorted((a, b) => costOf([a]) - costOf([b]));
  return [...groupedBy(sorted, ({ caller, callee }) => `${caller.key} ${callee.key}`).values()].map(([hop]) => hop);
}

function guessesIn(chain: Hop[]): number {
  return chain.filter(({ doubt }) => GUESSES.includes(doubt)).length;
}

/** A chain with no guess comes first. An unsure hop costs about as much as two sure ones. */
function costOf(chain: Hop[]): number {
  return 1000 * guessesIn(chain) + chain.length + chain.filter(({ doubt }) => doubt).length * 1.01;
}

/** Chains from one file through the same definitions count as one. */
function bestOf(chains: Hop[][], count = MAX_CHAINS): Hop[][] {
  const sorted = chains.toSorted((a, b) => costOf(a) - costOf(b));
  const keyOf = (chain: Hop[]): string => chain.map(({ callee }) => callee.key).join() + chain[0]?.caller.unit.path;
  return [...groupedBy(sorted, keyOf).values()].slice(0, count).map(([chain]) => chain);
}

/** The best chain, and then those that are short and take another road, since a variant of its end says little. */
function mostDifferentOf(sorted: Hop[][]): Hop[][] {
  const chosen: Hop[][] = [];
  const keyOf = ({ caller, callee }: Hop): string => `${caller.key} ${callee.key}`;
  for (let left = sorted; left.length > 0 && chosen.length < MAX_CHAINS;) {
    const shown = groupedBy(chosen.flat(), keyOf);
    const priceOf = (chain: Hop[]): number =>
      chain.reduce((sum, hop) => sum + SHARED_HOP_COST * (shown.get(keyOf(hop))?.length ?? 0), costOf(chain));
    [chosen[chosen.length], ...left] = left.toSorted((a, b) => priceOf(a) - priceOf(b));
  }
  return chosen;
}

export async function findChains(
  graph: CodeGraph,
  ends: { from: Subject[]; to: Subject[] },
  options: HopOptions,
): Promise<Trace> {
  const { maxHops } = options;
  const [forward, backward] = [new Frontier(ends.from, true, maxHops), new Frontier(ends.to, false, maxHops)];
  let chains: Hop[][] = [];
  /** Keeps the best of the chains that the ways to `to` complete, and says whether one rests on no guess. */
  const meet = (tails: [Subject, Hop[][]][]): boolean => {
    const met = tails.flatMap(([subject, ways]) => joined(headsTo(subject, forward, ends.from), ways));
    chains = bestOf([...chains, ...met.filter(({ length }) => length > 0 && length <= maxHops)], MAX_CANDIDATES);
    return chains.length > 0 && guessesIn(chains[0]) === 0;
  };
  const isSmall = (await graph.project.paths()).all.length <= FOR_OTHERS.maxFiles;
  let stepsForOthers = isSmall ? FOR_OTHERS.steps : 0;
  for (let extra = 0; extra <= EXTRA_STEPS && !await graph.hasStopped(); extra += Number(chains.length > 0)) {
    const [callers, callees] = [forward.next, backward.next];
    const hasChain = chains.length > 0 && guessesIn(chains[0]) === 0;
    if (hasChain && (stepsForOthers-- === 0 || callees.length > FOR_OTHERS.maxStep)) {
      break;
    }
    if (callees.length === 0 && (hasChain || callers.length === 0 || forward.side.hops >= MIN_FORWARD_HOPS)) break;
    if (!hasChain && callers.length > 0 && (callees.length === 0 || callers.length <= callees.length)) {
      const { hops } = await hopsOutOf(graph, callers, options);
      forward.advance(graph.deadline.reason ? [] : callers, hops);
    } else {
      // The files that the other side has reached are parsed already, and a call in one may end the search.
      const files = new Set([...forward.nodes.values()].map(({ subject }) => subject.unit.path));
      const near = surestOf(await hopsInto(graph, callees, { ...options, files }));
      const tailsOf = (hop: Hop): Hop[][] => joined([[hop]], backward.nodes.get(hop.callee.key)?.chains ?? []);
      if (meet(near.map((hop) => [hop.caller, tailsOf(hop)])) && !isSmall) break;
      const hops = await hopsInto(graph, callees, options);
      backward.advance(graph.deadline.reason ? [] : callees, hops);
    }
    meet([...backward.nodes.values()].map(({ subject, chains }) => [subject, chains]));
  }
  const best = chains.filter((chain) => guessesIn(chain) === guessesIn(chains[0]));
  return { chains: mostDifferentOf(best), forward: forward.side, backward: backward.side };
}

/** The ways from a start to a definition. What a class or a function holds is part of it, and needs no hop. */
function headsTo({ key, unit, symbol }: Subject, forward: Frontier, starts: Subject[]): Hop[][] {
  const isInStart = starts.some((start) =>
    start.unit.path === unit.path && symbol.name.startsWith(`${start.symbol.name}/`)
  );
  return forward.nodes.get(key)?.chains ?? (isInStart ? [[]] : []);
}

/** Each head with each tail, unless that passes a definition twice. */
function joined(heads: Hop[][], tails: Hop[][]): Hop[][] {
  return heads.flatMap((head) => tails.map((tail) => [...head, ...tail]))
    .filter((chain) => new Set(chain.map(({ caller }) => caller.key)).size === chain.length);
}
