// Finds the files that may define a name: those that contain it as a word, the likeliest first.
import { AS_TEXT } from "../../scan/plan.ts";
import { NO_BOUNDS } from "../../search/job.ts";
import type { HintWording } from "../../search/search.ts";
import { guessDefinitionMatch } from "../../symbols/guess.ts";
import { ownPartOf } from "../../symbols/lookup.ts";
import { isTestPath } from "../../symbols/test_files.ts";
import { coverageNotices, hintNotice } from "../notices.ts";
import { planWalk } from "../scope.ts";
import type { Notice } from "../types.ts";
import type { SymbolFiles } from "./symbol_files.ts";

const QUOTA = { ...NO_BOUNDS, hitsPerFile: 100, countPerFile: 100 };

const HINT_WORDING: HintWording = {
  regex: "as a regex",
  fixed: "as plain text",
  ignoreCase: "in another case",
  partOfWord: "inside a longer word",
  multiline: "across lines",
  hidden: "grep's hidden",
  ignored: "grep's no_ignore",
  follow: undefined,
  encoding: undefined,
  named: "name one in path",
};

export interface CandidateFiles {
  /** `likelihood` is 2 if a line looks like the definition, and 0 if all look like uses. */
  files: { path: string; likelihood: number }[];
  /** What the search could not reach. */
  notices: Notice[];
  hasRedactedFiles: boolean;
  /** Returns hints for the case that none of the files defines the name. */
  hints(): Promise<Notice[]>;
}

export async function findCandidateFiles(name: string, paths: string[], within: SymbolFiles): Promise<CandidateFiles> {
  const { context, encoding } = within;
  // A name's spaces and punctuation may differ in the file, so only its longest word is searched for.
  const own = ownPartOf(name);
  const [word] = (own.match(/[\p{L}\p{M}\p{Nd}\p{Pc}]+/gu) ?? []).toSorted((a, b) => b.length - a.length);
  const pattern = { patterns: [word ?? own], fixed: true, word: word !== undefined };
  const walk = await planWalk({ path: paths }, {}, context);
  const plan = { walk, scan: { ...AS_TEXT, pattern, encoding, before: 0, after: 0 }, hints: true };
  const search = context.newSearch();
  const likelihoods = new Map<string, number>();
  for await (const reports of search.run(plan, () => QUOTA)) {
    for (const report of reports) {
      if (report.kind !== "searched" || report.count === 0) continue;
      const known = likelihoods.get(report.path) ?? 0;
      likelihoods.set(report.path, report.hits.reduce((best, hit) => Math.max(best, guessDefinitionMatch(hit)), known));
    }
  }
  const files = Array.from(likelihoods, ([path, likelihood]) => ({ path, likelihood, isTest: isTestPath(path) }))
    .sort((a, b) => b.likelihood - a.likelihood || Number(a.isTest) - Number(b.isTest));
  // The caller says whether redaction hid the definition, once it has parsed these files.
  const notices = coverageNotices(search.coverage, "a definition in a file it did not reach is not here", true);
  const hints = async (): Promise<Notice[]> =>
    (await search.hints(plan, { wording: HINT_WORDING, keptNone: true })).map(hintNotice);
  return { files, notices, hasRedactedFiles: search.coverage.hasRedactedFiles, hints };
}
