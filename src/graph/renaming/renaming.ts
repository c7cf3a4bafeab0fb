// Works out what a rename changes, without writing anything.
//
// spellings.ts finds each place that spells the name. family.ts gathers the definitions that must share it, sites.ts
// judges each place, and outside.ts asks whether foreign code knows the name. implied.ts finds the uses that do not
// spell it. edits.ts makes the new texts, and
// conflicts.ts resolves them again (overlay.ts) to prove that every name still means what it did; rivals.ts finds the
// clashes that this cannot show.
import type { TextFile } from "../../redact/text_file.ts";
import type { Doubt } from "../doubt.ts";
import type { CodeGraph } from "../graph.ts";
import { isMember } from "../hierarchy.ts";
import type { Place } from "../spelling.ts";
import type { Resolver } from "../resolver.ts";
import { type Subject, subjectOfBinding } from "../subject.ts";
import type { Bound } from "../values.ts";
import { Family } from "./family.ts";
import { type Side, SiteJudge } from "./sites.ts";
import { boundsOf, type Reach, type Spellings, spellingsOf } from "./spellings.ts";

/** One side of a place that means the definition, or may. */
export interface Site extends Place {
  file: TextFile;
  side: Side;
  /** Undefined if it is sure. */
  doubt: Doubt | undefined;
}

export interface Renaming {
  subject: Subject;
  reach: Reach;
  /** Both are undefined if the language, or this kind of definition, is not resolved. */
  resolver: Resolver | undefined;
  family: Family | undefined;
  judge: SiteJudge;
  spellings: Spellings;
  /** In path order. */
  sites: Site[];
  /** The places in comments and strings. */
  mentions: (Place & { file: TextFile })[];
}

/**
 * `isChosen` says whether an unsure site is to change. If it declares a member, so do the uses of that. `others` are
 * further definitions that are known to change with the subject.
 */
export async function findRenaming(
  graph: CodeGraph,
  subject: Subject,
  { isChosen, others = [] }: { isChosen(site: Site): boolean; others?: Bound[][] },
): Promise<Renaming> {
  const [{ name, bounds }] = subject.targets;
  const resolver = bounds.length > 0 ? await graph.resolverOf(subject.unit) : undefined;
  const alike = resolver?.dialect.naming.namedAlike?.(bounds[0]).map((bound) => [bound]) ?? [];
  const reach = alike.length > 0 ? { language: subject.unit.language } : reachOf(subject, resolver);
  const spellings = await spellingsOf(graph, name, reach);
  const namesakes = boundsOf(spellings);
  const family = resolver && new Family(graph, resolver, reach.local ? [] : namesakes);
  let added = [bounds, ...others, ...alike, ...resolver ? await parametersLike(graph, bounds[0], resolver) : []];
  while (true) {
    await family?.add(added);
    const judge = new SiteJudge(subject, namesakes, resolver && family && { resolver, family });
    const renaming: Renaming = { subject, reach, resolver, family, judge, spellings, sites: [], mentions: [] };
    for (const place of spellings.places) {
      if (await graph.hasStopped()) return renaming;
      const findings = await judge.findingsAt(place);
      if (findings === "mention") renaming.mentions.push(place);
      else renaming.sites.push(...findings.map(({ facts, ...rest }) => ({ ...facts, ...rest, file: place.file })));
    }
    added = renaming.sites.filter((site) => !site.doubt || isChosen(site)).flatMap((site) => declaredAt(site, family))
      .filter((bound) => family?.has(bound) === false).map((bound) => [bound]);
    if (added.length === 0) return renaming;
  }
}

/** A type that Go embeds gives its name to a field, which so joins the family too. */
function declaredAt({ unit, bindings }: Site, family: Family | undefined): Bound[] {
  const bounds = bindings.some(({ kind }) => kind === "import") ? [] : bindings.map((binding) => ({ unit, binding }));
  return bounds.filter((bound) => isMember(unit, bound.binding) || family?.mayHave(bound));
}

function reachOf({ unit: { language }, targets: [{ bounds }] }: Subject, resolver: Resolver | undefined): Reach {
  const isLocal = ({ unit, binding: { kind, scope, owner, declaration } }: Bound): boolean =>
    kind === "parameter"
      ? !resolver?.dialect.naming.namesArguments
      : /^(?:function|block)$/.test(unit.scopes[scope].kind) && owner === undefined && kind !== "macro" &&
        !(declaration && resolver?.dialect.links);
  if (bounds.length === 0 || !bounds.every(isLocal) || resolver?.dialect.globalReach?.(bounds[0])) return { language };
  const [{ unit, binding }] = bounds;
  const { from, to } = unit.scopes[binding.scope];
  return { language, local: { path: unit.path, from, to } };
}

/** Where a call can name its arguments, the overloads and overrides of a function must name them alike. */
async function parametersLike(graph: CodeGraph, { unit, binding }: Bound, resolver: Resolver): Promise<Bound[][]> {
  const { dialect } = resolver;
  const holder = binding.kind === "parameter" && dialect.naming.namesArguments && unit.bindingOfScope(binding.scope);
  if (!holder) return [];
  const [{ bounds }] = (await subjectOfBinding(graph, unit, holder)).targets;
  const mayOverride = isMember(unit, holder) && !dialect.naming.isFixed?.(holder.name, "member");
  const namesakes = mayOverride ? boundsOf(await spellingsOf(graph, holder.name, { language: unit.language })) : [];
  const family = new Family(graph, resolver, namesakes);
  await family.add([bounds]);
  return family.definitions.flat().map(({ unit, binding: each }) => {
    const own = unit.bindingsNamed(binding.name).filter(({ scope }) => unit.scopes[scope] === unit.scopeOf(each));
    return own.some(({ kind }) => kind === "parameter") ? own.map((binding) => ({ unit, binding })) : [];
  });
}
