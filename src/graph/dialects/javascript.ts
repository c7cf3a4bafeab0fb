// JavaScript and TypeScript.
import type { ModuleTerm } from "../../syntax/relations.ts";
import { anyOf, byWord, type Dialect, type Library, type Resolution, type Yield } from "../dialect.ts";
import type { Verdict } from "../doubt.ts";
import { baseNameOf, folderOf, type Project } from "../project.ts";
import type { Shape, Unit } from "../unit.ts";
import { ANYTHING, type Bound, foreign, type Module, type Value } from "../values.ts";
import { NodeModules } from "./node_modules.ts";
import { NAMING } from "./javascript_naming.ts";

const KEYWORDS = anyOf(`abstract as assert asserts async await break case catch class const continue declare default
  delete do else enum export extends false finally for from function get global if implements import in infer instanceof
  interface is keyof let meta module namespace new null of override private protected public readonly require return
  satisfies set static switch target this throw true try type typeof using var void while with yield any bigint boolean
  never number object string symbol unknown`);

const LIBRARY: Library = {
  maps: anyOf("Map WeakMap ReadonlyMap Record"),
  mapItems: "entries",
  wrappers: anyOf("Partial Required Readonly NonNullable Omit Pick Exclude Extract NoInfer"),
  promises: anyOf("Promise PromiseLike Awaited"),
  primitives: anyOf(`string String Number Boolean RegExp Date Symbol BigInt Uint8Array ArrayBuffer TemplateStringsArray
  label`),
  dynamic: anyOf(`ReturnType Parameters InstanceType Awaited Function Proxy Reflect eval require globalThis window self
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
  readonly naming = NAMING;
  readonly marksExports = true;
  readonly wholeExport = "export=";
  readonly isStructural = true;
  readonly isDynamic = true;
  readonly mergesDeclarations = true;
  readonly keywords = KEYWORDS;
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
    if (unit.path === from.path) return true;
    if (binding.name.startsWith("#")) return false;
    // A cast or a quoted name gets around `private`.
    const spellings = [`any).${binding.name}`, `["${binding.name}"]`, `['${binding.name}']`];
    return !binding.private || spellings.some((each) => from.symbols.text.includes(each));
  }

  /** A component's markup sees its options. A type may be global, or add to one of the platform or a dependency. */
  reachesOutside({ unit, binding }: Bound, from: Unit, type?: string): boolean {
    const { scopes, symbols: { text } } = unit;
    const holder = scopes[binding.scope];
    if (type === undefined) return from.path === unit.path && unit.path.endsWith(".vue");
    const around = scopes[holder.parent]?.kind;
    if (holder.isAbstract && /^(?:module|block)$/.test(around) && /\bdeclare (?:global|module ["'])/.test(text)) {
      return true;
    }
    return unit.bindingsNamed(type).some((each) => unit.scopeOf(each) === holder) && !isModule(unit);
  }

  /** The top level of a script is global, and so is what a module declares to be. */
  globalReach({ unit, binding }: Bound): "maybe" | undefined {
    const isDeclaredGlobal = binding.scope > 0 && /\bdeclare global\b/.test(unit.symbols.text);
    return isDeclaredGlobal || (binding.scope === 0 && !isModule(unit)) ? "maybe" : undefined;
  }

  /** Interfaces of one name are one if both are global, or if one stands in `declare module`. */
  links(...pair: Bound[]): "maybe" | undefined {
    const [found, definition] = pair.map(({ binding }) => binding);
    if (found.kind !== "type" || definition.kind !== "type" || found.name !== definition.name) return undefined;
    return pair.some(augments) || pair.every((each) => this.globalReach(each)) ? "maybe" : undefined;
  }

  /**
   * A namespace of a script is global, so a file that does not bind its name may still mean it. Another block of one
   * namespace sees its exports.
   */
  amend(verdict: Verdict, { definition: { unit, binding }, unit: from, reference, receivers }: Resolution): Verdict {
    const namespace = unit.scopes[binding.scope].kind === "module" && unit.bindingOfScope(binding.scope);
    if (!namespace || verdict !== "ruled out") return verdict;
    const isInBlock = reference[0] === "name" && binding.exported && from.bindingsNamed(namespace.name).some((each) => {
      const block = from.scopeOf(each);
      return block?.kind === "module" && block.from <= reference[2] && reference[2] < block.to &&
        block !== unit.scopes[binding.scope];
    });
    const isQualified = receivers.some((each) => each.is === "foreign" && each.name === namespace.name);
    return isInBlock || isQualified ? "global name" : verdict;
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

function augments({ unit, binding }: Bound): boolean {
  const { kind, from } = unit.scopes[binding.scope];
  return kind === "module" && /^module\s*["']/.test(unit.symbols.text.slice(from, from + 12));
}

function isModule(unit: Unit): boolean {
  return unit.terms.some(([op]) => op === "module") || unit.bindingsOf(0).some(({ exported }) => exported);
}
