// Which files hold JSON, and where a new version of one stops being valid.
import { notebookFaults } from "./notebook_format.ts";

const JSON_FILE =
  /(\.(jsonc?|ipynb|geojson|jsonld|webmanifest|har|avsc|code-workspace)|\/(composer|Pipfile|deno|flake)\.lock)$/i;
const JSON_LINES_FILE = /\.(jsonl|ndjson)$/i;
/** The programs that read these take comments and trailing commas. */
const JSONC_FILE =
  /(\.jsonc|\.code-workspace|\/([jt]sconfig[^/]*|deno|\.?devcontainer|\.eslintrc)\.json|\/\.vscode\/[^/]*)$/i;

/** Returns the line of a text's first error, or undefined if it has none. */
type Dialect = (text: string) => Promise<number | undefined>;

export function isJsonFile(path: string): boolean {
  return JSON_FILE.test(path) || JSON_LINES_FILE.test(path);
}

export function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

async function errorLineIn(text: string, allows: { comments: boolean; commas: boolean }): Promise<number | undefined> {
  if (parses(text)) return undefined;
  // The messages of JSON.parse differ between runtimes, and not all of them give a place.
  const { visit } = await import("jsonc-parser");
  let line: number | undefined;
  const onError = (_error: number, _offset: number, _length: number, row: number): void => {
    line ??= row + 1;
  };
  const { comments, commas } = allows;
  try {
    visit(text, { onError }, { disallowComments: !comments, allowTrailingComma: commas, allowEmptyContent: comments });
  } catch (error) {
    // The parser is recursive, so very deep nesting overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    return line ?? 1;
  }
  return comments ? line : line ?? 1;
}

const STRICT: Dialect = (text) => errorLineIn(text, { comments: false, commas: false });
const JSONC: Dialect = (text) => errorLineIn(text, { comments: true, commas: true });
const JSON_LINES: Dialect = (text) =>
  Promise.resolve(text.split("\n").findIndex((line) => line.trim() !== "" && !parses(line)) + 1 || undefined);
/** For a new file, in which only comments show that its reader takes more than strict JSON. */
const JSONC_IF_COMMENTED: Dialect = async (text) => {
  const { stripComments } = await import("jsonc-parser");
  return text.trim() === "" || stripComments(text) !== text ? JSONC(text) : STRICT(text);
};

/** Faults that the notebook `before` had already are not errors, since older and hand-written ones lack some fields. */
function notebookLike(before: string): Dialect {
  return async (text) => {
    if (!parses(text)) return STRICT(text);
    const known = notebookFaults(JSON.parse(before));
    const [, path] = [...notebookFaults(JSON.parse(text))].find(([fault]) => !known.has(fault)) ?? [];
    if (!path) return undefined;
    const { findNodeAtLocation, parseTree } = await import("jsonc-parser");
    const tree = parseTree(text);
    return text.slice(0, (tree && findNodeAtLocation(tree, path))?.offset ?? 0).split("\n").length;
  };
}

/** Returns the strictest dialect that a file's text is valid in, or undefined if it is not valid JSON. */
export async function dialectOf(path: string, text: string | undefined): Promise<Dialect | undefined> {
  if (!isJsonFile(path)) return undefined;
  const isNew = text === undefined || text.trim() === "";
  let dialects = isNew ? [JSONC_IF_COMMENTED] : [STRICT, JSONC];
  if (JSON_LINES_FILE.test(path)) dialects = [JSON_LINES];
  else if (JSONC_FILE.test(path)) dialects = [JSONC];
  else if (/\.ipynb$/i.test(path)) dialects = [!isNew && parses(text) ? notebookLike(text) : STRICT];
  for (const dialect of dialects) if (isNew || await dialect(text) === undefined) return dialect;
  return undefined;
}
