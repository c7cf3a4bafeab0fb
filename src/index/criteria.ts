// What a search asks of an index, as plain data that can be sent to a daemon.
import { kindOfEntry } from "../fs/file_system.ts";
import { splitPath } from "../fs/path.ts";
import { compilePattern } from "../pattern/compile.ts";
import type { RedactionPlan } from "../redact/lookup.ts";
import type { RuleSet } from "../redact/rule_set.ts";
import { MAX_MULTILINE_BYTES } from "../scan/line_buffer.ts";
import { needsOnlyMatches } from "../scan/plan.ts";
import type { IndexAdvice } from "../search/index_hooks.ts";
import { type Item, walkRangeOf } from "../search/items.ts";
import type { IndexView, Job } from "../search/job.ts";
import type { Deadline } from "../util/deadline.ts";
import { isFolder, type WalkPlan } from "../walk/plan.ts";
import { type Query, queryOf } from "./grams.ts";
import { INDEX_HOOKS } from "./hooks.ts";

const BOM = [0xef, 0xbb, 0xbf];

/** Which files must be read. */
export interface Criteria {
  query: Query;
  /** Whether a match may span two blocks. */
  spansLines: boolean;
  /** Larger files must be visited even without a match, since they produce a notice. */
  maxBytes?: number;
  /** Redacted files produce a notice too. These are the folders that hold one, and those redacted whole. */
  redacted?: { holders: string[]; whole: string[] };
}

export interface Question {
  walk: WalkPlan;
  /** Undefined if every file is wanted. */
  criteria?: Criteria;
  /** Whether reports are wanted of the folders that are entered, and of the entries that are left out. */
  folders: boolean;
  omissions: boolean;
  /** Whether to report every link as an omission, so that the caller can follow it. */
  links?: boolean;
}

/** An index, in this process or in a daemon. It only saves work, and may decline any question. */
export interface FileIndex {
  /** The entries that a walk would visit now, in order, with counts in place of the files that cannot match. */
  select(question: Question, deadline: Deadline): Promise<Item[] | undefined>;
  /** Called for a walk that has no question, so that a daemon is started on first use. */
  prepare?(walk: WalkPlan, deadline: Deadline): Promise<undefined>;
  /** A view for a search that does its own walk. Only an index in this process has one. */
  viewFor?(criteria: Criteria | undefined): IndexView;
}

export async function consult(
  index: FileIndex,
  job: Job,
  omissions: boolean,
  deadline: Deadline,
): Promise<IndexAdvice> {
  const criteria = criteriaOf(job);
  const question = questionOf(job, criteria, omissions);
  const items = await (question ? index.select(question, deadline) : index.prepare?.(job.walk, deadline));
  return {
    items: items && question?.links ? withLinksFollowed(items, job.walk) : items,
    view: () => index.viewFor?.(criteria),
    hooks: INDEX_HOOKS,
  };
}

/** Returns undefined for a scan that an index cannot help. */
function criteriaOf({ scan, skipsOverBytes = Infinity }: Job): Criteria | undefined {
  if (!scan || scan.encoding || !needsOnlyMatches(scan)) return undefined;
  const { literalSets, multiline } = compilePattern(scan.pattern);
  // Filters cover only the text after a BOM.
  if (scan.keepsBom && literalSets.flat().some(([first]) => first?.some((byte) => BOM.includes(byte)))) {
    return undefined;
  }
  const query = queryOf(literalSets);
  const maxBytes = Math.min(scan.maxFileBytes ?? Infinity, skipsOverBytes, multiline ? MAX_MULTILINE_BYTES : Infinity);
  return query && { query, spansLines: multiline, ...maxBytes < Infinity && { maxBytes } };
}

/** Returns undefined for a job that would gain no more from `select` than from a parallel walk. */
function questionOf(job: Job, criteria: Criteria | undefined, omissions: boolean): Question | undefined {
  const { walk, scan, redaction, details } = job;
  if (walk.follows?.once || !walk.starts.some(isFolder) || (scan && !criteria)) return undefined;
  // A link under two starts is followed by the depth and rules of each, and its item does not say which.
  if (walk.follows && hasNestedStarts(walk)) return undefined;
  const redacted = redaction && redactedFoldersOf(redaction);
  if (redaction && !redacted) return undefined;
  return {
    walk: { ...walk, follows: undefined },
    criteria: criteria && { ...criteria, redacted },
    folders: details?.folders ?? false,
    omissions,
    links: walk.follows !== undefined,
  };
}

/** Returns undefined if a file that the rules reach could lie anywhere. */
function redactedFoldersOf({ atRoot: { sets }, aliases, hasRulesOnTheWay }: RedactionPlan): Criteria["redacted"] {
  const reachesAnywhere = ({ byFileId, globs, everywhere, ignoresCase }: RuleSet): boolean =>
    ignoresCase || byFileId.size + globs.length + everywhere.length > 0;
  if (hasRulesOnTheWay || (aliases.length > 0 && sets.length > 0) || sets.some(reachesAnywhere)) return undefined;
  const paths = sets.flatMap(({ byPath }) => [...byPath.keys()]);
  return { holders: paths.map((path) => splitPath(path)[0]), whole: paths.filter((path) => path.endsWith("/")) };
}

function hasNestedStarts({ starts }: WalkPlan): boolean {
  const folders = [...new Set(starts.filter(isFolder).map(({ real }) => real))].sort();
  return folders.some((folder, at) => at > 0 && folder.startsWith(folders[at - 1]));
}

/** The index follows no links, since it gets no events from behind one. This hands each link to a task to walk. */
function withLinksFollowed(items: Item[], { starts }: WalkPlan): Item[] {
  return items.flatMap((item): Item[] => {
    if (item.kind !== "omitted" || kindOfEntry(item.entry) !== "link") return [item];
    // The catalog counted the link as omitted, so take that back.
    const uncounted: Item = { kind: "tally", passed: 0, account: { [item.why.cause]: -1 } };
    return [uncounted, { kind: "unwalked", ranges: [walkRangeOf(item, starts)] }];
  });
}
