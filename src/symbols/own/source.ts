// A file as one string, in which parsers count offsets, and the way from those to lines and definitions.
import { partitionPoint } from "../../util/sorted.ts";
import type { Steps } from "../../util/steps.ts";
import {
  comparePoints,
  type Definition,
  type Extent,
  type Found,
  type Point,
  type Regions,
  type Span,
} from "../definition.ts";

/** What lies deeper is not looked for. That bounds a name path, and how often a token is read. */
export const MAX_DEPTH = 32;
const MAX_NAME_CHARS = 200;
const ENDS_LINE = /^[\s;,]*($|\/\/|\/\*|#|--)/;

/** A definition, by offsets. */
export interface Draft extends Span, Pick<Definition, "kind" | "isDeclaration"> {
  /** Where its names are written; or what it is called, if it has none. */
  names: Span[] | string;
  parent: Draft | undefined;
  body?: number;
}

export type OwnParser = (lines: string[]) => Steps<Found>;

export type Findings = Record<"comments" | "strings" | "calls", Span[]> & { drafts: Draft[] };

export class JoinedLines {
  /** With LF for every line end. */
  readonly text: string;
  readonly starts: number[] = [];
  /** Of each line; all of its length, if it is blank. */
  readonly indents: number[] = [];
  readonly #lines: string[];

  constructor(lines: string[]) {
    this.#lines = lines;
    this.text = lines.join("\n");
    let start = 0;
    for (const line of lines) {
      this.starts.push(start);
      this.indents.push(line.length - line.trimStart().length);
      start += line.length + 1;
    }
  }

  /** `drafts` are in the order of their starts, and each is inside its parent. */
  *resultOf({ drafts, ...spans }: Findings): Steps<Found> {
    const made = new Map<Draft | undefined, Definition>();
    for (const draft of drafts) {
      yield;
      made.set(draft, this.#definitionOf(draft, made.get(draft.parent)));
    }
    const regions: Regions = { comments: [], strings: [], calls: [] };
    for (const part of ["comments", "strings", "calls"] as const) {
      for (const span of spans[part]) if (regions[part].push(this.#extentOf(span)) % 256 === 0) yield;
    }
    return { definitions: [...made.values()], regions };
  }

  #definitionOf(draft: Draft, parent: Definition | undefined): Definition {
    const { kind, names, body, isDeclaration } = draft;
    const { start, end } = this.#widened(this.#extentOf(draft));
    const spans = typeof names === "string" ? [] : names.map((span) => this.#shortened(span));
    const definition: Definition = {
      kind,
      names: typeof names === "string" ? [names] : spans.map(({ from, to }) => this.text.slice(from, to)),
      nameRanges: spans.map((span) => this.#extentOf(span)),
      start,
      end: parent && comparePoints(end, parent.end) > 0 ? parent.end : end,
      parent,
    };
    if (body !== undefined) definition.body = this.#pointAt(body);
    if (isDeclaration) definition.isDeclaration = true;
    return definition;
  }

  /** A name is part of one line, and is not cut within a character. */
  #shortened({ from, to }: Span): Span {
    const [name] = this.text.slice(from, Math.min(to, from + MAX_NAME_CHARS)).split("\n", 1);
    return { from, to: from + name.replace(/[\uD800-\uDBFF]$/, "").length };
  }

  #pointAt(offset: number): Point {
    const line = partitionPoint(this.starts.length, (at) => this.starts[at] > offset);
    return { line, at: offset - this.starts[line - 1] };
  }

  #extentOf({ from, to }: Span): Extent {
    return { start: this.#pointAt(from), end: this.#pointAt(to) };
  }

  /** Takes in the indentation before it, and the punctuation or comment after it, as is done with a grammar. */
  #widened({ start, end }: Extent): Extent {
    const last = this.#lines[end.line - 1];
    return {
      start: { line: start.line, at: this.indents[start.line - 1] >= start.at ? 0 : start.at },
      end: { line: end.line, at: ENDS_LINE.test(last.slice(end.at, end.at + 200)) ? last.length : end.at },
    };
  }
}
