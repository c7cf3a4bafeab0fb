// Runs test files on Deno, Bun and Node, and ends with their sum:
//   deno run -A scripts/test.ts [--on deno,bun,node] [FILE or FOLDER…]
// By default it runs all but tests/oracles, which needs other programs, and then the examples in doc comments.
// Each file gets a process of its own, since tests change the environment and patch built-ins.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { bun, DENO, run } from "./programs.ts";

const TIMEOUT_MS = 300_000;
const COMPILED = ".cache/node";
const DENO_TEST = [...DENO, "test", "-A"];

interface Runtime {
  /** Gets the runtime ready, and gives the command that tests a file. */
  prepare(): (file: string) => string[];
  /** Where its output gives each count. */
  counts: Record<"passed" | "failed" | "skipped", RegExp>;
}

const RUNTIMES: Record<string, Runtime> = {
  deno: {
    prepare: () => (file) => [...DENO_TEST, "--no-check", file],
    counts: { passed: /\| (\d+) passed/, failed: /\| (\d+) failed/, skipped: /\| (\d+) ignored/ },
  },
  bun: {
    prepare() {
      // Going through npx for each file would take longer than most files do.
      const [program, ...args] = bun();
      const binary = execFileSync(program, [...args, "--print", "process.execPath"], { encoding: "utf8" }).trim();
      return (file) => [binary, "test", `--timeout=${TIMEOUT_MS}`, `./${file}`];
    },
    counts: { passed: /^ *(\d+) pass$/m, failed: /^ *(\d+) fail$/m, skipped: /^ *(\d+) skip$/m },
  },
  node: {
    prepare() {
      fs.rmSync(COMPILED, { recursive: true, force: true });
      run(["node", "node_modules/typescript/bin/tsc", "-p", "scripts/tsconfig.tests.json"]);
      const flags = ["--test", "--test-reporter=spec", `--test-timeout=${TIMEOUT_MS}`];
      return (file) => ["node", ...flags, `${COMPILED}/${file.replace(/\.ts$/, ".js")}`];
    },
    counts: { passed: /^ℹ pass (\d+)/m, failed: /^ℹ fail (\d+)/m, skipped: /^ℹ skipped (\d+)/m },
  },
};

interface Job {
  runtime: string;
  name: string;
  command: string[];
}

interface Tally {
  passed: number;
  failed: number;
  skipped: number;
  seconds: number;
}

function testsIn(place: string): string[] {
  if (!fs.statSync(place).isDirectory()) return [path.relative(".", place)];
  const names = fs.readdirSync(place, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".test.ts")).sort().flatMap((name) => testsIn(path.join(place, name)));
}

function describe({ passed, failed, skipped, seconds }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""} in ${seconds.toFixed(1)} s`;
}

/** Prints one line, and all of the job's output only if it fails. */
async function runJob({ runtime, name, command: [program, ...args] }: Job): Promise<Tally> {
  const started = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, NO_COLOR: "1" } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => output += text);
  const code = await new Promise((resolve) => child.on("close", resolve));
  const [passed, failures, skipped] = (["passed", "failed", "skipped"] as const)
    .map((count) => Number(RUNTIMES[runtime].counts[count].exec(output)?.[1] ?? 0));
  // A file that crashed, or ran nothing, may report no failure.
  const failed = Math.max(failures, code === 0 && passed + skipped > 0 ? 0 : 1);
  const tally = { passed, failed, skipped, seconds: (performance.now() - started) / 1000 };
  if (failed > 0) console.log(output);
  console.log(`${failed > 0 ? "FAIL" : "ok  "} ${runtime.padEnd(4)} ${name}: ${describe(tally)}`);
  return tally;
}

function sum(tallies: Tally[]): Tally {
  const total = (field: keyof Tally): number => tallies.reduce((all, tally) => all + tally[field], 0);
  return { passed: total("passed"), failed: total("failed"), skipped: total("skipped"), seconds: total("seconds") };
}

const { values, positionals: named } = parseArgs({ options: { on: { type: "string" } }, allowPositionals: true });
const runtimes = values.on?.split(",") ?? Object.keys(RUNTIMES);
const files = named.length > 0
  ? named.flatMap(testsIn)
  : testsIn("tests").filter((file) => !file.startsWith(path.join("tests", "oracles")));

const jobs = runtimes.flatMap((runtime): Job[] => {
  if (!Object.hasOwn(RUNTIMES, runtime)) throw new Error(`--on takes deno, bun and node, but got ${runtime}`);
  const commandOf = RUNTIMES[runtime].prepare();
  return files.map((name) => ({ runtime, name, command: commandOf(name) }));
});
if (named.length === 0 && runtimes.includes("deno")) {
  jobs.push({ runtime: "deno", name: "doc comments", command: [...DENO_TEST, "--doc", "mod.ts", "src/"] });
}

const results: (Job & Tally)[] = [];
await Promise.all(Array.from({ length: os.availableParallelism() }, async () => {
  for (let job; (job = jobs.shift());) results.push({ ...job, ...await runJob(job) });
}));

for (const runtime of runtimes) {
  const own = results.filter((result) => result.runtime === runtime);
  console.log(`${runtime}: ${describe(sum(own))}`);
  for (const { name, failed } of own) if (failed > 0) console.log(`  FAIL ${name}`);
}
const { passed, failed } = sum(results);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
