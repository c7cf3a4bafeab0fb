// Java. A class is found by the name of its file, and its package by what that file declares.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import { anyOf, byWord, type Dialect, type Library, type Yield } from "../dialect.ts";
import { baseNameOf, folderOf, nearestTo, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { type Bound, foreign, type Module, type Value } from "../values.ts";
import { NAMING } from "./java_naming.ts";

const COMMON = anyOf(`String Object Class Override Deprecated SuppressWarnings Integer Long Boolean Double Void
  Throwable Exception RuntimeException Illegal(?:State|Argument)Exception StringBuilder System Math
  Thread ThreadLocal Runnable Iterable`);

const LIBRARY: Library = {
  maps: /(?:Map|Multimap|Entry|Hashtable|Cache|Pair|Either)$/,
  mapItems: "entries",
  callables: anyOf("(?:Bi)?(?:Function|Consumer|Predicate) UnaryOperator To\\w+Function"),
  primitives: anyOf(`String StringBuilder StringBuffer int long short byte char float double boolean void Integer Long
  Boolean label`),
  markers: anyOf("Serializable Cloneable RandomAccess"),
  universal: anyOf("toString equals hashCode getClass clone"),
  methods: byWord<Yield>({
    value: `get getFirst getLast getValue getOrDefault computeIfAbsent putIfAbsent remove removeFirst
      removeLast poll peek pop take next orElse orElseGet orElseThrow join block`,
    key: "getKey",
    same: "filter sorted distinct limit skip subList reversed clone",
    items: "iterator listIterator stream parallelStream toList findFirst findAny min max",
    values: "values",
    keys: "keySet",
    entries: "entrySet",
    mapped: "map",
  }),
  functions: byWord<Yield>({
    same: `requireNonNull checkNotNull unmodifiableList unmodifiableSet unmodifiableMap
      unmodifiableCollection copyOf`,
    items: "Arrays.stream",
    wrapped: "List.of Set.of Stream.of Optional.of Optional.ofNullable singletonList singleton Mono.just Flux.just",
  }),
  visitors: anyOf(`forEach map flatMap filter anyMatch allMatch noneMatch removeIf ifPresent mapTo\\w+ sort sorted
  doOnNext`),
  pairs: { getKey: 0, getValue: 1 },
  trust: () => "closed",
};

export class Java implements Dialect {
  readonly library = LIBRARY;
  readonly naming = NAMING;
  readonly membersInScope = "everywhere";
  readonly isOrdered = true;
  readonly hasOverloads = true;
  readonly inheritsOverloads = true;
  readonly checksArity = true;
  readonly keywords = anyOf(
    "record when yield permits sealed open module requires exports opens to uses provides with",
  );
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  /** Only a `package` line is a term of its own. */
  module(): Promise<Value[]> {
    return Promise.resolve([]);
  }

  /** A package's id is its name. */
  async scopesOf({ id, unit: from }: Pick<Module, "id" | "unit">, name: string): Promise<Shape[]> {
    const paths = await this.#project.paths();
    const named = paths.endingIn(`${name}.java`);
    const placed = named.filter((path) => `/${path}`.endsWith(`/${id.replaceAll(".", "/")}/${name}.java`));
    const declares = new RegExp(id === "" ? "^(?![^]*(?:^|\\n)package\\s)" : `\\bpackage\\s+${escapeRegex(id)}\\s*;`);
    const likely: string[] = [];
    for (const path of placed.length > 0 ? placed : named) {
      if (declares.test(await this.#project.text(path))) likely.push(path);
    }
    const units = await this.#project.units(nearestTo(from.path, likely));
    return units.flatMap((unit) => unit ? { unit, scope: 0 } : []);
  }

  implicitMember(module: Module, name: string): Promise<Value[]> {
    return Promise.resolve([isTypeName(name) ? foreign(name, module.id) : { ...module, id: `${module.id}.${name}` }]);
  }

  async scopesSharing({ unit }: Shape, name: string): Promise<Shape[]> {
    const shapes = await this.scopesOf({ id: unit.scopes[0].name ?? "", unit }, name);
    if (shapes.length > 0 || !isTypeName(name) || COMMON.test(name)) return shapes;
    // A class that is not public may be in any file of its package.
    const files = (await this.#project.paths()).in(folderOf(unit.path)).filter((path) => path.endsWith(".java"));
    const declares = new RegExp(`^(?:\\w+ )*(?:class|interface|enum|record) ${escapeRegex(name)}\\b`, "m");
    return (await this.#project.unitsDeclaring(files, name, declares)).map((unit) => ({ unit, scope: 0 }));
  }

  /** A name in small letters that stands before a dot starts the name of a package. */
  global(name: string, unit: Unit): Promise<Value[]> {
    const isPackage = !isTypeName(name) &&
      new RegExp(`(?<![\\w.])${escapeRegex(name)}\\.[a-z]\\w*\\.|import (?:static )?${escapeRegex(name)}\\.`).test(
        unit.symbols.text,
      );
    return Promise.resolve(isPackage ? [{ is: "module", id: name, unit }] : []);
  }

  canSee({ unit, binding }: Bound, from: Unit): boolean {
    return !binding.private || unit.path === from.path;
  }

  filesNamedAfter({ unit: { path }, binding }: Bound, name: string): Promise<[string, string][]> {
    const isMain = binding.kind === "type" && binding.scope === 0 && baseNameOf(path) === `${binding.name}.java`;
    return Promise.resolve(isMain ? [[path, `${folderOf(path)}${name}.java`]] : []);
  }

  wordsOfModule({ path }: Unit): Promise<string[]> {
    return Promise.resolve([baseNameOf(path).replace(/\.\w+$/, "")]);
  }
}

function isTypeName(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}
