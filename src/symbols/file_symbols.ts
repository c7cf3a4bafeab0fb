// A file's symbols as they may be shown: named by their path, and with no hidden text in a name.
import { HIDDEN, placeAfter, type Veil } from "../scan/veil.ts";
import { excerpt } from "../strings.ts";
import { comparePoints, type Definition, type Extent, type SymbolKind } from "./definition.ts";
import type { Parsed } from "./parse.ts";

/** How much of a symbol a conversation has seen: all its lines, its first line by `read`, or a match in it. */
export type Depth = "full" | "signature" | "overview";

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
  readonly #veil: Veil | undefined;

  constructor(path: string, { lines, definitions }: Parsed, veil: Veil | undefined) {
    this.path = path;
    this.lines = lines;
    this.definitions = definitions;
    this.#veil = veil;
  }

  /** `column` counts characters from 1. A variable of one line is passed over: its row already shows all of it. */
  holding(line: number, column: number): Definition | undefined {
    const text = this.lines[line - 1] ?? "";
    const point = { line, at: placeAfter(text, column - 1) };
    let after = 0;
    for (let end = this.definitions.length; after < end;) {
      const middle = (after + end) >> 1;
      if (comparePoints(this.definitions[middle].start, point) <= 0) after = middle + 1;
      else end = middle;
    }
    const holds = ({ start, end, kind }: Definition): boolean =>
      comparePoints(point, end) < Number(point.at === text.length) && (kind !== "variable" || start.line < end.line);
    let definition: Definition | undefined = this.definitions[after - 1];
    while (definition && !holds(definition)) definition = definition.parent;
    return definition;
  }

  /** Where on a line definitions spell their own names. An `impl` block only refers to its type. */
  namesOn(line: number): { from: number; to: number }[] {
    return this.definitions.flatMap(({ spelled, names, kind }) => {
      const end = spelled.at(-1)?.end;
      return end?.line === line && kind !== "impl" ? { from: end.at - names.at(-1)!.length, to: end.at } : [];
    });
  }

  nameOf(definition: Definition): string {
    const names: string[] = [];
    for (let each: Definition | undefined = definition; each; each = each.parent) {
      names.unshift(...each.spelled.some((extent) => this.#isVeiled(extent)) ? [HIDDEN] : each.names);
    }
    return names.join("/");
  }

  describe(definition: Definition): MatchSymbol {
    const { kind, start, end } = definition;
    return { name: this.nameOf(definition), kind, start_line: start.line, end_line: end.line };
  }

  /** Its lines, as they may be shown. */
  textOf({ start, end }: Definition): string {
    return this.lines.slice(start.line - 1, end.line).map((text, at) => this.#veil?.mask(start.line + at, text) ?? text)
      .join("\n");
  }

  #isVeiled({ start, end }: Extent): boolean {
    for (let line = start.line; this.#veil && line <= end.line; line++) {
      const text = this.lines[line - 1] ?? "";
      if (
        this.#veil.touches(line, text, line === start.line ? start.at : 0, line === end.line ? end.at : text.length)
      ) {
        return true;
      }
    }
    return false;
  }
}
