import { structuredPatch } from "diff";
import { printable, withoutCr } from "../util/strings.ts";

/** Past this, finding the shortest diff takes longer than it is worth. */
const MAX_CHANGED_LINES = 2000;

/** The diff cannot pause, and at worst compares every line once for each that changed. */
const MAX_COMPARISONS = 20_000_000;

export function maxEditLengthFor(comparedLines: number): number {
  return Math.min(MAX_CHANGED_LINES, Math.floor(MAX_COMPARISONS / (comparedLines + 1)));
}

/** The rows of a unified diff. Line ends are not shown. A file that does not exist has no text. */
export function diffOf(path: string, before: string | undefined, after: string | undefined, oldPath = path): string[] {
  const [older, newer] = [before ?? "", after ?? ""].map((text) => text.replaceAll("\r\n", "\n"));
  const maxEditLength = maxEditLengthFor(Math.min(older.split("\n").length, newer.split("\n").length) - 1);
  const hunks = structuredPatch("", "", older, newer, "", "", { context: 2, maxEditLength })?.hunks;
  if (hunks?.length === 0) return [];
  const rows = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
    ...lines.map(withoutCr),
  ]);
  const nameOf = (name: string, text: string | undefined): string => text === undefined ? "/dev/null" : printable(name);
  const head = [`--- ${nameOf(`a/${oldPath}`, before)}`, `+++ ${nameOf(`b/${path}`, after)}`];
  return head.concat(rows ?? `@@ over ${maxEditLength} lines differ: read the file @@`);
}

/** Where the changes of such a diff are in the new text, such as `4-5` or `cut after 8`. */
export function placesIn(diff: string[]): string[] {
  const places: string[] = [];
  let line = 0;
  let run: { first: number } | undefined;
  for (const row of [...diff.slice(2), " "]) {
    if (row[0] === "+" || row[0] === "-") {
      run ??= { first: line };
      line += Number(row[0] === "+");
    } else if (row[0] !== "\\") {
      const last = line - 1;
      if (run && run.first > last) places.push(last > 0 ? `cut after ${last}` : "cut at the top");
      else if (run) places.push(run.first === last ? `${last}` : `${run.first}-${last}`);
      run = undefined;
      const [, start, count] = /^@@ .* \+(\d+),(\d+)/.exec(row) ?? [];
      line = start === undefined ? line + 1 : Number(start) + Number(count === "0");
    }
  }
  return places;
}
