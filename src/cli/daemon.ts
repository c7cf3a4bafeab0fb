// `dowse daemon status` and `dowse daemon stop`, and the daemon's own process.
import { setUp } from "../api/options.ts";
import { OTHER_OPTIONS } from "../api/other_names.ts";
import { parseFlags } from "../command/flags.ts";
import { HOST_FLAGS, type HostArgs } from "../command/host_flags.ts";
import { interruption } from "../command/interruption.ts";
import { print, warn } from "../command/output.ts";
import { DaemonClient } from "../daemon/client.ts";
import type { Outcome } from "../daemon/protocol.ts";
import { badInput, DowseError } from "../util/errors.ts";
import { excerpt } from "../util/strings.ts";

const HELP = `dowse daemon [--root DIR] status|stop

status  Prints ready or building, or exits 1 if no daemon serves the root.
stop    Ends the daemon that serves the root.

A search with --daemon, or with DOWSE_DAEMON=1, starts one.`;

const NONE = "there is none for this root";

export async function runDaemonCommand(args: string[], hostArgs: HostArgs): Promise<number> {
  const verb = parseFlags(args, { table: HOST_FLAGS, state: hostArgs, others: OTHER_OPTIONS }).join(" ");
  if (hostArgs.asks) {
    await print(HELP);
    return 0;
  }
  if (verb !== "status" && verb !== "stop") {
    throw badInput(`status or stop is needed${verb && `, but got ${excerpt(verb, 60)}`}; --daemon starts one`);
  }
  const client = new DaemonClient(setUp(hostArgs.options));
  let why = NONE;
  try {
    if (verb === "stop" && await client.stop()) return 0;
    const outcome = verb === "status" ? (await client.find({})).outcome : "gone";
    if (typeof outcome === "object" && outcome.status) {
      await print(outcome.status.state);
      return 0;
    }
    why = whyNoDaemon(outcome);
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
    why = error.message;
  }
  await warn(`dowse daemon: ${why}`);
  return verb === "stop" ? 0 : 1;
}

function whyNoDaemon(outcome: Outcome): string {
  if (typeof outcome === "string") return outcome === "gone" ? NONE : "it does not reply; dowse daemon stop removes it";
  return `process ${outcome.pid} keeps this root for another build, other rights or another --freshness; ` +
    "dowse daemon stop ends it";
}

export async function runAsDaemon(args: string[]): Promise<number> {
  const hostArgs: HostArgs = { options: {} };
  parseFlags(args, { table: HOST_FLAGS, state: hostArgs });
  const { serveDaemon } = await import("../daemon/server.ts");
  await serveDaemon(setUp({ ...hostArgs.options, signal: interruption() }));
  return 0;
}
