// How soon dowse lets go of the processor.
import { bun, DENO } from "../programs.ts";
import { bigFile, linux } from "./corpus.ts";
import { ROUNDS, session, table, wholeProcess } from "./measure.ts";
import { NO_LITERAL, ON_BUN, ON_DENO, ON_NODE, QUERIES } from "./queries.ts";

const STOP_AFTER_MS = 150;

/** The longest that a stop took to be answered. */
async function slowestStop(cwd: string, command: string[], byDeadline: boolean): Promise<number> {
  const running = session(cwd, command);
  await running.ask({ tool: "glob", pattern: "/none" });
  let slowest = 0;
  for (let id = 0; id < ROUNDS; id++) {
    let stoppedAt = performance.now() + STOP_AFTER_MS;
    running.send({ id, tool: "grep", pattern: NO_LITERAL.pattern, timeout_ms: byDeadline ? STOP_AFTER_MS : 0 });
    if (!byDeadline) {
      await new Promise((resolve) => setTimeout(resolve, STOP_AFTER_MS));
      stoppedAt = performance.now();
      running.send({ cancel: id });
    }
    if (!(await running.next()).includes("stopped before the walk finished")) {
      throw new Error("the search was not stopped");
    }
    slowest = Math.max(slowest, performance.now() - stoppedAt);
  }
  running.end();
  return slowest;
}

export async function responsiveness(): Promise<void> {
  const row = table("The longest waits", ["Wait, in ms", "Bun", "Deno", "Node"]);
  for (const [place, cwd] of [["the Linux tree", linux()], ["one 2 GB file", bigFile(2000)]]) {
    for (const byDeadline of [false, true]) {
      const times: number[] = [];
      for (const command of [ON_BUN, ON_DENO, ON_NODE]) times.push(await slowestStop(cwd, command, byDeadline));
      row(`From a ${byDeadline ? "deadline" : "cancel"} to its answer, in ${place}`, ...times);
    }
  }
  const held: number[] = [];
  const requests = JSON.stringify(QUERIES.map(({ name: _, ...request }) => request));
  const hosts: [string[], string][] = [[bun(), "mod.ts"], [[...DENO, "run", "-A"], "mod.ts"], [["node"], "lib/mod.js"]];
  for (const [runtime, library] of hosts) {
    const { output } = await wholeProcess(".", [
      ...runtime,
      "scripts/bench/event_loop.js",
      library,
      linux(),
      requests,
    ])();
    held.push(Number(output));
  }
  row("The host's event loop, while the library searches the Linux tree", ...held);
}
