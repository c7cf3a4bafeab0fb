// A file as `symbol`: how much each of its top-level definitions is used, and who imports it.
import type { CodeGraph } from "../../graph/graph.ts";
import { findImporters } from "../../graph/importers.ts";
import { type Subject, subjectOf } from "../../graph/subject.ts";
import type { Unit } from "../../graph/unit.ts";
import type { Use } from "../../graph/use.ts";
import type { UseFinder } from "../../graph/uses.ts";
import { isInTest } from "../../symbols/lookup.ts";
import { notice } from "../../toolkit/notices.ts";
import type { Notice } from "../../toolkit/types.ts";
import { groupedBy } from "../../util/groups.ts";
import { comparePaths, excerpt } from "../../util/strings.ts";
import { mentionsNotice, type Usage } from "./text.ts";

const MAX_DEFINITIONS = 300;
/** Of the unused definitions whose names are mentioned elsewhere. */
const MAX_HINTS = 3;

export interface FileUsage {
  /** Unused definitions come first, and then those that only the file itself uses. */
  usages: Usage[];
  /** One for each file, in path order. */
  importers: Use[];
  notices: Notice[];
}

export async function usageOfFile(
  unit: Unit,
  { graph, finder, paths }: { graph: CodeGraph; finder: UseFinder; paths: string[] },
): Promise<FileUsage> {
  const { path, symbols } = unit;
  const tops = symbols.definitions.filter((each) =>
    (!each.parent || (each.parent.kind === "module" && !each.parent.parent)) && each.kind !== "impl" &&
    !isInTest(each) && !symbols.hasHiddenName(each)
  );
  const groups = [...groupedBy(tops, (each) => symbols.nameOf(each)).values()];
  const subjects: Subject[] = [];
  for (const group of groups.slice(0, MAX_DEFINITIONS)) subjects.push(await subjectOf(graph, unit, group));
  // Importers are the quicker to find, so a search that runs out of time still has them.
  const imports = (await findImporters(graph, unit, paths)).filter((use) => finder.admits(use));
  const findings = await finder.find(subjects);

  const usages = findings.map(({ uses }, at): Usage => {
    const others = uses.filter((use) => use.path !== path);
    const unsure = others.filter(({ doubt }) => doubt).length;
    return { symbol: subjects[at].symbol, own: uses.length - others.length, others: others.length, unsure };
  }).sort((a, b) => rankOf(a) - rankOf(b));
  const named = findings.flatMap(({ uses }) => uses.filter((use) => use.kind === "import" && use.path !== path));
  const importers = [...groupedBy([...imports, ...named], (use) => use.path).values()]
    .map((uses) => uses.find(({ doubt }) => !doubt) ?? uses[0]).sort((a, b) => comparePaths(a.path, b.path));
  const notices = findings.flatMap(({ uses, mentions }, at) =>
    uses.length > 0
      ? []
      : mentionsNotice(new Map([...mentions].filter(([other]) => other !== path)), excerpt(subjects[at].symbol.name))
  ).slice(0, MAX_HINTS);
  if (groups.length > subjects.length) {
    notices.unshift(
      notice("limit_reached", `only the first ${subjects.length} definitions of ${excerpt(path, 300)} were counted`),
    );
  }
  return { usages, importers, notices };
}

function rankOf({ own, others }: Usage): number {
  return others > 0 ? 2 : Math.sign(own);
}
