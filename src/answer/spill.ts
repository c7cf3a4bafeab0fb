// Keeps the rows that do not fit an answer, in files that `read` may open.
import { Buffer } from "node:buffer";
import { causeOf } from "../util/errors.ts";
import { nodeFs } from "../platform/files.ts";
import { realPathOf } from "../fs/disk.ts";
import { counted, excerpt, printable } from "../util/strings.ts";
import { resolvePath } from "../walk/boundary.ts";
import { answerOf, type Content, notice } from "./notices.ts";
import type { Answer, Notice } from "./wire.ts";

export const MAX_READ_BYTES = 10 << 20;
const PREVIEW_BYTES = 10 * 1024;
const SPILL_NAME = /^dowse-[\da-f]{32}-\d+\.txt$/;

export interface Room {
  /** Infinity where it is lifted. */
  maxBytes: number;
  spillDir: string | undefined;
}

/** A tool's rows within some room, with the fields that list exactly those rows. */
export type Layout<Fields> = (maxBytes: number) => Content & { fields: Fields };

/** How many bytes of rows a tool must be ready to lay out. */
export function roomFor({ maxBytes, spillDir }: Room): number {
  return spillDir === undefined ? maxBytes : Infinity;
}

/**
 * The answer, cut to fit. With a spill folder the whole text is written there, and the answer points to it.
 * `onShown` hears what it finally shows, and may add notices.
 */
export function fitAnswer<Fields>(
  layOut: Layout<Fields>,
  room: Room,
  onShown?: (fields: Fields) => Notice[],
): Answer & Fields {
  const finish = ({ fields, ...content }: ReturnType<typeof layOut>): Answer & Fields => (
    { ...answerOf({ ...content, notices: [...content.notices, ...onShown?.(fields) ?? []] }), ...fields }
  );
  const whole = layOut(roomFor(room));
  if (room.spillDir === undefined || Buffer.byteLength(whole.rows.join("\n")) <= room.maxBytes) return finish(whole);
  let spill: string[];
  try {
    spill = writeSpill(Buffer.from(answerOf(whole).text), room.spillDir);
  } catch (error) {
    const cut = layOut(room.maxBytes);
    const failure = notice(
      "spill_failed",
      `the whole answer could not be saved in ${excerpt(room.spillDir, 200)}: ${causeOf(error)}`,
    );
    return finish({ ...cut, notices: [...cut.notices, failure] });
  }
  const { rows, fields } = layOut(Math.min(PREVIEW_BYTES, room.maxBytes));
  const files = spill.length > 3
    ? `${printable(spill[0])} to ${printable(spill.at(-1)!)}`
    : spill.map(printable).join(", ");
  const pointer = notice(
    "spilled",
    `showing ${rows.length} of ${counted(whole.rows.length, "row")}: for all of them, read ${files}`,
  );
  return finish({ ...whole, rows, fields, spill, notices: [...whole.notices, pointer] });
}

/** Whether the path is one of the files that a spill made. Nothing else in that folder may be read. */
export function isSpillFile(path: string, spillDir: string | undefined): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const folder = spillDir && SPILL_NAME.test(name) && realPathOf(spillDir);
  return !!folder && realPathOf(path) === resolvePath(folder, name);
}

function writeSpill(bytes: Buffer, folder: string): string[] {
  const fs = nodeFs();
  const stem = `dowse-${crypto.randomUUID().replaceAll("-", "")}`;
  const written: string[] = [];
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    for (let from = 0, to = 0; from < bytes.length; from = to) {
      to = from + MAX_READ_BYTES;
      if (to < bytes.length) to = bytes.lastIndexOf("\n", to - 1) + 1;
      const path = resolvePath(folder, `${stem}-${written.length + 1}.txt`);
      const descriptor = fs.openSync(path, "wx", 0o600);
      written.push(path);
      try {
        fs.writeFileSync(descriptor, bytes.subarray(from, to));
      } finally {
        fs.closeSync(descriptor);
      }
    }
    return written;
  } catch (error) {
    for (const path of written) fs.rmSync(path, { force: true });
    throw error;
  }
}
