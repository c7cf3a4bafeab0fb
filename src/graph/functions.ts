// What a call gives, and what the parameters of a lambda are given.
import { ANY_SPACE, type Binding, NO_TERM, type Parameter } from "../syntax/relations.ts";
import type { Dialect } from "./dialect.ts";
import type { ForeignValues } from "./library.ts";
import { type Members, typeParametersOf } from "./members.ts";
import { takes } from "./overloads.ts";
import type { Shape } from "./unit.ts";
import {
  ANYTHING,
  type CallSite,
  distinct,
  type Engine,
  type Env,
  flatMapped,
  type Foreign,
  type Lazy,
  type Meaning,
  type Own,
  UNKNOWN,
  type Value,
} from "./values.ts";

export class Functions {
  readonly #engine: Engine;
  readonly #dialect: Dialect;
  readonly #members: Members;
  readonly #foreign: ForeignValues;

  constructor(engine: Engine, dialect: Dialect, members: Members, foreign: ForeignValues) {
    this.#engine = engine;
    this.#dialect = dialect;
    this.#members = members;
    this.#foreign = foreign;
  }

  async resultsOf(callees: Meaning[], site: CallSite): Promise<Value[]> {
    return distinct(await flatMapped(await this.#callablesOf(callees, site), (callee) => this.#resultOf(callee, site)));
  }

  /** What a call wants one of its arguments to be. */
  async expectedBy(site: CallSite, position: number): Promise<Value[]> {
    const callees = await this.#callablesOf(await this.#engine.meaningsOf(site.unit, site.call[1], site.env), site);
    const functions = await flatMapped(
      callees,
      (callee) => callee.is === "type" ? this.#constructorsOf(callee, site) : [callee],
    );
    return distinct(
      await flatMapped(functions, async (callee): Promise<Value[]> => {
        if (callee.is === "foreign") {
          return [this.#foreign.callbackOf(callee) ?? expectedByPlatform(callee, site)];
        }
        if (callee.is !== "function") return [UNKNOWN];
        const parameters = callee.unit.scopes[callee.scope].parameters ?? [];
        const { type = NO_TERM, isRest }: Partial<Parameter> = parameters[Math.min(position, parameters.length - 1)] ??
          {};
        const values = await this.#engine.instancesOf(callee.unit, type, callee.env);
        const isList = isRest && this.#dialect.marksExports;
        return flatMapped(values, (each) => isList && each.is === "foreign" ? this.#foreign.itemsOf(each) : [each]);
      }),
    );
  }

  /** What a parameter with no declared type is given, by what the place of its function wants. */
  async givenTo({ unit, scope }: Shape, position: number): Promise<Value[]> {
    const { expected } = unit.scopes[scope];
    if (expected === undefined) return [ANYTHING];
    const signatures = await this.#signaturesOf(await this.#engine.evaluate(unit, expected));
    const given = await flatMapped(signatures, async (each) => {
      if (each.is === "tuple") return await each.parts[position]?.() ?? [];
      if (each.is === "foreign") return each.name === "" ? [each] : await each.args[position]?.() ?? [];
      if (each.is !== "function") return [];
      const type = each.unit.scopes[each.scope].parameters?.[position]?.type ?? NO_TERM;
      return type === NO_TERM ? [] : this.#engine.instancesOf(each.unit, type, each.env);
    });
    return given.length > 0 ? distinct(given) : [UNKNOWN];
  }

  /** What a function must return: by its own declaration, or by that of what it stands for. */
  async expectedResultOf({ unit, scope }: Shape): Promise<Value[]> {
    const { result, expected = NO_TERM } = unit.scopes[scope];
    const signatures: Value[] = result === undefined
      ? await this.#signaturesOf(await this.#engine.evaluate(unit, expected))
      : [{ is: "function", unit, scope }];
    const results = await flatMapped(
      signatures,
      (each) =>
        each.is === "function"
          ? this.#engine.instancesOf(each.unit, each.unit.scopes[each.scope].result ?? NO_TERM, each.env)
          : [],
    );
    return results.length > 0 ? flatMapped(results, (each) => this.#foreign.awaited(each)) : [UNKNOWN];
  }

  /** The functions that these types are: themselves, their call signatures, or their one abstract method. */
  #signaturesOf(types: Value[]): Promise<Value[]> {
    const { operators, library } = this.#dialect;
    return flatMapped(types, async (type): Promise<Value[]> => {
      if (type.is === "foreign") return type.name === "" || library.callables?.test(type.name) ? [type] : [];
      if (type.is !== "instance") return [type];
      const { unit, scope } = type;
      const { underlying } = unit.scopes[scope];
      if (underlying) return this.#engine.instancesOf(unit, underlying, type.env);
      const name = operators?.call ?? unit.bindingsOf(scope).find(({ declaration }) => declaration)?.name ?? "";
      return this.#engine.valuesOf(await this.#members.in(type, { name, spaces: ANY_SPACE }));
    });
  }

  /** Of several signatures, those that take so many arguments. */
  async #callablesOf(callees: Meaning[], site: CallSite): Promise<Value[]> {
    const values = await flatMapped(callees, (each) => each.is === "found" ? this.#engine.valuesOf([each]) : [each]);
    const callables = await flatMapped(values, async (value): Promise<Value[]> => {
      if (value.is === "module") return this.#members.wholeValuesOf(value);
      if (value.is !== "instance") return [value];
      const isCallable = this.#dialect.operators?.call !== undefined || value.unit.scopes[value.scope].underlying;
      const signatures = isCallable ? await this.#signaturesOf([value]) : [value];
      return signatures.length > 0 ? signatures : [UNKNOWN];
    });
    const fitting = callables.filter((each) =>
      each.is !== "function" || takes(each.unit.scopes[each.scope], site.call, true)
    );
    return fitting.length > 0 ? fitting : callables.length > 0 ? callables : [UNKNOWN];
  }

  async #constructorsOf(type: Own, site: CallSite): Promise<Value[]> {
    const name = this.#dialect.operators?.construct;
    const declared = type.unit.bindingsOf(type.scope).filter(({ kind }) => kind === "constructor");
    const meanings: Meaning[] = name === undefined
      ? declared.map((binding) => ({ is: "found", bounds: [{ unit: type.unit, binding, env: type.env }] }))
      : await this.#members.in(type, { name, spaces: ANY_SPACE });
    return this.#callablesOf(meanings, site);
  }

  async #resultOf(callee: Value, site: CallSite): Promise<Value[]> {
    if (callee.is === "foreign") {
      // A record's component is read by a call, and a pointer to a function counts as what that returns.
      const isRead = callee.isInstance && this.#dialect.operators?.call === undefined;
      return isRead ? [callee] : this.#foreign.call(callee, site);
    }
    if (callee.is === "type" || callee.is === "alias") return this.#engine.instantiate([callee]);
    if (callee.is !== "function") return [callee.is === "instance" ? callee : UNKNOWN];
    const { unit, scope } = callee;
    const { result, returns = [] } = unit.scopes[scope];
    if (site.call[0] === "new") return this.#engine.instantiate([callee]);
    if (result !== undefined) return this.#engine.instancesOf(unit, result, this.#inferred(callee, site));
    const returned = await flatMapped(returns, (term) => this.#engine.evaluate(unit, term));
    return returned.length > 0 ? returned.map((each) => each === ANYTHING ? UNKNOWN : each) : [UNKNOWN];
  }

  /** A type parameter stands for the type of the first argument that is declared as it, or as a container of it. */
  #inferred(callee: Own, site: CallSite): Env | undefined {
    const { terms, scopes } = callee.unit;
    const args = new Map<Binding, Lazy>();
    for (const parameter of typeParametersOf(callee)) {
      if (callee.env?.args?.has(parameter)) continue;
      const isIt = (id: number): boolean => terms[id][0] === "name" && terms[id][1] === parameter.name;
      for (const [at, { type, isRest }] of (scopes[callee.scope].parameters ?? []).entries()) {
        const term = terms[type];
        const inner = term[0] === "index" ? term[2].findIndex(isIt) : -1;
        if (isRest || at >= site.call[2].length || args.has(parameter) || (!isIt(type) && inner < 0)) continue;
        args.set(parameter, async () => {
          const given = await this.#engine.evaluate(site.unit, site.call[2][at], site.env);
          if (inner < 0) return given;
          return flatMapped(given, async (each) => {
            if (each.is === "type") return this.#engine.instantiate([each]);
            return each.is === "foreign" && await each.args[inner]?.() || [UNKNOWN];
          });
        });
      }
    }
    return args.size > 0 ? { args, outer: callee.env } : callee.env;
  }
}

/**
 * The one argument of a class of the platform is of a foreign type, since nothing of the workspace went in before it.
 */
function expectedByPlatform(callee: Foreign, { call: [op, , args] }: CallSite): Value {
  const isClosed = op === "new" && args.length === 1 && callee.origin === "" && !callee.of;
  return isClosed ? { ...callee, isInstance: true } : UNKNOWN;
}
