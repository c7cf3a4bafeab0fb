import { boundsOf } from "../answer/window.ts";
import { doneEvent } from "../answer/notices.ts";
import { GREP_STYLE, matchOf } from "../answer/page.ts";
import type { DoneEvent, FileEvent, GrepAnswer, MatchEvent, ShownFile } from "../answer/wire.ts";
import type { Context, Tool } from "../request/context.ts";
import { GREP_SHAPE, type GrepRequest, planSearch } from "../request/search_request.ts";
import { Pager } from "../answer/match_answer.ts";
import { Searcher } from "../request/match_search.ts";

const DEFAULT_LIMIT = 200;

export const grepTool: Tool<GrepRequest, GrepAnswer> = {
  name: "grep",
  description: "Search file contents by regex or text, like ripgrep. Skips ignored, hidden and binary files. " +
    "Rows are path:line:text. A [bracketed] last line tells of anything left out and how to get it; " +
    '"nothing matched" means all files in scope were searched.',
  shape: GREP_SHAPE,
  run: grep,
};

async function grep(request: GrepRequest, context: Context): Promise<GrepAnswer> {
  const search = await planSearch(request, context, DEFAULT_LIMIT);
  const searcher = new Searcher(search, context);
  const pager = new Pager(search, context, { results: searcher.results, style: GREP_STYLE });
  for await (const picked of searcher.pick()) await pager.add(picked);
  return pager.answer(searcher, await searcher.notices(request));
}

export async function* grepEvents(
  request: GrepRequest,
  context: Context,
): AsyncGenerator<MatchEvent | FileEvent | DoneEvent, void> {
  const search = await planSearch(request, context, 0);
  const { mode, perFile, skip } = search.window;
  const searcher = new Searcher({ ...search, window: { ...search.window, totals: false } }, context);
  // Only the notices about these two bounds need the files, which could be very many.
  const files: ShownFile[] = [];
  const keepsFiles = perFile < Infinity || skip !== undefined;
  let shown = 0;
  const { annotator } = search;
  const file = { path: "", shownContext: new Set<number>() };
  try {
    for await (const picked of searcher.pick()) {
      for (const result of picked) {
        const { path, hits, count, anchor } = search.window.keeps ? await annotator.mark(result) : result;
        shown += hits?.length ?? 1;
        if (keepsFiles && file.path !== path) files.push({ path });
        if (file.path !== path) file.shownContext.clear();
        file.path = path;
        if (!hits || anchor) yield { event: "file", path, ...mode === "count" && { count }, ...anchor };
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
    annotator.labeller.commit();
  }
  const bounds = boundsOf(
    searcher.results,
    { shown, files, rows: { isFull: false, maxBytes: Infinity } },
    search.limit,
  );
  const notices = [
    ...bounds.notices.filter(({ kind }) => kind !== "overview"),
    ...await searcher.notices(request),
    ...annotator.finish(),
  ];
  yield doneEvent(notices, shown > 0);
}
