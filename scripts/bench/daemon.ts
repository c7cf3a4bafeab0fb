// Whole processes that ask a daemon.
import { spawnSync } from "node:child_process";
import { linux } from "./corpus.ts";
import { geometricMean, race, table, wholeProcess } from "./measure.ts";
import { assertSameLines, byDowse, byRg, flagsOf, ON_BUN, requestOf, SELECTIVE, UNCAPPED } from "./queries.ts";

const MAX_BUILD_MS = 120_000;

export async function daemon(): Promise<void> {
  const cwd = linux();
  const dowse = (...args: string[]): string => spawnSync(ON_BUN[0], args, { cwd, encoding: "utf8" }).stdout;
  const client = [...ON_BUN, "--daemon"];
  dowse("daemon", "stop");
  try {
    dowse("--daemon", "glob", "Kbuild");
    for (const end = Date.now() + MAX_BUILD_MS; dowse("daemon", "status") !== "ready\n";) {
      if (Date.now() > end) throw new Error("no daemon became ready: see dowse daemon status");
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    const columns = ["JSON", "`dowse rg --no-symbol`", "`dowse rg`, 200 lines at most"];
    const row = table("A whole process with the daemon, on the Linux tree: times faster than rg", [
      "Query",
      "rg, ms",
      ...columns,
    ]);
    const gains: number[][] = [];
    for (const query of SELECTIVE) {
      const front = [...client, "rg", ...flagsOf(query)];
      const [rg, ...own] = await race([
        byRg(cwd, query),
        byDowse(cwd, [...client, ...UNCAPPED], requestOf(query)),
        wholeProcess(cwd, [...front, "--no-symbol", "--head-limit", "0"]),
        wholeProcess(cwd, front),
      ], (outputs) => assertSameLines(outputs.slice(0, -1)));
      gains.push(own.map(({ ms }) => rg.ms / ms));
      row(query.name, rg.ms, ...own.map(({ ms }) => (rg.ms / ms).toFixed(1)));
    }
    const means = columns.map((_, at) => `**${geometricMean(gains.map((gain) => gain[at])).toFixed(1)}**`);
    row("**geometric mean**", "", ...means);
  } finally {
    dowse("daemon", "stop");
  }
}
