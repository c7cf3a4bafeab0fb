// Finds the files that may define a name: those that contain it as a word, the likeliest first.
import { AS_TEXT } from "../../scan/plan.ts";
import { NO_BOUNDS } from "../../search/job.ts";
import type { HintWording } from "../../search/search.ts";
import { guessDefinitionMatch } from "../../symbols/guess.ts";
import { isInFile, ownPartOf, readingsOf } from "../../symbols/names.ts";
import { isTestPath } from "../../symbols/test_files.ts";
import { mayHaveLanguage } from "../../syntax/languages/registry.ts";
import { DowseError } from "../../util/errors.ts";
import type { Context } from "../context.ts";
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
  const named = await filesNamedIn(name, paths, context);
  const files = named.map((path) => ({ path, likelihood: 2 }));
  if (files.length > 0) return { files, notices: [], hasRedactedFiles: false, hints: () => Promise.resolve([]) };
  return searchCandidateFiles(name, paths, { context, encoding });
}

/** The files that a name such as `src/a.ts:42` says its definition is in: at that path, or else at one that ends so. */
export async function filesNamedIn(name: string, paths: string[], context: Context): Promise<string[]> {
  const [{ file, line }] = readingsOf(name);
  if (file === undefined) return [];
  let missing: unknown;
  try {
    return [(await context.files.locate(file, "symbol")).shown];
  } catch (error) {
    if (!(error instanceof DowseError) || error.code !== "ENOENT") throw error;
    missing = error;
  }
  const found: string[] = [];
  for await (const reports of context.newSearch().run({ walk: await planWalk({ path: paths }, {}, context) })) {
    for (const report of reports) if (report.kind === "listed" && isInFile(report.path, file)) found.push(report.path);
  }
  if (found.length === 0 && (line !== undefined || mayHaveLanguage(file) && /\.\w+$/.test(file))) throw missing;
  return found;
}

async function searchCandidateFiles(
  name: string,
  paths: string[],
  { context, encoding }: Pick<SymbolFiles, "context" | "encoding">,
): Promise<CandidateFiles> {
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
