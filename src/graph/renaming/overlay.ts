// The files of a request as they would be after a change, so that names can be resolved there before it is written.
import { TextFile } from "../../redact/text_file.ts";
import { encodeUtf8 } from "../../util/bytes.ts";
import { contentOf } from "../../util/encoding.ts";
import { comparePaths } from "../../util/strings.ts";
import type { SourceFiles } from "../project.ts";

/** By each file's present path. */
export type Changed = Map<string, { file: TextFile; before: string; text: string; path: string }>;

export function overlay(sources: SourceFiles, changed: Changed): SourceFiles {
  const files = new Map(
    Array.from(
      changed.values(),
      (
        { file: { real, redactor }, text, path },
      ) => [path, new TextFile({ real, shown: path }, contentOf(encodeUtf8(text)), redactor)],
    ),
  );
  const withChanged = (paths: string[], passes: (text: string) => boolean): string[] =>
    [
      ...paths.filter((path) => !changed.has(path)),
      ...[...changed.values()].flatMap(({ path, text }) => passes(text) ? path : []),
    ].sort(comparePaths);
  return {
    list: async () => withChanged(await sources.list(), () => true),
    search: async (words) =>
      withChanged(await sources.search(words), (text) => words.some((each) => text.includes(each))),
    searchPattern: async (pattern) =>
      withChanged(await sources.searchPattern(pattern), (text) => new RegExp(pattern, "m").test(text)),
    read: async (path) => files.get(path) ?? await sources.read(path),
    parse: (upcoming) => sources.parse(upcoming),
  };
}
