// How time and memory grow, and how soon dowse lets go of the processor.
import path from "node:path";
import { bun, DENO } from "../programs.ts";
import { bigFile, linux, repeatedTree } from "./corpus.ts";
import { race, ratio, ROUNDS, session, table, wholeProcess } from "./measure.ts";
import { byDowse, NO_LITERAL, ON_BUN, ON_DENO } from "./queries.ts";

function assertFinished(outputs: string[]): void {
  if (!outputs.every((output) => JSON.parse(output).totals_exact)) throw new Error("a search did not reach the end");
}

export async function growth(): Promise<void> {
  const row = table("Ten times the input, with a capped answer", [
    "What grows",
    "ms",
    "ms at ten times",
    "Ratio",
    "MB",
    "MB at ten times",
  ]);
  const request = { tool: "grep", pattern: "\\w+_thaw\\(", context: 2, timeout_ms: 0 };
  const pairs: [string, string, string][] = [
    ["Files, from 20,000", repeatedTree(10), repeatedTree(100)],
    ["File size, from 200 MB", bigFile(200), bigFile(2000)],
    ["Line length, from 1 MB, in 50 lines", bigFile(50, 1e6), bigFile(500, 1e7)],
  ];
  for (const [name, ...trees] of pairs) {
    const [small, large] = await race(trees.map((tree) => byDowse(tree, ON_BUN, request)), assertFinished);
    row(name, small.ms, large.ms, ratio(large, small), small.megabytes, large.megabytes);
  }
}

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
  const row = table("The longest waits", ["Wait, in ms", "Bun", "Deno"]);
  for (const [place, cwd] of [["the Linux tree", linux()], ["one 2 GB file", bigFile(2000)]]) {
    for (const byDeadline of [false, true]) {
      const times = [await slowestStop(cwd, ON_BUN, byDeadline), await slowestStop(cwd, ON_DENO, byDeadline)];
      row(`From a ${byDeadline ? "deadline" : "cancel"} to its answer, in ${place}`, ...times);
    }
  }
  const held: number[] = [];
  for (const runtime of [bun(), [...DENO, "run", "-A"]]) {
    held.push(
      Number((await wholeProcess(".", [...runtime, path.resolve("scripts/bench/event_loop.ts"), linux()])()).output),
    );
  }
  row("The host's event loop, while the library searches the Linux tree", ...held);
}
