// Takes a search's reports in order: prints those within the head limit, and accounts for all that is not printed.
import { countLines, type Entry } from "../../api/lines/entries.ts";
import type { LineSearch } from "../../api/lines/line_search.ts";
import { ON_NUL, showsLines } from "../../api/lines/query.ts";
import type { Match } from "../../api/session.ts";
import type { FileEnd, Quota, Report, Searched } from "../../search/search.ts";
import { asByteString } from "../../util/bytes.ts";
import { counted, excerpt } from "../../util/strings.ts";
import type { ColorWriter } from "./color_writer.ts";
import type { Command } from "./command.ts";
import type { Printer } from "./printer.ts";

/** What is withheld is counted this far. */
const COUNTED = 10_000;

interface CurrentFile {
  path: string;
  count: number;
  /** Its entries as the journal wants them; with no journal, only the first. */
  shown: Match[];
}

export class Results {
  /** For stderr: what could not be searched, and what was withheld. */
  readonly errors: string[] = [];
  readonly notes: string[] = [];
  /** Whether there is a match, or in `--files` a file. */
  found = false;
  listed = 0;
  readonly #command: Command;
  readonly #search: LineSearch;
  readonly #printer: Printer;
  readonly #writer: ColorWriter;
  readonly #limit: number;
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
    const { quiet, mode, dialect } = this.#command;
    if (quiet && mode !== "json") return mode === "notMatching" && dialect === "rg" ? this.listed > 0 : this.found;
    return this.#results >= this.#limit + COUNTED;
  }

  quota(): Omit<Quota, "keepBytes"> {
    const { mode, quiet } = this.#command;
    const hasLines = showsLines(this.#command);
    const needsOne = mode === "matching" || mode === "notMatching" || (quiet && mode !== "json");
    return {
      hits: hasLines ? this.#room : 0,
      count: hasLines ? this.#limit + COUNTED - this.#results : Infinity,
      hitsPerFile: Infinity,
      countPerFile: needsOne ? 1 : Infinity,
    };
  }

  /** Takes reports until it is done. */
  async take(reports: Iterable<Report>): Promise<void> {
    for (const report of reports) {
      if (report.kind === "searched") await this.#takeMatches(report);
      else if (report.kind === "listed") {
        this.#endFile({ path: report.path, count: 1, shown: [] }, undefined, this.#room > 0);
      } else if (report.kind === "skipped") this.errors.push(`${excerpt(report.path, 300)}: ${report.cause}`);
      else if (report.kind === "partial") {
        this.errors.push(`${excerpt(report.path, 300)}: stopped at a line over 16 MiB: a match below it is not here`);
      }
      if (this.isDone) return;
    }
  }

  /** Ends a file that the search stopped in, and says what was withheld. */
  finish(clipped: number): void {
    if (this.#file && this.#file.shown.length > 0) this.#endFile(this.#file, undefined, true);
    const withheld = Math.min(this.#results - this.#limit, COUNTED);
    const unit = showsLines(this.#command) ? "more matching line" : "more file";
    if (withheld > 0) {
      const amount = `${this.isDone ? "at least " : ""}${counted(withheld, unit)}`;
      this.notes.push(
        `${amount} withheld after the first ${this.#limit}: narrow the search, or lift --head-limit with 0`,
      );
    }
    if (clipped > 0) {
      this.notes.push(
        `${counted(clipped, "line")} clipped to ${this.#command.maxColumns} bytes: lift -M (--max-columns) with 0`,
      );
    }
    const { oversized } = this.#search.coverage;
    if (oversized.count > 0) {
      this.notes.push(`skipped ${counted(oversized.count, "file")} over --max-filesize: ${oversized}`);
    }
  }

  get #room(): number {
    return Math.max(0, this.#limit - this.#results);
  }

  async #takeMatches(report: Searched): Promise<void> {
    const { path, count, hits, end } = report;
    const room = this.#room;
    if (!this.#file && room > 0) await this.#search.startFile(report);
    const file = this.#file ??= { path, count: 0, shown: [] };
    for (const hit of hits.slice(0, room)) {
      for (const _ of this.#print(file, this.#search.entriesOf(hit))) await this.#writer.flush({ holdsEnd: true });
    }
    file.count += count;
    if (showsLines(this.#command)) this.#results += end?.isBinary ? Math.min(count, hits.length + 1) : count;
    if (end) this.#endFile(file, end, room > 0);
  }

  *#print({ path, shown }: CurrentFile, entries: Entry[]): Generator<void, void> {
    for (const entry of entries) {
      yield* this.#printer.entry(asByteString(path), entry);
      if (shown.length === 0 || this.#search.conversation !== undefined) shown.push(this.#asShown(path, entry));
    }
  }

  /** The entry as the journal wants to hear of it. */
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

  #endFile({ path, count, shown }: CurrentFile, end: FileEnd | undefined, hasRoom: boolean): void {
    const { mode, dialect, quiet, binary } = this.#command;
    this.#file = undefined;
    this.#search.endFile(shown);
    this.found ||= count > 0;
    const quitsAtNul = dialect === "rg" && binary.walked === ON_NUL.quit;
    const isSkipped = quitsAtNul && end?.isBinary && end.bytes === 0;
    const isListed = mode === "notMatching"
      ? count === 0 && !isSkipped
      : count > 0 || (mode === "count" && dialect === "grep");
    if (isListed && !showsLines(this.#command)) this.#results++;
    if (isListed) this.listed++;
    if (mode === "json" || (hasRoom && isListed && !quiet)) this.#printer.endFile(asByteString(path), count, end);
    if (!end?.isBinary || count === 0 || quiet || mode === "matching" || mode === "notMatching") return;
    if (dialect === "grep" && mode === "lines") this.notes.push(`${excerpt(path, 300)}: binary file matches`);
    else if (dialect === "rg" && (shown.length > 0 || (mode !== "lines" && quitsAtNul))) {
      this.notes.push(`${excerpt(path, 300)}: binary from byte ${end.nulAt} on: -a shows the matches after it`);
    }
  }
}
