// Decides which definition of the old files is which of the new: by name path, then moved ones, then renamed ones.
import type { Definition } from "../../symbols/definition.ts";
import type { FileSymbols } from "../../symbols/file_symbols.ts";
import { groupedBy } from "../../util/groups.ts";
import { bestPairs, matchesOf, type Profile, profileOf, similarity } from "./line_diff.ts";

const MIN_SIMILARITY = 0.5;
/** Deeper definitions count as lines of the one around them. */
const MAX_DEPTH = 32;
/** A definition that more lines than this cross is said to have moved, which is shorter than showing them twice. */
const MAX_CROSSING_LINES = 6;
const LEADS_DEFINITION = /^\s*(\/\/|\/\*|\*|#(?!\s*(!|include|define|undef|if|el|endif|pragma))|--\s|@\w)/;

/** One side of a file. A side that does not exist has no lines. */
export interface Sheet {
  path: string;
  /** Not redacted, so only for comparing. */
  lines: string[];
  /** The same lines, as they may be shown. */
  shown: string[];
  symbols: FileSymbols | undefined;
  /** Whether indentation is only layout. */
  isFreeForm: boolean;
}

/** A definition with the comment above it, or a whole file. */
export interface Node {
  sheet: Sheet;
  definition: Definition | undefined;
  first: number;
  last: number;
  parent: Node | undefined;
  children: Node[];
  /** The same definition on the other side. */
  twin?: Node;
  fate?: "moved" | "renamed";
  /** It has the same owner as its twin, and keeps its order among the members and lines that stay there. */
  isInPlace?: boolean;
  profile?: Profile;
}

/** A definition that shares a line with an earlier one gets no node, so each line has one owner. */
export function treeOf(sheet: Sheet): Node {
  const root: Node = {
    sheet,
    definition: undefined,
    first: 1,
    last: sheet.lines.length,
    parent: undefined,
    children: [],
  };
  const nodes = new Map<Definition | undefined, { node: Node; depth: number }>([[undefined, { node: root, depth: 0 }]]);
  for (const definition of sheet.symbols?.definitions ?? []) {
    const { node: parent, depth = 0 } = nodes.get(definition.parent) ?? {};
    if (!parent || depth >= MAX_DEPTH) continue;
    const taken = parent.children.at(-1)?.last ?? parent.definition?.start.line ?? 0;
    let [first, last] = [definition.start.line, Math.min(definition.end.line, parent.last)];
    if (first <= taken || first > last) continue;
    while (definition.kind !== "heading" && first - 1 > taken && LEADS_DEFINITION.test(sheet.lines[first - 2])) first--;
    while (last > first && sheet.lines[last - 1].trim() === "") last--;
    const node: Node = { sheet, definition, first, last, parent, children: [] };
    parent.children.push(node);
    nodes.set(definition, { node, depth: depth + 1 });
  }
  return root;
}

export function descendantsOf(node: Node): Node[] {
  return node.children.flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Sets `twin` and `fate` throughout the trees of each file. */
export function* pairDefinitions(roots: [Node, Node][]): Generator<undefined, void> {
  for (const [old, now] of roots) yield pair(old, now);
  const unpaired = (side: 0 | 1): Node[] => roots.flatMap((each) => descendantsOf(each[side])).filter(isFree);
  const added = groupedBy(unpaired(1), ownNameOf);
  // Outer definitions come first, and take their members along.
  for (const [name, olds] of groupedBy(unpaired(0), ownNameOf)) {
    const news = added.get(name)?.filter(isFree) ?? [];
    for (const [old, now] of bestPairs(olds.filter(isFree), news, scoreOfMove)) {
      if (isFree(old) && isFree(now)) pair(old, now, "moved");
    }
    yield;
  }
  for (const [root] of roots) yield pairRenamed(root);
  for (const [root] of roots) yield markReordered(root);
}

function isFree({ twin }: Node): boolean {
  return !twin;
}

function ownNameOf({ definition }: Node): string {
  return definition?.names.at(-1) ?? "";
}

function linesOf({ sheet, first, last }: Node): string[] {
  return sheet.lines.slice(first - 1, last);
}

function namelessLinesOf(node: Node): string[] {
  const line = node.definition?.nameRanges.at(-1)?.start;
  return linesOf(node).map((text, at) =>
    node.first + at === line?.line ? text.slice(0, line.at) + text.slice(line.at).replace(ownNameOf(node), "") : text
  );
}

function likeness(old: Node, now: Node): number {
  return similarity(old.profile ??= profileOf(linesOf(old)), now.profile ??= profileOf(linesOf(now)));
}

/** A member goes along with its owner, or moves alone only if it has a body: `id: string` is in many types. */
function scoreOfMove(old: Node, now: Node): number {
  const isMember = old.parent?.definition || now.parent?.definition;
  const isOwnerFree = ({ parent }: Node): boolean => parent !== undefined && isFree(parent);
  if (isMember && old.first === old.last && !/^(function|method)$/.test(old.definition?.kind ?? "")) return 0;
  if (isOwnerFree(old) && isOwnerFree(now)) return 0;
  const score = likeness(old, now);
  return score >= MIN_SIMILARITY ? score : 0;
}

function pair(old: Node, now: Node, fate?: Node["fate"]): undefined {
  [old.twin, now.twin, old.fate, now.fate] = [now, old, fate, fate];
  const keyOf = ({ definition }: Node): string => `${definition?.kind === "impl"} ${definition?.names.join("/")}`;
  const added = groupedBy(now.children.filter(isFree), keyOf);
  for (const [key, olds] of groupedBy(old.children.filter(isFree), keyOf)) {
    const news = added.get(key) ?? [];
    // Overloads have one name, so their text decides, and then their order.
    if (olds.length > 1 || news.length > 1) { for (const [a, b] of bestPairs(olds, news, likeness)) pair(a, b); }
    const rest = news.filter(isFree);
    for (const [at, each] of olds.filter(isFree).slice(0, rest.length).entries()) pair(each, rest[at]);
  }
}

function pairRenamed(old: Node): undefined {
  const olds = old.children.filter(isFree);
  const news = old.twin?.children.filter(isFree) ?? [];
  const nameless = new Map(
    (olds.length > 0 && news.length > 0 ? [...olds, ...news] : []).filter(({ first, last }) => first < last)
      .map((node) => [node, profileOf(namelessLinesOf(node))]),
  );
  const pairs = bestPairs(olds, news, (a, b) => {
    const [one, other] = [nameless.get(a), nameless.get(b)];
    const score = one && other && a.definition?.kind === b.definition?.kind ? similarity(one, other) : 0;
    return score >= MIN_SIMILARITY ? score : 0;
  });
  for (const [a, b] of pairs) pair(a, b, "renamed");
  for (const child of old.children) pairRenamed(child);
}

/** Of the members that stay with their owner, the fewest that explain the new order count as moved. */
function markReordered(old: Node): undefined {
  const stayed = old.children.filter(({ twin, fate }) => twin && fate !== "moved");
  if (old.twin && stayed.length > 0) {
    const [olds, news] = [layoutOf(old), layoutOf(old.twin)];
    const keysOf = (items: (string | Node)[], isOld: boolean): string[] =>
      items.map((item) => typeof item === "string" ? item : `\n${(isOld ? item : item.twin)?.first}`);
    const inPlace = new Set(matchesOf(keysOf(olds, true), keysOf(news, false)).map(([at]) => olds[at]));
    for (const node of stayed) {
      const marks = inPlace.has(node) ? { isInPlace: true } : { fate: node.fate ?? "moved" };
      for (const each of [node, node.twin]) Object.assign(each ?? {}, marks);
    }
  }
  for (const child of old.children) markReordered(child);
}

/** A node's own lines and the members that stay with it, in order. Each member is repeated, to outweigh some lines. */
function layoutOf({ sheet, first, last, children }: Node): (string | Node)[] {
  const textsOf = (from: number, to: number): string[] =>
    sheet.lines.slice(from - 1, to).map((line) => line.trim()).filter(Boolean);
  return [
    ...children.flatMap((child, at) => [
      ...textsOf((children[at - 1]?.last ?? first - 1) + 1, child.first - 1),
      ...child.twin && child.fate !== "moved" ? Array<Node>(MAX_CROSSING_LINES).fill(child) : [],
    ]),
    ...textsOf((children.at(-1)?.last ?? 0) + 1, last),
  ];
}
