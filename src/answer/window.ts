// Says which bound ended a page of search results, and how to get the rest.
import { compareCodePoints, counted, excerpt } from "../util/strings.ts";
import { NameList } from "../search/coverage.ts";
import { bytesReached, type Limit, limitReached, nextPage, notice } from "./notices.ts";
import type { Page } from "./page.ts";
import type { Results } from "./match_collector.ts";
import type { Answer, Notice } from "./wire.ts";

const OVERVIEW_FOLDERS = 5;

export interface Bounds {
  notices: Notice[];
  next?: Answer["next"];
}

/** What a page shows, and whether it is less than was picked. */
export type Extent = Pick<Page, "shown" | "files"> & { rows: { isFull: boolean; maxBytes: number } };

export function boundsOf(results: Results, page: Extent, limit: Limit): Bounds {
  const { mode, offset, skip } = results.window;
  const unit = mode === "content" ? "matches" : "files";
  const { shown, rows: { isFull, maxBytes } } = page;
  const notices: Notice[] = [];
  let next: Bounds["next"];
  if (isFull) notices.push(bytesReached(`stopped at ${shown} ${unit}`, maxBytes));
  else if (results.hasMore && shown >= limit.value) notices.push(limitReached(`showing first ${shown} ${unit}`, limit));
  notices.push(...cappedFiles(results, page));
  if (skip === undefined) {
    const way = nextPage(offset, shown);
    if (results.seen > way.next.offset && (isFull || results.hasMore)) {
      next = way.next;
      notices.push(way.notice);
    }
  } else {
    const byFile = nextByFile(results, page, skip);
    next = byFile.next;
    notices.push(...byFile.notices);
  }
  if (isFull || results.hasMore) notices.push(...overview(results));
  else if (shown === 0 && results.seen > 0 && !results.coverage.stopped) notices.push(pastEnd(results));
  return { notices, next };
}

/** A page that ends inside a file goes on by `offset`, from which `skip` then counts. */
function nextByFile({ window, fileStarts, filesSeen, seen, isSatisfied }: Results, page: Extent, skip: number): Bounds {
  const passed = (fileStarts[0] ?? seen) + Math.max(page.shown, page.rows.isFull ? 1 : 0);
  if (passed >= seen) return { notices: [] };
  const wholeFiles = fileStarts.indexOf(passed);
  const next = wholeFiles < 0
    ? { offset: passed, skip: 0 }
    : { ...window.offset > 0 && { offset: window.offset }, skip: skip + wholeFiles };
  const last = skip + Math.max(page.files.length, 1);
  const files = `showing files ${skip + 1}-${last} of ${isSatisfied ? "at least " : ""}${filesSeen}`;
  const fields = Object.entries(next).map((field) => field.join(" ")).join(" and ");
  return {
    next,
    notices: [
      ...filesSeen > last ? [notice("file_limit_reached", files)] : [],
      notice("next_page", `for the next page, send the same request with ${fields}`),
    ],
  };
}

function cappedFiles({ matchesByFile, window }: Results, page: Extent): Notice[] {
  const files = new NameList();
  for (const { path } of page.files) {
    const matches = matchesByFile.get(path) ?? 0;
    if (matches > window.perFile) files.add(`${path} (${matches})`);
  }
  if (files.count === 0) return [];
  const remedy = window.skip === undefined ? "raise max_per_file" : "search one of them without skip";
  const words = `showing the first ${
    counted(window.perFile, "match", "matches")
  } of each file; more are in ${files}: ${remedy}`;
  return [notice("per_file_limit_reached", words)];
}

function pastEnd({ window: { mode, offset, skip }, seen, filesSeen }: Results): Notice {
  const byFile = skip !== undefined && filesSeen > 0;
  const total = byFile || mode !== "content"
    ? counted(byFile ? filesSeen : seen, "file")
    : counted(seen, "match", "matches");
  return notice("past_end", `${byFile ? `skip ${skip}` : `offset ${offset}`} is past the end: ${total} in all`);
}

function overview({ matchesByFolder, isSatisfied, window, totalMatches }: Results): Notice[] {
  if (matchesByFolder.size < 2) return [];
  const fullest = [...matchesByFolder].sort((a, b) => b[1] - a[1] || compareCodePoints(a[0], b[0])).slice(
    0,
    OVERVIEW_FOLDERS,
  );
  const counts = fullest.map(([folder, count]) => `${excerpt(folder || "./")} ${count}`).join(", ");
  const others = matchesByFolder.size - fullest.length;
  const what = `${isSatisfied ? "first " : ""}${totalMatches} ${window.mode === "files" ? "files" : "matches"}`;
  return [
    notice(
      "overview",
      `where the ${what} are: ${counts}${others > 0 ? `, and ${counted(others, "more folder")}` : ""}`,
    ),
  ];
}
