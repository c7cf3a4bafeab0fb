// A file's symbols as they may be shown: named by their path, and with no redacted text in a name.
import { digestOf } from "../platform/hash.ts";
import { REDACTED_MARK, type Redactor } from "../redact/redactor.ts";
import { partitionPoint } from "../util/sorted.ts";
import { excerpt, placeAfter } from "../util/strings.ts";
import type { Depth } from "../state/journal.ts";
import { comparePoints, type Definition, type Extent, type Regions, type Span, type SymbolKind } from "./definition.ts";
import type { Parsed } from "./parse.ts";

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
  return `[${symbol.depth === undefined ? "" : `${symbol.depth ?? "—"} `}${excerpt(symbol.name, 200)}]`;
}

export class FileSymbols {
  /** The file's real path. */
  readonly path: string;
  readonly definitions: Definition[];
  readonly lines: string[];
  readonly regions: Regions | undefined;
  readonly #redactor: Redactor | undefined;
  #namesByLine: Map<number, Span[]> | undefined;
  /** By first and last line, which all the definitions of a minified file share. */
  readonly #hashes = new Map<string, string>();

  constructor(path: string, { lines, definitions, regions }: Parsed, redactor: Redactor | undefined) {
    this.path = path;
    this.lines = lines;
    this.regions = regions;
    this.definitions = definitions;
    this.#redactor = redactor;
  }

  /** `column` counts characters from 1. A variable of one line is passed over: its row already shows all of it. */
  holding(line: number, column: number): Definition | undefined {
    const text = this.lines[line - 1] ?? "";
    const point = { line, at: placeAfter(text, column - 1) };
    const after = partitionPoint(this.definitions.length, (at) => comparePoints(this.definitions[at].start, point) > 0);
    const holds = ({ start, end, kind }: Definition): boolean =>
      comparePoints(point, end) < Number(point.at === text.length) && (kind !== "variable" || start.line < end.line);
    let definition: Definition | undefined = this.definitions[after - 1];
    while (definition && !holds(definition)) definition = definition.parent;
    return definition;
  }

  /** Where on a line definitions spell their own names. An `impl` block or a test's title only refers to one. */
  namesOn(line: number): Span[] {
    this.#namesByLine ??= namesByLine(this.definitions, this.lines);
    return this.#namesByLine.get(line) ?? [];
  }

  /** Its name path, or the part of that which follows the name of `within`. */
  nameOf(definition: Definition, within?: Definition): string {
    const names: string[] = [];
    for (let each: Definition | undefined = definition; each && each !== within; each = each.parent) {
      names.push(this.hasHiddenName(each) ? REDACTED_MARK : each.names.join("/"));
    }
    return names.reverse().join("/");
  }

  hasHiddenName({ nameRanges }: Definition): boolean {
    return nameRanges.some((extent) => this.#isRedacted(extent));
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
    return { name: this.nameOf(definition), kind, start_line: start.line, end_line: end.line };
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

  #isRedacted({ start, end }: Extent): boolean {
    for (let line = start.line; this.#redactor && line <= end.line; line++) {
      const text = this.lines[line - 1] ?? "";
      const from = line === start.line ? start.at : 0;
      const to = line === end.line ? end.at : text.length;
      if (this.#redactor.touches(line, text, from, to)) return true;
    }
    return false;
  }
}

function namesByLine(definitions: Definition[], lines: string[]): Map<number, Span[]> {
  const byLine = new Map<number, Span[]>();
  for (const { nameRanges, names, kind } of definitions) {
    const extent = nameRanges.at(-1);
    if (!extent || kind === "impl" || kind === "test") continue;
    const { end } = extent;
    const own = names[names.length - 1];
    // A name that was shortened or joined from several lines is not in the text, so all of its spelling counts.
    const start = lines[end.line - 1]?.endsWith(own, end.at) ? { ...end, at: end.at - own.length } : extent.start;
    for (let line = start.line; line <= end.line; line++) {
      const places = byLine.get(line) ?? [];
      places.push({
        from: line === start.line ? start.at : 0,
        to: line === end.line ? end.at : lines[line - 1].length,
      });
      byLine.set(line, places);
    }
  }
  return byLine;
}
