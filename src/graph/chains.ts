// Finds the shortest chains of calls from some definitions to others, from both ends at once.
//
// Only the search backwards is complete, since it stands on the search for uses. The one forwards follows just the
// calls that resolve, and is there to meet it halfway.
import { isTestPath } from "../symbols/test_files.ts";
import type { CodeGraph } from "./graph.ts";
import { type Hop, hopsInto, hopsOutOf } from "./hops.ts";
import type { Subject } from "./subject.ts";
import type { UseOptions } from "./uses.ts";

export const MAX_HOPS = 20;
const MAX_CHAINS = 3;
/** Of one side's level. Those with the surest chains are taken. */
const MAX_FRONTIER = 200;
/** A chain that rests on a guess is kept, but this many more levels are tried for one that does not. */
const EXTRA_LEVELS = 2;
const GUESSES: Hop["doubt"][] = ["unknown receiver", "by name only", "unresolved import", "global name"];

interface Node {
  subject: Subject;
  /** The best ways between it and its side's end, in the order of the calls. */
  chains: Hop[][];
  leadsOn: boolean;
}

export interface Side {
  levels: number;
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

class Frontier {
  readonly nodes = new Map<string, Node>();
  level: Node[];
  levels = 0;
  dropped = 0;
  readonly #isForward: boolean;

  constructor(ends: Subject[], isForward: boolean) {
    this.#isForward = isForward;
    this.level = ends.map((subject) => ({ subject, chains: [[]], leadsOn: false }));
    for (const node of this.level) this.nodes.set(node.subject.key, node);
  }

  advance(hops: Hop[]): void {
    const next = new Map<string, Node>();
    const known = new Set<string>();
    for (const hop of hops.toSorted((a, b) => costOf([a]) - costOf([b]))) {
      const [near, far] = this.#isForward ? [hop.caller, hop.callee] : [hop.callee, hop.caller];
      const [from, pair] = [this.nodes.get(near.key), `${near.key} ${far.key}`];
      if (!from || known.has(pair) || near.key === far.key) continue;
      known.add(pair);
      const chains = from.chains.map((chain) => this.#isForward ? [...chain, hop] : [hop, ...chain]);
      const earlier = this.nodes.get(far.key);
      // A longer way to a definition counts only if it is surer.
      if (earlier && !next.has(far.key) && guessesIn(chains[0]) >= guessesIn(earlier.chains[0])) continue;
      const node = earlier ?? { subject: far, chains: [], leadsOn: false };
      node.chains = bestOf([...node.chains, ...chains]);
      from.leadsOn = true;
      next.set(far.key, node);
      this.nodes.set(far.key, node);
    }
    const level = [...next.values()].sort((a, b) => costOf(a.chains[0]) - costOf(b.chains[0]));
    this.dropped += Math.max(0, level.length - MAX_FRONTIER);
    this.level = level.slice(0, MAX_FRONTIER);
    this.levels += Number(level.length > 0);
  }

  get side(): Side {
    const ends = [...this.nodes.values()].filter(({ leadsOn }) => !leadsOn).sort((a, b) =>
      b.chains[0].length - a.chains[0].length
    );
    const reached = [...this.nodes.values()].filter(({ chains }) => chains[0].length > 0).length;
    return {
      levels: this.levels,
      reached,
      ends: ends.map(({ subject }) => subject),
      left: this.dropped + this.level.length,
    };
  }
}

function guessesIn(chain: Hop[]): number {
  return chain.filter(({ doubt }) => GUESSES.includes(doubt)).length;
}

/** A chain with no guess comes first. An unsure hop costs about as much as two sure ones. */
function costOf(chain: Hop[]): number {
  return 1000 * guessesIn(chain) + chain.length + chain.filter(({ doubt }) => doubt).length * 1.01;
}

function bestOf(chains: Hop[][]): Hop[][] {
  const distinct = new Map(
    chains.map((chain) => [chain.map(({ caller, callee }) => `${caller.key} ${callee.key}`).join(), chain]),
  );
  return [...distinct.values()].sort((a, b) => costOf(a) - costOf(b)).slice(0, MAX_CHAINS);
}

export async function findChains(
  graph: CodeGraph,
  ends: { from: Subject[]; to: Subject[] },
  options: UseOptions & { maxHops: number; isInScope(path: string): boolean },
): Promise<Trace> {
  const [forward, backward] = [new Frontier(ends.from, true), new Frontier(ends.to, false)];
  const subjectsOf = ({ level }: Frontier): Subject[] => level.map(({ subject }) => subject);
  let chains: Hop[][] = [];
  for (let extra = 0; backward.levels < options.maxHops && !await graph.hasStopped();) {
    const mayGoForward = forward.level.length > 0 && forward.levels < options.maxHops;
    if (backward.level.length === 0 && (!mayGoForward || forward.levels >= 2)) break;
    if (mayGoForward && (backward.level.length === 0 || forward.level.length <= backward.level.length)) {
      const { hops } = await hopsOutOf(graph, subjectsOf(forward));
      forward.advance(
        hops.filter(({ callee: { unit: { path } }, use }) =>
          options.isInScope(use.path) && !(options.skipsTests && isTestPath(path))
        ),
      );
    } else {backward.advance(
        await hopsInto(
          graph,
          subjectsOf(backward).filter(({ symbol }) => symbol.kind !== "test"),
          options,
        ),
      );}
    chains = bestOf(
      joined(forward, backward, ends.from).filter(({ length }) => length > 0 && length <= options.maxHops),
    );
    if (chains.length > 0 && (guessesIn(chains[0]) === 0 || extra++ >= EXTRA_LEVELS)) break;
  }
  const best = chains.filter((chain) => guessesIn(chain) === guessesIn(chains[0]));
  return { chains: best, forward: forward.side, backward: backward.side };
}

function joined(forward: Frontier, backward: Frontier, starts: Subject[]): Hop[][] {
  return [...backward.nodes].flatMap(([key, { subject, chains: tails }]) => {
    // What a class or a function holds is part of it.
    const isInStart = starts.some(({ unit, symbol }) =>
      unit.path === subject.unit.path && subject.symbol.name.startsWith(`${symbol.name}/`)
    );
    const heads = forward.nodes.get(key)?.chains ?? (isInStart ? [[]] : []);
    return heads.flatMap((head) => tails.map((tail) => [...head, ...tail]))
      .filter((chain) => new Set(chain.map(({ caller }) => caller.key)).size === chain.length);
  });
}
