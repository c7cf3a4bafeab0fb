// The calls that lead out of definitions. Those of overrides, and of functions in fields, are found only by callers.ts.
import { languageOf } from "../syntax/languages/registry.ts";
import { ANY_SPACE, type Reference } from "../syntax/relations.ts";
import { areRelated, type CodeGraph } from "./graph.ts";
import { isMember } from "./hierarchy.ts";
import type { Hop, HopOptions } from "./hops.ts";
import type { Resolver } from "./resolver.ts";
import { type Subject, subjectOf, subjectOfBinding } from "./subject.ts";
import type { Unit } from "./unit.ts";
import { isTest, useAt } from "./use.ts";
import { type Bound, boundsAmong, type Meaning } from "./values.ts";

/** With more definitions of one name than this, a call leads only to its prototype. */
const MAX_LINKED = 6;

export interface Callees {
  hops: Hop[];
  /** By the key of the caller: the names that it calls on something unknown. */
  unresolved: Map<string, Set<string>>;
}

/** A call whose function the linker finds. Its `callee` is the prototype, if there is one. */
type LinkedCall = Omit<Hop, "callee"> & { callee?: Subject; resolver: Resolver };

interface Calls {
  hops: Hop[];
  linked: LinkedCall[];
  unresolved: Set<string>;
}

export async function hopsOutOf(graph: CodeGraph, subjects: Subject[], options: HopOptions): Promise<Callees> {
  const all: Calls[] = [];
  const unresolved = new Map<string, Set<string>>();
  for (const caller of subjects.filter(({ unit }) => options.isInScope(unit.path))) {
    const calls = await callsIn(graph, caller);
    all.push(calls);
    if (calls.unresolved.size > 0) unresolved.set(caller.key, calls.unresolved);
  }
  const hops = [...all.flatMap(({ hops }) => hops), ...await link(graph, all.flatMap(({ linked }) => linked))]
    .filter(({ callee }) => !options.skipsTests || !isTest(callee.unit, callee.definitions[0]))
    .sort((a, b) => subjects.indexOf(a.caller) - subjects.indexOf(b.caller) || a.use.at - b.use.at);
  return { hops, unresolved };
}

async function callsIn(graph: CodeGraph, caller: Subject): Promise<Calls> {
  const [unit = caller.unit] = caller.unit.part?.hasHeads ? await graph.project.units([caller.unit.path], "whole") : [];
  const calls: Calls = { hops: [], linked: [], unresolved: new Set() };
  const [resolver, file] = [await graph.resolverOf(unit), await graph.project.file(unit.path)];
  if (!resolver || !file) return calls;
  const { definitionPattern, hidesPointers } = resolver.dialect;
  const spans = caller.definitions.map((each) => unit.symbols.spanOf(each));
  const isInside = (at: number): boolean => spans.some(({ from, to }) => from <= at && at < to);
  const mayCall = ([op, name, at, , , usage]: Reference): boolean =>
    isInside(at) && !caller.offsets.includes(at) && !unit.isHidden(at, name.length) &&
    // In C, looking up each field and variable would parse every header.
    (usage === "call" ||
      (usage === "other" && (!hidesPointers || (op === "name" && unit.bindingsNamed(name).length > 0))));
  for (const [id, [, name, at, , , kind]] of unit.references(mayCall)) {
    if (await graph.hasStopped()) break;
    const isCall = kind === "call";
    const meanings = await resolver.meaningsOf(unit, id);
    const bounds = await calledBy(meanings, isCall, resolver);
    if (!isCall && bounds.length === 0) continue;
    const call = { caller, use: useAt(unit, file, { at, name, kind }), doubt: undefined };
    if (isCall && definitionPattern && meanings.some((each) => each.is === "foreign" && each.isUnbound)) {
      calls.linked.push({ ...call, resolver });
    } else if (bounds.length === 0 && meanings.some(({ is }) => is === "unknown" || is === "found")) {
      calls.unresolved.add(name);
    }
    const callees = await calleesAmong(graph, bounds);
    const ambiguity = callees.length === 1 ? undefined : meanings.length > 1 ? "union type" : "overload";
    for (const [callee, { unit: home, binding }] of callees) {
      // The calls of an inner function are already among the caller's own.
      if (home.path === unit.path && isInside(binding.at) && callee.key !== caller.key) continue;
      const doubt = isCall || binding.getter || binding.setter ? ambiguity : "callback";
      const isAbstract = binding.declaration && isMember(home, binding) &&
        callee.definitions.every(({ isDeclaration }) => isDeclaration);
      if (binding.declaration && definitionPattern) calls.linked.push({ ...call, callee, doubt, resolver });
      else calls.hops.push({ ...call, callee, doubt: doubt ?? (isAbstract ? "via interface" : undefined) });
    }
  }
  return calls;
}

/** Each definition once. Declarations count only if none has a body. */
async function calleesAmong(graph: CodeGraph, bounds: Bound[]): Promise<[Subject, Bound][]> {
  const found = new Map<string, [Subject, Bound]>();
  for (const bound of bounds) {
    const { unit, binding } = bound;
    if (unit.isHidden(binding.at, binding.name.length)) continue;
    const subject = await subjectOfBinding(graph, unit, binding);
    if (subject.definitions.length > 0) found.set(subject.key, [subject, bound]);
  }
  const bodies = [...found.values()].filter(([, { binding }]) => !binding.declaration);
  return bodies.length > 0 ? bodies : [...found.values()];
}

async function link(graph: CodeGraph, calls: LinkedCall[]): Promise<Hop[]> {
  const defined = await definitionsOf(graph, calls.map(({ use }) => use.name), calls[0]?.resolver);
  return calls.flatMap(({ caller, use, doubt, callee: declared }) => {
    const fits = ({ symbol: { name } }: Subject): boolean =>
      !declared || `/${declared.symbol.name}`.endsWith(`/${name}`) || name.endsWith(`/${declared.symbol.name}`);
    const all = (defined.get(use.name) ?? []).filter(fits).filter(({ unit, targets }) =>
      unit.path === caller.unit.path || !targets[0].bounds[0]?.binding.private
    );
    const chosen = all.length > 0 && all.length <= MAX_LINKED ? all : declared ? [declared] : [];
    return chosen.map((callee): Hop => ({
      caller,
      callee,
      use,
      doubt: all.length > 1 ? "several definitions" : doubt,
    }));
  });
}

/** The functions among some meanings. Calling a class is calling its constructor. */
async function calledBy(meanings: Meaning[], isCall: boolean, resolver: Resolver): Promise<Bound[]> {
  const called: Bound[] = [];
  for (const bound of boundsAmong(meanings)) {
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
