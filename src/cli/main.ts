// The executable: parses the host's flags and runs a subcommand, or else the JSON protocol.
//
// json.ts serves that protocol, and request_reader.ts splits its input into requests. The subcommands are mcp/,
// schema.ts, assets.ts, daemon.ts, tool_command.ts and ../rg/, each imported only when it is run. All of them parse
// flags and write output through ../command/, and do their work in a `Session` of ../api/.
import { AS_DAEMON } from "../api/options.ts";
import { OTHER_COMMANDS, OTHER_OPTIONS } from "../api/other_names.ts";
import { errorAnswer, Session } from "../api/session.ts";
import { type Flag, helpOf, parseFlags, withFlagName } from "../command/flags.ts";
import { HOST_FLAGS, type HostArgs, setupOf } from "../command/host_flags.ts";
import { interruption } from "../command/interruption.ts";
import { BrokenPipe, print, printJson, warn } from "../command/output.ts";
import { startedName } from "../platform/own_program.ts";
import { isTerminal, standardInput } from "../platform/stdio.ts";
import { badInput } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";
import { suggestionFor } from "../util/suggestions.ts";
import { VERSION } from "../util/version.ts";
import { EXIT_CODES, serveJson } from "./json.ts";

interface Subcommand {
  usage: string;
  help: string;
  run(args: string[], host: HostArgs): Promise<number>;
}

/** A subcommand that runs one tool. Its positional arguments fill `fields`. */
function toolCommand(usage: string, fields: string[], help: string): Subcommand {
  const [name] = usage.split(" ");
  return {
    usage,
    help,
    run: async (args, host) => (await import("./tool_command.ts")).runTool(name, fields, args, host),
  };
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  rg: {
    usage: "rg PATTERN [PATH…]",
    help: "Search with ripgrep's flags; each hit names its symbol.",
    run: async (args, host) => (await import("../rg/main.ts")).runFrontEnd("rg", args, host),
  },
  grep: {
    usage: "grep PATTERN [PATH…]",
    help: "The same, with GNU grep's flags.",
    run: async (args, host) => (await import("../rg/main.ts")).runFrontEnd("grep", args, host),
  },
  glob: toolCommand("glob PATTERN [PATH…]", ["pattern", "path"], "List the files whose names match."),
  tree: toolCommand("tree [PATH…]", ["path"], "Show the layout of a folder."),
  find: toolCommand("find WORDS…", ["query"], "Rank the files and definitions that fit plain words."),
  read: toolCommand("read PATH…", ["path"], "Show files, lines (a.ts:10-20) or definitions (--symbol)."),
  outline: toolCommand("outline PATH…", ["path"], "List the definitions of a file, or map a folder."),
  references: toolCommand("references SYMBOL…", ["symbol"], "List the uses of a definition."),
  trace: toolCommand("trace FROM [TO]", ["from", "to"], "Show how one function reaches another."),
  changes: toolCommand("changes [SINCE] [PATH…]", ["since", "path"], "Show a git diff by definition."),
  rename: toolCommand("rename SYMBOL TO", ["symbol", "to"], "Rename a definition and its uses. It needs --write."),
  mcp: {
    usage: "mcp",
    help: "Serve the tools over MCP on stdio.",
    run: async (args, host) => (await import("./mcp/main.ts")).serveMcp(args, host),
  },
  daemon: {
    usage: "daemon status|stop",
    help: "Check on the process that --daemon starts, or end it.",
    run: async (args, host) => (await import("./daemon.ts")).runDaemonCommand(args, host),
  },
  assets: {
    usage: "assets FOLDER",
    help: "Give a bundle in that folder dowse's threads and grammars.",
    run: async (args, host) => (await import("./assets.ts")).runAssetsCommand(args, host),
  },
  schema: {
    usage: "schema [--provider P]",
    help: "Print the definitions of the offered tools as a JSON array.",
    run: async (args, host) => (await import("./schema.ts")).printSchema(args, host),
  },
};

interface MainArgs extends HostArgs {
  compat?: boolean;
}

const FLAGS: Flag<MainArgs>[] = [
  ...HOST_FLAGS,
  {
    names: "--compat",
    help: "Make rg behave as ripgrep does, and grep as GNU grep. So does starting dowse under that name.",
    set: (args) => args.compat = true,
  },
];

function help(): string {
  const commands = Object.values(SUBCOMMANDS).map(({ usage, help }) => `  dowse [FLAGS] ${usage.padEnd(22)} ${help}`);
  return `dowse ${VERSION}: the search tool that coding agents call.

  dowse [FLAGS] ${"".padEnd(22)} Answer JSON requests on stdin, one JSON line each on stdout.
${commands.join("\n")}

For example:
  echo '{"tool": "grep", "pattern": "TODO", "glob": "*.ts"}' | dowse

Flags:
${helpOf(FLAGS)}

Exit code, from the last answer: 0 ok, 1 no match, 2 error, 3 incomplete.`;
}

async function dispatch(argv: string[]): Promise<number> {
  const args: MainArgs = { options: {} };
  const [name, ...rest] = parseFlags(argv, {
    table: FLAGS,
    state: args,
    stopsAtWord: true,
    others: OTHER_OPTIONS,
  });
  if (args.asks || (name === undefined && isTerminal("stdin"))) {
    await print(args.asks === "version" ? `dowse ${VERSION}` : help());
    return 0;
  }
  if (args.compat && name !== "rg" && name !== "grep") throw badInput("--compat is only for rg and grep");
  if ((name === "rg" || name === "grep") && args.options.only) throw badInput(`--tools is not for ${name}`);
  if (name === undefined) {
    const signal = interruption();
    return serveJson(new Session(await setupOf(args, { signal })), standardInput(), signal);
  }
  if (!Object.hasOwn(SUBCOMMANDS, name)) {
    const names = Object.keys(SUBCOMMANDS);
    const suggestion = suggestionFor(name, names, OTHER_COMMANDS) ?? `the commands are ${names.join(", ")}`;
    throw badInput(`unknown command ${excerpt(name, 60)}; ${suggestion}`);
  }
  try {
    return await SUBCOMMANDS[name].run(args.compat ? ["--compat", ...rest] : rest, args);
  } catch (error) {
    if (error instanceof BrokenPipe) throw error;
    await warn(`dowse ${name}: ${errorAnswer(withFlagName(error, HOST_FLAGS)).text}`);
    return EXIT_CODES.error;
  }
}

/** Runs the executable and returns its exit code. */
export async function main(argv: string[]): Promise<number> {
  try {
    // Checked first, since a daemon may be started through a link named `rg` or `grep`.
    if (argv[0] === AS_DAEMON) return await (await import("./daemon.ts")).runAsDaemon(argv.slice(1));
    const name = startedName();
    return await dispatch(name === "rg" || name === "grep" ? ["--compat", name, ...argv] : argv);
  } catch (error) {
    if (error instanceof BrokenPipe) return 0;
    await printJson(errorAnswer(withFlagName(error, HOST_FLAGS))).catch(() => {});
    return EXIT_CODES.error;
  }
}
