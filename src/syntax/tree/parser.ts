// Runs tree-sitter on one text, and copies the tree out of its memory.
import type { Parser, Tree } from "web-tree-sitter";
import type { Steps } from "../../util/steps.ts";
import { isLowSurrogate } from "../../util/strings.ts";
import { DirectCursor } from "./direct_cursor.ts";
import type { Grammar } from "./grammar.ts";
import { ERROR_TYPE } from "./syntax_tree.ts";

/** The parser copies what it is handed, each time that it looks back. */
const CHUNK_CHARS = 1024;
/**
 * A parse that is resumed may take another way through an ambiguity, so it pauses by its work and never by the clock.
 */
const CALLBACKS_PER_PAUSE = 48;
const NODES_PER_PAUSE = 4096;
/** Some scanners reread a whole line for each token. This bounds them, and ordinary code stays far below it. */
const MAX_READS = { perChar: 64, besides: 4 << 20 };

/** A node is this many numbers: its type, field, start, end and depth. */
export const ROW_LENGTH = 5;

export interface ParsedRows {
  /** In preorder. */
  rows: number[];
  hasError: boolean;
}

/** The file cannot be parsed, but others can. */
export class ParseFailure extends Error {
  readonly fault: "too slow" | "crashed";

  constructor(fault: ParseFailure["fault"]) {
    super(fault);
    this.fault = fault;
  }
}

/** Whether at least half of its lines end in CR alone. Its definitions would be lost, or all on one line. */
export function endsLinesInCr(text: string): boolean {
  const loneCrs = text.includes("\r") ? text.match(/\r[^\r\n]/g)?.length ?? 0 : 0;
  return loneCrs > 0 && loneCrs >= text.split("\n").length - 1;
}

export function* parseRows(text: string, grammar: Grammar): Steps<ParsedRows> {
  const tree = yield* parse(text, grammar);
  try {
    return { rows: yield* rowsOf(tree, grammar), hasError: tree.rootNode.hasError };
  } finally {
    tree.delete();
  }
}

function* parse(text: string, grammar: Grammar): Steps<Tree> {
  const { treeSitter, wasm } = grammar.runtime;
  let parser: Parser | undefined = grammar.idleParsers.pop() ?? new treeSitter.Parser().setLanguage(grammar.language);
  let [callbacks, readsLeft] = [0, MAX_READS.perChar * text.length + MAX_READS.besides];
  const progressCallback = (): boolean => ++callbacks % CALLBACKS_PER_PAUSE === 0;
  const chunkAt = (at: number): string => {
    const end = at + CHUNK_CHARS;
    return (readsLeft -= CHUNK_CHARS) < 0 ? "" : text.slice(at, end + Number(isLowSurrogate(text.charCodeAt(end))));
  };
  let tree: Tree | null = null;
  try {
    for (; readsLeft >= 0; yield) {
      const top = wasm?.stackPointer.value;
      try {
        tree = parser.parse(chunkAt, null, { progressCallback });
      } catch {
        // A scanner that fails an assertion throws through the C code. Its parser is in no state to be freed.
        if (wasm) wasm.stackPointer.value = top;
        parser = undefined;
        throw new ParseFailure("crashed");
      }
      if (tree && readsLeft >= 0) return tree;
      tree?.delete();
    }
    throw new ParseFailure("too slow");
  } finally {
    if (!tree) parser?.reset();
    if (parser) grammar.idleParsers.push(parser);
  }
}

function* rowsOf(tree: Tree, { isComment, runtime: { wasm } }: Grammar): Steps<number[]> {
  const rows: number[] = [];
  const cursor = wasm ? new DirectCursor(tree, wasm) : tree.walk();
  try {
    for (let depth = 0, count = 1;; count++) {
      const { nodeTypeId: type, startIndex: from, endIndex: to } = cursor;
      rows.push(from === to && cursor.nodeIsMissing ? ERROR_TYPE : type, cursor.currentFieldId, from, to, depth);
      if (!isComment[type] && cursor.gotoFirstChild()) depth++;
      else {
        while (depth > 0 && !cursor.gotoNextSibling()) {
          cursor.gotoParent();
          depth--;
        }
        if (depth === 0) return rows;
      }
      if (count % NODES_PER_PAUSE !== 0) continue;
      if (cursor instanceof DirectCursor) yield* cursor.pause();
      else yield;
    }
  } finally {
    cursor.delete();
  }
}
