// Whether a place that spells a name means one definition: surely, perhaps, or provably not.
import { overlaps } from "../syntax/facts.ts";
import { ANY_SPACE, type Binding, type Reference, SPACES, type TermId } from "../syntax/relations.ts";
import type { Verdict } from "./doubt.ts";
import { isMember } from "./hierarchy.ts";
import { takes } from "./overloads.ts";
import type { Resolver } from "./resolver.ts";
import { keyOfShape, type Shape, type Unit } from "./unit.ts";
import { type Bound, type Foreign, type Found, isOwn, keyOfBound, type Meaning, type Unknown } from "./values.ts";

export class Judge {
  readonly #resolver: Resolver;
  readonly #bounds: Bound[];
  readonly #keys: Set<string>;
  readonly #first: Bound;
  readonly #isMember: boolean;
  #holder: Promise<Shape | undefined> | undefined;
  #embedders: Promise<Shape[]> | undefined;

  /** `bounds` are the bindings of the one definition that is asked about. */
  constructor(resolver: Resolver, bounds: Bound[]) {
    this.#resolver = resolver;
    this.#bounds = bounds;
    this.#keys = new Set(bounds.map(keyOfBound));
    this.#first = bounds.find(({ unit, binding }) => isMember(unit, binding)) ?? bounds[0];
    this.#isMember = isMember(this.#first.unit, this.#first.binding);
  }

  isTarget(bound: Bound): boolean {
    return this.#keys.has(keyOfBound(bound));
  }

  async ofReference(unit: Unit, id: TermId): Promise<Verdict> {
    const reference = unit.terms[id] as Reference;
    if (!this.#isPossible(unit, reference)) return "ruled out";
    const meanings = await this.#resolver.meaningsOf(unit, id);
    const verdicts: Verdict[] = [];
    for (const meaning of meanings) {
      // A module that is one function is both, and a name that is bound outweighs a wildcard that may bind it.
      if (meaning.is !== "module" || meanings.length === 1) {
        verdicts.push(await this.#ofMeaning(meaning, unit, reference));
      }
    }
    const verdict = verdicts.length > 0 ? joined(verdicts) : await this.#ofUnknown({ is: "unknown" }, unit, reference);
    const { dialect } = this.#resolver;
    if (!dialect.amend || verdict === "sure" || verdict === "linked") return verdict;
    const receivers = reference[0] === "member" ? await this.#resolver.evaluate(unit, reference[3]) : [];
    return dialect.amend(verdict, { definition: this.#first, unit, reference, meanings, receivers });
  }

  /** For a place that declares the name. `subtype` is an override of the definition. */
  async ofDeclaration(bound: Bound): Promise<Verdict | "subtype"> {
    const { unit, binding } = bound;
    const { dialect, members } = this.#resolver;
    if (this.isTarget(bound)) return "sure";
    if (binding.kind === "import") {
      const meanings = await members.through([bound], { name: binding.name, spaces: ANY_SPACE });
      return meanings.some((each) => each.is === "found" && each.bounds.some((each) => this.isTarget(each)))
        ? "sure"
        : "ruled out";
    }
    if (binding.kind === "constructor") {
      const isOfTarget = this.#bounds.some((each) =>
        each.unit.path === unit.path && each.unit.scopeOf(each.binding)?.from === unit.scopes[binding.scope].from
      );
      return isOfTarget ? "sure" : "ruled out";
    }
    if (unit.bindingsNamed(binding.name).some(({ kind, scope }) => kind === "outer" && scope === binding.scope)) {
      const [meaning] = await this.#resolver.lookUp(unit, binding.name, binding.at);
      return meaning?.is === "found" ? this.#ofFound(meaning) : "ruled out";
    }
    if (!this.#isMember) {
      return binding.declaration && dialect.links?.(bound, this.#first) === "linked" ? "linked" : "ruled out";
    }
    const [own, holder] = [await this.#resolver.hierarchy.holderOf(bound), await this.#holderOf()];
    if (!own || !holder || !await this.canOverride(bound)) return "ruled out";
    const ancestry = await this.#resolver.hierarchy.ancestryOf(own);
    if (keyOfShape(own) === keyOfShape(holder)) return dialect.hasOverloads ? "ruled out" : "sure";
    if (ancestry.shapes.has(keyOfShape(holder))) {
      return binding.assigned || isLiteral(own) && binding.kind === "variable" ? "sure" : "subtype";
    }
    if (!await this.#fitsShape(own, holder)) return "ruled out";
    // Where nothing can say that it implements an interface, having its methods is how a type does.
    if (binding.owner !== undefined) return "subtype";
    const hasKnownType = isLiteral(own) && !ancestry.isOpen && ancestry.shapes.size + ancestry.foreignNames.size > 1;
    return hasKnownType || isAbstract(own) || (!isLiteral(own) && this.#first.binding.optional)
      ? "ruled out"
      : "same shape";
  }

  /** Whether another file defines what a `linked` name could mean as well. */
  isRival(bound: Bound): boolean {
    const { binding } = bound;
    return !binding.declaration && !this.isTarget(bound) && binding.kind !== "import" &&
      this.#resolver.dialect.globalReach?.(bound) === "linked" && this.#sharesSpace(binding.spaces) &&
      (this.#resolver.dialect.links?.(bound, this.#first) ?? "linked") === "linked";
  }

  /** For a name in text that has no syntax, such as a macro's body. */
  async ofToken(unit: Unit, name: string, at: number): Promise<Verdict> {
    const before = unit.symbols.text.slice(Math.max(0, at - 40), at).trimEnd();
    if (/(?:[^.]\.|->)$/.test(before)) return this.#isMember ? "in a macro" : "ruled out";
    if (this.#isLocal() && unit.path !== this.#first.unit.path) return "ruled out";
    const isKeyword = this.#resolver.dialect.keywords?.test(name);
    if (isKeyword && !overlaps(unit.symbols.facts.unparsed, { from: at, to: at + name.length })) return "ruled out";
    const isHidden = this.#first.binding.private && this.#resolver.dialect.globalReach?.(this.#first) === undefined;
    if (isHidden && unit.path !== this.#first.unit.path) return "ruled out";
    const [meaning] = before.endsWith("::") ? [] : await this.#resolver.lookUp(unit, name, at);
    const isOther = meaning?.is === "found" && !this.#isMember && await this.#ofFound(meaning) === "ruled out" &&
      meaning.bounds.every((each) => each.unit.path === unit.path);
    return isOther ? "ruled out" : "in a macro";
  }

  /** Whether a type has every member that an interface asks for. */
  async satisfies(shape: Shape, abstract: Shape): Promise<boolean> {
    const { hierarchy, members } = this.#resolver;
    for (const { unit, scope } of (await hierarchy.ancestryOf(abstract)).shapes.values()) {
      for (const binding of unit.bindingsOf(scope)) {
        if (binding.optional || !isMember(unit, binding)) continue;
        const [meaning] = await members.in({ is: "instance", ...shape }, { name: binding.name, spaces: ANY_SPACE });
        const base = meaning?.is === "foreign" && meaning.of?.is === "foreign" ? meaning.of.name : "";
        if (!meaning || this.#resolver.dialect.library.methodless?.test(base)) return false;
        const isExact = meaning.is === "found" && this.#resolver.dialect.checksArity &&
          !this.#resolver.dialect.marksExports;
        if (isExact && !await this.#resolver.overloads.haveSameParameters(meaning.bounds[0], { unit, binding })) {
          return false;
        }
      }
    }
    return true;
  }

  /** What can be told without resolving anything. */
  #isPossible(unit: Unit, [op, name, , , spaces]: Reference): boolean {
    if (name !== this.#first.binding.name) return true;
    if (!this.#sharesSpace(spaces)) return false;
    if (this.#isLocal()) {
      const { unit: home, binding } = this.#first;
      const isNamedInCalls = binding.kind === "parameter" && this.#resolver.dialect.naming.namesArguments &&
        home.symbols.text[binding.at - 1] !== "*";
      return op === "key"
        ? isNamedInCalls || spaces === (SPACES.field | SPACES.value)
        : op === "name" && unit.path === this.#first.unit.path;
    }
    return !this.#isMember || (this.#resolver.dialect.canSee?.(this.#first, unit) ?? true);
  }

  #sharesSpace(spaces = ANY_SPACE): boolean {
    return this.#bounds.some(({ binding }) => ((binding.spaces ?? ANY_SPACE) & spaces) !== 0);
  }

  #isLocal(): boolean {
    return this.#bounds.every(({ unit, binding }) => {
      const { kind } = unit.scopes[binding.scope];
      return (kind === "function" || kind === "block") && binding.owner === undefined;
    });
  }

  async #ofMeaning(meaning: Meaning, unit: Unit, reference: Reference): Promise<Verdict> {
    if (meaning.is === "found") return await this.#ofFound(meaning);
    if (meaning.is === "unknown") return this.#ofUnknown(meaning, unit, reference);
    return meaning.is === "foreign" ? this.#ofForeign(meaning, unit, reference) : "ruled out";
  }

  async #ofFound({ bounds, receiver }: Found): Promise<Verdict> {
    const { dialect, overloads } = this.#resolver;
    const mayOverload = dialect.hasOverloads && !dialect.isUniqueName?.(this.#first);
    const verdicts: Verdict[] = [];
    for (const bound of bounds) {
      const link = this.#isMember || this.isTarget(bound) ? undefined : dialect.links?.(bound, this.#first);
      if (this.isTarget(bound)) verdicts.push("sure");
      else if (!link) verdicts.push(await this.ofOtherMember(bound, receiver));
      else if (mayOverload && !await overloads.haveSameParameters(bound, this.#first)) {
        verdicts.push("ruled out");
      } else verdicts.push(link === "linked" ? link : "several definitions");
    }
    const best = verdicts.find((each) => each === "sure") ?? verdicts.find((each) => each === "linked");
    if (!best) return joined(verdicts);
    const isFunction = ({ binding }: Bound): boolean => binding.kind === "function";
    const hasRival = dialect.hasOverloads &&
      bounds.some((bound, at) => isFunction(bound) && !/^(sure|linked)$/.test(verdicts[at]));
    return hasRival && isFunction(this.#first) ? "overload" : best;
  }

  /** A call of another method may still reach this one, or be one that a change of this one concerns. */
  async ofOtherMember(bound: Bound, receiver?: Found["receiver"]): Promise<Verdict> {
    const { hierarchy } = this.#resolver;
    const holder = this.#isMember && bound.binding.name === this.#first.binding.name
      ? await this.#holderOf()
      : undefined;
    const other = holder && await hierarchy.holderOf(bound);
    if (!holder || !other || keyOfShape(holder) === keyOfShape(other) || !await this.canOverride(bound)) {
      return "ruled out";
    }
    if (await hierarchy.isSubtype(other, holder)) return "via override";
    const declared = receiver && isOwn(receiver) && receiver.is === "instance" ? receiver : other;
    const isReachable = isAbstract(declared) || await hierarchy.isSubtype(holder, declared) ||
      holder.unit.scopes[holder.scope].kind === "impl";
    if (await hierarchy.isSubtype(holder, other)) {
      return !isReachable ? "ruled out" : isAbstract(other) ? "via interface" : "via base";
    }
    // Every type fits an interface that asks for nothing, and a value of one interface is seldom passed as another.
    const isLikely = !bound.binding.optional && (!isAbstract(holder) || this.#resolver.dialect.unitsExtending);
    const abstract = isAbstract(declared) ? declared : other;
    if (isLikely && (await this.#fitsShape(holder, abstract) || await this.#fitsOnceEmbedded(holder, abstract))) {
      return "via interface";
    }
    // A struct may embed the smaller interface that declares the method, and add what the larger one asks for.
    if (this.#resolver.dialect.unitsEmbedding && await this.#fitsShape(holder, other)) return "via interface";
    return bound.binding.owner !== undefined && await this.#fitsShape(other, holder) ? "via override" : "ruled out";
  }

  async #ofForeign({ of, isUnbound }: Foreign, unit: Unit, reference: Reference): Promise<Verdict> {
    const { dialect, hierarchy } = this.#resolver;
    const isOutside = isUnbound || of?.is === "foreign";
    if (
      this.#isMember && isOutside &&
      dialect.reachesOutside?.(this.#first, unit, of?.is === "foreign" ? of.name : undefined)
    ) {
      return isUnbound ? "global name" : "unknown receiver";
    }
    if (isUnbound) {
      const reach = this.#isMember ? undefined : dialect.globalReach?.(this.#first);
      return reach === "linked" ? reach : reach ? "global name" : "ruled out";
    }
    const holder = of && this.#isMember && reference[0] === "member" && this.#fitsCall(unit, reference) &&
      await this.#holderOf();
    if (!holder || !of) return "ruled out";
    if (of.is !== "foreign") return isOwn(of) && await hierarchy.isSubtype(holder, of) ? "via base" : "ruled out";
    if (dialect.extendsForeignTypes) {
      const { owner } = holder.unit.scopes[holder.scope];
      const owners = owner === undefined ? [] : await this.#resolver.instancesOf(holder.unit, owner);
      // A value may be dereferenced to the type that has the method, as a string is to a slice.
      const isAdded = owners.some((each) =>
        each.is === "unknown" || (each.is === "foreign" && (of.isInstance || each.name === of.name))
      );
      if (isAdded || isAbstract(holder)) return "unknown receiver";
    }
    if (this.#first.binding.static) return "ruled out";
    if (await this.#mayForward(of)) return "unknown receiver";
    const { universal, interfaces } = dialect.library;
    const isImplied = (of.name === "Object" && universal?.test(reference[1])) ||
      interfaces?.test(`${of.origin}.${of.name}`);
    return isImplied || (await hierarchy.ancestryOf(holder)).foreignNames.has(of.name) ? "via interface" : "ruled out";
  }

  /** A generic type of a dependency may have the members of its argument, as `Mocked<T>` and `Proxy[T]` do. */
  async #mayForward({ origin, args }: Foreign): Promise<boolean> {
    const { dialect, members } = this.#resolver;
    if (!dialect.isStructural || dialect.library.trust(origin) !== "none") return false;
    for (const held of (await args[0]?.() ?? []).filter(isOwn)) {
      const [meaning] = await members.in(held, { name: this.#first.binding.name, spaces: ANY_SPACE });
      if (meaning?.is === "found" && await this.#ofFound(meaning) !== "ruled out") return true;
    }
    return false;
  }

  async #ofUnknown({ mayBeModule }: Unknown, unit: Unit, reference: Reference): Promise<Verdict> {
    const [op, , , base, spaces, usage] = reference;
    const { dialect } = this.#resolver;
    if (op === "name") {
      return this.#isMember && dialect.membersInScope !== "everywhere" ? "ruled out" : "unresolved import";
    }
    const { kind } = this.#first.binding;
    if (op === "key") {
      const isNamed = this.#isMember || kind === "parameter"
        ? kind !== "function" && kind !== "type"
        : spaces === (SPACES.field | SPACES.value) && kind === "variable";
      return isNamed ? "unknown receiver" : "ruled out";
    }
    if (usage === "import" || mayBeModule) return "unresolved import";
    if (this.#isMember) return this.#fitsCall(unit, reference) ? "unknown receiver" : "ruled out";
    const isPath = unit.symbols.text.slice(reference[2] - 2, reference[2]) === "::";
    const receivers = await this.#resolver.evaluate(unit, base);
    const mayHoldIt = (dialect.passesModules || isPath) &&
      receivers.some((each) => each.is === "unknown" && each.mayBeModule);
    return mayHoldIt ? "unknown receiver" : "ruled out";
  }

  #fitsCall({ terms }: Unit, [, , , , , , callId]: Reference): boolean {
    const call = terms[callId];
    return !this.#resolver.dialect.checksArity || call[0] !== "call" || this.#bounds.some(({ unit, binding }) => {
      const scope = unit.scopeOf(binding);
      return scope?.kind !== "function" || binding.decorated || binding.getter || takes(scope, call, true);
    });
  }

  async canOverride(other: Bound): Promise<boolean> {
    const { dialect, overloads } = this.#resolver;
    // In JavaScript, `this.f()` in a static method reaches the static `f` of a subclass.
    const overridesStatics = dialect.isDynamic && other.binding.static === this.#first.binding.static;
    const isFinal = (binding: Binding): boolean => binding.private === 1 || (binding.static === 1 && !overridesStatics);
    if (!isMember(other.unit, other.binding) || isFinal(other.binding) || isFinal(this.#first.binding)) return false;
    if (!this.#sharesSpace(other.binding.spaces)) return false;
    if (!dialect.hasOverloads || dialect.extendsForeignTypes) return true;
    for (const own of this.#bounds) {
      const isFunction = own.binding.kind === "function";
      if (isFunction ? await overloads.haveSameParameters(own, other) : own.binding.declaration) return true;
    }
    return false;
  }

  async #fitsShape(shape: Shape, abstract: Shape): Promise<boolean> {
    return this.#resolver.dialect.isStructural === true && isAbstract(abstract) &&
      await this.satisfies(shape, abstract);
  }

  /** Whether an interface is satisfied by a type that has the definition through embedding. */
  async #fitsOnceEmbedded(holder: Shape, abstract: Shape): Promise<boolean> {
    if (!this.#resolver.dialect.unitsEmbedding || !isAbstract(abstract) || isAbstract(holder)) return false;
    for (const shape of await (this.#embedders ??= this.#embeddersOf(holder))) {
      if (await this.satisfies(shape, abstract)) return true;
    }
    return false;
  }

  /** The types that embed the holder, however indirectly, and do not override the definition. */
  async #embeddersOf(holder: Shape): Promise<Shape[]> {
    const { dialect, members } = this.#resolver;
    const member = { name: this.#first.binding.name, spaces: ANY_SPACE };
    const shapes = new Map([[keyOfShape(holder), holder]]);
    for (const { unit: home, scope: own } of shapes.values()) {
      const binding = home.bindingOfScope(own);
      for (const unit of binding && await dialect.unitsEmbedding?.({ unit: home, binding }) || []) {
        for (const [scope, { kind }] of unit.scopes.entries()) {
          const [meaning] = kind === "class" ? await members.in({ is: "instance", unit, scope }, member) : [];
          const inherits = meaning?.is === "found" && meaning.bounds.some((each) => this.isTarget(each));
          if (inherits) shapes.set(keyOfShape({ unit, scope }), { unit, scope });
        }
      }
    }
    return [...shapes.values()].slice(1);
  }

  #holderOf(): Promise<Shape | undefined> {
    return this.#holder ??= this.#resolver.hierarchy.holderOf(this.#first);
  }
}

function isAbstract({ unit, scope }: Shape): boolean {
  return unit.scopes[scope].isAbstract === 1;
}

function isLiteral({ unit, scope }: Shape): boolean {
  return unit.scopes[scope].kind === "object";
}

/** The verdict on something that may be any of several things. */
function joined(verdicts: Verdict[]): Verdict {
  if (verdicts.every((each) => each === verdicts[0])) return verdicts[0];
  return verdicts.find((each) => each !== "sure" && each !== "linked" && each !== "ruled out") ?? "union type";
}
