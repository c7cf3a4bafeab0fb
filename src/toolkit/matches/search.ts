// Runs a search of file contents and accounts for what it found, for `grep`, `code_search` and `replace`.
//
// request.ts plans it, filter.ts drops matches, collector.ts counts them and picks a page, annotator.ts adds symbols,
// and answer.ts lays them out with page.ts and layouts.ts. ranked_search.ts and overflow.ts order and summarize them.
import type { Coverage } from "../../search/coverage.ts";
import type { NamedBinary } from "../../search/report.ts";
import type { Search } from "../../search/search.ts";
import { listOf } from "../../util/fields.ts";
import { groupedBy } from "../../util/groups.ts";
import { listedInWords, NameList } from "../../util/strings.ts";
import type { Context } from "../context.ts";
import { coverageNotices, hintNotice, utf16Advice } from "../notices.ts";
import type { Notice } from "../types.ts";
import { MatchAnswer, type SearchSummary } from "./answer.ts";
import { type FileResult, type MatchBounds, MatchCollector } from "./collector.ts";
import type { MatchCriteria, MatchFilter } from "./filter.ts";
import { inGroups } from "./groups.ts";
import { type MatchPlan, planSearch, type SearchRequest } from "./request.ts";
import { adviceOn, checkParses, looksLikeSyntax, SYNTAX_ADVICE, uncheckedNotices } from "./syntax_pattern.ts";
import type { GrepAnswer, GrepRequest } from "./types.ts";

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
  async *results(): AsyncGenerator<FileResult[], void> {
    const collector = this.#collector;
    const { criteria, scan } = this.#plan;
    const filter = criteria && new (await import("./filter.ts")).MatchFilter(criteria, scan, this.#context);
    this.#filter = filter;
    const batches = this.#search.run(this.#plan, () => filter?.quota ?? collector.quota());
    const groups = filter && inGroups(batches, () => collector.quota().count, (group) => filter.prepare(group));
    for await (const reports of groups ?? batches) {
      if (!filter) {
        yield collector.take(reports);
        if (collector.isSatisfied) return;
        continue;
      }
      for (const report of reports) {
        const kept = report.kind === "searched" && await filter.apply(report);
        if (kept) yield collector.take([collector.quota().keepBytes > 0 ? kept : { ...kept, file: undefined }]);
        // The walk may have ended, but the files that it found have not all been classified.
        this.coverage.stopped ??= kept ? undefined : this.#context.deadline.reason;
        if (collector.isSatisfied || this.coverage.stopped) return;
      }
    }
  }

  get coverage(): Coverage {
    return this.#search.coverage;
  }

  isUnclassified(path: string): boolean {
    return this.#filter?.unclassified.has(path) ?? false;
  }

  /** Call this once `results` has ended. */
  async summary(request: GrepRequest): Promise<SearchSummary> {
    const { coverage, engine } = this.#search;
    const { totalMatches, filesWithMatches, isSatisfied, bounds } = this.#collector;
    const { syntax, pattern } = this.#plan.scan;
    if (syntax && (totalMatches === 0 || syntax.patterns.length > 1)) {
      await checkParses(syntax.patterns, this.#context.deadline);
    }
    // A match of a syntax pattern is dropped for any redacted text inside it, so other matches do not excuse silence.
    const found = totalMatches > 0 && !syntax;
    const notices = coverageNotices(coverage, "a match in a file it did not reach is not here", found);
    notices.push(...uncheckedNotices(coverage));
    notices.push(...this.#filter?.notices(totalMatches) ?? []);
    notices.push(...binaryNotices(coverage.namedBinaries, bounds));
    const hints = await this.#search.hints(this.#plan, {
      wording: bounds.style.hints,
      filterNames: describeFilters(request),
      keptNone: totalMatches === 0,
    });
    if (totalMatches === 0 && this.#plan.hints && looksLikeSyntax(request)) hints.unshift(SYNTAX_ADVICE);
    if (totalMatches === 0 && this.#plan.hints && syntax && hints.length === 0) {
      hints.push(...adviceOn(syntax.patterns));
    }
    return {
      totals: {
        total_matches: totalMatches,
        files_with_matches: filesWithMatches,
        files_searched: coverage.filesSearched,
        totals_exact: !isSatisfied && coverage.isWhole && coverage.unchecked.size === 0,
        engine,
      },
      notices: [...notices, ...hints.map((hint) => hintNotice(hint + unappliedIn(hint, this.#plan.criteria)))],
      noMatchText: `nothing matched ${listedInWords((syntax ?? pattern).patterns)}`,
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
  const collector = new MatchCollector(bounds);
  const search = new MatchSearch(plan, collector, context);
  const answer = new MatchAnswer({ collector, annotator, layout, context });
  for await (const picked of search.results()) await answer.add(picked);
  return answer.finish(await search.summary(request));
}

function describeFilters(request: GrepRequest): string {
  const given = (["glob", "type", "exclude"] as const).filter((field) => listOf(request[field]).length > 0);
  return given.map((field) => `${field} ${listedInWords(listOf(request[field]))}`).join(" with ");
}

/** Hints count plain text matches, so they must say that they ignore `only` and `tests`. */
function unappliedIn(hint: string, { only, dropsTests }: MatchCriteria = {}): string {
  const fields = [only && "`only`", dropsTests && "`tests`"].filter(Boolean);
  return fields.length > 0 && /\bfiles? match/.test(hint) ? ` (this count ignores ${fields.join(" and ")})` : "";
}

/** Names the binary files, except those that have a "binary file matches" row. A stream has no rows or totals. */
function binaryNotices(files: NamedBinary[], { mode, totals }: MatchBounds): Notice[] {
  const unnamed = files.filter(({ matches }) => !(matches && mode === "content" && totals));
  return Array.from(groupedBy(unnamed, utf16Advice), ([advice, alike]) => {
    const names = NameList.of(alike.map(({ path }) => path));
    return hintNotice(`${names} ${alike.length > 1 ? "are" : "is"} binary${advice}`);
  });
}
