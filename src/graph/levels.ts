// The users of the definitions that hold some uses, level by level.
import type { CodeGraph } from "./graph.ts";
import { type Subject, subjectOf } from "./subject.ts";
import { isDeclaration, type Use } from "./use.ts";
import type { UseFinder } from "./uses.ts";

export interface DeepUse {
  use: Use;
  depth: number;
  /** The name of what it uses. */
  used: string;
}

interface LevelOptions {
  graph: CodeGraph;
  finder: UseFinder;
  maxDepth: number;
  /** Of one level. */
  maxFollowed: number;
  isWanted(use: Use): boolean;
}

/** Sure uses come first, and among equals those outside tests. */
export function compareUses(a: Use, b: Use): number {
  return Number(a.doubt !== undefined) - Number(b.doubt !== undefined) || Number(a.isInTest) - Number(b.isInTest);
}

/**
 * The levels after `first`, with tests last. A use is as unsure as any on the way to it. `dropped` counts the
 * definitions whose users were not sought, and `unwanted` has the uses that `isWanted` left out.
 */
export async function deeperLevels(
  subject: Subject,
  first: Use[],
  { graph, finder, maxDepth, maxFollowed, isWanted }: LevelOptions,
): Promise<{ entries: DeepUse[]; dropped: { depth: number; count: number }[]; unwanted: Use[] }> {
  const seen = new Set([subject.key]);
  const levels: DeepUse[][] = [];
  const unwanted: Use[] = [];
  const dropped: { depth: number; count: number }[] = [];
  for (let depth = 2, uses = first; depth <= maxDepth; depth++) {
    const holders = await holdersOf(graph, uses, seen);
    const count = holders.splice(maxFollowed).length;
    if (count > 0) dropped.push({ depth: depth - 1, count });
    const level = (await finder.find(holders.map(([holder]) => holder))).flatMap(({ uses }, at) => {
      const [holder, { doubt }] = holders[at];
      const inCode = uses.filter(({ kind }) => kind !== "import" && kind !== "subtype").filter((use) =>
        !isDeclaration(use)
      );
      for (const use of inCode) if (!isWanted(use)) unwanted.push(use);
      return inCode.filter(isWanted)
        .map((use): DeepUse => ({ use: { ...use, doubt: use.doubt ?? doubt }, depth, used: holder.symbol.name }));
    }).sort((a, b) => compareUses(a.use, b.use));
    levels.push(level);
    uses = level.map(({ use }) => use);
  }
  return { entries: levels.flat().sort((a, b) => Number(a.use.isInTest) - Number(b.use.isInTest)), dropped, unwanted };
}

/** The definitions around the uses, each with its first use. Those in `seen` are left out, and the others join it. */
async function holdersOf(graph: CodeGraph, uses: Use[], seen: Set<string>): Promise<[Subject, Use][]> {
  const holders: [Subject, Use][] = [];
  for (const use of uses) {
    const { unit, definition } = use.place ?? {};
    if (await graph.hasStopped()) break;
    if (!unit || !definition || definition.kind === "test" || use.kind === "import" || isDeclaration(use)) continue;
    const holder = unit.symbols.hasHiddenName(definition) ? undefined : await subjectOf(graph, unit, [definition]);
    if (!holder || seen.has(holder.key)) continue;
    seen.add(holder.key);
    holders.push([holder, use]);
  }
  return holders;
}
