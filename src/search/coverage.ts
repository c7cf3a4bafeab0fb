// Records what a search skipped or could not read. Notices and hints are made from this.
import type { StopReason } from "../util/deadline.ts";
import { getOrInsert } from "../util/maps.ts";
import { NameList } from "../util/strings.ts";
import { CR_LINE_ENDS } from "../walk/ignore_rules.ts";
import { type CheckoutCause, countOmissions, isAlwaysReported, type OmissionCounts } from "../walk/omission.ts";
import type { NamedBinary, Omitted, Report } from "./report.ts";

/**
 * How many omissions are reported for each cause, so that those of one cannot crowd out those of another. Hints look
 * into all but the last, which they only name.
 */
export const MAX_REPORTED_OMISSIONS = 2501;
const MAX_CAUSES = 3;
const MAX_PARTIAL_FILES = 3;

export class Coverage {
  stopped: StopReason | undefined;
  /** The files in scope up to where the search ended, binary ones too. */
  filesSearched = 0;
  /** Whether a file matched or, in a search that only lists, was listed. */
  hasResults = false;
  hasRedactedFiles = false;
  /** How many entries were left out for each cause. */
  readonly account: OmissionCounts = {};
  /** The first omitted entries; and, for each cause with too many, the first entry that did not fit. */
  readonly omissions: Omitted[] = [];
  readonly firstUnlisted: Omitted[] = [];
  /** The linked worktrees that were skipped, and the paths in scope that are not checked out. */
  readonly checkout: Record<CheckoutCause, NameList> = {
    worktree: new NameList(),
    absent: new NameList(),
    submodule: new NameList(),
  };
  /** The ignore files whose lines end in CR alone. They cost no match, so the search is still whole. */
  readonly brokenIgnoreFiles: Set<string> = new Set();
  /** By cause. */
  readonly skipped: Map<string, NameList> = new Map();
  /** By cause, the files and lines where a match of a syntax pattern may be missing. */
  readonly unchecked: Map<string, Set<string>> = new Map();
  readonly oversized: NameList = new NameList();
  /** The first few files whose search stopped at an overlong line, and the rest of them. */
  readonly partial: string[] = [];
  readonly morePartial: NameList = new NameList();
  readonly namedBinaries: NamedBinary[] = [];
  /** How many omissions have been reported for each cause. */
  readonly reportedOmissions: OmissionCounts = {};

  /** Whether all that is in scope has been read, so far. What is `unchecked` has been. */
  get isWhole(): boolean {
    return !this.stopped && this.skipped.size === 0 && this.oversized.count === 0 && this.partial.length === 0;
  }

  note(report: Report): void {
    if (report.kind === "searched") {
      this.filesSearched += report.reached;
      this.hasResults ||= report.count > 0;
    } else if (report.kind === "listed") this.hasResults = true;
    else if (report.kind === "omitted") this.#noteOmitted(report);
    else if (report.kind === "skipped") this.#noteSkipped(report.path, report.cause);
    else if (report.kind === "oversized") this.oversized.add(report.path);
    else if (report.kind === "binary") this.namedBinaries.push(report);
    else if (report.kind === "redacted") this.hasRedactedFiles = true;
    else if (report.kind === "unchecked") {
      const place = report.line === undefined ? report.path : `${report.path}:${report.line}`;
      getOrInsert(this.unchecked, report.cause, () => new Set()).add(place);
    } else if (report.kind === "partial") {
      if (this.partial.length < MAX_PARTIAL_FILES) this.partial.push(report.path);
      else this.morePartial.add(report.path);
    }
  }

  #noteOmitted(report: Omitted): void {
    if (isAlwaysReported(report.why.cause)) return this.checkout[report.why.cause].add(report.path);
    const count = countOmissions(this.reportedOmissions, report.why.cause);
    if (count < MAX_REPORTED_OMISSIONS) this.omissions.push(report);
    else if (count === MAX_REPORTED_OMISSIONS) this.firstUnlisted.push(report);
  }

  #noteSkipped(path: string, ownCause: string): void {
    if (ownCause === CR_LINE_ENDS) return void this.brokenIgnoreFiles.add(path);
    const cause = this.skipped.has(ownCause) || this.skipped.size < MAX_CAUSES ? ownCause : "other faults";
    getOrInsert(this.skipped, cause, () => new NameList()).add(path);
  }
}
