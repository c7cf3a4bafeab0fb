// The calls that lead out of definitions, and into them.
import { languageOf } from "../syntax/languages/registry.ts";
import { ANY_SPACE, type Reference } from "../syntax/relations.ts";
import { areRelated, type CodeGraph } from "./graph.ts";
import { isMember } from "./hierarchy.ts";
import type { Resolver } from "./resolver.ts";
import { type Subject, subjectOf, subjectOfBinding } from "./subject.ts";
import type { Unit } from "./unit.ts";
import { type Use, useAt, UseFinder, type UseOptions } from "./uses.ts";
import type { Bound, Meaning } from "./values.ts";
import type { Doubt } from "./verdict.ts";

/** With more definitions of one name than this, which one the linker takes is anyone's guess. */
const MAX_LINKED = 6;

export type HopDoubt = Doubt | "callback" | `via .${string}`;

export interface Hop {
  caller: Subject;
  callee: Subject;
  /** The calling line. */
  use: Use;
  doubt: HopDoubt | undefined;
}

export interface Callees {
  hops: Hop[];
  /** By caller: the names that it calls on something unknown. */
  unresolved: Map<Subject, Set<string>>;
}

/** Every call that may reach one of the subjects, by the search for their uses. */
export async function hopsInto(graph: CodeGraph, subjects: Subject[], options: UseOptions): Promise<Hop[]> {
  const finder = new UseFinder(graph, { ...options, keepsPlaces: true });
  const hops: Hop[] = [];
  const callers = new Map<unknown, Subject>();
  const stored = new Map<string, { field: Subject; callees: Set<Subject> }>();
  const add = async (use: Use, callee: Subject, doubt: Hop["doubt"]): Promise<void> => {
    const { unit, definition } = use.place ?? {};
    if (!unit || !definition || unit.symbols.hasHiddenName(definition)) return;
    const caller = callers.get(definition) ?? await subjectOf(graph, unit, [definition]);
    callers.set(definition, caller);
    hops.push({ caller, callee, use: { ...use, place: undefined }, doubt });
  };
  for (const [at, { uses }] of (await finder.find(subjects)).entries()) {
    const callee = subjects[at];
    const isType = /^(?:class|struct|interface|enum|trait|type)$/.test(callee.symbol.kind);
    for (const use of uses) {
      if (
        use.kind === "import" || use.kind === "subtype" || use.doubt === "via override" || use.doubt === "same shape"
      ) continue;
      if (use.kind === "call") {
        await add(use, callee, use.doubt);
        continue;
      }
      // A declaration is no use of a function, and most uses of a type run none of its code.
      if (isType || (use.doubt === undefined && !use.place?.reference)) continue;
      const isRead = callee.targets[0].bounds.some(({ binding }) => binding.getter);
      if (use.doubt === "unknown receiver" && !isRead) continue;
      const field = await fieldOf(graph, use);
      if (field) {
        stored.set(field.key, { field, callees: (stored.get(field.key)?.callees ?? new Set<Subject>()).add(callee) });
      }
      if (!field || use.symbol?.kind === "function" || use.symbol?.kind === "method") {
        await add(use, callee, isRead ? use.doubt : use.doubt ?? "callback");
      }
    }
  }
  const fields = [...stored.values()];
  for (const [at, { uses }] of (await finder.find(fields.map(({ field }) => field))).entries()) {
    for (const use of uses.filter(({ kind }) => kind === "call")) {
      for (const callee of fields[at].callees) await add(use, callee, `via .${use.name}`);
    }
  }
  return hops;
}

/** The field or variable that a use stores its function in. */
async function fieldOf(graph: CodeGraph, { place, at }: Use): Promise<Subject | undefined> {
  const name = place?.reference?.[7];
  const resolver = place && await graph.resolverOf(place.unit);
  if (!place || name === undefined || !resolver) return undefined;
  const { unit } = place;
  const [id, written] = unit.references(([, spelled, offset]) => spelled === name && offset <= at).at(-1) ?? [];
  const binding = unit.bindingsNamed(name).findLast((each) => each.at <= at && each.at >= (written?.[2] ?? 0));
  if (binding) return subjectOfBinding(graph, unit, binding);
  const [meaning] = id === undefined ? [] : await resolver.meaningsOf(unit, id);
  if (meaning?.is === "found") return subjectOfBinding(graph, meaning.bounds[0].unit, meaning.bounds[0].binding);
  const symbol = { name, kind: "property" as const, start_line: 0, end_line: 0 };
  return { key: name, unit, symbol, definitions: [], offsets: [], targets: [{ name, bounds: [] }] };
}

/**
 * The calls in the subjects that resolve. Those of overrides and of functions in fields are found only from the other
 * side.
 */
export async function hopsOutOf(graph: CodeGraph, subjects: Subject[]): Promise<Callees> {
  const { project } = graph;
  const callees: Callees = { hops: [], unresolved: new Map() };
  const pending: {
    caller: Subject;
    use: Use;
    doubt: Hop["doubt"];
    declared: Subject | undefined;
    resolver: Resolver;
  }[] = [];
  for (const caller of subjects) {
    const unit = caller.unit;
    const [resolver, file] = [await graph.resolverOf(unit), await project.file(unit.path)];
    const spans = caller.definitions.map((each) => unit.symbols.spanOf(each));
    const isInside = ([, name, at, , , usage]: Reference): boolean =>
      (usage === "call" || usage === "other") && !caller.offsets.includes(at) && spans.some(({ from, to }) =>
        from <= at && at < to
      ) && !unit.isHidden(at, name.length);
    for (const [id, [op, name, at, , , kind]] of resolver && file ? unit.references(isInside) : []) {
      if (!resolver || !file || await graph.hasStopped()) break;
      // In C, looking up each field and variable would parse every header.
      if (
        kind !== "call" && resolver.dialect.hidesPointers && (op !== "name" || unit.bindingsNamed(name).length === 0)
      ) continue;
      const meanings = await resolver.meaningsOf(unit, id);
      const bounds = await calledBy(meanings, kind === "call", resolver);
      const use = (): Use => useAt(unit, file, { at, name, kind });
      const isUnbound = kind === "call" && meanings.some((each) => each.is === "foreign" && each.isUnbound);
      if (isUnbound && resolver.dialect.definitionPattern) {
        pending.push({ caller, use: use(), doubt: undefined, declared: undefined, resolver });
      } else if (
        kind === "call" && bounds.length === 0 && meanings.some(({ is }) => is === "unknown" || is === "found")
      ) {
        callees.unresolved.set(caller, (callees.unresolved.get(caller) ?? new Set<string>()).add(name));
      }
      const found = new Map<string, [Subject, Bound]>();
      for (const bound of bounds) {
        const subject = await subjectOfBinding(graph, bound.unit, bound.binding);
        if (!bound.unit.isHidden(bound.binding.at, 1) && subject.definitions.length > 0) {
          found.set(subject.key, [subject, bound]);
        }
      }
      const bodies = [...found.values()].filter(([, { binding }]) => !binding.declaration);
      for (const [callee, { unit: home, binding }] of bodies.length > 0 ? bodies : found.values()) {
        if (
          home.path === unit.path && spans.some(({ from, to }) => from <= binding.at && binding.at < to) &&
          callee.key !== caller.key
        ) continue;
        const isSeveral = (bodies.length || found.size) > 1;
        const isAbstract = binding.declaration && isMember(home, binding) &&
          !callee.definitions.some(({ isDeclaration }) => !isDeclaration);
        const doubt = kind !== "call" && !binding.getter && !binding.setter
          ? "callback"
          : isSeveral
          ? meanings.length > 1 ? "union type" : "overload"
          : undefined;
        if (binding.declaration && resolver.dialect.definitionPattern) {
          pending.push({ caller, use: use(), doubt, declared: callee, resolver });
        } else callees.hops.push({ caller, callee, use: use(), doubt: isAbstract ? doubt ?? "via interface" : doubt });
      }
    }
  }
  const defined = await definitionsOf(graph, pending.map(({ use }) => use.name), pending[0]?.resolver);
  for (const { caller, use, doubt, declared } of pending) {
    const isIt = ({ symbol: { name } }: Subject): boolean =>
      !declared || `/${declared.symbol.name}`.endsWith(`/${name}`) || name.endsWith(`/${declared.symbol.name}`);
    const all = (defined.get(use.name) ?? []).filter(isIt).filter(({ unit, targets }) =>
      unit.path === caller.unit.path || !targets[0].bounds[0]?.binding.private
    );
    const chosen = all.length > 0 && all.length <= MAX_LINKED ? all : declared ? [declared] : [];
    for (const callee of chosen) {
      callees.hops.push({ caller, callee, use, doubt: all.length > 1 ? "several definitions" : doubt });
    }
  }
  callees.hops.sort((a, b) => subjects.indexOf(a.caller) - subjects.indexOf(b.caller) || a.use.at - b.use.at);
  return callees;
}

/** The functions among some meanings. Calling a class is calling its constructor. */
async function calledBy(meanings: Meaning[], isCall: boolean, resolver: Resolver): Promise<Bound[]> {
  const called: Bound[] = [];
  for (const bound of meanings.flatMap((each) => each.is === "found" ? each.bounds : [])) {
    const { unit, binding } = bound;
    const scope = unit.scopeOf(binding);
    if (binding.kind === "type" && isCall && scope) {
      const type = { is: "type" as const, unit, scope: unit.scopes.indexOf(scope) };
      const name = resolver.dialect.operators?.construct;
      const [inherited] = name === undefined ? [] : await resolver.members.in(type, { name, spaces: ANY_SPACE });
      const declared = unit.bindingsOf(type.scope).filter(({ kind }) => kind === "constructor").map((binding) => ({
        unit,
        binding,
      }));
      called.push(...inherited?.is === "found" ? inherited.bounds : declared.length === 1 ? declared : [bound]);
    } else if (binding.kind === "function" || (binding.kind === "variable" && scope?.kind === "function")) {
      called.push(bound);
    } else if (isCall && (binding.kind === "macro" || (binding.kind === "variable" && binding.scope === 0))) {
      called.push(bound);
    }
  }
  return called;
}

/** By name: the functions of the workspace that the linker could take for it. */
async function definitionsOf(
  graph: CodeGraph,
  all: string[],
  resolver: Resolver | undefined,
): Promise<Map<string, Subject[]>> {
  const names = [...new Set(all)].filter((name) => /^\w+$/.test(name));
  const defined = new Map<string, Subject[]>();
  const pattern = names.length > 0 && resolver?.dialect.definitionPattern?.(names);
  const paths = pattern ? await graph.project.sources.searchPattern(pattern) : [];
  for await (
    const [, unit] of graph.unitsSpelling(paths.filter((path) => areRelated(languageOf(path, "")?.name, "c")), names)
  ) {
    for (const definition of unit?.symbols.definitions ?? []) {
      const name = definition.names[definition.names.length - 1];
      if (
        definition.isDeclaration || !/^(?:function|method)$/.test(definition.kind) || !names.includes(name) ||
        unit?.symbols.hasHiddenName(definition)
      ) continue;
      defined.set(name, [...defined.get(name) ?? [], await subjectOf(graph, unit as Unit, [definition])]);
    }
  }
  return defined;
}
