// Times whole processes and requests to a running one, and prints tables.
import { spawn, spawnSync, type StdioOptions } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import readline from "node:readline";
import { HOME } from "./corpus.ts";

export const ROUNDS: number = Number(process.env.DOWSE_BENCH_ROUNDS ?? 7);

/** The exit code of `timeout` when its time is up. */
const TIMED_OUT = 124;

export interface Sample {
  ms: number;
  megabytes: number;
  /** Only of a whole process. */
  userMs?: number;
  systemMs?: number;
  output: string;
}

export type Contender = () => Sample | Promise<Sample>;

/** Output goes to a file: some greps stop at the first match when it goes to /dev/null. */
export function wholeProcess(cwd: string, command: string[], input?: string): Contender {
  return () => {
    const [outputFile, usageFile] = ["output", "usage"].map((name) => path.join(HOME, name));
    const output = fs.openSync(outputFile, "w");
    const stdio: StdioOptions = [input ? "pipe" : "ignore", output, "pipe"];
    const timed = ["-qf", "%M %U %S", "-o", usageFile, ...command];
    const began = performance.now();
    const { status, stderr, error } = spawnSync("/usr/bin/time", timed, { cwd, stdio, input });
    const ms = performance.now() - began;
    fs.closeSync(output);
    if (status === TIMED_OUT) return { ms: Infinity, megabytes: 0, output: "" };
    if (status !== 0 && status !== 1) throw new Error(`${command.join(" ")} failed: ${error?.message ?? stderr}`);
    const [kilobytes, user, system] = fs.readFileSync(usageFile, "utf8").split(" ").map(Number);
    return {
      ms,
      megabytes: kilobytes * 1024 / 1e6,
      userMs: user * 1000,
      systemMs: system * 1000,
      output: fs.readFileSync(outputFile, "utf8"),
    };
  };
}

export interface Session {
  send(request: object): void;
  next(): Promise<string>;
  ask(request: object): Promise<Sample>;
  end(): void;
}

export function session(cwd: string, [program, ...args]: string[]): Session {
  const child = spawn(program, args, { cwd, stdio: ["pipe", "pipe", "inherit"] });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (request: object): void => void child.stdin.write(`${JSON.stringify(request)}\n`);
  const next = async (): Promise<string> => (await lines.next()).value;
  const ask = async (request: object): Promise<Sample> => {
    const began = performance.now();
    send(request);
    const output = await next();
    const ms = performance.now() - began;
    const [, peak] = /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, "utf8"))!;
    return { ms, megabytes: Number(peak) * 1024 / 1e6, output };
  };
  return { send, next, ask, end: () => child.stdin.end() };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Runs each once to warm the cache and `check` the outputs, then all in turn. Gives median times and peak memory. */
export async function race(
  contenders: Contender[],
  check: (outputs: string[]) => void,
  rounds = ROUNDS,
): Promise<Sample[]> {
  const first: Sample[] = [];
  for (const contender of contenders) first.push(await contender());
  check(first.map(({ output }) => output));
  const samples: Sample[][] = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, contender] of contenders.entries()) samples[at].push({ ...await contender(), output: "" });
  }
  return samples.map((all, at) => ({
    ms: median(all.map(({ ms }) => ms)),
    megabytes: Math.max(...all.map(({ megabytes }) => megabytes)),
    userMs: median(all.map(({ userMs = 0 }) => userMs)),
    systemMs: median(all.map(({ systemMs = 0 }) => systemMs)),
    output: first[at].output,
  }));
}

/** Prints a Markdown table's heading, and gives the way to print its rows as they come. */
export function table(title: string, columns: string[]): (...cells: (string | number)[]) => void {
  const row = (...cells: (string | number)[]): void =>
    console.log(
      `| ${
        cells.map((cell) => typeof cell === "number" ? Math.round(cell) : cell.replaceAll("|", "\\|")).join(" | ")
      } |`,
    );
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map((_, at) => at === 0 ? "---" : "--:"));
  return row;
}

export function ratio(sample: Sample, base: Sample): string {
  return (sample.ms / base.ms).toFixed(2);
}
