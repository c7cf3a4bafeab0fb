// For an answer that says in which folders its matches lie.
import { compareCodePoints, excerpt } from "../../util/strings.ts";

/** The folders with the highest counts, as a row names them, and how many others there are. */
export function topFolders(counts: Map<string, number>, most: number): { top: [string, number][]; others: number } {
  const sorted = [...counts].sort((a, b) => b[1] - a[1] || compareCodePoints(a[0], b[0]));
  const top = sorted.slice(0, most).map(([folder, count]): [string, number] => [excerpt(folder || "./"), count]);
  return { top, others: counts.size - top.length };
}
