// Ranks the files of a search as `find` would, using the words in its pattern as the query.
import type { PatternSpec } from "../pattern/compile.ts";
import type { Hit } from "../scan/hit.ts";
import { encodeUtf8 } from "../util/bytes.ts";
import { NameMatcher } from "./file_names.ts";
import { parseQuery } from "./query.ts";
import { rankFiles } from "./relevance.ts";
import { TermCounter } from "./term_counter.ts";

/** Escapes, classes, flags and counts, whose letters are no words. */
const SYNTAX = /\\[pPxu]\{[^}]*\}|\\.|\[[^\]]*\]|\(\?[a-zA-Z-]*[:)]|\{[\d,]*\}/g;
const MAX_PATTERN_LENGTH = 2000;

export function byRelevance<File extends { path: string; hits?: Hit[] }>(files: File[], pattern: PatternSpec): File[] {
  const text = pattern.patterns.join(" ").slice(0, MAX_PATTERN_LENGTH);
  const query = parseQuery(pattern.fixed ? text : text.replace(SYNTAX, " "));
  const names = new NameMatcher(query);
  const counter = new TermCounter(query.terms);
  const evidence = files.map((file) => {
    for (const { text } of file.hits ?? []) {
      const bytes = encodeUtf8(text);
      counter.addLine(bytes, 0, bytes.length);
    }
    // File sizes are not known here, so all count as equal.
    return { ...names.fitOf(file.path), path: file.path, counts: counter.take(), bytes: 1, file };
  });
  return rankFiles(evidence, query, { total: 0, sourcesByFolder: new Map() }).files.map(({ file }) => file);
}
