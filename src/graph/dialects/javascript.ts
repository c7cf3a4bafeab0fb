// JavaScript and TypeScript.
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Yield } from "../dialect.ts";
import { baseNameOf, folderOf, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { ANYTHING, type Bound, foreign, type Module, type Value } from "../values.ts";
import { NodeModules } from "./node_modules.ts";

const LIBRARY: Library = {
  maps: anyOf("Map WeakMap ReadonlyMap Record"),
  mapItems: "entries",
  wrappers: anyOf("Partial Required Readonly NonNullable Omit Pick Exclude Extract NoInfer"),
  promises: anyOf("Promise PromiseLike Awaited"),
  primitives: anyOf(`string String Number Boolean RegExp Date Symbol BigInt Uint8Array ArrayBuffer TemplateStringsArray
  label`),
  dynamic: anyOf(`ReturnType Parameters InstanceType Awaited Function Proxy eval require globalThis window self
  global`),
  universal: anyOf("toString valueOf hasOwnProperty constructor"),
  methods: byWord<Yield>({
    value: "get at find findLast pop shift",
    same: "filter slice concat reverse sort toSorted toReversed splice catch finally bind",
    values: "values",
    keys: "keys",
    entries: "entries",
    mapped: "map then",
  }),
  functions: byWord<Yield>({
    same: "Object.freeze Object.seal Object.assign Object.create structuredClone Promise.resolve",
    items: "Array.from",
    values: "Object.values",
    entries: "Object.entries",
  }),
  visitors: anyOf("forEach map flatMap filter find findLast findIndex some every sort toSorted then"),
  trust: (origin) => /^(?:$|node:)/.test(origin) ? "closed" : "none",
};

export class JavaScript implements Dialect {
  readonly library = LIBRARY;
  readonly marksExports = true;
  readonly wholeExport = "export=";
  readonly isStructural = true;
  readonly isDynamic = true;
  readonly passesModules = true;
  readonly operators = { call: "()", index: "[]", construct: "constructor" };
  readonly modules: NodeModules;
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
    this.modules = new NodeModules(project);
  }

  async module([, specifier]: ModuleTerm, unit: Unit): Promise<Value[]> {
    const found = specifier === "" ? { path: unit.path } : await this.modules.resolve(specifier, unit.path);
    if (!found) return [ANYTHING];
    return ["path" in found ? { is: "module", id: found.path, unit } : foreign(specifier, found.origin)];
  }

  async scopesOf({ id }: Module): Promise<Shape[]> {
    const unit = await this.#project.unit(id);
    return unit?.hasRelations ? [{ unit, scope: 0 }] : [];
  }

  /** The default export of CommonJS is the module. */
  implicitMember(module: Module, name: string): Promise<Value[]> {
    return Promise.resolve(name === "default" ? [module] : []);
  }

  canSee({ unit, binding }: Bound, from: Unit): boolean {
    return !binding.name.startsWith("#") && !binding.private || unit.path === from.path;
  }

  /** The top level of a script is global, and so is what a module declares to be. */
  globalReach({ unit, binding }: Bound): "maybe" | undefined {
    const isModule = unit.terms.some(([op]) => op === "module") || unit.bindingsOf(0).some(({ exported }) => exported);
    const isDeclaredGlobal = binding.scope > 0 && /\bdeclare global\b/.test(unit.symbols.text);
    return isDeclaredGlobal || (binding.scope === 0 && !isModule) ? "maybe" : undefined;
  }

  async wordsOfModule({ path }: Pick<Unit, "path">): Promise<string[]> {
    const name = baseNameOf(path).replace(/(?:\.d)?\.\w+$/, "");
    const others = await this.modules.wordsFor(path);
    // `import "."` spells no name, but only a file of that folder or below can say it.
    return name === "index"
      ? [
        name,
        baseNameOf(folderOf(path)),
        ...[...`"'`].flatMap((quote) =>
          [`.${quote}`, `./${quote}`].map((end) => quote + end).concat(`..${quote}`, `../${quote}`)
        ),
        ...others,
      ].filter(Boolean)
      : [name, ...others];
  }
}
