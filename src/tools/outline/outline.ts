// Outlines one file. folder.ts outlines several, and map.ts maps a folder.
import type { Context } from "../../toolkit/context.ts";
import { outlineOf } from "../../toolkit/definitions/outline_rows.ts";
import { NO_PARSER, noSymbol, REDACTED_NAMES, SymbolFiles } from "../../toolkit/definitions/symbol_files.ts";
import { findPaths, itemsOf, type NamedPath } from "../../toolkit/named_paths.ts";
import { answerOf, notice, pastEndNotice, stoppedAnswer } from "../../toolkit/notices.ts";
import { badInput } from "../../util/errors.ts";
import { counted, excerpt } from "../../util/strings.ts";
import { isFolder } from "../../walk/plan.ts";
import { FolderOutline } from "./folder.ts";
import { selectionOf, symbolsOf } from "./selection.ts";
import { cutNotice, nextPageNotices } from "./text.ts";
import type { OutlineAnswer, OutlineRequest } from "./types.ts";

export async function outline(request: OutlineRequest, context: Context): Promise<OutlineAnswer> {
  const paths = itemsOf(request.path, "path");
  if (paths.length === 0) throw badInput('path is empty: give a file or a folder, such as "."', "path");
  // An outline shows no lines, so the journal has nothing to learn from it.
  const files = new SymbolFiles({ ...context, journal: undefined });
  const named = await findPaths(paths, context.files, files.errors);
  if (paths.length === 1 && !isFolder(named[0])) return outlineFile(named[0], request, files);
  return new FolderOutline(request, named, files).answer();
}

async function outlineFile(
  path: NamedPath,
  { symbol, signatures, offset = 0 }: OutlineRequest,
  files: SymbolFiles,
): Promise<OutlineAnswer> {
  const { settings, deadline } = files.context;
  const stopped = (): OutlineAnswer => ({
    ...stoppedAnswer(deadline.reason, "stopped before the file was parsed"),
    symbols: [],
  });
  const opened = await files.open(path);
  if (!opened) return stopped();
  if (typeof opened === "string") {
    if (opened === NO_PARSER) files.withoutParser.add(path.shown);
    return { ...answerOf({ notices: files.noSymbolsNotices(), found: false, isPartial: true }), symbols: [] };
  }
  const includes = await deadline.run(selectionOf(opened.symbols, { symbol, ranges: path.ranges }));
  const keyDepth = symbol === undefined ? 0 : 1;
  const whole = includes && await deadline.run(outlineOf(opened.symbols, { includes, signatures, keyDepth }));
  if (!whole) return stopped();

  const folded = whole.fold(settings.maxBytes + 1, { offset, atLeast: 1 });
  const end = offset + folded.rows.length;
  files.noteUnparsedLines(opened, symbol);
  const notices = [...opened.file.redactor ? [REDACTED_NAMES] : [], ...files.unparsedLinesNotices()];
  const name = excerpt(path.shown, 300);
  const next = end < whole.size ? { offset: end } : undefined;
  if (next) notices.push(cutNotice(folded, name), ...nextPageNotices(`the other ${whole.size - end}`, next, settings));
  else if (folded.hasCounts) notices.push(notice("overview", "+N: keys inside; give symbol to list them"));
  if (offset > 0 && offset >= whole.size) {
    notices.push(pastEndNotice(`offset ${offset}`, counted(whole.size, "definition")));
  }
  const found = folded.rows.length > 0;
  const none = `no definitions in ${name}, which has ${counted(opened.symbols.lines.length, "line")}`;
  const noMatchText = symbol === undefined || found ? none : noSymbol(symbol, [opened]);
  return {
    ...answerOf({
      rows: folded.rows,
      notices,
      found,
      noMatchText,
      next,
      isPartial: !found && files.unparsedLines.size > 0,
    }),
    symbols: symbolsOf(path.shown, opened.symbols, folded),
  };
}
