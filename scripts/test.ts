// Runs test files on Deno and on Bun, and ends with their sum: deno run -A scripts/test.ts [FILE…]
// By default it runs those that need nothing but the two runtimes.
import { spawn } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { bun, DENO } from "./programs.ts";

const named = process.argv.slice(2);
const inFolder = (folder: string): string[] =>
  fs.readdirSync(folder).filter((name) => name.endsWith(".test.ts")).map((name) => `${folder}/${name}`);
const files = (named.length > 0 ? named : ["tests", "tests/e2e", "tests/release"].flatMap(inFolder)).map((file) =>
  `./${file}`
);

const DENO_SUMMARY = /\| (\d+) passed.*?\| (\d+) failed/;
const runs: [string[], RegExp][] = [
  [[...DENO, "test", "-A", "--no-check", ...files], DENO_SUMMARY],
  [[...bun(), "test", "--timeout=300000", ...files], /(\d+) pass\n(?:.*skip\n)? *(\d+) fail/],
];
if (named.length === 0) runs.push([[...DENO, "test", "-A", "--doc", "mod.ts", "src/"], DENO_SUMMARY]);

let passed = 0;
let failed = 0;
for (const [[program, ...args], summary] of runs) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, NO_COLOR: "1" } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
      process.stdout.write(chunk);
    });
  }
  const code = await new Promise((resolve) => child.on("close", resolve));
  const [, passes = 0, failures = 0] = summary.exec(output) ?? [];
  passed += Number(passes);
  failed += Math.max(Number(failures), code === 0 && Number(passes) > 0 ? 0 : 1);
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
