import type { Context } from "../../toolkit/context.ts";
import { perFileNotices } from "../../toolkit/matches/answer.ts";
import { MatchCollector } from "../../toolkit/matches/collector.ts";
import { matchOf } from "../../toolkit/matches/page.ts";
import { planSearch } from "../../toolkit/matches/request.ts";
import { answerInPathOrder, MatchSearch } from "../../toolkit/matches/search.ts";
import type { GrepAnswer, GrepRequest } from "../../toolkit/matches/types.ts";
import { doneEvent } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { styleOf } from "../../toolkit/style.ts";
import type { DoneEvent, FileEvent, ShownFile } from "../../toolkit/types.ts";
import type { MatchEvent } from "./types.ts";

const DEFAULT_LIMIT = 200;

export type GrepEvent = MatchEvent | FileEvent | DoneEvent;

export async function grep(request: GrepRequest, context: Context): Promise<GrepAnswer> {
  const { mode = "content", skip, bodies } = request;
  const mayRank = (styleOf(context.settings).summarizesOverflow || bodies) && mode === "content" && skip === undefined;
  if (!mayRank) return answerInPathOrder(request, context, DEFAULT_LIMIT);
  return (await import("./ranked.ts")).answerRanked(request, context, DEFAULT_LIMIT);
}

export async function* matchEvents(request: GrepRequest, context: Context): AsyncGenerator<GrepEvent, void> {
  const { plan, bounds, annotator } = await planSearch(request, context, 0);
  const collector = new MatchCollector({ ...bounds, totals: false });
  const search = new MatchSearch(plan, collector, context);
  const page = new Page(Infinity);
  // Files are kept only for the `max_per_file` notice, since there could be very many.
  const boundedFiles: ShownFile[] = [];
  let file = { path: "", shownContext: new Set<number>() };
  try {
    for await (const picked of search.results()) {
      for (const result of picked) {
        const { path, hits, count, anchor } = annotator.keeps ? await annotator.annotate(result) : result;
        page.put([], hits?.length ?? 1);
        if (file.path !== path) {
          file = { path, shownContext: new Set() };
          if (bounds.perFile < Infinity) boundedFiles.push({ path });
        }
        if (!hits || anchor) yield { event: "file", path, ...bounds.mode === "count" && { count }, ...anchor };
        for (const hit of hits ?? []) {
          const match = matchOf(path, hit, file.shownContext);
          // Matches come in order, so only the last one's context can be shared.
          if (hit.before || hit.after) file.shownContext = new Set(hit.after?.map(({ line }) => line));
          annotator.noteShown([match]);
          yield { event: "match", ...match };
        }
      }
    }
  } finally {
    annotator.symbolLoader.commit();
  }
  page.notices.push(...perFileNotices(collector, boundedFiles));
  const { notices, isStopped } = await search.summary(request);
  const cut = collector.window.bounds(page, isStopped).notices;
  yield doneEvent([...cut, ...notices, ...annotator.finish()], page.shown > 0);
}
