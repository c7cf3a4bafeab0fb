// What grep, its stream and code_search share: running a search, and accounting for what it found.
import { hintsFor } from "../search/hints.ts";
import { notice } from "../answer/notices.ts";
import { type Picked, Results } from "../answer/match_collector.ts";
import type { GrepAnswer, Notice } from "../answer/wire.ts";
import { type Engine, startSearch } from "../search/search.ts";
import { listedInWords } from "../util/strings.ts";
import type { Context } from "./context.ts";
import { listOf } from "../util/fields.ts";
import type { GrepRequest, Search } from "./search_request.ts";

export type Totals = Pick<
  GrepAnswer,
  "total_matches" | "files_with_matches" | "files_searched" | "totals_exact" | "engine"
>;

export class Searcher {
  readonly results: Results;
  readonly #search: Search;
  readonly #context: Context;
  #engine: Engine = "builtin";

  constructor(search: Search, context: Context, results: Results = new Results(search.window)) {
    this.#search = search;
    this.#context = context;
    this.results = results;
  }

  /** Runs the search, and gives the results of the page as they are found. */
  async *pick(): AsyncGenerator<Picked[], void> {
    const { results } = this;
    const { fileSystem, pool, deadline, index, settings } = this.#context;
    const run = { fileSystem, pool, deadline, index, quota: () => results.quota() };
    const { batches, engine } = await startSearch(this.#search.job, run, settings.engine);
    for await (const batch of batches) {
      if (batch === "stopped") results.coverage.stopped = deadline.reason;
      else yield results.take(batch);
      if (results.isSatisfied) break;
    }
    this.#engine = engine();
  }

  get nothing(): string {
    return `nothing matched ${listedInWords(this.#search.job.scan.pattern.patterns)}`;
  }

  get totals(): Totals {
    const { results } = this;
    return {
      total_matches: results.totalMatches,
      files_with_matches: results.filesWithMatches,
      files_searched: results.filesSearched,
      totals_exact: !results.isSatisfied && results.coverage.isEmpty,
      engine: this.#engine,
    };
  }

  /** The notices that do not depend on how much of the page fits. */
  async notices(request: GrepRequest): Promise<Notice[]> {
    const { coverage, totalMatches, holdsVeiled, filesSearched, window } = this.results;
    const { fileSystem, deadline } = this.#context;
    const notices = [...coverage.notices("a match in a file it did not reach is not here"), ...this.#search.notices];
    if (totalMatches > 0) return notices;
    if (holdsVeiled) notices.push(notice("redacted", "some text in scope is redacted: a match in it is not here"));
    if (!window.hints || coverage.stopped) return notices;
    const filters = (["glob", "type", "exclude"] as const).filter((field) => listOf(request[field]).length > 0)
      .map((field) => `${field} ${listedInWords(listOf(request[field]))}`);
    const idleFilters = filesSearched === 0 ? filters.join(" with ") : undefined;
    const hints = await deadline.run(
      hintsFor({ job: this.#search.job, fileSystem, omissions: coverage.omissions, idleFilters }),
    );
    return [...notices, ...hints ?? []];
  }
}
