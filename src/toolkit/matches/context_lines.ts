// Changes the context lines of a file's hits after the scan: for definition bodies, and around dropped matches.
import type { ContextLine, Hit } from "../../scan/hit.ts";
import type { Definition } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import type { LineRange } from "../../util/ranges.ts";

/** A longer definition is shown as its head and the lines around the match. */
const MAX_BODY_LINES = 80;
const MAX_HEAD_LINES = 10;
const LINES_AROUND = 5;

/** The lines that each hit's rows and context cover, by number. */
export function linesOf(hits: Hit[]): Map<number, string> {
  const known = new Map<number, string>();
  for (const { line, text, before = [], after = [] } of hits) {
    for (const context of [...before, ...after]) known.set(context.line, context.text);
    for (const [at, own] of text.split("\n").entries()) known.set(line + at, own);
  }
  return known;
}

/** Adds the definition around each hit to its context. `lines` are the file's, already redacted. */
export function withBodies<Kind extends Hit>(hits: Kind[], symbols: FileSymbols, lines: string[]): Kind[] {
  const known = linesOf(hits);
  const bodyLines = new Set<number>();
  const wantedBy = (hit: Hit): LineRange[] => {
    const { line, column, end_line = line, before = [], after = [] } = hit;
    const definition = symbols.holding(line, column);
    const body = definition ? bodyAround(hit, definition) : [];
    for (const { first, last } of body) for (const each of numbers(first, last)) bodyLines.add(each);
    return [{ first: before[0]?.line ?? line, last: after.at(-1)?.line ?? end_line }, ...body];
  };
  return withContext(hits, wantedBy, (line) => bodyLines.has(line) ? lines[line - 1] : known.get(line));
}

export function isShownWhole({ start, end }: Definition): boolean {
  return end.line - start.line < MAX_BODY_LINES;
}

function bodyAround({ line, end_line = line }: Hit, definition: Definition): LineRange[] {
  const { start, end, body, nameRanges } = definition;
  if (isShownWhole(definition)) return [{ first: start.line, last: end.line }];
  const headEnd = Math.min((body ?? nameRanges.at(-1)?.end ?? start).line, start.line + MAX_HEAD_LINES - 1);
  return [
    { first: start.line, last: headEnd },
    { first: Math.max(start.line, line - LINES_AROUND), last: Math.min(end.line, end_line + LINES_AROUND) },
  ];
}

/**
 * The hits, which are in order, with the wanted lines as context. As in a scan, context never reaches into another hit,
 * and a line between two may be given to both.
 */
export function withContext<Kind extends Hit>(
  hits: Kind[],
  wantedBy: (hit: Kind) => LineRange[],
  textOf: (line: number) => string | undefined,
): Kind[] {
  const wanted = hits.map(wantedBy);
  const rowsOf = (lines: number[]): ContextLine[] =>
    lines.flatMap((line) => {
      const text = textOf(line);
      return text === undefined ? [] : { line, text };
    });
  const endOf = (at: number): number => at < 0 ? 0 : hits[at].end_line ?? hits[at].line;

  // A line that a hit wants above an earlier hit goes to that one, so that rows stay in order.
  const befores: number[][] = [];
  let pending: number[] = [];
  for (let at = hits.length - 1; at >= 0; at--) {
    const own = wanted[at].flatMap(({ first, last }) => numbers(first, Math.min(last, hits[at].line - 1)));
    const above = [...new Set([...pending, ...own])].filter((line) => line < hits[at].line).sort((a, b) => a - b);
    befores[at] = above.filter((line) => line > endOf(at - 1));
    pending = above.filter((line) => line <= endOf(at - 1));
  }
  let reach = 0;
  return hits.map(({ before: _, after: __, ...bare }, at) => {
    reach = Math.max(reach, ...wanted[at].map(({ last }) => last));
    const before = rowsOf(befores[at]);
    const after = rowsOf(numbers(endOf(at) + 1, Math.min(reach, (hits[at + 1]?.line ?? Infinity) - 1)));
    return { ...bare, ...before.length > 0 && { before }, ...after.length > 0 && { after } } as Kind;
  });
}

function numbers(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);
}
