import { boundsOf } from "../answer/bounds.ts";
import { doneEvent } from "../answer/notices.ts";
import { matchOf, Page } from "../answer/page.ts";
import type { Picked, Results } from "../answer/results.ts";
import { fitAnswer, roomFor } from "../answer/spill.ts";
import type { DoneEvent, FileEvent, GrepAnswer, Match, MatchEvent, ShownFile } from "../answer/wire.ts";
import type { Context, Tool } from "./context.ts";
import { GREP_SHAPE, type GrepRequest, planSearch } from "./grep_request.ts";
import { Searcher } from "./searching.ts";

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
  const { onMatch, settings } = context;
  const searcher = new Searcher(search, context);
  const { results } = searcher;
  const byFile = search.window.skip !== undefined;
  const growing = new Page(search.window.mode, roomFor(settings));
  const kept: Picked[] = [];
  let told = 0;
  for await (const picked of searcher.pick()) {
    for (const result of picked) {
      growing.add(result);
      if (byFile || settings.spillDir !== undefined) kept.push(result);
    }
    if (growing.rows.isFull) results.close();
    while (onMatch && !byFile && told < growing.matches.length) await onMatch(growing.matches[told++]);
  }
  const notices = await searcher.notices(request);
  const answer = fitAnswer((maxBytes) => {
    let page = maxBytes === growing.rows.maxBytes ? growing : pageOf(kept, results, maxBytes);
    if (byFile) page = wholeFilesOf(page, kept, results);
    const bounds = boundsOf(results, page, search.limit);
    return {
      rows: page.rows.all,
      notices: [...bounds.notices, ...notices],
      next: bounds.next,
      found: page.shown > 0 || page.rows.isFull,
      nothing: searcher.nothing,
      fields: { matches: page.matches, files: page.files, ...searcher.totals },
    };
  }, settings);
  while (onMatch && told < answer.matches.length) await onMatch(answer.matches[told++]);
  return answer;
}

function pageOf(picked: Picked[], { window }: Results, maxBytes: number): Page {
  const page = new Page(window.mode, maxBytes);
  for (const result of picked) page.add(result);
  return page;
}

/** The next page starts at a file, so a last file that was cut short is left to it, unless it is the only one. */
function wholeFilesOf(page: Page, kept: Picked[], results: Results): Page {
  const last = page.files.at(-1)?.path;
  const shown = page.matches.filter(({ path }) => path === last).length;
  const whole = Math.min(results.matchesByFile.get(last!) ?? 0, results.window.perFile);
  if (!page.rows.isFull || page.files.length < 2 || shown === 0 || shown >= whole) return page;
  const shorter = pageOf(kept.slice(0, kept.findIndex(({ path }) => path === last)), results, page.rows.maxBytes);
  shorter.rows.isFull = true;
  return shorter;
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
  let previous: Match | undefined;
  for await (const picked of searcher.pick()) {
    for (const { path, hits, count } of picked) {
      shown += hits?.length ?? 1;
      if (keepsFiles && files.at(-1)?.path !== path) files.push({ path });
      if (!hits) yield mode === "count" ? { event: "file", path, count } : { event: "file", path };
      for (const hit of hits ?? []) yield { event: "match", ...previous = matchOf(path, hit, previous) };
    }
  }
  const bounds = boundsOf(
    searcher.results,
    { shown, files, rows: { isFull: false, maxBytes: Infinity } },
    search.limit,
  );
  const notices = [...bounds.notices.filter(({ kind }) => kind !== "overview"), ...await searcher.notices(request)];
  yield doneEvent(notices, shown > 0);
}
