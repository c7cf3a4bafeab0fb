// To label a few lines, most of a file need not be looked at. Those lines get the labels that the whole would give.
import type { Node } from "web-tree-sitter";
import { partitionPoint } from "../util/sorted.ts";
import type { Language } from "./languages.ts";

/** A node shorter or deeper than this is taken whole, in one call into the parser. */
const MIN_OPENED_CHARS = 1000;
const MAX_OPENED_DEPTH = 12;

/** A cut may have to be undone, so it must leave out more than this part of the text. */
const MIN_CUT_SHARE = 0.15;
/** After an empty line, and not a label of C. */
const AT_MARGIN = /\n\r?\n(?=[\w@#/])(?!\w+:)/g;
const CODE_AT_MARGIN = /\n[A-Za-z]/g;

/** The nodes of the language's rules that bear on the definitions at these lines, which are sorted. */
export function nodesNear(root: Node, lines: number[], language: Language): Node[] {
  const { rules, wrappers = [], leadingSiblings = [] } = language;
  const types = Object.keys(rules);
  const nodes: Node[][] = [];
  const visit = (node: Node, rows: number[], depth: number): void => {
    if (depth > MAX_OPENED_DEPTH || node.endIndex - node.startIndex < MIN_OPENED_CHARS) {
      nodes.push(node.descendantsOfType(types));
      return;
    }
    const { type, namedChildren } = node;
    if (Object.hasOwn(rules, type)) nodes.push([node]);
    const isWrapper = wrappers.includes(type);
    for (const run of runsOf(namedChildren, leadingSiblings)) {
      if (!isWrapper && within(rows, run[0].first, run[run.length - 1].last).length === 0) continue;
      // A definition takes in the rest of its last line, and so may hold one that starts there.
      for (const { child, first, last } of run) visit(child, [first, ...within(rows, first, last), last], depth + 1);
    }
  };
  visit(root, lines.map((line) => line - 1), 0);
  return nodes.flat();
}

interface Placed {
  child: Node;
  first: number;
  last: number;
}

/** Siblings are in one run where they share a row, or where one is part of the next. */
function runsOf(children: Node[], leadingSiblings: string[]): Placed[][] {
  const runs: Placed[][] = [];
  let previous: Placed | undefined;
  for (const child of children) {
    const placed = { child, first: child.startPosition.row, last: child.endPosition.row };
    const goesOn = previous && (previous.last === placed.first || leadingSiblings.includes(previous.child.type));
    if (goesOn) runs[runs.length - 1].push(placed);
    else runs.push([placed]);
    previous = placed;
  }
  return runs;
}

function within(rows: number[], first: number, last: number): number[] {
  const placeOf = (row: number): number => partitionPoint(rows.length, (at) => rows[at] >= row);
  return rows.slice(placeOf(first), placeOf(last + 1));
}

/** By the layout, the end of the first top-level item that starts below a line. `isSoundCut` checks that guess. */
export function cutBelow(text: string, line: number): number | undefined {
  let at = -1;
  for (let passed = 0; passed < line; passed++) {
    at = text.indexOf("\n", at + 1);
    if (at < 0) return undefined;
  }
  for (const next of [AT_MARGIN, CODE_AT_MARGIN, AT_MARGIN]) {
    next.lastIndex = at;
    if (!next.test(text)) return undefined;
    at = next.lastIndex - 1;
  }
  return at < text.length * (1 - MIN_CUT_SHARE) ? at + 1 : undefined;
}

/**
 * Whether the tree of a text that was cut is, down to `line`, that of the whole. The parser reads from left to right,
 * and never opens an item again once it has read a later one without an error.
 */
export function isSoundCut(root: Node, line: number, { leadingSiblings = [] }: Language): boolean {
  if (root.hasError) return false;
  const items = root.namedChildren;
  let last = items.findLastIndex(({ isExtra }) => !isExtra);
  while (last > 0 && leadingSiblings.includes(items[last - 1].type)) last--;
  return last >= 0 && items[last].startPosition.row >= line;
}
