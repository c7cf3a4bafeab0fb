import { structuredPatch } from "diff";
import { withoutCr } from "../scan/clip.ts";
import { printable } from "../strings.ts";

/** Past this, finding the shortest diff takes longer than it is worth. */
const MAX_CHANGED_LINES = 2000;

/** The rows of a unified diff. Line ends are not shown. */
export function diffOf(path: string, before: string, after: string): string[] {
  const [older, newer] = [before, after].map((text) => text.replaceAll("\r\n", "\n"));
  const hunks = structuredPatch("", "", older, newer, "", "", { context: 2, maxEditLength: MAX_CHANGED_LINES })?.hunks;
  if (hunks?.length === 0) return [];
  const rows = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
    ...lines.map(withoutCr),
  ]);
  const head = [`--- ${printable(`a/${path}`)}`, `+++ ${printable(`b/${path}`)}`];
  return head.concat(rows ?? `@@ over ${MAX_CHANGED_LINES} lines differ: read the file @@`);
}
