// Whether a member has its name from code outside the workspace, which would no longer find it under another.
import { escapeRegex } from "../../pattern/syntax/quote.ts";
import type { Place } from "../spelling.ts";
import type { Resolver } from "../resolver.ts";
import { keyOfShape } from "../unit.ts";
import type { Bound } from "../values.ts";
import type { Family } from "./family.ts";

const MAX_HEAD_CHARS = 600;

export interface OutsideTie {
  bound: Bound;
  /** The foreign types that it may be a member of. It is empty if the language needs none to be named. */
  types: string[];
  /** The code says so; there are signs of it; or nothing but those types speaks for it. */
  likelihood: "certain" | "likely" | "possible";
}

/** The likeliest tie of any member of the family. `isUsed` says whether the workspace itself surely uses one. */
export async function outsideTieOf(
  family: Family,
  { resolver, places, isUsed }: { resolver: Resolver; places: Place[]; isUsed: boolean },
): Promise<OutsideTie | undefined> {
  const { dialect, hierarchy } = resolver;
  const bounds = family.definitions.flat();
  const holders = new Set<string>();
  for (const bound of bounds) {
    const holder = await hierarchy.holderOf(bound);
    if (holder) holders.add(keyOfShape(holder));
  }
  let found: OutsideTie | undefined;
  for (const bound of bounds) {
    const { name, kind, private: isPrivate, static: isStatic } = bound.binding;
    const holder = isPrivate || isStatic ? undefined : await hierarchy.holderOf(bound);
    if (!holder) continue;
    const { shapes, foreignNames, isOpen } = await hierarchy.ancestryOf(holder);
    const types = [...foreignNames].filter((each) =>
      !dialect.library.markers?.test(each) && !dialect.naming.inertBases?.test(each)
    );
    const scope = holder.unit.scopes[holder.scope];
    const isRoot = ![...shapes.keys()].slice(1).some((key) => holders.has(key));
    if (isRoot && (saysOverride(bound) || (scope.kind === "impl" && scope.supertypes))) {
      return { bound, types, likelihood: "certain" };
    }
    const isImplicit = dialect.unitsEmbedding !== undefined && kind === "function" && /^\p{Lu}/u.test(name);
    const isKnown = dialect.naming.calledOutside?.test(name) === true;
    // A file that marks its other overrides would have marked this one.
    const isUnmarked = kind === "function" && bound.unit.symbols.text.includes("@Override");
    const hasForeignBase = !isUnmarked && (types.length > 0 || (isOpen && scope.kind === "class"));
    if (dialect.library.universal?.test(name) && !dialect.extendsForeignTypes) {
      found = { bound, types, likelihood: "likely" };
    } else if ((hasForeignBase || isImplicit) && found?.likelihood !== "likely") {
      const isLikely = isKnown || scope.kind === "object" || (!isUsed && kind === "function") ||
        await isForeignMemberToo(places, resolver, isImplicit ? undefined : types);
      if (isLikely || hasForeignBase) found = { bound, types, likelihood: isLikely ? "likely" : "possible" };
    }
  }
  return found;
}

function saysOverride({ unit, binding: { at, name } }: Bound): boolean {
  const { symbols } = unit;
  const definition = unit.definitionAt(at);
  if (definition?.names.at(-1) !== name) return false;
  const { from, to } = symbols.spanOf({ start: definition.start, end: definition.body ?? definition.end });
  const modifier = String.raw`\boverride\s+(?:\w+\s+)*${escapeRegex(name)}\b`;
  return new RegExp(String.raw`@(?:\w+\.)*[oO]verride\b|${modifier}|\)[\w\s]*\boverride\b`)
    .test(symbols.text.slice(from, Math.min(to, from + MAX_HEAD_CHARS)));
}

/** Whether the name is asked of one of those foreign types, as by `super`; with none, of any. */
async function isForeignMemberToo(
  places: Place[],
  resolver: Resolver,
  types: string[] | undefined,
): Promise<boolean> {
  for (const { unit, references } of places) {
    for (const [id, [op]] of references) {
      for (const meaning of op === "member" ? await resolver.meaningsOf(unit, id) : []) {
        const of = meaning.is === "foreign" ? meaning.of : undefined;
        if (of?.is === "foreign" && (types?.includes(of.name) ?? of.isInstance)) return true;
      }
    }
  }
  return false;
}
