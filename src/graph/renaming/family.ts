// The definitions that must keep one name between them: overrides, implementations, and variants for other systems.
import type { CodeGraph } from "../graph.ts";
import { isMember } from "../hierarchy.ts";
import type { Resolver } from "../resolver.ts";
import { ownerNamesOf } from "../subject.ts";
import type { Shape } from "../unit.ts";
import { type Bound, keyOfBound } from "../values.ts";
import { Judge } from "../verdict.ts";
import { descendantsOf } from "./descendants.ts";

/** A binding, with a judge that takes it for the definition. */
interface Judged {
  bound: Bound;
  judge: Judge;
}

type Tie = "sure" | "perhaps" | undefined;

export class Family {
  /** The bindings of each definition. The first is the one that was asked for. */
  readonly definitions: Bound[][] = [];
  readonly #graph: CodeGraph;
  readonly #resolver: Resolver;
  /** The other bindings of the name. */
  readonly #namesakes: Map<string, Judged>;
  readonly #keys = new Set<string>();
  /** Namesakes whose types fit a type of the family without saying so. */
  readonly #alike = new Set<string>();
  #grown = 0;

  constructor(graph: CodeGraph, resolver: Resolver, namesakes: Bound[]) {
    this.#graph = graph;
    this.#resolver = resolver;
    this.#namesakes = new Map(
      namesakes.filter(({ unit, binding: { kind, scope } }) =>
        kind === "parameter"
          ? resolver.dialect.naming.namesArguments
          : kind !== "import" && unit.scopes[scope].kind !== "function"
      ).map((bound) => [keyOfBound(bound), { bound, judge: new Judge(resolver, [bound]) }]),
    );
  }

  has(bound: Bound): boolean {
    return this.#keys.has(keyOfBound(bound));
  }

  mayHave(bound: Bound): boolean {
    return this.#alike.has(keyOfBound(bound)) && !this.has(bound);
  }

  /** Adds definitions, and all that are tied to them. */
  async add(definitions: Bound[][]): Promise<void> {
    for (const bounds of definitions) this.#join(bounds);
    while (this.#grown < this.definitions.length && !this.#graph.deadline.reason) {
      const members: Judged[] = [];
      for (; this.#grown < this.definitions.length; this.#grown++) {
        const bounds = this.definitions[this.#grown];
        // A literal only follows its type, and there may be thousands.
        if (this.#grown > 0 && isInLiteral(bounds[0])) continue;
        const bound = bounds.find(({ unit, binding }) => isMember(unit, binding)) ?? bounds[0];
        members.push({ bound, judge: new Judge(this.#resolver, bounds) });
        await this.#joinTiedTo(members[members.length - 1]);
      }
      await this.#joinThroughSubtypes(members);
    }
  }

  async #joinTiedTo(own: Judged): Promise<void> {
    for (const [key, other] of this.#namesakes) {
      if (await this.#graph.hasStopped()) return;
      const tie = await this.#tieBetween(own, other);
      if (tie === "sure") this.#join([other.bound]);
      else if (tie) this.#alike.add(key);
    }
  }

  #join(bounds: Bound[]): void {
    if (bounds.every((bound) => this.has(bound))) return;
    this.definitions.push(bounds);
    for (const key of bounds.map(keyOfBound)) {
      this.#keys.add(key);
      this.#namesakes.delete(key);
    }
  }

  async #tieBetween(...pair: Judged[]): Promise<Tie> {
    const { dialect, hierarchy, overloads } = this.#resolver;
    const [own, other] = pair.map(({ bound }) => bound);
    if (other.binding.kind === "parameter") return dialect.links?.(other, own) && "perhaps";
    if (isStubOf(own, other)) return "sure";
    const [holder, otherHolder] = [await hierarchy.holderOf(own), await hierarchy.holderOf(other)];
    if (!holder && !otherHolder && await this.#isVariant(own, other)) return "sure";
    if (!holder || !otherHolder) return dialect.links?.(other, own) === "maybe" ? "perhaps" : undefined;
    // Where having its methods is how a type implements an interface, that is as binding as an override.
    const isByMethodSet = dialect.unitsEmbedding !== undefined;
    const [type, otherType] = [holder, otherHolder].map(({ unit, scope }) => {
      const binding = isByMethodSet ? unit.bindingOfScope(scope) : undefined;
      return binding && { unit, binding };
    });
    if (type && type.binding.name === otherType?.binding.name && await this.#isVariant(type, otherType)) return "sure";
    if (isByMethodSet && !await overloads.haveSameParameters(own, other)) return undefined;
    let tie: Tie;
    for (const [{ judge }, { bound }] of [pair, pair.toReversed()]) {
      const verdict = await judge.ofDeclaration(bound);
      if (verdict === "sure" || verdict === "subtype") return "sure";
      if (isByMethodSet && await judge.ofOtherMember(bound) !== "ruled out") return "sure";
      if (verdict === "same shape") tie = "perhaps";
    }
    if (tie || isByMethodSet || !dialect.isStructural || !isAbstract(holder) || !isAbstract(otherHolder)) return tie;
    // A value of one interface may be passed as another that asks for no more.
    const [{ judge }] = pair;
    const fits = (!other.binding.optional && await judge.satisfies(holder, otherHolder)) ||
      (!own.binding.optional && await judge.satisfies(otherHolder, holder));
    return fits ? "perhaps" : undefined;
  }

  /** Two files of one package that define one name are built for different systems. */
  async #isVariant(own: Bound, other: Bound): Promise<boolean> {
    const { dialect } = this.#resolver;
    if (dialect.hasOverloads || own.binding.scope !== 0 || other.binding.scope !== 0) return false;
    const shapes = await dialect.scopesSharing?.({ unit: own.unit, scope: 0 }, own.binding.name) ?? [];
    return shapes.some(({ unit }) => unit.path === other.unit.path);
  }

  /** A class may implement one type's method with what it inherits from another, and never spell the name. */
  async #joinThroughSubtypes(members: Judged[]): Promise<void> {
    const { dialect, hierarchy } = this.#resolver;
    const holders: Shape[] = [];
    const rivals = new Map<Bound, Shape>();
    for (const { bound: own, judge } of dialect.unitsEmbedding || dialect.extendsForeignTypes ? [] : members) {
      const holder = await hierarchy.holderOf(own);
      for (const { bound } of holder ? this.#namesakes.values() : []) {
        const other = isInLiteral(bound) ? undefined : await hierarchy.holderOf(bound);
        const mayMeet = holder && other && (dialect.linearizesBases || isAbstract(holder) || isAbstract(other));
        if (!mayMeet || !await judge.canOverride(bound)) continue;
        rivals.set(bound, other);
        if (holders.at(-1) !== holder) holders.push(holder);
      }
    }
    for (const subtype of await descendantsOf(this.#graph, this.#resolver, holders)) {
      for (const [bound, other] of rivals) if (await hierarchy.isSubtype(subtype, other)) this.#join([bound]);
    }
  }
}

function isAbstract({ unit, scope }: Shape): boolean {
  return unit.scopes[scope].isAbstract === 1;
}

function isInLiteral({ unit, binding }: Bound): boolean {
  return unit.scopes[binding.scope].kind === "object";
}

/** Whether a file of types declares what the file beside it defines. */
function isStubOf(...pair: Bound[]): boolean {
  const [first, second] = pair.map(({ unit }) => unit.path.replace(/\.(?:pyi?|d\.[cm]?ts|[cm]?js)$/, ""));
  if (first !== second || pair.filter(({ unit }) => /\.(?:pyi|d\.[cm]?ts)$/.test(unit.path)).length !== 1) return false;
  return new Set(pair.map(({ unit, binding }) => ownerNamesOf(unit, binding).join("/"))).size === 1;
}
