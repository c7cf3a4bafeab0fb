// `dowse rg` and `dowse grep`: parse, call, print.
//
// rg_flags.ts and grep_flags.ts fill a `Command` (command.ts). A `LineSearch` of the API runs it. results.ts keeps to
// the head limit, and hands what is within it to text_printer.ts (with output_rows.ts) or json_printer.ts. Both write
// through color_writer.ts. other_flags.ts knows what to say of a flag that only another tool has.
import { LineSearch } from "../../api/lines/line_search.ts";
import { TYPE_LIST } from "../../api/lines/query.ts";
import { setUp } from "../../api/options.ts";
import { Session } from "../../api/session.ts";
import type { HintWording } from "../../search/search.ts";
import { badInput } from "../../util/errors.ts";
import { VERSION } from "../../util/version.ts";
import { type Flag, helpOf, parseFlags } from "../flags.ts";
import { HOST_FLAGS, type HostArgs, optionsOf, wantsDaemon } from "../host_flags.ts";
import { print, warn } from "../output.ts";
import { ColorWriter } from "./color_writer.ts";
import { type Command, commandOf } from "./command.ts";
import { GREP_FLAGS, withContextFlags } from "./grep_flags.ts";
import { JsonPrinter } from "./json_printer.ts";
import { OTHER_FLAGS } from "./other_flags.ts";
import { Results } from "./results.ts";
import { RG_FLAGS } from "./rg_flags.ts";
import { TextPrinter } from "./text_printer.ts";

const READER_LEAVES_MS = 10;

const HINT_WORDING: HintWording = {
  regex: "without -F",
  fixed: "with -F",
  ignoreCase: "with -i",
  partOfWord: "without -w",
  multiline: "with dowse rg -U",
  hidden: "--hidden",
  ignored: "--no-ignore",
  follow: "-L of dowse rg",
  encoding: undefined,
  named: "name one",
};

export async function runFrontEnd(dialect: Command["dialect"], args: string[], hostArgs: HostArgs): Promise<number> {
  const own = dialect === "rg" ? RG_FLAGS : GREP_FLAGS;
  // The host's long flags may also come after the subcommand. Where a name is in both tables, the later one counts.
  const hosts = HOST_FLAGS.map((flag): Flag<Command> => (
    { ...flag, names: flag.names.replace(/^-\w /, ""), set: (_, value, name) => flag.set(hostArgs, value, name) }
  ));
  const command = commandOf(dialect);
  const words = parseFlags(dialect === "grep" ? withContextFlags(args) : args, {
    table: [...hosts, ...own],
    state: command,
    others: OTHER_FLAGS,
  });
  const usage = `dowse ${dialect} [FLAGS] PATTERN [PATH…]`;
  const { mode, patterns } = command;
  if (mode === "help" || mode === "version" || mode === "types") {
    await print({ help: `${usage}\n\n${helpOf(own)}`, version: `dowse ${VERSION}`, types: TYPE_LIST }[mode]);
    return 0;
  }
  if (mode !== "files" && patterns.length === 0) {
    const pattern = words.shift();
    if (pattern === undefined) throw badInput(`a pattern is needed: ${usage}`);
    patterns.push(pattern);
  }
  if (dialect === "rg" && mode === "countMatches" && command.invert) command.mode = "count";
  if (dialect === "rg" && mode === "count" && command.onlyMatching && !command.invert) command.mode = "countMatches";
  const options = await optionsOf(hostArgs);
  const setup = setUp(options.root === undefined ? { ...options, approve: () => true } : options);
  const session = new Session({ ...setup, usesDaemon: wantsDaemon(hostArgs) });
  return session.use(async (context) => {
    const writer = new ColorWriter(command);
    const search = await LineSearch.of(command, { locatesAll: writer.hasColors }, context);
    if (command.maxCount === 0 && (dialect === "rg" || mode !== "notMatching")) return 1;
    await search.locate(words);
    const results = await printResults(search, { command, writer, pathCount: words.length });
    return conclude(search, { command, results, pathCount: words.length });
  });
}

async function printResults(
  search: LineSearch,
  { command, writer, pathCount }: { command: Command; writer: ColorWriter; pathCount: number },
): Promise<Results> {
  const { dialect, mode, before, after, context, vimgrep = false } = command;
  const { scan } = search;
  const printer = mode === "json" ? new JsonPrinter(command, writer) : new TextPrinter(command, writer, {
    fileNames: command.fileNames ?? (pathCount > 1 || search.hasFolder || vimgrep),
    hasGroups: dialect === "grep" ? (before ?? after ?? context) !== undefined : !!(scan?.before || scan?.after),
    multiline: scan?.pattern.multiline ?? false,
  });
  const results = new Results(command, search, { printer, writer });
  for await (const reports of search.run(() => results.quota())) {
    await results.take(reports);
    await writer.flush({ holdsEnd: results.isAtLimit });
    if (results.isDone) break;
  }
  // Only a write shows that a reader such as `head` has gone, and with it the need to say what was withheld.
  if (results.isAtLimit) await new Promise((resolve) => setTimeout(resolve, READER_LEAVES_MS));
  results.finish(printer instanceof TextPrinter ? printer.clipped : 0);
  if (printer instanceof JsonPrinter) printer.summarize(search.conversation);
  await writer.flush();
  return results;
}

/** Says on stderr what was left out, and gives the exit code. */
async function conclude(
  search: LineSearch,
  { command, results, pathCount }: { command: Command; results: Results; pathCount: number },
): Promise<number> {
  const { dialect, mode, quiet, silent, invert } = command;
  const { stopped, hasRedactedFiles, filesSearched } = search.coverage;
  const errors = [...search.errors, ...results.errors];
  if (stopped) errors.push("stopped before the walk finished: a match in a file it did not reach is not here");
  const lines = [...silent ? [] : errors, ...quiet ? [] : results.notes];
  const explainsMiss = !results.found && !quiet && !silent && !invert && mode !== "notMatching";
  if (explainsMiss && hasRedactedFiles) lines.push("some text in scope is redacted: a match in it is not here");
  lines.push(...search.finish());
  if (explainsMiss) lines.push(...(await search.hints(HINT_WORDING)).map((hint) => `hint: ${hint}`));
  for (const line of lines) await warn(`dowse ${dialect}: ${line}`);

  const succeeded = mode === "notMatching" && dialect === "rg" ? results.listed > 0 : results.found;
  // ripgrep takes it for an error that filters left nothing of the working directory.
  const searchedNothing = dialect === "rg" && mode !== "files" && pathCount === 0 && filesSearched === 0;
  if (succeeded && quiet) return 0;
  if (errors.length > 0 || searchedNothing) return 2;
  return succeeded ? 0 : 1;
}
