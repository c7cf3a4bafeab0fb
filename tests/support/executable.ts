// Runs the executable under test: the one that `DOWSE_COMMAND` names, or else cli.ts on this runtime.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import process from "node:process";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { moduleUrl } from "./project.ts";

const CLI = fileURLToPath(moduleUrl("cli.ts"));

/** By whole paths, since a test may empty PATH. */
const DRAINING_SHELL = ["/bin/sh", "-c", '"$@"; s=$?; /bin/cat >/dev/null; exit $s', "sh"];

export const COMMAND = process.env.DOWSE_COMMAND
  ? [path.resolve(process.env.DOWSE_COMMAND)]
  : [process.execPath, ...process.versions.deno ? ["run", "-A", "--quiet"] : [], CLI];

export function runProgram(command: string[], { input, env, ...options }: Record<string, unknown> = {}) {
  const stdio = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
  const settings = { encoding: "utf8", maxBuffer: 1 << 28, stdio, input, env: { ...process.env, ...env }, ...options };
  // Deno loses the outcome of a program that ends before its input is written, so the rest of that is read off.
  const drains = input !== undefined && process.versions.deno && process.platform !== "win32";
  const [program, ...args] = [...drains ? DRAINING_SHELL : [], ...command];
  const ran = spawnSync(program, args, settings);
  // Now and then Wine fails to start a process.
  return process.env.DOWSE_TEST_WINE && ran.error && !ran.pid ? spawnSync(program, args, settings) : ran;
}

export function run(args: string[], { unprivileged, ...options }: Record<string, unknown> = {}) {
  // Root may read and write anything, unless it gives up these rights.
  const drops = unprivileged && process.getuid?.() === 0;
  const wrapper = drops ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  return runProgram([...wrapper, ...COMMAND, ...args], options);
}

export function ask(cwd: string, requests: object[], args: string[] = [], options = {}) {
  const { status, stdout, stderr } = run(args, {
    cwd,
    input: requests.map((request) => JSON.stringify(request) + "\n").join(""),
    ...options,
  });
  return { status, stderr, answers: stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line)) };
}

/** A running process, with its stdin left open. */
export function converse(cwd: string, args: string[] = [], env = {}) {
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = once(child, "exit").then(([code]) => code);
  return {
    child,
    exited,
    send: (request: object) => void child.stdin.write(JSON.stringify(request) + "\n"),
    next: async () => JSON.parse((await lines.next()).value),
    end: () => (child.stdin.end(), exited),
  };
}
