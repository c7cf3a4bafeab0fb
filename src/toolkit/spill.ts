// Saves an answer that does not fit to spill files, which `read` may open.
import { disk, realPathOf, removeQuietly } from "../fs/disk.ts";
import { asFolder, splitPath } from "../fs/path.ts";
import { withSlashes } from "../platform/windows.ts";
import { encodeUtf8, utf8Length } from "../util/bytes.ts";
import { causeOf } from "../util/errors.ts";
import { counted, excerpt, printable } from "../util/strings.ts";
import { answerOf, type AnswerParts, notice } from "./notices.ts";
import type { StyleOptions } from "./style.ts";

export const MAX_READ_BYTES = 10 << 20;
const PREVIEW_BYTES = 10 * 1024;
const MAX_LISTED_FILES = 3;
const SPILL_NAME = /^dowse-[\da-f]{32}-\d+\.txt$/;
const LF = 0x0a;

export interface OutputBudget extends StyleOptions {
  /** Infinity if there is no limit. */
  maxBytes: number;
  spillDir?: string;
}

/** How many bytes of rows a tool must be ready to lay out. */
export function layoutBytesOf({ maxBytes, spillDir }: OutputBudget): number {
  return spillDir === undefined ? maxBytes : Infinity;
}

/** Returns `whole` if it fits. Otherwise saves its text to the spill folder, and returns a preview naming it. */
export function spilled<Parts extends AnswerParts & { fields: unknown }>(
  whole: Parts,
  within: (maxBytes: number) => Parts,
  { maxBytes, spillDir }: OutputBudget,
): Parts {
  const { rows = [], notices = [] } = whole;
  if (spillDir === undefined || utf8Length(rows.join("\n")) <= maxBytes) return whole;
  let spill: string[];
  try {
    spill = writeSpill(encodeUtf8(answerOf(whole).text), spillDir);
  } catch (error) {
    const cut = within(maxBytes);
    const message = `the whole answer could not be saved in ${excerpt(spillDir, 200)}: ${causeOf(error)}`;
    return { ...cut, notices: [...cut.notices ?? [], notice("spill_failed", message)] };
  }
  const { rows: preview = [], fields } = within(Math.min(PREVIEW_BYTES, maxBytes));
  const names = spill.map(printable);
  const files = names.length > MAX_LISTED_FILES ? `${names[0]} to ${names.at(-1)}` : names.join(", ");
  const message = `showing ${preview.length} of ${counted(rows.length, "row")}: for all of them, read ${files}`;
  return { ...whole, rows: preview, fields, spill, notices: [...notices, notice("spilled", message)] };
}

/** Whether the path is one of the files that a spill made. Nothing else in that folder may be read. */
export function isSpillFile(path: string, spillDir: string | undefined): boolean {
  const [, name] = splitPath(withSlashes(path));
  const folder = spillDir && SPILL_NAME.test(name) && realPathOf(spillDir);
  return !!folder && realPathOf(path) === asFolder(folder) + name;
}

function writeSpill(bytes: Uint8Array, folder: string): string[] {
  const stem = `${asFolder(folder)}dowse-${crypto.randomUUID().replaceAll("-", "")}`;
  const written: string[] = [];
  disk.makeFolder(folder);
  try {
    for (let from = 0; from < bytes.length;) {
      const most = from + MAX_READ_BYTES;
      const to = most < bytes.length ? bytes.lastIndexOf(LF, most - 1) + 1 : bytes.length;
      // A row longer than a file may be has to be cut.
      const part = bytes.subarray(from, to > from ? to : most);
      const path = `${stem}-${written.length + 1}.txt`;
      disk.create(path, part);
      written.push(path);
      from += part.length;
    }
    return written;
  } catch (error) {
    for (const path of written) removeQuietly(path);
    throw error;
  }
}
