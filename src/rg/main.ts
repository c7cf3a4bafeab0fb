// The front ends `dowse rg` and `dowse grep`, which emulate ripgrep and GNU grep. They work in three steps:
//
// - flags/ parses the arguments into a `Command`. It starts at command_line.ts, and has a table for each program.
// - search/ runs the command as a `LineSearch` (line_search.ts), which yields whole lines as byte strings.
// - print/ writes them. results.ts applies the head limit, and passes lines to text_printer.ts or json_printer.ts.
import { Session } from "../api/session.ts";
import { type HostArgs, setupOf } from "../command/host_flags.ts";
import { print, warn } from "../command/output.ts";
import { checkoutHints } from "../search/hints/checkout.ts";
import type { HintWording } from "../search/search.ts";
import { VERSION } from "../util/version.ts";
import type { Command } from "./flags/command.ts";
import { type CommandLine, helpFor, parseCommandLine } from "./flags/command_line.ts";
import { ColorWriter } from "./print/color_writer.ts";
import { JsonPrinter } from "./print/json_printer.ts";
import { layoutOf, locatesMatches } from "./print/layout.ts";
import { Results } from "./print/results.ts";
import { TextPrinter } from "./print/text_printer.ts";
import { typeListOf } from "./search/file_types.ts";
import { LineSearch } from "./search/line_search.ts";

const READER_LEAVES_MS = 10;

/** The version lines under `--compat`. Scripts read these to learn which flags they may use. */
const EMULATED_VERSIONS = { rg: "ripgrep 15.2.0", grep: "grep (GNU grep) 3.8" };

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

/** The output of a command that does not search: version, help or the list of types. */
function fixedTextOf(command: Command): string | undefined {
  const { mode, dialect, compat } = command;
  if (mode === "version") return compat ? `${EMULATED_VERSIONS[dialect]} (dowse ${VERSION})` : `dowse ${VERSION}`;
  return mode === "help" ? helpFor(dialect) : mode === "types" ? typeListOf(command) : undefined;
}

export async function runFrontEnd(dialect: Command["dialect"], args: string[], host: HostArgs): Promise<number> {
  const line = parseCommandLine(dialect, args, host);
  const { command, paths } = line;
  const text = fixedTextOf(command);
  if (text !== undefined) return print(text).then(() => 0);
  const writer = new ColorWriter(command);
  const countsOmitted = command.compat && command.maxColumns > 0 && locatesMatches(command, writer);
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
  // Only a failed write reveals that a reader such as `head` has exited. Then the note on withheld lines is dropped.
  if (results.isAtLimit) await new Promise((resolve) => setTimeout(resolve, READER_LEAVES_MS));
  results.finish();
  await writer.flush();
  return results;
}

/** Reports on stderr what was left out, and returns the exit code. */
async function conclude(line: CommandLine, search: LineSearch, results: Results): Promise<number> {
  const { command, paths } = line;
  const { dialect, compat, mode, quiet, silent, invert } = command;
  const { stopped, hasRedactedFiles, filesSearched } = search.coverage;
  const { succeeded } = results;
  const errors = [...search.errors, ...results.errors];
  if (stopped) errors.push("stopped before the walk finished: a match in a file it did not reach is not here");
  // ripgrep treats it as an error if the filters leave nothing of the working directory to search.
  const searchedNothing = dialect === "rg" && mode !== "files" && paths.length === 0 && filesSearched === 0;
  if (searchedNothing && compat) errors.push("no files were searched: the filters and ignore rules left none");
  const lines = [...silent ? [] : [...line.warnings, ...search.warnings, ...errors], ...quiet ? [] : results.notes];
  const explains = !quiet && !silent && !invert && mode !== "notMatching";
  const explainsMiss = explains && !succeeded;
  if (explainsMiss && hasRedactedFiles) lines.push("some text in scope is redacted: a match in it is not here");
  lines.push(...search.finish());
  // GNU grep searches hidden files, so its users are told of skipped ones even beside matches. ripgrep's users are not.
  const givesHints = !compat && (explainsMiss || (explains && dialect === "grep"));
  const hints = givesHints ? await search.hints(hintWordingOf(command)) : [];
  if (!quiet && !silent) hints.push(...checkoutHints(search.coverage));
  for (const text of [...lines, ...hints.map((hint) => `hint: ${hint}`)]) await warn(`dowse ${dialect}: ${text}`);

  if (succeeded && quiet) return 0;
  if (errors.length > 0 || searchedNothing) return 2;
  return succeeded ? 0 : 1;
}
