// Where a file's first syntax error is, for the languages that have a grammar.
import type { Node } from "web-tree-sitter";
import type { Deadline } from "../util/deadline.ts";
import { splitLines } from "../util/strings.ts";
import { maskedBy } from "./masks.ts";
import { languageOf } from "./parse.ts";

/** These are read by the grammar of Bash. */
const OTHER_SHELL = { file: /\.(zsh|zshrc|ksh|bats)$/i, firstLine: /^#!.*\b[zk]sh\b/ };

/** Macros and dialects make sound code look broken, which only the file's earlier version can show. */
export function canCheck(path: string, text: string, { isNew }: { isNew: boolean }): boolean {
  const language = languageOf(path, text);
  if (!language || !("grammar" in language)) return false;
  return !isNew || !(language.masker || OTHER_SHELL.file.test(path) || OTHER_SHELL.firstLine.test(text));
}

/** Nothing if it has none, or if the request stops first. */
export async function firstErrorLine(path: string, text: string, deadline: Deadline): Promise<number | undefined> {
  const language = languageOf(path, text);
  if (!language || !("grammar" in language)) return undefined;
  const input = await deadline.run(maskedBy(language.masker, text));
  const tree = input && await (await import("./grammars.ts")).parse(input.text, language.grammar, deadline);
  if (!tree) return undefined;
  try {
    const root = tree.rootNode;
    const error = root.hasError ? innermostError(root) : language.grammar === "python" ? misindented(root) : undefined;
    const row = error?.startPosition.row;
    return row === undefined ? undefined : Math.max(1, Math.min(row + 1, splitLines(text).length));
  } finally {
    tree.delete();
  }
}

function innermostError(root: Node): Node {
  let node = root;
  for (let inner; (inner = node.children.find(({ hasError, isMissing }) => hasError || isMissing));) node = inner;
  return node;
}

/** Python's grammar lets an empty block pass, and a statement that is out of line with its block. */
function misindented(root: Node): Node | undefined {
  const faults = [root, ...root.descendantsOfType("block")].flatMap((block) => {
    const statements = block.namedChildren.filter(({ isExtra }) => !isExtra);
    if (statements.length === 0) return block === root ? [] : block;
    const margin = block === root ? 0 : statements[0].startPosition.column;
    return statements.find(({ startPosition: { row, column } }, at) =>
      column !== margin && row !== statements[at - 1]?.endPosition.row
    ) ?? [];
  });
  return faults.sort((a, b) => a.startIndex - b.startIndex)[0];
}
