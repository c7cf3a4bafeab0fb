// Names the symbols of one request's rows, and tells the journal what was shown.
import { digestOf } from "../digest.ts";
import { causeOf } from "../errors.ts";
import type { Veil } from "../scan/veil.ts";
import type { Stop } from "../stop.ts";
import type { Definition } from "./definition.ts";
import { type Depth, FileSymbols, type MatchSymbol } from "./file_symbols.ts";
import { isDeeper, type Journal, type Showing, type Subject } from "./journal.ts";
import { parseFile } from "./parse.ts";

export class Labeller {
  /** Why the journal could not be read or written. */
  failure: string | undefined;
  /** The request stopped before some file was parsed. */
  wasStopped = false;
  readonly #stop: Stop;
  #journal: Journal | undefined;
  readonly #symbols = new WeakMap<Definition, MatchSymbol>();
  readonly #subjects = new WeakMap<MatchSymbol, Subject>();
  readonly #shown = new Map<Subject, Depth>();

  constructor(journal: Journal | undefined, stop: Stop) {
    this.#journal = journal;
    this.#stop = stop;
    this.#withJournal((journal) => journal.catchUp());
  }

  /** Whose reading the depths tell, where anybody knows. */
  get conversation(): string | undefined {
    return this.#journal?.conversation;
  }

  async open(path: string, text: string, veil: Veil | undefined): Promise<FileSymbols | undefined> {
    const parsed = await parseFile(path, text, this.#stop);
    this.wasStopped ||= !parsed && this.#stop.reason !== undefined;
    return parsed && new FileSymbols(path, parsed, veil);
  }

  /** The same object for the same definition. */
  symbolOf(file: FileSymbols | undefined, definition: Definition | undefined): MatchSymbol | null {
    if (!file || !definition) return null;
    if (this.#symbols.has(definition)) return this.#symbols.get(definition)!;
    const symbol = file.describe(definition);
    this.#symbols.set(definition, symbol);
    if (!this.#journal) return symbol;
    const subject = { path: file.path, symbol: symbol.name, hash: digestOf(file.textOf(definition)) };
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

  /** Writes what was noted. Labels tell the state before the request, so this comes last. */
  commit(): void {
    const showings = Array.from(this.#shown, ([subject, depth]): Showing => ({ ...subject, depth }));
    this.#shown.clear();
    this.#withJournal((journal) => journal.record(showings));
  }

  #withJournal(use: (journal: Journal) => void): void {
    try {
      if (this.#journal) use(this.#journal);
    } catch (error) {
      this.failure = `the read journal cannot be kept: ${causeOf(error)}`;
      this.#journal = undefined;
    }
  }
}
