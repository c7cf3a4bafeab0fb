// Counts the files of a walk and keeps one page of them, so that memory is bounded by the page.
import type { Listed, Report } from "../../search/report.ts";
import { type BoundWording, type Limit, PageWindow } from "../../toolkit/window.ts";

const WORDING: BoundWording = {
  unit: ["file", "files"],
  cut: ({ more }) => ({ extent: `${more} more`, remedy: "narrow the pattern" }),
};

function timeOf({ modifiedMs }: Listed): number {
  return modifiedMs !== undefined && Number.isFinite(modifiedMs) ? modifiedMs : -Number.MAX_VALUE;
}

export class FileCollector {
  readonly window: PageWindow;
  readonly folders: string[] = [];
  readonly #end: number;
  readonly #newestFirst: boolean;
  #kept: Listed[] = [];

  constructor({ offset, limit, newestFirst }: { offset: number; limit: Limit; newestFirst: boolean }) {
    this.window = new PageWindow(WORDING, { offset, limit });
    this.#end = offset + limit.value;
    this.#newestFirst = newestFirst;
  }

  take(reports: Iterable<Report>): void {
    for (const report of reports) {
      if (report.kind === "folder") this.folders.push(report.path);
      if (report.kind === "listed" && (this.window.admitOne() || this.#newestFirst)) this.#kept.push(report);
    }
    if (this.#newestFirst && this.#kept.length > 2 * this.#end) this.#keepNewest();
  }

  /** Removes and returns the page's paths so far. When sorting by time, call it only after the walk has ended. */
  drain(): string[] {
    if (this.#newestFirst) this.#keepNewest();
    return this.#kept.splice(0).slice(this.#newestFirst ? this.window.offset : 0).map(({ path }) => path);
  }

  /** Files come in path order and the sort is stable, so ties stay in that order. */
  #keepNewest(): void {
    this.#kept = this.#kept.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, this.#end);
  }
}
