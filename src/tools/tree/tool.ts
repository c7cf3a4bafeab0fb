import * as v from "valibot";
import { FolderTree, type TreeEntry } from "./folder_tree.ts";
import { coverageNotices, hintNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { roomFor } from "../../toolkit/spill.ts";
import { type BoundWording, limitOf, SinglePageWindow } from "../../toolkit/window.ts";
import type { Answer } from "../../toolkit/types.ts";
import type { Context, Settings, Tool } from "../../toolkit/context.ts";
import { hintWordingOf } from "../../toolkit/hint_wording.ts";
import { planWalk, type Scope, SCOPE_FIELDS } from "../../toolkit/scope.ts";
import { unshownEntries } from "./unshown_entries.ts";
import type { Report, Search } from "../../search/search.ts";
import { badInput } from "../../util/errors.ts";
import { expressions, flag, listOf, optional, whole } from "../../util/fields.ts";
import { partitionPoint } from "../../util/sorted.ts";
import { excerpt, listedInWords, NameList } from "../../util/strings.ts";
import { isFolder, type WalkPlan } from "../../walk/plan.ts";

const DEFAULT_DEPTH = 3;
const DEFAULT_LIMIT = 500;

const WORDING: BoundWording = {
  unit: ["entry", "entries"],
  cut: ({ more }) => ({ extent: `${more} more, folded or cut`, remedy: "give a folder as path" }),
};

/** The layout of a folder. */
export interface TreeRequest extends Scope {
  /** How many levels to show, from 1 to 50. 3 by default. */
  max_depth?: number;
  /** False shows folders only. */
  include_files?: boolean;
  /** Shows only the files that match this glob. */
  pattern?: string | string[];
  /** The most entries to show. 500 by default; 0 means no limit. */
  limit?: number;
}

/** The answer of `tree`. */
export interface TreeAnswer extends Answer {
  /** Exactly the entries shown, in their order. */
  entries: TreeEntry[];
}

export const treeTool: Tool<TreeRequest, TreeAnswer> = {
  name: "tree",
  description: "Show the layout of a folder. Use it first in an unknown project; to find files by name, use glob. " +
    "If it is too large, deep folders are folded and say how much they hold.",
  shape: v.object({
    max_depth: optional(whole(1, 50), "Levels to show. Default 3."),
    include_files: optional(flag(), "False shows folders only."),
    pattern: optional(expressions(), "Only files that match this glob."),
    limit: optional(whole(), "Most entries. Default 500; 0 for all."),
    ...SCOPE_FIELDS,
  }),
  lean: {
    description: 'Show the layout of folders, e.g. {"path":"src","max_depth":2}.',
    fields: { path: "", max_depth: "Default 3." },
  },
  run: tree,
};

async function tree(request: TreeRequest, context: Context): Promise<TreeAnswer> {
  const { max_depth: maxDepth = DEFAULT_DEPTH, include_files: includesFiles = true, pattern } = request;
  const { settings } = context;
  const walk = { ...await planWalk(request, { globs: { pattern }, onNamedFiles: true }, context), maxDepth };
  const file = walk.starts.find((start) => !isFolder(start));
  if (file) throw badInput(`path ${excerpt(file.shown, 300)} is a file; give a folder, or use read`, "path");
  const limit = limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults);
  // An entry takes more than a byte.
  limit.value = Math.min(limit.value, roomFor(settings));
  const window = new SinglePageWindow(WORDING, { limit });
  const folders = new FolderTree(walk.starts.map(({ shown }) => shown), {
    maxDepth,
    maxEntries: limit.value,
    includesFiles,
    lean: settings.lean,
  });
  const search = context.newSearch();
  const plan = { walk, details: { folders: true }, hints: true };
  for await (const reports of search.run(plan)) {
    for (const report of reports) {
      if (!isEntry(report, includesFiles)) continue;
      window.admitOne();
      folders.add(report.path);
    }
  }
  const isStopped = search.coverage.stopped !== undefined;
  folders.endListing({ isStopped });
  const filesListed = folders.fileCount;
  const uncounted = folders.isCut && !isStopped
    ? await countDeeper(folders, { walk, includesFiles, listing: search }, context)
    : [];

  const notices = coverageNotices(search.coverage, "an entry it did not reach is not here");
  const globs = listedInWords(listOf(pattern));
  if (globs && filesListed === 0 && folders.fileCount > 0) {
    const depth = `${depthName(settings)} ${maxDepth}`;
    notices.push(hintNotice(`no file down to ${depth} matched ${globs}; glob looks at every depth`));
  }
  const leftOut = globs
    ? await search.hints(plan, { wording: hintWordingOf(settings), hasResults: folders.fileCount > 0 })
    : unshownEntries(search.coverage, walk, settings);
  notices.push(...[...leftOut, ...uncounted].map(hintNotice));
  return window.answer({
    room: settings,
    layOut(maxBytes) {
      const { page, entries } = drawWithin(folders, Math.min(limit.value, window.seen), maxBytes);
      return { page, notices, fields: { entries }, found: window.seen > 0 || (!globs && search.coverage.isWhole) };
    },
    nothing: `no path matched ${globs}`,
    isStopped,
  });
}

function depthName({ useCliWording }: Settings): string {
  return useCliWording ? "--max-depth" : "max_depth";
}

function isEntry({ kind }: Report, includesFiles: boolean): boolean {
  return kind === "folder" || (kind === "listed" && includesFiles);
}

/**
 * Counts what lies below `maxDepth`, and says what it could not. It is a walk of its own after the listing, so that a
 * stop or an unreadable folder down there costs no entry, and leaves the answer complete.
 */
async function countDeeper(
  folders: FolderTree,
  { walk, includesFiles, listing }: { walk: WalkPlan; includesFiles: boolean; listing: Search },
  context: Context,
): Promise<string[]> {
  const search = context.newSearch();
  const unreadable = new NameList();
  for await (const reports of search.run({ walk: { ...walk, maxDepth: undefined }, details: { folders: true } })) {
    for (const report of reports) {
      if (isEntry(report, includesFiles)) folders.countDeeper(report.path);
      else if (report.kind === "skipped" && folders.isBelowCut(report.path)) unreadable.add(report.path);
    }
  }
  const isStopped = search.coverage.stopped !== undefined;
  folders.endCounting({ isStopped });
  // The counts lack the worktrees and absent files of every depth, which only this walk has met.
  if (!isStopped) Object.assign(listing.coverage.checkout, search.coverage.checkout);
  return [
    ...isStopped ? [`stopped before all below ${depthName(context.settings)} was counted: give a folder as path`] : [],
    ...unreadable.count > 0 ? [`the counts are made without what cannot be read: ${unreadable}`] : [],
  ];
}

/** Draws `wanted` entries, or as many as fit. A drawing folds to its size, so it cannot simply be cut short. */
function drawWithin(folders: FolderTree, wanted: number, maxBytes: number): { page: Page; entries: TreeEntry[] } {
  const page = new Page(maxBytes);
  let drawing = folders.draw(wanted);
  if (wanted > 0 && !page.fits(drawing.rows)) {
    page.isFull = true;
    drawing = folders.draw(partitionPoint(wanted - 1, (count) => !page.fits(folders.draw(count + 1).rows)));
  }
  page.put(drawing.rows, drawing.entries.length);
  return { page, entries: drawing.entries };
}
