// A definition that is asked about, with the bindings that are it.
import type { Definition } from "../symbols/definition.ts";
import type { MatchSymbol } from "../symbols/file_symbols.ts";
import { ANY_SPACE, type Binding, type Scope } from "../syntax/relations.ts";
import type { Dialect } from "./dialect.ts";
import type { CodeGraph } from "./graph.ts";
import { isMember } from "./hierarchy.ts";
import type { Shape, Unit } from "./unit.ts";
import { type Bound, isOwn } from "./values.ts";

/** A name whose uses count as the subject's. */
export interface Target {
  name: string;
  /** It is empty if the language, or this kind of definition, is not resolved. */
  bounds: Bound[];
  /** It is a class, of which only the calls count that these constructors could take. */
  constructors?: Scope[];
}

export interface Subject {
  /** The same for the same definition. */
  key: string;
  unit: Unit;
  symbol: MatchSymbol;
  /** Several are overloads. There is none for a field or a local. */
  definitions: Definition[];
  /** Where those spell their names. */
  offsets: number[];
  /** The first is the subject's own name. */
  targets: Target[];
}

export function offsetOfName({ symbols }: Unit, { nameRanges, start }: Definition): number {
  return symbols.index.offsetOf(nameRanges.at(-1)?.start ?? start);
}

/** `definitions` are of one file, and have one name. */
export async function subjectOf(graph: CodeGraph, unit: Unit, definitions: Definition[]): Promise<Subject> {
  const [first] = definitions;
  const name = first.names[first.names.length - 1];
  const resolver = first.kind === "test" ? undefined : await graph.resolverOf(unit);
  const bounds: Bound[] = [];
  for (const definition of resolver ? definitions : []) {
    const at = offsetOfName(unit, definition);
    const isAnonymous = definition.nameRanges.length === 0;
    const own = unit.bindingsNamed(name).filter((binding) => binding.at === at || (isAnonymous && binding.exportOnly));
    // A method of C++ that stands outside its class refers to its declaration there.
    const [[id] = []] = own.length > 0 ? [] : unit.references(([, , offset]) => offset === at);
    const [meaning] = id === undefined ? [] : await resolver?.meaningsOf(unit, id) ?? [];
    const term = unit.terms[id ?? 0];
    const owners = term[0] === "member" ? await resolver?.evaluate(unit, term[3]) ?? [] : [];
    const constructors = owners.filter(isOwn).flatMap(constructorsOf).filter(({ binding }) => binding.name === name);
    const found = meaning?.is === "found" ? meaning.bounds : constructors;
    const parameters = unit.scopes[unit.scopeAt(at)].parameters?.length;
    const alike = found.filter((each) => each.unit.scopeOf(each.binding)?.parameters?.length === parameters);
    bounds.push(
      ...alike.length > 0 ? alike : found,
      ...own.flatMap((binding) => sameAs(unit, binding, resolver?.dialect)),
    );
  }
  const places = new Set(bounds.filter((bound) => bound.unit === unit).map(({ binding }) => binding.at));
  const all = unit.symbols.definitions.filter((each) =>
    definitions.includes(each) || (each.names.at(-1) === name && places.has(offsetOfName(unit, each)))
  );
  const main = all.find(({ isDeclaration }) => !isDeclaration) ?? all[0];
  const offsets = all.map((each) => offsetOfName(unit, each));
  const targets = withClass({ name, bounds }, resolver?.dialect.operators?.construct);
  return {
    key: `${unit.path}:${offsets[0]}`,
    unit,
    symbol: unit.symbols.describe(main),
    definitions: all,
    offsets,
    targets,
  };
}

/** For a field, a local or a parameter, which no outline lists. */
export async function subjectOfBinding(graph: CodeGraph, unit: Unit, binding: Binding): Promise<Subject> {
  const { symbols } = unit;
  const definition = symbols.definitions.find((each) => offsetOfName(unit, each) === binding.at);
  if (definition) return subjectOf(graph, unit, [definition]);
  const dialect = (await graph.resolverOf(unit))?.dialect;
  const bounds = unit.bindingsNamed(binding.name).filter(({ at }) => at === binding.at).flatMap((each) =>
    sameAs(unit, each, dialect)
  );
  const at = Math.min(...bounds.map(({ binding }) => binding.at));
  const { line } = symbols.index.pointAt(at);
  const name = [...ownerNamesOf(unit, binding), binding.name].join("/");
  const kind = bounds.some((each) => isMember(unit, each.binding)) ? "property" : "variable";
  const symbol: MatchSymbol = { name, kind, start_line: line, end_line: line };
  return {
    key: `${unit.path}:${at}`,
    unit,
    symbol,
    definitions: [],
    offsets: [at],
    targets: [{ name: binding.name, bounds }],
  };
}

/** The name path of the definition that holds a binding's whole scope. */
export function ownerNamesOf(unit: Unit, binding: Binding): string[] {
  const { from, to } = unit.scopes[binding.scope];
  let owner = unit.definitionAt(binding.at);
  while (owner && (unit.symbols.spanOf(owner).from > from || unit.symbols.spanOf(owner).to < to - 2)) {
    owner = owner.parent;
  }
  return owner ? unit.symbols.namesOf(owner) : [];
}

/**
 * The bindings that declare the same thing as this one: its signatures, its setter, its variants for other builds, or
 * later assignments to it.
 */
function sameAs(unit: Unit, binding: Binding, dialect: Dialect | undefined): Bound[] {
  const isAlone = binding.shadows || binding.owner !== undefined ||
    (dialect?.hasOverloads && !dialect.isUniqueName?.({ unit, binding }) &&
      /^(?:function|constructor)$/.test(binding.kind));
  return unit.bindingsNamed(binding.name).filter((other) =>
    other === binding || (
      !isAlone && other.scope === binding.scope && other.kind !== "import" && other.owner === undefined &&
      !other.shadows &&
      other.static === binding.static &&
      (((other.spaces ?? ANY_SPACE) & (binding.spaces ?? ANY_SPACE)) !== 0 ||
        (dialect?.mergesDeclarations && other.kind !== "typeParameter" && binding.kind !== "typeParameter"))
    )
  ).map((binding) => ({ unit, binding }));
}

function constructorsOf({ unit, scope }: Shape): Bound[] {
  return unit.bindingsOf(scope).filter(({ kind }) => kind === "constructor").map((binding) => ({ unit, binding }));
}

/** A constructor is called by the name of its class. */
function withClass(target: Target, constructorName: string | undefined): Target[] {
  const [first] = target.bounds;
  if (!first || (first.binding.kind !== "constructor" && target.name !== constructorName)) return [target];
  const { unit, binding: { scope, kind } } = first;
  const binding = unit.bindingOfScope(scope);
  if (binding?.kind !== "type") return [target];
  const constructors = kind === "constructor"
    ? target.bounds.flatMap((each) => each.unit.scopeOf(each.binding) ?? [])
    : [];
  return [...kind === "constructor" ? [] : [target], { name: binding.name, bounds: [{ unit, binding }], constructors }];
}
