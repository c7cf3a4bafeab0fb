// Finds a definition that already has the new name, and could not stand beside the renamed one.
import { ANY_SPACE, type Binding, SPACES } from "../../syntax/relations.ts";
import type { CodeGraph } from "../graph.ts";
import { isMember } from "../hierarchy.ts";
import type { Resolver } from "../resolver.ts";
import type { Unit } from "../unit.ts";
import { type Bound, boundsAmong } from "../values.ts";
import type { Family } from "./family.ts";
import type { Site } from "./renaming.ts";
import { boundsOf, type Spellings } from "./spellings.ts";

interface Question {
  resolver: Resolver;
  family: Family;
  /** The sites that change. */
  sites: Site[];
  to: string;
  /** Those of the new name. */
  spellings: Spellings;
}

export async function rivalOf(graph: CodeGraph, question: Question): Promise<Bound | undefined> {
  return await rivalInScope(graph, question) ?? await rivalByMacro(question) ?? await rivalByWildcard(graph, question);
}

function isShown({ unit, binding }: Bound, name: string): boolean {
  return !unit.isHidden(binding.at, name.length);
}

/** A macro of the new name would replace the sites, and a renamed macro whatever has that name. */
async function rivalByMacro({ resolver, family, sites, to, spellings }: Question): Promise<Bound | undefined> {
  if (!resolver.dialect.naming.hasTextMacros) return undefined;
  const macrosIn = async (unit: Unit, name: string): Promise<Bound[]> =>
    boundsAmong(await resolver.lookUp(unit, name, 0, SPACES.macro)).filter(({ binding }) => binding.kind === "macro");
  for (const unit of new Set(sites.map(({ unit }) => unit))) {
    const macro = (await macrosIn(unit, to)).find((each) => isShown(each, to));
    if (macro) return macro;
  }
  const [[{ binding: { kind, name } }]] = family.definitions;
  for (const bound of kind === "macro" ? boundsOf(spellings) : []) {
    if ((await macrosIn(bound.unit, name)).some((each) => family.has(each))) return bound;
  }
  return undefined;
}

/** One scope may take all the names of two modules, of which one has the old name and one the new. */
async function rivalByWildcard(graph: CodeGraph, question: Question): Promise<Bound | undefined> {
  const { resolver: { dialect, members }, family, sites, to, spellings } = question;
  const [[definition]] = family.definitions;
  const others = boundsOf(spellings).filter(({ binding }) => binding.scope === 0 && binding.kind !== "import");
  const users = [...sites, ...spellings.places].filter(({ unit, name, references }) =>
    references.some(([, [op]]) => op === "name") && unit.bindingsNamed(name).length === 0
  ).map(({ unit }) => unit);
  const mayBeExported = dialect.marksExports && definition.binding.scope === 0 && others.length > 0;
  for (
    const unit of new Set([...users, ...mayBeExported ? await barrelsOf(graph, question, [definition, ...others]) : []])
  ) {
    for (const { imports, exports } of unit.scopes) {
      const modules = imports ?? exports ?? [];
      const boundsBy = async (name: string): Promise<Bound[]> => {
        const bounds: Bound[] = [];
        for (const each of modules.length > 1 ? modules : []) {
          bounds.push(...boundsAmong(await members.inWildcards(unit, [each], { name, spaces: ANY_SPACE })));
        }
        return bounds.filter(({ binding }) => binding.name === name);
      };
      const rival = (await boundsBy(to)).find((each) => isShown(each, to));
      if (rival && (await boundsBy(definition.binding.name)).some((each) => family.has(each))) return rival;
    }
  }
  return undefined;
}

/** The files that may export all of a module that has one of the bindings. */
async function barrelsOf({ project }: CodeGraph, { resolver }: Question, bounds: Bound[]): Promise<Unit[]> {
  const words: string[] = [];
  for (const unit of new Set(bounds.map(({ unit }) => unit))) words.push(...await resolver.dialect.wordsOfModule(unit));
  const paths: string[] = [];
  for (const path of await project.sources.searchPattern(String.raw`export\s*(?:type\s*)?\*\s*from`)) {
    const text = await project.text(path);
    if (words.some((word) => text.includes(word))) paths.push(path);
  }
  return (await project.units(paths)).filter((unit) => unit !== undefined);
}

async function rivalInScope(graph: CodeGraph, { resolver, family, sites, to }: Question): Promise<Bound | undefined> {
  const { dialect, hierarchy, members } = resolver;
  for (const { unit, bindings } of sites) {
    const whole = (await graph.project.units([unit.path], [to]))[0] ?? unit;
    for (const binding of bindings) {
      const wanted = { name: to, spaces: dialect.mergesDeclarations ? ANY_SPACE : binding.spaces ?? ANY_SPACE };
      const holder = await hierarchy.holderOf({ unit, binding });
      const rivals = holder
        ? boundsAmong(await members.in({ is: "instance", ...holder }, wanted))
        : whole.bindingsNamed(to).filter((other) =>
          ((other.spaces ?? ANY_SPACE) & wanted.spaces) !== 0 && !isMember(whole, other) &&
          (other.exportOnly === binding.exportOnly || (other.exported && binding.exported))
        ).map((other) => ({ unit: whole, binding: other })).filter((other) => clashes({ unit, binding }, other));
      const isShared = !holder && binding.scope === 0 && family.has({ unit, binding });
      for (const shape of isShared ? await dialect.scopesSharing?.({ unit, scope: 0 }, to) ?? [] : []) {
        rivals.push(...members.boundsIn(shape, wanted));
      }
      const rival = rivals.find((each) => isShown(each, to));
      if (rival) return rival;
    }
  }
  return undefined;
}

/** Whether two bindings of a file lie in one scope, or in scopes of one function that hold each other. */
function clashes(...pair: Bound[]): boolean {
  const [first, second] = pair.map(({ unit, binding }) => localScopesOf(unit, binding));
  return first.includes(second[0]) || second.includes(first[0]);
}

/** The spans of a binding's scope, and of those around it up to its function. */
function localScopesOf({ scopes }: Unit, { scope }: Binding): string[] {
  const spans: string[] = [];
  for (let each = scope;; each = scopes[each].parent) {
    const { kind, from, to } = scopes[each];
    if (each === scope || kind === "block" || kind === "function") spans.push(`${from}-${to}`);
    if (kind !== "block") return spans;
  }
}
