// Works out what a name means, from the relations of the few files that it leads to. It knows no one language: each
// has a dialect (dialect.ts).
//
// uses.ts searches for a name, and has verdict.ts judge each place by what this file says it means. Here terms become
// values (values.ts): scopes.ts looks up a plain name, members.ts one after a dot, functions.ts follows calls, and
// library.ts what passes through foreign code. hierarchy.ts knows supertypes, and overloads.ts chooses among functions.
// project.ts reads and parses files (unit.ts) as they are needed. Whatever is not known is `unknown`, never a guess.
import {
  ANY_SPACE,
  type Binding,
  isReference,
  NO_TERM,
  type Reference,
  SPACES,
  type TermId,
} from "../syntax/relations.ts";
import type { Deadline } from "../util/deadline.ts";
import type { Dialect } from "./dialect.ts";
import { Functions } from "./functions.ts";
import { Hierarchy } from "./hierarchy.ts";
import { containerOf, ForeignValues } from "./library.ts";
import { argumentFor, Members, typeParametersOf } from "./members.ts";
import { Overloads } from "./overloads.ts";
import type { Project } from "./project.ts";
import { Scopes } from "./scopes.ts";
import type { Shape, Unit } from "./unit.ts";
import {
  ANYTHING,
  type Bound,
  type CallSite,
  distinct,
  type Engine,
  type Env,
  flatMapped,
  foreign,
  type Found,
  isOwn,
  type Lazy,
  type Meaning,
  UNKNOWN,
  type Value,
} from "./values.ts";

/** For one question. Beyond these, which ordinary code stays far below, a term is unknown. */
const MAX_DEPTH = 120;
const MAX_STEPS = 20_000;
const MAX_ASSIGNMENTS = 16;

/** A term that is being worked out is marked with its depth. */
type Memo = Map<TermId, Meaning[] | number>;

export class Resolver implements Engine {
  readonly dialect: Dialect;
  readonly hierarchy: Hierarchy;
  readonly overloads: Overloads;
  readonly members: Members;
  readonly #scopes: Scopes;
  readonly #functions: Functions;
  readonly #foreign: ForeignValues;
  readonly #deadline: Deadline;
  readonly #memos = new WeakMap<Unit, Memo>();
  #depth = 0;
  #steps = 0;
  /** The least depth of a term in hand that a cycle has come back to. What is worked out below it is not final. */
  #cycleDepth = Infinity;

  constructor(dialect: Dialect, project: Project, deadline: Deadline) {
    this.dialect = dialect;
    this.#deadline = deadline;
    this.hierarchy = new Hierarchy(this, dialect);
    this.overloads = new Overloads(this, dialect, this.hierarchy);
    this.members = new Members(this, dialect, this.hierarchy, this.overloads);
    this.#scopes = new Scopes(this, dialect, this.members, project);
    this.#foreign = new ForeignValues(this, dialect.library);
    this.#functions = new Functions(this, dialect, this.members, this.#foreign);
  }

  /** What a name would mean if it were written at an offset. */
  lookUp(unit: Unit, name: string, at: number, spaces = ANY_SPACE): Promise<Meaning[]> {
    return this.#scopes.lookUp({ unit, scope: unit.scopeAt(at) }, { name, spaces }, at);
  }

  async meaningsOf(unit: Unit, id: TermId, env?: Env): Promise<Meaning[]> {
    if (id === NO_TERM) return [UNKNOWN];
    const [op] = unit.terms[id];
    // A name means the same whatever the type arguments are. Only its value differs.
    if (env && op === "name") return (await this.meaningsOf(unit, id)).map((each) => inEnv(each, unit, env));
    const memo: Memo = this.#memos.get(unit) ?? new Map();
    if (memo.size === 0) this.#memos.set(unit, memo);
    const key = env ? -id : id;
    const known = memo.get(key);
    if (typeof known === "object") return known;
    if (known !== undefined) {
      this.#cycleDepth = Math.min(this.#cycleDepth, known);
      return env ? [UNKNOWN] : [];
    }
    if (this.#depth === 0) this.#steps = 0;
    if (this.#depth > MAX_DEPTH || ++this.#steps > MAX_STEPS || (this.#steps % 64 === 0 && await this.#hasStopped())) {
      this.#cycleDepth = 0;
      return [UNKNOWN];
    }
    const depth = this.#depth++;
    memo.set(key, depth);
    try {
      let meanings = await this.#workOut(unit, id, env);
      // In `a = a.next()`, what the member gives may be its receiver the next time round.
      if (this.#cycleDepth === depth && op === "member" && !env) {
        this.#cycleDepth = Infinity;
        memo.set(key, meanings);
        meanings = await this.#workOut(unit, id, env).finally(() => memo.delete(key));
      }
      if (this.#cycleDepth >= depth) this.#cycleDepth = Infinity;
      if (!env && this.#cycleDepth === Infinity) memo.set(key, meanings);
      return meanings;
    } finally {
      this.#depth--;
      if (memo.get(key) === depth) memo.delete(key);
    }
  }

  async evaluate(unit: Unit, id: TermId, env?: Env): Promise<Value[]> {
    return this.valuesOf(await this.meaningsOf(unit, id, env), env);
  }

  async valuesOf(meanings: Meaning[], env?: Env): Promise<Value[]> {
    return distinct(
      await flatMapped(meanings, (each) => {
        if (each.is === "found") return this.#valuesOfFound(each);
        return each.is === "foreign" && !each.isInstance ? this.#foreign.read(each, env) : [each];
      }),
    );
  }

  async instancesOf(unit: Unit, type: TermId, env?: Env): Promise<Value[]> {
    return this.instantiate(await this.evaluate(unit, type, env));
  }

  async instantiate(types: Value[]): Promise<Value[]> {
    return distinct(
      await flatMapped(types, async (type): Promise<Value[]> => {
        if (type.is === "foreign") {
          return type.isInstance && type.name === TYPE_OF ? type.args[0]() : this.#foreign.instantiate(type);
        }
        if (type.is === "tuple") {
          return [{
            is: "tuple",
            parts: type.parts.map((part) => async () => this.instantiate(await part())),
          }];
        }
        if (type.is === "module") return this.instantiate(await this.#wholeOr(type));
        if (type.is === "alias") return this.#expanded(type.unit, type.target ?? NO_TERM, type.env);
        if (type.is === "type") return [{ ...type, is: "instance" }];
        const members = type.is === "function" ? type.unit.scopes[type.scope].members : undefined;
        return members === undefined || !isOwn(type) ? [type] : [{ is: "instance", unit: type.unit, scope: members }];
      }),
    );
  }

  resultsOf(callees: Meaning[], site: CallSite): Promise<Value[]> {
    return this.#functions.resultsOf(callees, site);
  }

  /** An alias may be of itself, as JSON's type is. */
  #expanded(unit: Unit, target: TermId, env: Env | undefined): Promise<Value[]> {
    return this.#guarded(() => this.instancesOf(unit, target, env));
  }

  async #guarded(work: () => Promise<Value[]>): Promise<Value[]> {
    if (this.#depth === 0) this.#steps = 0;
    if (this.#depth > MAX_DEPTH || ++this.#steps > MAX_STEPS) return [UNKNOWN];
    this.#depth++;
    try {
      return await work();
    } finally {
      this.#depth--;
    }
  }

  async #wholeOr(module: Value & { is: "module" }): Promise<Value[]> {
    const whole = (await this.members.wholeValuesOf(module)).filter(({ is }) => is !== "module");
    return whole.length > 0 ? whole : [UNKNOWN];
  }

  /** A way that leads back to a term in hand adds nothing to that term, not even doubt. */
  #isCutByCycle(meanings: Meaning[]): boolean {
    return meanings.length === 0 && this.#cycleDepth !== Infinity;
  }

  async #hasStopped(): Promise<boolean> {
    if (this.#deadline.shouldYield) await this.#deadline.yieldToEventLoop();
    return this.#deadline.reason !== undefined;
  }

  async #workOut(unit: Unit, id: TermId, env: Env | undefined): Promise<Meaning[]> {
    const term = unit.terms[id];
    if (isReference(term)) return this.#resolve(unit, term, env);
    const of = (inner: TermId): Promise<Value[]> => this.evaluate(unit, inner, env);
    switch (term[0]) {
      case "any":
        return [ANYTHING];
      case "null":
        return [];
      case "builtin":
        return [foreign(term[1])];
      case "module":
        return this.dialect.module(term, unit);
      case "call":
      case "new": {
        const callees = await this.meaningsOf(unit, term[1], env);
        return this.#isCutByCycle(callees) ? [] : this.resultsOf(callees, { unit, call: term, env });
      }
      case "index": {
        const items = term[2].map((item): Lazy => () => this.#guarded(() => this.instancesOf(unit, item, env)));
        const objects = await this.meaningsOf(unit, term[1], env);
        // A generic method is still to be called, so it is not read as a field would be.
        const isMethod = (each: Meaning): each is Value => each.is === "foreign" && isCalled(unit, term[1]);
        const values = await flatMapped(objects, (each) => isMethod(each) ? [each] : this.valuesOf([each], env));
        return flatMapped(values, (each) => this.#indexed(each, items));
      }
      case "instance":
        return this.instancesOf(unit, term[1], env);
      case "typeof":
        return (await of(term[1])).map((each) => typeOf(each));
      case "each":
      case "keys":
        return flatMapped(await of(term[1]), (each) => this.#iterated(each, term[0] === "keys" ? "keys" : "each"));
      case "await":
        return flatMapped(await of(term[1]), (each) => this.#awaited(each));
      case "props":
        return flatMapped(
          await this.meaningsOf(unit, term[1], env),
          async (each) =>
            each.is === "foreign" ? [each] : flatMapped(await this.valuesOf([each], env), (it) => this.#propsOf(it)),
        );
      case "either":
        return distinct(await flatMapped(term[1], of));
      case "tuple":
        return [{ is: "tuple", parts: term[1].map((part) => () => of(part)) }];
      case "list":
        return [containerOf(async () => term[1].length > 0 ? distinct(await flatMapped(term[1], of)) : [UNKNOWN])];
      case "part":
        return flatMapped(await of(term[1]), (each) => this.#partOf(each, term[2]));
      case "narrowed": {
        const types = await flatMapped(
          await of(term[2]),
          (each) => each.is === "tuple" ? this.#iterated(each, "each") : [each],
        );
        return this.hierarchy.narrowed(await of(term[1]), types, term[3] === 1);
      }
      case "argument": {
        const call = unit.terms[term[1]];
        return call[0] === "call" || call[0] === "new" ? this.#functions.expectedBy({ unit, call, env }, term[2]) : [];
      }
      case "scope":
        return [valueOfScope({ unit, scope: term[1] }, env)];
      case "self":
        return this.#selfIn({ unit, scope: term[1] }, env);
      case "super":
        return flatMapped(
          await this.#selfIn({ unit, scope: term[1] }),
          (self) => isOwn(self) ? this.#superOf(self) : [UNKNOWN],
        );
      case "expected":
        return of(unit.scopes[term[1]].expected ?? NO_TERM);
      case "result":
        return this.#functions.expectedResultOf({ unit, scope: term[1] });
      case "parameter":
        return this.#functions.givenTo({ unit, scope: term[1] }, term[2]);
      default:
        return [UNKNOWN];
    }
  }

  async #resolve(
    unit: Unit,
    [op, name, at, base, spaces, , callId]: Reference,
    env: Env | undefined,
  ): Promise<Meaning[]> {
    const call = unit.terms[callId];
    const wanted = { name, spaces, site: call[0] === "call" ? { unit, call, env } : undefined };
    if (op === "name") return this.#scopes.lookUp({ unit, scope: base }, wanted, at < 0 ? Infinity : at);
    const receivers = await this.evaluate(unit, base, env);
    if (this.#isCutByCycle(receivers)) return [];
    if (op === "key") return flatMapped(receivers, (each) => this.#keyOf(each, unit, name, at, spaces));
    const meanings = await this.members.of(receivers, wanted);
    if (meanings.length > 0) return meanings;
    // What every value has needs no declaration.
    const isUniversal = receivers.length > 0 && this.dialect.library.universal?.test(name);
    return isUniversal ? receivers.map((of) => ({ ...foreign(name), of })) : [UNKNOWN];
  }

  /** The first parameter of a component, or the first argument of its type, as in `FC<P>`. */
  async #propsOf(component: Value): Promise<Value[]> {
    if (component.is !== "function") return component.is === "foreign" && await component.args[0]?.() || [UNKNOWN];
    const { unit, scope, env } = component;
    return this.instancesOf(unit, unit.scopes[scope].parameters?.[0]?.type ?? NO_TERM, env);
  }

  /** A key names a field of a literal's type, or a parameter of a callee. */
  async #keyOf(base: Value, unit: Unit, name: string, at: number, spaces: number): Promise<Meaning[]> {
    const isField = (spaces & SPACES.field) !== 0;
    const wanted = { name, spaces: ANY_SPACE };
    if (base.is === "function") {
      const bounds = this.members.boundsIn(base, wanted, ({ kind }) => kind === "parameter");
      return bounds.length > 0 ? [{ is: "found", bounds }] : [UNKNOWN];
    }
    const construct = base.is === "type" && this.dialect.operators?.construct;
    const constructors = construct
      ? await this.valuesOf(await this.members.in(base, { ...wanted, name: construct }))
      : [];
    const parameters = await flatMapped(constructors, (each) => this.#keyOf(each, unit, name, at, spaces));
    if (parameters.some(({ is }) => is === "found")) return parameters;
    const meanings = await this.members.in(base, { name, spaces: isField ? spaces : ANY_SPACE });
    const isExpression = spaces === (SPACES.field | SPACES.value) && !meanings.some(({ is }) => is === "found");
    // The keys of a collection are expressions, and so are the cases of a switch on a number or a string.
    const isCollection = base.is === "foreign"
      ? base.args.length > 0 || this.dialect.library.primitives.test(base.name)
      : isOwn(base) && !!base.unit.scopes[base.scope].underlying;
    if (isExpression && isCollection) return this.lookUp(unit, name, at);
    return meanings.length > 0 ? meanings : [UNKNOWN];
  }

  #valuesOfFound({ bounds, receiver }: Found): Promise<Value[]> {
    const declared = bounds.filter(({ binding }) => binding.type !== undefined);
    const signatures = bounds.filter(({ binding }) => binding.declaration && binding.kind === "function");
    const chosen = [declared, signatures, bounds.filter(({ binding }) => !binding.setter)].find(({ length }) =>
      length > 0
    );
    if (!chosen || chosen.length > 4 * MAX_ASSIGNMENTS) return Promise.resolve([UNKNOWN]);
    const given = bounds.map(({ binding, env }) => binding.kind === "typeParameter" && argumentFor(binding, env)).find(
      Boolean,
    );
    // A type argument is a value of the type, so it stands for the type of that.
    if (given) return this.#guarded(async () => [typeOf(...await given())]);
    return this.#guarded(() => flatMapped(chosen, (bound) => this.#valuesOfBound(bound, receiver)));
  }

  async #valuesOfBound({ unit, binding, env }: Bound, receiver: Value | undefined): Promise<Value[]> {
    const { kind, type, value = NO_TERM, getter } = binding;
    if (kind === "alias") return [{ is: "alias", unit, scope: unit.scopeAt(binding.at), env, target: value }];
    if (kind === "typeParameter") return type === undefined ? [UNKNOWN] : this.evaluate(unit, type, env);
    if (type !== undefined) return this.instancesOf(unit, type, env);
    const isDefinition = kind !== "variable" && kind !== "parameter";
    const isInferred = !isDefinition && unit.terms[value][0] !== "scope";
    const values = value === NO_TERM && this.dialect.isDynamic && kind === "variable" && !receiver
      ? []
      : await this.evaluate(unit, value, isInferred ? undefined : env);
    if (getter) return this.resultsOf(values, impliedCall(unit, 0));
    if (isDefinition || receiver || !this.dialect.isDynamic) return values;
    const assigned = await flatMapped(await this.#assignmentsTo(unit, binding), (term) => this.evaluate(unit, term));
    return value === NO_TERM && assigned.length === 0 ? [UNKNOWN] : [...values, ...assigned];
  }

  async #assignmentsTo(unit: Unit, binding: Binding): Promise<TermId[]> {
    const { from, to } = unit.scopes[binding.scope];
    const values: TermId[] = [];
    for (const [place, value] of unit.relations.assignments) {
      const [, name, at] = unit.terms[place] as Reference;
      if (name !== binding.name || at < from || at > to) continue;
      const [meaning] = await this.meaningsOf(unit, place);
      if (meaning?.is === "found" && meaning.bounds.some((each) => each.binding === binding)) values.push(value);
      if (values.length > MAX_ASSIGNMENTS) return [NO_TERM];
    }
    return values;
  }

  /** Brackets give a type its arguments, and take an item of a value. */
  async #indexed(value: Value, items: Lazy[]): Promise<Value[]> {
    if (value.is === "foreign") {
      if (!value.isInstance) return [{ ...value, args: items }];
      return this.dialect.hidesPointers && value.args.length === 0 ? [value] : await this.#foreign.valuesOf(value);
    }
    if (value.is === "tuple") return flatMapped(value.parts, (part) => part());
    if (value.is === "instance") return this.#operated(value, "index", (each) => this.#indexed(each, items));
    if (!isOwn(value)) return [UNKNOWN];
    const args = new Map(typeParametersOf(value).slice(0, items.length).map((parameter, at) => [parameter, items[at]]));
    return [args.size > 0 ? { ...value, env: { args, outer: value.env } } : value];
  }

  async #iterated(value: Value, op: "each" | "keys"): Promise<Value[]> {
    if (value.is === "foreign") return op === "keys" ? this.#foreign.keysOf(value) : this.#foreign.itemsOf(value);
    if (value.is === "tuple") return await flatMapped(value.parts, (part) => part());
    if (value.is === "type") return [{ ...value, is: "instance" }];
    return value.is === "instance" ? this.#operated(value, "each", (each) => this.#iterated(each, op)) : [UNKNOWN];
  }

  /** A value with an operator for it may be dereferenced by that, or as a pointer to itself. */
  async #awaited(value: Value): Promise<Value[]> {
    const name = this.dialect.operators?.dereference;
    if (name === undefined || value.is !== "instance") return this.#foreign.awaited(value);
    const methods = (await this.members.in(value, { name, spaces: ANY_SPACE })).filter(({ is }) => is === "found");
    return [value, ...methods.length > 0 ? await this.resultsOf(methods, impliedCall(value.unit, 1)) : []];
  }

  /** Indexes or iterates a value of the workspace: by its method for that, or as the container that it extends. */
  #operated(
    value: Value & Shape,
    operator: "index" | "each",
    onBase: (base: Value) => Promise<Value[]>,
  ): Promise<Value[]> {
    return this.#guarded(async () => {
      const name = this.dialect.operators?.[operator];
      const methods = name === undefined ? [] : await this.members.in(value, { name, spaces: ANY_SPACE });
      if (methods[0]?.is === "found") {
        if (methods[0].bounds[0].binding.kind === "variable") return this.valuesOf(methods);
        const results = await this.resultsOf(methods, impliedCall(value.unit, 1));
        return operator === "each"
          ? flatMapped(results, (each) => each.is === "foreign" ? onBase(each) : [UNKNOWN])
          : results;
      }
      if (this.dialect.hidesPointers) return [value];
      const bases = isOwn(value) ? await this.hierarchy.basesOf(value) : [];
      const base = bases.find((each) => each.is === "foreign" && each.args.length > 0) ?? bases.find(isOwn);
      return base ? onBase(base) : [UNKNOWN];
    });
  }

  async #partOf(value: Value, position: number): Promise<Value[]> {
    if (value.is === "tuple") return await value.parts[position]?.() ?? [UNKNOWN];
    const isResult = value.is === "foreign" && value.name === "";
    if (this.dialect.hasCommaOk) return [position === 0 || isResult ? value : UNKNOWN];
    const fields = isOwn(value) ? await this.members.in(value, { name: String(position), spaces: ANY_SPACE }) : [];
    return fields[0]?.is === "found" && isOwn(value) ? this.valuesOf(fields) : this.#iterated(value, "each");
  }

  async #selfIn({ unit, scope: start }: Shape, env?: Env): Promise<Value[]> {
    for (let each = env; each; each = each.outer) {
      if (each.self && isOwn(each.self) && each.self.is !== "function") return [{ ...each.self, is: "instance" }];
    }
    for (let scope = start, isInMethod = false; scope > 0; scope = unit.scopes[scope].parent) {
      const { kind, owner, hasOwnThis, parent } = unit.scopes[scope];
      if (owner !== undefined) return await this.instancesOf(unit, owner);
      if (kind === "class" || (kind === "object" && isInMethod)) return [{ is: "instance", unit, scope }];
      if (hasOwnThis && unit.scopes[parent].kind !== "class" && unit.scopes[parent].kind !== "object") break;
      isInMethod ||= hasOwnThis === 1;
    }
    return [UNKNOWN];
  }

  /** A stand-in for the class that has none of its own members. */
  async #superOf(self: Shape): Promise<Value[]> {
    const supertypes = await this.hierarchy.supertypesOf(self);
    if (supertypes.length === 0) return [{ ...foreign("Object"), isInstance: true }];
    return this.dialect.membersInScope === "in its body" ? supertypes : [supertypes[0]];
  }
}

/** Stands for the type of some values, as `typeof x` does. */
const TYPE_OF = "typeof";

function typeOf(...values: Value[]): Value {
  const [first] = values;
  if (values.length === 1 && first.is === "instance") return { ...first, is: "type" };
  return { is: "foreign", name: TYPE_OF, origin: "", args: [() => Promise.resolve(values)], isInstance: true };
}

function valueOfScope(shape: Shape, env: Env | undefined): Value {
  const { kind } = shape.unit.scopes[shape.scope];
  if (kind === "module" || kind === "file") return { is: "module", id: shape.unit.path, ...shape };
  return { is: kind === "function" ? "function" : kind === "class" ? "type" : "instance", ...shape, env };
}

/** The call of a getter or an operator, which the code does not spell. */
function impliedCall(unit: Unit, isSpread: 0 | 1): CallSite {
  return { unit, call: ["call", NO_TERM, [], isSpread] };
}

function isCalled({ terms }: Unit, id: TermId): boolean {
  const term = terms[id];
  return isReference(term) && term[5] === "call";
}

/** Only a type parameter, and a type that is declared among some, depend on type arguments. */
function inEnv(meaning: Meaning, unit: Unit, env: Env): Meaning {
  if (meaning.is !== "found" || meaning.bounds[0].unit !== unit || meaning.bounds[0].binding.scope === 0) {
    return meaning;
  }
  return { ...meaning, bounds: meaning.bounds.map((bound) => ({ ...bound, env })) };
}
