// `depth`: the users of the definitions that hold some uses, level by level.
import type { CodeGraph } from "../../graph/graph.ts";
import { type Subject, subjectOf } from "../../graph/subject.ts";
import type { Use } from "../../graph/use.ts";
import type { UseFinder } from "../../graph/uses.ts";
import { notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { counted } from "../../util/strings.ts";
import type { Entry } from "./text.ts";

/** Of one level. */
const MAX_FOLLOWED = 300;

interface LevelOptions {
  graph: CodeGraph;
  finder: UseFinder;
  maxDepth: number;
  isWanted(use: Use): boolean;
}

/** Sure uses come first, and among equals those outside tests. */
export function compareUses(a: Use, b: Use): number {
  return Number(a.doubt !== undefined) - Number(b.doubt !== undefined) || Number(a.isInTest) - Number(b.isInTest);
}

/** The levels after `first`, with tests last. A use is as unsure as any on the way to it. */
export async function deeperLevels(
  subject: Subject,
  first: Use[],
  { graph, finder, maxDepth, isWanted }: LevelOptions,
): Promise<{ entries: Entry[]; notices: Notice[] }> {
  const seen = new Set([subject.key]);
  const levels: Entry[][] = [];
  const notices: Notice[] = [];
  for (let depth = 2, uses = first; depth <= maxDepth; depth++) {
    const holders = await holdersOf(graph, uses, seen);
    const dropped = holders.splice(MAX_FOLLOWED).length;
    if (dropped > 0) {
      const extent = `${counted(dropped, "more definition")} at depth ${depth - 1}`;
      notices.push(notice("limit_reached", `the users of ${extent} were not sought: give path`));
    }
    const level = (await finder.find(holders.map(([holder]) => holder))).flatMap(({ uses }, at) => {
      const [holder, { doubt }] = holders[at];
      return uses.filter((use) => use.kind !== "import" && use.kind !== "subtype" && isWanted(use))
        .map((use): Entry => ({ use: { ...use, doubt: use.doubt ?? doubt }, depth, used: holder.symbol.name }));
    }).sort((a, b) => compareUses(a.use, b.use));
    levels.push(level);
    uses = level.map(({ use }) => use);
  }
  return { entries: levels.flat().sort((a, b) => Number(a.use.isInTest) - Number(b.use.isInTest)), notices };
}

/** The definitions around the uses, each with its first use. Those in `seen` are left out, and the others join it. */
async function holdersOf(graph: CodeGraph, uses: Use[], seen: Set<string>): Promise<[Subject, Use][]> {
  const holders: [Subject, Use][] = [];
  for (const use of uses) {
    const { unit, definition } = use.place ?? {};
    if (await graph.hasStopped()) break;
    if (!unit || !definition || definition.kind === "test" || use.kind === "import") continue;
    const holder = unit.symbols.hasHiddenName(definition) ? undefined : await subjectOf(graph, unit, [definition]);
    if (!holder || seen.has(holder.key)) continue;
    seen.add(holder.key);
    holders.push([holder, use]);
  }
  return holders;
}
