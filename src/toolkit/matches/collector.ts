// Counts a search's matches in path order, and picks those of the page that was asked for.
import { splitPath } from "../../fs/path.ts";
import type { FileHead, TextFile } from "../../redact/text_file.ts";
import type { Quota } from "../../search/job.ts";
import type { Report, Searched } from "../../search/report.ts";
import type { Cut, Style } from "../style.ts";
import type { Anchor, Match } from "../types.ts";
import { type BoundWording, FileWindow, type Limit, PageWindow } from "../window.ts";

/** Counting goes on this far past the limit. */
const COUNTED_RESULTS = 10_000;

export type Mode = "content" | "files" | "count";

export interface MatchBounds {
  mode: Mode;
  offset: number;
  limit: Limit;
  perFile: number;
  /** If set, pages by file and passes over this many files. */
  skip: number | undefined;
  /** Whether to go on counting once it is known that there is more than the page holds. */
  totals: boolean;
  style: Style;
  /** Keeps the contents of this many picked files, if they are no larger than `bytes`. */
  keeps?: { files: number; bytes: number };
}

/** Results of one file: its hits, or with none the file itself. A large file may come in several. */
export interface FileResult {
  path: string;
  hits?: Omit<Match, "path">[];
  count: number;
  isBinary?: boolean;
  /** The file as it was searched. It comes only with the file's first results. */
  file?: TextFile;
  /** Replaces `file` if the file is too large to keep. */
  large?: FileHead;
  anchor?: Anchor;
}

export type FileMatches = Pick<Searched, "path" | "count" | "hits" | "file" | "large"> & {
  end?: { isBinary: boolean };
};

export class MatchCollector {
  readonly bounds: MatchBounds;
  /** The window counts the matches that `perFile` lets through, or files in the other modes. */
  readonly window: PageWindow;
  totalMatches = 0;
  filesWithMatches = 0;
  /** Enough has been counted: the search can end, and the totals are lower bounds. */
  isSatisfied = false;
  /** Set once the page is full, so that no more results are picked. */
  isClosed = false;
  /** Where `perFile` is set, the matches of each picked file. */
  readonly matchesByFile: Map<string, number> = new Map();
  readonly matchesByFolder: Map<string, number> = new Map();
  readonly #stopAt: number;
  /** If not every match is a result, the search can only end between files. */
  readonly #countsWholeFiles: boolean;
  #pickedFiles = 0;
  #current: { path: string; matches: number; isPicked: boolean } & Pick<FileResult, "file" | "large"> | undefined;

  constructor(bounds: MatchBounds) {
    const { mode, offset, limit, perFile, skip, totals, style } = bounds;
    const unit: BoundWording["unit"] = mode === "content" ? ["match", "matches"] : ["file", "files"];
    const isLowerBound = (): boolean => this.isSatisfied;
    const wording = { unit, isLowerBound, cut: (cut: Cut) => style.matchCut(cut, unit, isLowerBound()) };
    this.bounds = bounds;
    this.window = skip === undefined ? new PageWindow(wording, bounds) : new FileWindow(wording, { ...bounds, skip });
    const pastPage = offset + limit.value + 1;
    const counted = mode === "count" ? Infinity : COUNTED_RESULTS;
    this.#stopAt = totals ? Math.max(counted, pastPage) : pastPage;
    this.#countsWholeFiles = perFile < Infinity || skip !== undefined;
  }

  quota(): Quota {
    const { window } = this;
    const { mode, perFile, keeps } = this.bounds;
    const isPicking = !this.isClosed && !window.hasMore;
    return {
      hits: isPicking && mode === "content" ? window.wanted : 0,
      count: this.#countsWholeFiles || mode === "count" ? Infinity : this.#stopAt - window.seen,
      keepBytes: isPicking && keeps && this.#pickedFiles < keeps.files ? keeps.bytes : 0,
      hitsPerFile: perFile,
      countPerFile: mode === "files" ? 1 : Infinity,
    };
  }

  /** Takes reports until enough is counted, and returns their results that are on the page. */
  take(reports: Iterable<Report>): FileResult[] {
    const picked: FileResult[] = [];
    for (const report of reports) {
      const result = report.kind === "searched" && this.add(report);
      if (result) picked.push(result);
      if (this.isSatisfied) break;
    }
    return picked;
  }

  add(matches: FileMatches): FileResult | undefined {
    const picked = matches.count > 0 ? this.#count(matches) : undefined;
    if (matches.end && this.#countsWholeFiles && this.window.hasMore) {
      const { totals, mode } = this.bounds;
      if (!totals || (mode !== "count" && this.totalMatches >= COUNTED_RESULTS)) this.isSatisfied = true;
    }
    return picked;
  }

  #count({ path, count, hits, file, large, end }: FileMatches): FileResult | undefined {
    const { window } = this;
    const { mode, perFile } = this.bounds;
    if (this.#current?.path !== path) {
      this.#current = { path, matches: 0, isPicked: false, file, large };
      this.filesWithMatches++;
      if (window instanceof FileWindow) window.startFile();
    }
    const current = this.#current;
    const isBinary = end?.isBinary ?? false;
    const isOneResult = mode !== "content" || isBinary;
    let results = isOneResult ? 1 : Math.max(0, Math.min(count, perFile - current.matches));
    let matches = mode === "count" || !isOneResult ? count : 1;
    if (!this.#countsWholeFiles && window.seen + results >= this.#stopAt) {
      results = this.#stopAt - window.seen;
      if (mode !== "count") matches = results;
      this.isSatisfied = true;
    }
    const { from, to } = window.admit(results);
    this.totalMatches += matches;
    current.matches += matches;
    const [folder] = splitPath(path);
    this.matchesByFolder.set(folder, (this.matchesByFolder.get(folder) ?? 0) + matches);
    if (!current.isPicked && to > from) this.#pickedFiles++;
    current.isPicked ||= to > from;
    if (current.isPicked && perFile < Infinity) this.matchesByFile.set(path, current.matches);
    if (to === from || this.isClosed) return undefined;
    const picked = { path, count, file: current.file, large: current.large };
    current.file = undefined;
    return isOneResult ? { ...picked, isBinary } : { ...picked, hits: hits.slice(from, to) };
  }
}
