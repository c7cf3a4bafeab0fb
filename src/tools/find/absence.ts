// Checks whether the words that the ranking did not count really occur nowhere. The ranking counts a word only where a
// part of a name starts, so this takes a plain search.
import { AS_TEXT } from "../../scan/plan.ts";
import { NO_BOUNDS } from "../../search/job.ts";
import type { Context } from "../../toolkit/context.ts";
import { hintNotice } from "../../toolkit/notices.ts";
import { styleOf } from "../../toolkit/style.ts";
import type { Notice } from "../../toolkit/types.ts";
import type { WalkPlan } from "../../walk/plan.ts";

const MAX_HITS = 200;

export interface Absence {
  /** The words that are sure to be in no file in scope. */
  words: string[];
  /** The first files that hold one of the others. */
  paths: string[];
  /** Hints about files out of scope that contain one. */
  hints: Notice[];
}

/** Returns hints about hidden files and links with exactly this name, which the ranking would not reveal. */
export async function hintsOfFileName(name: string, walk: WalkPlan, context: Context): Promise<Notice[]> {
  const plan = { walk: { ...walk, filters: { include: [`**/${name}`], exclude: [], types: [] } }, hints: true };
  const search = context.newSearch();
  for await (const reports of search.run(plan)) Array.from(reports);
  return (await search.hints(plan, { wording: styleOf(context.settings).hints, hasResults: true })).map(hintNotice);
}

export async function checkAbsence(words: string[], walk: WalkPlan, context: Context): Promise<Absence> {
  if (words.length === 0) return { words, paths: [], hints: [] };
  const pattern = { patterns: words, fixed: true, ignoreCase: true };
  const plan = { walk, scan: { ...AS_TEXT, pattern, before: 0, after: 0 }, hints: true };
  const search = context.newSearch();
  const paths = new Set<string>();
  let unseen = words;
  let isExhaustive = true;
  let hitsLeft = MAX_HITS;
  for await (const reports of search.run(plan, () => ({ ...NO_BOUNDS, hits: hitsLeft, count: hitsLeft }))) {
    for (const report of reports) {
      if (report.kind !== "searched") continue;
      paths.add(report.path);
      for (const { text, truncated } of report.hits) {
        unseen = unseen.filter((word) => !text.toLowerCase().includes(word.toLowerCase()));
        isExhaustive &&= !truncated;
      }
      hitsLeft -= report.count;
      if (hitsLeft <= 0) return { words: [], paths: [...paths], hints: [] };
    }
  }
  const wording = { ...styleOf(context.settings).hints };
  wording.encoding &&= "grep's encoding";
  const hints = paths.size > 0 ? [] : (await search.hints(plan, { wording })).map(hintNotice);
  const { isWhole, hasRedactedFiles } = search.coverage;
  const isSure = isExhaustive && isWhole && !hasRedactedFiles;
  return { words: isSure ? unseen : [], paths: [...paths], hints };
}
