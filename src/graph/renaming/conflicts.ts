// Refuses a new name that the language forbids, that is taken, or that would change what any name means.
import { badInput, type DowseError } from "../../util/errors.ts";
import { excerpt } from "../../util/strings.ts";
import { CodeGraph } from "../graph.ts";
import { isMember } from "../hierarchy.ts";
import type { Resolver } from "../resolver.ts";
import { subjectOfBinding } from "../subject.ts";
import type { Unit } from "../unit.ts";
import { type Bound, keyOfBound } from "../values.ts";
import type { Rewrite } from "./edits.ts";
import { type Changed, overlay } from "./overlay.ts";
import { findRenaming, type Renaming, type Site } from "./renaming.ts";
import { rivalOf } from "./rivals.ts";
import { boundsOf, spellingsOf } from "./spellings.ts";

const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u;
/** Of the languages that are not resolved, some allow these too. */
const ANY_IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}\p{M}_$]*[?!]?$/u;

export interface Proposal {
  to: string;
  /** The sites that change. */
  sites: Site[];
  rewrites: Map<string, Rewrite>;
  changed: Changed;
}

export function placeOf(unit: Unit, at: number): string {
  return `${excerpt(unit.path, 300)}:${unit.symbols.index.pointAt(Math.max(0, at)).line}`;
}

function refusal(to: string, why: string): DowseError {
  return badInput(`${excerpt(to)} ${why}, so nothing was written`, "to");
}

/** What can be told of the two names alone. `bound` is undefined if the language is not resolved. */
export function checkNames(old: string, to: string, bound: Bound | undefined, resolver: Resolver | undefined): void {
  if (to === old) throw refusal(to, "is its name already");
  const { naming } = resolver?.dialect ?? {};
  if (!(naming ? naming.form ?? IDENTIFIER : ANY_IDENTIFIER).test(to)) {
    throw refusal(to, "is no name in this language: give the new name alone, with no owner or path");
  }
  if (old.startsWith("#") !== to.startsWith("#")) {
    throw refusal(to, "and the old name must both start with #, or neither");
  }
  if (!bound || !naming) return;
  const { unit, binding } = bound;
  const role = isMember(unit, binding) ? "member" : binding.scope === 0 ? "global" : "local";
  if (naming.isFixed?.(old, role)) {
    const advice = old === resolver?.dialect.operators?.construct ? ": rename its class" : "";
    throw badInput(`${excerpt(old)} cannot be renamed, since the language gives it that name${advice}`, "symbol");
  }
  if (naming.isFixed?.(to, role)) throw refusal(to, "has a meaning of its own in this language");
  if (naming.reserved.test(to) && !(role === "member" && naming.membersMayBeReserved)) {
    throw refusal(to, "is a reserved word");
  }
}

export async function checkConflicts(graph: CodeGraph, renaming: Renaming, proposal: Proposal): Promise<void> {
  const { subject, resolver, family, reach } = renaming;
  const { to, sites } = proposal;
  if (!resolver || !family) {
    const { parent } = subject.definitions[0] ?? {};
    const other = subject.unit.symbols.definitions.find((each) => each.parent === parent && each.names.at(-1) === to);
    if (other) throw refusal(to, `is taken at ${excerpt(subject.unit.path, 300)}:${other.start.line}`);
    return;
  }
  const [[definition]] = family.definitions;
  const unreachable = sites.find((site) => resolver.dialect.naming.canName?.(to, definition, site) === false);
  if (unreachable) throw refusal(to, `would not be visible at ${placeOf(unreachable.unit, unreachable.at)}`);
  // What a local shadows or clashes with may be declared outside its scope.
  const local = reach.local && { ...reach.local, from: 0, to: Infinity };
  const spellings = await spellingsOf(graph, to, { ...reach, local });
  const rival = await rivalOf(graph, { resolver, family, sites, to, spellings });
  if (rival) throw refusal(to, `is taken at ${placeOf(rival.unit, rival.binding.at)}`);
  // An alias may have the new name already.
  const aliased = new Set<string>();
  for (const place of spellings.places.filter(({ bindings }) => bindings.every(({ kind }) => kind === "import"))) {
    const findings = await renaming.judge.findingsAt(place);
    if (findings !== "mention" && findings.some(({ doubt }) => !doubt)) aliased.add(keyAfter(place, proposal));
  }
  await checkMeanings(graph, renaming, proposal, aliased);
}

function keyAfter({ unit: { path }, at }: Pick<Site, "unit" | "at">, { rewrites, changed }: Proposal): string {
  const rewrite = rewrites.get(path);
  return `${changed.get(path)?.path ?? path}:${rewrite?.renamed.get(at) ?? rewrite?.offsetAfter(at) ?? at}`;
}

/** Finds the sites of the new name in the changed files. They must be the very ones that were changed. */
async function checkMeanings(
  before: CodeGraph,
  { family }: Renaming,
  proposal: Proposal,
  aliased: Set<string>,
): Promise<void> {
  const { to, sites, changed, rewrites } = proposal;
  const graph = new CodeGraph(overlay(before.project.sources, changed), before.deadline);
  const definitions: Bound[][] = [];
  for (const bounds of family?.definitions ?? []) {
    const found: Bound[] = [];
    for (const { unit: { path }, binding } of bounds.filter(({ unit }) => rewrites.has(unit.path))) {
      const [unit] = await graph.project.units([changed.get(path)?.path ?? path], [to]);
      const at = rewrites.get(path)?.renamed.get(binding.at);
      const same = unit?.bindingsNamed(to).find((each) => each.at === at && each.kind === binding.kind);
      if (unit && same) found.push({ unit, binding: same });
    }
    if (found.length > 0) definitions.push(found);
    else if (definitions.length === 0 && !graph.deadline.reason) {
      throw refusal(
        to,
        `would not be read as the same kind of name at ${placeOf(bounds[0].unit, bounds[0].binding.at)}`,
      );
    }
  }
  if (await graph.hasStopped()) return;
  const [bounds, ...others] = definitions;
  const subject = await subjectOfBinding(graph, bounds[0].unit, bounds[0].binding);
  const after = await findRenaming(graph, { ...subject, targets: [{ name: to, bounds }] }, {
    isChosen: () => false,
    others,
  });
  if (await graph.hasStopped()) return;
  const expected = new Set(sites.map((site) => keyAfter(site, proposal)));
  const keyOf = ({ unit, at }: Site): string => `${unit.path}:${at}`;
  const captured = after.sites.find((site) => !site.doubt && !expected.has(keyOf(site)) && !aliased.has(keyOf(site)));
  if (captured) {
    const place = placeOf(captured.unit, captured.at);
    throw refusal(to, captured.bindings.length > 0 ? `is taken at ${place}` : `would shadow what it means at ${place}`);
  }
  const kept = new Set(after.sites.map(keyOf));
  const lost = sites.find((site) => !site.doubt && !kept.has(keyAfter(site, proposal)));
  if (lost) throw refusal(to, `would be shadowed at ${placeOf(lost.unit, lost.at)}, and mean something else`);
  const rival = boundsOf(after.spellings).find((bound) =>
    !expected.has(keyOfBound(bound)) && after.judge.isRival(bound)
  );
  if (rival) throw refusal(to, `is taken at ${placeOf(rival.unit, rival.binding.at)}`);
}
