import { boundsOf } from "../answer/bounds.ts";
import { answerOf, doneEvent } from "../answer/notices.ts";
import { matchOf, Page } from "../answer/page.ts";
import { type Picked, Results } from "../answer/results.ts";
import type { DoneEvent, FileEvent, GrepAnswer, Match, MatchEvent, ShownFile } from "../answer/wire.ts";
import { runJob } from "../search/run.ts";
import { excerpt } from "../strings.ts";
import type { Context, Tool } from "./context.ts";
import { GREP_SHAPE, type GrepRequest, planSearch, type Search } from "./grep_request.ts";

const DEFAULT_LIMIT = 200;
const IF_STOPPED = "a match in a file it did not reach is not here";

export const grepTool: Tool<GrepRequest, GrepAnswer> = {
  name: "grep",
  description: "Search file contents by regex or text, like ripgrep. Skips ignored, hidden and binary files. " +
    "Rows are path:line:text. A [bracketed] last line tells of anything left out and how to get it; " +
    '"nothing matched" means all files in scope were searched.',
  shape: GREP_SHAPE,
  run: grep,
};

/** Runs the search, and gives the results of the page as they are found. */
async function* pick({ job }: Search, results: Results, context: Context): AsyncGenerator<Picked[], void> {
  for await (const batch of runJob(job, { ...context, quota: () => results.quota() })) {
    if (batch === "stopped") results.gaps.stopped = context.stop.reason;
    else yield results.take(batch);
    if (results.isSatisfied) return;
  }
}

async function grep(request: GrepRequest, context: Context): Promise<GrepAnswer> {
  const search = await planSearch(request, context, DEFAULT_LIMIT);
  const { mode, skip } = search.window;
  const results = new Results(search.window);
  let page = new Page(mode, context.settings.maxBytes);
  const kept: Picked[] = [];
  let told = 0;
  const tell = async (): Promise<void> => {
    while (context.onMatch && told < page.matches.length) await context.onMatch(page.matches[told++]);
  };
  for await (const picked of pick(search, results, context)) {
    for (const result of picked) page.add(result);
    if (page.rows.isFull) results.close();
    if (skip === undefined) await tell();
    else kept.push(...picked);
  }
  if (skip !== undefined) page = wholeFilesOf(page, kept, results);
  await tell();
  const { notices, next } = boundsOf(results, page, search.limit);
  return {
    ...answerOf({
      rows: page.rows.all,
      notices: [...notices, ...results.gaps.notices(IF_STOPPED)],
      found: page.shown > 0 || page.rows.isFull,
      nothing: `nothing matched ${
        search.job.scan.pattern.patterns.map((each) => excerpt(each, 200)).slice(0, 5).join(" or ")
      }`,
      next,
    }),
    matches: page.matches,
    files: page.files,
    total_matches: results.totalMatches,
    files_with_matches: results.filesWithMatches,
    files_searched: results.filesSearched,
    totals_exact: !results.isSatisfied && results.gaps.isEmpty,
    engine: "builtin",
  };
}

/** The next page starts at a file, so a last file that was cut short is left to it, unless it is the only one. */
function wholeFilesOf(page: Page, kept: Picked[], results: Results): Page {
  const last = page.files.at(-1)?.path;
  const shown = page.matches.filter(({ path }) => path === last).length;
  const whole = Math.min(results.matchesByFile.get(last!) ?? 0, results.window.perFile);
  if (page.files.length < 2 || shown === 0 || shown >= whole) return page;
  const shorter = new Page(results.window.mode, page.rows.maxBytes);
  for (const result of kept.slice(0, kept.findIndex(({ path }) => path === last))) shorter.add(result);
  shorter.rows.isFull = page.rows.isFull;
  return shorter;
}

export async function* grepEvents(
  request: GrepRequest,
  context: Context,
): AsyncGenerator<MatchEvent | FileEvent | DoneEvent, void> {
  const search = await planSearch(request, context, 0);
  const results = new Results({ ...search.window, totals: false, hints: false });
  const files: ShownFile[] = [];
  let shown = 0;
  let previous: Match | undefined;
  for await (const picked of pick(search, results, context)) {
    for (const { path, hits, count } of picked) {
      shown += hits?.length ?? 1;
      if (!hits) yield search.window.mode === "count" ? { event: "file", path, count } : { event: "file", path };
      for (const hit of hits ?? []) yield { event: "match", ...previous = matchOf(path, hit, previous) };
      if (files.at(-1)?.path !== path && (results.window.perFile < Infinity || results.window.skip !== undefined)) {
        files.push({ path });
      }
    }
  }
  const { notices } = boundsOf(results, { shown, files, rows: { isFull: false, maxBytes: Infinity } }, search.limit);
  yield doneEvent(
    [...notices.filter(({ kind }) => kind !== "overview"), ...results.gaps.notices(IF_STOPPED)],
    shown > 0,
  );
}
