// A file as the parsers of dowse's own read it, and the way from what they find there to facts.
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import { splitLines } from "../../util/strings.ts";
import { widened } from "../extract/extent.ts";
import { shortened } from "../extract/names.ts";
import { type DefinitionFact, type Facts, MAX_NAME_CHARS, type Span, spanListOf, type SymbolKind } from "../facts.ts";

/** What lies deeper is not looked for. That bounds a name path, and how often a token is read. */
export const MAX_DEPTH = 32;

/** A definition, by its offsets in a `JoinedLines`. */
export interface Draft extends Span {
  kind: SymbolKind;
  /** Where its names are written; or what it is called, if it has none. */
  names: Span[] | string;
  parent: Draft | undefined;
  body?: number;
  isDeclaration?: true;
}

export type Findings = Record<"comments" | "strings" | "calls", Span[]> & { drafts: Draft[] };

export class JoinedLines {
  readonly lines: string[];
  /** With LF for every line end. */
  readonly text: string;
  readonly starts: number[] = [];
  /** Of each line; all of its length, if it is blank. */
  readonly indents: number[] = [];
  readonly #file: string;
  readonly #startsInFile: number[] = [];

  constructor(file: string) {
    this.#file = file;
    this.lines = splitLines(file);
    this.text = this.lines.join("\n");
    let [start, startInFile] = [0, 0];
    for (const line of this.lines) {
      this.starts.push(start);
      this.#startsInFile.push(startInFile);
      this.indents.push(line.length - line.trimStart().length);
      start += line.length + 1;
      startInFile += line.length + (file[startInFile + line.length] === "\r" ? 2 : 1);
    }
  }

  /** `drafts` are in the order of their starts, and each is inside its parent. */
  *factsOf({ drafts, comments, strings, calls }: Findings): Steps<Facts> {
    const indexes = new Map<Draft | undefined, number>();
    const definitions: DefinitionFact[] = [];
    for (const draft of drafts) {
      if (definitions.length % 64 === 0) yield;
      const parent = indexes.get(draft.parent) ?? -1;
      indexes.set(draft, definitions.push(this.#definitionOf(draft, parent, definitions[parent]?.[4])) - 1);
    }
    const listOf = (spans: Span[]): number[] => spanListOf(spans).map((offset) => this.inFile(offset));
    const regions = { comments: listOf(comments), strings: listOf(strings), calls: listOf(calls) };
    return { unparsed: [], definitions, regions };
  }

  inFile(offset: number): number {
    const line = Math.max(0, partitionPoint(this.starts.length, (at) => this.starts[at] > offset) - 1);
    return offset + this.#startsInFile[line] - this.starts[line];
  }

  #definitionOf(draft: Draft, parent: number, parentEnd = Infinity): DefinitionFact {
    const { kind, names, body, isDeclaration } = draft;
    const { from, to } = widened(this.#file, { from: this.inFile(draft.from), to: this.inFile(draft.to) });
    // A name is part of one line.
    const named = typeof names === "string" ? [] : names.map(({ from, to }) => (
      { from, name: shortened(this.text.slice(from, Math.min(to, from + 2 * MAX_NAME_CHARS)).split("\n", 1)[0]) }
    ));
    return [
      kind,
      typeof names === "string" ? [names] : named.map(({ name }) => name),
      named.flatMap(({ from, name }) => [this.inFile(from), this.inFile(from + name.length)]),
      from,
      Math.min(to, parentEnd),
      parent,
      body === undefined ? 0 : this.inFile(body),
      isDeclaration ? 1 : 0,
    ];
  }
}
