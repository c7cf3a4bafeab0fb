// Loads the symbols of one request's files, and tells the journal which were shown.
//
// This folder turns the facts of ../syntax/ into what answers need. file_symbols.ts looks definitions up by place and
// redacts their names; lookup.ts finds them by name. roles.ts says what a match is, guess.ts guesses that with no
// parser, and ranking.ts orders files by it. test_files.ts recognises tests, doc_comment.ts finds the comment above a
// definition, and syntax_errors.ts and json_syntax.ts check an edit.
import { type FileHead, TextFile } from "../redact/text_file.ts";
import { type Depth, isDeeper, type Journal, type Showing, type Subject } from "../state/journal.ts";
import type { ParseFault as SyntaxFault, Part } from "../syntax/facts.ts";
import type { Outcome, ParseHelpers } from "../syntax/parse.ts";
import type { Deadline } from "../util/deadline.ts";
import { causeOf } from "../util/errors.ts";
import { type LineRange, shared, united } from "../util/ranges.ts";
import type { Steps } from "../util/steps.ts";
import type { Definition } from "./definition.ts";
import { FileSymbols, type MatchSymbol } from "./file_symbols.ts";

export const MAX_PARSED_BYTES = 1 << 20;

/** Why a file that has a parser was not parsed. */
export type ParseFault = SyntaxFault | "too large";

/** A file that is about to be opened. With `onLines`, only the facts of those lines will be asked for. */
export interface Upcoming {
  file: TextFile;
  onLines?: number[];
}

export class SymbolLoader {
  /** Why the journal could not be read or written. */
  failure: string | undefined;
  /** The request stopped before some file was parsed. */
  wasStopped = false;
  /** By the file's shown path. None is tried twice. */
  readonly unparsed: Map<string, ParseFault> = new Map();
  readonly #deadline: Deadline;
  #hasCaughtUp = false;
  #journal: Journal | undefined;
  readonly #helpers: ParseHelpers | undefined;
  readonly #parsedAhead = new WeakMap<TextFile, Outcome>();
  readonly #symbols = new WeakMap<Definition, MatchSymbol>();
  readonly #subjects = new WeakMap<MatchSymbol, Subject>();
  readonly #shown = new Map<Subject, Depth>();
  readonly #parts = new Map<Subject, LineRange[]>();

  constructor(journal: Journal | undefined, deadline: Deadline, helpers?: ParseHelpers) {
    this.#helpers = helpers;
    this.#journal = journal;
    this.#deadline = deadline;
  }

  /** The conversation that the depths are of. Undefined if there is no journal. */
  get conversation(): string | undefined {
    return this.#journal?.conversation;
  }

  isTooLarge({ unredacted }: TextFile): boolean {
    return unredacted.size > MAX_PARSED_BYTES;
  }

  /** Parses the files on all threads, so that `open` finds them done. It must then be asked for the same parts. */
  async parseAhead(upcoming: Upcoming[], parts: Part[] = ["definitions"]): Promise<void> {
    const parsable = upcoming.filter(({ file }) => !this.unparsed.has(file.shown) && !this.isTooLarge(file));
    if (parsable.length === 0) return;
    const { parseFiles } = await import("../syntax/parse.ts");
    const tasks = parsable.map(({ file, onLines }) => ({
      path: file.real,
      text: file.unredacted.text,
      parts,
      lines: onLines,
    }));
    const outcomes = await parseFiles(tasks, this.#deadline, this.#helpers);
    for (const [at, { file }] of parsable.entries()) this.#parsedAhead.set(file, outcomes[at]);
  }

  /** Returns undefined if the file has no parser, could not be parsed (see `unparsed`), or the request stopped. */
  async open(file: TextFile | FileHead, parts?: Part[]): Promise<FileSymbols | undefined> {
    const { real, shown } = file;
    if (this.unparsed.has(shown)) return undefined;
    if (!(file instanceof TextFile) || this.isTooLarge(file)) {
      const { languageOf } = await import("../syntax/languages/registry.ts");
      if (languageOf(real, file instanceof TextFile ? file.unredacted.text : file.head)) {
        this.unparsed.set(shown, "too large");
      }
      return undefined;
    }
    if (!this.#parsedAhead.has(file)) await this.parseAhead([{ file }], parts);
    const parsed = this.#parsedAhead.get(file) ?? "stopped";
    this.#parsedAhead.delete(file);
    if (typeof parsed === "string" && parsed !== "no parser" && parsed !== "stopped") this.unparsed.set(shown, parsed);
    if (parsed === "stopped") this.wasStopped = true;
    if (typeof parsed === "string") return undefined;
    this.#hasCaughtUp ||= await this.#catchUp();
    if (this.#hasCaughtUp) return new FileSymbols(real, file.unredacted.text, parsed, file.redactor);
    // With a part of the journal, depths would be wrong.
    this.wasStopped = true;
    return undefined;
  }

  /** The same object for the same definition. */
  symbolOf(file: FileSymbols | undefined, definition: Definition | undefined): MatchSymbol | null {
    if (!file || !definition) return null;
    const known = this.#symbols.get(definition);
    if (known) return known;
    const symbol = file.describe(definition);
    this.#symbols.set(definition, symbol);
    if (!this.#journal) return symbol;
    const subject = { path: file.path, symbol: symbol.name, hash: file.hashOf(definition) };
    this.#subjects.set(symbol, subject);
    symbol.depth = this.#journal.depthOf(subject) ?? null;
    return symbol;
  }

  /** `isWhole` tells which lines of its file were shown uncut. With all of them it is `full`, and else `otherwise`. */
  noteShown(symbol: MatchSymbol, isWhole: (line: number) => boolean, otherwise: Depth | undefined): void {
    const subject = this.#subjects.get(symbol);
    if (!subject) return;
    let line = symbol.start_line;
    while (line <= symbol.end_line && isWhole(line)) line++;
    const depth = line > symbol.end_line ? "full" : otherwise;
    if (depth && isDeeper(depth, this.#shown.get(subject))) this.#shown.set(subject, depth);
  }

  /** Notes the definitions that `read` has shown lines of. These add up with the lines that it showed before. */
  *noteRead(file: FileSymbols, shown: LineRange[]): Steps {
    for (const definition of file.definitions) {
      const { start, end } = definition;
      const own = shared([{ first: start.line, last: end.line }], shown);
      const symbol = own.length > 0 && this.symbolOf(file, definition);
      const subject = symbol && this.#subjects.get(symbol);
      if (!subject) continue;
      const added = own.map(({ first, last }) => ({ first: first - start.line + 1, last: last - start.line + 1 }));
      const parts = united([...this.#journal?.partsOf(subject) ?? [], ...added]);
      const isWhole = (line: number): boolean => parts[0].first === 1 && line - start.line < parts[0].last;
      this.noteShown(symbol, isWhole, isWhole(start.line) ? "signature" : undefined);
      if (this.#shown.get(subject) !== "full") this.#parts.set(subject, parts);
      yield;
    }
  }

  /** Writes what was noted. Labels tell the state before the request, so this comes last. */
  commit(): void {
    const showings = Array.from(
      new Set([...this.#shown.keys(), ...this.#parts.keys()]),
      (subject): Showing => ({ ...subject, depth: this.#shown.get(subject), parts: this.#parts.get(subject) }),
    );
    this.#shown.clear();
    this.#parts.clear();
    try {
      this.#journal?.record(showings);
    } catch (error) {
      this.#giveUpJournal(error);
    }
  }

  /** False if the request stopped first. */
  async #catchUp(): Promise<boolean> {
    try {
      return !this.#journal || await this.#deadline.run(this.#journal.catchUp()) === true;
    } catch (error) {
      this.#giveUpJournal(error);
      return true;
    }
  }

  #giveUpJournal(error: unknown): void {
    this.failure = `the read journal cannot be kept: ${causeOf(error)}`;
    this.#journal = undefined;
  }
}
