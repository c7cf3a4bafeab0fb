// What can be said of foreign types and functions, whose source is not read: what containers hold, and when a result
// cannot be anything of the workspace.
import type { Library, Yield } from "./dialect.ts";
import {
  ANYTHING,
  type CallSite,
  type Engine,
  type Env,
  flatMapped,
  type Foreign,
  foreignInstance,
  type Lazy,
  ready,
  type Tuple,
  UNKNOWN,
  type Value,
} from "./values.ts";

/** The name of a container that a method gave, and of any other result. */
const [CONTAINER, RESULT] = ["[]", ""];
const MAX_NESTING = 3;

export function containerOf(items: Lazy): Foreign {
  return foreignInstance(CONTAINER, [items]);
}

export class ForeignValues {
  readonly #engine: Engine;
  readonly #library: Library;

  constructor(engine: Engine, library: Library) {
    this.#engine = engine;
    this.#library = library;
  }

  /** The values of a foreign type. */
  async instantiate(type: Foreign): Promise<Value[]> {
    const { wrappers, unions, tuples, classes, dynamic } = this.#library;
    const { name, args } = type;
    if (
      type.isInstance ||
      (type.isUnbound && this.#library.doubtsUnbound && args.length === 0 && !/_t$|^string$/.test(name))
    ) return [UNKNOWN];
    if (dynamic?.test(name)) return [ANYTHING];
    if (args.length > 0 && unions?.test(name)) return flatMapped(args, (arg) => arg());
    if (wrappers?.test(name)) return await args[0]?.() ?? [UNKNOWN];
    if (args.length > 0 && classes?.test(name)) {
      return (await args[0]()).map((each) => each.is === "instance" ? { ...each, is: "type" } : UNKNOWN);
    }
    // In `tuple[T, ...]` the last is no type.
    if (args.length > 1 && tuples?.test(name) && (await args[args.length - 1]()).length > 0) {
      return [{ is: "tuple", parts: args }];
    }
    return [{ ...type, of: undefined, isUnbound: undefined, isInstance: true }];
  }

  /** The value of a foreign name or member that is not called. */
  read(member: Foreign, env: Env | undefined): Promise<Value[]> | Value[] {
    const { of, name } = member;
    if (this.#library.selfTypes?.test(name) && !member.isInstance) return [selfTypeIn(env)];
    if (!of || (of.is === "foreign" && !of.isInstance)) {
      return this.#library.dynamic?.test(name) ? [ANYTHING] : [member];
    }
    const position = this.#library.pairs?.[name];
    if (position !== undefined && of.is === "foreign" && of.args[position]) return of.args[position]();
    return this.#opaque(member, [of]);
  }

  async call(callee: Foreign, site: CallSite): Promise<Value[]> {
    const { methods, functions, dynamic } = this.#library;
    const { of, name } = callee;
    const args = site.call[2].map((term): Lazy => () => this.#engine.evaluate(site.unit, term, site.env));
    if (callee.isInstance) {
      return callee.args.length > 0 ? [UNKNOWN] : this.#opaque(callee, await flatMapped(args, (arg) => arg()));
    }
    const isMethod = of !== undefined && (of.is !== "foreign" || of.isInstance === true);
    const owner = of?.is === "foreign" ? of.name : "";
    const gives = isMethod ? methods?.[name] : functions?.[`${owner}.${name}`] ?? functions?.[name];
    const isOfPrimitive = isMethod && this.#library.primitives.test(owner);
    if (gives === "typed") return await callee.args[0]?.() ?? [UNKNOWN];
    if (gives === "wrapped" && !isMethod) return [containerOf(() => flatMapped(args, (arg) => arg()))];
    if (gives === "zipped" && !isMethod) {
      return [containerOf(ready([{ is: "tuple", parts: args.map((arg) => this.#lazyItemsOf(arg)) }]))];
    }
    if (gives && !isOfPrimitive && (isMethod || args.length > 0)) {
      return flatMapped(isMethod ? [of] : await args[0](), (each) => this.#yielded(each, gives, args, site));
    }
    if (!isMethod && dynamic?.test(name)) return [ANYTHING];
    if (site.call[0] === "new" || (!isMethod && this.#isType(callee))) return this.instantiate(callee);
    if (name === "new" && of?.is === "foreign" && !isMethod) return this.instantiate(of);
    if (callee.args.length > 0) return [UNKNOWN];
    return this.#opaque(callee, [
      ...isMethod ? [of] : [],
      ...isOfPrimitive ? [] : await flatMapped(args, (arg) => arg()),
    ]);
  }

  /** What a callback of this method is given, if that is known. */
  callbackOf({ of, name }: Foreign): Tuple | undefined {
    if (of?.is !== "foreign" || !this.#library.visitors?.test(name)) return undefined;
    const item: Lazy = () => this.itemsOf(of);
    if (!this.#isMap(of) || name !== "forEach") {
      return { is: "tuple", parts: /sort/i.test(name) ? [item, item] : [item] };
    }
    return undefined;
  }

  /** What indexing it gives, or what it wraps. */
  async valuesOf(container: Foreign): Promise<Value[]> {
    return await container.args[this.#isMap(container) ? 1 : 0]?.() ?? this.#unspecified(container);
  }

  async keysOf(container: Foreign): Promise<Value[]> {
    return this.#isMap(container)
      ? await container.args[0]?.() ?? [UNKNOWN]
      : container.name === "chan"
      ? this.valuesOf(container)
      : this.#unspecified(container);
  }

  /** What a loop over it gives. */
  itemsOf(container: Foreign): Promise<Value[]> {
    const items = this.#isMap(container) ? this.#library.mapItems : "values";
    if (items === "entries") return Promise.resolve([this.#entryOf(container)]);
    return items === "keys" ? this.keysOf(container) : this.valuesOf(container);
  }

  /** A promise of a promise gives what the inner one does, and a tuple of promises what each does. */
  async awaited(value: Value, depth = 0): Promise<Value[]> {
    const all = async (values: Lazy): Promise<Value[]> =>
      flatMapped(await values(), (each) => this.awaited(each, depth + 1));
    if (value.is === "tuple" && depth === 0) {
      return [{
        is: "tuple",
        parts: value.parts.map((part) => () => all(part)),
      }];
    }
    const isPromise = value.is === "foreign" &&
      ((value.name === CONTAINER && depth === 0) || this.#library.promises?.test(value.name));
    return !isPromise ? [value] : depth > MAX_NESTING ? [UNKNOWN] : await all(() => this.valuesOf(value));
  }

  #yielded(of: Value, gives: Yield, args: Lazy[], site: CallSite): Promise<Value[]> | Value[] {
    if (gives === "held" && of.is === "foreign" && of.args.length > 0) return this.valuesOf(of);
    if (gives === "same" || gives === "held") return [of];
    if (of.is === "tuple") return [containerOf(() => flatMapped(of.parts, (part) => part()))];
    if (of.is !== "foreign") return [gives === "value" || gives === "key" ? UNKNOWN : containerOf(ready([UNKNOWN]))];
    const items: Lazy = () => this.itemsOf(of);
    switch (gives) {
      case "value":
        return this.valuesOf(of);
      case "key":
        return this.keysOf(of);
      case "values":
        return [containerOf(() => this.valuesOf(of))];
      case "keys":
        return [containerOf(() => this.keysOf(of))];
      case "entries":
        return [containerOf(ready([this.#entryOf(of)]))];
      case "numbered":
        return [containerOf(ready([{ is: "tuple", parts: [ready([foreignInstance(RESULT)]), items] }]))];
      case "mapped": {
        const results: Lazy = async () =>
          this.#engine.resultsOf(await args.at(-1)?.() ?? [UNKNOWN], { ...site, call: ["call", 0, [], 1] });
        if (!this.#library.promises?.test(of.name)) return [containerOf(results)];
        const settled: Lazy = async () => flatMapped(await results(), (each) => this.awaited(each, 1));
        return [{ ...of, args: [args.length > 1 ? ready([UNKNOWN]) : settled] }];
      }
      default:
        return [containerOf(items)];
    }
  }

  #lazyItemsOf(containers: Lazy): Lazy {
    return async () => flatMapped(await containers(), (each) => each.is === "foreign" ? this.itemsOf(each) : [UNKNOWN]);
  }

  #entryOf(map: Foreign): Tuple {
    return { is: "tuple", parts: [() => this.keysOf(map), () => this.valuesOf(map)] };
  }

  #isMap({ name }: Foreign): boolean {
    return this.#library.maps?.test(name) ?? false;
  }

  /** Calling it makes a value of it. */
  #isType({ name, origin }: Foreign): boolean {
    const { primitives, maps, functions, trust } = this.#library;
    const isConstructor = trust(origin) !== "always" && /^[A-Z]\w*[a-z]/.test(name) && !/^(?:New|Must)/.test(name);
    return isConstructor || primitives.test(name) || maps?.test(name) === true || functions?.[name] === "items";
  }

  /** What a container holds that does not say. A result of which nothing went in holds nothing of the workspace. */
  #unspecified({ name, origin }: Foreign): Value[] {
    const isClosed = name === RESULT || this.#library.primitives.test(name) || this.#library.trust(origin) === "always";
    return [isClosed ? foreignInstance(RESULT, [], origin) : UNKNOWN];
  }

  /** What comes out of foreign code is foreign, if nothing else has gone in. */
  async #opaque({ origin }: Foreign, inputs: Value[]): Promise<Value[]> {
    const trust = this.#library.trust(origin);
    const held = trust === "always"
      ? inputs.filter((each) => each.is === "foreign" && each.name !== "slice" && each.name !== "map")
      : inputs;
    return trust !== "none" && await this.#areClosed(held, 0) ? [foreignInstance(RESULT, [], origin)] : [UNKNOWN];
  }

  async #areClosed(values: Value[], depth: number): Promise<boolean> {
    for (const value of values) {
      if (depth > MAX_NESTING || (value.is !== "foreign" && value.is !== "tuple")) return false;
      for (const held of value.is === "tuple" ? value.parts : value.args) {
        if (!await this.#areClosed(await held(), depth + 1)) return false;
      }
    }
    return true;
  }
}

function selfTypeIn(env: Env | undefined): Value {
  while (env && !env.self) env = env.outer;
  const self = env?.self;
  return self?.is === "instance" || self?.is === "type" ? { ...self, is: "type" } : UNKNOWN;
}
