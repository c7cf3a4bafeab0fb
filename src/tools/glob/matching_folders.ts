// The hint of a glob that names the folders which match it, since only files are listed.
import { foldersHint } from "../../search/hints/wording.ts";
import type { Report } from "../../search/search.ts";
import type { WalkPlan } from "../../walk/plan.ts";

/** Such a glob matches every folder that it reaches, but lists all their files anyway. */
const TAKES_IN_ALL = /(?:^|\/)\*\*(?:\/\*)?$/;

export class MatchingFolders {
  readonly #paths: string[] = [];

  static areWorthNaming({ filters }: WalkPlan): boolean {
    return "include" in filters && !filters.include.every((glob) => TAKES_IN_ALL.test(glob));
  }

  /** Passes the reports on, and notes the folders among them. */
  *noted(reports: Iterable<Report>): Generator<Report, void> {
    for (const report of reports) {
      if (report.kind === "folder") this.#paths.push(report.path);
      else yield report;
    }
  }

  get hints(): string[] {
    return this.#paths.length > 0 ? [foldersHint(this.#paths)] : [];
  }
}
