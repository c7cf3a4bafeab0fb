// Where a file's first syntax error is, for the languages that have a grammar.
import type { ParseFault } from "../syntax/facts.ts";
import { languageOf } from "../syntax/languages/registry.ts";
import { parseFiles } from "../syntax/parse.ts";
import type { Deadline } from "../util/deadline.ts";
import { LineIndex } from "./definition.ts";

/** These are read by the grammar of Bash. */
const OTHER_SHELL = { file: /\.(zsh|zshrc|ksh|bats)$/i, firstLine: /^#!.*\b[zk]sh\b/ };

/** Macros and dialects make sound code look broken, which only the file's earlier version can show. */
export async function canCheck(path: string, text: string, { isNew }: { isNew: boolean }): Promise<boolean> {
  const language = await languageOf(path, text)?.load();
  if (!language || !("grammar" in language)) return false;
  return !isNew ||
    !(language.maskFile || language.rejectsValidCode || OTHER_SHELL.file.test(path) ||
      OTHER_SHELL.firstLine.test(text));
}

/** Returns undefined if the file has none, or if the request stops first. */
export async function firstErrorLine(
  path: string,
  text: string,
  deadline: Deadline,
): Promise<number | ParseFault | undefined> {
  const [facts] = await parseFiles([{ path, text, parts: ["firstError"] }], deadline);
  if (facts === "no parser" || facts === "stopped") return undefined;
  if (typeof facts === "string") return facts;
  return facts.firstError === undefined ? undefined : new LineIndex(text).pointAt(facts.firstError).line;
}
