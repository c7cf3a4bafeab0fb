// Moves ops that were written for an older version of a file onto the present one, where nothing has changed near them.
import { diffArrays } from "diff";
import type { Hunk } from "../../state/line_history.ts";
import { splitLines } from "../../util/strings.ts";
import { maxEditLengthFor } from "../../write/diff.ts";
import { type Op, rangeOf } from "./ops.ts";

export function hunksOf(ops: Op[], lineCount: number): Hunk[] {
  return ops.map((op) => ({ ...rangeOf(op, lineCount), added: op.body.length }));
}

/** Shifts the ops past the hunks. Returns undefined if a hunk touches an op's lines, or those beside them. */
export function movedPast(ops: Op[], hunks: Hunk[], lineCount: number): Op[] | undefined {
  const moved: Op[] = [];
  for (const op of ops) {
    const { from, to } = rangeOf(op, lineCount);
    let shift = 0;
    for (const hunk of hunks) {
      if (hunk.from <= to && hunk.to >= from) return undefined;
      if (hunk.to < from) shift += hunk.added - (hunk.to - hunk.from);
    }
    moved.push(op.first === 0 ? op : { ...op, first: op.first + shift, last: op.last + shift });
  }
  return moved;
}

/**
 * Moves the ops by a diff, if only the two versions are known. Among repeated lines, a diff cannot tell which one was
 * added or removed, so it is made from both ends, and the two must agree.
 */
export function movedByDiff(ops: Op[], older: string, newer: string): Op[] | undefined {
  const [before, after] = [splitLines(older), splitLines(newer)];
  const count = before.length;
  const forwards = hunksBetween(before, after);
  const backwards = hunksBetween(before.toReversed(), after.toReversed())
    ?.map(({ from, to, added }) => ({ from: count - to, to: count - from, added }));
  const [one, other] = [forwards, backwards].map((hunks) => hunks && movedPast(ops, hunks, count));
  return one?.every(({ first }, at) => first === other?.[at].first) ? one : undefined;
}

function hunksBetween(before: string[], after: string[]): Hunk[] | undefined {
  const maxEditLength = maxEditLengthFor(Math.min(before.length, after.length));
  let line = 0;
  return diffArrays(before, after, { maxEditLength })?.flatMap(({ added, removed, count }): Hunk[] => {
    const from = line;
    if (!added) line += count;
    return added || removed ? [{ from, to: line, added: added ? count : 0 }] : [];
  });
}
