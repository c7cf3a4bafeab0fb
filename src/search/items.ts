// Items are the result of a walk that was done earlier, by the index. Tasks visit them instead of folders.
import { splitPath } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import type { OmissionCounts } from "../walk/omission.ts";
import { isFolder, type Start } from "../walk/plan.ts";
import type { Visit, Visitor, WalkedFile, WalkRange } from "../walk/walker.ts";
import type { Gaps } from "./gaps.ts";
import type { Omitted, Report } from "./report.ts";

/** Some files of one folder, or one file that the request names. */
export interface Files {
  kind: "files";
  /** The folder's real path. */
  folder: string;
  names: string[];
  /** How answers spell the folder; or, with `isWholePath`, the one file. */
  shown: string;
  isWholePath?: boolean;
  named?: boolean;
  /** For each name, how many ruled-out files came just before it. */
  passed?: number[];
  /** For one large file: the blocks that cannot hold a match. */
  gaps?: Gaps;
}

/** Counts of the files that were ruled out, and of the entries that were omitted. */
export interface Tally {
  kind: "tally";
  passed: number;
  account?: OmissionCounts;
}

/** A link that the index did not follow, left for a task to walk. */
export interface Unwalked {
  kind: "unwalked";
  ranges: WalkRange[];
}

export type Item = Files | Tally | Unwalked | Report;

export function weightOf(item: Item): number {
  return item.kind === "files" ? item.names.length : Number(item.kind === "unwalked");
}

/** The walk range of just this entry. Where starts are nested, it uses the innermost, which is sure to reach it. */
export function walkRangeOf({ path, real, entry }: Omit<Omitted, "kind">, starts: Start[]): WalkRange {
  const [folder] = splitPath(real.replace(/\/$/, ""));
  let start = -1;
  for (const [at, place] of starts.entries()) {
    const holds = isFolder(place) && folder.startsWith(place.real) &&
      path === place.shown + real.slice(place.real.length);
    if (holds && (start < 0 || place.real.length > starts[start].real.length)) start = at;
  }
  return { start, part: { below: folder.slice(starts[start].real.length), entries: [entry], noRuleMatches: false } };
}

export interface ItemFile extends WalkedFile {
  gaps?: Gaps;
}

export interface ItemVisitor extends Pick<Visitor, "hasEnough"> {
  file(file: ItemFile): Visit;
  passOn(item: Report | Tally): void;
  /** Returns what is left. */
  walk(ranges: WalkRange[]): Steps<WalkRange[]>;
}

/** Visits the items in order, until the visitor has enough. Returns what is left. */
export function* visitItems(items: Item[], visitor: ItemVisitor): Steps<Item[]> {
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    if (item.kind === "unwalked") {
      const ranges = yield* visitor.walk(item.ranges);
      if (ranges.length > 0) return [{ ...item, ranges }, ...items.slice(at + 1)];
      if (visitor.hasEnough()) return items.slice(at + 1);
      continue;
    }
    if (item.kind !== "files") {
      visitor.passOn(item);
      continue;
    }
    const { folder, names, shown, isWholePath, named = false, passed = [], gaps } = item;
    for (let each = 0; each < names.length; each++) {
      const name = names[each];
      if (passed[each] > 0) visitor.passOn({ kind: "tally", passed: passed[each] });
      const visit = visitor.file({ folder, name, shown: isWholePath ? shown : shown + name, named, gaps });
      const isDone = typeof visit === "boolean" ? visit : yield* visit;
      if (isDone && !visitor.hasEnough()) continue;
      const from = isDone ? each + 1 : each;
      const rest = {
        ...item,
        names: names.slice(from),
        passed: [isDone ? passed[from] ?? 0 : 0, ...passed.slice(from + 1)],
      };
      return [...from < names.length ? [rest] : [], ...items.slice(at + 1)];
    }
  }
  return [];
}
