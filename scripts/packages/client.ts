// What each way of installing must be able to do: a search with symbols, of which a worker thread does a part.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import readline from "node:readline";
import { folderWith, output } from "./scratch.ts";

const HAY = Array.from({ length: 1500 }, (_, at) => [`d${at % 30}/${at}.txt`, "hay\n"]);
export const TREE: string = folderWith("tree", { ...Object.fromEntries(HAY), "z.py": "def found():\n  needle\n" });
const REQUEST = { pattern: "needle", symbols: true };
const WANTED = "z.py:2:[found]   needle";
const MAX_WAIT_MS = 30_000;

export interface Outcome {
  /** A worker has finished a task. Without one the answer is the same. */
  helped: boolean;
  text: string;
  missing?: { threads?: string; grammars?: string };
}

/** A program that prints an `Outcome`. It has no `await` at its top, which CommonJS lacks. */
export function clientOf(library: string): string {
  return `import { openWorkspace } from "${library}";
import { Worker as NodeWorker } from "node:worker_threads";
let helped = false;
const heard = new WeakSet();
for (const { prototype } of [NodeWorker, globalThis.Worker].filter(Boolean)) {
  const { postMessage } = prototype;
  prototype.postMessage = function (message) {
    const hear = (reply) => helped ||= (reply.data ?? reply).type === "done";
    if (!heard.has(this)) this.on ? this.on("message", hear) : this.addEventListener("message", hear);
    heard.add(this);
    postMessage.call(this, message);
  };
}
async function main() {
  const workspace = openWorkspace({ root: ${JSON.stringify(TREE)}, threads: 2 });
  const search = () => workspace.grep(${JSON.stringify(REQUEST)});
  let answer = await search();
  const { missing } = await workspace.call("status", {});
  for (const end = Date.now() + ${MAX_WAIT_MS}; !helped && !missing && Date.now() < end;) answer = await search();
  console.log(JSON.stringify({ helped, text: answer.text, missing }));
}
main();
`;
}

export async function checkClient(cwd: string, command: string[], env?: Record<string, string>): Promise<void> {
  assert.deepEqual(JSON.parse(await output(cwd, command, { env })), { helped: true, text: WANTED });
}

export async function checkCommand(cwd: string, command: string[], env?: Record<string, string>): Promise<void> {
  const own = [...command, "--root", TREE, "--threads=2"];
  assert.equal(await output(cwd, [...own, "grep", "-n", "needle", "."], { env }), `./${WANTED}`);
  const { threads, missing } = JSON.parse(await output(cwd, own, { env, input: '{"tool": "status"}' }));
  assert.deepEqual([threads, missing], [2, undefined]);
  const client = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "check", version: "1" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: client })}\n`;
  assert.match(await output(cwd, [...own, "mcp"], { env, input }), /"serverInfo":\{"name":"dowse"/);
}

/** Nothing can listen in on an executable's threads, but Linux counts the reads of each. */
export async function checkWorkerReads([program, ...args]: string[]): Promise<void> {
  const child = spawn(program, [...args, "--root", TREE, "--threads=2"], { stdio: ["pipe", "pipe", "inherit"] });
  const answers = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const tasks = `/proc/${child.pid}/task`;
  const readers = (): string[] =>
    fs.readdirSync(tasks).filter((task) =>
      Number(/^syscr: (\d+)/m.exec(fs.readFileSync(`${tasks}/${task}/io`, "utf8"))?.[1]) > HAY.length
    );
  try {
    for (const end = Date.now() + MAX_WAIT_MS; readers().length < 2;) {
      assert.ok(Date.now() < end, "no second thread read any files");
      child.stdin.write(`${JSON.stringify({ tool: "grep", ...REQUEST })}\n`);
      assert.equal(JSON.parse((await answers.next()).value).text, WANTED);
    }
  } finally {
    child.kill();
  }
}
