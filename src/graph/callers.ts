// The calls that may lead into definitions, found by the search for their uses.
import type { Definition } from "../symbols/definition.ts";
import type { CodeGraph } from "./graph.ts";
import { offsetsOf } from "./spelling.ts";
import { isMember } from "./hierarchy.ts";
import type { Hop, HopOptions } from "./hops.ts";
import { type Subject, subjectOf, subjectOfBinding } from "./subject.ts";
import type { Unit } from "./unit.ts";
import type { Use } from "./use.ts";
import { UseFinder } from "./uses.ts";

/** With `files`, only those are looked in. */
export async function hopsInto(
  graph: CodeGraph,
  subjects: Subject[],
  { paths, skipsTests, files }: HopOptions & { files?: Set<string> },
): Promise<Hop[]> {
  const select = (found: string[], callees: Subject[]): Promise<string[]> =>
    filesThatMayCall(graph, found.filter((path) => files?.has(path) ?? true), callees);
  const finder = new UseFinder(graph, { paths, skipsTests, select, keepsPlaces: true });
  const hops: Hop[] = [];
  const callers = new Map<Definition, Subject>();
  const add = async (use: Use, callee: Subject, doubt: Hop["doubt"]): Promise<void> => {
    if (!use.place?.definition) return;
    const { unit } = use.place;
    for (const definition of callersAround(unit, use.place.definition)) {
      const caller = callers.get(definition) ?? await subjectOf(graph, unit, [definition]);
      callers.set(definition, caller);
      hops.push({ caller, callee, use: { ...use, place: undefined }, doubt });
    }
  };
  const stored = new Map<string, { field: Subject; callees: Set<Subject> }>();
  for (const [at, { uses }] of (await finder.find(subjects)).entries()) {
    const callee = subjects[at];
    const isGetter = callee.targets[0].bounds.some(({ binding }) => binding.getter);
    for (const use of uses.filter((use) => mayRun(use, callee, isGetter))) {
      const isCall = use.kind === "call" || isGetter;
      const field = isCall ? undefined : await fieldOf(graph, use);
      if (field) {
        stored.set(field.key, { field, callees: (stored.get(field.key)?.callees ?? new Set<Subject>()).add(callee) });
      }
      if (!field || isFunction(use.symbol)) await add(use, callee, isCall ? use.doubt : use.doubt ?? "callback");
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

function isFunction(definition: { kind: string } | undefined): boolean {
  return definition?.kind === "function" || definition?.kind === "method";
}

/** Whether a use calls the definition, or hands it to something that may. */
function mayRun({ kind, doubt, place }: Use, callee: Subject, isGetter: boolean): boolean {
  if (kind === "import" || kind === "subtype" || doubt === "via override" || doubt === "same shape") return false;
  if (kind === "call") return true;
  const isType = /^(?:class|struct|interface|enum|trait|type)$/.test(callee.symbol.kind);
  const isDeclaration = doubt === undefined && !place?.reference;
  return !isType && !isDeclaration && (isGetter || doubt !== "unknown receiver");
}

/**
 * The definition that holds a call. If it is inside a function that never names it, as a closure that is returned or a
 * method of an anonymous class is, that function counts as a caller too.
 */
function callersAround(unit: Unit, definition: Definition): Definition[] {
  const { symbols, language } = unit;
  if (definition.isDeclaration || symbols.hasHiddenName(definition)) return [];
  let outer = definition.parent;
  while (outer && !isFunction(outer)) outer = outer.parent;
  if (!outer) return [definition];
  const { from, to } = symbols.spanOf(outer);
  const name = definition.names[definition.names.length - 1];
  const spellings = offsetsOf(name, symbols.text.slice(from, to), language).length -
    Number(outer.names.at(-1) === name);
  return spellings > 1 ? [definition] : [definition, ...callersAround(unit, outer)];
}

/** In most languages a bare `append(…)` cannot call a method, so a file that spells it only so need not be parsed. */
async function filesThatMayCall(graph: CodeGraph, paths: string[], callees: Subject[]): Promise<string[]> {
  const needsReceiver = new Map<string, boolean>();
  for (const { unit, targets } of callees) {
    const dialect = (await graph.resolverOf(unit))?.dialect;
    for (const { name, bounds: [first] } of targets) {
      const isMethod = first && dialect?.membersInScope !== "everywhere" && isMember(first.unit, first.binding);
      needsReceiver.set(name, Boolean(isMethod) && needsReceiver.get(name) !== false);
    }
  }
  const methods = [...needsReceiver].flatMap(([name, needs]) => needs ? name : []);
  if (methods.length === 0) return paths;
  const kept: string[] = [];
  for (const path of paths) {
    if (await graph.hasStopped()) break;
    const text = await graph.project.text(path);
    const isBareCall = (name: string, at: number): boolean =>
      needsReceiver.get(name) === true && text[at + name.length] === "(" &&
      !/(?:\.|::)\s*$/.test(text.slice(Math.max(0, at - 80), at));
    const spelled = [...needsReceiver.keys()].flatMap((name) =>
      offsetsOf(name, text, undefined).map((at) => isBareCall(name, at))
    );
    // A file that spells none of the names was found by an alias.
    if (spelled.length === 0 || spelled.includes(false) || callees.some(({ unit }) => unit.path === path)) {
      kept.push(path);
    }
  }
  return kept;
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
