// Builds the answer of a search from the results that a collector picks.
import { counted, NameList } from "../../util/strings.ts";
import type { Context } from "../context.ts";
import { notice } from "../notices.ts";
import { layoutBytesOf } from "../spill.ts";
import type { Answer, Match, Notice, ShownFile } from "../types.ts";
import type { Layout } from "../window.ts";
import type { Annotator } from "./annotator.ts";
import type { FileResult, MatchCollector } from "./collector.ts";
import { type MatchLayout, topFolders } from "./layouts.ts";
import type { OverflowPlan } from "./overflow.ts";
import { MatchPage } from "./page.ts";
import type { GrepAnswer } from "./types.ts";

const OVERVIEW_FOLDERS = 5;

type Fields = Omit<GrepAnswer, keyof Answer>;

/** The totals and notices of a search, which do not depend on the page. */
export interface SearchSummary {
  totals: Omit<Fields, "matches" | "files">;
  notices: Notice[];
  noMatchText: string;
  isStopped: boolean;
  isPartial?: boolean;
}

export interface MatchAnswerSetup {
  collector: MatchCollector;
  annotator: Annotator;
  layout: MatchLayout;
  context: Context;
  /** Summarizes the matches that are left over when the page is full or, with `atLimit`, at its limit. */
  overflow?: { overflowFiles: OverflowPlan["overflowFiles"]; atLimit: boolean };
}

export class MatchAnswer {
  readonly #setup: MatchAnswerSetup;
  /** The page at its full size, laid out as the results arrive. */
  readonly #growing: MatchPage;
  /** The results, kept only if the page may have to be laid out again. */
  readonly #kept: FileResult[] = [];
  #announced = 0;

  constructor(setup: MatchAnswerSetup) {
    this.#setup = setup;
    this.#growing = this.#pageOf([], layoutBytesOf(setup.context.settings));
  }

  async add(results: FileResult[]): Promise<void> {
    const { collector, annotator, context, overflow } = this.#setup;
    const mayShrink = collector.bounds.skip !== undefined || overflow !== undefined;
    const { page } = this.#growing;
    for (const result of results) {
      if (page.isFull) break;
      const annotated = annotator.keeps ? await annotator.annotate(result) : result;
      this.#growing.add(annotated);
      if (mayShrink || context.settings.spillDir !== undefined) this.#kept.push(annotated);
    }
    collector.isClosed ||= page.isFull;
    if (!mayShrink) await this.#announce(this.#growing.matches);
  }

  async finish(summary: SearchSummary): Promise<GrepAnswer> {
    const { collector, annotator, context } = this.#setup;
    const summarized = await this.#summarizeIfCut();
    const answer = collector.window.answer({
      ...summary,
      budget: context.settings,
      layOut: (maxBytes) => this.#layOut(maxBytes, summary, summarized),
      onShown({ matches }) {
        annotator.noteShown(matches);
        return annotator.finish();
      },
    });
    await this.#announce(answer.matches);
    return answer;
  }

  #layOut(maxBytes: number, { notices, totals }: SearchSummary, summarized?: MatchPage): Layout<Fields> {
    const { collector } = this.#setup;
    const isAsGrown = maxBytes === this.#growing.page.maxBytes;
    const laidOut = isAsGrown ? summarized ?? this.#growing : this.#pageOf(this.#kept, maxBytes);
    const { page, matches, files } = collector.bounds.skip === undefined ? laidOut : this.#wholeFilesOf(laidOut);
    page.notices.push(...perFileNotices(collector, files));
    const overview = !summarized && (page.isFull || collector.window.hasMore) ? overviewOf(collector) : [];
    return { page, notices: [...overview, ...notices], fields: { matches, files, ...totals } };
  }

  async #summarizeIfCut(): Promise<MatchPage | undefined> {
    const { collector, overflow } = this.#setup;
    const full = this.#growing;
    const isCut = full.page.isFull || (overflow?.atLimit && collector.window.hasMore);
    if (!overflow || !isCut || full.page.maxBytes === Infinity) return undefined;
    const { withOverflowSummary } = await import("./overflow.ts");
    return withOverflowSummary({ full, layOutWithin: (maxBytes) => this.#pageOf(this.#kept, maxBytes), ...overflow });
  }

  async #announce(matches: Match[]): Promise<void> {
    const { onMatch } = this.#setup.context;
    for (; onMatch && this.#announced < matches.length; this.#announced++) await onMatch(matches[this.#announced]);
  }

  #pageOf(results: FileResult[], maxBytes: number): MatchPage {
    const { collector, layout } = this.#setup;
    const page = new MatchPage(collector.bounds.mode, layout, maxBytes);
    for (const result of results) page.add(result);
    return page;
  }

  /** In pages by file, a last file that did not fit is left to the next page, unless it is the only one. */
  #wholeFilesOf(laidOut: MatchPage): MatchPage {
    const { matchesByFile, bounds } = this.#setup.collector;
    const { page, files, matches } = laidOut;
    if (!page.isFull || files.length < 2) return laidOut;
    const last = files[files.length - 1].path;
    const shown = matches.filter(({ path }) => path === last).length;
    if (shown === 0 || shown >= Math.min(matchesByFile.get(last) ?? 0, bounds.perFile)) return laidOut;
    const shorter = this.#pageOf(this.#kept.slice(0, this.#kept.findIndex(({ path }) => path === last)), page.maxBytes);
    shorter.page.isFull = true;
    return shorter;
  }
}

/** Says which of the files shown have more matches than one file may show. */
export function perFileNotices({ matchesByFile, bounds }: MatchCollector, shown: ShownFile[]): Notice[] {
  const { perFile, skip } = bounds;
  const files = new NameList();
  for (const { path } of shown) {
    const matches = matchesByFile.get(path) ?? 0;
    if (matches > perFile) files.add(`${path} (${matches})`);
  }
  if (files.count === 0) return [];
  const remedy = skip === undefined ? "raise max_per_file" : "search one of them without skip";
  const extent = `showing the first ${counted(perFile, "match", "matches")} of each file`;
  return [notice("per_file_limit_reached", `${extent}; more are in ${files}: ${remedy}`)];
}

function overviewOf({ matchesByFolder, isSatisfied, bounds, totalMatches }: MatchCollector): Notice[] {
  if (matchesByFolder.size < 2) return [];
  const { top, others } = topFolders(matchesByFolder, OVERVIEW_FOLDERS);
  const counts = top.map(([folder, count]) => `${folder} ${count}`);
  if (others > 0) counts.push(`and ${counted(others, "more folder")}`);
  const what = `${isSatisfied ? "first " : ""}${totalMatches} ${bounds.mode === "files" ? "files" : "matches"}`;
  return [notice("overview", `where the ${what} are: ${counts.join(", ")}`)];
}
