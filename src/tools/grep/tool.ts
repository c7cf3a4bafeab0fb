import { perFileNotices } from "../../toolkit/matches/answer.ts";
import { MatchCollector } from "../../toolkit/matches/collector.ts";
import { matchOf } from "../../toolkit/matches/page.ts";
import { doneEvent } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { DoneEvent, FileEvent, GrepAnswer, MatchEvent, ShownFile } from "../../toolkit/types.ts";
import type { Context, Stream, Tool } from "../../toolkit/context.ts";
import { answerInPathOrder, MatchSearch } from "../../toolkit/matches/search.ts";
import { GREP_SHAPE, type GrepRequest, planSearch } from "../../toolkit/matches/request.ts";

const DEFAULT_LIMIT = 200;

export const grepTool: Tool<GrepRequest, GrepAnswer> = {
  name: "grep",
  description: "Search file contents by regex or text, like ripgrep. Skips ignored, hidden and binary files. " +
    '{"pattern":"retry","only":"definitions","bodies":true} shows whole functions in one call. ' +
    "Rows are path:line:text. A [bracketed] last line tells of anything left out and how to get it; " +
    '"nothing matched" means all files in scope were searched.',
  shape: GREP_SHAPE,
  lean: {
    description:
      "Search file contents. Rows come under their file and [symbol lines]. One call can answer a question: " +
      '{"pattern":"retry|backoff","only":"definitions","bodies":true} shows whole functions. ' +
      '"nothing matched" is proof; a last [row] tells of anything left out.',
    fields: {
      pattern: "Rust regex; (?i) ignores case.",
      path: "Files or folders.",
      glob: 'E.g. "*.{ts,tsx}"; "!" excludes.',
      only: "",
      tests: "false leaves out tests.",
      bodies: "Show the whole definition around each match.",
      context: "Lines around each match.",
      after: "Lines after each match.",
      mode: "",
      offset: "",
      hidden: "Include dot files.",
      no_ignore: "Include git-ignored files.",
    },
  },
  run: grep,
};

type GrepEvent = MatchEvent | FileEvent | DoneEvent;

export const matchStream: Stream<GrepRequest, GrepEvent> = { name: "grep", shape: GREP_SHAPE, events };

async function grep(request: GrepRequest, context: Context): Promise<GrepAnswer> {
  const { mode = "content", skip } = request;
  const mayZoomOut = context.settings.lean && mode === "content" && skip === undefined;
  if (!mayZoomOut) return answerInPathOrder(request, context, DEFAULT_LIMIT);
  return (await import("./grep.ts")).answerLean(request, context, DEFAULT_LIMIT);
}

async function* events(request: GrepRequest, context: Context): AsyncGenerator<GrepEvent, void> {
  const { plan, bounds, annotator } = await planSearch(request, context, 0);
  const collector = new MatchCollector({ ...bounds, totals: false });
  const search = new MatchSearch(plan, collector, context);
  const page = new Page(Infinity);
  // Only the notice about this bound needs the files, which could be very many.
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
  yield doneEvent(
    [...collector.window.bounds(page, isStopped).notices, ...notices, ...annotator.finish()],
    page.shown > 0,
  );
}
