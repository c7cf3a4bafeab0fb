// Which files matter most to a search: those that define the matched name first, and tests last.
import type { Locator } from "../pattern/locator.ts";
import type { Hit } from "../scan/hit.ts";
import { firstEndingAfter, overlaps } from "../syntax/facts.ts";
import type { FileSymbols } from "./file_symbols.ts";
import { matchesIn } from "./roles.ts";
import { isTestPath } from "./test_files.ts";

const COMMENT = /^\s*(\/\/|\/\*|(\*|#|--)(\s|$))/;
const PROSE_OR_DATA = /\.(mdx?|markdown|rst|txt|adoc|po|json[c5]?|ya?ml|toml|lock|sum|csv|svg|map|ipynb|min\.\w+)$/i;
const NAMED_PROSE =
  /(^|\/)(AUTHORS|CHANGES|CHANGELOG|ChangeLog|COPYING|CREDITS|LICEN[CS]E|MAINTAINERS|NEWS|README)\b[^/]*$/;

/**
 * What a file is to a reader of code, best first. `unclassified` is one in which a request's `only` could not be
 * applied.
 */
const CLASSES = ["source", "comments", "prose", "test", "unclassified"] as const;
export type FileClass = typeof CLASSES[number];

/** 2 if a match holds the whole name of a definition; 1 if a part of one, or a name that is only declared; else 0. */
export type DefinitionMatch = number;

export function classOf(path: string, hits: Hit[]): FileClass {
  if (isTestPath(path)) return "test";
  if (PROSE_OR_DATA.test(path) || NAMED_PROSE.test(path)) return "prose";
  return hits.length > 0 && hits.every(({ text }) => COMMENT.test(text)) ? "comments" : "source";
}

/** Best first, and otherwise in their order. A whole name in a test or a document leads only if no source has one. */
export function inOrderOfInterest<File extends { fileClass: FileClass; definitionMatch: DefinitionMatch }>(
  files: File[],
): File[] {
  const isDefinedInSource = files.some(({ fileClass, definitionMatch }) =>
    fileClass === "source" && definitionMatch === 2
  );
  const tierOf = ({ fileClass, definitionMatch }: File): number =>
    definitionMatch === 2 && !isDefinedInSource && fileClass !== "comments" ? -1 : CLASSES.indexOf(fileClass);
  return files.toSorted((a, b) => tierOf(a) - tierOf(b) || b.definitionMatch - a.definitionMatch);
}

export function definitionMatchOf(file: FileSymbols, hit: Hit, locator: Locator): DefinitionMatch {
  const names = file.ownNames;
  const line = file.spanOf({ start: { line: hit.line, at: 0 }, end: { line: hit.line + 1, at: 0 } });
  if (!overlaps(names, line)) return 0;
  const isDeclared = file.holding(hit.line, hit.column)?.isDeclaration;
  let best = 0;
  for (const match of matchesIn(file, hit, locator)) {
    const { from, to } = file.spanOf(match);
    for (let at = firstEndingAfter(names, from); names[at] < to; at += 2) {
      if (!isDeclared && from <= names[at] && to >= names[at + 1]) return 2;
      best = 1;
    }
  }
  return best;
}
