// Counts the files of a walk and keeps one page of them, in memory that the page bounds.
import { type Batch, type Finding, NO_BOUNDS, type Quota } from "../search/job.ts";
import { Coverage, MAX_OMISSIONS } from "../search/coverage.ts";

export class Listing {
  readonly coverage: Coverage = new Coverage();
  total = 0;
  readonly #offset: number;
  readonly #end: number;
  readonly #newestFirst: boolean;
  #kept: Finding[] = [];

  constructor({ offset, limit, newestFirst }: { offset: number; limit: number; newestFirst: boolean }) {
    this.#offset = offset;
    this.#end = offset + limit;
    this.#newestFirst = newestFirst;
  }

  quota(): Quota {
    return { ...NO_BOUNDS, omissions: this.total === 0 ? MAX_OMISSIONS - this.coverage.omissions.length : 0 };
  }

  take({ findings }: Batch): void {
    for (const finding of findings) {
      if (finding.count === 0) this.coverage.note(finding);
      else if (this.#newestFirst || (this.total >= this.#offset && this.total < this.#end)) this.#kept.push(finding);
      this.total += finding.count;
    }
    if (this.#newestFirst && this.#kept.length > 2 * this.#end) this.#keepNewest();
  }

  /** Takes the paths of the page that are known so far. In order of time, ask only once the walk has ended. */
  drain(): string[] {
    if (this.#newestFirst) this.#keepNewest();
    return this.#kept.splice(0).slice(this.#newestFirst ? this.#offset : 0).map(({ path }) => path);
  }

  /** Files come in path order and the sort is stable, so ties stay in that order. */
  #keepNewest(): void {
    const timeOf = ({ modifiedMs }: Finding): number => Number.isFinite(modifiedMs) ? modifiedMs! : -Number.MAX_VALUE;
    this.#kept = this.#kept.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, this.#end);
  }
}
