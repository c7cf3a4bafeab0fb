import { structuredPatch } from "diff";
import { printable, withoutCr } from "../util/strings.ts";

/** Past this, finding the shortest diff takes longer than it is worth. */
const MAX_CHANGED_LINES = 2000;

/** The search cannot pause, and at worst compares every line once for each that changed. */
const MAX_COMPARISONS = 20_000_000;

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The rows of a unified diff. Line ends are not shown. */
export function diffOf(path: string, before: string, after: string): string[] {
  const [older, newer] = [before, after].map((text) => text.replaceAll("\r\n", "\n"));
  const comparedLines = Math.min(countLineEnds(older), countLineEnds(newer)) + 1;
  const maxEditLength = Math.min(MAX_CHANGED_LINES, Math.floor(MAX_COMPARISONS / comparedLines));
  const hunks = structuredPatch("", "", older, newer, "", "", { context: 2, maxEditLength })?.hunks;
  if (hunks?.length === 0) return [];
  const rows = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
    ...lines.map(withoutCr),
  ]);
  const head = [`--- ${printable(`a/${path}`)}`, `+++ ${printable(`b/${path}`)}`];
  return head.concat(rows ?? `@@ over ${maxEditLength} lines differ: read the file @@`);
}
