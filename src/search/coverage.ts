// The account of what a search could not reach or read. Notices and hints are drawn from it.
import type { StopReason } from "../util/deadline.ts";
import { NameList } from "../util/strings.ts";
import { CR_LINE_ENDS } from "../walk/ignore_rules.ts";
import { type Account, type Cause, type CheckoutCause, isAlwaysReported } from "../walk/omission.ts";
import type { NamedBinary, Omitted, Report } from "./report.ts";

/**
 * How many omissions are reported for each cause, so that those of one cannot crowd out those of another. Hints look
 * into all but the last, which they only name.
 */
export const MAX_REPORTED_OMISSIONS = 2501;
const MAX_CAUSES = 3;
const MAX_PARTIAL_FILES = 3;

/** Gives the cause's new count. */
export function countOmissions(account: Account, cause: Cause, count = 1): number {
  return account[cause] = (account[cause] ?? 0) + count;
}

export class Coverage {
  /** Why the walk did not finish. */
  stopped: StopReason | undefined;
  /** The files in scope up to where the search ended, binary ones too. */
  filesSearched = 0;
  /** A file matched or, in a search that scans none, was listed. */
  hasResults = false;
  hasRedactedFiles = false;
  /** How many entries were left out for each cause. */
  readonly account: Account = {};
  /** The first of those entries; and of each cause that has too many, the one that there was no room for. */
  readonly omissions: Omitted[] = [];
  readonly firstUnlisted: Omitted[] = [];
  /** The linked worktrees that were passed over, and what the checkout lacks of the scope. */
  readonly checkout: Record<CheckoutCause, NameList> = {
    worktree: new NameList(),
    absent: new NameList(),
    submodule: new NameList(),
  };
  /** The ignore files whose lines end in CR alone. They cost no match, so the search is still whole. */
  readonly brokenIgnoreFiles: Set<string> = new Set();
  /** By cause. */
  readonly skipped: Map<string, NameList> = new Map();
  readonly oversized: NameList = new NameList();
  /** The first few files that a long line ended, and the others. */
  readonly partial: string[] = [];
  readonly morePartial: NameList = new NameList();
  readonly namedBinaries: NamedBinary[] = [];
  /** How many omissions have been reported for each cause. */
  readonly reportedOmissions: Account = {};

  /** Whether all that is in scope has been searched, so far. */
  get isWhole(): boolean {
    return !this.stopped && this.skipped.size === 0 && this.oversized.count === 0 && this.partial.length === 0;
  }

  note(report: Report): void {
    switch (report.kind) {
      case "listed":
        this.hasResults = true;
        break;
      case "searched":
        this.filesSearched += report.reached;
        this.hasResults ||= report.count > 0;
        break;
      case "omitted":
        this.#noteOmitted(report);
        break;
      case "skipped":
        if (report.cause === CR_LINE_ENDS) this.brokenIgnoreFiles.add(report.path);
        else this.#noteSkipped(report.path, report.cause);
        break;
      case "oversized":
        this.oversized.add(report.path);
        break;
      case "partial":
        if (this.partial.length < MAX_PARTIAL_FILES) this.partial.push(report.path);
        else this.morePartial.add(report.path);
        break;
      case "binary":
        this.namedBinaries.push(report);
        break;
      case "redacted":
        this.hasRedactedFiles = true;
        break;
    }
  }

  #noteOmitted(report: Omitted): void {
    if (isAlwaysReported(report.why.cause)) return this.checkout[report.why.cause].add(report.path);
    const count = countOmissions(this.reportedOmissions, report.why.cause);
    if (count < MAX_REPORTED_OMISSIONS) this.omissions.push(report);
    else if (count === MAX_REPORTED_OMISSIONS) this.firstUnlisted.push(report);
  }

  #noteSkipped(path: string, ownCause: string): void {
    const cause = this.skipped.has(ownCause) || this.skipped.size < MAX_CAUSES ? ownCause : "other faults";
    const paths = this.skipped.get(cause) ?? new NameList();
    paths.add(path);
    this.skipped.set(cause, paths);
  }
}
