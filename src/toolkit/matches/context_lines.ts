// Changes the context lines of a file's hits after the scan: for definition bodies, and around dropped matches.
import type { ContextLine, Hit } from "../../scan/hit.ts";
import { type LineRange, united } from "../../util/ranges.ts";

/** The lines that each hit's rows and context cover, by number. */
export function linesOf(hits: Hit[]): Map<number, string> {
  const known = new Map<number, string>();
  for (const { line, text, before = [], after = [] } of hits) {
    for (const context of [...before, ...after]) known.set(context.line, context.text);
    for (const [at, own] of text.split("\n").entries()) known.set(line + at, own);
  }
  return known;
}

/** Adds the lines that `bodyOf` gives for each hit to its context. `lines` are the file's, already redacted. */
export function withBodies<Kind extends Hit>(hits: Kind[], lines: string[], bodyOf: (hit: Hit) => LineRange[]): Kind[] {
  const wanted = united(hits.flatMap((hit) => {
    const { line, end_line = line, before = [], after = [] } = hit;
    return [{ first: before[0]?.line ?? line, last: after.at(-1)?.line ?? end_line }, ...bodyOf(hit)];
  }));
  const known = linesOf(hits);
  const inBodies = new Set(united(hits.flatMap(bodyOf)).flatMap(({ first, last }) => numbers(first, last)));
  const shown = wanted.flatMap(({ first, last }) => numbers(first, last));
  const rowsOf = (numbers: number[]): ContextLine[] =>
    numbers.flatMap((line) => {
      const text = inBodies.has(line) ? lines[line - 1] : known.get(line);
      return text === undefined ? [] : { line, text };
    });
  // A line between two hits goes to the first if it lies in that one's context or body.
  let next = 0;
  return hits.map(({ before: _, after: __, ...bare }, at) => {
    const take = (passes: (line: number) => boolean): number[] => {
      const from = next;
      while (next < shown.length && passes(shown[next])) next++;
      return shown.slice(from, next);
    };
    const before = rowsOf(take((line) => line < bare.line));
    take((line) => line <= (bare.end_line ?? bare.line));
    const reach = Math.max(hits[at].after?.at(-1)?.line ?? 0, bodyOf(hits[at]).at(-1)?.last ?? 0);
    const after = rowsOf(take((line) => at === hits.length - 1 || (line < hits[at + 1].line && line <= reach)));
    return { ...bare, ...before.length > 0 && { before }, ...after.length > 0 && { after } } as Kind;
  });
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
