// grep, answered for reading, in three steps. `collect` finds the files that match. `rank` searches again, with their
// content kept, those that seem to define the name, so that only they are parsed. `page` lays out the best first.
import { GROUPED_LAYOUT } from "../answer/layouts.ts";
import { MatchAnswer } from "../answer/match_answer.ts";
import { MatchCollector, type Picked } from "../answer/match_collector.ts";
import { FILES_PER_PAGE } from "../answer/window.ts";
import type { GrepAnswer } from "../answer/wire.ts";
import { compilePattern } from "../pattern/compile.ts";
import { Locator } from "../pattern/locator.ts";
import type { Context, Tool } from "../request/context.ts";
import { answerInPathOrder, MatchSearch } from "../request/match_search.ts";
import { GREP_SHAPE, type GrepRequest, type PlannedSearch, planSearch } from "../request/search_request.ts";
import type { Quota, Searched } from "../search/search.ts";
import { definesMatch, looksLikeDefinition } from "../symbols/ranking.ts";

const DEFAULT_LIMIT = 50;
const MAX_FILE_BYTES = 1 << 20;
/** So few hits get this much context, unless the request says otherwise. */
const FEW = { hits: 3, context: 3 };
/** Definitions are sought among this many hits, in this many of their files. */
const RANKED = { hits: 9999, files: 24 };

export const codeSearchTool: Tool<GrepRequest, GrepAnswer> = {
  name: "code_search",
  description:
    "Like grep, but answered for reading: definitions of the matched name first, then its uses, grouped by " +
    "file and by enclosing function or class. Use it to learn where a name is defined and used. " +
    "It takes grep's fields; limit is 50.",
  shape: GREP_SHAPE,
  run: codeSearch,
};

async function codeSearch(asked: GrepRequest, context: Context): Promise<GrepAnswer> {
  const request = { max_file_bytes: MAX_FILE_BYTES, symbols: true, ...asked };
  if ((request.mode ?? "content") !== "content") return answerInPathOrder(request, context, DEFAULT_LIMIT);
  const planned = await planSearch(request, context, DEFAULT_LIMIT);
  const { files, candidates, search } = await collect(planned, context);

  const { scan } = planned.plan;
  const asksContext = [request.context, request.before, request.after].some((lines) => lines !== undefined);
  if (!asksContext && candidates.totalMatches <= FEW.hits) scan.before = scan.after = FEW.context;
  const ranker = new Ranker(planned, candidates, context);
  const ranked = await ranker.rank(files);

  const answer = await page(ranked, { planned, candidates, ranker }, context);
  return answer.finish(await search.summary(request));
}

/** Collects more than a page, and guesses from the text of its hits how likely each file is to define the name. */
class Candidates extends MatchCollector {
  readonly likelihoods = new Map<string, number>();
  readonly realPaths = new Map<string, string>();
  #judged = 0;

  /** A definition may come after the matches that `max_per_file` lets through. */
  override quota(): Quota {
    const quota = super.quota();
    const unjudged = RANKED.hits - this.#judged;
    return { ...quota, hits: quota.hits + unjudged, hitsPerFile: Math.max(quota.hitsPerFile, unjudged) };
  }

  override add(matches: Searched): Picked | undefined {
    const { path, real, hits } = matches;
    if (real !== undefined) this.realPaths.set(path, real);
    for (const hit of hits.slice(0, RANKED.hits - this.#judged)) {
      this.likelihoods.set(path, Math.max(this.likelihoods.get(path) ?? 0, looksLikeDefinition(hit)));
      this.#judged++;
    }
    return super.add(matches);
  }
}

async function collect(
  { plan, bounds }: PlannedSearch,
  context: Context,
): Promise<{ files: Picked[]; candidates: Candidates; search: MatchSearch }> {
  const { offset, limit, skip, perFile } = bounds;
  const pageEnd = offset + (skip === undefined ? limit.value : (skip + FILES_PER_PAGE + 1) * perFile);
  const candidates = new Candidates({
    ...bounds,
    offset: 0,
    limit: { ...limit, value: Math.max(RANKED.hits, pageEnd + 1) },
    skip: undefined,
    keeps: undefined,
  });
  const bare = { ...plan, scan: { ...plan.scan, before: 0, after: 0 }, details: { realPaths: true } };
  const search = new MatchSearch(bare, candidates, context);
  return { files: await wholeFilesOf(search), candidates, search };
}

/** Joins the parts in which a large file comes. */
async function wholeFilesOf(search: MatchSearch): Promise<Picked[]> {
  const files: Picked[] = [];
  for await (const picked of search.results()) {
    for (const result of picked) {
      const last = files.at(-1);
      if (last?.path !== result.path) files.push(result);
      else for (const hit of result.hits ?? []) last.hits?.push(hit);
    }
  }
  return files;
}

/** A file's results, definitions first, and how well it defines the matched name: 2 for all of it, 1 for a part. */
type Ranked = Picked & { rank: number };

class Ranker {
  readonly #ranked = new Map<string, Ranked>();
  readonly #planned: PlannedSearch;
  readonly #candidates: Candidates;
  readonly #context: Context;
  readonly #locator: Locator;

  constructor(planned: PlannedSearch, candidates: Candidates, context: Context) {
    this.#planned = planned;
    this.#candidates = candidates;
    this.#context = context;
    this.#locator = new Locator(compilePattern(planned.plan.scan.pattern));
  }

  /** The files that define the name, and then the rest, each in path order. */
  async rank(files: Picked[]): Promise<Picked[]> {
    const guesses = files.map((file) => ({ file, likelihood: this.#candidates.likelihoods.get(file.path) ?? 0 }));
    for (const { file, likelihood } of guesses.sort((a, b) => b.likelihood - a.likelihood).slice(0, RANKED.files)) {
      if (likelihood > 0 || files.length <= RANKED.files) await this.rankHits(file);
    }
    const rankOf = ({ path }: Picked): number => this.#ranked.get(path)?.rank ?? 0;
    return files.toSorted((a, b) => rankOf(b) - rankOf(a));
  }

  /** Where the file is gone, or the request has stopped, what was collected stands. */
  async rankHits(file: Picked): Promise<Ranked> {
    const ranked = this.#ranked.get(file.path) ?? await this.#bySymbols(file) ?? { ...file, rank: 0 };
    this.#ranked.set(file.path, ranked);
    return ranked;
  }

  async #bySymbols(collected: Picked): Promise<Ranked | undefined> {
    const { deadline } = this.#context;
    const again = await this.#searchAgain(collected);
    if (!again?.hits) return undefined;
    const symbols = await this.#planned.annotator.symbolsOf(again.file);
    const scored = [];
    for (const hit of again.hits) {
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      if (deadline.reason) return undefined;
      scored.push({ hit, rank: symbols ? definesMatch(symbols, hit.line, this.#locator) : 0 });
    }
    scored.sort((a, b) => b.rank - a.rank);
    return { ...again, hits: scored.map(({ hit }) => hit), rank: scored[0].rank };
  }

  async #searchAgain({ path, hits }: Picked): Promise<Picked | undefined> {
    const { plan, bounds } = this.#planned;
    const real = this.#candidates.realPaths.get(path);
    if (!hits || real === undefined || this.#context.deadline.reason) return undefined;
    const walk = { ...plan.walk, starts: [{ real, shown: path, rulesFrom: real }], alsoNamed: [] };
    const limit = { ...bounds.limit, value: Math.max(hits.length, RANKED.hits) };
    const collector = new MatchCollector({ ...bounds, offset: 0, limit, perFile: Infinity, skip: undefined });
    const [again] = await wholeFilesOf(new MatchSearch({ walk, scan: plan.scan }, collector, this.#context));
    return (again?.hits?.length ?? 0) < hits.length ? undefined : again;
  }
}

async function page(
  files: Picked[],
  { planned, candidates, ranker }: { planned: PlannedSearch; candidates: Candidates; ranker: Ranker },
  { settings, onMatch }: Context,
): Promise<MatchAnswer> {
  const { bounds, annotator } = planned;
  const collector = new MatchCollector(bounds);
  const answer = new MatchAnswer({ collector, annotator, layout: GROUPED_LAYOUT, room: settings, onMatch });
  for (const collected of files) {
    const { path, hits = [], isBinary = false } = collected;
    const count = candidates.matchesByFile.get(path) ?? collected.hits?.length ?? 1;
    const picked = collector.add({ path, count, hits, end: { isBinary } });
    if (picked?.hits) {
      // The window has picked by place, and the hits at those places are taken from the ranked order.
      const first = hits.indexOf(picked.hits[0]);
      const { hits: ranked = [], file } = await ranker.rankHits(collected);
      await answer.add([{ ...picked, file, hits: ranked.slice(first, first + picked.hits.length) }]);
    } else if (picked) await answer.add([picked]);
    if (collector.isSatisfied) break;
  }
  if (candidates.isSatisfied) collector.satisfy();
  return answer;
}
