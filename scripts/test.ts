// Runs test files on Deno, Bun and Node, and ends with their sum:
//   deno task test [--on deno,bun,node,wine] [FILE or FOLDER…]
// By default it runs all but tests/oracles, which needs other programs, and then the examples in doc comments.
// Without `--on`, every file runs on Bun, and those of RUNTIME_SPECIFIC on Deno and Node as well.
// `wine` is Node for Windows, on Linux; it runs only when it is named.
// Each file gets a process of its own, since tests change the environment and patch built-ins.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { bun, DENO, run } from "./programs.ts";
import { startWine } from "./wine.ts";

const TIMEOUT_MS = 300_000;
const FILE_TIMEOUT_MS = 2 * TIMEOUT_MS;
const COMPILED = ".cache/node";
const BUNDLED = ".cache/wine";
/** The share of their runs that property tests get under Wine, where each call to the disk takes a millisecond. */
const WINE_SCALE = "0.1";
const DENO_TEST = [...DENO, "test", "-A"];

/** Bun starts a test file, or `cli.ts`, in half of Deno's time, and it is the runtime of the released executable. */
const MAIN_RUNTIME = "bun";

/** The files and folders whose subject can differ by runtime, under the reason why. */
const RUNTIME_SPECIFIC: Record<string, string[]> = {
  "each reads the disk through other calls": [
    "tests/fs",
    "tests/platform",
    "tests/redact/spellings.test.ts",
    "tests/search/coverage.test.ts",
    "tests/walk/boundary.test.ts",
    "tests/walk/links.test.ts",
    "tests/walk/walker.test.ts",
  ],
  "each writes, locks and keeps a file's rights through other calls": [
    "tests/state",
    "tests/write",
  ],
  "each has its own workers, timers and event loop": [
    "tests/api/stopping.test.ts",
    "tests/api/streams.test.ts",
    "tests/search/parallel",
    "tests/tools/syntax_patterns.test.ts",
  ],
  "each has its own stdio, pipes and signals": ["tests/e2e/protocol.test.ts"],
  "Node cannot read inotify, and so keeps its index fresh in another way": ["tests/index/index.test.ts"],
  "each has its own child processes, fetch and zlib": ["tests/sources"],
  "V8 and Bun's engine differ in WebAssembly, Unicode tables and decoders": [
    "tests/pattern/prefilters.test.ts",
    "tests/pattern/syntax.test.ts",
    "tests/rank/term_counter.test.ts",
    "tests/scan/encodings.test.ts",
    "tests/scan/labelled_encodings.test.ts",
    "tests/syntax/languages.test.ts",
  ],
  "only Deno has permissions and checks types": [
    "tests/api/permissions.test.ts",
    "tests/graph/compiler.test.ts",
    "tests/release/library.test.ts",
    "tests/tools/edit/compiler.test.ts",
    "tests/tools/rename/compiler.test.ts",
  ],
};

interface Runtime {
  /** Gets the runtime ready, and gives the command that tests a file. */
  prepare(): (file: string) => string[];
  /** Where its output gives each count. */
  counts: Record<"passed" | "failed" | "skipped", RegExp>;
}

const NODE_COUNTS = { passed: /^ℹ pass (\d+)/m, failed: /^ℹ fail (\d+)/m, skipped: /^ℹ skipped (\d+)/m };

function compile(): void {
  fs.rmSync(COMPILED, { recursive: true, force: true });
  run(["node", "node_modules/typescript/bin/tsc", "-p", "scripts/tsconfig.tests.json"]);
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
      compile();
      const flags = ["--test", "--test-reporter=spec", `--test-timeout=${TIMEOUT_MS}`];
      return (file) => ["node", ...flags, `${COMPILED}/${file.replace(/\.ts$/, ".js")}`];
    },
    counts: NODE_COUNTS,
  },
  wine: {
    prepare() {
      compile();
      fs.rmSync(BUNDLED, { recursive: true, force: true });
      run(["node", "node_modules/rollup/dist/bin/rollup", "--silent", "-c", "scripts/rollup.tests.config.js"]);
      const node = ["env", `DOWSE_TEST_SCALE=${process.env.DOWSE_TEST_SCALE || WINE_SCALE}`, ...startWine()];
      // `--test` would start a second process for each file.
      // A test that fails may leave a child behind, which would hold the file until its time is up.
      const flags = ["--test-reporter=spec", "--test-force-exit"];
      return (file) => [...node, ...flags, `${BUNDLED}/${file.replace(/\.ts$/, ".js")}`];
    },
    counts: NODE_COUNTS,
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
  if (!fs.statSync(place).isDirectory()) return [path.relative(".", place).replaceAll(path.sep, "/")];
  const names = fs.readdirSync(place, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".test.ts")).sort().flatMap((name) => testsIn(path.join(place, name)));
}

function describe({ passed, failed, skipped, seconds }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""} in ${seconds.toFixed(1)} s`;
}

const logs = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-logs-"));
process.on("exit", () => fs.rmSync(logs, { recursive: true, force: true }));
// Without a listener, a signal would end the process with no clearing up.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Its output goes through a file, since Node under Wine cannot write to a pipe of Linux. */
async function outcomeOf([program, ...args]: string[]): Promise<{ code: unknown; output: string }> {
  const log = path.join(logs, crypto.randomUUID());
  const descriptor = fs.openSync(log, "a");
  const env = { ...process.env, NO_COLOR: "1" };
  const child = spawn(program, args, { stdio: ["ignore", descriptor, descriptor], env });
  const timer = setTimeout(() => child.kill("SIGKILL"), FILE_TIMEOUT_MS);
  const code = await new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  clearTimeout(timer);
  fs.closeSync(descriptor);
  return { code, output: fs.readFileSync(log, "utf8") + (code === 0 ? "" : `${program} ended with ${code}`) };
}

/** By reason, as far as the runtimes print that. */
const skips = new Map<string, number>();

/** Prints one line, and all of the job's output only if it fails. */
async function runJob({ runtime, name, command }: Job): Promise<Tally> {
  const started = performance.now();
  const { code, output } = await outcomeOf(command);
  for (const [, reason] of output.matchAll(/^\s*﹣ .* # (.*)/gm)) {
    const line = `${runtime} skipped, as each ${reason}`;
    skips.set(line, (skips.get(line) ?? 0) + 1);
  }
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
const runtimes = values.on?.split(",") ?? [MAIN_RUNTIME, "deno", "node"];
const files = named.length > 0
  ? named.flatMap(testsIn)
  : testsIn("tests").filter((file) => !file.startsWith("tests/oracles/"));

function filesOn(runtime: string): string[] {
  if (values.on !== undefined || runtime === MAIN_RUNTIME) return files;
  // A listed file that no longer exists makes this throw.
  const specific = Object.values(RUNTIME_SPECIFIC).flat().flatMap(testsIn);
  return files.filter((file) => specific.includes(file));
}

const jobs = runtimes.flatMap((runtime): Job[] => {
  if (!Object.hasOwn(RUNTIMES, runtime)) throw new Error(`--on takes deno, bun, node and wine, but got ${runtime}`);
  const commandOf = RUNTIMES[runtime].prepare();
  return filesOn(runtime).map((name) => ({ runtime, name, command: commandOf(name) }));
});
if (named.length === 0 && runtimes.includes("deno")) {
  jobs.push({ runtime: "deno", name: "doc comments", command: [...DENO_TEST, "--doc", "mod.ts", "src/"] });
}

const results: (Job & Tally)[] = [];
await Promise.all(Array.from({ length: os.availableParallelism() }, async () => {
  for (let job; (job = jobs.shift());) results.push({ ...job, ...await runJob(job) });
}));

for (const [line, count] of [...skips].sort()) console.log(`${line}: ${count}`);
for (const runtime of runtimes) {
  const own = results.filter((result) => result.runtime === runtime);
  console.log(`${runtime}: ${describe(sum(own))}`);
  for (const { name, failed } of own) if (failed > 0) console.log(`  FAIL ${name}`);
}
const { passed, failed } = sum(results);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
