// The rows of `trace`.
import type { CallNode } from "../../graph/call_tree.ts";
import type { Side } from "../../graph/chains.ts";
import type { Hop } from "../../graph/hops.ts";
import type { Subject } from "../../graph/subject.ts";
import { shortLineOf } from "../../graph/use.ts";
import { describeSubject } from "../../toolkit/code_graph.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";

/** Rows that are shown together or not at all, and the chain that they complete. */
export interface Block {
  rows: string[];
  chain?: Hop[];
}

/** A run of hops that an earlier chain has shown takes one row. */
export function chainBlocks(chains: Hop[][]): Block[] {
  const shown = new Set<string>();
  return chains.flatMap((chain, index) => {
    const keys = chain.map(({ use, callee }) => `${use.path}:${use.at} ${callee.key}`);
    const isRepeated = keys.map((key) => shown.has(key));
    for (const key of keys) shown.add(key);
    const blocks = chain.flatMap((hop, at): Block[] => {
      if (!isRepeated[at]) return [{ rows: [`${nameOf(hop.caller)} ${placeOf(hop)}`] }];
      const start = chain[isRepeated.lastIndexOf(false, at) + 1].caller;
      return isRepeated[at + 1] ? [] : [{ rows: [`${nameOf(start)} as above to ${nameOf(hop.callee)}`] }];
    });
    const [end, last] = [chain[chain.length - 1].callee, blocks[blocks.length - 1]];
    if (index > 0) blocks[0].rows.unshift("or");
    if (!isRepeated.at(-1)) last.rows.push(`${nameOf(end)} ${printable(end.unit.path)}:${end.symbol.start_line}`);
    last.chain = chain;
    return blocks;
  });
}

export function treeBlocks({ subject, chain, children, unresolved }: CallNode): Block[] {
  const hop = chain.at(-1);
  const indent = " ".repeat(chain.length);
  const file = subject.unit.path === hop?.use.path ? "" : `${printable(subject.unit.path)}:`;
  const rows = [
    `${indent}${hop ? `${hop.use.line}:` : ""}${nameOf(subject)} ${file}${spanOf(subject)}${
      hop?.doubt ? ` (${hop.doubt})` : ""
    }`,
    ...unresolved.length > 0 ? [`${indent} (not resolved: ${excerpt(unresolved.join(", "), 200)})`] : [],
  ];
  return [{ rows, chain: hop && children.length === 0 ? chain : undefined }, ...children.flatMap(treeBlocks)];
}

/** Says how far one side of a search came. `lead` is such as "main reaches". */
export function trailRow(lead: string, { hops, reached, ends, left }: Side): string {
  if (reached === 0) return `${lead} ${left > 0 ? "what was not yet searched" : "nothing that resolves"}`;
  const extent = `${counted(reached, "definition")} in ${counted(hops, "hop")}${
    left > 0 ? ` (${left} not followed)` : ""
  }`;
  return `${lead} ${extent}; the trail ends at ${NameList.of(ends.map(describeSubject))}`;
}

export function nameOf({ symbol }: Subject): string {
  return excerpt(symbol.name, 200);
}

function spanOf({ symbol: { start_line, end_line } }: Subject): string {
  return start_line === end_line ? `${start_line}` : `${start_line}-${end_line}`;
}

function placeOf({ use, doubt }: Hop): string {
  return `${printable(use.path)}:${use.line}: ${shortLineOf(use)}${doubt ? ` (unsure: ${doubt})` : ""}`;
}
