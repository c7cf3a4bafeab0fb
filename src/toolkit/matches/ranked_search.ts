// A search answered for reading, in three steps. `collect` finds the files that match. `rank` searches again, with
// their content, those that seem to define the name, so that only they are parsed. `page` lays out the best first.
//
// Every page must see the same order. So only the files that lie wholly within the first hits are ranked, and the rest
// follow in path order.
import { compilePattern } from "../../pattern/compile.ts";
import { Locator } from "../../pattern/locator.ts";
import type { Quota, Searched } from "../../search/search.ts";
import { guessDefinitionMatch } from "../../symbols/guess.ts";
import {
  classOf,
  type DefinitionMatch,
  definitionMatchOf,
  type FileClass,
  inOrderOfInterest,
} from "../../symbols/ranking.ts";
import type { StopReason } from "../../util/deadline.ts";
import type { Context } from "../context.ts";
import { notice } from "../notices.ts";
import { layoutBytesOf } from "../spill.ts";
import type { Notice } from "../types.ts";
import { FILES_PER_PAGE } from "../window.ts";
import { MatchAnswer } from "./answer.ts";
import { bestBodies, type SearchedFile } from "./best_bodies.ts";
import { type FileResult, MatchCollector } from "./collector.ts";
import type { MatchLayout } from "./layouts.ts";
import type { OverflowFile } from "./overflow.ts";
import type { PlannedSearch } from "./request.ts";
import { MatchSearch } from "./search.ts";
import type { GrepAnswer, GrepRequest } from "./types.ts";

/** Definitions are looked for among this many hits, in this many of their files. */
const RANKED = { hits: 9999, files: 24 };

export interface PageStyle {
  layout: MatchLayout;
  /** Puts the definitions of each file before its other matches. */
  sortsHits: boolean;
  summarizesOverflow: boolean;
  notices?: Notice[];
}

/** A file as the first search found it. */
interface Candidate extends FileResult {
  real: string | undefined;
  fileClass: FileClass;
  /** A guess, until the file has been searched again. */
  definitionMatch: DefinitionMatch;
  rescan?: Promise<Rescan | undefined>;
}

/** A file as it was searched again, with its context and content. */
interface Rescan extends FileResult {
  hits: NonNullable<FileResult["hits"]>;
  /** One for each hit. */
  definitionMatch: DefinitionMatch[];
}

/** Collects more than a page, and guesses from the text of its hits how likely each file is to define the name. */
class CandidatePool extends MatchCollector {
  readonly guesses = new Map<string, DefinitionMatch>();
  readonly realPaths = new Map<string, string>();
  #guessed = 0;

  /** A definition may come after the matches that `max_per_file` lets through. */
  override quota(): Quota {
    const quota = super.quota();
    const toGuess = RANKED.hits - this.#guessed;
    return { ...quota, hits: quota.hits + toGuess, hitsPerFile: Math.max(quota.hitsPerFile, toGuess) };
  }

  override add(matches: Searched): FileResult | undefined {
    const { path, real, hits } = matches;
    if (real !== undefined) this.realPaths.set(path, real);
    for (const hit of hits.slice(0, RANKED.hits - this.#guessed)) {
      this.guesses.set(path, Math.max(this.guesses.get(path) ?? 0, guessDefinitionMatch(hit)));
      this.#guessed++;
    }
    return super.add(matches);
  }
}

export class RankedSearch {
  /** What `collect` found, without context lines. */
  files: Candidate[] = [];
  readonly #planned: PlannedSearch;
  readonly #context: Context;
  readonly #pool: CandidatePool;
  readonly #search: MatchSearch;
  readonly #locator: Locator;
  /** Why ranking was stopped, if it was. */
  #stopped: StopReason | undefined;

  constructor(planned: PlannedSearch, context: Context) {
    const { plan, bounds } = planned;
    const { offset, limit, skip, perFile } = bounds;
    // A row takes two bytes at least.
    const mostShown = Math.min(limit.value, layoutBytesOf(context.settings));
    const pageEnd = offset + (skip === undefined ? mostShown : (skip + FILES_PER_PAGE + 1) * perFile);
    const poolLimit = { ...limit, value: Math.max(RANKED.hits, pageEnd + 1) };
    this.#planned = planned;
    this.#context = context;
    this.#pool = new CandidatePool({ ...bounds, offset: 0, limit: poolLimit, skip: undefined, keeps: undefined });
    const bare = { ...plan, scan: { ...plan.scan, before: 0, after: 0 }, details: { realPaths: true } };
    this.#search = new MatchSearch(bare, this.#pool, context);
    this.#locator = Locator.of(compilePattern(plan.scan.pattern));
  }

  get totalMatches(): number {
    return this.#pool.totalMatches;
  }

  get classifiedCount(): number {
    return this.files.reduce(
      (sum, { fileClass, hits }) => sum + (fileClass === "unclassified" ? 0 : hits?.length ?? 1),
      0,
    );
  }

  async collect(): Promise<void> {
    const { guesses, realPaths } = this.#pool;
    this.files = (await wholeFilesOf(this.#search)).map((file) => ({
      ...file,
      real: realPaths.get(file.path),
      fileClass: this.#search.isUnclassified(file.path) ? "unclassified" : classOf(file.path, file.hits ?? []),
      definitionMatch: guesses.get(file.path) ?? 0,
    }));
  }

  /** `byRelevance` orders the files that rank equally. By default they stay in path order. */
  async rank(byRelevance: <File extends FileResult>(files: File[]) => File[] = (files) => files): Promise<void> {
    let matches = 0;
    const head = byRelevance(this.files.filter((file) => {
      matches += this.#matchesIn(file);
      return matches < RANKED.hits;
    }));
    const likeliest = inOrderOfInterest(head).sort((a, b) =>
      Math.sign(b.definitionMatch) - Math.sign(a.definitionMatch)
    );
    for (const [at, file] of likeliest.entries()) {
      const isWorthParsing = at < RANKED.files && (file.definitionMatch > 0 || head.length <= RANKED.files);
      const rescan = isWorthParsing ? await this.#rescanOnce(file) : undefined;
      file.definitionMatch = rescan?.definitionMatch.reduce((a, b) => Math.max(a, b)) ?? 0;
    }
    const ordered = inOrderOfInterest(head);
    const scores = this.#planned.plan.criteria?.joinsParts ? await this.#chooseBodies(ordered) : undefined;
    if (scores) ordered.sort((a, b) => (scores.get(b.path) ?? 0) - (scores.get(a.path) ?? 0));
    this.files = [...ordered, ...this.files.slice(head.length)];
    this.#stopped = this.#context.deadline.reason;
  }

  /** Returns the score of each file that gets a body. */
  async #chooseBodies(ordered: Candidate[]): Promise<Map<string, number>> {
    const { annotator, bounds: { skip } } = this.#planned;
    const maxBytes = layoutBytesOf(this.#context.settings);
    const files: SearchedFile[] = [];
    // Pages by file, and an answer with no bound, are for a program, which gets every body.
    if (skip !== undefined || maxBytes === Infinity) return new Map();
    for (const candidate of ordered.slice(0, RANKED.files)) {
      const rescan = await this.#rescanOnce(candidate);
      const symbols = rescan?.file && await annotator.symbolsOf(rescan.file);
      if (rescan?.file && symbols) {
        files.push({ ...rescan, fileClass: candidate.fileClass, symbols, lines: rescan.file.lines() });
      }
    }
    const { bodies, scores } = bestBodies(files, this.#locator, maxBytes);
    annotator.bodies = bodies;
    return scores;
  }

  async page(request: GrepRequest, style: PageStyle): Promise<GrepAnswer> {
    const { layout, sortsHits, summarizesOverflow, notices = [] } = style;
    const isPartial = notices.some(({ kind }) => kind === "unparsed");
    const { bounds, annotator } = this.#planned;
    const collector = new MatchCollector(bounds);
    const overflowFiles = (shown: number): OverflowFile[] => this.#filesAfter(bounds.offset + shown);
    // A request that sets a limit wants just that many matches, and no summary of the rest.
    const overflow = summarizesOverflow ? { overflowFiles, atLimit: request.limit === undefined } : undefined;
    const answer = new MatchAnswer({ collector, annotator, layout, context: this.#context, overflow });
    for (const file of this.files) {
      const { path, hits = [], isBinary = false } = file;
      const picked = collector.add({ path, count: this.#matchesIn(file), hits, end: { isBinary } });
      if (picked) await answer.add([picked.hits ? await this.#withContent(picked, file, sortsHits) : picked]);
      if (collector.isSatisfied) break;
    }
    collector.isSatisfied ||= this.#pool.isSatisfied;
    const summary = await this.#search.summary(request);
    collector.window.hasPages = this.#stopped === undefined;
    const unranked = this.#stopped && !summary.isStopped
      ? [notice(this.#stopped, "stopped before the files were ranked, so there is no next page: narrow the search")]
      : [];
    return answer.finish({ ...summary, isPartial, notices: [...notices, ...unranked, ...summary.notices] });
  }

  #matchesIn({ path, hits }: FileResult): number {
    return this.#pool.matchesByFile.get(path) ?? hits?.length ?? 1;
  }

  /** The window picked hits by position, so this takes the hits at those positions from the second search. */
  async #withContent(
    { hits: picked = [], ...rest }: FileResult,
    file: Candidate,
    sortsHits: boolean,
  ): Promise<FileResult> {
    const rescan = await this.#rescanOnce(file);
    if (!rescan) return { ...rest, hits: picked };
    const first = file.hits?.indexOf(picked[0]) ?? 0;
    const places = rescan.hits.map((_, at) => at);
    // A file that may have more hits than were read must keep its order from page to page.
    if (sortsHits && places.length < RANKED.hits) {
      places.sort((a, b) => rescan.definitionMatch[b] - rescan.definitionMatch[a]);
    }
    return {
      ...rest,
      file: rescan.file,
      hits: places.slice(first, first + picked.length).map((at) => rescan.hits[at]),
    };
  }

  #filesAfter(results: number): OverflowFile[] {
    let passed = 0;
    return this.files.flatMap((file) => {
      const own = file.hits?.length ?? 1;
      const from = Math.max(0, results - passed);
      passed += own;
      return from < own ? { path: file.path, count: own - from, symbols: () => this.#symbolsIn(file, from) } : [];
    });
  }

  /** Names the symbols around a file's hits from `from` on, with the definitions of the matched name first. */
  async #symbolsIn(file: Candidate, from: number): Promise<string[]> {
    const rescan = await this.#rescanOnce(file);
    const symbols = rescan && await this.#planned.annotator.symbolsOf(rescan.file);
    if (!symbols) return [];
    const hits = rescan.hits.map((hit, at) => ({ hit, definitionMatch: rescan.definitionMatch[at] })).slice(from);
    hits.sort((a, b) => b.definitionMatch - a.definitionMatch);
    const holders = new Set(hits.flatMap(({ hit }) => symbols.holding(hit.line, hit.column) ?? []));
    return [...new Set(Array.from(holders, (definition) => symbols.nameOf(definition)))];
  }

  /** Returns undefined if the file is gone or has lost matches, or the request stopped. The first hits then stand. */
  #rescanOnce(file: Candidate): Promise<Rescan | undefined> {
    return file.rescan ??= this.#rescan(file);
  }

  async #rescan({ path, real, hits }: Candidate): Promise<Rescan | undefined> {
    const { plan: { walk, scan, criteria }, bounds, annotator } = this.#planned;
    const { deadline } = this.#context;
    if (!hits || real === undefined || deadline.reason) return undefined;
    const alone = { ...walk, starts: [{ real, shown: path, rulesFrom: real }], alsoNamed: [] };
    const limit = { ...bounds.limit, value: Math.max(hits.length, RANKED.hits) };
    const collector = new MatchCollector({ ...bounds, offset: 0, limit, perFile: Infinity, skip: undefined });
    const [rescan] = await wholeFilesOf(new MatchSearch({ walk: alone, scan, criteria }, collector, this.#context));
    if (!rescan?.hits || rescan.hits.length < hits.length) return undefined;
    const symbols = await annotator.symbolsOf(rescan.file ?? rescan.large);
    const definitionMatch: DefinitionMatch[] = [];
    for (const hit of rescan.hits) {
      if (deadline.shouldYield) await deadline.yieldToEventLoop();
      if (deadline.reason) return undefined;
      definitionMatch.push(symbols ? definitionMatchOf(symbols, hit, this.#locator) : 0);
    }
    return { ...rescan, hits: rescan.hits, definitionMatch };
  }
}

/** Runs a search, and joins the parts in which a large file is reported. */
async function wholeFilesOf(search: MatchSearch): Promise<FileResult[]> {
  const files: FileResult[] = [];
  for await (const picked of search.results()) {
    for (const result of picked) {
      const last = files.at(-1);
      if (last?.path !== result.path) files.push(result);
      else for (const hit of result.hits ?? []) last.hits?.push(hit);
    }
  }
  return files;
}
