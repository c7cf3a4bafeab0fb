import { foldersHint } from "../../search/hints/wording.ts";
import type { Context } from "../../toolkit/context.ts";
import { coverageNotices, doneEvent, hintNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { planWalk } from "../../toolkit/scope.ts";
import { layoutBytesOf } from "../../toolkit/spill.ts";
import { styleOf } from "../../toolkit/style.ts";
import type { DoneEvent, FileEvent } from "../../toolkit/types.ts";
import { limitOf } from "../../toolkit/window.ts";
import { badInput } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { listedInWords, printable } from "../../util/strings.ts";
import type { WalkPlan } from "../../walk/plan.ts";
import { FileCollector } from "./file_collector.ts";
import type { GlobAnswer, GlobRequest, WalkRequest } from "./types.ts";

const DEFAULT_LIMIT = 200;

/** Such a glob matches every folder that it reaches, but lists all their files anyway. */
const MATCHES_ALL = /(?:^|\/)\*\*(?:\/\*)?$/;

function walkOf(request: WalkRequest, context: Context): Promise<WalkPlan> {
  const { pattern, exclude } = request;
  return planWalk(request, { globs: { pattern, exclude }, onNamedFiles: true }, context);
}

function ifStopped(order: "lowest" | "newest"): string {
  return `these are the ${order} paths it reached, not the ${order} there are`;
}

export async function glob(request: GlobRequest, context: Context): Promise<GlobAnswer> {
  const patterns = listOf(request.pattern);
  if (patterns.length === 0) throw badInput('pattern is empty: give a glob, such as "*" for every file', "pattern");
  const { offset = 0, hints = true } = request;
  const { settings } = context;
  const newestFirst = request.sort === "modified";
  const limit = limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults);
  // A row takes two bytes at least, so one more than these cannot fit.
  limit.value = Math.min(limit.value, Math.ceil(layoutBytesOf(settings) / 2) + 1);
  const collector = new FileCollector({ offset, limit, newestFirst });
  const walk = await walkOf(request, context);
  // Only files are listed, so a hint names the folders that match.
  const selectsFolders = hints && "include" in walk.filters &&
    !walk.filters.include.every((glob) => MATCHES_ALL.test(glob));
  const plan = { walk: { ...walk, selectsFolders }, details: { times: newestFirst, folders: selectsFolders }, hints };
  const search = context.newSearch();
  for await (const reports of search.run(plan)) collector.take(reports);

  const notices = coverageNotices(search.coverage, ifStopped(newestFirst ? "newest" : "lowest"));
  const folderHints = collector.folders.length > 0 ? [foldersHint(collector.folders)] : [];
  const options = { wording: styleOf(settings).hints, namesFolders: folderHints.length > 0 };
  notices.push(...[...folderHints, ...await search.hints(plan, options)].map(hintNotice));
  const paths = collector.drain();
  return collector.window.answer({
    budget: settings,
    layOut(maxBytes) {
      const page = new Page(maxBytes);
      const files = paths.filter((path) => page.add([printable(path)])).map((path) => ({ path }));
      return { page, notices, fields: { files, total_files: collector.window.seen } };
    },
    noMatchText: `no path matched ${listedInWords(patterns)}`,
    isStopped: search.coverage.stopped !== undefined,
  });
}

export async function* fileEvents(request: WalkRequest, context: Context): AsyncGenerator<FileEvent | DoneEvent, void> {
  const limit = limitOf(request.limit ?? 0, context.settings.maxResults);
  const collector = new FileCollector({ offset: request.offset ?? 0, limit, newestFirst: false });
  const page = new Page(Infinity);
  const search = context.newSearch();
  for await (const reports of search.run({ walk: await walkOf(request, context) })) {
    collector.take(reports);
    for (const path of collector.drain()) {
      page.put([], 1);
      yield { event: "file", path };
    }
  }
  const { coverage } = search;
  const { notices } = collector.window.bounds(page, coverage.stopped !== undefined);
  yield doneEvent([...notices, ...coverageNotices(coverage, ifStopped("lowest"))], page.shown > 0);
}
