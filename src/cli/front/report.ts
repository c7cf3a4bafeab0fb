// Takes a search's findings in order: prints those within the head limit, and accounts for all that is not printed.
import { Buffer } from "node:buffer";
import { Coverage, MAX_OMISSIONS, NameList } from "../../search/coverage.ts";
import type { Match } from "../../answer/wire.ts";
import type { RawHit } from "../../scan/byte_rows.ts";
import { type Finding, NO_BOUNDS, type Quota } from "../../search/job.ts";
import { TOO_LARGE } from "../../search/task.ts";
import { countChars, counted, excerpt } from "../../util/strings.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import type { Annotator } from "../../answer/annotator.ts";
import { asBytes } from "../../walk/ignore_rules.ts";
import type { Command } from "./command.ts";
import { countLines, type Entries, type Entry, type Printer } from "./entries.ts";
import { showsLines } from "../../api/lines/plan.ts";

/** What is withheld is counted this far. */
const COUNTED = 10_000;

export interface Outlets {
  printer: Printer;
  flush(): Promise<void>;
  entries: Entries | undefined;
  annotator: Annotator;
}

export class Report {
  readonly coverage: Coverage = new Coverage();
  /** For stderr: what could not be searched, and what was withheld. */
  readonly errors: string[] = [];
  readonly notes: string[] = [];
  /** Whether there is a match, or in `--files` a file. */
  found = false;
  listed = 0;
  filesSearched = 0;
  holdsVeiled = false;
  readonly #command: Command;
  readonly #outlets: Outlets;
  readonly #limit: number;
  readonly #tooLarge = new NameList();
  #results = 0;
  #file: { count: number; shown: Match[]; symbols: FileSymbols | undefined } | undefined;

  constructor(command: Command, outlets: Outlets) {
    this.#command = command;
    this.#outlets = outlets;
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

  quota(): Quota {
    const { mode, quiet } = this.#command;
    const hits = showsLines(this.#command) ? Math.max(0, this.#limit - this.#results) : 0;
    const needsOne = mode === "matching" || mode === "notMatching" || (quiet && mode !== "json");
    return {
      ...NO_BOUNDS,
      hits,
      count: showsLines(this.#command) ? this.#limit + COUNTED - this.#results : Infinity,
      countPerFile: needsOne ? 1 : Infinity,
      omissions: this.found ? 0 : MAX_OMISSIONS - this.coverage.omissions.length,
      keepBytes: hits > 0 ? this.#outlets.annotator.keeps?.bytes : 0,
    };
  }

  async take(finding: Finding): Promise<void> {
    const { path, real, content, hits = [], omitted, skipped, partial, goesOn } = finding;
    const { annotator, flush } = this.#outlets;
    this.filesSearched += finding.reached;
    this.holdsVeiled ||= finding.veiled ?? false;
    if (omitted) return this.coverage.note(finding);
    if (skipped === TOO_LARGE) return this.#tooLarge.add(path);
    if (skipped) this.errors.push(`${excerpt(path, 300)}: ${skipped}`);
    if (partial) this.errors.push(`${excerpt(path, 300)}: stopped at a line over 16 MiB: a match below it is not here`);
    if (skipped && !finding.raw) return;
    const room = Math.max(0, this.#limit - this.#results);
    const file = this.#file ??= {
      count: 0,
      shown: [],
      symbols: room > 0 ? await annotator.symbolsOf(path, content && { real: real!, content }) : undefined,
    };
    for (const hit of hits.slice(0, room)) for (const _ of this.#print(path, hit as RawHit)) await flush();
    file.count += finding.count;
    if (showsLines(this.#command)) {
      this.#results += finding.binary ? Math.min(finding.count, hits.length + 1) : finding.count;
    }
    if (!goesOn) this.#endFile(finding, room > 0);
  }

  /** Ends a file that the search stopped in, and says what was withheld. */
  finish(clipped: number): void {
    if (this.#file && this.#file.shown.length > 0) {
      this.#endFile({ path: this.#file.shown[0].path, reached: 0, count: 0 }, true);
    }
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
    if (this.#tooLarge.count > 0) {
      this.notes.push(`skipped ${counted(this.#tooLarge.count, "file")} ${TOO_LARGE}: ${this.#tooLarge}`);
    }
  }

  *#print(path: string, hit: RawHit): Generator<void, void> {
    const { printer, entries, annotator } = this.#outlets;
    const { symbols: file, shown } = this.#file!;
    const column = file ? countChars(Buffer.from(hit.text.slice(0, hit.spans[0] ?? 0), "latin1").toString()) + 1 : 0;
    const symbol = this.#command.symbols
      ? annotator.labeller.symbolOf(file, file?.holding(hit.line, column))
      : undefined;
    for (const entry of entries!.of(hit, symbol)) {
      yield* printer.entry(asBytes(path), entry);
      if (shown.length === 0 || annotator.labeller.conversation !== undefined) shown.push(this.#asShown(path, entry));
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

  #endFile({ path, raw, binary }: Finding, hasRoom: boolean): void {
    const { mode, dialect, quiet, nul } = this.#command;
    const { printer, entries, annotator } = this.#outlets;
    const { count, shown } = this.#file!;
    this.#file = undefined;
    entries?.endFile();
    annotator.noteShown(shown);
    this.found ||= count > 0;
    const isSkipped = binary && dialect === "rg" && count === 0 && nul.walked === "quit" && !raw?.bytes;
    const isListed = mode === "notMatching"
      ? count === 0 && !isSkipped
      : count > 0 || (mode === "count" && dialect === "grep");
    if (isListed && !showsLines(this.#command)) this.#results++;
    if (isListed) this.listed++;
    if (mode === "json" || (hasRoom && isListed && !quiet)) printer.endFile(asBytes(path), { count, raw, binary });
    if (!binary || count === 0 || quiet || mode === "matching" || mode === "notMatching") return;
    if (dialect === "grep" && mode === "lines") this.notes.push(`${excerpt(path, 300)}: binary file matches`);
    else if (dialect === "rg" && (shown.length > 0 || (mode !== "lines" && nul.walked === "quit"))) {
      this.notes.push(`${excerpt(path, 300)}: binary from byte ${raw?.nulAt} on: -a shows the matches after it`);
    }
  }
}
