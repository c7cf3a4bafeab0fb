// What an answer says of bytes that it could not take for text.
import type { BinaryFile } from "../scan/binary.ts";
import type { NamedBinary } from "../search/report.ts";
import type { Decoding } from "../util/encoding.ts";
import { groupedBy } from "../util/groups.ts";
import { NameList } from "../util/strings.ts";
import { hintNotice } from "./notices.ts";
import type { ReadFile } from "../tools/read/text.ts";
import type { Notice } from "./types.ts";

const REMEDIES: Record<Decoding["by"], string> = {
  default: 'set encoding, e.g. "latin1" or "shift_jis"',
  request: "try another encoding",
  bom: "encoding cannot override the BOM",
};

/** To follow the word that a file is binary. */
export function utf16Advice({ maybeEncoding }: BinaryFile): string {
  return maybeEncoding ? `, or UTF-16 with no BOM: set encoding "${maybeEncoding}"` : "";
}

/** With `hasRows`, a row already says of each file that matches that it is binary. */
export function binaryNotices(files: NamedBinary[], { hasRows }: { hasRows: boolean }): Notice[] {
  const unclassified = files.filter(({ matches }) => !(hasRows && matches));
  return Array.from(groupedBy(unclassified, utf16Advice), ([advice, alike]) => {
    const names = NameList.of(alike.map(({ path }) => path));
    return hintNotice(`${names} ${alike.length > 1 ? "are" : "is"} binary${advice}`);
  });
}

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
