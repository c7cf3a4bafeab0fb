// The command lines of commands.ndjson (see recorded.ts) and the flags of requests.ndjson hold, with those here, every
// spelling of every released flag. Stderr is for people, and is not held.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { test } from "node:test";
import { ask, COMMAND, run } from "../support/executable.ts";
import { commitAll, TOKEN, withGithub } from "../support/github.ts";
import { needs } from "../support/needs.ts";
import { slashed, withTree } from "../support/trees.ts";
import { assertKeeps, assertSameAnswer, heldText, inReleaseTree, isReplayable, recorded, rowsOf } from "./recorded.ts";

const AT_ONCE = 3;

/** Unlike `run`, it lets other processes, and a server in this one, go on meanwhile. */
async function start(args: string[], { cwd, input, env }) {
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => output[name] += text);
  child.stdin?.end(input);
  const [exit] = await once(child, "close");
  return { exit, ...output };
}

const eventsOf = (stdout: string) =>
  stdout.trimEnd().split("\n").map((line) =>
    JSON.parse(line, (key, value) => /^(elapsed|bytes_printed)/.test(key) ? typeof value : value)
  );

const typesOf = (stdout: string): string[] =>
  stdout.trimEnd().split("\n").flatMap((row) => {
    const [name, globs] = row.split(": ");
    return globs.split(", ").map((glob) => `${name}: ${glob}`);
  });

/** How much of stdout is promised, by a command's `holds`. */
const CHECKS = {
  bytes: assertKeeps,
  text: (now, then, about) => assertKeeps(heldText(now), heldText(then), about),
  events: (now, then, about) => assertKeeps(eventsOf(now), eventsOf(then), about),
  answer: (now, then, about) => assertSameAnswer(JSON.parse(now), JSON.parse(then), { about }),
  help: (now, _, about) => assert.match(now, /^\s+(-\w, )?--[a-z]/m, about),
  version: (now, _, about) => assert.match(now, /^dowse \d+\.\d+\.\d+\S*\n$/, about),
  types(now, then, about) {
    const known = new Set(typesOf(now));
    assertKeeps(typesOf(then).filter((type) => !known.has(type)), [], about);
  },
};

const SUBCOMMANDS = ["rg", "grep", "glob", "tree"];

for (const subcommand of [...SUBCOMMANDS, undefined]) {
  const name = subcommand ? `dowse ${subcommand}` : "dowse";
  test(`${name} takes its released flags, and prints and exits as released`, () =>
    inReleaseTree(async (cwd, placed) => {
      const commands = placed(recorded("commands.ndjson"))
        .filter(({ args }) => isReplayable(args) && args.find((arg) => SUBCOMMANDS.includes(arg)) === subcommand);
      assert.notEqual(commands.length, 0);
      const waiting = [...commands];
      await Promise.all(Array.from({ length: AT_ONCE }, async () => {
        for (let command; (command = waiting.shift());) {
          command.now = await start(command.args, { cwd, input: command.input });
        }
      }));
      for (const { args, holds = "bytes", exit, stdout, now } of commands) {
        const about = `dowse ${args.join(" ")}\n${now.stderr}`;
        assertKeeps(now.exit, exit, `the exit code of ${about}`);
        CHECKS[holds](now.stdout, stdout, about);
      }
    }));
}

test("dowse schema prints the released tools, each with its fields", () => {
  const fieldsOf = (tools) =>
    Object.fromEntries(tools.map(({ name, input_schema: { properties } }) => [
      name,
      Object.fromEntries(Object.keys(properties).map((field) => [field, true])),
    ]));
  const { status, stdout } = run(["schema", "--write"]);
  assert.equal(status, 0);
  assertKeeps(fieldsOf(JSON.parse(stdout)), fieldsOf(recorded("tools.ndjson")));
});

test("--spill keeps the rows that did not fit in files of that folder", () => {
  const rows = Array.from({ length: 3000 }, (_, at) => `hit ${at + 1}`);
  return withTree({ a: `${rows.join("\n")}\n` }, (root) => {
    const folder = path.join(root, "../spill");
    const { answers: [answer] } = ask(root, [{ tool: "grep", pattern: "hit", limit: 0 }], ["--spill", folder]);
    assert.ok(answer.notices.some(({ kind }) => kind === "spilled"));
    assert.deepEqual(answer.spill.map((file) => path.dirname(file)), [slashed(folder)]);
    const spilled = fs.readFileSync(answer.spill[0], "utf8").split("\n");
    assert.deepEqual(spilled.slice(0, rows.length), rows.map((row, at) => `a:${at + 1}:${row}`));
  });
});

test(
  "--rev and --github read a revision in place of the disk",
  needs("git"),
  () =>
    withTree({ a: "committed\n" }, (cwd) => {
      commitAll(cwd);
      fs.writeFileSync(`${cwd}/a`, "changed\n");
      return withGithub(cwd, {}, async ({ apiUrl }, calls) => {
        const env = { GITHUB_API_URL: apiUrl, GITHUB_TOKEN: TOKEN };
        for (const args of [["--rev", "HEAD"], ["--github", "o/r@HEAD"]]) {
          const { exit, stdout } = await start(args, { cwd, env, input: '{"tool": "grep", "pattern": "."}\n' });
          assert.deepEqual([exit, rowsOf(JSON.parse(stdout))], [0, "a:1:committed"]);
        }
        assert.equal(calls[0].authorization, `Bearer ${TOKEN}`);
      });
    }),
);
