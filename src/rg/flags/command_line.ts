// Turns the words of a command line, and those of ripgrep's configuration file, into a `Command`.
import { type Flag, helpOf, parseFlags, type Parsing } from "../../command/flags.ts";
import { HOST_FLAGS, type HostArgs } from "../../command/host_flags.ts";
import { hasBrokenArgument } from "../../platform/stdio.ts";
import { badInput } from "../../util/errors.ts";
import { configArguments } from "../search/argument_files.ts";
import { type Command, commandOf } from "./command.ts";
import { OTHER_FLAGS } from "./foreign.ts";
import { GREP_FLAGS } from "./grep.ts";
import { RG_FLAGS } from "./ripgrep.ts";
import { OWN_FLAGS } from "./shared.ts";

type Dialect = Command["dialect"];

const TABLES = { rg: RG_FLAGS, grep: [...GREP_FLAGS, ...OWN_FLAGS] };

/** The host's long flags may also come after the subcommand. Where a name is in both tables, the later one counts. */
const LONG_HOST_FLAGS = HOST_FLAGS.map((flag): Flag<Command> => (
  { ...flag, names: flag.names.replace(/^-\w /, ""), set: ({ host }, value, name) => flag.set(host, value, name) }
));

export interface CommandLine {
  command: Command;
  paths: string[];
  /** Such as an unreadable configuration file, which ripgrep does not treat as an error. */
  warnings: string[];
}

function usageOf(dialect: Dialect): string {
  return `dowse ${dialect} [FLAGS] PATTERN [PATH…]`;
}

export function helpFor(dialect: Dialect): string {
  return `${usageOf(dialect)}\n\n${helpOf(TABLES[dialect])}`;
}

function flagSyntaxOf(dialect: Dialect, compat: boolean): Partial<Parsing<never>> {
  if (dialect === "rg") return { shortTakesEquals: compat };
  return { digitsMean: "-C", abbreviates: compat ? GREP_FLAGS.flatMap(({ names }) => names.split(" ")) : [] };
}

/** The names of the flags in `args`. `--compat` and `--no-config` decide how all the others are read. */
function namesIn(dialect: Dialect, args: string[]): Set<string> {
  const table = [...LONG_HOST_FLAGS, ...TABLES[dialect]]
    .map((flag): Flag<Set<string>> => ({ ...flag, set: (names, _, name) => names.add(name) }));
  const names = new Set<string>();
  parseFlags(args, { ...flagSyntaxOf(dialect, true), table, state: names, others: OTHER_FLAGS });
  return names;
}

export function parseCommandLine(dialect: Dialect, args: string[], host: HostArgs): CommandLine {
  if (hasBrokenArgument()) throw badInput("an argument is not UTF-8, which is not supported");
  const given = namesIn(dialect, args);
  const compat = given.has("--compat");
  const warnings: string[] = [];
  const readsConfig = dialect === "rg" && compat && !given.has("--no-config");
  const configured = readsConfig ? configArguments((message) => warnings.push(message)) : [];
  const command = commandOf(dialect, compat, host);
  const table = [...LONG_HOST_FLAGS, ...TABLES[dialect]];
  const parsing = { ...flagSyntaxOf(dialect, compat), table, state: command, others: OTHER_FLAGS };
  const paths = parseFlags([...configured, ...args], parsing);

  const { mode, patterns, invert, onlyMatching } = command;
  if (!["files", "types", "help", "version"].includes(mode) && patterns.length === 0) {
    const pattern = paths.shift();
    if (pattern === undefined) throw badInput(`a pattern is needed: ${usageOf(dialect)}`);
    patterns.push(pattern);
  }
  if (dialect === "rg" && mode === "countMatches" && invert) command.mode = "count";
  if (dialect === "rg" && mode === "count" && onlyMatching && !invert) command.mode = "countMatches";
  return { command, paths, warnings };
}
