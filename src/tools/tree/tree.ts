import type { Report } from "../../search/report.ts";
import type { Search } from "../../search/search.ts";
import type { Context } from "../../toolkit/context.ts";
import { coverageNotices, hintNotice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import { planWalk } from "../../toolkit/scope.ts";
import { layoutBytesOf } from "../../toolkit/spill.ts";
import { styleOf } from "../../toolkit/style.ts";
import { type BoundWording, limitOf, PageWindow } from "../../toolkit/window.ts";
import { badInput } from "../../util/errors.ts";
import { listOf } from "../../util/fields.ts";
import { excerpt, listedInWords, NameList } from "../../util/strings.ts";
import { isFolder, type WalkPlan } from "../../walk/plan.ts";
import { FolderTree } from "./folder_tree.ts";
import { depthName, drawWithin, unshownEntries } from "./text.ts";
import type { TreeAnswer, TreeRequest } from "./types.ts";

const DEFAULT_DEPTH = 3;
const DEFAULT_LIMIT = 500;

const WORDING: BoundWording = {
  unit: ["entry", "entries"],
  cut: ({ more }) => ({ extent: `${more} more, folded or cut`, remedy: "give a folder as path" }),
};

export async function tree(request: TreeRequest, context: Context): Promise<TreeAnswer> {
  const { max_depth: maxDepth = DEFAULT_DEPTH, include_files: includesFiles = true, pattern } = request;
  const { settings } = context;
  const walk = { ...await planWalk(request, { globs: { pattern }, onNamedFiles: true }, context), maxDepth };
  const file = walk.starts.find((start) => !isFolder(start));
  if (file) throw badInput(`path ${excerpt(file.shown, 300)} is a file; give a folder, or use read`, "path");
  const limit = limitOf(request.limit ?? DEFAULT_LIMIT, settings.maxResults);
  // An entry takes more than a byte.
  limit.value = Math.min(limit.value, layoutBytesOf(settings));
  const window = new PageWindow(WORDING, { limit, hasPages: false });
  const tops = walk.starts.map(({ shown }) => shown);
  const folders = new FolderTree(tops, { maxDepth, maxEntries: limit.value, includesFiles });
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
    ? await search.hints(plan, { wording: styleOf(settings).hints, hasResults: folders.fileCount > 0 })
    : unshownEntries(search.coverage, walk, styleOf(settings).hints);
  notices.push(...[...leftOut, ...uncounted].map(hintNotice));
  return window.answer({
    budget: settings,
    layOut(maxBytes) {
      const page = new Page(maxBytes);
      const entries = drawWithin(folders, Math.min(limit.value, window.seen), page, settings);
      return { page, notices, fields: { entries }, found: window.seen > 0 || (!globs && search.coverage.isWhole) };
    },
    noMatchText: `no path matched ${globs}`,
    isStopped,
  });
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
    ...unreadable.count > 0 ? [`the counts leave out what cannot be read: ${unreadable}`] : [],
  ];
}
