import * as v from "valibot";
import { answerOf, notice } from "../answer/notices.ts";
import { Rows } from "../answer/page.ts";
import { isSpillFile, MAX_READ_BYTES } from "../answer/spill.ts";
import type { Answer, Notice } from "../answer/wire.ts";
import { badInput, causeOf, DowseError } from "../errors.ts";
import { isBinary } from "../scan/binary.ts";
import { shownLines } from "../scan/rows.ts";
import { veilOf } from "../search/veils.ts";
import { disk } from "../source/disk.ts";
import { readWhole, type Volume } from "../source/volume.ts";
import { counted, excerpt, printable } from "../strings.ts";
import { isFolder, type Place } from "../walk/plan.ts";
import type { Context, Tool } from "./context.ts";
import { described, optional, text } from "./fields.ts";
import { parseLineRange } from "./grep_request.ts";
import { readRedaction } from "./redaction.ts";

/** A reading of one file. */
export interface ReadRequest {
  /** The file. */
  path: string;
  /** Only these lines, such as `"10-50"`. */
  line_range?: string;
}

/** The answer of `read`. */
export type ReadAnswer = Answer;

export const readTool: Tool<ReadRequest, ReadAnswer> = {
  name: "read",
  description: "Read a text file, or some lines of it. Rows are line:text.",
  shape: v.object({
    path: described(text(), "The file."),
    line_range: optional(text(), 'Only these lines, e.g. "10-50".'),
  }),
  run: read,
};

/** The bytes of a text file that a request names. Nothing if the request stopped first. */
async function bytesOf(place: Place, volume: Volume, { stop }: Context): Promise<Uint8Array | undefined> {
  const name = excerpt(place.shown || ".", 300);
  if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file, or list it with tree`, "path");
  const bytes = await stop.run(readWhole(volume, place.real, MAX_READ_BYTES)).catch((error) => {
    throw new DowseError("ESOURCE", `path ${name} cannot be read: ${causeOf(error)}`, "path");
  });
  if (stop.reason) return undefined;
  if (!bytes) throw badInput(`path ${name} is over 10 MiB; grep it with line_range and an empty pattern`, "path");
  if (isBinary(place.real, bytes)) throw badInput(`path ${name} is a binary file`, "path");
  return bytes;
}

async function read(request: ReadRequest, context: Context): Promise<ReadAnswer> {
  const { settings, boundary, stop } = context;
  const range = parseLineRange(request.line_range ?? "1-");
  const isSpill = isSpillFile(request.path, settings.spillDir);
  const place = isSpill ? { real: request.path, shown: request.path } : await boundary.locate(request.path);
  const { veils, notices } = readRedaction(settings.redaction);
  const bytes = await bytesOf(place, isSpill ? disk : context.volume, context);
  if (!bytes) {
    return answerOf({
      rows: [],
      notices: [notice(stop.reason!, "stopped before the file was read")],
      found: false,
      nothing: "",
    });
  }
  const lines = shownLines(bytes, veils && veilOf(veils, place.real));
  const rows = new Rows(settings.maxBytes);
  if (lines.length === 0) rows.all.push(`${printable(place.shown)} is empty`);
  const last = Math.min(range.last, lines.length);
  let next = range.first;
  while (next <= last && rows.add([`${next}:${lines[next - 1]}`])) next++;
  if (next === range.first && rows.isFull) notices.unshift(showStartOf(next, lines[next++ - 1], rows));
  else if (rows.isFull) {
    notices.unshift(
      notice(
        "bytes_reached",
        `stopped at line ${next - 1} of ${lines.length}: the answer was full at ${rows.maxBytes} bytes`,
      ),
    );
  }
  if (next <= last) notices.push(notice("next_page", `for the rest, read with line_range "${next}-${last}"`));
  const found = range.first <= Math.max(lines.length, 1);
  if (!found) {
    notices.push(notice("past_end", `line ${range.first} is past the end: ${counted(lines.length, "line")} in all`));
  }
  return answerOf({
    rows: rows.all,
    notices,
    found,
    nothing: "",
    next: next <= last ? { line_range: `${next}-${last}` } : undefined,
  });
}

/** Shows as much as fits of a line that is longer than the whole answer may be. */
function showStartOf(number: number, line: string, rows: Rows): Notice {
  const row = `${number}:${line}`;
  const { read } = new TextEncoder().encodeInto(row, new Uint8Array(Math.max(0, rows.maxBytes - "…".length * 3)));
  if (read > 0) rows.all.push(`${row.slice(0, read)}…`);
  return notice(
    "bytes_reached",
    `line ${number} is cut: the answer was full at ${rows.maxBytes} bytes, grep for a part of it`,
  );
}
