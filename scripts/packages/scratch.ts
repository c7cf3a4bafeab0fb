// A folder outside the checkout, and the programs that are run in it.
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { promisify } from "node:util";

export const SCRATCH: string = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dowse-packages-")));

/** They are too large to be dependencies. */
const TOOLS = ["esbuild@0.28.2", "vite@8.4.6", "webpack@5.114.4", "webpack-cli@8.0.0", "workerd@1.20261211.1"];
const MAX_RUN_MS = 300_000;

export async function output(
  cwd: string,
  [program, ...args]: string[],
  { env = {}, input = "" }: { env?: Record<string, string>; input?: string } = {},
): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 26, timeout: MAX_RUN_MS };
  const running = promisify(execFile)(program, args, options);
  running.child.stdin?.end(input);
  return (await running).stdout.trim();
}

export function folderWith(name: string, files: Record<string, string> = {}): string {
  fs.mkdirSync(path.join(SCRATCH, name), { recursive: true });
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(SCRATCH, name, file)), { recursive: true });
    fs.writeFileSync(path.join(SCRATCH, name, file), text);
  }
  return path.join(SCRATCH, name);
}

export function npmInstall(cwd: string, ...packages: string[]): Promise<string> {
  return output(cwd, ["npm", "install", "--no-audit", "--no-fund", "--prefix", cwd, ...packages]);
}

/** Makes its value when it is first asked for. */
export function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => made ??= make();
}

const installTools = once(() => npmInstall(folderWith("tools"), ...TOOLS));

export async function tool(name: string): Promise<string> {
  await installTools();
  return path.join(SCRATCH, "tools/node_modules/.bin", name);
}

/** On loopback, for as long as the process runs. Gives its address. */
export async function serve(answer: http.RequestListener): Promise<string> {
  const server = http.createServer(answer).unref();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
