// The rows of `changes`, and which of them get the room.
import { clip } from "../../scan/clip.ts";
import { pathOf } from "../../sources/git/repository.ts";
import { isInTest, isProsePath } from "../../symbols/lookup.ts";
import { isTestPath } from "../../symbols/test_files.ts";
import { leanLabelOf } from "../../toolkit/matches/layouts.ts";
import { bytesOf } from "../../toolkit/page.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, printable, withoutCr } from "../../util/strings.ts";
import { type Entry, type Hunk, indentOf, nameOf } from "./entries.ts";
import { isLockFile } from "./file_kinds.ts";
import { notesOf } from "./file_notes.ts";
import type { ChangedFile } from "./files.ts";
import type { Node } from "./pairing.ts";

/** A longer removal is shown by its first line, unless its file is named. */
const MAX_REMOVED_LINES = 30;
/** Beside changed code, tests with more changed lines than this are only named. */
const MAX_TEST_LINES = 30;
/** In a definition no longer than this, the heading says well enough where the first hunk is. */
const SHORT_DEFINITION = 12;
const MAX_CONTEXT_CHARS = 80;
/** Of a long line, from its first difference on. */
const KEPT_CHARS = 40;

export interface Wording {
  /** The request names this very file. */
  isNamed(file: ChangedFile): boolean;
  isGenerated(file: ChangedFile): boolean;
  /** On all pages. */
  entryCountOf(file: ChangedFile): number;
  /** The request names any file or folder. */
  readonly hasPaths: boolean;
}

type Fold = "long removals" | "long lines" | "white space";

export interface Room {
  maxBytes: number;
  /** No other page has any change. */
  isWholeList: boolean;
}

export interface Shown {
  rows: string[];
  /** How many of the entries the rows list. */
  listed: number;
  /** The indexes of those whose lines had no room, wholly or in part. */
  crowded: number[];
  /** What was folded or cut although there was room. */
  folded: Set<Fold>;
  /** Tests are shown only by their names. */
  foldsTests: boolean;
}

/** Rows that stand at one place of a file. */
interface Block {
  entry: Entry;
  at: number;
  /** The line after its last. */
  end: number;
  rows: string[];
}

export function layOut(entries: Entry[], { maxBytes, isWholeList }: Room, wording: Wording): Shown {
  const folded = new Set<Fold>();
  const tests = new Set(entries.filter(isInTests));
  const testLines = [...tests].flatMap(({ hunks }) => hunks.flatMap(({ added, removed }) => [...added, ...removed]));
  const foldsTests = !wording.hasPaths && testLines.length > MAX_TEST_LINES &&
    entries.some((entry) =>
      !tests.has(entry) && (entry.now ?? entry.old)?.definition && !isProsePath(pathOf(entry.file))
    );
  const bodies = entries.map((entry) => foldsTests && tests.has(entry) ? [] : blocksOf(entry, wording, folded));
  const write = (blocks: (Block[] | undefined)[]): string[] =>
    [...groupedBy(blocks.map((body, at) => ({ entry: entries[at], body })), ({ entry }) => entry.file)]
      .flatMap(([file, parts]) => rowsOfFile(file, parts, wording));
  const all = write(bodies);
  if (bytesOf(all) <= maxBytes + 1) return { rows: all, listed: entries.length, crowded: [], folded, foldsTests };
  const heads = entries.map((entry, at) => {
    const rows = rowsOfFile(entry.file, [{ entry, body: undefined }], wording);
    return bytesOf(entries[at - 1]?.file === entry.file ? rows.slice(1) : rows);
  });
  // The costs are estimates, since rows depend on their neighbours.
  for (let room = maxBytes;;) {
    const { fitted, crowded } = fit(heads, bodies, { maxBytes: room, isWholeList });
    const rows = write(fitted);
    const excess = bytesOf(rows) - maxBytes - 1;
    if (excess <= 0 || fitted.length === 0) return { rows, listed: fitted.length, crowded, folded, foldsTests };
    room -= excess;
  }
}

function isInTests({ file, old, now }: Entry): boolean {
  const { definition } = now ?? old ?? {};
  return isTestPath(pathOf(file)) || (definition !== undefined && isInTest(definition));
}

/**
 * If half of the room holds the headings of all changes, each is listed, and lines get the rest. Otherwise the page
 * ends before the first change that does not fit whole, so that the next page passes over no lines.
 */
function fit(heads: number[], bodies: Block[][], room: Room): { fitted: (Block[] | undefined)[]; crowded: number[] } {
  const costOf = (body: Block[]): number => body.reduce((sum, { rows, at }) => sum + bytesOf([`@${at}`, ...rows]), 0);
  const allHeads = heads.reduce((sum, bytes) => sum + bytes, 0);
  const listsAll = room.isWholeList && allHeads <= room.maxBytes / 2;
  let free = room.maxBytes - (listsAll ? allHeads : 0);
  const fitted: (Block[] | undefined)[] = [];
  const crowded: number[] = [];
  for (const [at, body] of bodies.entries()) {
    if (!listsAll) free -= heads[at];
    const isWhole = costOf(body) <= free;
    if (!listsAll && !isWhole && (at > 0 || free < 0)) break;
    if (!isWhole) crowded.push(at);
    const kept = isWhole ? body : at === 0 ? startOf(body, free) : undefined;
    free -= costOf(kept ?? []);
    fitted.push(kept);
  }
  return { fitted, crowded };
}

/** The first rows of each side of some blocks, and one that counts the rest. The two sides share the room. */
function startOf(body: Block[], maxBytes: number): Block[] | undefined {
  const isOld = (row: string): boolean => row[0] === "-";
  const all = body.flatMap(({ rows }) => rows);
  const room = maxBytes - 40;
  const forNew = bytesOf(all.filter((row) => !isOld(row)));
  const forOld = Math.min(bytesOf(all.filter(isOld)), Math.max(room / 2, room - forNew));
  const free = [room - forOld, forOld];
  const kept: Block[] = [];
  for (const block of body) {
    let lead = [`@${block.at}`];
    const rows = block.rows.filter((row) => {
      const fits = (free[Number(isOld(row))] -= bytesOf([...lead, row])) >= 0;
      if (fits) lead = [];
      return fits;
    });
    if (rows.length > 0) kept.push({ ...block, rows });
  }
  const shown = kept.reduce((sum, { rows }) => sum + rows.length, 0);
  kept.at(-1)?.rows.push(`… ${counted(all.length - shown, "more line")}`);
  return kept.length > 0 ? kept : undefined;
}

function sizeOf(hunks: Hunk[]): string {
  const [added, removed] = (["added", "removed"] as const).map((side) =>
    hunks.reduce((sum, hunk) => sum + hunk[side].length, 0)
  );
  return [added > 0 ? `+${added}` : [], removed > 0 ? `-${removed}` : []].flat().join(" ");
}

function blocksOf(entry: Entry, wording: Wording, folded: Set<Fold>): Block[] {
  const { file, hunks, old, now, change, respaced } = entry;
  const isNamed = wording.isNamed(file);
  if (wording.isGenerated(file)) return [];
  const removedLines = file.after ? hunks.reduce((sum, hunk) => sum + hunk.removed.length, 0) : old?.sheet.lines.length;
  if (change === "removed" && !isNamed && (removedLines ?? 0) > MAX_REMOVED_LINES) {
    folded.add("long removals");
    return [];
  }
  if (respaced.added.length + respaced.removed.length > 0) folded.add("white space");
  const [oldBase, newBase] = basesOf(entry, isNamed);
  const blocks = hunks.map(({ removed, added, at }): Block => {
    const [olds, news] = [textsOf(old, removed, oldBase), textsOf(now, added, newBase)];
    // Both versions of a long line are shown from just before their first difference.
    const startAt = (row: number): number => olds.length === news.length ? commonLength(olds[row], news[row]) : 0;
    const rowsOf = (sign: string, texts: string[]): string[] =>
      texts.map((text, row) => sign + (isNamed ? text : shortened(text, startAt(row), () => folded.add("long lines"))));
    const rows = rowsOf("-", olds).concat(rowsOf("+", news));
    // Lines that replace none need the one before them to be understood.
    const isInside = old && now?.definition && now.children.length === 0 && at > now.first;
    const [lead = ""] = isInside && (olds.length === 0 || news.length === 0) ? textsOf(now, [at - 1], newBase) : [];
    const hasLead = /\w/.test(lead) && lead.length <= MAX_CONTEXT_CHARS;
    return { entry, at: at - Number(hasLead), end: at + added.length, rows: hasLead ? [` ${lead}`, ...rows] : rows };
  });
  // One line between two hunks costs about what a line number does, and says more.
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    const [between] = last && block.at === last.end + 1 ? textsOf(now, [last.end], newBase) : [];
    if (!last || between === undefined || between.length > MAX_CONTEXT_CHARS || now?.children.length) {
      joined.push(block);
    } else {
      for (const row of [` ${between}`, ...block.rows]) last.rows.push(row);
      last.end = block.end;
    }
  }
  return joined;
}

function commonLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

function shortened(text: string, start: number, onCut: () => void): string {
  const clipped = clip(text, start, start + KEPT_CHARS);
  if (clipped.truncated) onCut();
  return clipped.text;
}

/** The indentation that old and new rows go without: that of the heading under which they stand. */
function basesOf(entry: Entry, isExact: boolean): string[] {
  const { old, now } = entry;
  const [oldBase, newBase] = [old, now].map((node) => {
    const head = needsNoHeading(entry) ? node?.parent : node;
    return head?.definition ? indentOf(head.sheet.shown[head.first - 1]) : "";
  });
  // Where new indentation counts as a change, the rows must show it.
  const showsIndent = old && now && (isExact || (!now.sheet.isFreeForm && now.fate !== "moved"));
  const least = oldBase.length < newBase.length ? oldBase : newBase;
  return showsIndent ? [least, least] : [oldBase, newBase];
}

/** Lines as they may be shown, indented from `base`. One that starts left of it is as in the file. */
function textsOf(node: Node | undefined, lines: number[], base: string): string[] {
  if (!node) return [];
  const { shown } = node.sheet;
  return lines.map((line) => shown[line - 1] ?? "").map((text) =>
    text.startsWith(base) ? text.slice(base.length) : text
  );
}

function labelOf(node: Node | undefined): string {
  const symbol = node?.definition && node.sheet.symbols?.describe(node.definition);
  return symbol ? leanLabelOf(symbol) : "[-]";
}

/** A definition of one line shows its own name, and so does one in a new file, or a new test or section. */
function needsNoHeading({ file, old, now, hunks, change }: Entry): boolean {
  if (change === "moved" || now?.fate || hunks.length === 0) return false;
  if (!old && /^(test|heading)$/.test(now?.definition?.kind ?? "")) return true;
  return !file.before || !file.after || [old, now].every((node) => !node || node.first === node.last);
}

function headingOf(entry: Entry, hasLines: boolean): string {
  const { old, now, change, hunks, respaced } = entry;
  const spaces = Math.max(respaced.added.length, respaced.removed.length);
  const origin = old?.sheet.path === now?.sheet.path ? "" : `${printable(old?.sheet.path ?? "")}:`;
  const words = [
    change === "removed" ? `[${excerpt(nameOf(old) ?? "-", 200)}]` : labelOf(now),
    now?.fate === "renamed" && `renamed from ${excerpt(nameOf(old) ?? "", 200)}`,
    now?.fate && !now.isInPlace && `moved from ${origin || "line "}${old?.definition?.start.line}`,
    now?.fate === "moved" && nameOf(old) !== nameOf(now) && excerpt(nameOf(old) ?? "", 200),
    (old ?? now)?.definition && !(old && now) && change,
    !hasLines && sizeOf(hunks),
    spaces > 0 && !now?.fate &&
    (hunks.length > 0 ? `(and white space in ${counted(spaces, "line")})` : "white space only"),
  ];
  return words.filter(Boolean).join(" ");
}

function differsInLineEnds({ old, now, hunks, change }: Entry): boolean {
  if (!old || !now || now.definition || change !== "changed" || hunks.length > 0) return false;
  const [olds, news] = [old.sheet.lines, now.sheet.lines];
  return olds.length === news.length && olds.every((line, at) => withoutCr(line) === withoutCr(news[at]));
}

function rowsOfFile(
  file: ChangedFile,
  parts: { entry: Entry; body: Block[] | undefined }[],
  wording: Wording,
): string[] {
  const { before, after } = file;
  const path = pathOf(file);
  const entries = parts.map(({ entry }) => entry);
  const state = !before ? "added" : !after ? "removed" : before.path !== path && `moved from ${printable(before.path)}`;
  const notes = [state, ...notesOf(file), (before?.fault ?? after?.fault) && "not compared"].filter(Boolean);
  const title = (...more: string[]): string =>
    [printable(path), [...notes, ...more].filter(Boolean).join(", ")].filter(Boolean).join(" ");
  const hunks = entries.flatMap((entry) => entry.hunks);
  if (wording.isGenerated(file)) return [title(isLockFile(path) ? "lock file" : "generated", sizeOf(hunks))];
  const isRespaced = ({ change, hunks, respaced }: Entry): boolean =>
    change === "changed" && hunks.length === 0 && respaced.added.length + respaced.removed.length > 0;
  const isAll = entries.length === wording.entryCountOf(file);
  if (isAll && entries.every(isRespaced)) return [title("white space only")];
  if (notes.length === 0 && entries.every(differsInLineEnds)) return [title("line ends only")];
  if (!after && parts.every(({ body }) => !body?.length)) {
    const names = entries.flatMap(({ old }) => nameOf(old) ?? []).map((name) => excerpt(name, 200));
    return [title(sizeOf(hunks)), ...names.length > 0 ? [`[${names.join(", ")}]`] : []];
  }
  const blocks = parts.flatMap(({ entry, body }): Block[] =>
    body?.length ? body : [{ entry, at: entry.at, end: -1, rows: [] }]
  ).sort((a, b) => after ? a.at - b.at || Number(a.end > a.at) - Number(b.end > b.at) : 0);
  const rows = [title()];
  const headed = new Set<Node | Entry | undefined>();
  let [holder, end]: [Node | undefined, number] = [undefined, before ? -Infinity : 1];
  for (const block of blocks) {
    const { entry, at } = block;
    const hasLines = block.rows.length > 0;
    const isBare = hasLines && needsNoHeading(entry);
    const node = isBare ? (entry.now?.parent ?? entry.old?.parent?.twin) : entry.now ?? entry.old;
    const heading = isBare ? labelOf(node) : headingOf(entry, hasLines);
    const isNew = heading !== "[-]" && !headed.has(heading === labelOf(node) ? node : entry);
    if (isNew) rows.push(heading);
    else if (hasLines && node !== holder && (node?.definition ?? holder?.definition)) rows.push(labelOf(node));
    if (isNew || hasLines) holder = node;
    if (isNew) headed.add(node).add(entry);
    const isPlaced = isNew && !isBare && node?.definition &&
      (!(entry.old && entry.now) || node.last - node.first < SHORT_DEFINITION);
    const follows = !isNew && at >= end && at <= end + (before ? 0 : 2);
    if (hasLines && after && !isPlaced && !follows) rows.push(`@${at}`);
    for (const row of block.rows) rows.push(row);
    end = block.end;
  }
  return rows;
}
