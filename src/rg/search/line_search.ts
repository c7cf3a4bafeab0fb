// The search behind `dowse rg` and `dowse grep`. It yields whole lines as byte strings.
//
// query.ts defines its input. patterns.ts and scan_plan.ts decide what to look for; inputs.ts, globs.ts, file_types.ts
// and walk_plan.ts decide where; argument_files.ts reads the files that flags name. passthru.ts and late_nul.ts adjust
// the reports to match ripgrep, groups.ts batches files for parsing, entries.ts orders a file's hits and context, and
// replace.ts applies `--replace`.
import { LINK_FAULTS } from "../../fs/following_disk.ts";
import type { PatternSpec } from "../../pattern/compile.ts";
import { outputFileTest } from "../../platform/stdio.ts";
import type { ByteHit } from "../../scan/hit.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import type { HintWording, Quota, Report, Search, Searched, SearchPlan } from "../../search/search.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import type { Context } from "../../toolkit/context.ts";
import { Annotator } from "../../toolkit/matches/annotator.ts";
import type { Match } from "../../toolkit/types.ts";
import { decodeUtf8, fromByteString } from "../../util/bytes.ts";
import { countChars, excerpt } from "../../util/strings.ts";
import { isFolder, type Start, type WalkPlan } from "../../walk/plan.ts";
import { Entries, type Entry } from "./entries.ts";
import { readGlobs } from "./globs.ts";
import { inGroups } from "../../toolkit/matches/groups.ts";
import { type Input, type Inputs, inputsOf } from "./inputs.ts";
import { LateNul } from "./late_nul.ts";
import { Passthru } from "./passthru.ts";
import { patternOf, patternWarnings, readPatterns, selectsNothing } from "./patterns.ts";
import { type LineQuery, listsMisses, printsLines, showsLines } from "./query.ts";
import { scanOf } from "./scan_plan.ts";
import { readIgnoreFiles, walkOf } from "./walk_plan.ts";

/** ripgrep maps files into memory when it is given no more than this many, and nothing else. */
const MAX_MAPPED_FILES = 10;

interface Parts extends Inputs {
  patterns: string[];
  /** Undefined if files are only listed. */
  pattern: PatternSpec | undefined;
  walk: WalkPlan;
  warnings: string[];
  locatesAll: boolean;
}

export class LineSearch {
  readonly scan: ScanPlan | undefined;
  readonly errors: string[];
  /** Problems that do not change the exit code, such as an unreadable ignore file. */
  readonly warnings: string[];
  readonly #query: LineQuery;
  readonly #parts: Parts;
  readonly #context: Context;
  readonly #search: Search;
  readonly #annotator: Annotator;
  readonly #entries: Entries | undefined;
  readonly #passthru: Passthru | undefined;
  readonly #lateNul: LateNul | undefined;
  readonly #isOutput: ((real: string) => boolean) | undefined;
  #symbols: FileSymbols | undefined;

  private constructor(query: LineQuery, parts: Parts, context: Context) {
    const { pattern, inputs, errors, locatesAll } = parts;
    this.errors = errors;
    this.warnings = parts.warnings;
    this.#query = query;
    this.#parts = parts;
    this.#context = context;
    this.#search = context.newSearch();
    this.#annotator = new Annotator({ symbols: query.symbols && printsLines(query), anchors: false }, context);
    const isMapped = inputs.every((input) => "starts" in input) &&
      (query.maps ?? (errors.length === 0 && !this.hasFolder && this.#starts.length <= MAX_MAPPED_FILES));
    const scan = pattern && scanOf(query, pattern, { locatesAll, readsWhole: isMapped || !!pattern.multiline });
    this.scan = scan;
    this.#entries = scan && new Entries(query, scan);
    this.#passthru = scan && query.passthru && printsLines(query) ? new Passthru(scan) : undefined;
    this.#lateNul = scan?.binary.named.detect === "first block" ? new LateNul(scan.binary.named) : undefined;
    this.#isOutput = scan && context.files.policy.onDisk ? outputFileTest() : undefined;
  }

  /** Reads and checks all that the query names. `locatesAll` asks for the place of every match, as colours need. */
  static async of(
    query: LineQuery,
    { paths, locatesAll }: { paths: string[]; locatesAll: boolean },
    context: Context,
  ): Promise<LineSearch> {
    const { files } = context;
    const patterns = query.mode === "files" ? [] : await readPatterns(query, files);
    const warnings: string[] = [];
    // The emulated program does not compile the pattern if no line can be selected.
    const isUnread = query.mode === "files" || (query.compat && selectsNothing(query, patterns));
    const pattern = isUnread ? undefined : patternOf(query, patterns);
    if (pattern && !query.compat) warnings.push(...patternWarnings(pattern));
    const globs = await readGlobs(query, files);
    const warn = (message: string): unknown => query.silentOnIgnoreFiles || warnings.push(message);
    const extraFiles = await readIgnoreFiles(query, context, warn);
    const walk = walkOf(query, { globs, extraFiles }, context);
    const inputs = await inputsOf(paths, query, globs, context);
    return new LineSearch(query, { ...inputs, patterns, pattern, walk, warnings, locatesAll }, context);
  }

  /** Whether no line can be selected, in which case the emulated program exits before it opens a file. */
  get selectsNothing(): boolean {
    return selectsNothing(this.#query, this.#parts.patterns);
  }

  get readsOnlyStdin(): boolean {
    const [first, ...others] = this.#parts.inputs;
    return others.length === 0 && first !== undefined && "pipe" in first && first.pipe === "-";
  }

  get coverage(): Search["coverage"] {
    return this.#search.coverage;
  }

  get hasFolder(): boolean {
    return this.#starts.some(isFolder);
  }

  /** The read journal's conversation, if there is a journal. */
  get conversation(): string | undefined {
    return this.#annotator.symbolLoader.conversation;
  }

  /** Symbols are looked up only while `quota` still wants hits. */
  async *run(quota: () => Omit<Quota, "keepBytes">): AsyncGenerator<Iterable<Report>, void> {
    const needsAll = this.#passthru !== undefined || this.#query.stats === true;
    const withSymbols = (): Quota => {
      const wanted = quota();
      const keepBytes = wanted.hits > 0 ? this.#annotator.keeps?.bytes ?? 0 : 0;
      return { ...wanted, keepBytes, ...needsAll && { hits: Infinity, count: Infinity } };
    };
    for (const input of this.#parts.inputs) {
      if ("unread" in input) {
        const end = { isBinary: false, named: true, occurrences: 0, bytes: 0 };
        if (listsMisses(this.#query)) {
          yield [{ kind: "searched", path: input.unread, reached: 0, count: 0, hits: [], end }];
        }
        continue;
      }
      const batches = this.#search.run(this.#planOf(input), withSymbols);
      const parsesAhead = "starts" in input && this.#annotator.keeps;
      const groups = parsesAhead ? inGroups(batches, () => quota().hits, (group) => this.#parseAhead(group)) : batches;
      for await (const reports of groups) yield this.#rewritten(reports);
    }
  }

  *#rewritten(reports: Iterable<Report>): Generator<Report, void> {
    for (let report of reports) {
      if (report.kind === "skipped" && report.cause === LINK_FAULTS.loop && this.#query.dialect === "grep") {
        this.warnings.push(`${excerpt(report.path, 300)}: ${report.cause}`);
        continue;
      }
      if (report.kind === "searched") {
        if (this.#isOwnOutput(report)) {
          if (this.#query.dialect === "grep" && report.end) {
            this.errors.push(`${excerpt(report.path, 300)} is also the output`);
          }
          continue;
        }
        report = this.#passthru?.withMatchesFound(report) ?? report;
        report = this.#lateNul?.applied(report) ?? report;
      }
      yield report;
    }
  }

  /** A search that read its own output might never end. ripgrep and GNU grep skip that file in different cases. */
  #isOwnOutput({ real }: Searched): boolean {
    if (real === undefined || !this.#isOutput?.(real)) return false;
    const query = this.#query;
    if (query.dialect === "grep") return showsLines(query) && query.maxCount !== 1;
    return !this.#starts.some((start) => start.real === real);
  }

  /** Must be called before `entriesOf` for each file. */
  async startFile({ file, large }: Searched): Promise<void> {
    this.#symbols = await this.#annotator.symbolsOf(file ?? large);
  }

  entriesOf(hit: Searched["hits"][number]): Entry[] {
    const { line, text, spans } = hit as ByteHit;
    const symbols = this.#symbols;
    const column = symbols ? countChars(decodeUtf8(fromByteString(text.slice(0, spans[0] ?? 0)))) + 1 : 0;
    const symbol = this.#annotator.symbolLoader.symbolOf(symbols, symbols?.holding(line, column));
    return this.#entries?.of(hit as ByteHit, this.#query.symbols ? symbol : undefined) ?? [];
  }

  /** `shown` is what was printed of the file, for the journal. */
  endFile(shown: Match[]): void {
    this.#symbols = undefined;
    this.#entries?.endFile();
    this.#annotator.noteShown(shown);
  }

  hints(wording: HintWording): Promise<string[]> {
    const { globs, types } = this.#query;
    const filterNames = this.scan && globs.length + types.length > 0 ? "the globs or types" : undefined;
    const hadPipe = this.#parts.inputs.some((input) => "pipe" in input);
    return this.#search.hints(this.#planOf({ starts: this.#starts }), { wording, filterNames, hadPipe });
  }

  /** Records what was shown in the read journal, and returns any warnings. */
  finish(): string[] {
    return this.#annotator.finish().map(({ message }) => message.slice(1, -1));
  }

  get #starts(): Start[] {
    return this.#parts.inputs.flatMap((input) => "starts" in input ? input.starts : []);
  }

  #parseAhead(reports: Report[]): Promise<void> {
    return this.#annotator.symbolLoader.parseAhead(reports.flatMap((report) => {
      if (report.kind !== "searched" || !report.file) return [];
      // A file that comes in parts may have more hits.
      return { file: report.file, onLines: report.end && report.hits.map(({ line }) => line) };
    }));
  }

  #planOf(input: Exclude<Input, { unread: string }>): SearchPlan {
    const { dialect, compat, maxFileBytes, order, label } = this.#query;
    const walk = { ...this.#parts.walk, starts: "starts" in input ? input.starts : [] };
    const scan = this.scan && this.#passthru ? Passthru.everyLine(this.scan) : this.scan;
    const plan = { walk, scan, skipsOverBytes: maxFileBytes, hints: !compat && !this.#passthru };
    if ("starts" in input) return { ...plan, order, details: this.#isOutput && { realPaths: true } };
    const stdin = label ?? (dialect === "rg" ? "<stdin>" : "(standard input)");
    return { ...plan, pipe: { path: input.pipe, shown: input.pipe === "-" ? stdin : input.pipe } };
  }
}
