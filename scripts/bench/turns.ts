// Logs and adds up what a model pays to answer the questions of questions.json. docs/performance.md has the method.
//
//   turns.ts shell|dowse LOG FOLDER QUESTION   runs one turn, read from stdin, and prints what the model gets back
//   turns.ts report LOG…                       needs gpt-tokenizer, installed in the folder that DOWSE_SDKS names
//
// A turn of the shell is a script. A turn of dowse is requests, one a line, as a model's parallel calls are.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { table } from "./measure.ts";

/** Where agents commonly cut a shell's output. */
const MAX_SHELL_CHARS = 30_000;

interface Turn {
  question: string;
  input: string;
  output: string;
}

function byShell(cwd: string, input: string): string {
  const { stdout } = spawnSync("bash", ["-c", `exec 2>&1 </dev/null\n${input}`], { cwd, encoding: "utf8" });
  return stdout.length > MAX_SHELL_CHARS ? `${stdout.slice(0, MAX_SHELL_CHARS)}\n[cut]` : stdout;
}

function byDowse(cwd: string, input: string): string {
  const { stdout } = spawnSync(process.env.DOWSE_COMMAND ?? "dowse", ["--lean"], { cwd, input, encoding: "utf8" });
  return stdout.trim().split("\n").map((line) => JSON.parse(line).text).join("\n\n");
}

function report(logs: string[]): void {
  const { encode } = createRequire(`${process.env.DOWSE_SDKS}/`)("gpt-tokenizer/encoding/o200k_base");
  const row = table("What a model pays", ["Log", "Questions", "Turns", "Tokens written", "Tokens read"]);
  for (const log of logs) {
    const turns: Turn[] = fs.readFileSync(log, "utf8").trim().split("\n").map((line) => JSON.parse(line));
    const tokens = (side: "input" | "output"): number =>
      turns.reduce((sum, turn) => sum + encode(turn[side]).length, 0);
    row(log, new Set(turns.map(({ question }) => question)).size, turns.length, tokens("input"), tokens("output"));
  }
}

const [way, ...args] = process.argv.slice(2);
if (way === "report") report(args);
else if ((way === "shell" || way === "dowse") && args.length === 3) {
  const [log, folder, question] = args;
  const input = fs.readFileSync(0, "utf8");
  const output = (way === "shell" ? byShell : byDowse)(folder, input);
  fs.appendFileSync(log, `${JSON.stringify({ question, input, output })}\n`);
  console.log(output);
} else throw new Error("usage: turns.ts shell|dowse LOG FOLDER QUESTION, or turns.ts report LOG…");
