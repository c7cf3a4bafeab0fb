// find, in three steps: gather what the names and the lines of all files say, rank them, and show the best few.
import { Annotator } from "../answer/annotator.ts";
import { leanLabelOf } from "../answer/layouts.ts";
import { coverageNotices, hintNotice, notice } from "../answer/notices.ts";
import { Page } from "../answer/page.ts";
import { type BoundWording, limitOf, SinglePageWindow } from "../answer/window.ts";
import type { Notice } from "../answer/wire.ts";
import { NameMatcher } from "../rank/file_names.ts";
import { passagesIn, type Scoring } from "../rank/passages.ts";
import { parseQuery, type Query } from "../rank/query.ts";
import { type FileEvidence, rankFiles } from "../rank/relevance.ts";
import { patternsOf, TermCounter } from "../rank/term_counter.ts";
import { AS_TEXT } from "../scan/plan.ts";
import type { Coverage } from "../search/coverage.ts";
import { NO_BOUNDS } from "../search/job.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { excerpt, NameList, printable } from "../util/strings.ts";
import type { WalkPlan } from "../walk/plan.ts";
import type { Context } from "./context.ts";
import type { FindAnswer, FindRequest, FoundFile } from "./find_wire.ts";
import { planWalk } from "./scope.ts";

const DEFAULT_LIMIT = 8;
const MAX_QUERY_LENGTH = 500;
const MAX_LINE_CHARS = 100;
/** How many passages the first files get. The rest get one. */
const PASSAGES = [3, 2, 2];

const WORDING: BoundWording = {
  unit: ["file", "files"],
  cut: ({ more }) => ({ extent: `${more} more of the best files` }),
};

export interface Gathered {
  files: FileEvidence[];
  total: number;
  coverage: Coverage;
}

export async function find(request: FindRequest, context: Context): Promise<FindAnswer> {
  const { settings } = context;
  if (request.query.length > MAX_QUERY_LENGTH) {
    throw badInput(`query is over ${MAX_QUERY_LENGTH} characters long`, "query");
  }
  const query = parseQuery(request.query);
  if (query.terms.length === 0) throw badInput("query has no word: say what to find, or grep for signs", "query");
  const walk = await planWalk(request, { globs: { glob: request.glob } }, context);
  const { files, total, coverage } = await gather(query, walk, context);
  const ranking = rankFiles(files, query, total);

  const best = ranking.files.slice(0, limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults).value);
  const annotator = new Annotator({ symbols: true, anchors: false }, context);
  const scoring = { counter: new TermCounter(query.terms), weights: ranking.weights };
  const shown: Shown[] = [];
  for (const [at, file] of best.entries()) {
    shown.push(await show(file, PASSAGES[at] ?? 1, { scoring, annotator }, context));
  }

  const notices = coverageNotices(coverage, "these are the best of the files it reached", best.length > 0);
  if (!coverage.stopped && best.length > 0 && best[0].likeness === 0) {
    notices.push(...absentWords(query, ranking.fileCounts));
  }
  if (total === 0) notices.push(hintNotice("no file is in scope"));
  if (context.deadline.reason && !coverage.stopped) {
    notices.push(notice(context.deadline.reason, "stopped before all files had their lines"));
  }
  const window = new SinglePageWindow(WORDING);
  window.admit(shown.length);
  return window.answer({
    room: settings,
    layOut(maxBytes) {
      const page = new Page(maxBytes);
      return { page, notices, fields: { files: shown.filter(({ rows }) => page.add(rows)).map(({ file }) => file) } };
    },
    nothing: `no file has any word of ${excerpt(query.text)}`,
  });
}

/** Lists the names first, since the search may pass over a file without a word. */
export async function gather(query: Query, walk: WalkPlan, context: Context): Promise<Gathered> {
  const names = new NameMatcher(query);
  const files = new Map<string, FileEvidence>();
  let total = 0;
  for await (const reports of context.newSearch().run({ walk })) {
    for (const { kind, path } of reports) {
      if (kind !== "listed") continue;
      total++;
      const fit = names.fitOf(path);
      if (fit.inName !== 0 || fit.likeness > 0) files.set(path, { path, bytes: 0, ...fit });
    }
  }
  const { terms } = query;
  const scan = { ...AS_TEXT, pattern: { patterns: patternsOf(terms) }, before: 0, after: 0 };
  const search = context.newSearch();
  for await (const reports of search.run({ walk, scan, terms }, () => ({ ...NO_BOUNDS, hits: 0 }))) {
    for (const report of reports) {
      if (report.kind !== "searched" || !report.end?.termCounts) continue;
      const { path, end: { termCounts: counts, bytes } } = report;
      files.set(path, { ...files.get(path) ?? names.fitOf(path), path, counts, bytes });
    }
  }
  return { files: [...files.values()], total: Math.max(total, files.size), coverage: search.coverage };
}

interface Shown {
  file: FoundFile;
  rows: string[];
}

async function show(
  { path, counts }: FileEvidence,
  most: number,
  { scoring, annotator }: { scoring: Scoring; annotator: Annotator },
  { files, deadline }: Context,
): Promise<Shown> {
  const shown: Shown = { file: { path, symbols: [] }, rows: [printable(path)] };
  // A file that is binary, too large or gone is still named.
  const file = !counts || deadline.reason ? undefined : await files.read(path).catch((error) => {
    if (!(error instanceof DowseError)) throw error;
  });
  if (!file) return shown;
  const lines = file.lines();
  const symbols = await annotator.symbolsOf(file);
  const passages = await deadline.run(passagesIn(lines, symbols, scoring)) ?? [];
  // A line under no symbol's row would seem to belong to the one before it.
  const chosen = passages.slice(0, most).sort((a, b) => Number(!!a.definition) - Number(!!b.definition));
  for (const { definition, line } of chosen) {
    const symbol = definition && symbols?.describe(definition);
    if (symbol) {
      shown.file.symbols.push(symbol);
      shown.rows.push(leanLabelOf(symbol));
    }
    shown.rows.push(`${line}:${excerpt(lines[line - 1].trim(), MAX_LINE_CHARS)}`);
  }
  return shown;
}

function absentWords({ terms }: Query, fileCounts: number[]): Notice[] {
  const absent = NameList.of(new Set(terms.filter((_, at) => fileCounts[at] === 0).map(({ word }) => word)));
  return absent.count > 0 ? [hintNotice(`no file has ${absent}`)] : [];
}
