// Turns the sites that change into new texts, and new names for the files that are called after the definition.
import type { CodeGraph } from "../../graph/graph.ts";
import type { Proposal } from "../../graph/renaming/conflicts.ts";
import { type Change, Rewrite } from "../../graph/renaming/edits.ts";
import type { Changed } from "../../graph/renaming/overlay.ts";
import type { Renaming, Site } from "../../graph/renaming/renaming.ts";
import { groupedBy } from "../../util/groups.ts";

/** With `moves`, from the present path of each file that gets another. */
export async function proposalOf(
  graph: CodeGraph,
  { subject, family, resolver }: Renaming,
  { to, sites }: { to: string; sites: Site[] },
): Promise<Proposal & { moves: Map<string, string> }> {
  const [{ name }] = subject.targets;
  const moves = new Map<string, string>();
  for (const bound of family?.definitions[0] ?? []) {
    for (const [from, into] of await resolver?.dialect.filesNamedAfter?.(bound, to) ?? []) moves.set(from, into);
  }
  const proposal = { to, sites, moves, rewrites: new Map<string, Rewrite>(), changed: new Map() as Changed };
  const byPath = groupedBy(sites, ({ unit }) => unit.path);
  for (const path of new Set([...byPath.keys(), ...moves.keys()])) {
    const own = byPath.get(path) ?? [];
    const file = own[0]?.file ?? await graph.project.file(path);
    if (!file) continue;
    const changes = [...groupedBy(own, ({ at }) => at).values()].map(([{ at, side }, other]): Change => ({
      at,
      side: other ? "whole" : side,
    }));
    const before = own[0]?.unit.symbols.text ?? await graph.project.text(path);
    const rewrite = new Rewrite(before, changes, name, to);
    if (own.length > 0) proposal.rewrites.set(path, rewrite);
    proposal.changed.set(path, { file, before, text: rewrite.text, path: moves.get(path) ?? path });
  }
  return proposal;
}
