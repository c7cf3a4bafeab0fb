// Go.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Naming, type Resolution, type Yield } from "../dialect.ts";
import type { Verdict } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import { baseNameOf, folderOf, joined, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { type Bound, foreign, type Module, type Value } from "../values.ts";

/** Packages of generic functions. */
const GENERIC = /(?:^|\/)(?:slices|maps|cmp|iter|lo|unique|weak|generics?|ptr)$/;
const PREDECLARED = anyOf(String.raw`_ any append bool byte cap clear close comparable complex\d* copy delete error
  float\d+ imag u?int\d* iota len make max min new panic print println real recover rune string uintptr`);

const LIBRARY: Library = {
  maps: anyOf("map Seq2"),
  mapItems: "values",
  primitives: anyOf("string bool byte rune u?int\\d* float\\d+ label"),
  methodless: anyOf("string bool byte rune u?int\\d* float\\d+ slice map chan"),
  interfaces: anyOf(
    String.raw`\.error io\.\w+er fmt\.\w+er (?:sort|container/heap)\.Interface context\.Context hash\.Hash\d*
    net\.(?:Conn|Listener|Addr) net/http\.(?:Handler|RoundTripper|ResponseWriter|Flusher|File|FileSystem) flag\.Value
    io/fs\.(?:FS|File|FileInfo|DirEntry) os\.(?:FileInfo|DirEntry) log/slog\.Handler encoding\S*\.\w+arshaler`,
  ),
  dynamic: anyOf(String.raw`OnceValues? Must\d? Ptr Deref`),
  functions: byWord<Yield>({
    same: `slices.Clone slices.Compact slices.Delete slices.DeleteFunc slices.Insert slices.Grow maps.Clone
      min max`,
    items: "slices.Collect slices.Sorted slices.SortedFunc",
    values: "maps.Values slices.Values",
    keys: "maps.Keys",
  }),
  // A package cannot name the types of one that imports it, so only its generic functions can give them.
  trust: (origin) => GENERIC.test(origin) ? "closed" : "always",
};

const NAMING: Naming = {
  reserved: anyOf(`_ break case chan const continue default defer else fallthrough for func go goto if import interface
    map package range return select struct switch type var`),
  calledOutside: anyOf(
    `String GoString Format Error Unwrap Is As Read\\w* Write\\w* Close Seek Flush Len Less Swap Push Pop
    ServeHTTP RoundTrip Header (?:Unm|M)arshal\\w* Scan Value Set Lock Unlock Done Err Deadline`,
  ),
  isFixed: (name, role) => role === "global" && (name === "main" || name === "init"),
  canName: (name, { unit: home }, { unit }) =>
    /^\p{Lu}/u.test(name) || (folderOf(unit.path) === folderOf(home.path) && isInPackageOf(unit, home)),
};

export class Go implements Dialect {
  readonly library = LIBRARY;
  readonly naming = NAMING;
  readonly isOrdered = true;
  readonly checksArity = true;
  readonly isStructural = true;
  readonly hasCommaOk = true;
  readonly #project: Project;
  readonly #declaring = new Map<string, Unit[]>();
  /** The path and the folder of each module, the longest path first. */
  #modules: [string, string][] | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  /** A package's id is its folder. */
  async module([, specifier]: ModuleTerm, unit: Unit): Promise<Value[]> {
    const paths = await this.#project.paths();
    const all = await this.#allModules();
    // Several modules may have one path, as examples often do. The importer's own comes first.
    const around = all.filter(([, folder]) => unit.path.startsWith(folder)).sort((a, b) => b[1].length - a[1].length);
    const modules = all.map((each) => around.find(([path]) => path === each[0]) ?? each).concat(all);
    const names = specifier.split("/");
    const folders = [
      ...modules.flatMap(([path, folder]) => {
        if (path === "std") return joined(folder, specifier);
        return `${specifier}/`.startsWith(`${path}/`) ? joined(folder, `.${specifier.slice(path.length)}`) : [];
      }),
      ...modules.map(([, folder]) => `${folder}vendor/${specifier}`),
      // With no go.mod, the workspace is some part of the path.
      ...around.length === 0 && names.length > 1 ? names.map((_, at) => names.slice(at).join("/")) : [],
      ...around.length === 0 && names.length > 1 && await this.#isPackage("", names[names.length - 1]) ? [""] : [],
    ].map((folder) => folder && `${folder}/`);
    const id = folders.find((folder) => paths.in(folder).some((path) => path.endsWith(".go")));
    return [id === undefined ? foreign(baseNameOf(specifier), specifier) : { is: "module", id, unit }];
  }

  async scopesOf({ id }: Module, name: string): Promise<Shape[]> {
    const units = await this.#unitsDeclaring(id, name);
    return units.filter(({ scopes }) => !scopes[0].name?.endsWith("_test")).map((unit) => ({ unit, scope: 0 }));
  }

  async scopesSharing({ unit: own }: Shape, name: string): Promise<Shape[]> {
    const units = await this.#unitsDeclaring(folderOf(own.path), name);
    return units.filter((unit) => unit.path !== own.path && isInPackageOf(unit, own)).map((unit) => ({
      unit,
      scope: 0,
    }));
  }

  /** A package may have another name than its folder. */
  async global(name: string, unit: Unit): Promise<Value[]> {
    if (!unit.symbols.text.includes(`${name}.`)) return [];
    for (const term of unit.terms) {
      const [module] = term[0] === "module" ? await this.module(term, unit) : [];
      if (module?.is === "module" && await this.#isPackage(module.id, name)) return [module];
    }
    return [];
  }

  async unitsExtending(own: Unit, name: string): Promise<Unit[]> {
    const units = await this.#unitsMatching(
      folderOf(own.path),
      name,
      `\\bfunc\\s*\\([^()]*\\)\\s*${escapeRegex(name)}\\s*\\(`,
    );
    return units.filter((unit) => isInPackageOf(unit, own));
  }

  async unitsEmbedding({ unit, binding: { name } }: Bound): Promise<Unit[]> {
    const pattern = `(?:^|struct ?\\{|;)\\s*\\*?(?:\\w+\\.)?${escapeRegex(name)}(?:\\[.*\\])?\\s*(?:$|[/\`;}])`;
    if (!/^\p{Lu}/u.test(name)) return this.#unitsMatching(folderOf(unit.path), name, pattern);
    const paths = (await this.#project.sources.searchPattern(pattern)).filter((path) => path.endsWith(".go"));
    return (await this.#project.units(paths)).filter((each) => each !== undefined);
  }

  canSee({ unit, binding }: Bound, from: Unit): boolean {
    return /^\p{Lu}/u.test(binding.name) || folderOf(unit.path) === folderOf(from.path);
  }

  amend(verdict: Verdict, { definition, unit, reference: [op], meanings, receivers }: Resolution): Verdict {
    if (verdict !== "ruled out") return verdict;
    // A generic function may give what it was given, and a foreign type with keys may be a map.
    const mayBe = isMember(definition.unit, definition.binding)
      ? receivers.some((each) => each.is === "foreign" && each.isInstance && GENERIC.test(each.origin))
      : op === "key" && /^(?:variable|parameter)$/.test(definition.binding.kind) &&
        folderOf(definition.unit.path) === folderOf(unit.path) &&
        meanings.some((each) => each.is === "foreign" && each.of !== undefined);
    return mayBe ? "unknown receiver" : verdict;
  }

  holds({ id }: Module, path: string): boolean {
    return folderOf(path) === id;
  }

  async wordsOfModule({ path }: Unit): Promise<string[]> {
    const own = (await this.#allModules()).filter(([, folder]) => folder === folderOf(path));
    return [baseNameOf(folderOf(path)), ...own.map(([name]) => name)].filter(Boolean);
  }

  /** A file that is not built, such as a generator, may be of another package than the rest. */
  async #isPackage(folder: string, name: string): Promise<boolean> {
    for (const path of (await this.#project.paths()).in(folder).filter((each) => /(?<!_test)\.go$/.test(each))) {
      const own = /^package\s+(\w+)/m.exec(await this.#project.text(path))?.[1];
      if (own !== "main") return own === name;
    }
    return false;
  }

  /** Those that seem to, at the top or in a group. If none does, any that spells the name may. */
  async #unitsDeclaring(folder: string, name: string): Promise<Unit[]> {
    const names = `(?:\\w+, )*${escapeRegex(name)}\\b`;
    const group = `(?:var|const|type) ?\\((?:.*\\r?\\n(?!\\)))*?\\s+${names}`;
    const units = await this.#unitsMatching(folder, name, `^(?:(?:func|type|var|const)\\s+${names}|${group})`);
    if (units.length > 0 || PREDECLARED.test(name)) return units;
    return this.#unitsMatching(folder, name, `(?<![\\w.])${escapeRegex(name)}(?![\\w.])`);
  }

  async #unitsMatching(folder: string, name: string, pattern: string): Promise<Unit[]> {
    const key = `${folder} ${pattern}`;
    const files = (await this.#project.paths()).in(folder).filter((path) => path.endsWith(".go"));
    const units = this.#declaring.get(key) ?? await this.#project.unitsDeclaring(files, name, new RegExp(pattern, "m"));
    this.#declaring.set(key, units);
    return units;
  }

  async #allModules(): Promise<[string, string][]> {
    if (this.#modules) return this.#modules;
    const modules: [string, string][] = [];
    for (const path of (await this.#project.paths()).endingIn("go.mod")) {
      const name = /^module\s+"?([^\s"]+)/m.exec(await this.#project.text(path))?.[1];
      if (name) modules.push([name, folderOf(path)]);
    }
    return this.#modules = modules.sort((a, b) => b[0].length - a[0].length);
  }
}

function isInPackageOf(unit: Unit, other: Unit): boolean {
  return unit.scopes[0].name === other.scopes[0].name;
}
