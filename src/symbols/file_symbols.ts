// A file's symbols as they may be shown: named by their path, and with no redacted text in a name.
import { digestOf } from "../platform/hash.ts";
import { REDACTED_MARK, type Redactor } from "../redact/redactor.ts";
import { partitionPoint } from "../util/sorted.ts";
import { excerpt, placeAfter, splitLines } from "../util/strings.ts";
import type { Depth } from "../state/journal.ts";
import {
  type Facts,
  MAX_NAME_CHARS,
  overlaps,
  type Span,
  type SpanList,
  spanListOf,
  type SymbolKind,
} from "../syntax/facts.ts";
import type { LineRange } from "../util/ranges.ts";
import { comparePoints, type Definition, type Extent, LineIndex, type Point } from "./definition.ts";

const MAX_HEAD_LENGTH = 1000;

/** The innermost definition that holds a match. */
export interface MatchSymbol {
  /** Its name, after those of the definitions that hold it, such as `Client/timeout`. */
  name: string;
  /** What it defines. */
  kind: SymbolKind;
  /** Its first line, decorators included. */
  start_line: number;
  /** Its last line. */
  end_line: number;
  /** What had been shown of it before this search: null if nothing, or if it has changed. Absent with no `stateDir`. */
  depth?: Depth | null;
}

export function labelOf(symbol: MatchSymbol | null | undefined): string {
  if (!symbol) return "[-]";
  return `[${symbol.depth === undefined ? "" : `${symbol.depth ?? "—"} `}${excerpt(symbol.name, MAX_NAME_CHARS)}]`;
}

const margins = new WeakMap<MatchSymbol, number>();

/** How far the first line of a definition is indented. It is kept beside the symbol, since answers do not have it. */
export function marginOf(symbol: MatchSymbol): number {
  return margins.get(symbol) ?? 0;
}

export class FileSymbols {
  /** The file's real path. */
  readonly path: string;
  readonly text: string;
  readonly facts: Facts;
  readonly index: LineIndex;
  readonly #redactor: Redactor | undefined;
  #lines: string[] | undefined;
  #definitions: Definition[] | undefined;
  #ownNames: SpanList | undefined;
  /** By first and last line, which all the definitions of a minified file share. */
  readonly #hashes = new Map<string, string>();

  constructor(path: string, text: string, facts: Facts, redactor: Redactor | undefined) {
    this.path = path;
    this.text = text;
    this.facts = facts;
    this.index = new LineIndex(text);
    this.#redactor = redactor;
  }

  get lines(): string[] {
    return this.#lines ??= splitLines(this.text);
  }

  get definitions(): Definition[] {
    return this.#definitions ??= this.index.definitionsOf(this.facts.definitions ?? []);
  }

  /** Where definitions spell their own names. An `impl` block or a test's title only refers to one. */
  get ownNames(): SpanList {
    return this.#ownNames ??= spanListOf(
      (this.facts.definitions ?? []).flatMap(([kind, , spans]) =>
        spans.length === 0 || kind === "impl" || kind === "test"
          ? []
          : { from: spans[spans.length - 2], to: spans[spans.length - 1] }
      ),
    );
  }

  /** The lines that did not parse, where definitions and regions may be wrong or missing. */
  get unparsedLines(): LineRange[] {
    return this.index.extentsOf(this.facts.unparsed).map(({ start, end }) => ({ first: start.line, last: end.line }));
  }

  spanOf({ start, end }: Extent): Span {
    return { from: this.index.offsetOf(start), to: this.index.offsetOf(end) };
  }

  isUnparsed(extent: Extent): boolean {
    return overlaps(this.facts.unparsed, this.spanOf(extent));
  }

  /** `column` counts characters from 1. A variable of one line is passed over: its row already shows all of it. */
  holding(line: number, column: number): Definition | undefined {
    return this.holdingPoint({ line, at: placeAfter(this.lines[line - 1] ?? "", column - 1) });
  }

  holdingPoint(point: Point): Definition | undefined {
    const text = this.lines[point.line - 1] ?? "";
    const after = partitionPoint(this.definitions.length, (at) => comparePoints(this.definitions[at].start, point) > 0);
    const holds = ({ start, end, kind }: Definition): boolean =>
      comparePoints(point, end) < Number(point.at === text.length) && (kind !== "variable" || start.line < end.line);
    let definition: Definition | undefined = this.definitions[after - 1];
    while (definition && !holds(definition)) definition = definition.parent;
    return definition;
  }

  /** Its name path, or the part of that which follows the name of `within`. A long one loses its start. */
  nameOf(definition: Definition, within?: Definition): string {
    const names = this.namesOf(definition, within);
    const path = names.join("/");
    if (path.length <= MAX_NAME_CHARS) return path;
    const own = names[names.length - 1];
    return own.length >= MAX_NAME_CHARS - 1
      ? own
      : `…${path.slice(1 - MAX_NAME_CHARS).replace(/^[\udc00-\udfff]/, "")}`;
  }

  /** The parts of its name path, outermost first. */
  namesOf(definition: Definition, within?: Definition): string[] {
    const names: string[] = [];
    for (let each: Definition | undefined = definition; each && each !== within; each = each.parent) {
      names.unshift(...this.hasHiddenName(each) ? [REDACTED_MARK] : each.names);
    }
    return names;
  }

  hasHiddenName({ nameRanges }: Definition): boolean {
    return nameRanges.some((extent) => this.isRedacted(extent));
  }

  /** Its head on one line, without its decorators. */
  signatureOf({ start, end, body, nameRanges, isDeclaration }: Definition): string {
    const nameLine = Math.max(start.line, nameRanges.at(-1)?.start.line ?? 0);
    const isDecorated = /^\s*(@|#?\[)/.test(this.lines[start.line - 1].slice(start.at, start.at + MAX_HEAD_LENGTH));
    const from = isDecorated && nameLine > start.line ? { line: nameLine, at: 0 } : start;
    const to = body ?? (isDeclaration || end.line === nameLine ? end : { line: nameLine, at: Infinity });
    let head = "";
    for (let line = from.line; line <= to.line && head.length < MAX_HEAD_LENGTH; line++) {
      const text = this.lines[line - 1] ?? "";
      const first = line === from.line ? from.at : 0;
      const last = Math.min(line === to.line ? to.at : text.length, first + MAX_HEAD_LENGTH);
      const part = (this.#redactor?.maskBetween(line, text, first, last) ?? text.slice(first, last)).trim();
      // Joined to the next line, a comment would seem to run on over it.
      head += ` ${line > from.line && /^(\/\/|# )/.test(part) ? "" : part.replace(/(?<=[,(:{])\s+(\/\/|#) .*/, "")}`;
    }
    return head.replace(/\s+/g, " ").replace(/\( /g, "(").replace(/,? \)/g, ")").replace(/ ?(=>|[{:;=])? ?$/, "")
      .trim();
  }

  describe(definition: Definition): MatchSymbol {
    const { kind, start, end } = definition;
    const symbol = { name: this.nameOf(definition), kind, start_line: start.line, end_line: end.line };
    const from = this.index.offsetOf({ line: start.line, at: 0 });
    margins.set(symbol, this.text.slice(from, from + MAX_HEAD_LENGTH).search(/\S|$/));
    return symbol;
  }

  /** The hash of its lines, as they may be shown. */
  hashOf({ start, end }: Definition): string {
    const key = `${start.line}-${end.line}`;
    const hash = this.#hashes.get(key) ?? digestOf(
      this.lines.slice(start.line - 1, end.line).map((text, at) => this.#redactor?.mask(start.line + at, text) ?? text)
        .join("\n"),
    );
    this.#hashes.set(key, hash);
    return hash;
  }

  isRedacted({ start, end }: Extent): boolean {
    for (let line = start.line; this.#redactor && line <= end.line; line++) {
      const text = this.lines[line - 1] ?? "";
      const from = line === start.line ? start.at : 0;
      const to = line === end.line ? end.at : text.length;
      if (this.#redactor.touches(line, text, from, to)) return true;
    }
    return false;
  }
}
