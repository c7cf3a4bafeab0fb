// grep, answered for reading. A first search finds the files; those that are shown, or that seem to define the name,
// are then searched again with their content kept, so that only they are parsed.
import { rowsOf, type Style } from "../answer/page.ts";
import { FILES_PER_PAGE, type Picked, Results } from "../answer/match_collector.ts";
import type { GrepAnswer } from "../answer/wire.ts";
import { compilePattern } from "../pattern/compile.ts";
import { Locator } from "../pattern/locator.ts";
import type { Batch, Quota } from "../search/job.ts";
import { printable } from "../util/strings.ts";
import { labelOf } from "../symbols/file_symbols.ts";
import { definesMatch, looksLikeDefinition } from "../symbols/ranking.ts";
import type { Context, Tool } from "../request/context.ts";
import { GREP_SHAPE, type GrepRequest, planSearch, type Search } from "../request/search_request.ts";
import { grepTool } from "./grep.ts";
import { Pager } from "../answer/match_answer.ts";
import { Searcher } from "../request/match_search.ts";

const DEFAULT_LIMIT = 50;
const MAX_FILE_BYTES = 1 << 20;
const FEW = { hits: 3, context: 3 };
/** Definitions are sought among this many hits, in this many of their files. */
const RANKED = { hits: 9999, files: 24 };

export const codeSearchTool: Tool<GrepRequest, GrepAnswer> = {
  name: "code_search",
  description:
    "Like grep, but answered for reading: definitions of the matched name first, then its uses, grouped by " +
    "file and by enclosing function or class. Use it to learn where a name is defined and used. It takes grep's fields; limit is 50.",
  shape: GREP_SHAPE,
  run: codeSearch,
};

const GROUPED: Style = {
  heading({ path, anchor }, { symbol }, previous) {
    const place = symbol ? ` ${symbol.kind}, lines ${symbol.start_line}-${symbol.end_line}` : "";
    return [
      ...previous ? [] : [anchor?.header ?? printable(path)],
      ...symbol !== undefined && symbol !== (previous ? previous.symbol : null) ? [`  ${labelOf(symbol)}${place}`] : [],
    ];
  },
  rows: (match) => rowsOf(match, (line, sign) => `    ${line}${sign}`),
};

/** A file's results, with how well it defines the matched name: 2 for the whole name, 1 for a part. */
type Ranked = Picked & { rank: number };

/** The first search's results, with a guess at how likely each file is to define the name. */
class Candidates extends Results {
  readonly likelihoods = new Map<string, number>();
  readonly realPaths = new Map<string, string>();
  #judged = 0;

  /** A definition may come after the matches that `max_per_file` lets through. */
  override quota(): Quota {
    const quota = super.quota();
    const unjudged = RANKED.hits - this.#judged;
    return { ...quota, hits: quota.hits + unjudged, hitsPerFile: Math.max(quota.hitsPerFile, unjudged) };
  }

  override take(batch: Batch): Picked[] {
    for (const { path, real, hits = [] } of batch.findings) {
      if (real !== undefined) this.realPaths.set(path, real);
      for (const hit of hits.slice(0, RANKED.hits - this.#judged)) {
        this.likelihoods.set(path, Math.max(this.likelihoods.get(path) ?? 0, looksLikeDefinition(hit)));
        this.#judged++;
      }
    }
    return super.take(batch);
  }
}

async function filesOf(searcher: Searcher): Promise<Picked[]> {
  const files: Picked[] = [];
  for await (const picked of searcher.pick()) {
    for (const result of picked) {
      const last = files.at(-1);
      if (last?.path !== result.path) files.push(result);
      else for (const hit of result.hits ?? []) last.hits?.push(hit);
    }
  }
  return files;
}

/** Searches single files again, and puts their definitions first. */
class Rereader {
  readonly done: Map<string, Ranked> = new Map();
  readonly #search: Search;
  readonly #context: Context;
  readonly #locator: Locator;
  readonly #realPaths: Map<string, string>;

  constructor(search: Search, context: Context, realPaths: Map<string, string>) {
    this.#realPaths = realPaths;
    this.#search = search;
    this.#context = context;
    this.#locator = new Locator(compilePattern(search.job.scan.pattern));
  }

  /** Where the file is gone, or the request has stopped, what the first search found stands. */
  async reread(file: Picked): Promise<Ranked> {
    if (!this.done.has(file.path)) this.done.set(file.path, await this.#searchAgain(file) ?? { ...file, rank: 0 });
    return this.done.get(file.path)!;
  }

  async #searchAgain({ path, hits }: Picked): Promise<Ranked | undefined> {
    const { job, window, annotator } = this.#search;
    const { deadline } = this.#context;
    const real = this.#realPaths.get(path);
    if (!hits || real === undefined || deadline.reason) return undefined;
    const walk = { ...job.walk, starts: [{ real, shown: path, rulesFrom: real }], alsoNamed: [] };
    const whole = {
      ...window,
      offset: 0,
      limit: Math.max(hits.length, RANKED.hits),
      perFile: Infinity,
      skip: undefined,
    };
    const context = { ...this.#context, settings: { ...this.#context.settings, engine: "builtin" as const } };
    const [again] = await filesOf(new Searcher({ ...this.#search, job: { ...job, walk }, window: whole }, context));
    if (!again?.hits || again.hits.length < hits.length) return undefined;
    const symbols = await annotator.symbolsOf(path, again.kept);
    const ranks = new Map<object, number>();
    for (const hit of again.hits) {
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      if (deadline.reason) return undefined;
      ranks.set(hit, symbols ? definesMatch(symbols, hit.line, this.#locator) : 0);
    }
    again.hits.sort((a, b) => ranks.get(b)! - ranks.get(a)!);
    return { ...again, rank: ranks.get(again.hits[0])! };
  }
}

async function codeSearch(asked: GrepRequest, context: Context): Promise<GrepAnswer> {
  const request = { max_file_bytes: MAX_FILE_BYTES, symbols: true, ...asked };
  if ((request.mode ?? "content") !== "content") {
    return grepTool.run({ limit: request.skip === undefined ? DEFAULT_LIMIT : undefined, ...request }, context);
  }
  const search = await planSearch(request, context, DEFAULT_LIMIT);
  const { job, window } = search;
  const reach = window.skip === undefined ? window.limit : (window.skip + FILES_PER_PAGE + 1) * window.perFile;
  const pool = {
    ...window,
    offset: 0,
    limit: Math.max(RANKED.hits, window.offset + reach + 1),
    skip: undefined,
    keeps: undefined,
  };
  const candidates = new Candidates(pool);
  const first = { ...job, scan: { ...job.scan, before: 0, after: 0 }, tells: { realPaths: true } };
  const searcher = new Searcher({ ...search, job: first, window: pool }, context, candidates);
  const files = await filesOf(searcher);
  const asksContext = [request.context, request.before, request.after].some((lines) => lines !== undefined);
  if (!asksContext && searcher.results.totalMatches <= FEW.hits) job.scan.before = job.scan.after = FEW.context;

  const rereader = new Rereader(search, context, candidates.realPaths);
  const likelihood = ({ path }: Picked): number => candidates.likelihoods.get(path) ?? 0;
  const likeliest = files.map((file) => ({ file, score: likelihood(file) })).sort((a, b) => b.score - a.score);
  for (const { file, score } of likeliest.slice(0, RANKED.files)) {
    if (score > 0 || files.length <= RANKED.files) await rereader.reread(file);
  }
  const rankOf = ({ path }: Picked): number => rereader.done.get(path)?.rank ?? 0;

  const results = new Results(window);
  const pager = new Pager(search, context, { results, style: GROUPED });
  for (const file of files.toSorted((a, b) => rankOf(b) - rankOf(a))) {
    const count = searcher.results.matchesByFile.get(file.path) ?? file.hits?.length ?? 1;
    const [picked] = results.take({
      findings: [{ ...file, count, reached: 0, binary: file.binary || undefined }],
      reached: 0,
      bytes: 0,
    });
    if (picked?.hits) {
      const first = file.hits!.indexOf(picked.hits[0]);
      const { hits, kept } = await rereader.reread(file);
      await pager.add([{ ...picked, kept, hits: hits!.slice(first, first + picked.hits.length) }]);
    } else if (picked) await pager.add([picked]);
    if (results.isSatisfied) break;
  }
  results.isSatisfied ||= searcher.results.isSatisfied;
  results.coverage.stopped = searcher.results.coverage.stopped;
  return pager.answer(searcher, await searcher.notices(request));
}
