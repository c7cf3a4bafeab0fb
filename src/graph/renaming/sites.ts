// Decides of each place that spells a name whether it changes, and how.
import { overlaps } from "../../syntax/facts.ts";
import { ANY_SPACE } from "../../syntax/relations.ts";
import type { Doubt } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import { judgePlace } from "../places.ts";
import type { Resolver } from "../resolver.ts";
import type { Place } from "../spelling.ts";
import { offsetOfName, type Subject } from "../subject.ts";
import { type Bound, boundsAmong } from "../values.ts";
import { Judge } from "../verdict.ts";
import type { Family } from "./family.ts";

/**
 * A shorthand such as `{ a }` is a key and a value at once. An import that keeps its name changes by an `alias`. Any
 * other place has one side.
 */
export type Side = "key" | "value" | "alias" | "whole";

export interface Finding {
  side: Side;
  /** Undefined if it is sure. */
  doubt: Doubt | undefined;
  /** The facts of that side. */
  facts: Place;
}

export class SiteJudge {
  readonly #subject: Subject;
  readonly #resolver: Resolver | undefined;
  readonly #family: Family | undefined;
  readonly #judges: (Judge | undefined)[];
  readonly #hasRival: boolean;
  readonly #hasMembers: boolean;

  /** With no family, the subject's language is not resolved. */
  constructor(subject: Subject, namesakes: Bound[], resolved?: { resolver: Resolver; family: Family }) {
    this.#subject = subject;
    this.#resolver = resolved?.resolver;
    this.#family = resolved?.family;
    const definitions = resolved?.family.definitions ?? [];
    const members = definitions.filter((bounds) => bounds.some(({ unit, binding }) => isMember(unit, binding)));
    // Members are judged as one, so that a use of either of two is sure. What fits a type is known of each alone.
    const groups = [
      ...definitions.filter((bounds) => !members.includes(bounds)),
      ...members.length > 0 ? [members.flat()] : [],
      ...resolved?.resolver.dialect.isStructural
        ? members.slice(1).filter(([{ unit, binding }]) => unit.scopes[binding.scope].kind !== "object")
        : [],
    ];
    this.#judges = resolved && groups.length > 0
      ? groups.map((bounds) => new Judge(resolved.resolver, bounds))
      : [undefined];
    this.#hasRival = namesakes.some((bound) => this.isRival(bound));
    this.#hasMembers = members.length > 0;
  }

  /** Whether another file defines the name for the linker too. */
  isRival(bound: Bound): boolean {
    return this.#judges[0]?.isRival(bound) ?? false;
  }

  /** It is empty if the place means something else. */
  async findingsAt(place: Place): Promise<Finding[] | "mention"> {
    const findings: Finding[] = [];
    for (const [side, facts] of this.#sidesOf(place)) {
      let doubt = await this.#doubtOf(facts, side);
      if (doubt === "ruled out" && this.#isRebound(place)) {
        return [{ side: sideOfImport(place), doubt: undefined, facts }];
      }
      if (doubt === "ruled out" || doubt === "mention") doubt = this.#doubtByConvention(facts) ?? doubt;
      if (doubt === "mention") return doubt;
      if (doubt !== "ruled out") findings.push({ side, doubt, facts });
    }
    return findings;
  }

  /** Whether the place imports a name that the definition binds in the same scope. */
  #isRebound({ unit, name, bindings }: Place): boolean {
    return this.#resolver?.dialect.naming.rebindsImports === true &&
      bindings.some(({ kind, scope }) =>
        kind === "import" &&
        unit.bindingsNamed(name).some((binding) => binding.scope === scope && this.#family?.has({ unit, binding }))
      );
  }

  #doubtByConvention(place: Place): Doubt | undefined {
    const { unit, name, at } = place;
    const [definition] = this.#family?.definitions[0] ?? [];
    const isComment = overlaps(unit.symbols.facts.regions?.comments ?? [], { from: at, to: at + name.length });
    return definition && !isComment ? this.#resolver?.dialect.naming.doubtByConvention?.(definition, place) : undefined;
  }

  #sidesOf(place: Place): [Side, Place][] {
    const { unit, at, references, bindings } = place;
    if (!unit.isShorthand(at)) return [["whole", place]];
    return (["key", "value"] as const).map((side) => [side, {
      ...place,
      references: references.filter(([, [op]]) => (op !== "name") === (side === "key")),
      bindings: bindings.filter((each) => (isMember(unit, each) || each.exportOnly === 1) === (side === "key")),
    }]);
  }

  async #doubtOf(place: Place, side: Side): Promise<Doubt | "ruled out" | "mention" | undefined> {
    const { unit, at, references, bindings } = place;
    const subject = this.#subject;
    const bounds = bindings.map((binding) => ({ unit, binding }));
    const isOwn = side === "whole" && unit.path === subject.unit.path && subject.offsets.includes(at);
    if (isOwn || this.#reopensNamespace(place)) return undefined;
    if (bounds.some((bound) => this.#family?.has(bound) && this.#isDeclaredBy(bound, side))) return undefined;
    // The key of `({ a } = b)` has no facts.
    if (side !== "whole" && references.length + bindings.length === 0) {
      return side === "key" && this.#hasMembers ? "unknown receiver" : "ruled out";
    }
    let doubt: Doubt | undefined = bounds.some((bound) => this.#family?.mayHave(bound)) ? "same shape" : undefined;
    const resolver = unit.hasRelations ? this.#resolver : undefined;
    for (const judge of this.#judges) {
      const judged = await judgePlace(place, { subject, target: subject.targets[0], judge }, resolver);
      if (judged === "mention") return this.#isReflected(place) ? this.#doubtOfReflected(place) : judged;
      const { verdict } = judged;
      if (verdict === "linked" && this.#hasRival && unit.path !== subject.unit.path) return "several definitions";
      if (verdict === "sure" || verdict === "linked") return await this.#isShared(place) ? "overload" : undefined;
      if (verdict !== "ruled out") doubt ??= verdict;
    }
    return doubt ?? "ruled out";
  }

  /** The blocks of a namespace that is not resolved are known as one by their name path. */
  #reopensNamespace({ unit, at }: Place): boolean {
    const { symbol } = this.#subject;
    const definition = !this.#family && /^(?:module|namespace)$/.test(symbol.kind) && unit.definitionAt(at);
    if (!definition || offsetOfName(unit, definition) !== at) return false;
    const { kind, name } = unit.symbols.describe(definition);
    return kind === symbol.kind && name === symbol.name;
  }

  /** Both sides of a shorthand have one offset, by which the family knows its bindings. */
  #isDeclaredBy({ unit, binding }: Bound, side: Side): boolean {
    return side === "whole" ||
      (this.#family?.definitions ?? []).some((bounds) =>
        bounds.some((each) =>
          each.binding.at === binding.at && each.unit.path === unit.path && each.binding.kind === binding.kind &&
          isMember(each.unit, each.binding) === isMember(unit, binding)
        )
      );
  }

  /** Whether a name also leads to a definition that keeps it, as an import of several overloads does. */
  async #isShared({ unit, references }: Place): Promise<boolean> {
    const [resolver, family] = [this.#resolver, this.#family];
    if (!resolver || !family) return false;
    const isOurs = (bound: Bound): boolean =>
      family.has(bound) || resolver.dialect.links?.(bound, family.definitions[0][0]) !== undefined;
    for (const [id, [op, name, , , , usage]] of references) {
      const bounds = op === "name" || usage === "import" ? boundsAmong(await resolver.meaningsOf(unit, id)) : [];
      const named = bounds.filter(({ binding }) => binding.name === name && binding.at >= 0);
      if (new Set(named.map(isOurs)).size > 1) return true;
    }
    return false;
  }

  /** A string in the body of a class, as in Python's `__slots__`, names a member of that class. */
  async #doubtOfReflected({ unit, name, at }: Place): Promise<"in a string" | "mention" | undefined> {
    const scope = unit.scopeAt(at);
    if (unit.scopes[scope].kind !== "class" || !this.#resolver) return "in a string";
    const own = boundsAmong(
      await this.#resolver.members.in({ is: "instance", unit, scope }, { name, spaces: ANY_SPACE }),
    );
    return own.length === 0 ? "in a string" : own.some((bound) => this.#family?.has(bound)) ? undefined : "mention";
  }

  /** Whether it is a whole string that reflection takes for a name. */
  #isReflected({ unit: { symbols: { text, facts } }, name, at }: Place): boolean {
    const { reflects } = this.#resolver?.dialect.naming ?? {};
    const end = at + name.length;
    if (!reflects || this.#family?.definitions[0][0].binding.kind === "parameter") return false;
    if (!/["'`]/.test(text[end] ?? "") || !/["'`.]/.test(text[at - 1])) return false;
    return overlaps(facts.regions?.strings ?? [], { from: at, to: end }) &&
      reflects.test(`${text.slice(Math.max(0, at - 300), at)}\0${text.slice(end, end + 8)}`);
  }
}

function sideOfImport({ unit, at }: Place): Side {
  return /\bas\s+$/.test(unit.symbols.text.slice(Math.max(0, at - 40), at)) ? "whole" : "alias";
}
