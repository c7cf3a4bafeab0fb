import * as v from "valibot";
import type { Bounds } from "../answer/window.ts";
import { hintsFor } from "../search/hints.ts";
import { Listing } from "../answer/file_collector.ts";
import { bytesReached, doneEvent, type Limit, limitOf, limitReached, nextPage, notice } from "../answer/notices.ts";
import { Rows } from "../answer/page.ts";
import { fitAnswer, roomFor } from "../answer/spill.ts";
import type { DoneEvent, FileEvent, GlobAnswer } from "../answer/wire.ts";
import { badInput } from "../util/errors.ts";
import type { Job } from "../search/job.ts";
import { runJob } from "../search/parallel/run.ts";
import { counted, listedInWords, printable } from "../util/strings.ts";
import type { Context, Tool } from "../request/context.ts";
import { described, flag, listOf, oneOf, optional, texts, whole } from "../util/fields.ts";
import { planWalk, type Scope, SCOPE_FIELDS } from "../request/scope.ts";
import type { Shape } from "../util/validate.ts";

const DEFAULT_LIMIT = 200;

/** A walk of the files, in path order. */
export interface WalkRequest extends Scope {
  /** Only the files that match. */
  pattern?: string | string[];
  /** Leaves out the files and folders that match. */
  exclude?: string | string[];
  /** The most files to give; 0 lifts it. For `glob` it is 200 by default. */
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
  /** After no match, names the hidden, ignored or pruned files that would have matched. On by default. */
  hints?: boolean;
}

const PATTERN = 'Glob, e.g. "*.test.ts" (any depth) or "src/**/*.{js,css}".';
const WALK_FIELDS = {
  exclude: optional(texts(), "Globs of files or folders to leave out."),
  limit: optional(whole(), "Default 200; 0 for all."),
  offset: optional(whole(), "Files to pass over."),
  ...SCOPE_FIELDS,
};

export const WALK_SHAPE: Shape<WalkRequest> = v.object({ pattern: optional(texts(), PATTERN), ...WALK_FIELDS });

export const globTool: Tool<GlobRequest, GlobAnswer> = {
  name: "glob",
  description: "Find files by name or path pattern. One path a row. Skips ignored and hidden files. " +
    "For what files contain, use grep.",
  shape: v.object({
    pattern: described(texts(), PATTERN),
    sort: optional(oneOf("path", "modified"), "modified puts the newest first."),
    hints: optional(flag(), "After no match, name skipped files that match. Default true."),
    ...WALK_FIELDS,
  }),
  run: glob,
};

async function planListing(request: WalkRequest, context: Context): Promise<Job> {
  const { pattern, exclude } = request;
  const walk = await planWalk(request, { globs: { pattern, exclude }, onNamedFiles: true }, context);
  return { walk, tuning: context.settings.tuning };
}

/** Runs the walk, and yields whenever the listing has taken more. */
async function* fill(listing: Listing, job: Job, context: Context): AsyncGenerator<void, void> {
  for await (const batch of runJob(job, { ...context, quota: () => listing.quota() })) {
    if (batch === "stopped") listing.coverage.stopped = context.deadline.reason;
    else yield listing.take(batch);
  }
}

function ifStopped(order: "lowest" | "newest"): string {
  return `these are the ${order} paths it reached, not the ${order} there are`;
}

async function glob(request: GlobRequest, context: Context): Promise<GlobAnswer> {
  const patterns = listOf(request.pattern);
  if (patterns.length === 0) throw badInput('pattern is empty: give a glob, such as "*" for every file', "pattern");
  const { offset = 0 } = request;
  const newestFirst = request.sort === "modified";
  const limit = limitOf(request.limit ?? DEFAULT_LIMIT, context.settings.maxResults);
  const job = { ...await planListing(request, context), tells: { times: newestFirst } };
  const { settings, fileSystem, deadline } = context;
  // A row takes two bytes at least, so one more than these cannot fit.
  const listing = new Listing({
    offset,
    limit: Math.min(limit.value, Math.ceil(roomFor(settings) / 2) + 1),
    newestFirst,
  });
  for await (const _ of fill(listing, job, context));
  const { total, coverage } = listing;
  const wantsHints = total === 0 && !coverage.stopped && request.hints !== false;
  const hints = wantsHints ? await deadline.run(hintsFor({ job, fileSystem, omissions: coverage.omissions })) : [];
  const page = listing.drain();
  return fitAnswer((maxBytes) => {
    const rows = new Rows(maxBytes);
    const paths = page.filter((path) => rows.add([printable(path)]));
    const { notices, next } = boundsOf(listing, { offset, limit, shown: paths.length, rows });
    return {
      rows: rows.all,
      notices: [...notices, ...coverage.notices(ifStopped(newestFirst ? "newest" : "lowest")), ...hints ?? []],
      next,
      found: total > offset,
      nothing: `no path matched ${listedInWords(patterns)}`,
      fields: { files: paths.map((path) => ({ path })), total_files: total },
    };
  }, settings);
}

function boundsOf(
  { total, coverage }: Listing,
  { offset, limit, shown, rows }: { offset: number; limit: Limit; shown: number; rows: Rows },
): Bounds {
  const more = total - offset - shown;
  if (more <= 0) {
    const isPastEnd = shown === 0 && total > 0 && !coverage.stopped;
    return {
      notices: isPastEnd
        ? [notice("past_end", `offset ${offset} is past the end: ${counted(total, "file")} in all`)]
        : [],
    };
  }
  const bound = rows.isFull ? bytesReached(`${more} more`, rows.maxBytes) : limitReached(`${more} more`, limit);
  const way = nextPage(offset, shown);
  return way.next.offset < total ? { notices: [bound, way.notice], next: way.next } : { notices: [bound] };
}

export async function* walkEvents(request: WalkRequest, context: Context): AsyncGenerator<FileEvent | DoneEvent, void> {
  const { offset = 0 } = request;
  const limit = limitOf(request.limit ?? 0, context.settings.maxResults);
  const listing = new Listing({ offset, limit: limit.value, newestFirst: false });
  let shown = 0;
  for await (const _ of fill(listing, await planListing(request, context), context)) {
    for (const path of listing.drain()) {
      shown++;
      yield { event: "file", path };
    }
  }
  const { notices } = boundsOf(listing, { offset, limit, shown, rows: new Rows(Infinity) });
  yield doneEvent([...notices, ...listing.coverage.notices(ifStopped("lowest"))], shown > 0);
}
