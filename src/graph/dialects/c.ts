// C and C++. A file sees what the headers that it includes declare, and the linker joins what is not `static`.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Yield } from "../dialect.ts";
import { baseNameOf, folderOf, joined, nearestTo, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { ANYTHING, type Bound, foreign, type Value } from "../values.ts";

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)/gm;
const HEADER = /\.(?:h|hh|hpp|hxx|h\+\+|inl|ipp|cuh)$/i;

const LIBRARY: Library = {
  maps: /map$/i,
  mapItems: "entries",
  wrappers: anyOf("unique_ptr shared_ptr optional reference_wrapper"),
  tuples: anyOf("pair tuple"),
  primitives: anyOf("int string string_view label"),
  methods: byWord<Yield>({ value: "at front back top begin cbegin rbegin data load" }),
  functions: byWord<Yield>({ same: "std.move std.forward", typed: "make_unique make_shared" }),
  pairs: { first: 0, second: 1 },
  // A type that nothing declares may be made by a macro, or be in a header that was not found.
  doubtsUnbound: true,
  trust: () => "none",
};

export class C implements Dialect {
  readonly library = LIBRARY;
  readonly membersInScope = "everywhere";
  readonly isOrdered = true;
  readonly hasOverloads = true;
  readonly hidesPointers = true;
  readonly #project: Project;
  readonly #includes = new Map<string, string[]>();
  /** By a name and then a header: whether its text looks as if it declared that. */
  readonly #declares = new Map<string, { pattern: RegExp; byHeader: Map<string, boolean> }>();
  #closure: { path: string; headers: string[] } | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  /** A header's names come in by `scopesSharing`. */
  async module([, specifier]: ModuleTerm, unit: Unit): Promise<Value[]> {
    const ids = (await this.#includesOf(unit.path)).filter((path) => baseNameOf(path) === baseNameOf(specifier));
    return ids.map((id) => ({ is: "module", id, unit }));
  }

  async scopesSharing({ unit: own, scope }: Shape, name: string): Promise<Shape[]> {
    const known = this.#declares.get(name) ?? { pattern: declaring(name), byHeader: new Map<string, boolean>() };
    this.#declares.set(name, known);
    const headers: string[] = [];
    for (const header of await this.#headersOf(own.path)) {
      if (!known.byHeader.has(header)) {
        const text = await this.#project.text(header);
        known.byHeader.set(header, text.includes(name) && known.pattern.test(text));
      }
      if (known.byHeader.get(header)) headers.push(header);
    }
    const namespace = namespaceOf({ unit: own, scope });
    const units = [own, ...await this.#project.units(headers)].filter((unit) => unit !== undefined);
    return units.flatMap((unit) =>
      [...new Set(unit.bindingsNamed(name).map((binding) => binding.scope))].map((scope) => ({ unit, scope }))
    ).filter((shape) => (shape.unit !== own || shape.scope !== scope) && namespaceOf(shape) === namespace);
  }

  /** A namespace that no header declares may be in one that was not found. */
  global(name: string, { symbols }: Unit): Promise<Value[]> {
    if (name === "std") return Promise.resolve([foreign(name, name)]);
    return Promise.resolve(symbols.text.includes(`${name}::`) ? [ANYTHING] : []);
  }

  globalReach({ unit, binding }: Bound): "maybe" | "linked" | undefined {
    if (namespaceOf({ unit, scope: binding.scope }) === undefined) return undefined;
    if (HEADER.test(unit.path)) return "linked";
    return isExternal({ unit, binding }) ? "linked" : undefined;
  }

  links(found: Bound, definition: Bound): "maybe" | "linked" | undefined {
    const [first, second] = [found, definition].map(({ unit, binding }) => namespaceOf({ unit, scope: binding.scope }));
    if (first === undefined || first !== second || found.binding.name !== definition.binding.name) return undefined;
    const isSameFile = found.unit.path === definition.unit.path;
    if (found.binding.declaration && (isSameFile || (isExternal(found) && isExternal(definition)))) return "linked";
    // Which of two headers a file really includes depends on how it is built.
    return HEADER.test(found.unit.path) && !isSameFile && this.globalReach(definition) ? "maybe" : undefined;
  }

  definitionPattern(names: string[]): string {
    return `^(?:[A-Za-z_][^;=(]*\\W)?(?:${names.join("|")})\\s*\\([^;]*$`;
  }

  wordsOfModule({ path }: Unit): Promise<string[]> {
    return Promise.resolve([baseNameOf(path)]);
  }

  /** The headers that a file includes directly. With no include path to go by, the nearest of that name is taken. */
  async #includesOf(path: string): Promise<string[]> {
    const known = this.#includes.get(path);
    if (known) return known;
    const paths = await this.#project.paths();
    const includes = Array.from((await this.#project.text(path)).matchAll(INCLUDE), ([, name]) => {
      const beside = joined(folderOf(path), name);
      if (paths.has(beside) && beside !== path) return beside;
      const candidates = nearestTo(
        path,
        paths.endingIn(joined("", name).replace(/^(?:\.\.\/)+/, "")).filter((each) => each !== path),
      );
      const rankOf = (each: string): number => each.split("/").length - (each.includes("include/") ? 1.5 : 0);
      return candidates.reduce<string | undefined>(
        (best, each) => best === undefined || rankOf(each) < rankOf(best) ? each : best,
        undefined,
      );
    }).filter((each) => each !== undefined);
    this.#includes.set(path, includes);
    return includes;
  }

  async #headersOf(path: string): Promise<string[]> {
    if (this.#closure?.path === path) return this.#closure.headers;
    const seen = new Set([path]);
    for (const each of seen) {
      for (const header of this.#includes.get(each) ?? await this.#includesOf(each)) seen.add(header);
    }
    return (this.#closure = { path, headers: [...seen].slice(1) }).headers;
  }
}

/** The name is not indented, or follows a word or a mark that declares, or stands alone in a list. */
function declaring(name: string): RegExp {
  const word = `${escapeRegex(name)}\\b`;
  return new RegExp(
    `\\b(?:struct|union|enum|class|namespace)\\s+(?:\\w+\\s+)?${word}\\s*(?:[{:]|final)|#\\s*define\\s+${word}|` +
      `^(?![\\s#/*]).*(?<!struct |union |enum )\\b${word}\\s*[(;=[,)]|` +
      `^\\s+(?:using |typedef .*|\\w.*[ *&](?=${word}\\())${word}|^\\s*${word}\\s*(?:[=,]|$)`,
    "m",
  );
}

/** Returns undefined for a scope that is no namespace. */
function namespaceOf({ unit, scope }: Shape): string | undefined {
  let path = "";
  for (let each = scope; each > 0; each = unit.scopes[each].parent) {
    if (unit.scopes[each].kind !== "module") return undefined;
    path = `${unit.scopes[each].name}::${path}`;
  }
  return path;
}

function isExternal({ binding }: Bound): boolean {
  return !binding.private && (binding.kind === "function" || binding.kind === "variable");
}
