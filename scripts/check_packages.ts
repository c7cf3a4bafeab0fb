// Installs dowse in each way outside the checkout, and runs a search with threads and symbols through each.
// It needs Node, npm, git and dist/dowse.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { bun, DENO } from "./programs.ts";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-packages-"));
const tree = path.join(home, "tree");
const REQUEST = { pattern: "needle", symbols: true };
const WANTED = "z.py:2:[found]   needle";
/** Searches until a worker thread has done some of the work, since without one the answer is the same. */
const CLIENT = (library: string): string => `
import { openWorkspace } from "${library}";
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
const workspace = openWorkspace({ root: ${JSON.stringify(tree)}, threads: 2 });
let answer;
for (const end = Date.now() + 30000; !helped && Date.now() < end;) answer = await workspace.grep(${
  JSON.stringify(REQUEST)
});
console.log(helped ? answer.text : "no worker started");
`;

async function output(cwd: string, [program, ...args]: string[]): Promise<string> {
  const running = promisify(execFile)(program, args, { cwd, maxBuffer: 1 << 26 });
  running.child.stdin!.end();
  return (await running).stdout.trim();
}

function folderWith(name: string, files: Record<string, string>): string {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(home, name, file)), { recursive: true });
    fs.writeFileSync(path.join(home, name, file), text);
  }
  return path.join(home, name);
}

async function checkCommand(cwd: string, command: string[]): Promise<void> {
  assert.equal(
    await output(cwd, [...command, "--root", tree, "--threads=2", "grep", "-n", "needle", "."]),
    `./${WANTED}`,
  );
  await output(cwd, [...command, "mcp"]);
}

async function checkInstall(name: string, source: string): Promise<void> {
  const cwd = folderWith(name, {
    "package.json": '{"type": "module"}',
    "client.js": CLIENT("dowse"),
    "typed.ts":
      'import { grep } from "dowse";\n// @ts-expect-error: a limit is a number\ngrep({ pattern: "", limit: "" });',
  });
  await output(cwd, ["npm", "install", "--no-audit", "--no-fund", source]);
  for (const runtime of [["node"], bun(), [...DENO, "run", "-A"]]) {
    assert.equal(await output(cwd, [...runtime, "client.js"]), WANTED);
  }
  await checkCommand(cwd, ["node_modules/.bin/dowse"]);
  await checkCommand(cwd, [...bun(), "node_modules/.bin/dowse"]);
  fs.symlinkSync("node_modules/.bin/dowse", path.join(cwd, "grep"));
  assert.equal(await output(cwd, ["./grep", "-rh", "ne\\+dle", tree]), "needle");
  await output(cwd, [
    path.join(home, "source/node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "typed.ts",
  ]);
}

/** Serves the published files with the names of packages spelled out, as `deno publish` spells them. */
async function checkJsr(): Promise<void> {
  const { stderr } = await promisify(execFile)(DENO[0], ["publish", "--dry-run", "--allow-dirty"]);
  const published = new Set(
    Array.from(stderr.matchAll(/file:\/\/(\S+) \(/g), ([, file]) => `/${path.relative(".", file)}`),
  );
  const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));
  const unfurled = (text: string): string =>
    text.replace(
      /(?<=(?:from |import\(|resolve\()\s*")((?:@[\w-]+\/)?[\w-]+)(?=["/])/g,
      (name) => name in dependencies ? `npm:${name}@${dependencies[name]}` : name,
    );
  const server = http.createServer(({ url }, response) => {
    if (!published.has(url!)) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": "application/typescript" }).end(
      unfurled(fs.readFileSync(`.${url}`, "utf8")),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const cwd = folderWith("jsr", { "client.js": CLIENT(`${base}/mod.ts`) });
    const deno = [...DENO, "run", "-A", `--reload=${base}`];
    assert.equal(await output(cwd, [...deno, "client.js"]), WANTED);
    await checkCommand(cwd, [...deno, `${base}/cli.ts`]);
  } finally {
    server.close();
  }
}

try {
  const files = Array.from({ length: 1500 }, (_, at) => [`d${at % 30}/${at}.txt`, "hay\n"]);
  folderWith("tree", { ...Object.fromEntries(files), "z.py": "def found():\n  needle\n" });
  const source = path.join(home, "source");
  await output(".", ["git", "clone", "-q", ".", source]);
  await output(source, ["npm", "install", "--no-audit", "--no-fund"]);
  const checks: Record<string, () => Promise<void>> = {
    "the JSR files, over HTTP": checkJsr,
    "the npm tarball": async () =>
      checkInstall(
        "tarball",
        path.join(source, (await output(source, ["npm", "pack", "--silent"])).split("\n").at(-1)!),
      ),
    "a git URL": () => checkInstall("git", `git+file://${source}`),
    "the executable alone"() {
      fs.cpSync("dist/dowse", path.join(home, "alone/dowse"));
      return checkCommand(path.join(home, "alone"), ["./dowse"]);
    },
  };
  for (const [name, check] of Object.entries(checks)) {
    await check();
    console.log(`ok: ${name}`);
  }
  console.log(`${Object.keys(checks).length} passed, 0 failed`);
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}
