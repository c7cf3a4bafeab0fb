// Judges one place that spells a name, by whatever facts its file has there.
import type { Definition } from "../symbols/definition.ts";
import { overlaps } from "../syntax/facts.ts";
import type { Reference, Usage } from "../syntax/relations.ts";
import { takes } from "./overloads.ts";
import type { Resolver } from "./resolver.ts";
import type { Place } from "./spelling.ts";
import type { Subject, Target } from "./subject.ts";
import type { Verdict } from "./doubt.ts";
import type { Judge } from "./verdict.ts";

export interface Sought {
  subject: Subject;
  target: Target;
  /** Undefined if the target has no binding to compare with. */
  judge: Judge | undefined;
}

export interface Judged {
  verdict: Verdict;
  kind: Usage;
  reference?: Reference;
}

/** A `mention` is in a comment or a string. */
export async function judgePlace(
  place: Place,
  sought: Sought,
  resolver: Resolver | undefined,
): Promise<Judged | "mention"> {
  const { unit, name, at, references, bindings } = place;
  const { regions, unparsed } = unit.symbols.facts;
  const span = { from: at, to: at + name.length };
  const isUnparsed = overlaps(unparsed, span);
  const hasNoFact = references.length + bindings.length === 0;
  if (regions && hasNoFact && (overlaps(regions.comments, span) || (!isUnparsed && overlaps(regions.strings, span)))) {
    return "mention";
  }
  const kind = regions && overlaps(regions.calls, span) ? "call" : "other";
  const { judge, target, subject } = sought;
  if (!judge && resolver && !isUnparsed && !hasNoFact) return unlessResolved(place, subject, resolver);
  if (!judge || !unit.hasRelations) {
    return { verdict: isUnparsed ? "unparsed" : byNameAlone(place, subject, kind), kind };
  }
  if (isUnparsed || hasNoFact) {
    const verdict = !isUnparsed && isInModuleName(place) ? "ruled out" : await judge.ofToken(unit, name, at);
    return { verdict: isUnparsed && verdict !== "ruled out" ? "unparsed" : verdict, kind };
  }
  const all = await judgeFacts(place, target, judge);
  const sure = all.find(({ verdict }) => verdict === "sure" || verdict === "linked");
  const unsure = all.find(({ verdict }) => verdict !== "ruled out");
  return sure ?? (unsure && !isInModuleName(place) ? unsure : { verdict: "ruled out", kind });
}

/** One place may be several references and bindings at once, as `{ name }` is in JavaScript. */
async function judgeFacts({ unit, references, bindings }: Place, target: Target, judge: Judge): Promise<Judged[]> {
  const all: Judged[] = [];
  for (const [id, reference] of references) {
    const call = unit.terms[reference[6]];
    const { constructors } = target;
    const isPassedOver = constructors &&
      (reference[5] !== "call" ||
        (constructors.length > 0 && (call[0] === "call" || call[0] === "new") &&
          !constructors.some((each) => takes(each, call))));
    all.push({
      verdict: isPassedOver ? "ruled out" : await judge.ofReference(unit, id),
      kind: reference[5],
      reference,
    });
  }
  for (const binding of target.constructors ? [] : bindings) {
    const verdict = await judge.ofDeclaration({ unit, binding });
    all.push(
      verdict === "subtype"
        ? { verdict: "sure", kind: verdict }
        : { verdict, kind: binding.kind === "import" ? "import" : "other" },
    );
  }
  return all;
}

function isInModuleName({ unit, at }: Place): boolean {
  return unit.terms.some((term) => term[0] === "module" && term[2] <= at && at < term[3]);
}

/** For a definition that binds nothing, as one that a macro makes. Whatever leads to a binding is something else. */
async function unlessResolved({ unit, references }: Place, subject: Subject, resolver: Resolver): Promise<Judged> {
  const [[id, reference] = []] = references;
  if (id === undefined || !reference) return { verdict: "ruled out", kind: "other" };
  const isMember = subject.symbol.kind !== "function" || subject.definitions.some(({ receiver }) => receiver);
  const isOther = (await resolver.meaningsOf(unit, id)).every(({ is }) => is === "found") ||
    (reference[0] !== "name" && !isMember);
  return { verdict: isOther ? "ruled out" : "by name only", kind: reference[5], reference };
}

/** With no relations, only the file itself can show what a name means. */
function byNameAlone({ unit, name, at }: Place, subject: Subject, kind: Usage): Verdict {
  const { symbols } = unit;
  const isMethod = subject.symbol.kind === "method";
  if (overlaps(symbols.ownNames, { from: at, to: at + 1 })) return isMethod ? "by name only" : "ruled out";
  const before = symbols.text.slice(Math.max(0, at - 12), at);
  const isOwnCall = kind === "call" &&
    (/(?:\b(?:self|this)(?:\.|->|:))$/.test(before) || !/(?:[.:]|->)\s*$/.test(before));
  const defined = isOwnCall
    ? symbols.definitions.filter(({ names, kind }) => names.at(-1) === name && kind !== "test")
    : [];
  const holds = ({ parent }: Definition): boolean =>
    !parent || (symbols.spanOf(parent).from <= at && at < symbols.spanOf(parent).to);
  const [only, ...others] = defined.filter(holds);
  if (!only || others.length > 0) return "by name only";
  if (unit.path === subject.unit.path && subject.definitions.some(({ start }) => start.line === only.start.line)) {
    return "sure";
  }
  return only.kind === "function" && unit.path === subject.unit.path ? "ruled out" : "by name only";
}
