// Drops the matches that `only`, `tests` or a name path rule out, before the collector counts them.
import { compilePattern } from "../../pattern/compile.ts";
import { Locator } from "../../pattern/locator.ts";
import type { Hit } from "../../scan/hit.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import { NO_BOUNDS, type Quota } from "../../search/job.ts";
import type { Report, Searched } from "../../search/report.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { MAX_PARSED_BYTES, SymbolLoader } from "../../symbols/loader.ts";
import { hasRole, matchesIn, partFor, type Role } from "../../symbols/roles.ts";
import { isTestCode, isTestPath, mayHoldTests } from "../../symbols/test_files.ts";
import type { Part } from "../../syntax/facts.ts";
import type { Deadline } from "../../util/deadline.ts";
import { groupedBy } from "../../util/groups.ts";
import { countChars, counted, NameList } from "../../util/strings.ts";
import { CR_LINE_ENDS } from "../../walk/ignore_rules.ts";
import type { Context } from "../context.ts";
import { hintNotice, notice } from "../notices.ts";
import type { Notice } from "../types.ts";
import { GRAMMARS_MISSING } from "./annotator.ts";
import { linesOf, withContext } from "./context_lines.ts";

export interface MatchCriteria {
  only?: Role;
  dropsTests?: boolean;
  /** Joins the parts of a large file, so that a body is laid out around all of its matches. */
  joinsParts?: boolean;
  /** Keeps only the definitions whose name path ends with this. */
  namePath?: string;
  /** The answer's own loader, if the answer must name the files that could not be parsed. */
  symbolLoader?: SymbolLoader;
}

export class MatchFilter {
  /** The search cannot know what will be dropped, so it may not stop early. */
  readonly quota: Quota = { ...NO_BOUNDS, keepBytes: MAX_PARSED_BYTES };
  /** The files whose matches were all kept, because `only` cannot be applied to them. */
  readonly unclassified: Set<string> = new Set();
  readonly #criteria: MatchCriteria;
  readonly #scan: ScanPlan;
  readonly #deadline: Deadline;
  readonly #symbolLoader: SymbolLoader;
  readonly #locator: Locator;
  readonly #droppedTests = new Set<string>();
  readonly #unparsedLines = new NameList();
  #otherMatches = 0;
  /** The parts so far of a file that is classified once it is complete. */
  #pending: Searched | undefined;

  constructor(criteria: MatchCriteria, scan: ScanPlan, { deadline, parsing }: Context) {
    this.#criteria = criteria;
    this.#scan = scan;
    this.#deadline = deadline;
    this.#symbolLoader = criteria.symbolLoader ?? new SymbolLoader(undefined, deadline, parsing);
    this.#locator = Locator.of(compilePattern(scan.pattern));
  }

  /** Parses the files of some reports on all threads, as far as their hits need, before `apply` is given them. */
  async prepare(reports: Report[]): Promise<void> {
    const upcoming = reports.flatMap((report) => {
      if (report.kind !== "searched" || !report.file || !this.#needsParsing(report.path)) return [];
      // A file that comes in parts may have more hits.
      const isWhole = report.end !== undefined && this.#pending?.path !== report.path &&
        reports.filter((each) => each.path === report.path).length === 1;
      return isWhole ? { file: report.file, onLines: report.hits.flatMap(linesOfHit) } : [];
    });
    for (const [holdsTests, files] of groupedBy(upcoming, ({ file }) => mayHoldTests(file.shown))) {
      await this.#symbolLoader.parseAhead(files, this.#partsFor(holdsTests));
    }
  }

  /** Returns what is kept of a report: undefined if nothing is, more of the file is to come, or the request stopped. */
  async apply(part: Searched): Promise<Searched | undefined> {
    const { only, dropsTests } = this.#criteria;
    if (dropsTests && isTestPath(part.path)) {
      this.#droppedTests.add(part.path);
      return undefined;
    }
    const needsParsing = this.#needsParsing(part.path);
    if (!needsParsing && !this.#criteria.joinsParts) return part;
    const earlier = this.#pending?.path === part.path ? this.#pending : undefined;
    const report = earlier
      ? { ...earlier, count: earlier.count + part.count, hits: earlier.hits.concat(part.hits), end: part.end }
      : part;
    if (report.large && needsParsing) await this.#symbolLoader.open(report.large);
    if (!report.file || report.end?.isBinary) return this.#asUnclassified(report);
    this.#pending = report.end ? undefined : report;
    if (this.#pending) return undefined;
    if (!needsParsing) return report;
    const symbols = await this.#symbolLoader.open(report.file, this.#partsFor(mayHoldTests(part.path)));
    const hits = symbols && (!only || symbols.facts[partFor(only)]) ? await this.#classify(report, symbols) : undefined;
    if (this.#deadline.reason) return undefined;
    if (!hits) return this.#asUnclassified(report);
    return hits.length > 0 ? { ...report, count: hits.length, hits } : undefined;
  }

  notices(keptMatches: number): Notice[] {
    const { only, namePath } = this.#criteria;
    const tests = this.#droppedTests.size;
    const notices: Notice[] = [];
    if (this.unclassified.size > 0) {
      const names = NameList.of(this.unclassified);
      const faults = new Set(this.#symbolLoader.unparsed.values());
      const causes = [faults.has("no grammar") && GRAMMARS_MISSING, faults.has("CR line ends") && CR_LINE_ENDS];
      const why = causes.some(Boolean) ? ` (${causes.filter(Boolean).join("; ")})` : "";
      notices.push(notice("unparsed", `cannot apply \`only\` to ${names}${why}, so all matches there are kept`));
    }
    if (this.#unparsedLines.count > 0) {
      notices.push(
        notice(
          "unparsed",
          `cannot apply \`only\` to ${this.#unparsedLines} (did not parse), so those matches are kept`,
        ),
      );
    }
    if (tests > 0) notices.push(hintNotice(`tests: false left out matches in ${counted(tests, "file")}`));
    if (keptMatches === 0 && this.#otherMatches > 0 && namePath === undefined) {
      const others = counted(this.#otherMatches, "line matches", "lines match");
      notices.push(hintNotice(`without only: "${only}", ${others}`));
    }
    return notices;
  }

  #needsParsing(path: string): boolean {
    const { only, dropsTests = false } = this.#criteria;
    return !(dropsTests && isTestPath(path)) && (only !== undefined || (dropsTests && mayHoldTests(path)));
  }

  #partsFor(holdsTests: boolean): Part[] {
    const { only, dropsTests } = this.#criteria;
    return [...new Set([partFor(only ?? "definitions"), ...dropsTests && holdsTests ? ["definitions" as const] : []])];
  }

  /** Keeps the matches that cannot be classified, unless a name path is wanted, which only a symbol has. */
  #asUnclassified(report: Searched): Searched | undefined {
    const { only, namePath } = this.#criteria;
    if (namePath !== undefined) return undefined;
    if (only) this.unclassified.add(report.path);
    return report;
  }

  /** Returns the hits to keep, or undefined if the request was stopped. */
  async #classify({ path, hits }: Searched, symbols: FileSymbols): Promise<Hit[] | undefined> {
    const { dropsTests, namePath } = this.#criteria;
    const named = namePath === undefined ? undefined : linesNaming(symbols, namePath);
    const kept: Hit[] = [];
    for (const hit of hits) {
      if (this.#deadline.shouldYield) await this.#deadline.yieldToEventLoop();
      if (this.#deadline.reason) return undefined;
      const withRole = named ? named.has(hit.line) && hit : this.#withRole(hit, path, symbols);
      if (!withRole) this.#otherMatches++;
      else if (dropsTests && mayHoldTests(path) && isTestCode(symbols, symbols.holding(hit.line, withRole.column))) {
        this.#droppedTests.add(path);
      } else kept.push(withRole);
    }
    const { before, after } = this.#scan;
    if (kept.length === hits.length || before + after === 0) return kept;
    // A match that is dropped may be context to one that is kept.
    const known = linesOf(hits);
    return withContext(
      kept,
      ({ line, end_line = line }) => [{ first: line - before, last: end_line + after }],
      (at) => known.get(at),
    );
  }

  /** Returns the hit with the column of its first match that has the role, or undefined if none has. */
  #withRole(hit: Hit, path: string, symbols: FileSymbols): Hit | undefined {
    const { only } = this.#criteria;
    if (!only) return hit;
    const matches = matchesIn(symbols, hit, this.#locator);
    const start = matches.find((match) => hasRole(symbols, match, only))?.start;
    if (!start && matches.some((match) => symbols.isUnparsed(match))) {
      this.#unparsedLines.add(`${path}:${hit.line}`);
      return hit;
    }
    if (!start) return undefined;
    if (start.line !== hit.line || hit.truncated) return hit;
    return { ...hit, column: countChars(symbols.lines[hit.line - 1].slice(0, start.at)) + 1 };
  }
}

function linesOfHit({ line, end_line = line }: Hit): number[] {
  return Array.from({ length: end_line - line + 1 }, (_, at) => line + at);
}

function linesNaming(symbols: FileSymbols, namePath: string): Set<number | undefined> {
  const named = symbols.definitions.filter((definition) => `/${symbols.nameOf(definition)}`.endsWith(`/${namePath}`));
  return new Set(named.map(({ nameRanges }) => nameRanges.at(-1)?.end.line));
}
