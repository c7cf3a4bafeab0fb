import { structuredPatch } from "diff";
import { isBinary } from "../scan/binary.ts";
import { MAX_READ_BYTES } from "../toolkit/spill.ts";
import type { Steps } from "../util/steps.ts";
import { printable, splitLines, withoutCr } from "../util/strings.ts";
import { visibleTextOf } from "./hidden_text.ts";
import { isSame, originOf, type Plan } from "./plan.ts";

/** Past this, finding the shortest diff takes longer than it is worth. */
const MAX_CHANGED_LINES = 2000;

/** The diff cannot pause, and at worst compares every line once for each that changed. */
const MAX_COMPARISONS = 20_000_000;

export function maxEditLengthFor(comparedLines: number): number {
  return Math.min(MAX_CHANGED_LINES, Math.floor(MAX_COMPARISONS / (comparedLines + 1)));
}

type Versions = [path: string, before: string | undefined, after: string | undefined, oldPath?: string];
type Hunk = { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] };

/** The rows of a unified diff. Line ends are not shown. A file that does not exist has no text. */
export function diffOf(...versions: Versions): string[] {
  return rowsOf(versions, (_older, _newer, limit) => [`@@ over ${limit} lines differ: read the file @@`]);
}

/** As `diffOf`, but where too many lines differ to be matched up, it replaces them all. */
export function wholeDiffOf(...versions: Versions): string[] {
  return rowsOf(versions, (older, newer) => {
    const [removed, added] = [splitLines(older).map((line) => `-${line}`), splitLines(newer).map((line) => `+${line}`)];
    const lines = removed.concat(added);
    return rowsOfHunk({ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines });
  });
}

/** Compares the redacted texts. A file that is binary, or only moved, has no rows. */
export function* diffOfPlan(plan: Plan, compare: typeof diffOf): Steps<string[]> {
  const { shown, after, movedTo } = plan;
  const origin = originOf(plan);
  if (movedTo || isSame(origin.before, after)) return [];
  if ([origin.before, after].some((bytes) => bytes && (bytes.length > MAX_READ_BYTES || isBinary(plan.real, bytes)))) {
    return [];
  }
  return compare(
    shown,
    origin.before && (yield* visibleTextOf(origin, origin.before)),
    after && (yield* visibleTextOf(plan, after)),
    origin.shown,
  );
}

function rowsOf(
  [path, before, after, oldPath = path]: Versions,
  ifTooMany: (older: string, newer: string, limit: number) => string[],
): string[] {
  const [older, newer] = [before ?? "", after ?? ""].map((text) => text.replaceAll("\r\n", "\n"));
  const maxEditLength = maxEditLengthFor(Math.min(older.split("\n").length, newer.split("\n").length) - 1);
  const hunks = structuredPatch("", "", older, newer, "", "", { context: 2, maxEditLength })?.hunks;
  if (hunks?.length === 0) return [];
  const nameOf = (name: string, text: string | undefined): string => text === undefined ? "/dev/null" : printable(name);
  const head = [`--- ${nameOf(`a/${oldPath}`, before)}`, `+++ ${nameOf(`b/${path}`, after)}`];
  return head.concat(hunks?.flatMap(rowsOfHunk) ?? ifTooMany(older, newer, maxEditLength));
}

function rowsOfHunk({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string[] {
  return [
    `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
    ...lines.map(withoutCr),
  ];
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
