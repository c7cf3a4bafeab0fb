// Counts a search's results in path order, and picks those of the page that was asked for.
import type { Content } from "../scan/line_buffer.ts";
import type { Batch, Finding, Quota } from "../search/job.ts";
import { Coverage, MAX_OMISSIONS } from "../search/coverage.ts";
import type { Anchor, Match } from "./wire.ts";

export const FILES_PER_PAGE = 20;

/** Counting goes on this far past the limit. */
const COUNTED_RESULTS = 10_000;

export type Mode = "content" | "files" | "count";

export interface Window {
  mode: Mode;
  offset: number;
  limit: number;
  /** The most results of one file. */
  perFile: number;
  /** Pages by file, from this one on. */
  skip: number | undefined;
  /** Whether to go on counting once it is known that there is more than the page holds. */
  totals: boolean;
  /** Whether to keep what hints need. */
  hints: boolean;
  /** The content of this many picked files is wanted, if they are no larger than `bytes`. */
  keeps?: { files: number; bytes: number };
}

/** Results of one file: its hits, or with none the file itself. A large file may come in several. */
export interface Picked {
  path: string;
  hits?: Omit<Match, "path">[];
  count: number;
  binary?: boolean;
  /** The file as it was searched, with its first results. */
  kept?: { real: string; content: Content };
  anchor?: Anchor;
}

export class Results {
  readonly window: Window;
  readonly coverage: Coverage = new Coverage();
  totalMatches = 0;
  filesWithMatches = 0;
  filesSearched = 0;
  /** Results seen: matches that `perFile` lets through, or files. */
  seen = 0;
  /** Files with a result at or past the offset. */
  filesSeen = 0;
  /** There is a result past the limit or past the page's files. */
  hasMore = false;
  /** The search can end: the totals are lower bounds. */
  isSatisfied = false;
  holdsVeiled = false;
  /** Where `perFile` is set, the matches of each picked file. */
  readonly matchesByFile: Map<string, number> = new Map();
  readonly matchesByFolder: Map<string, number> = new Map();
  /** In pages by file: how many results come before each file of the page, and before the one after it. */
  readonly fileStarts: number[] = [];
  readonly #stopAt: number;
  #picked = 0;
  #closed = false;
  #pickedFiles = 0;
  #file = { path: "", matches: 0, isSeen: false, isPicked: false, kept: undefined as Picked["kept"] };

  constructor(window: Window) {
    this.window = window;
    const { mode, offset, limit, totals } = window;
    this.#stopAt = totals && mode === "count" ? Infinity : Math.max(totals ? COUNTED_RESULTS : 0, offset + limit + 1);
  }

  /** No more will be shown, so no more need be picked. */
  close(): void {
    this.#closed = true;
  }

  quota(): Quota {
    const { mode, offset, limit, perFile, skip, hints, keeps } = this.window;
    const wantsHits = mode === "content" && !this.#closed && !this.hasMore;
    return {
      hits: !wantsHits ? 0 : skip === undefined ? offset + limit - this.seen : Infinity,
      count: this.#countsWholeFiles || mode === "count" ? Infinity : this.#stopAt - this.seen,
      keepBytes: keeps && !this.#closed && !this.hasMore && this.#pickedFiles < keeps.files ? keeps.bytes : 0,
      hitsPerFile: perFile,
      countPerFile: mode === "files" ? 1 : Infinity,
      omissions: hints && this.totalMatches === 0 ? MAX_OMISSIONS - this.coverage.omissions.length : 0,
    };
  }

  take({ findings, reached }: Batch): Picked[] {
    const picked: Picked[] = [];
    for (const finding of findings) {
      this.filesSearched += finding.reached;
      const result = finding.count > 0 ? this.#count(finding) : undefined;
      if (result) picked.push(result);
      if (!finding.goesOn && this.#countsWholeFiles && this.hasMore) {
        const { totals, mode } = this.window;
        this.isSatisfied = !totals || (mode !== "count" && this.totalMatches >= COUNTED_RESULTS);
      }
      if (this.isSatisfied) return picked;
      this.holdsVeiled ||= finding.veiled ?? false;
      this.coverage.note(finding);
    }
    this.filesSearched += reached;
    return picked;
  }

  /** Where not every match is a result, the search can only end between files. */
  get #countsWholeFiles(): boolean {
    return this.window.perFile < Infinity || this.window.skip !== undefined;
  }

  #count({ path, count, hits, binary, real, content }: Finding): Picked | undefined {
    const { mode, offset, perFile } = this.window;
    if (this.#file.path !== path) {
      this.#file = { path, matches: 0, isSeen: false, isPicked: false, kept: content && { real: real!, content } };
      this.filesWithMatches++;
    }
    const file = this.#file;
    const isOneResult = mode !== "content" || binary;
    let results = isOneResult ? 1 : Math.max(0, Math.min(count, perFile - file.matches));
    let matches = mode === "count" || !isOneResult ? count : 1;
    if (!this.#countsWholeFiles && this.seen + results >= this.#stopAt) {
      results = this.#stopAt - this.seen;
      if (mode !== "count") matches = results;
      this.isSatisfied = true;
    }
    const first = Math.max(0, offset - this.seen);
    const last = first + this.#pick(results - first);
    this.seen += results;
    this.totalMatches += matches;
    file.matches += matches;
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    this.matchesByFolder.set(folder, (this.matchesByFolder.get(folder) ?? 0) + matches);
    if (!file.isPicked && last > first) this.#pickedFiles++;
    file.isPicked ||= last > first;
    if (file.isPicked && perFile < Infinity) this.matchesByFile.set(path, file.matches);
    if (last <= first || this.#closed) return undefined;
    const { kept } = file;
    file.kept = undefined;
    return isOneResult ? { path, count, binary, kept } : { path, count, hits: hits!.slice(first, last), kept };
  }

  /** How many of these results of the current file, all past the offset, are on the page. */
  #pick(results: number): number {
    const { limit, skip } = this.window;
    if (results <= 0) return 0;
    if (!this.#file.isSeen) {
      this.filesSeen++;
      const isNear = skip !== undefined && this.filesSeen > skip && this.fileStarts.length <= FILES_PER_PAGE;
      if (isNear) this.fileStarts.push(Math.max(this.seen, this.window.offset));
    }
    this.#file.isSeen = true;
    if (this.filesSeen <= (skip ?? 0)) return 0;
    const room = skip !== undefined && this.filesSeen > skip + FILES_PER_PAGE ? 0 : limit - this.#picked;
    this.hasMore ||= results > room;
    this.#picked += Math.min(results, room);
    return Math.min(results, room);
  }
}
