// What grep, its stream and code_search share: running a search, and accounting for what it found.
import { binaryNotices } from "../byte_notices.ts";
import { MatchAnswer, type SearchSummary } from "./answer.ts";
import { MatchCollector, type Picked } from "./collector.ts";
import { coverageNotices, hintNotice } from "../notices.ts";
import type { GrepAnswer } from "../types.ts";
import type { Search } from "../../search/search.ts";
import { listOf } from "../../util/fields.ts";
import { listedInWords } from "../../util/strings.ts";
import type { Context } from "../context.ts";
import { hintWordingOf } from "../hint_wording.ts";
import type { MatchCriteria, MatchFilter } from "./filter.ts";
import { type GrepRequest, type MatchPlan, planSearch, type SearchRequest } from "./request.ts";

export class MatchSearch {
  readonly #plan: MatchPlan;
  readonly #collector: MatchCollector;
  readonly #context: Context;
  readonly #search: Search;
  #filter: MatchFilter | undefined;

  constructor(plan: MatchPlan, collector: MatchCollector, context: Context) {
    this.#plan = plan;
    this.#collector = collector;
    this.#context = context;
    this.#search = context.newSearch();
  }

  /** Runs the search, and gives the results of the page as they are found. */
  async *results(): AsyncGenerator<Picked[], void> {
    const collector = this.#collector;
    if (this.#plan.criteria) return yield* this.#filteredResults(this.#plan.criteria);
    for await (const reports of this.#search.run(this.#plan, () => collector.quota())) {
      yield collector.take(reports);
      if (collector.isSatisfied) return;
    }
  }

  async *#filteredResults(criteria: MatchCriteria): AsyncGenerator<Picked[], void> {
    const collector = this.#collector;
    const { MatchFilter } = await import("./filter.ts");
    const filter = new MatchFilter(criteria, this.#plan.scan, this.#context.deadline);
    this.#filter = filter;
    for await (const reports of this.#search.run(this.#plan, () => filter.quota)) {
      for (const report of reports) {
        const kept = report.kind === "searched" && await filter.apply(report);
        if (kept) yield collector.take([collector.quota().keepBytes > 0 ? kept : { ...kept, file: undefined }]);
        // The walk may have ended, but the files that it found have not all been judged.
        this.#search.coverage.stopped ??= kept ? undefined : this.#context.deadline.reason;
        if (collector.isSatisfied || this.#search.coverage.stopped) return;
      }
    }
  }

  get hasRedactedFiles(): boolean {
    return this.#search.coverage.hasRedactedFiles;
  }

  /** Whether a sparse checkout leaves out tracked files that are in scope. */
  get lacksTrackedFiles(): boolean {
    return this.#search.coverage.checkout.absent.count > 0;
  }

  /** Whether a file's matches were kept without being judged. */
  isUnclassified(path: string): boolean {
    return this.#filter?.unclassified.has(path) ?? false;
  }

  /** Ask once the results have ended. */
  async summary(request: GrepRequest): Promise<SearchSummary> {
    const { coverage, engine } = this.#search;
    const { totalMatches, filesWithMatches, isSatisfied } = this.#collector;
    const notices = coverageNotices(coverage, "a match in a file it did not reach is not here", totalMatches > 0);
    notices.push(...this.#filter?.notices(totalMatches) ?? []);
    const wording = hintWordingOf(this.#context.settings);
    notices.push(...binaryNotices(coverage.namedBinaries, { hasRows: this.#collector.hasBinaryRows }));
    const hints = await this.#search.hints(this.#plan, {
      wording,
      filterNames: filtersInWords(request),
      keptNone: totalMatches === 0,
    });
    return {
      totals: {
        total_matches: totalMatches,
        files_with_matches: filesWithMatches,
        files_searched: coverage.filesSearched,
        totals_exact: !isSatisfied && coverage.isWhole,
        engine,
      },
      notices: [...notices, ...hints.map((hint) => hintNotice(hint + unappliedIn(hint, this.#plan.criteria)))],
      nothing: `nothing matched ${listedInWords(this.#plan.scan.pattern.patterns)}`,
      isStopped: coverage.stopped !== undefined,
    };
  }
}

/** Answers with the results as the search finds them. */
export async function answerInPathOrder(
  request: SearchRequest,
  context: Context,
  defaultLimit: number,
): Promise<GrepAnswer> {
  const { plan, bounds, annotator, layout } = await planSearch(request, context, defaultLimit);
  const { settings, onMatch } = context;
  const collector = new MatchCollector(bounds);
  const search = new MatchSearch(plan, collector, context);
  const answer = new MatchAnswer({ collector, annotator, layout, room: settings, onMatch });
  for await (const picked of search.results()) await answer.add(picked);
  return answer.finish(await search.summary(request));
}

function filtersInWords(request: GrepRequest): string {
  const given = (["glob", "type", "exclude"] as const).filter((field) => listOf(request[field]).length > 0);
  return given.map((field) => `${field} ${listedInWords(listOf(request[field]))}`).join(" with ");
}

/** Hints count matches in the text, and so must not be taken to hold under `only` or `tests`. */
function unappliedIn(hint: string, { only, dropsTests }: MatchCriteria = {}): string {
  const fields = [only && "`only`", dropsTests && "`tests`"].filter(Boolean);
  return fields.length > 0 && /\bfiles? match/.test(hint) ? ` (this count ignores ${fields.join(" and ")})` : "";
}
