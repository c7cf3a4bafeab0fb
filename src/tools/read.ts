import * as v from "valibot";
import { Annotator } from "../answer/annotator.ts";
import { answerOf, notice, stoppedAnswer } from "../answer/notices.ts";
import { Page } from "../answer/page.ts";
import { type BoundWording, LineWindow } from "../answer/window.ts";
import type { Anchor, Answer, Notice } from "../answer/wire.ts";
import type { Context, Tool } from "../request/context.ts";
import { type LineRange, parseLineRange } from "../request/line_range.ts";
import type { FileSymbols, MatchSymbol } from "../symbols/file_symbols.ts";
import { utf8Length } from "../util/bytes.ts";
import { badInput } from "../util/errors.ts";
import { described, optional, text } from "../util/fields.ts";
import type { Steps } from "../util/steps.ts";
import { counted, excerpt, NameList, nearest, printable } from "../util/strings.ts";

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

async function read({ path, line_range, symbol }: ReadRequest, context: Context): Promise<ReadAnswer> {
  const { settings, files, deadline, journal } = context;
  const stopped = (): Answer => stoppedAnswer(deadline.reason, "stopped before the file was read");
  let range = parseLineRange(line_range ?? "1-");
  const file = await files.read(path);
  if (!file) return stopped();
  const { notices } = files;
  const annotator = new Annotator({ symbols: (symbol ?? journal) !== undefined, anchors: true }, context);
  const symbols = await annotator.symbolsOf(file);
  if (symbol !== undefined) {
    if (deadline.reason) return stopped();
    if (annotator.labeller.tooSlow.size > 0) {
      return answerOf({ notices: [...notices, ...annotator.finish()], found: false, isPartial: true });
    }
    const chosen = await deadline.run(findSymbol(symbols, symbol, file.shown));
    if (chosen === undefined) return stopped();
    if (typeof chosen === "string") return answerOf({ notices, found: false, nothing: chosen });
    range = narrowed(chosen.range, range);
    notices.push(...chosen.notices);
  }

  const lines = file.lines();
  const anchor = files.isSpill(path) ? undefined : await annotator.anchorOf(file);
  const page = new Page(settings.maxReadBytes);
  page.notices.push(...notices);
  if (anchor?.header) page.put([anchor.header]);
  if (lines.length === 0) page.put([`${printable(file.shown)} is empty`]);
  const wholeLines = addLines(page, lines, range);
  const isShown = (line: number): boolean => line >= range.first && line < range.first + wholeLines;
  if (symbols && journal) await deadline.run(annotator.labeller.noteRead(symbols, isShown));
  const window = new LineWindow(wordingOf(range.first, wholeLines, lines.length), range, lines.length);
  return window.answer({
    // The rest of a file is in the file, so nothing is spilled.
    room: { maxBytes: settings.maxReadBytes },
    layOut: () => ({ page, notices: annotator.finish(), fields: { ...anchor }, found: !window.isPastEnd }),
  });
}

function narrowed(symbol: LineRange, asked: LineRange): LineRange {
  const both = { first: Math.max(asked.first, symbol.first), last: Math.min(asked.last, symbol.last) };
  if (both.first <= both.last) return both;
  const lines = `${symbol.first}-${symbol.last}`;
  throw badInput(`line_range lies outside the symbol, which has lines ${lines}: give one of the two`, "symbol");
}

/** Says how many are shown whole. Of a first line that is longer than a page, it shows the start. */
function addLines(page: Page, lines: string[], { first, last }: LineRange): number {
  for (let line = first; line <= Math.min(last, lines.length); line++) {
    const row = `${line}:${lines[line - 1]}`;
    if (page.add([row])) continue;
    if (line > first) break;
    const { read } = new TextEncoder().encodeInto(row, new Uint8Array(Math.max(0, page.maxBytes - utf8Length("…"))));
    page.put(read > 0 ? [`${row.slice(0, read)}…`] : [], 1);
    return 0;
  }
  return page.shown;
}

function wordingOf(first: number, wholeLines: number, lineCount: number): BoundWording {
  const cut = wholeLines === 0
    ? { extent: `line ${first} is cut`, remedy: "grep for a part of it" }
    : { extent: `stopped at line ${first + wholeLines - 1} of ${lineCount}` };
  return { unit: ["line", "lines"], cut: () => cut };
}

/** The lines of the first definition of that name, or else words that say which there are. */
function* findSymbol(
  file: FileSymbols | undefined,
  wanted: string,
  shown: string,
): Steps<{ range: LineRange; notices: Notice[] } | string> {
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
