// Finds the definitions that a name in a request means, fields and locals among them.
import type { Definition } from "../symbols/definition.ts";
import { guessDefinitionMatch } from "../symbols/guess.ts";
import { closestOf, definitionsNamed, isInTest, isProsePath } from "../symbols/lookup.ts";
import { distanceOf, ownPartOf, readingsOf } from "../symbols/names.ts";
import { isTestPath } from "../symbols/test_files.ts";
import { mayHaveLanguage } from "../syntax/languages/registry.ts";
import { ANY_SPACE, type Binding } from "../syntax/relations.ts";
import { groupedBy } from "../util/groups.ts";
import type { CodeGraph } from "./graph.ts";
import { offsetsOf } from "./spelling.ts";
import { isMember } from "./hierarchy.ts";
import { offsetOfName, ownerNamesOf, type Subject, subjectOf, subjectOfBinding } from "./subject.ts";
import { isHidden, subjectsDeclaredOn, subjectsOnLine } from "./subjects_by_line.ts";
import type { Unit } from "./unit.ts";

/** With more files than this, those in which the name looks defined are tried first. */
const MAX_FILES_PARSED_BLINDLY = 150;
/** Parsing this many files costs less than a search that would narrow them. */
const FEW_FILES = 8;
/** A name such as `i` has more locals than are worth holding. */
const MAX_LOCALS = 100;
/** `a.ts:42 total`, as answers list definitions. */
const NAME_ON_LINE = /^(\S+:\d+)[: ]([^\d\s]\S*)$/;
/** One that has a lower rank hides those with a higher one. */
const RANKS = { test: 1, field: 2, local: 4, refers: 8 };

interface Candidate {
  unit: Unit;
  name: string;
  distance: number;
  rank: number;
  definition?: Definition;
  binding?: Binding;
}

export interface Located {
  subjects: Subject[];
  /** As `path:line name`: definitions in tests that the name also fits; or, if it fits none, those of its last part. */
  others: string[];
}

/** `files` are those that the name itself points to, if any. */
export async function locate(graph: CodeGraph, written: string, files: string[]): Promise<Located> {
  const [, place = written, name] = NAME_ON_LINE.exec(written) ?? [];
  const { line } = readingsOf(place)[0];
  if (line !== undefined && files.length > 0) {
    const subjects: Subject[] = [];
    for (const unit of (await graph.project.units(files, "whole")).filter((unit) => unit !== undefined)) {
      subjects.push(
        ...await (name ? subjectsDeclaredOn(graph, unit, line, ownPartOf(name)) : subjectsOnLine(graph, unit, line)),
      );
    }
    return { subjects, others: [] };
  }
  const own = ownPartOf(written);
  const all = files.length > 0
    ? files
    : (await graph.project.sources.search([own])).filter((path) => mayHaveLanguage(path) && !isProsePath(path));
  const likely = files.length > 0 ? files : await withOwner(graph, all, written);
  const isCommon = all.length > MAX_FILES_PARSED_BLINDLY;
  const candidates = await candidatesAmong(graph, likely, { written, isCommon });
  const inherited = candidates.some(({ distance }) => distance < 2) ? [] : await inheritedBy(graph, written, files);
  if (inherited.length > 0) return { subjects: inherited, others: [] };
  if (candidates.length === 0) {
    const namesakes = own === written ? [] : await candidatesAmong(graph, all, { written: own, isCommon });
    const others = namesakes.filter(({ rank }) => rank < RANKS.local).sort((a, b) => a.rank - b.rank).map(placeOf);
    return { subjects: [], others };
  }
  const near = candidates.some(({ distance }) => distance < 2)
    ? candidates.filter(({ distance }) => distance < 2)
    : closestOf(candidates);
  const rank = near.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  const ranked = near.filter((each) => each.rank === rank);
  // An owner that is written out is meant exactly. A bare name is every definition that has it.
  const best = own === written ? ranked : closestOf(ranked);
  const others = near.filter((each) => !best.includes(each) && each.rank <= rank + RANKS.test).map(placeOf);
  return { subjects: await subjectsOf(graph, best), others };
}

/** A file that defines `Owner.name` has the owner in its text or its path. */
async function withOwner(graph: CodeGraph, paths: string[], written: string): Promise<string[]> {
  const owners = readingsOf(written).map(({ parts }) => parts.at(-2) ?? "");
  if (paths.length <= FEW_FILES || owners.includes("")) return paths;
  const spelling = new Set(await graph.project.sources.search([...new Set(owners)]));
  const plain = (name: string): string => name.replaceAll("-", "_");
  return paths.filter((path) => spelling.has(path) || owners.some((owner) => plain(path).includes(plain(owner))));
}

async function candidatesAmong(
  graph: CodeGraph,
  all: string[],
  { written, isCommon }: { written: string; isCommon: boolean },
): Promise<Candidate[]> {
  const own = ownPartOf(written);
  const candidates: Candidate[] = [];
  for (const paths of isCommon && all.length > FEW_FILES ? await inOrderOfLikelihood(graph, all, own) : [all]) {
    if (candidates.some(({ rank }) => rank < RANKS.field)) break;
    for await (const [, unit] of graph.unitsSpelling(paths, [own])) {
      for (const candidate of unit ? await candidatesIn(graph, unit, written) : []) {
        if (candidate.rank < RANKS.local || candidates.length < MAX_LOCALS) candidates.push(candidate);
      }
    }
  }
  return candidates;
}

/** The members that `Child.method` means if only a supertype of `Child` declares them. */
export async function inheritedBy(graph: CodeGraph, written: string, files: string[]): Promise<Subject[]> {
  const name = ownPartOf(written);
  const owner = written.slice(0, written.lastIndexOf(name)).replace(/(?:\.prototype)?(?:::|->|[./#])$/, "");
  if (owner === "" || owner.endsWith(":")) return [];
  const subjects = new Map<string, Subject>();
  for (const { unit, targets: [{ bounds }] } of (await locate(graph, owner, files)).subjects.slice(0, 8)) {
    const resolver = await graph.resolverOf(unit);
    const types = await resolver?.valuesOf([{ is: "found", bounds }]) ?? [];
    for (
      const meaning of bounds.length > 0 ? await resolver?.members.of(types, { name, spaces: ANY_SPACE }) ?? [] : []
    ) {
      for (const bound of meaning.is === "found" ? meaning.bounds : []) {
        const subject = await subjectOfBinding(graph, bound.unit, bound.binding);
        if (!isHidden(bound.unit, bound.binding)) subjects.set(subject.key, subject);
      }
    }
  }
  return [...subjects.values()];
}

async function inOrderOfLikelihood(graph: CodeGraph, paths: string[], name: string): Promise<string[][]> {
  const [likely, rest]: string[][] = [[], []];
  for (const path of paths) {
    if (await graph.hasStopped()) break;
    const text = await graph.project.text(path);
    const isLikely = offsetsOf(name, text, undefined).slice(0, 200).some((at) => {
      const before = text.slice(Math.max(0, at - 200), at).replace(/^[^]*\n/, "");
      // The declaration of an abstract method ends in a semicolon too.
      const after = text.slice(at, at + 200).replace(/\r?\n[^]*/, "").replace(
        /;$/,
        /^\s+\w.*[\w>\]] $/.test(before) ? " {" : ";",
      );
      return guessDefinitionMatch({ line: 1, text: before + after, column: Array.from(before).length + 1 }) > 0;
    });
    (isLikely ? likely : rest).push(path);
  }
  return [likely, rest];
}

async function candidatesIn(graph: CodeGraph, unit: Unit, written: string): Promise<Candidate[]> {
  const { symbols, path } = unit;
  const candidates: Candidate[] = [];
  for (const { definition, name, distance } of await graph.deadline.run(definitionsNamed(symbols, written)) ?? []) {
    const { kind, parent, names } = definition;
    const isConstructor = kind === "method" && (names.at(-2) ?? parent?.names.at(-1)) === names.at(-1) &&
      ownPartOf(written) === written;
    const refers = kind === "impl" || kind === "test" || isConstructor;
    const rank = (refers ? RANKS.refers : 0) + (isTestPath(path) || isInTest(definition) ? RANKS.test : 0);
    candidates.push({ unit, name, distance, rank, definition });
  }
  const defined = new Set(candidates.map(({ definition }) => definition && offsetOfName(unit, definition)));
  for (const binding of unit.bindingsNamed(ownPartOf(written))) {
    if (
      binding.at < 0 || defined.has(binding.at) || /^(?:import|outer|constructor)$/.test(binding.kind) ||
      isHidden(unit, binding)
    ) continue;
    const names = [...ownerNamesOf(unit, binding), binding.name];
    const distance = Math.min(
      ...readingsOf(written).map((query) => distanceOf(query, { path: symbols.path, names }) ?? Infinity),
    );
    const isField = binding.scope === 0 || (isMember(unit, binding) && unit.scopes[binding.scope].kind !== "object");
    const rank = (isField ? RANKS.field : RANKS.local) + (isTestPath(path) ? RANKS.test : 0);
    if (distance < Infinity) candidates.push({ unit, name: names.join("/"), distance, rank, binding });
  }
  return candidates;
}

/** Overloads make one subject, and a prototype none if its function is defined. */
async function subjectsOf(graph: CodeGraph, candidates: Candidate[]): Promise<Subject[]> {
  const bodies = new Set(
    candidates.filter(({ definition }) => definition && !definition.isDeclaration).map(({ name }) => name),
  );
  const isPrototype = ({ unit, definition, name }: Candidate): boolean =>
    /^c(?:pp)?$/.test(unit.language) && definition?.isDeclaration === true && bodies.has(name);
  const subjects = new Map<string, Subject>();
  const groups = groupedBy(
    candidates.filter((each) => !isPrototype(each)),
    ({ unit, name, binding, definition }) =>
      `${unit.path} ${name} ${
        binding?.at ?? (/^(?:function|method)$/.test(definition?.kind ?? "") ? "" : definition?.start.line)
      }`,
  );
  for (const [{ unit, binding }, ...rest] of [...groups.values()].map((group) => [group[0], ...group])) {
    const subject = binding
      ? await subjectOfBinding(graph, unit, binding)
      : await subjectOf(graph, unit, rest.flatMap(({ definition }) => definition ?? []));
    subjects.set(subject.key, subject);
  }
  return [...subjects.values()];
}

function placeOf({ unit, name, definition, binding }: Candidate): string {
  return `${unit.path}:${
    unit.symbols.index.pointAt(definition ? offsetOfName(unit, definition) : binding?.at ?? 0).line
  } ${name}`;
}
