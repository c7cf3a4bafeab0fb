// Finds the files that import a file.
import { isReference } from "../syntax/relations.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { baseNameOf } from "./project.ts";
import { areRelated, type CodeGraph } from "./graph.ts";
import { offsetsOf } from "./spelling.ts";
import type { Unit } from "./unit.ts";
import { type Use, useAt } from "./use.ts";

/** The start of a line, up to the name, that loads a file in a language whose modules are not resolved. */
export const LOADS: RegExp =
  /\b(?:import|export|part|(?:require|include)\w*|(?:auto)?load|dofile|source|us(?:e|ing)|alias)\b|^\s*\.\s/;

/** One use for each importing line. */
export async function findImporters(graph: CodeGraph, imported: Unit, paths?: string[]): Promise<Use[]> {
  const resolver = await graph.resolverOf(imported);
  if (!resolver) return importersByName(graph, imported, paths);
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
      if (!isImport || (term[0] !== "module" && !isReference(term))) continue;
      if (unit.isHidden(term[2], term[0] === "module" ? term[3] - term[2] : term[1].length)) continue;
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

/** Lines that seem to load a file of this name. All are unsure. */
async function importersByName(graph: CodeGraph, imported: Unit, paths?: string[]): Promise<Use[]> {
  const name = baseNameOf(imported.path).replace(/\.\w+$/, "");
  const files = (await graph.project.sources.search([name], paths))
    .filter((path) => path !== imported.path && areRelated(languageOf(path, "")?.name, imported.language));
  const uses: Use[] = [];
  for await (const [path, unit] of graph.unitsSpelling(files, [name])) {
    const file = await graph.project.file(path);
    if (!unit || !file) continue;
    const { text, index, lines } = unit.symbols;
    const at = offsetsOf(name, text, unit.language).find((at) => {
      const point = index.pointAt(at);
      return LOADS.test(lines[point.line - 1].slice(Math.max(0, point.at - 200), point.at)) &&
        !unit.isHidden(at, name.length);
    });
    if (at !== undefined) uses.push({ ...useAt(unit, file, { at, name, kind: "import" }), doubt: "by name only" });
  }
  return uses;
}
