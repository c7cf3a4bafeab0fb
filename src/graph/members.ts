// Looks a name up in a value: in a type and what it inherits, or in a module and what that exports.
import { ANY_SPACE, type Binding } from "../syntax/relations.ts";
import type { Dialect } from "./dialect.ts";
import { type Hierarchy, isMember } from "./hierarchy.ts";
import type { Overloads } from "./overloads.ts";
import { keyOfShape, type Shape, type Unit } from "./unit.ts";
import {
  ANYTHING,
  type Bound,
  boundsAmong,
  type Engine,
  type Env,
  flatMapped,
  type Found,
  isOwn,
  type Lazy,
  type Meaning,
  type Module,
  type Own,
  UNKNOWN,
  type Value,
  type Wanted,
} from "./values.ts";

export function isInSpaces({ spaces = ANY_SPACE }: Binding, wanted: Wanted): boolean {
  return (spaces & wanted.spaces) !== 0;
}

/** The type parameters of a scope, in order. */
export function typeParametersOf({ unit, scope }: Shape): Binding[] {
  return unit.bindingsOf(scope).filter(({ kind, declaration }) => kind === "typeParameter" && !declaration);
}

export class Members {
  /** The imports that are being followed. One cannot lead to itself, so meanwhile it is not there. */
  readonly #followed = new Set<Binding>();
  readonly #engine: Engine;
  readonly #dialect: Dialect;
  readonly #hierarchy: Hierarchy;
  readonly #overloads: Overloads;

  constructor(engine: Engine, dialect: Dialect, hierarchy: Hierarchy, overloads: Overloads) {
    this.#engine = engine;
    this.#dialect = dialect;
    this.#hierarchy = hierarchy;
    this.#overloads = overloads;
  }

  /**
   * Of a value that may be several things, those that lack the member do not count: the code must have ruled them out.
   */
  async of(receivers: Value[], wanted: Wanted): Promise<Meaning[]> {
    const { primitives, universal } = this.#dialect.library;
    const meanings = await flatMapped(receivers, (receiver) => this.in(receiver, wanted));
    if (meanings.length < 2 || universal?.test(wanted.name) || !meanings.some(({ is }) => is === "found")) {
      return meanings;
    }
    return meanings.filter((each) =>
      each.is !== "foreign" || each.of?.is !== "foreign" || !primitives.test(each.of.name)
    );
  }

  /** It is empty if the value has no such member. */
  async in(receiver: Value, wanted: Wanted, seen = new Set<string>()): Promise<Meaning[]> {
    const { name } = wanted;
    switch (receiver.is) {
      case "unknown":
        return [UNKNOWN];
      case "module":
        return this.#inModule(receiver, wanted);
      case "foreign":
        return [{ is: "foreign", name, origin: receiver.origin, args: [], of: receiver }];
      case "tuple":
        return await receiver.parts[this.#dialect.library.pairs?.[name] ?? Number(name)]?.() ?? [];
      case "alias": {
        const types = await this.#engine.instantiate([receiver]);
        return flatMapped(types, (type) => type.is === "alias" ? [] : this.in(type, wanted, seen));
      }
      case "function": {
        const { members } = receiver.unit.scopes[receiver.scope];
        return members === undefined ? [] : this.#inType({ ...receiver, scope: members }, wanted, receiver, seen);
      }
      default:
        return this.#inType(receiver, wanted, receiver, seen);
    }
  }

  /** The bindings that a scope itself has by that name. */
  boundsIn({ unit, scope }: Shape, wanted: Wanted, passes: (binding: Binding) => boolean = () => true): Bound[] {
    const bounds: Bound[] = [];
    for (const binding of unit.bindingsNamed(wanted.name)) {
      if (binding.scope !== scope || binding.owner !== undefined || this.#followed.has(binding)) continue;
      if (binding.kind !== "constructor" && isInSpaces(binding, wanted) && passes(binding)) {
        bounds.push({ unit, binding });
      }
    }
    return bounds;
  }

  /** What some bindings mean, once each import among them has been followed to its end. */
  async through(bounds: Bound[], wanted: Wanted): Promise<Meaning[]> {
    const imports = bounds.filter(({ binding }) => binding.kind === "import");
    const own = bounds.filter(({ binding }) => binding.kind !== "import");
    const imported = await flatMapped(imports, (bound) => this.#follow(bound, wanted));
    const all = [...own, ...boundsAmong(imported)];
    // An import with a fallback, or the same name imported as a type and as a function, is not two things to choose
    // from.
    if (all.length === 0) return imported;
    const inSpaces = all.filter(({ binding }) => isInSpaces(binding, wanted));
    const fitting = this.#dialect.hasOverloads ? await this.#overloads.fitting(inSpaces, wanted.site) : inSpaces;
    const found: Found = { is: "found", bounds: fitting.length > 0 ? fitting : all };
    return [found, ...imported.filter(({ is }) => is === "module")];
  }

  /** What the modules that a scope takes all names of have by this one. If none has it, one that is unknown may. */
  async inWildcards(unit: Unit, modules: number[], wanted: Wanted, seen = new Set<string>()): Promise<Meaning[]> {
    let isOpen = false;
    for (const term of modules) {
      for (const module of await this.#engine.evaluate(unit, term)) {
        const meanings = module.is === "module"
          ? await this.#declaredIn(module, wanted, seen)
          : await this.in(module, wanted);
        const isUnknown = meanings.some(({ is }) => is === "unknown");
        const isGuess = module.is !== "module" && !meanings.some(({ is }) => is === "found");
        if (meanings.length > 0 && !isUnknown && !isGuess) return meanings;
        isOpen ||= isUnknown;
      }
    }
    return isOpen ? [ANYTHING] : [];
  }

  async #follow({ unit, binding }: Bound, wanted: Wanted): Promise<Meaning[]> {
    this.#followed.add(binding);
    try {
      const meanings = await this.#engine.meaningsOf(unit, binding.value ?? 0);
      return await flatMapped(meanings, async (meaning) => {
        const whole = meaning.is === "module" ? await this.#wholeExportOf(meaning) : [];
        // `module.exports = parse` makes the module another name for that function.
        const aliases = whole.filter(({ binding }) => binding.kind === "import");
        return [
          meaning.is === "unknown" ? ANYTHING : meaning,
          ...aliases.length > 0 ? await this.through(aliases, wanted) : [],
        ];
      });
    } finally {
      this.#followed.delete(binding);
    }
  }

  /** What a module is when it is called or extended. */
  async wholeValuesOf(module: Module): Promise<Value[]> {
    const whole = await this.#wholeExportOf(module);
    return this.#engine.valuesOf(await this.through(whole, { name: "", spaces: ANY_SPACE }));
  }

  async #wholeExportOf(module: Module): Promise<Bound[]> {
    const name = this.#dialect.wholeExport;
    if (name === undefined) return [];
    return (await this.#scopesOf(module, name)).flatMap((shape) => this.boundsIn(shape, { name, spaces: ANY_SPACE }));
  }

  async #inModule(module: Module, wanted: Wanted): Promise<Meaning[]> {
    const declared = await this.#declaredIn(module, wanted, new Set());
    if (declared.some(({ is }) => is !== "unknown")) return declared;
    const implicit = await this.#dialect.implicitMember?.(module, wanted.name) ?? [];
    if (implicit.length > 0) return implicit;
    const whole = (await this.wholeValuesOf(module)).filter((each) => each.is !== "module" || each.id !== module.id);
    const inWhole = await flatMapped(whole, (each) => this.in(each, wanted));
    return inWhole.length > 0 ? inWhole : [ANYTHING];
  }

  async #declaredIn(module: Module, wanted: Wanted, seen: Set<string>): Promise<Meaning[]> {
    const { marksExports, scopesSharing } = this.#dialect;
    const shapes = (await this.#scopesOf(module, wanted.name)).filter((shape) => !seen.has(keyOfShape(shape)));
    for (const shape of shapes) seen.add(keyOfShape(shape));
    // Where files share a namespace, what one imports is its own affair.
    const isSeen = ({ exported, kind }: Binding): boolean =>
      marksExports ? exported === 1 : !scopesSharing || kind !== "import";
    const bounds = shapes.flatMap((shape) => this.boundsIn(shape, wanted, isSeen));
    if (bounds.length > 0) return this.through(bounds, wanted);
    return flatMapped(
      scopesSharing ? [] : shapes,
      ({ unit, scope }) =>
        this.inWildcards(unit, unit.scopes[scope][marksExports ? "exports" : "imports"] ?? [], wanted, seen),
    );
  }

  async #scopesOf(module: Module, name: string): Promise<Shape[]> {
    if (module.scope === undefined) return await this.#dialect.scopesOf?.(module, name) ?? [];
    const shape = { unit: module.unit, scope: module.scope };
    return [shape, ...await this.#dialect.scopesSharing?.(shape, name) ?? []];
  }

  async #inType(type: Own, wanted: Wanted, receiver: Value, seen: Set<string>): Promise<Meaning[]> {
    if (seen.has(keyOfShape(type))) return [];
    seen.add(keyOfShape(type));
    const env: Env = { self: receiver, outer: type.env };
    const declared = this.boundsIn(type, wanted, (binding) => isMember(type.unit, binding)).map((bound) => ({
      ...bound,
      env,
    }));
    const statics = receiver.is === "type" && this.#dialect.isDynamic
      ? declared.filter(({ binding }) => binding.static)
      : [];
    const own = [...statics.length > 0 ? statics : declared, ...await this.#attachedTo(type, wanted, env)];
    const fitting = this.#dialect.hasOverloads ? await this.#overloads.fitting(own, wanted.site) : own;
    if (fitting.some(({ binding }) => binding.kind === "import")) return this.through(fitting, wanted);
    if (fitting.some(({ binding }) => !binding.assigned || binding.type !== undefined)) {
      return [{ is: "found", bounds: await this.#withInherited(fitting, type, wanted, receiver, seen), receiver }];
    }
    let outside: Meaning[] = [];
    let inherited: Meaning[] = [];
    for (const base of await this.#hierarchy.basesOf(type)) {
      if (base.is === "foreign" && this.#dialect.library.markers?.test(base.name)) continue;
      const isType = base.is === "instance" || base.is === "type";
      const meanings = isType ? await this.#inType(base, wanted, receiver, seen) : await this.in(base, wanted, seen);
      const [first] = meanings;
      if (first?.is === "found") {
        if (inherited[0]?.is !== "found" || await this.#overrides(first, inherited[0])) inherited = meanings;
        if (!this.#dialect.linearizesBases) break;
      } else if (first && outside[0]?.is !== "unknown") outside = meanings;
    }
    if (inherited[0]?.is === "found") {
      return fitting.length > 0 ? [{ ...inherited[0], bounds: [...inherited[0].bounds, ...fitting] }] : inherited;
    }
    // Unless a base that is not known has the overload that is meant, the arguments were miscounted.
    const isLastResort = fitting.length > 0 || (own.length > 0 && outside.length === 0 && type === receiver);
    return isLastResort ? [{ is: "found", bounds: own, receiver }] : outside;
  }

  /** An overload of a base may fit a call better than those of the type itself. */
  async #withInherited(own: Bound[], type: Own, wanted: Wanted, receiver: Value, seen: Set<string>): Promise<Bound[]> {
    const { site } = wanted;
    if (!this.#dialect.inheritsOverloads || !site || await this.#overloads.fitExactly(own, site)) return own;
    const all = [...own];
    for (const base of (await this.#hierarchy.basesOf(type)).filter(isOwn)) {
      const [meaning] = await this.#inType(base, wanted, receiver, seen);
      for (const bound of meaning?.is === "found" ? meaning.bounds : []) {
        let isHidden = bound.binding.private === 1;
        for (const each of all) isHidden ||= await this.#overloads.haveSameParameters(each, bound);
        if (!isHidden) all.push(bound);
      }
    }
    return all.length > own.length ? this.#overloads.fitting(all, site) : own;
  }

  async #overrides({ bounds: [member] }: Found, { bounds: [other] }: Found): Promise<boolean> {
    const [holder, base] = [await this.#hierarchy.holderOf(member), await this.#hierarchy.holderOf(other)];
    return !!holder && !!base && await this.#hierarchy.isSubtype(holder, base);
  }

  /** The members that stand outside their type: Go's methods, and those of Rust's `impl` blocks. */
  async #attachedTo(type: Own, wanted: Wanted, env: Env): Promise<Bound[]> {
    const bounds: Bound[] = [];
    const { isAbstract, kind } = type.unit.scopes[type.scope];
    const units = isAbstract || kind !== "class"
      ? []
      : await this.#dialect.unitsExtending?.(type.unit, wanted.name) ?? [];
    for (const unit of units) {
      for (const binding of unit.bindingsNamed(wanted.name)) {
        const { kind, owner: ofScope } = unit.scopes[binding.scope];
        const owner = binding.owner ?? (kind === "impl" && isMember(unit, binding) ? ofScope : undefined);
        if (owner === undefined || !isInSpaces(binding, wanted)) continue;
        const owners = await this.#engine.instancesOf(unit, owner);
        if (!owners.some((each) => isOwn(each) && keyOfShape(each) === keyOfShape(type))) continue;
        bounds.push({ unit, binding, env: { args: await this.#argsOfOwner(unit, owner, type), outer: env } });
      }
    }
    return bounds;
  }

  /** In `impl<A> List<A>`, `A` stands for what the list's own first type parameter does. */
  async #argsOfOwner(unit: Unit, owner: number, type: Own): Promise<Map<Binding, Lazy>> {
    const args = new Map<Binding, Lazy>();
    const term = unit.terms[owner];
    const parameters = typeParametersOf(type);
    for (const [at, item] of term[0] === "index" && type.env ? term[2].entries() : []) {
      const given = argumentFor(parameters[at], type.env);
      const [meaning] = given ? await this.#engine.meaningsOf(unit, item) : [];
      if (given && meaning?.is === "found") args.set(meaning.bounds[0].binding, given);
    }
    return args;
  }
}

export function argumentFor(parameter: Binding | undefined, env: Env | undefined): Lazy | undefined {
  for (let each = env; each && parameter; each = each.outer) {
    const given = each.args?.get(parameter);
    if (given) return given;
  }
  return undefined;
}
