// Consumes a search's reports in order: prints those within the head limit, and counts the rest.
import type { Match } from "../../api/session.ts";
import type { FileEnd, Quota, Report, Searched } from "../../search/search.ts";
import { asByteString } from "../../util/bytes.ts";
import { counted, excerpt } from "../../util/strings.ts";
import type { Command } from "../flags/command.ts";
import { countLines, type Entry } from "../search/entries.ts";
import type { LineSearch } from "../search/line_search.ts";
import { hasStats, isCounting, listsMisses, printsLines, showsLines } from "../search/query.ts";
import type { ColorWriter } from "./color_writer.ts";
import type { Printer } from "./printer.ts";
import { Stats } from "./stats.ts";

/** Results past the head limit are counted up to this many. */
const COUNTED = 10_000;

interface CurrentFile {
  path: string;
  count: number;
  /** The printed entries, for the read journal. Without a journal only the first is kept. */
  shown: Match[];
  stats: Stats;
  /** How many bytes had been written before this file. */
  from: number;
}

export class Results {
  /** For stderr: what could not be searched, and what was withheld. */
  readonly errors: string[] = [];
  readonly notes: string[] = [];
  /** Whether the exit code is that of success, errors aside. */
  succeeded = false;
  readonly #command: Command;
  readonly #search: LineSearch;
  readonly #printer: Printer;
  readonly #writer: ColorWriter;
  readonly #limit: number;
  readonly #total = new Stats();
  #results = 0;
  #file: CurrentFile | undefined;

  constructor(command: Command, search: LineSearch, { printer, writer }: { printer: Printer; writer: ColorWriter }) {
    this.#command = command;
    this.#search = search;
    this.#printer = printer;
    this.#writer = writer;
    this.#limit = command.quiet ? Infinity : command.headLimit || Infinity;
  }

  get isAtLimit(): boolean {
    return this.#results >= this.#limit;
  }

  get isDone(): boolean {
    const command = this.#command;
    if (command.stats && hasStats(command)) return false;
    return command.quiet && !hasStats(command) ? this.succeeded : this.#results >= this.#limit + COUNTED;
  }

  quota(): Omit<Quota, "keepBytes"> {
    const { mode, quiet } = this.#command;
    const hasLines = showsLines(this.#command);
    const needsOne = (mode === "matching" || mode === "notMatching" || quiet) && !hasStats(this.#command);
    return {
      hits: hasLines ? this.#room : 0,
      count: hasLines ? this.#limit + COUNTED - this.#results : Infinity,
      hitsPerFile: Infinity,
      countPerFile: needsOne ? 1 : Infinity,
    };
  }

  async take(reports: Iterable<Report>): Promise<void> {
    for (const report of reports) {
      if (report.kind === "searched") await this.#takeMatches(report);
      else if (report.kind === "listed") {
        this.#endFile({ ...this.#newFile(report.path), count: 1 }, undefined, this.#room > 0);
      } else if (report.kind === "skipped" && !this.#search.coverage.brokenIgnoreFiles.has(report.path)) {
        this.errors.push(`${excerpt(report.path, 300)}: ${report.cause}`);
      } else if (report.kind === "partial") {
        this.errors.push(`${excerpt(report.path, 300)}: stopped at a line over 16 MiB: a match below it is not here`);
      }
      if (this.isDone) return;
    }
  }

  /** Ends the output, including a file that the search stopped in, and notes what was withheld. */
  finish(): void {
    const { compat, passthru } = this.#command;
    if (this.#file && this.#file.shown.length > 0) this.#endFile(this.#file, undefined, true);
    const withheld = Math.min(this.#results - this.#limit, this.isDone ? COUNTED : Infinity);
    const unit = !showsLines(this.#command) ? "more file" : passthru ? "more line" : "more matching line";
    if (withheld > 0) {
      const amount = `${this.isDone ? "at least " : ""}${counted(withheld, unit)}`;
      this.notes.push(
        `${amount} withheld after the first ${this.#limit}: narrow the search, or give --head-limit 0`,
      );
    }
    const { oversized, filesSearched } = this.#search.coverage;
    this.#total.figures.searches = filesSearched;
    this.notes.push(...this.#printer.finish(this.#total));
    if (oversized.count > 0 && !compat) {
      this.notes.push(`skipped ${counted(oversized.count, "file")} over --max-filesize: ${oversized}`);
    }
  }

  get #room(): number {
    return Math.max(0, this.#limit - this.#results);
  }

  #newFile(path: string): CurrentFile {
    return { path, count: 0, shown: [], stats: new Stats(), from: this.#writer.written };
  }

  async #takeMatches(report: Searched): Promise<void> {
    const { path, count, hits, end } = report;
    const { passthru } = this.#command;
    const room = this.#room;
    const hasLines = showsLines(this.#command);
    if (!this.#file && room > 0) await this.#search.startFile(report);
    const file = this.#file ??= this.#newFile(path);
    const counts = hasStats(this.#command);
    for (const [place, hit] of (this.#command.stats ? hits : hits.slice(0, room)).entries()) {
      const entries = this.#search.entriesOf(hit);
      for (const entry of counts ? entries : []) file.stats.count(entry, printsLines(this.#command));
      if (!hasLines || place >= room) continue;
      for (const _ of this.#print(file, entries)) await this.#writer.flush({ holdsEnd: true });
    }
    file.count += count;
    if (hasLines) this.#results += passthru ? hits.length : end?.isBinary ? Math.min(count, hits.length + 1) : count;
    if (end) this.#endFile(file, end, room > 0);
  }

  *#print({ path, shown }: CurrentFile, entries: Entry[]): Generator<void, void> {
    for (const entry of entries) {
      yield* this.#printer.entry(asByteString(path), entry);
      if (shown.length === 0 || this.#search.conversation !== undefined) shown.push(this.#asShown(path, entry));
    }
  }

  /** Converts an entry to the form that the read journal records. */
  #asShown(path: string, { line, text, symbol }: Entry): Match {
    const { onlyMatching, replacement, maxColumns, mode } = this.#command;
    const isClipped = maxColumns > 0 && text.split(/(?<=\n)/).some(({ length }) => length > maxColumns + 1);
    const isPartial = mode === "lines" && (onlyMatching || replacement !== undefined || isClipped);
    return {
      path,
      line,
      end_line: line + countLines(text) - 1,
      column: 1,
      text,
      symbol,
      truncated: isPartial || undefined,
    };
  }

  #endFile(file: CurrentFile, end: FileEnd | undefined, hasRoom: boolean): void {
    const command = this.#command;
    const { mode, dialect, quiet, binary } = command;
    const { path, shown, stats, from } = file;
    this.#file = undefined;
    this.#search.endFile(shown);
    const wasCutShort = dialect === "rg" && end?.isBinary === true && !end.named && binary !== "search";
    const isDropped = wasCutShort && this.#dropsBinary(file, end);
    const count = isDropped ? 0 : file.count;
    const hasLines = showsLines(command);
    const isListed = !isDropped && (count > 0 ? mode !== "notMatching" : listsMisses(command));
    this.succeeded ||= mode === "notMatching" && dialect === "rg" ? count === 0 : count > 0;
    if (isListed && !hasLines) this.#results++;

    const printed = (): number => hasLines ? this.#writer.written - from : 0;
    const found = { searches: 1, searches_with_match: Number(file.count > 0), bytes_searched: end?.bytes ?? 0 };
    Object.assign(stats.figures, found, { bytes_printed: printed() });
    if (hasLines ? hasRoom || shown.length > 0 : hasRoom && isListed && !quiet) {
      this.#printer.endFile(asByteString(path), { count, end, wasCutShort, stats });
    }
    if (mode === "lines") stats.figures.bytes_printed = printed();
    this.#total.add(stats);
    if (end?.isBinary && file.count > 0 && !quiet) this.#noteBinary(file, end, wasCutShort);
  }

  /** Whether a file that turned out binary is left out of counts and lists, as if it had not been searched. */
  #dropsBinary({ count }: CurrentFile, end: FileEnd): boolean {
    const { compat, quiet, maxCount } = this.#command;
    if (end.bytes === 0) return true;
    if (!compat || showsLines(this.#command)) return false;
    // ripgrep finds the NUL only if it keeps reading after the first match.
    const readsOn = hasStats(this.#command) || (isCounting(this.#command) && !quiet);
    return count === 0 || (readsOn && count !== maxCount);
  }

  #noteBinary({ path, shown }: CurrentFile, end: FileEnd, wasCutShort: boolean): void {
    const { mode, dialect, compat } = this.#command;
    const isCounted = isCounting(this.#command);
    // With --compat, the remark on a binary file is already printed among the lines.
    const isUnsaid = compat
      ? isCounted && wasCutShort
      : shown.length > 0 || (mode === "json" || isCounted) && wasCutShort;
    if (dialect === "grep" && mode === "lines") this.notes.push(`${excerpt(path, 300)}: binary file matches`);
    else if (dialect === "rg" && isUnsaid) {
      this.notes.push(`${excerpt(path, 300)}: binary from byte ${end.nulAt} on: -a shows the matches after it`);
    }
  }
}
