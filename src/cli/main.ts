// Reads the host's flags and picks the way in. Each subcommand loads its own code, so that none pays for another.
import process from "node:process";
import tty from "node:tty";
import { errorAnswer } from "../answer/notices.ts";
import { badInput } from "../errors.ts";
import { Host } from "../host.ts";
import { type Options, setUp } from "../options.ts";
import { standardInput } from "../runtime/stdin.ts";
import { excerpt, nearest } from "../strings.ts";
import { VERSION } from "../version.ts";
import { helpOf, parseFlags } from "./flags.ts";
import { HOST_FLAGS, type HostArgs } from "./host_flags.ts";
import { EXIT_CODES, serveJson } from "./json.ts";
import { print, printJson, ReaderGone } from "./output.ts";

interface Subcommand {
  usage: string;
  help: string;
  run(args: string[], options: Options): Promise<number>;
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  schema: {
    usage: "schema",
    help: "Print the tool definitions as a JSON array.",
    async run() {
      await print(JSON.stringify((await import("../tools/definitions.ts")).tools, null, 2));
      return 0;
    },
  },
};

function help(): string {
  const commands = Object.values(SUBCOMMANDS).map(({ usage, help }) => `  dowse [FLAGS] ${usage.padEnd(22)} ${help}`);
  return `dowse ${VERSION}: the search tool that coding agents call.

  dowse [FLAGS] ${"".padEnd(22)} Answer JSON requests on stdin, one JSON line each on stdout.
${commands.join("\n")}

For example:
  echo '{"tool": "grep", "pattern": "TODO", "glob": "*.ts"}' | dowse

Flags:
${helpOf(HOST_FLAGS)}

Exit code, from the last answer: 0 ok, 1 no match, 2 error, 3 incomplete.`;
}

/** Fires at the first SIGINT or SIGTERM. A second one ends the process in the usual way. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
  return controller.signal;
}

async function dispatch(argv: string[]): Promise<number> {
  const args: HostArgs = { options: {} };
  const [name, ...rest] = parseFlags(argv, { table: HOST_FLAGS, state: args, stopsAtWord: true });
  if (args.asks || (name === undefined && tty.isatty(0))) {
    await print(args.asks === "version" ? `dowse ${VERSION}` : help());
    return 0;
  }
  if (name === undefined) {
    const signal = interruption();
    return serveJson(new Host(setUp({ ...args.options, signal })), standardInput(), signal);
  }
  if (Object.hasOwn(SUBCOMMANDS, name)) return SUBCOMMANDS[name].run(rest, args.options);
  throw badInput(`unknown command ${excerpt(name, 60)}; the nearest is ${nearest(name, Object.keys(SUBCOMMANDS))}`);
}

/** Runs the executable, and gives its exit code. */
export async function main(argv: string[]): Promise<number> {
  try {
    return await dispatch(argv);
  } catch (error) {
    if (error instanceof ReaderGone) return 0;
    await printJson(errorAnswer(error)).catch(() => {});
    return EXIT_CODES.error;
  }
}
