// The search behind `dowse rg` and `dowse grep`, which gives whole lines as byte strings for them to print.
//
// query.ts is what it may be asked, patterns.ts reads `-f` files, and plan.ts makes the plan for the search entry.
// groups.ts gathers files to parse, entries.ts orders a file's hits and context, and replace.ts applies `--replace`.
import { Annotator } from "../../answer/annotator.ts";
import type { Match } from "../../answer/wire.ts";
import { hasPipedInput, isPipe } from "../../platform/stdio.ts";
import type { Context } from "../../request/context.ts";
import type { ByteHit } from "../../scan/hit.ts";
import type { ScanPlan } from "../../scan/plan.ts";
import type { HintWording, Quota, Report, Search, Searched, SearchPlan } from "../../search/search.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { decodeUtf8, fromByteString } from "../../util/bytes.ts";
import { DowseError } from "../../util/errors.ts";
import { countChars } from "../../util/strings.ts";
import { isFolder, type Start } from "../../walk/plan.ts";
import { Entries, type Entry } from "./entries.ts";
import { inGroups } from "./groups.ts";
import { readPatterns } from "./patterns.ts";
import { scanOf, startAt, walkOf } from "./plan.ts";
import { type LineQuery, showsLines } from "./query.ts";

/** A run of files and folders, or the path of a pipe. */
type Input = Start[] | string;

export class LineSearch {
  /** Nothing where files are only listed. */
  readonly scan: ScanPlan | undefined;
  /** Why some of the paths cannot be searched. */
  readonly errors: string[] = [];
  readonly #query: LineQuery;
  readonly #context: Context;
  readonly #search: Search;
  readonly #annotator: Annotator;
  readonly #entries: Entries | undefined;
  readonly #inputs: Input[] = [];
  #symbols: FileSymbols | undefined;

  private constructor(query: LineQuery, scan: ScanPlan | undefined, context: Context) {
    this.scan = scan;
    this.#query = query;
    this.#context = context;
    this.#search = context.newSearch();
    this.#annotator = new Annotator(
      { symbols: query.symbols && showsLines(query) && !query.quiet, anchors: false },
      context,
    );
    this.#entries = scan && new Entries(query, scan);
  }

  /** Reads and checks the patterns. `locatesAll` asks for the place of every match, as colours need. */
  static async of(query: LineQuery, { locatesAll }: { locatesAll: boolean }, context: Context): Promise<LineSearch> {
    if (query.mode === "files") return new LineSearch(query, undefined, context);
    return new LineSearch(query, scanOf(query, await readPatterns(query, context.files), locatesAll), context);
  }

  get coverage(): Search["coverage"] {
    return this.#search.coverage;
  }

  get hasFolder(): boolean {
    return this.#starts.some(isFolder);
  }

  /** Whose reading the depths of symbols tell, where there is a journal. */
  get conversation(): string | undefined {
    return this.#annotator.labeller.conversation;
  }

  /** Takes the paths to search, in order. With none, it is standard input if that is piped, or else the root. */
  async locate(paths: string[]): Promise<void> {
    const { files } = this.#context;
    const takesPatterns = this.#query.patterns.some((given) => typeof given !== "string" && given.file === "-");
    const readsStdin = (): boolean => this.scan !== undefined && !takesPatterns && hasPipedInput();
    for (const path of paths.length > 0 ? paths : [readsStdin() ? "-" : ""]) {
      const isStream = path === "-" || (files.policy.approve && files.policy.onDisk && isPipe(path));
      if (isStream) this.#inputs.push(path);
      else await this.#addStart(path);
    }
    // With strict rules, a rules file that cannot be read is an error even where nothing is searched.
    await files.redaction();
  }

  /** Hits are wanted with their symbols for as long as `quota` wants any. */
  async *run(quota: () => Omit<Quota, "keepBytes">): AsyncGenerator<Iterable<Report>, void> {
    const withSymbols = (): Quota => {
      const wanted = quota();
      return { ...wanted, keepBytes: wanted.hits > 0 ? this.#annotator.keeps?.bytes ?? 0 : 0 };
    };
    for (const input of this.#inputs) {
      const batches = this.#search.run(this.#planOf(input), withSymbols);
      if (typeof input === "string" || !this.#annotator.keeps) yield* batches;
      else yield* inGroups(batches, () => quota().hits, (group) => this.#parseAhead(group));
    }
  }

  /** Comes before the entries of a file. */
  async startFile({ file, large }: Searched): Promise<void> {
    this.#symbols = await this.#annotator.symbolsOf(file ?? large);
  }

  entriesOf(hit: Searched["hits"][number]): Entry[] {
    const { line, text, spans } = hit as ByteHit;
    const symbols = this.#symbols;
    const column = symbols ? countChars(decodeUtf8(fromByteString(text.slice(0, spans[0] ?? 0)))) + 1 : 0;
    const symbol = this.#annotator.labeller.symbolOf(symbols, symbols?.holding(line, column));
    return this.#entries?.of(hit as ByteHit, this.#query.symbols ? symbol : undefined) ?? [];
  }

  /** `shown` is what was printed of the file, for the journal. */
  endFile(shown: Match[]): void {
    this.#symbols = undefined;
    this.#entries?.endFile();
    this.#annotator.noteShown(shown);
  }

  /** After no match, what would have matched. */
  hints(wording: HintWording): Promise<string[]> {
    const { globs, types } = this.#query;
    const filterNames = this.scan && globs.length + types.length > 0 ? "the globs or types" : undefined;
    return this.#search.hints(this.#planOf(this.#starts), { wording, filterNames });
  }

  /** Tells the journal what was shown, and says what could not be done. */
  finish(): string[] {
    return [...this.#context.files.notices, ...this.#annotator.finish()].map(({ message }) => message.slice(1, -1));
  }

  get #starts(): Start[] {
    return this.#inputs.flatMap((input) => typeof input === "string" ? [] : input);
  }

  #parseAhead(reports: Report[]): Promise<void> {
    return this.#annotator.parseAhead(reports.flatMap((report) => {
      if (report.kind !== "searched" || !report.file) return [];
      // A file that comes in parts may have more hits.
      return { file: report.file, onLines: report.end && report.hits.map(({ line }) => line) };
    }));
  }

  async #addStart(path: string): Promise<void> {
    try {
      const start = await startAt(path, this.#context);
      const last = this.#inputs.at(-1);
      if (Array.isArray(last)) last.push(start);
      else this.#inputs.push([start]);
    } catch (error) {
      if (!(error instanceof DowseError)) throw error;
      this.errors.push(error.message);
    }
  }

  #planOf(input: Input): SearchPlan {
    const { dialect, maxFileBytes } = this.#query;
    const walk = walkOf(this.#query, typeof input === "string" ? [] : input, this.#context);
    const plan = { walk, scan: this.scan, skipsOverBytes: maxFileBytes, hints: true };
    if (typeof input !== "string") return plan;
    const stdin = dialect === "rg" ? "<stdin>" : "(standard input)";
    return { ...plan, pipe: { path: input, shown: input === "-" ? stdin : input } };
  }
}
