import * as v from "valibot";
import { FileCollector } from "./file_collector.ts";
import { coverageNotices, doneEvent, hintNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { roomFor } from "../../toolkit/spill.ts";
import { limitOf } from "../../toolkit/window.ts";
import type { DoneEvent, FileEvent, GlobAnswer } from "../../toolkit/types.ts";
import type { Context, Stream, Tool } from "../../toolkit/context.ts";
import { hintWordingOf } from "../../toolkit/hint_wording.ts";
import { MatchingFolders } from "./matching_folders.ts";
import { planWalk, type Scope, SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { badInput } from "../../util/errors.ts";
import { described, expressions, flag, listOf, oneOf, optional, whole } from "../../util/fields.ts";
import { listedInWords, printable } from "../../util/strings.ts";
import type { WalkPlan } from "../../walk/plan.ts";

const DEFAULT_LIMIT = 200;

/** A walk of the files, in path order. */
export interface WalkRequest extends Scope {
  /** Only the files that match. */
  pattern?: string | string[];
  /** Leaves out the files and folders that match. */
  exclude?: string | string[];
  /** The most files to give; 0 means no limit. For `glob` it is 200 by default. */
  limit?: number;
  /** Files to pass over first. */
  offset?: number;
}

/** A search of file names. */
export interface GlobRequest extends WalkRequest {
  /** A glob. With no slash it matches a name at any depth. An array matches any of them. */
  pattern: string | string[];
  /** `path` (the default), or `modified` for the newest first. */
  sort?: "path" | "modified";
  /** Names matching folders, the files that were left out and would have matched, and near misses. On by default. */
  hints?: boolean;
}

const PATTERN = 'Glob, e.g. "*.test.ts" (any depth) or "src/**/*.{js,css}".';
const WALK_FIELDS = {
  exclude: optional(expressions(), "Globs of files or folders to leave out."),
  limit: optional(whole(), "Default 200; 0 for all."),
  offset: optional(whole(), "Files to pass over."),
  ...SCOPE_FIELDS,
};

export const globTool: Tool<GlobRequest, GlobAnswer> = {
  name: "glob",
  description: "Find files by name or path pattern. One path a row. Skips ignored and hidden files. " +
    "For what files contain, use grep.",
  shape: v.object({
    pattern: described(expressions(), PATTERN),
    sort: optional(oneOf("path", "modified"), "modified puts the newest first."),
    hints: optional(flag(), "Name skipped files that match. Default true."),
    ...WALK_FIELDS,
  }),
  lean: {
    description: 'List files by name, e.g. {"pattern":"*retry*"}. With no slash, a glob matches at any depth.',
    fields: { pattern: "", path: "", offset: "", hidden: "", no_ignore: "" },
  },
  run: glob,
};

export const walkStream: Stream<WalkRequest, FileEvent | DoneEvent> = {
  name: "walk",
  shape: v.object({ pattern: optional(expressions(), PATTERN), ...WALK_FIELDS }),
  events,
};

function walkOf(request: WalkRequest, context: Context): Promise<WalkPlan> {
  const { pattern, exclude } = request;
  return planWalk(request, { globs: { pattern, exclude }, onNamedFiles: true }, context);
}

function ifStopped(order: "lowest" | "newest"): string {
  return `these are the ${order} paths it reached, not the ${order} there are`;
}

async function glob(request: GlobRequest, context: Context): Promise<GlobAnswer> {
  const patterns = listOf(request.pattern);
  if (patterns.length === 0) throw badInput('pattern is empty: give a glob, such as "*" for every file', "pattern");
  const { offset = 0, hints = true } = request;
  const { settings } = context;
  const newestFirst = request.sort === "modified";
  const limit = limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults);
  // A row takes two bytes at least, so one more than these cannot fit.
  limit.value = Math.min(limit.value, Math.ceil(roomFor(settings) / 2) + 1);
  const collector = new FileCollector({ offset, limit, newestFirst });
  const walk = await walkOf(request, context);
  const selectsFolders = hints && MatchingFolders.areWorthNaming(walk);
  const plan = { walk: { ...walk, selectsFolders }, details: { times: newestFirst, folders: selectsFolders }, hints };
  const folders = new MatchingFolders();
  const search = context.newSearch();
  for await (const reports of search.run(plan)) collector.take(folders.noted(reports));

  const notices = coverageNotices(search.coverage, ifStopped(newestFirst ? "newest" : "lowest"));
  const options = { wording: hintWordingOf(settings), namesFolders: folders.hints.length > 0 };
  notices.push(...[...folders.hints, ...await search.hints(plan, options)].map(hintNotice));
  const paths = collector.drain();
  return collector.window.answer({
    room: settings,
    layOut(maxBytes) {
      const page = new Page(maxBytes);
      const files = paths.filter((path) => page.add([printable(path)])).map((path) => ({ path }));
      return { page, notices, fields: { files, total_files: collector.window.seen } };
    },
    nothing: `no path matched ${listedInWords(patterns)}`,
    isStopped: search.coverage.stopped !== undefined,
  });
}

async function* events(request: WalkRequest, context: Context): AsyncGenerator<FileEvent | DoneEvent, void> {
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
