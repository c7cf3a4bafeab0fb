// Finds all that extend or implement a type, however indirectly, or that override a method.
import type { CodeGraph } from "./graph.ts";
import { isMember } from "./hierarchy.ts";
import { offsetOfName, type Subject, subjectOf, subjectOfBinding } from "./subject.ts";
import { keyOfShape, type Shape } from "./unit.ts";
import { type Use, useAt } from "./use.ts";
import { type Findings, UseFinder } from "./uses.ts";
import { isOwn } from "./values.ts";
import { Judge } from "./verdict.ts";

/**
 * `finder` must keep places, and search everywhere: a subtype outside some folder may have one inside it.
 */
export async function findSubtypes(graph: CodeGraph, subject: Subject, finder: UseFinder): Promise<Findings> {
  const all: Findings = { uses: [], ruledOut: 0, mentions: new Map() };
  const seen = new Set([subject.key]);
  const isType = subject.targets[0].bounds.some(({ binding }) => binding.kind === "type" || binding.kind === "alias") ||
    subject.targets[0].bounds.length === 0;
  let level: [Subject, Use["doubt"]][] = [[subject, undefined]];
  const add = async (use: Use, next: typeof level): Promise<void> => {
    const { unit, definition } = use.place ?? {};
    const subtype = isType && unit && definition && definition.kind !== "impl"
      ? await subjectOf(graph, unit, [definition])
      : undefined;
    const isNamedType = subtype && /^(?:class|interface|struct|trait|enum|type)$/.test(subtype.symbol.kind);
    if (isNamedType && seen.has(subtype.key)) return;
    all.uses.push({ ...use, place: undefined });
    if (!isNamedType) return;
    seen.add(subtype.key);
    next.push([subtype, use.doubt]);
  };
  for (const use of await byMethodSet(graph, subject)) {
    if (finder.admits(use)) await add(use, level);
  }
  while (level.length > 0 && !await graph.hasStopped()) {
    const next: typeof level = [];
    for (const [at, { uses, ruledOut }] of (await finder.find(level.map(([each]) => each))).entries()) {
      all.ruledOut += ruledOut;
      for (const use of uses.filter(mayBeSubtype)) {
        await add({ ...use, kind: "subtype", doubt: use.doubt ?? level[at][1] }, next);
      }
    }
    level = next;
  }
  return all;
}

function mayBeSubtype({ kind, doubt, symbol, line, text }: Use): boolean {
  if (kind === "subtype" || doubt === "same shape") return true;
  const isUnresolved = doubt === "by name only" || doubt === "unparsed";
  // Where names are not resolved, a use in the head of a type or a method is as much as can be told.
  return isUnresolved &&
    (symbol
      ? line - symbol.start_line < 3 && text.includes(symbol.name.replace(/.*\//, ""))
      : /\b(?:class|extends|implements)\b/.test(text));
}

/** In Go, a type implements an interface by having its methods. So the types that have the rarest of them are tried. */
async function byMethodSet(graph: CodeGraph, subject: Subject): Promise<Use[]> {
  const resolver = await graph.resolverOf(subject.unit);
  const [type] = await resolver?.valuesOf([{ is: "found", bounds: subject.targets[0].bounds }]) ?? [];
  if (
    !resolver?.dialect.unitsExtending || !resolver.dialect.isStructural || !type || !isOwn(type) ||
    !type.unit.scopes[type.scope].isAbstract
  ) return [];
  const methods = [...(await resolver.hierarchy.ancestryOf(type)).shapes.values()]
    .flatMap(({ unit, scope }) =>
      unit.bindingsOf(scope).filter((binding) => isMember(unit, binding)).map((binding) => ({ unit, binding }))
    )
    .sort((a, b) => b.binding.name.length - a.binding.name.length);
  if (methods.length === 0) return [];
  const { name } = methods[0].binding;
  const method = await subjectOfBinding(graph, methods[0].unit, methods[0].binding);
  const judge = new Judge(resolver, method.targets[0].bounds);
  const holders = new Map<string, Shape>();
  for await (
    const [, unit] of graph.unitsSpelling(await graph.project.sources.searchPattern(`^func ?\\(.*\\) ?${name}\\(`), [
      name,
    ])
  ) {
    for (const binding of unit?.bindingsNamed(name).filter(({ owner }) => owner !== undefined) ?? []) {
      const holder = unit && await resolver.hierarchy.holderOf({ unit, binding });
      if (holder) holders.set(keyOfShape(holder), holder);
    }
  }
  // A type may also have that method through one that it embeds, and the others of its own.
  const uses: Use[] = [];
  const finder = new UseFinder(graph, { keepsPlaces: true });
  for (let level = [...holders.values()]; level.length > 0 && !await graph.hasStopped();) {
    const partial: Subject[] = [];
    for (const { unit, scope } of level) {
      const definition = unit.definitionAt(unit.scopes[scope].from);
      const file = await graph.project.file(unit.path);
      if (!definition || !file || unit.symbols.hasHiddenName(definition)) continue;
      if (!await judge.satisfies({ unit, scope }, type)) partial.push(await subjectOf(graph, unit, [definition]));
      else {
        const use = useAt(unit, file, {
          at: offsetOfName(unit, definition),
          name: definition.names[0],
          kind: "subtype",
        });
        uses.push({ ...use, place: { unit, definition, reference: undefined } });
      }
    }
    const embedding = (await finder.find(partial)).flatMap(({ uses }) => uses).filter(({ kind }) => kind === "subtype");
    level = embedding.flatMap(({ place, at }) => place ? { unit: place.unit, scope: place.unit.scopeAt(at) } : [])
      .filter((shape) => !holders.has(keyOfShape(shape)) && holders.set(keyOfShape(shape), shape));
  }
  return uses;
}
