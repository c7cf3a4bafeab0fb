// A place that uses a definition, as an answer shows it.
import type { TextFile } from "../redact/text_file.ts";
import { clip } from "../scan/clip.ts";
import type { Definition } from "../symbols/definition.ts";
import type { MatchSymbol } from "../symbols/file_symbols.ts";
import { isInTest } from "../symbols/lookup.ts";
import { isTestCode, isTestPath, mayHoldTests } from "../symbols/test_files.ts";
import type { Reference, Usage } from "../syntax/relations.ts";
import { countChars } from "../util/strings.ts";
import { offsetOfName } from "./subject.ts";
import type { Unit } from "./unit.ts";
import type { Doubt } from "./doubt.ts";

const MAX_LINE_CHARS = 160;

export interface Use {
  path: string;
  /** The offset of the name, which may be an alias. */
  at: number;
  name: string;
  line: number;
  column: number;
  /** Its line, as it may be shown. */
  text: string;
  kind: Usage;
  /** Undefined if it is sure. */
  doubt: Doubt | undefined;
  /** The innermost definition around it. */
  symbol: MatchSymbol | undefined;
  isInTest: boolean;
  /** Only if they were asked for, since they hold the whole file. */
  place?: { unit: Unit; definition: Definition | undefined; reference: Reference | undefined };
}

export function useAt(unit: Unit, file: TextFile, { at, name, kind }: Pick<Use, "at" | "name" | "kind">): Use {
  const { symbols, path } = unit;
  const point = symbols.index.pointAt(at);
  const whole = symbols.lines[point.line - 1];
  // Masks change a line's length, so a long one is then shown from its start.
  const { text } = file.redactor
    ? clip(file.redactor.mask(point.line, whole))
    : clip(whole, point.at, point.at + name.length);
  const definition = unit.definitionAt(at);
  return {
    path,
    at,
    name,
    line: point.line,
    column: columnOf(unit, point),
    // A slice would keep the whole file in memory.
    text: structuredClone(text),
    kind,
    doubt: undefined,
    symbol: definition && symbols.describe(definition),
    isInTest: isTest(unit, definition),
  };
}

/** Whether it only declares the same thing again, as a prototype does. It needs `place`. */
export function isDeclaration({ place, at }: Use): boolean {
  return place?.definition?.isDeclaration === true && offsetOfName(place.unit, place.definition) === at;
}

/** Whether a definition, or with none the top level of the file, is test code. */
export function isTest({ path, symbols }: Unit, definition: Definition | undefined): boolean {
  return isTestPath(path) ||
    (definition !== undefined && (isInTest(definition) || (mayHoldTests(path) && isTestCode(symbols, definition))));
}

/** The last column counted in each file. Counting goes on from it, so that a huge line is not read for each use. */
const lastColumns = new WeakMap<Unit, { line: number; at: number; column: number }>();

function columnOf(unit: Unit, { line, at }: { line: number; at: number }): number {
  const last = lastColumns.get(unit);
  const from = last?.line === line && last.at <= at ? last : { at: 0, column: 1 };
  const column = from.column + countChars(unit.symbols.lines[line - 1].slice(from.at, at));
  lastColumns.set(unit, { line, at, column });
  return column;
}

/** A long line is cut to the part around the name. */
export function shortLineOf({ text, name }: Pick<Use, "text" | "name">): string {
  const line = text.trim();
  if (line.length <= MAX_LINE_CHARS) return line;
  const from = Math.max(0, Math.min(line.indexOf(name) - MAX_LINE_CHARS / 3, line.length - MAX_LINE_CHARS)) | 0;
  return `${from > 0 ? "…" : ""}${line.slice(from, from + MAX_LINE_CHARS)}${
    from + MAX_LINE_CHARS < line.length ? "…" : ""
  }`;
}
