// What an answer says of bytes that it could not take for text.
import type { Decoding } from "../util/encoding.ts";
import { groupedBy } from "../util/groups.ts";
import { NameList } from "../util/strings.ts";
import { hintNotice } from "./notices.ts";
import type { ReadFile } from "./read_page.ts";
import type { Notice } from "./wire.ts";

const REMEDIES: Record<Decoding["by"], string> = {
  default: 'set encoding, e.g. "latin1" or "shift_jis"',
  request: "try another encoding",
  bom: "encoding cannot override the BOM",
};

function showsReplacement({ excerpt }: ReadFile): boolean {
  return excerpt.passages.some(({ rows, shown }) => rows.slice(0, shown).some((row) => row.includes("\uFFFD")));
}

/** Of the files on a page of `read`: where a U+FFFD that it shows is not the file's own. */
export function undecodedNotices(files: ReadFile[]): Notice[] {
  const faults = files.flatMap((file) => {
    if (!file.failedDecoding || !showsReplacement(file)) return [];
    const { encoding, by } = file.failedDecoding;
    return { path: file.path, words: `stands for bytes that are not ${encoding.toUpperCase()}: ${REMEDIES[by]}` };
  });
  return Array.from(groupedBy(faults, ({ words }) => words), ([words, alike]) => {
    const where = files.length > 1 ? ` in ${NameList.of(alike.map(({ path }) => path))}` : "";
    return hintNotice(`U+FFFD${where} ${words}`);
  });
}
