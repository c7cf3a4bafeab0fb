// How the types of the workspace stand to each other.
import { type Binding, NO_TERM, type TermId } from "../syntax/relations.ts";
import type { Dialect } from "./dialect.ts";
import { keyOfShape, type Shape, type Unit } from "./unit.ts";
import { type Bound, distinct, type Engine, type Env, flatMapped, isOwn, type Own, type Value } from "./values.ts";

const MAX_ANCESTORS = 200;

export interface Ancestry {
  /** The type and all that it extends or implements, by `keyOfShape`. */
  shapes: Map<string, Shape>;
  foreignNames: Set<string>;
  /** Some supertype could not be resolved. */
  isOpen: boolean;
}

export class Hierarchy {
  readonly #engine: Engine;
  readonly #dialect: Dialect;
  readonly #ancestries = new Map<string, Ancestry>();

  constructor(engine: Engine, dialect: Dialect) {
    this.#engine = engine;
    this.#dialect = dialect;
  }

  /** Instances of what the type extends or implements. A literal is one of the type that its place wants. */
  async supertypesOf({ unit, scope, env }: Shape & { env?: Env }): Promise<Value[]> {
    const { kind, supertypes = [], expected } = unit.scopes[scope];
    const declared = await flatMapped(supertypes, (term) => this.#partsOf(unit, scope, term, env));
    if (kind === "object") {
      return expected === undefined ? declared : [...declared, ...await this.#engine.evaluate(unit, expected)];
    }
    if (kind !== "class" || !this.#dialect.extendsForeignTypes) return declared;
    // Its traits are those that its own file implements for it. Others are not looked for.
    for (const [impl, { owner, supertypes }] of unit.scopes.entries()) {
      if (owner === undefined || !supertypes) continue;
      const owners = await this.#engine.evaluate(unit, owner);
      const isOfThis = owners.some((each) => isOwn(each) && each.unit === unit && each.scope === scope);
      if (isOfThis) declared.push(...(await this.supertypesOf({ unit, scope: impl })).filter(isOwn));
    }
    return declared;
  }

  /** Instances of the types whose members it has, in the order in which they are looked in. */
  async basesOf(value: Own): Promise<Value[]> {
    const { unit, scope, env } = value;
    const { embedded = [], underlying = NO_TERM } = unit.scopes[scope];
    const others = underlying === NO_TERM ? embedded : [...embedded, underlying];
    return [
      ...await flatMapped(others, (term) => this.#partsOf(unit, scope, term, env)),
      ...await this.supertypesOf(value),
    ];
  }

  async ancestryOf(shape: Shape): Promise<Ancestry> {
    const key = keyOfShape(shape);
    const known = this.#ancestries.get(key);
    if (known) return known;
    const ancestry: Ancestry = { shapes: new Map([[key, shape]]), foreignNames: new Set(), isOpen: false };
    for (const each of ancestry.shapes.values()) {
      for (const supertype of ancestry.shapes.size < MAX_ANCESTORS ? await this.supertypesOf(each) : []) {
        if (isOwn(supertype)) {
          ancestry.shapes.set(keyOfShape(supertype), { unit: supertype.unit, scope: supertype.scope });
        } else if (supertype.is === "foreign") ancestry.foreignNames.add(supertype.name);
        else ancestry.isOpen = true;
      }
    }
    this.#ancestries.set(key, ancestry);
    return ancestry;
  }

  /** A type counts as a subtype of itself. */
  async isSubtype(shape: Shape, of: Shape): Promise<boolean> {
    return (await this.ancestryOf(shape)).shapes.has(keyOfShape(of));
  }

  /** What some values are after a test for these types, which they have surely or only perhaps passed. */
  async narrowed(values: Value[], types: Value[], isSure: boolean): Promise<Value[]> {
    const own = types.filter((each): each is Own => each.is === "instance");
    // What a type of the workspace lacks is unknown anyway, but a foreign type would seem to have every member.
    if (!isSure || own.length < types.length) {
      return values.some(({ is }) => is === "foreign") ? distinct([...values, ...own]) : values;
    }
    const narrowed: Value[] = [];
    for (const type of own) {
      const related: Value[] = [];
      for (const value of values) {
        if (value.is === "unknown") related.push(type);
        else if (value.is === "instance" && await this.isSubtype(value, type)) related.push(value);
        else if (value.is === "instance" && await this.isSubtype(type, value)) related.push(type);
      }
      // A value that is declared as an unrelated type is then of both.
      narrowed.push(...related.length > 0 ? related : [type, ...values.filter(isOwn)]);
    }
    return narrowed.length > 0 ? distinct(narrowed) : values;
  }

  /** The class, literal or `impl` that a binding is a member of. Returns undefined if it is no member. */
  async holderOf({ unit, binding }: Bound): Promise<Shape | undefined> {
    if (binding.owner !== undefined) return (await this.#engine.instancesOf(unit, binding.owner)).find(isOwn);
    return isMember(unit, binding) ? { unit, scope: binding.scope } : undefined;
  }

  /** What is spread into a literal is a value already. */
  #partsOf(unit: Unit, scope: number, term: TermId, env: Env | undefined): Promise<Value[]> {
    const isLiteral = unit.scopes[scope].kind === "object";
    return isLiteral ? this.#engine.evaluate(unit, term, env) : this.#engine.instancesOf(unit, term, env);
  }
}

export function isMember({ scopes }: Unit, { scope, owner, kind, declaration }: Binding): boolean {
  if (kind === "parameter" || kind === "constructor" || (kind === "typeParameter" && !declaration)) return false;
  return owner !== undefined || ["class", "object", "impl"].includes(scopes[scope].kind);
}
