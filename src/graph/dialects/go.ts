// Go.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Yield } from "../dialect.ts";
import { baseNameOf, folderOf, joined, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { type Bound, foreign, type Module, type Value } from "../values.ts";

const LIBRARY: Library = {
  maps: anyOf("map Seq2"),
  mapItems: "values",
  primitives: anyOf("string bool byte rune u?int\\d* float\\d+ label"),
  interfaces: anyOf(
    String.raw`\.error io\.\w+er fmt\.\w+er (?:sort|container/heap)\.Interface context\.Context hash\.Hash\d*
    net\.(?:Conn|Listener|Addr) net/http\.(?:Handler|RoundTripper|ResponseWriter|Flusher|File|FileSystem) flag\.Value
    io/fs\.(?:FS|File|FileInfo|DirEntry) os\.(?:FileInfo|DirEntry) log/slog\.Handler encoding\S*\.\w+arshaler`,
  ),
  methods: byWord<Yield>({}),
  functions: byWord<Yield>({
    same: `slices.Clone slices.Compact slices.Delete slices.DeleteFunc slices.Insert slices.Grow maps.Clone
      min max`,
    items: "slices.Collect slices.Sorted slices.SortedFunc",
    values: "maps.Values slices.Values",
    keys: "maps.Keys",
  }),
  // A package cannot name the types of one that imports it, so only its generic functions can give them.
  trust: (origin) =>
    /(?:^|\/)(?:slices|maps|cmp|iter|lo|unique|weak|generics?|ptr)$/.test(origin) ? "closed" : "always",
};

export class Go implements Dialect {
  readonly library = LIBRARY;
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
    const modules = await this.#allModules();
    const names = specifier.split("/");
    const folders = [
      ...modules.flatMap(([path, folder]) => {
        if (path === "std") return joined(folder, specifier);
        return `${specifier}/`.startsWith(`${path}/`) ? joined(folder, `.${specifier.slice(path.length)}`) : [];
      }),
      ...modules.map(([, folder]) => `${folder}vendor/${specifier}`),
      // With no go.mod, the workspace is some part of the path.
      ...modules.length === 0 && names.length > 1 ? names.map((_, at) => names.slice(at).join("/")) : [],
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
    const clause = new RegExp(`^package ${escapeRegex(name)}\\b`, "m");
    for (const term of unit.terms) {
      const [module] = term[0] === "module" ? await this.module(term, unit) : [];
      const files = module?.is === "module" ? (await this.#project.paths()).in(module.id) : [];
      const file = files.find((path) => /(?<!_test)\.go$/.test(path));
      if (file && clause.test(await this.#project.text(file))) return [module];
    }
    return [];
  }

  async unitsExtending(own: Unit, name: string): Promise<Unit[]> {
    const units = await this.#unitsMatching(folderOf(own.path), name, `^func ?\\([^()]*\\) ?${escapeRegex(name)}\\(`);
    return units.filter((unit) => isInPackageOf(unit, own));
  }

  canSee({ unit, binding }: Bound, from: Unit): boolean {
    return /^\p{Lu}/u.test(binding.name) || folderOf(unit.path) === folderOf(from.path);
  }

  holds({ id }: Module, path: string): boolean {
    return folderOf(path) === id;
  }

  async wordsOfModule({ path }: Unit): Promise<string[]> {
    const own = (await this.#allModules()).filter(([, folder]) => folder === folderOf(path));
    return [baseNameOf(folderOf(path)), ...own.map(([name]) => name)].filter(Boolean);
  }

  /** At the top of a file, or in a group. */
  #unitsDeclaring(folder: string, name: string): Promise<Unit[]> {
    const names = `(?:\\w+, )*${escapeRegex(name)}\\b`;
    const group = `(?:var|const|type) ?\\((?:.*\\r?\\n(?!\\)))*?\\s+${names}`;
    return this.#unitsMatching(folder, name, `^(?:(?:func|type|var|const)\\s+${names}|${group})`);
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
