// What some definitions call, level by level.
import { groupedBy } from "../util/groups.ts";
import { hopsOutOf } from "./callees.ts";
import type { CodeGraph } from "./graph.ts";
import type { Hop, HopOptions } from "./hops.ts";
import type { Subject } from "./subject.ts";

/** Of one level. */
const MAX_OPENED = 200;

export interface CallNode {
  subject: Subject;
  /** From its root. */
  chain: Hop[];
  /** A definition that is called from several places has children only where it is first reached. */
  children: CallNode[];
  /** The names that it calls on something unknown. */
  unresolved: string[];
}

/** `unopened` counts the definitions that a level had too many to open. */
export async function findCallTree(
  graph: CodeGraph,
  subjects: Subject[],
  options: HopOptions,
): Promise<{ roots: CallNode[]; unopened: number }> {
  const nodeOf = (subject: Subject, chain: Hop[]): CallNode => ({ subject, chain, children: [], unresolved: [] });
  const roots = subjects.map((subject) => nodeOf(subject, []));
  const seen = new Set(subjects.map(({ key }) => key));
  let [level, unopened] = [roots, 0];
  for (let depth = 1; depth <= options.maxHops && level.length > 0 && !await graph.hasStopped(); depth++) {
    const opened = level.slice(0, MAX_OPENED);
    unopened += level.length - opened.length;
    const { hops, unresolved } = await hopsOutOf(graph, opened.map(({ subject }) => subject), options);
    const byCaller = groupedBy(hops, ({ caller }) => caller.key);
    for (const node of opened) {
      const { key } = node.subject;
      node.unresolved = [...unresolved.get(key) ?? []];
      node.children = [...groupedBy(byCaller.get(key) ?? [], ({ callee }) => callee.key).values()]
        .map((same) => same.find(({ doubt }) => !doubt) ?? same[0])
        .map((hop) => nodeOf(hop.callee, [...node.chain, hop]));
    }
    level = opened.flatMap(({ children }) => children).filter(({ subject: { key } }) =>
      !seen.has(key) && seen.add(key)
    );
  }
  return { roots, unopened };
}
