// Finds the named types below some types, a level at a time. It parses only files that have a name in a type's head.
import { areRelated, type CodeGraph } from "../graph.ts";
import type { Resolver } from "../resolver.ts";
import { offsetsOf } from "../spelling.ts";
import { keyOfShape, type Shape } from "../unit.ts";

const MAX_HEAD_CHARS = 1000;
const IN_HEAD = /\b(?:class|interface|struct|enum|record)\b[^{;]*$|\b(?:extends|implements)\s[^{;]*$/;

export async function descendantsOf(graph: CodeGraph, resolver: Resolver, types: Shape[]): Promise<Shape[]> {
  const { project } = graph;
  const found = new Map(types.map((type) => [keyOfShape(type), type]));
  for (let level = types; level.length > 0 && !await graph.hasStopped();) {
    const names = [...new Set(level.flatMap(({ unit, scope }) => unit.bindingOfScope(scope)?.name ?? []))];
    const paths: string[] = [];
    for (const path of await project.sources.search(names)) {
      const isCode = areRelated(await project.languageOf(path), types[0].unit.language);
      if (isCode && mayInherit(await project.text(path), names)) paths.push(path);
    }
    level = [];
    for await (const [, unit] of graph.unitsSpelling(paths, names)) {
      for (const [scope, { kind, supertypes }] of unit?.scopes.entries() ?? []) {
        if (!unit || kind !== "class" || !supertypes || found.has(keyOfShape({ unit, scope }))) continue;
        const { shapes } = await resolver.hierarchy.ancestryOf({ unit, scope });
        if (![...shapes.keys()].some((key) => found.has(key))) continue;
        found.set(keyOfShape({ unit, scope }), { unit, scope });
        level.push({ unit, scope });
      }
    }
  }
  return [...found.values()];
}

/** An import may also give the base another name. */
function mayInherit(text: string, names: string[]): boolean {
  return names.some((name) =>
    offsetsOf(name, text, undefined).some((at) =>
      text.startsWith(" as ", at + name.length) || IN_HEAD.test(text.slice(Math.max(0, at - MAX_HEAD_CHARS), at))
    )
  );
}
