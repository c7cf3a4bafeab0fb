// Which of several functions a call can be of: by the number of its arguments, and then by their types.
import { type Call, NO_TERM, type Scope } from "../syntax/relations.ts";
import type { Dialect } from "./dialect.ts";
import type { Hierarchy } from "./hierarchy.ts";
import { type Bound, type CallSite, type Engine, isOwn, type Value } from "./values.ts";

export function takes(
  { parameters = [], takesSelf }: Scope,
  [, , { length }, isSpread]: Call,
  mayPassSelf = false,
): boolean {
  if (isSpread) return true;
  const least = parameters.filter(({ isOptional, isRest }) => !isOptional && !isRest).length;
  const most = parameters.some(({ isRest }) => isRest)
    ? Infinity
    : parameters.length + Number(mayPassSelf && takesSelf === 1);
  return least <= length && length <= most;
}

export class Overloads {
  readonly #engine: Engine;
  readonly #dialect: Dialect;
  readonly #hierarchy: Hierarchy;

  constructor(engine: Engine, dialect: Dialect, hierarchy: Hierarchy) {
    this.#engine = engine;
    this.#dialect = dialect;
    this.#hierarchy = hierarchy;
  }

  /** It may be empty. Whatever is no function stays. */
  async fitting(bounds: Bound[], site: CallSite | undefined): Promise<Bound[]> {
    if (!site) return bounds;
    const byArity = bounds.filter(({ unit, binding }) => {
      const scope = unit.scopeOf(binding);
      return scope?.kind !== "function" || takes(scope, site.call, true);
    });
    if (byArity.length < 2 || site.call[3] || !this.#dialect.hasOverloads || this.#dialect.convertsArguments) {
      return byArity;
    }
    const fits: number[] = [];
    for (const bound of byArity) fits.push(await this.#fitOf(bound, site));
    const [best, possible] = [2, 1].map((least) => byArity.filter((_, at) => fits[at] >= least));
    return best.length > 0 ? best : possible.length > 0 ? possible : byArity;
  }

  /** Whether each argument is of the very type that one of the functions wants, so that no other can fit better. */
  async fitExactly(bounds: Bound[], site: CallSite): Promise<boolean> {
    for (const bound of bounds) if (await this.#fitOf(bound, site) === 2) return true;
    return false;
  }

  /** Whether two methods take the same, so that one can override the other. */
  async haveSameParameters(a: Bound, b: Bound): Promise<boolean> {
    const [ofA, ofB] = [a, b].map(({ unit, binding }) => unit.scopeOf(binding)?.parameters ?? []);
    if (ofA.length !== ofB.length) return false;
    for (const [at, { type }] of ofA.entries()) {
      const names = [await this.#nameOfType(a, type), await this.#nameOfType(b, ofB[at].type)];
      if (names[0] !== undefined && names[1] !== undefined && names[0] !== names[1]) return false;
    }
    return true;
  }

  /** Returns undefined for a type parameter or an alias, which may be another type elsewhere. */
  async #nameOfType({ unit }: Bound, type: number): Promise<string | undefined> {
    const outer = unit.terms[type];
    const id = outer[0] === "index" ? outer[1] : type;
    const term = unit.terms[id];
    if (term[0] !== "name" && term[0] !== "member" && term[0] !== "builtin") return undefined;
    const [meaning] = await this.#engine.meaningsOf(unit, id);
    return meaning?.is === "found" && meaning.bounds[0].binding.kind !== "type" ? undefined : term[1];
  }

  /** 0 if some argument cannot be passed, 2 if each is of the very type that is wanted, and else 1. */
  async #fitOf({ unit, binding }: Bound, site: CallSite): Promise<number> {
    const parameters = unit.scopeOf(binding)?.parameters ?? [];
    let fit = parameters.some(({ isRest }) => isRest) ? 1 : 2;
    for (const [at, argument] of site.call[2].entries()) {
      const { type = NO_TERM, isRest } = parameters[at] ?? {};
      const given = isRest ? [] : await this.#engine.evaluate(site.unit, argument, site.env);
      const wanted = given.length === 1 ? await this.#engine.instancesOf(unit, type) : [];
      fit = Math.min(fit, wanted.length === 1 ? await this.#passes(given[0], wanted[0]) : 1);
    }
    return fit;
  }

  async #passes(given: Value, wanted: Value): Promise<number> {
    const isPrimitive = (value: Value): boolean =>
      value.is === "foreign" && this.#dialect.library.primitives.test(value.name);
    if (given.is === "foreign" && given.name !== "") {
      if (wanted.is !== "foreign") return wanted.is === "instance" ? 0 : 1;
      const isText = [given, wanted].filter(({ name }) => /string(?:_view)?$/i.test(name)).length === 1;
      return given.name === wanted.name
        ? 2
        : isText && (isPrimitive(wanted) || !isPrimitive(given)) && wanted.name !== "Object"
        ? 0
        : 1;
    }
    if (given.is !== "instance") return given.is === "function" && isPrimitive(wanted) ? 0 : 1;
    if (!isOwn(wanted)) return isPrimitive(wanted) ? 0 : 1;
    if (given.unit.path === wanted.unit.path && given.scope === wanted.scope) return 2;
    return await this.#hierarchy.isSubtype(given, wanted) || (await this.#hierarchy.ancestryOf(given)).isOpen ? 1 : 0;
  }
}
