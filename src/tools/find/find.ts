// `find` in three steps: gather evidence from the names and lines of all files, rank the files, and show the best few.
import { splitPath } from "../../fs/path.ts";
import { NameMatcher } from "../../rank/file_names.ts";
import { passagesIn, type Scoring } from "../../rank/passages.ts";
import { parseQuery, type Query } from "../../rank/query.ts";
import { type CorpusStats, type FileEvidence, rankFiles } from "../../rank/relevance.ts";
import { patternsOf, TermCounter } from "../../rank/term_counter.ts";
import { type FileHead, TextFile } from "../../redact/text_file.ts";
import { AS_TEXT } from "../../scan/plan.ts";
import type { Coverage } from "../../search/coverage.ts";
import { NO_BOUNDS } from "../../search/job.ts";
import type { Context } from "../../toolkit/context.ts";
import { Annotator } from "../../toolkit/matches/annotator.ts";
import { ItemErrors } from "../../toolkit/named_paths.ts";
import { coverageNotices, hintNotice, notice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { planWalk } from "../../toolkit/scope.ts";
import { type BoundWording, limitOf, PageWindow } from "../../toolkit/window.ts";
import { badInput } from "../../util/errors.ts";
import { excerpt, NameList } from "../../util/strings.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import { checkAbsence, hintsOfFileName } from "./absence.ts";
import { type Ranked, shownFiles } from "./text.ts";
import type { FindAnswer, FindRequest } from "./types.ts";

const DEFAULT_LIMIT = 8;
const MAX_QUERY_LENGTH = 500;
/** How many files are held at once, to be parsed side by side. */
const GROUP_FILES = 16;
const FILE_NAME = /^(?:\S*\/)?([\p{L}\p{N}_.-]+\.\w+)$/u;
/** How many passages the first files get. The rest get one. */
const PASSAGES = [3, 2, 2];

const WORDING: BoundWording = {
  unit: ["file", "files"],
  cut: ({ more }) => ({ extent: `${more} more of the best files` }),
};

type Gathered = { files: FileEvidence[]; stats: CorpusStats; coverage: Coverage };

export async function find(request: FindRequest, context: Context): Promise<FindAnswer> {
  const { settings } = context;
  if (request.query.length > MAX_QUERY_LENGTH) {
    throw badInput(`query is over ${MAX_QUERY_LENGTH} characters long`, "query");
  }
  const query = parseQuery(request.query);
  if (query.terms.length === 0) throw badInput("query has no word: say what to find, or grep for punctuation", "query");
  // A name that starts with a dot asks for a hidden file.
  const scope = { hidden: query.isName && query.text.startsWith("."), ...request };
  const walk = await planWalk(scope, { globs: { glob: request.glob } }, context);
  const { files, stats, coverage } = await gather(query, walk, context);
  const ranking = rankFiles(files, query, stats);
  const isFileName = (ranking.files[0]?.similarity ?? 0) > 0;
  const absence = await checkAbsence(isFileName ? [] : uncountedWords(query, ranking.fileCounts), walk, context);

  const ranked = ranking.files.length > 0 ? ranking.files : absence.paths.map((path) => ({ path, counts: [] }));
  const best = ranked.slice(0, limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults).value);
  const annotator = new Annotator({ symbols: true, anchors: false }, context);
  const scoring = { counter: new TermCounter(query.terms), weights: ranking.weights };
  const read: Ranked[] = [];
  while (read.length < best.length) {
    const group = new Map<string, TextFile | FileHead | undefined>();
    for (const { path, counts } of best.slice(read.length, read.length + GROUP_FILES)) {
      group.set(path, counts && await open(path, context));
    }
    await annotator.symbolLoader.parseAhead(
      [...group.values()].flatMap((file) => file instanceof TextFile ? { file } : []),
    );
    for (const [path, file] of group) {
      read.push(await withPassages({ path, file }, PASSAGES[read.length] ?? 1, { scoring, annotator }, context));
    }
  }

  const { shown, notices } = shownFiles(read, query, settings.maxBytes);
  notices.push(...coverageNotices(coverage, "these are the best of the files it reached", best.length > 0));
  if (best.length > 0 && absence.words.length > 0) {
    notices.push(hintNotice(`no file has ${NameList.of(absence.words)}`));
  }
  const name = request.glob === undefined ? FILE_NAME.exec(query.text)?.[1] : undefined;
  if (name && !files.some(({ path }) => splitPath(path)[1] === name)) {
    notices.push(...await hintsOfFileName(name, walk, context));
  }
  notices.push(...absence.hints, ...annotator.unparsedNotices());
  if (query.unusedFrom) {
    notices.push(notice("limit_reached", `too many words: none from ${query.unusedFrom} on was used`));
  }
  if (stats.total === 0 && !coverage.stopped) notices.push(hintNotice("no file is in scope"));
  const { reason } = context.deadline;
  if (reason && !coverage.stopped) notices.push(notice(reason, "stopped before the answer was complete"));
  const window = new PageWindow(WORDING, { hasPages: false });
  window.admit(shown.length);
  return window.answer({
    budget: settings,
    layOut(maxBytes) {
      const page = new Page(maxBytes);
      return { page, notices, fields: { files: shown.filter(({ rows }) => page.add(rows)).map(({ file }) => file) } };
    },
    noMatchText: `no file has any word of ${excerpt(query.text)}, leaving aside hidden and ignored ones`,
  });
}

/** The search reports only files that hold a term, so a second walk lists all names. The two run at the same time. */
async function gather(query: Query, walk: WalkPlan, context: Context): Promise<Gathered> {
  const names = new NameMatcher(query);
  const files = new Map<string, FileEvidence>();
  const sourcesByFolder = new Map<string, number>();
  const stats: CorpusStats = { total: 0, sourcesByFolder };
  const evidenceOf = (path: string): FileEvidence =>
    files.get(path) ?? Object.assign(names.fitOf(path), { path, bytes: 0 });
  const list = async (): Promise<void> => {
    for await (const reports of context.newSearch().run({ walk })) {
      for (const { kind, path } of reports) {
        if (kind !== "listed") continue;
        const file = evidenceOf(path);
        const [folder] = splitPath(path);
        stats.total++;
        if (file.kind === "source") sourcesByFolder.set(folder, (sourcesByFolder.get(folder) ?? 0) + 1);
        if ((file.inName | file.inFolders) !== 0 || file.similarity > 0) files.set(path, file);
      }
    }
  };
  const { terms } = query;
  const scan = { ...AS_TEXT, pattern: { patterns: patternsOf(terms) }, before: 0, after: 0 };
  const search = context.newSearch();
  const count = async (): Promise<void> => {
    for await (const reports of search.run({ walk, scan, terms }, () => ({ ...NO_BOUNDS, hits: 0 }))) {
      for (const report of reports) {
        if (report.kind !== "searched" || !report.end?.termCounts) continue;
        const file = evidenceOf(report.path);
        file.counts = report.end.termCounts;
        file.bytes = report.end.bytes;
        files.set(file.path, file);
      }
    }
  };
  // If one fails, the other must still end within the request: after that, no cancel or timeout reaches it.
  for (const result of await Promise.allSettled([list(), count()])) {
    if (result.status === "rejected") throw result.reason;
  }
  return { files: [...files.values()], stats, coverage: search.coverage };
}

async function open(path: string, { files, deadline }: Context): Promise<TextFile | FileHead | undefined> {
  if (!deadline.reason) return await new ItemErrors().attempt(files.find(path).then((place) => files.open(place)));
}

async function withPassages(
  { path, file }: { path: string; file?: TextFile | FileHead },
  most: number,
  { scoring, annotator }: { scoring: Scoring; annotator: Annotator },
  { deadline }: Context,
): Promise<Ranked> {
  const symbols = file && !deadline.reason ? await annotator.symbolsOf(file) : undefined;
  const lines = file instanceof TextFile && !deadline.reason ? file.lines() : [];
  const passages = await deadline.run(passagesIn(lines, symbols, scoring)) ?? [];
  return { path, symbols, lines, passages: passages.slice(0, most) };
}

function uncountedWords({ terms }: Query, fileCounts: number[]): string[] {
  const counted = new Set(terms.filter((_, at) => fileCounts[at] > 0).map(({ word }) => word.toLowerCase()));
  return [...new Set(terms.map(({ word }) => word))].filter((word) => !counted.has(word.toLowerCase()));
}
