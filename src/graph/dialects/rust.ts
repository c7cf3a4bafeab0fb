// Rust. A module is a file or a `mod` block, and a crate is found by its Cargo.toml.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Yield } from "../dialect.ts";
import { baseNameOf, folderOf, foldersAbove, joined, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { ANYTHING, type Bound, type Value } from "../values.ts";
import { amend } from "./rust_amendments.ts";
import { NAMING } from "./rust_naming.ts";

const OWNS_FOLDER = /(?:^|\/)(?:mod|lib|main)\.rs$/;
/** Each file here is a crate. */
const IS_TARGET = /(?:^|\/)(?:(?:tests|examples|benches|bin)\/[^/]+|build)\.rs$/;
/** A dependency under another name than its package's, in an inline table or one of its own. */
const RENAMED =
  /^(?:([\w-]+)\s*=\s*\{[^}]*?|\[.*dependencies\.([\w-]+)\](?:.*\r?\n(?!\[))*?)\bpackage\s*=\s*"([^"]+)/gm;
const PATH_ATTRIBUTE = /#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[[^\]]*\]\s*)*(?:pub\S* )?mod\s+$/;

const LIBRARY: Library = {
  maps: /Map$/,
  mapItems: "entries",
  wrappers: anyOf("Box Rc Arc Cow Pin Ref RefMut ManuallyDrop \\w+Guard Lazy LazyLock"),
  promises: anyOf("Option \\w*Result Poll"),
  primitives: anyOf("str String bool char [iuf]\\d+ [iu]size Path PathBuf label"),
  universal: anyOf("clone to_owned to_string"),
  methods: byWord<Yield>({
    value: `unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut into_inner or_insert
      or_insert_with or_default`,
    same: `clone to_owned as_ref as_mut as_deref as_deref_mut as_slice cloned copied rev filter skip take
      take_while skip_while peekable by_ref map_err ok ok_or ok_or_else context with_context or or_else
      to_vec chain`,
    items: `iter iter_mut into_iter drain next next_back peek last first last_mut first_mut pop pop_front
      pop_back find nth lock read write`,
    values: "get get_mut remove values values_mut into_values entry",
    keys: "keys",
    numbered: "enumerate",
    mapped: "map",
  }),
  functions: byWord<Yield>({
    same: "Box.new Box.pin Rc.new Arc.new Rc.clone Arc.clone Pin.new mem.take mem.replace",
    wrapped: "Some Ok Mutex.new RwLock.new RefCell.new Cell.new",
  }),
  visitors: anyOf(`map and_then filter filter_map flat_map find find_map position any all for_each retain is_some_and
  map_or map_or_else take_while skip_while sort_by sort_by_key sort_unstable_by max_by_key
  min_by_key`),
  // A result's type may be inferred from what it is used for, as that of `into` or `collect` is.
  trust: () => "none",
};

export class Rust implements Dialect {
  readonly library = LIBRARY;
  readonly naming = NAMING;
  readonly isOrdered = true;
  readonly isolatesModules = true;
  readonly hasOverloads = true;
  readonly checksArity = true;
  readonly extendsForeignTypes = true;
  readonly amend = amend;
  readonly isUniqueName = (): boolean => true;
  readonly #project: Project;
  readonly #extending = new Map<string, Unit[]>();
  /** By the path of a manifest. It is filled along with `#crates`. */
  readonly #editions = new Map<string, string>();
  /** The root file of each library, by its name in code. */
  #crates: Map<string, string> | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  async module([, specifier, at, , scope]: ModuleTerm, unit: Unit): Promise<Value[]> {
    const around = modulesAround({ unit, scope });
    const inUnit = (scope = 0): Value[] => [{ is: "module", id: unit.path, unit, scope }];
    if (specifier === "self") return inUnit(around[0]);
    if (specifier === "crate") return this.#moduleAt(await this.#rootOf(unit.path));
    if (specifier === "super") {
      const { text } = unit.symbols;
      const levels = /(?:super\s*::\s*)*$/.exec(text.slice(Math.max(0, at - 80), at))?.[0].split("::").length ?? 1;
      if (levels <= around.length) return inUnit(around[levels]);
      let path: string | undefined = unit.path;
      for (let level = around.length; level < levels && path; level++) path = await this.#parentOf(path);
      return this.#moduleAt(path);
    }
    const paths = await this.#project.paths();
    const named = PATH_ATTRIBUTE.exec(textBefore(unit, at));
    const inner = around.toReversed().map((each) => `${unit.scopes[each].name}/`).join("");
    const stems = [unit.path.replace(/\.rs$/, "/"), folderOf(unit.path)].map((folder) =>
      folder + inner + specifier.replace(/^r#/, "")
    );
    const candidates = named
      ? [joined(folderOf(unit.path), named[1])]
      : stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`]);
    return this.#moduleAt(candidates.find((path) => paths.has(path)));
  }

  /** A crate of the workspace, or what the root of this one makes visible in all its modules. */
  async global(name: string, { path }: Unit): Promise<Value[]> {
    const crate = (await this.#allCrates()).get(name);
    if (crate !== undefined) return this.#moduleAt(crate);
    const root = await this.#rootOf(path);
    const text = root === undefined || !/^\w+$/.test(name) ? "" : await this.#project.text(root);
    if (!text.includes(name)) return [];
    const renamed = new RegExp(`\\bextern crate (\\w+) as ${name};`).exec(text)?.[1];
    if (renamed) return this.#moduleAt(renamed === "self" ? root : (await this.#allCrates()).get(renamed));
    // In the edition of 2015, the path of a `use` starts at the root.
    const manifest = foldersAbove(path).map((folder) => `${folder}Cargo.toml`).find((each) => this.#editions.has(each));
    if (manifest === undefined || this.#editions.get(manifest) !== "2015") return [];
    const unit = await this.#project.unit(root ?? "");
    const binding = unit?.bindingsNamed(name).find(({ scope }) => scope === 0);
    const term = unit?.terms[binding?.value ?? 0];
    return unit && term?.[0] === "module" ? this.module(term, unit) : binding ? [ANYTHING] : [];
  }

  async unitsExtending(own: Unit, name: string): Promise<Unit[]> {
    const folder = folderOf(await this.#rootOf(own.path) ?? own.path);
    const key = `${folder} ${name}`;
    const declares = new RegExp(`\\b(?:fn|const|type)\\s+${escapeRegex(name)}\\b`);
    const units = this.#extending.get(key) ?? await this.#project.unitsDeclaring(
      (await this.#project.paths()).all.filter((path) => path.startsWith(folder) && path.endsWith(".rs")),
      name,
      declares,
    );
    this.#extending.set(key, units);
    return units;
  }

  /** A macro is seen by the order of the text and by `#[macro_use]`, with no import. */
  globalReach({ binding }: Bound): "linked" | undefined {
    return binding.kind === "macro" ? "linked" : undefined;
  }

  /** The file of `mod a;`, and the folder of its own modules. */
  async filesNamedAfter({ unit, binding }: Bound, name: string): Promise<[string, string][]> {
    const term = unit.terms[binding.value ?? 0];
    const [module] = binding.kind === "module" && term[0] === "module" ? await this.module(term, unit) : [];
    const stem = module?.is === "module" ? module.id.replace(/(?:\/mod)?\.rs$/, "") : "";
    if (baseNameOf(stem) !== binding.name || PATH_ATTRIBUTE.test(textBefore(unit, binding.at))) return [];
    return (await this.#project.paths()).all.filter((path) => path === `${stem}.rs` || path.startsWith(`${stem}/`))
      .map((path) => [path, folderOf(stem) + name.replace(/^r#/, "") + path.slice(stem.length)]);
  }

  wordsOfModule({ path }: Unit): Promise<string[]> {
    return Promise.resolve(
      [OWNS_FOLDER.test(path) ? baseNameOf(folderOf(path)) : baseNameOf(path).slice(0, -3)].filter(Boolean),
    );
  }

  async #moduleAt(path: string | undefined): Promise<Value[]> {
    const unit = path === undefined ? undefined : await this.#project.unit(path);
    return [unit ? { is: "module", id: unit.path, unit, scope: 0 } : ANYTHING];
  }

  async #rootOf(path: string): Promise<string | undefined> {
    if (/(?:^|\/)(?:lib|main)\.rs$/.test(path)) return path;
    const paths = await this.#project.paths();
    if (IS_TARGET.test(path) && !paths.has(`${folderOf(path)}mod.rs`) && !paths.has(`${folderOf(path)}main.rs`)) {
      return path;
    }
    return foldersAbove(path).flatMap((folder) => [`${folder}lib.rs`, `${folder}main.rs`]).find((each) =>
      paths.has(each)
    );
  }

  async #parentOf(path: string): Promise<string | undefined> {
    const paths = await this.#project.paths();
    const folder = path.endsWith("/mod.rs") ? folderOf(folderOf(path)) : folderOf(path);
    return [`${folder}mod.rs`, `${folder.slice(0, -1)}.rs`, `${folder}lib.rs`, `${folder}main.rs`].find((each) =>
      paths.has(each)
    );
  }

  async #allCrates(): Promise<Map<string, string>> {
    if (this.#crates) return this.#crates;
    const paths = await this.#project.paths();
    const crates = new Map<string, string>();
    const renames: [alias: string, name: string][] = [];
    for (const manifest of paths.endingIn("Cargo.toml")) {
      const text = await this.#project.text(manifest);
      const valueOf = (table: string, key: string): string | undefined =>
        new RegExp(`^\\[${table}\\](?:.*\\r?\\n(?!\\[))*?${key}\\s*=\\s*["']([^"']+)`, "m").exec(text)?.[1];
      const name = valueOf("lib", "name") ?? valueOf("package", "name");
      const root = joined(folderOf(manifest), valueOf("lib", "path") ?? "src/lib.rs");
      if (name && paths.has(root)) crates.set(name.replaceAll("-", "_"), root);
      this.#editions.set(manifest, /^edition\b\D*?(\d+|workspace)/m.exec(text)?.[1] ?? "2015");
      for (const [, inline, table, name] of text.matchAll(RENAMED)) {
        renames.push([(inline ?? table).replaceAll("-", "_"), name.replaceAll("-", "_")]);
      }
    }
    for (const [alias, name] of renames) {
      const root = crates.get(name);
      if (root !== undefined && !crates.has(alias)) crates.set(alias, root);
    }
    return this.#crates = crates;
  }
}

function textBefore({ symbols }: Unit, at: number): string {
  return symbols.text.slice(Math.max(0, at - 300), at);
}

/** The `mod` blocks around a scope, innermost first. */
function modulesAround({ unit, scope }: Shape): number[] {
  const modules: number[] = [];
  for (let each = scope; each > 0; each = unit.scopes[each].parent) {
    if (unit.scopes[each].kind === "module") modules.push(each);
  }
  return modules;
}
