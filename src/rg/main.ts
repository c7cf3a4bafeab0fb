// `dowse rg` and `dowse grep`: parse, call, print.
//
// command_line.ts fills a `Command` (command.ts) by the tables of rg_flags.ts, grep_flags.ts and shared_flags.ts;
// other_flags.ts knows what to say of a flag that only another tool has. A `LineSearch` of the API runs the command.
// results.ts keeps to the head limit, counts in stats.ts, and hands entries to a printer.ts: json_printer.ts, or
// text_printer.ts with its layout.ts, output_rows.ts and long_lines.ts. Both write through color_writer.ts (colors.ts).
import { LineSearch, typeListOf } from "./search/line_search.ts";
import { Session } from "../api/session.ts";
import type { HintWording } from "../search/search.ts";
import { VERSION } from "../util/version.ts";
import { type HostArgs, setupOf } from "../command/host_flags.ts";
import { print, warn } from "../command/output.ts";
import { ColorWriter } from "./print/color_writer.ts";
import type { Command } from "./flags/command.ts";
import { type CommandLine, helpFor, parseCommandLine } from "./flags/command_line.ts";
import { JsonPrinter } from "./print/json_printer.ts";
import { knowsMatches, layoutOf } from "./print/layout.ts";
import { Results } from "./print/results.ts";
import { TextPrinter } from "./print/text_printer.ts";

const READER_LEAVES_MS = 10;

/** Programs read these to learn which flags they may use. */
const NAMESAKES = { rg: "ripgrep 15.2.0", grep: "grep (GNU grep) 3.8" };

function hintWordingOf({ dialect, ignoreFiles, noIgnoreFiles }: Command): HintWording {
  return {
    regex: "without -F",
    fixed: "with -F",
    ignoreCase: "with -i",
    partOfWord: "without -w",
    multiline: "with dowse rg -U",
    hidden: "--hidden",
    ignored: ignoreFiles.length > 0 && !noIgnoreFiles ? "--no-ignore --no-ignore-files" : "--no-ignore",
    follow: dialect === "grep" ? "-R" : "-L",
    encoding: "-E of dowse rg",
    named: "name one",
  };
}

/** What a command prints that searches nothing. */
function fixedTextOf(command: Command): string | undefined {
  const { mode, dialect, compat } = command;
  if (mode === "version") return compat ? `${NAMESAKES[dialect]} (dowse ${VERSION})` : `dowse ${VERSION}`;
  return mode === "help" ? helpFor(dialect) : mode === "types" ? typeListOf(command) : undefined;
}

export async function runFrontEnd(dialect: Command["dialect"], args: string[], host: HostArgs): Promise<number> {
  const line = parseCommandLine(dialect, args, host);
  const { command, paths } = line;
  const text = fixedTextOf(command);
  if (text !== undefined) return print(text).then(() => 0);
  const writer = new ColorWriter(command);
  const countsOmitted = command.compat && command.maxColumns > 0 && knowsMatches(command, writer);
  const approve = host.options.root === undefined ? () => true : undefined;
  const session = new Session(await setupOf(host, { approve, showSecrets: command.compat }));
  return session.use(async (context) => {
    const search = await LineSearch.of(command, { paths, locatesAll: writer.hasColors || countsOmitted }, context);
    if (search.selectsNothing) return 1;
    return conclude(line, search, await printResults(line, search, writer));
  });
}

async function printResults(line: CommandLine, search: LineSearch, writer: ColorWriter): Promise<Results> {
  const { command, paths } = line;
  const printer = command.mode === "json"
    ? new JsonPrinter(command, writer, search.conversation)
    : new TextPrinter(layoutOf(command, search, writer, paths.length), writer);
  const results = new Results(command, search, { printer, writer });
  for await (const reports of search.run(() => results.quota())) {
    await results.take(reports);
    await writer.flush({ holdsEnd: results.isAtLimit });
    if (results.isDone) break;
  }
  // Only a write shows that a reader such as `head` has gone, and with it the need to say what was withheld.
  if (results.isAtLimit) await new Promise((resolve) => setTimeout(resolve, READER_LEAVES_MS));
  results.finish();
  await writer.flush();
  return results;
}

/** Says on stderr what was left out, and gives the exit code. */
async function conclude(line: CommandLine, search: LineSearch, results: Results): Promise<number> {
  const { command, paths } = line;
  const { dialect, compat, mode, quiet, silent, invert } = command;
  const { stopped, hasRedactedFiles, filesSearched } = search.coverage;
  const { succeeded } = results;
  const errors = [...search.errors, ...results.errors];
  if (stopped) errors.push("stopped before the walk finished: a match in a file it did not reach is not here");
  // ripgrep takes it for an error that filters left nothing of the working directory.
  const searchedNothing = dialect === "rg" && mode !== "files" && paths.length === 0 && filesSearched === 0;
  if (searchedNothing && compat) errors.push("no files were searched: the filters and ignore rules left none");
  const lines = [...silent ? [] : [...line.warnings, ...search.warnings, ...errors], ...quiet ? [] : results.notes];
  const explains = !quiet && !silent && !invert && mode !== "notMatching";
  const explainsMiss = explains && !succeeded;
  if (explainsMiss && hasRedactedFiles) lines.push("some text in scope is redacted: a match in it is not here");
  lines.push(...search.finish());
  // GNU grep searches hidden files, so its users must hear of those even beside matches. ripgrep's expect none.
  const givesHints = !compat && (explainsMiss || (explains && dialect === "grep"));
  const hints = givesHints ? await search.hints(hintWordingOf(command)) : [];
  if (!quiet && !silent) hints.push(...search.checkoutHints);
  for (const text of [...lines, ...hints.map((hint) => `hint: ${hint}`)]) await warn(`dowse ${dialect}: ${text}`);

  if (succeeded && quiet) return 0;
  if (errors.length > 0 || searchedNothing) return 2;
  return succeeded ? 0 : 1;
}
