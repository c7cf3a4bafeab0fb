// The names that a module no longer offers, though no definition of that name need be gone.
import { areRelated, type CodeGraph } from "../../graph/graph.ts";
import type { Unit } from "../../graph/unit.ts";
import { type Use, useAt } from "../../graph/use.ts";
import { languageOf } from "../../syntax/languages/registry.ts";
import type { Binding } from "../../syntax/relations.ts";
import { groupedBy } from "../../util/groups.ts";
import type { Entry } from "./entries.ts";
import type { Node } from "./pairing.ts";

const OFFERS_NAMES = /\.([cm]?[jt]sx?|vue|svelte)$|(^|\/)__init__\.py$/;
const PASSES_ALL_ON = /(?<=^export (type )?\* from ["'])[^"']+/gm;

export interface LostExport {
  /** The old file. */
  unit: Unit;
  /** Any of its nodes. */
  node: Node;
  /** `*` for all that it passed on of another module. */
  name: string;
}

export async function lostExportsOf(entries: Entry[], before: CodeGraph, after: CodeGraph): Promise<LostExport[]> {
  const nodes = entries.filter(mayLoseExport).flatMap(({ old }) => old ?? []);
  const lost: LostExport[] = [];
  for (const [path, [node]] of groupedBy(nodes, ({ sheet }) => sheet.path)) {
    if (await after.hasStopped()) break;
    const [[unit], [now]] = [await before.project.units([path], "whole"), await after.project.units([path], "whole")];
    const { symbols } = node.sheet;
    if (!unit || !symbols) continue;
    const kept = new Set(now ? offeredBy(now).map(({ name }) => name) : []);
    // The compared text has the rules of both revisions.
    const isShown = ({ name, at }: Binding): boolean =>
      at < 0 || !symbols.isRedacted({ start: symbols.index.pointAt(at), end: symbols.index.pointAt(at + name.length) });
    const names = offeredBy(unit).filter((binding) => !kept.has(binding.name) && isShown(binding));
    for (const name of new Set(names.map(({ name }) => name))) lost.push({ unit, node, name });
    const stars = new Set(now?.symbols.text.match(PASSES_ALL_ON));
    if (symbols.text.match(PASSES_ALL_ON)?.some((each) => !stars.has(each))) lost.push({ unit, node, name: "*" });
  }
  return lost;
}

function mayLoseExport({ old, change, hunks }: Entry): boolean {
  if (!old || !OFFERS_NAMES.test(old.sheet.path)) return false;
  const removed = hunks.flatMap(({ removed }) => removed);
  return change !== "changed" || removed.some((line) => !old.definition || /\bexport/.test(old.sheet.lines[line - 1]));
}

function offeredBy(unit: Unit): Binding[] {
  return unit.bindingsOf(0).filter(({ exported }) => exported || unit.language === "python");
}

/** The default imports of a module that has lost that export. They spell no name, so a search for one misses them. */
export async function defaultImportsOf(old: Unit, graph: CodeGraph): Promise<Use[]> {
  const words = await (await graph.resolverOf(old))?.dialect.wordsOfModule(old) ?? [];
  const paths = (await graph.project.sources.search(words))
    .filter((path) => areRelated(languageOf(path, "")?.name, old.language));
  const uses: Use[] = [];
  for await (const [path, unit] of graph.unitsSpelling(paths, words)) {
    const [file, resolver] = [await graph.project.file(path), unit && await graph.resolverOf(unit)];
    if (!unit || !file || !resolver) continue;
    for (const { name, at, value = 0 } of unit.bindingsOf(0)) {
      const term = unit.terms[value];
      if (term[0] !== "member" || term[1] !== "default" || at < 0) continue;
      const from = unit.terms[term[3]];
      if (from[0] !== "module" || unit.isHidden(from[2], from[3] - from[2])) continue;
      const modules = (await resolver.evaluate(unit, term[3])).filter((each) => each.is === "module");
      // The specifier of a file that is gone leads nowhere, so its last name must do.
      const last = from[1].split("/").at(-1)?.replace(/\.[cm]?[jt]sx?$/, "") ?? "";
      const isIt = modules.length > 0
        ? modules.some(({ id }) => id === old.path)
        : words.includes(last) || /^\.*$/.test(last);
      if (isIt) uses.push({ ...useAt(unit, file, { at, name, kind: "import" }), doubt: "by name only" });
    }
  }
  return uses;
}
