// Where a file's first syntax error is, for the languages that have a grammar, and for JSON.
import type { Node } from "web-tree-sitter";
import type { Deadline } from "../util/deadline.ts";
import { splitLines } from "../util/strings.ts";
import { languageOf } from "./parse.ts";

const JSON_FILE = /\.jsonc?$/i;

/** Macros make sound C look broken, which only the file's earlier version can show. */
export function canCheck(path: string, text: string, { isNew }: { isNew: boolean }): boolean {
  const language = languageOf(path, text);
  return JSON_FILE.test(path) || (language !== undefined && "grammar" in language && !(isNew && language.masker));
}

/** Nothing if it has none, or if the request stops first. */
export async function firstErrorLine(path: string, text: string, deadline: Deadline): Promise<number | undefined> {
  if (JSON_FILE.test(path)) return firstErrorInJson(text);
  const language = languageOf(path, text);
  if (!language || !("grammar" in language)) return undefined;
  const tree = await (await import("./grammars.ts")).parse(text, language.grammar, deadline);
  try {
    const row = tree?.rootNode.hasError ? innermostError(tree.rootNode).startPosition.row : undefined;
    return row === undefined ? undefined : Math.max(1, Math.min(row + 1, splitLines(text).length));
  } finally {
    tree?.delete();
  }
}

function innermostError(root: Node): Node {
  let node = root;
  for (let inner; (inner = node.children.find(({ hasError, isMissing }) => hasError || isMissing));) node = inner;
  return node;
}

/** Many files of settings have comments and last commas, so those count only in a file that has none. */
async function firstErrorInJson(text: string): Promise<number | undefined> {
  const { visit } = await import("jsonc-parser");
  let line: number | undefined;
  let hasComments = false;
  const lineWith = (allowTrailingComma: boolean): number | undefined => {
    line = undefined;
    const onError = (_error: number, _offset: number, _length: number, row: number): void => void (line ??= row + 1);
    visit(text, { onError, onComment: () => hasComments = true }, { allowTrailingComma, allowEmptyContent: true });
    return line;
  };
  const strict = lineWith(false);
  return hasComments ? lineWith(true) : strict;
}
