// How far a definition reaches in its text, and what its place makes of its kind.
import type { Span, SymbolKind } from "../facts.ts";

const MAX_LOOKED_AT = 200;
const REST_OF_LINE = /^[ \t;,]*(?:$|\r?\n|\/\/|\/\*|#|--)/;
const KINDS_WITH_METHODS: (SymbolKind | undefined)[] = ["class", "interface", "struct", "enum", "trait", "impl"];

/** Takes in the indentation before a span, and the punctuation or comment after it. A final line end is no line. */
export function widened(text: string, span: Span): Span {
  let { from, to } = span;
  while (to > from + 1 && text[to - 1] <= " ") to--;
  while (text[from - 1] === " " || text[from - 1] === "\t") from--;
  if (from > 0 && text[from - 1] !== "\n") from = span.from;
  const rest = text.slice(to, to + MAX_LOOKED_AT);
  if (!REST_OF_LINE.test(rest)) return { from, to };
  // A comment may be followed by the rest of a minified file.
  const lineEnd = rest.search(/\r?\n/);
  return { from, to: to + (lineEnd < 0 ? rest.length : lineEnd) };
}

/** Whether a function right inside a definition of this kind is a method. */
export function holdsMethods(kind: SymbolKind | undefined): boolean {
  return KINDS_WITH_METHODS.includes(kind);
}

/** A function in a class is a method, and a variable in capitals a constant. */
export function kindAt(kind: SymbolKind, name: string, parent: SymbolKind | undefined): SymbolKind {
  if (kind === "variable" && /^[A-Z][A-Z\d_]+$/.test(name)) return "constant";
  return kind === "function" && holdsMethods(parent) ? "method" : kind;
}
