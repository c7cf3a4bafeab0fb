// Finds the definitions that a line of a file means.
import { definitionOnLine } from "../symbols/lookup.ts";
import type { Binding } from "../syntax/relations.ts";
import type { CodeGraph } from "./graph.ts";
import { offsetOfName, type Subject, subjectOf, subjectOfBinding } from "./subject.ts";
import type { Unit } from "./unit.ts";

/** The definition whose name is on the line; or else the fields there; or else the innermost definition around it. */
export async function subjectsOnLine(graph: CodeGraph, unit: Unit, line: number): Promise<Subject[]> {
  const { symbols, scopes } = unit;
  const definition = definitionOnLine(symbols, line);
  if (!definition) return subjectsDeclaredOn(graph, unit, line);
  const isNamedThere = symbols.index.pointAt(offsetOfName(unit, definition)).line === line;
  const isPart = ({ kind, scope }: Binding): boolean =>
    (kind === "variable" || kind === "type") &&
    (scopes[scope].kind === "class" ||
      (/^(?:file|module)$/.test(scopes[scope].kind) && /^(?:enum|type|struct)$/.test(definition.kind)));
  const parts = isNamedThere ? [] : await subjectsOf(graph, unit, bindingsOn(unit, line).filter(isPart));
  return parts.length > 0 || symbols.hasHiddenName(definition) ? parts : [await subjectOf(graph, unit, [definition])];
}

/** All that the line declares, locals too, or only what has that name. */
export async function subjectsDeclaredOn(
  graph: CodeGraph,
  unit: Unit,
  line: number,
  name?: string,
): Promise<Subject[]> {
  const { symbols } = unit;
  const definition = symbols.definitions.find((each) =>
    each.names.at(-1) === name && symbols.index.pointAt(offsetOfName(unit, each)).line === line &&
    !symbols.hasHiddenName(each)
  );
  if (definition) return [await subjectOf(graph, unit, [definition])];
  return subjectsOf(graph, unit, bindingsOn(unit, line).filter((each) => (name ?? each.name) === each.name));
}

export function isHidden(unit: Unit, { at, name }: Binding): boolean {
  return unit.isHidden(at, name.length);
}

function bindingsOn(unit: Unit, line: number): Binding[] {
  return unit.relations.bindings.filter((each) =>
    each.at >= 0 && each.kind !== "import" && unit.symbols.index.pointAt(each.at).line === line && !isHidden(unit, each)
  );
}

async function subjectsOf(graph: CodeGraph, unit: Unit, bindings: Binding[]): Promise<Subject[]> {
  const subjects = new Map<string, Subject>();
  for (const binding of bindings) {
    const subject = await subjectOfBinding(graph, unit, binding);
    subjects.set(subject.key, subject);
  }
  return [...subjects.values()];
}
