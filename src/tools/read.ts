import * as v from "valibot";
import { NameList } from "../search/coverage.ts";
import { answerOf, notice } from "../answer/notices.ts";
import { Rows } from "../answer/page.ts";
import { isSpillFile, MAX_READ_BYTES } from "../answer/spill.ts";
import type { Anchor, Answer, Notice } from "../answer/wire.ts";
import { badInput, causeOf, DowseError } from "../util/errors.ts";
import { isBinary } from "../scan/binary.ts";
import { contentOf } from "../scan/line_buffer.ts";
import { shownLines } from "../scan/text_rows.ts";
import { redactorFor } from "../redact/plan.ts";
import { disk } from "../fs/disk.ts";
import { type FileSystem, readWhole } from "../fs/file_system.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt, nearest, printable } from "../util/strings.ts";
import type { FileSymbols, MatchSymbol } from "../symbols/file_symbols.ts";
import { MAX_PARSED_BYTES } from "../symbols/parse.ts";
import { isFolder, type Place } from "../walk/plan.ts";
import type { Context, Tool } from "../request/context.ts";
import { described, optional, text } from "../util/fields.ts";
import { parseLineRange } from "../request/search_request.ts";
import { Annotator } from "../answer/annotator.ts";
import { readRedaction } from "../redact/redaction.ts";

const MAX_COMPARED_NAMES = 4000;

/** A reading of one file. */
export interface ReadRequest {
  /** The file. */
  path: string;
  /** Only these lines, such as `"10-50"`; with `symbol`, only these of its lines. */
  line_range?: string;
  /** Only this definition: its name, or its name path such as `Client/timeout`. */
  symbol?: string;
}

/** The answer of `read`. */
export interface ReadAnswer extends Answer, Anchor {}

export const readTool: Tool<ReadRequest, ReadAnswer> = {
  name: "read",
  description: "Read a text file, some lines of it, or one function or class by name. Rows are line:text.",
  shape: v.object({
    path: described(text(), "The file."),
    line_range: optional(text(), 'Only these lines, e.g. "10-50".'),
    symbol: optional(text(), 'Only this definition, e.g. "timeout" or "Client/timeout".'),
  }),
  run: read,
};

/** The bytes of a text file that a request names. Nothing if the request stopped first. */
async function bytesOf(place: Place, fileSystem: FileSystem, { deadline }: Context): Promise<Uint8Array | undefined> {
  const name = excerpt(place.shown || ".", 300);
  if (isFolder(place)) throw badInput(`path ${name} is a folder; give a file, or list it with tree`, "path");
  const bytes = await deadline.run(readWhole(fileSystem, place.real, MAX_READ_BYTES)).catch((error) => {
    throw new DowseError("ESOURCE", `path ${name} cannot be read: ${causeOf(error)}`, "path");
  });
  if (deadline.reason) return undefined;
  if (!bytes) throw badInput(`path ${name} is over 10 MiB; grep it with line_range and an empty pattern`, "path");
  if (isBinary(place.real, bytes)) throw badInput(`path ${name} is a binary file`, "path");
  return bytes;
}

async function read(request: ReadRequest, context: Context): Promise<ReadAnswer> {
  const { settings, boundary, deadline } = context;
  let range = parseLineRange(request.line_range ?? "1-");
  const isSpill = isSpillFile(request.path, settings.spillDir);
  const place = isSpill ? { real: request.path, shown: request.path } : await boundary.locate(request.path);
  const { redaction, notices } = await readRedaction(settings.redaction, deadline);
  const bytes = await bytesOf(place, isSpill ? disk : context.fileSystem, context);
  const stopped = (): Answer =>
    answerOf({
      rows: [],
      notices: [notice(deadline.reason!, "stopped before the file was read")],
      found: false,
      nothing: "",
    });
  if (!bytes) return stopped();
  const content = contentOf(bytes);
  const wantsSymbols = bytes.length <= MAX_PARSED_BYTES && (request.symbol ?? context.journal) !== undefined;
  const annotator = new Annotator({ symbols: wantsSymbols, anchors: true, redaction }, context);
  const file = await annotator.symbolsOf(place.shown, { real: place.real, content });
  if (request.symbol !== undefined) {
    if (deadline.reason) return stopped();
    if (annotator.labeller.tooSlow.size > 0) {
      return answerOf({
        rows: [],
        notices: [...notices, ...annotator.finish()],
        found: false,
        isPartial: true,
        nothing: "",
      });
    }
    const chosen = await deadline.run(findSymbol(file, request.symbol, place));
    if (chosen === undefined) return stopped();
    if (typeof chosen === "string") return answerOf({ rows: [], notices, found: false, nothing: chosen });
    range = { first: Math.max(range.first, chosen.range.first), last: Math.min(range.last, chosen.range.last) };
    if (range.first > range.last) {
      const lines = `${chosen.range.first}-${chosen.range.last}`;
      throw badInput(`line_range lies outside the symbol, which has lines ${lines}: give one of the two`, "symbol");
    }
    notices.push(...chosen.notices);
  }
  const lines = shownLines(content.text, redaction && redactorFor(redaction, place.real));
  const anchor = isSpill ? undefined : await annotator.anchorOf(place, content);
  const rows = new Rows(settings.maxBytes);
  if (anchor) rows.all.push(anchor.header!);
  if (lines.length === 0) rows.all.push(`${printable(place.shown)} is empty`);
  const last = Math.min(range.last, lines.length);
  let next = range.first;
  while (next <= last && rows.add([`${next}:${lines[next - 1]}`])) next++;
  const isShown = (line: number): boolean => line >= range.first && line < next;
  if (file && context.journal) await deadline.run(annotator.labeller.noteRead(file, isShown));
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
  const rest = next <= last ? { line_range: `${next}-${last}` } : undefined;
  return {
    ...answerOf({ rows: rows.all, notices: [...notices, ...annotator.finish()], found, nothing: "", next: rest }),
    ...anchor,
  };
}

/** The lines of the first definition of that name, or else words that say which there are. */
function* findSymbol(
  file: FileSymbols | undefined,
  wanted: string,
  { shown }: Place,
): Steps<{ range: { first: number; last: number }; notices: Notice[] } | string> {
  const path = excerpt(shown, 300);
  if (!file) throw badInput(`${path} has no parser, or is over 1 MiB: read it by line_range`, "symbol");
  const slashed = (name: string): string => `/${name.replace(/::|\./g, "/")}`;
  const ending: MatchSymbol[] = [];
  const names: string[] = [];
  for (const definition of file.definitions) {
    yield;
    const symbol = file.describe(definition);
    if (slashed(symbol.name).endsWith(slashed(wanted))) ending.push(symbol);
    if (names.length < MAX_COMPARED_NAMES) names.push(symbol.name, symbol.name.slice(symbol.name.lastIndexOf("/") + 1));
  }
  const exact = ending.filter(({ name }) => slashed(name) === slashed(wanted));
  const [first, ...others] = exact.length > 0 ? exact : ending;
  if (!first) {
    const closest = nearest(wanted, names);
    return `no symbol ${excerpt(wanted)} in ${path}${closest ? `; the nearest is ${excerpt(closest)}` : ""}`;
  }
  const places = new NameList();
  for (const { name, start_line, end_line } of others) places.add(`${name} at ${start_line}-${end_line}`);
  const more = notice(
    "limit_reached",
    `${counted(others.length, "more symbol has", "more symbols have")} this name: ${places}; read them by line_range`,
  );
  return { range: { first: first.start_line, last: first.end_line }, notices: others.length > 0 ? [more] : [] };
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
