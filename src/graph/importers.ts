// Finds the files that import a file.
import { isReference } from "../syntax/relations.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { areRelated, type CodeGraph } from "./graph.ts";
import type { Unit } from "./unit.ts";
import { type Use, useAt } from "./uses.ts";

/** One use for each importing line. */
export async function findImporters(graph: CodeGraph, imported: Unit, paths?: string[]): Promise<Use[]> {
  const resolver = await graph.resolverOf(imported);
  if (!resolver) return [];
  const { dialect } = resolver;
  const words = await dialect.wordsOfModule(imported);
  const files = (await graph.project.sources.search(words, paths))
    .filter((path) => path !== imported.path && areRelated(languageOf(path, "")?.name, imported.language));
  const uses = new Map<string, Use>();
  for await (const [path, unit] of graph.unitsSpelling(files, words)) {
    const file = await graph.project.file(path);
    if (!unit || !file) continue;
    for (const [id, term] of unit.terms.entries()) {
      const isImport = term[0] === "module"
        ? term[1] !== ""
        : isReference(term) && term[2] >= 0 && words.includes(term[1]) &&
          (term[5] === "import" || dialect.isolatesModules);
      if (!isImport || (term[0] !== "module" && !isReference(term)) || unit.isHidden(term[2], 1)) continue;
      const isIt = (await resolver.meaningsOf(unit, id)).some((each) =>
        each.is === "module"
          ? !each.scope && (dialect.holds?.(each, imported.path) ?? each.id === imported.path)
          : each.is === "found" && each.bounds[0].unit.path === imported.path
      );
      const use = isIt ? useAt(unit, file, { at: term[2], name: term[1], kind: "import" }) : undefined;
      if (use) uses.set(`${path}:${use.line}`, use);
    }
  }
  return [...uses.values()];
}
