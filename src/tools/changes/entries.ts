// Compares the own lines of each definition with its twin's, which gives one entry for each change.
import { withoutCr } from "../../util/strings.ts";
import { type ChangedFile, hasNewMode } from "./files.ts";
import { matchesOf } from "./line_diff.ts";
import { descendantsOf, type Node } from "./pairing.ts";
import type { DefinitionChange } from "./types.ts";

/** Lines by their numbers. Those of each side are adjacent. */
export interface Hunk {
  removed: number[];
  added: number[];
  /** The line of the new file at which it stands. */
  at: number;
}

export interface Entry {
  file: ChangedFile;
  change: DefinitionChange["change"];
  /** Neither is there if the file's lines were not compared. */
  old?: Node;
  now?: Node;
  hunks: Hunk[];
  /** The lines that differ only in white space, and are in no hunk. */
  respaced: { removed: number[]; added: number[] };
  /** Where it stands in the new file. */
  at: number;
}

/** `isExact` makes a hunk of a change in white space too. */
export function entriesOf(file: ChangedFile, roots: [Node, Node] | undefined, isExact: boolean): Entry[] {
  const { before, after } = file;
  const change = !before ? "added" : !after ? "removed" : before.path === after.path ? "changed" : "moved";
  const whole: Entry = { file, change, hunks: [], respaced: { removed: [], added: [] }, at: 0 };
  if (!roots) return [whole];
  const [oldRoot, newRoot] = roots;
  const entries: Entry[] = [];
  for (const now of descendantsOf(newRoot)) {
    if (!now.twin && !now.parent?.twin) continue;
    const change = !now.twin || now.fate === "renamed" ? "added" : now.fate ?? "changed";
    const entry: Entry = { ...compare(now.twin, now, isExact), file, change, old: now.twin, now, at: now.first };
    if (change !== "changed" || hasLines(entry)) entries.push(entry);
  }
  for (const [old, at] of removedIn(oldRoot)) {
    const { hunks, respaced } = compare(old, undefined, isExact);
    entries.push({ file, change: "removed", old, hunks: hunks.map((hunk) => ({ ...hunk, at })), respaced, at });
  }
  const top: Entry = { ...whole, ...compare(oldRoot, newRoot, isExact), old: oldRoot, now: newRoot };
  const hasLeft = descendantsOf(oldRoot).some(({ fate }) => fate === "moved");
  const isNoted = change === "moved" || (before && after && hasNewMode(before, after));
  if (hasLines(top) || isNoted || (entries.length === 0 && !(hasLeft && after))) entries.push(top);
  return entries.sort((a, b) => a.at - b.at || Number(b.change === "removed") - Number(a.change === "removed"));
}

function hasLines({ hunks, respaced }: Entry): boolean {
  return hunks.length + respaced.removed.length + respaced.added.length > 0;
}

/** The outermost removed definitions, each with where it would stand: after the last one before it that stayed. */
function* removedIn(parent: Node): Generator<[Node, number], void> {
  let at = (parent.twin?.first ?? 0) + Number(parent.definition !== undefined);
  for (const child of parent.children) {
    if (!child.twin && parent.twin) yield [child, at];
    else if (child.twin && child.isInPlace) at = child.twin.last + 1;
    yield* removedIn(child);
  }
}

/** Some of a node's own lines, with no member between them that stayed in place. */
interface Stretch {
  /** The line at which it starts, even if it has none. */
  start: number;
  lines: number[];
}

/**
 * The lines that lie in no inner definition with an entry of its own. Twins have as many stretches as each other, and
 * each is compared alone, so a line that crosses a definition is a change.
 */
function stretchesOf(node: Node | undefined): Stretch[] {
  const stretches: Stretch[] = [{ start: node?.first ?? 1, lines: [] }];
  const collect = ({ first, last, children }: Node): void => {
    let line = first;
    for (const child of children) {
      while (line < child.first) stretches.at(-1)?.lines.push(line++);
      if (!node?.twin && !child.twin) collect(child);
      line = child.last + 1;
      if (child.isInPlace) stretches.push({ start: line, lines: [] });
    }
    while (line <= last) stretches.at(-1)?.lines.push(line++);
  };
  if (node) collect(node);
  return stretches;
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

function compare(old: Node | undefined, now: Node | undefined, isExact: boolean): Pick<Entry, "hunks" | "respaced"> {
  const textOf = (node: Node | undefined, line: number): string => node?.sheet.lines[line - 1] ?? "";
  const keyOf = (node: Node, line: number): string => {
    const text = textOf(node, line);
    if (isExact) return text;
    // A space after a closing backslash ends the line that it continued.
    const kept = text.trimEnd().endsWith("\\") ? withoutCr(text) : text.trimEnd();
    if (node.sheet.isFreeForm) return kept.trimStart();
    const base = node.fate === "moved" ? indentOf(textOf(node, node.first)) : "";
    return kept.startsWith(base) ? kept.slice(base.length) : kept;
  };
  const keysOf = (node: Node | undefined, lines: number[]): string[] =>
    node ? lines.map((line) => keyOf(node, line)) : [];
  // Blank lines come and go with the definitions that they part.
  const hasNewMembers = !old || !now || [...old.children, ...now.children].some(({ twin, fate }) => !twin || fate);
  const hunks: Hunk[] = [];
  const respaced: Entry["respaced"] = { removed: [], added: [] };
  const compareStretch = ({ lines: olds }: Stretch, { start, lines: news }: Stretch): void => {
    let [oldAt, newAt] = [0, 0];
    for (const [oldEnd, newEnd] of [...matchesOf(keysOf(old, olds), keysOf(now, news)), [olds.length, news.length]]) {
      const [removed, added] = [olds.slice(oldAt, oldEnd), news.slice(newAt, newEnd)];
      const [gone, come] = [runsOf(removed, old), runsOf(added, now)];
      const next = newAt > 0 ? news[newAt - 1] + 1 : start;
      for (let each = 0; each < Math.max(gone.length, come.length); each++) {
        hunks.push({ removed: gone[each] ?? [], added: come[each] ?? [], at: come[each]?.[0] ?? next });
      }
      const isBlank = gone.length + come.length === 0 && removed.length + added.length > 0 && !hasNewMembers;
      if (isBlank && isExact) hunks.push({ removed, added, at: next });
      else if (isBlank) {
        for (const line of removed) respaced.removed.push(line);
        for (const line of added) respaced.added.push(line);
      }
      if (oldEnd < olds.length && textOf(old, olds[oldEnd]) !== textOf(now, news[newEnd])) {
        respaced.removed.push(olds[oldEnd]);
        respaced.added.push(news[newEnd]);
      }
      [oldAt, newAt] = [oldEnd + 1, newEnd + 1];
    }
  };
  const newStretches = stretchesOf(now);
  for (const [at, stretch] of stretchesOf(old).entries()) compareStretch(stretch, newStretches[at]);
  return { hunks, respaced };
}

/** Cuts lines into adjacent runs, without blank lines at their ends. */
function runsOf(lines: number[], node: Node | undefined): number[][] {
  const isText = (line: number): boolean => (node?.sheet.lines[line - 1] ?? "").trim() !== "";
  return rangesOf(lines).map(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at))
    .filter((run) => run.some(isText)).map((run) => run.slice(run.findIndex(isText), run.findLastIndex(isText) + 1));
}

export function rangesOf(lines: number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

export function nameOf(node: Node | undefined): string | null {
  return node?.definition && node.sheet.symbols?.nameOf(node.definition) || null;
}

export function changesOf({ file, change, old, now, hunks, respaced }: Entry): DefinitionChange[] {
  const [removed, added] = (["removed", "added"] as const).map((side) =>
    rangesOf([...hunks.flatMap((hunk) => hunk[side]), ...respaced[side]])
  );
  const from = { path: old?.sheet.path ?? file.before?.path ?? "", symbol: nameOf(old) };
  const path = change === "removed" ? from.path : file.after?.path ?? "";
  const symbol = nameOf(now ?? old);
  if (now?.fate === "renamed") {
    return [{ ...from, change: "removed", removed, added: [] }, { path, symbol, change, from, removed: [], added }];
  }
  return [{ path, symbol, change, ...change === "moved" && { from }, removed, added }];
}
