// `grep` for a reader: the most relevant files first if bodies are wanted or not everything fits, and else path order.
import type { Context } from "../../toolkit/context.ts";
import { RankedSearch } from "../../toolkit/matches/ranked_search.ts";
import { type PlannedSearch, planSearch } from "../../toolkit/matches/request.ts";
import type { GrepAnswer, GrepRequest } from "../../toolkit/matches/types.ts";
import { layoutBytesOf } from "../../toolkit/spill.ts";

/** Rough sizes. The true size depends on the journal, which changes from page to page. */
const BYTES_PER = { symbol: 24, contextLine: 40 };

export async function answerRanked(request: GrepRequest, context: Context, defaultLimit: number): Promise<GrepAnswer> {
  const planned = await planSearch(request, context, defaultLimit);
  const search = new RankedSearch(planned, context);
  await search.collect();
  const isOverLimit = request.limit === undefined && search.totalMatches > planned.bounds.limit.value;
  const isTooLarge = isOverLimit || estimatedBytes(search, planned) > layoutBytesOf(context.settings);
  const { summarizesOverflow } = planned.bounds.style;
  if (isTooLarge || (request.bodies && layoutBytesOf(context.settings) < Infinity)) {
    const { byRelevance } = await import("../../rank/matches.ts");
    await search.rank((files) => byRelevance(files, planned.plan.scan.pattern));
    // Matches that `only` could not classify come last, and are left to the summary.
    const { bounds } = planned;
    const classified = search.classifiedCount - bounds.offset;
    if (isTooLarge && summarizesOverflow && classified > 0 && classified < bounds.limit.value) {
      bounds.limit = { ...bounds.limit, value: classified };
    }
  }
  return search.page(request, { layout: planned.layout, sortsHits: false, summarizesOverflow });
}

function estimatedBytes({ files }: RankedSearch, { plan: { scan } }: PlannedSearch): number {
  const perHit = BYTES_PER.symbol + (scan.before + scan.after) * BYTES_PER.contextLine;
  let bytes = 0;
  for (const { path, hits = [] } of files) {
    bytes += path.length;
    for (const { text } of hits) bytes += text.trimStart().length + perHit;
  }
  return bytes;
}
