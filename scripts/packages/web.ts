// The core where there is no disk: in a page and a web worker of Chromium, and in workerd.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { json } from "node:stream/consumers";
import { copyAssets, type Installed } from "./bundles.ts";
import { folderWith, output, serve, tool } from "./scratch.ts";

const MAX_WAIT_MS = 90_000;
const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
  .concat("--disable-background-networking", "--disable-component-update");
const PAGE = `<script type="module" src="web.js"></script><script>new Worker("web.js", { type: "module" })</script>`;
const WORKERD_CONFIG = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (services = [(name = "dowse", worker = (compatibilityDate = "2026-10-01", modules = [
  (name = "web.js", esModule = embed "web.js"), (name = "kernels.wasm", wasm = embed "kernels.wasm"),
]))]);`;

/** `main` has `answers`, a function that gives them as JSON. Gives the folder of the bundle. */
async function bundle({ cwd, name }: Installed, folder: string, main: string, flags: string[]): Promise<string> {
  const entry = `import * as dowse from "${name}";
import { answersOf } from "./web_requests.js";
const answers = () => answersOf(dowse).catch((error) => error.stack).then(JSON.stringify);
${main}`;
  fs.writeFileSync(path.join(cwd, "web.js"), entry);
  fs.copyFileSync("fixtures/web_requests.js", path.join(cwd, "web_requests.js"));
  const out = folderWith(`${path.basename(cwd)} ${folder}`, { "package.json": '{"type": "module"}' });
  await output(cwd, [await tool("esbuild"), "web.js", "--bundle", "--format=esm", ...flags, `--outdir=${out}`]);
  return out;
}

async function answersOfNode(installed: Installed, withAssets: boolean): Promise<unknown[]> {
  const out = await bundle(installed, `on Node ${withAssets}`, "console.log(await answers());", ["--platform=node"]);
  if (withAssets) await copyAssets(installed, out);
  const printed = await output(out, ["node", "web.js"]);
  assert.match(printed, withAssets ? /Client\/timeout/ : /grammars are missing/);
  assert.doesNotMatch(printed, /token=/);
  return JSON.parse(printed);
}

/** Those of the page, and of its worker. */
async function answersOfChromium(folder: string): Promise<unknown[]> {
  const posted: unknown[] = [];
  const done = new AbortController();
  const address = await serve(async (request, response) => {
    const file = path.join(folder, request.url ?? "");
    if (request.method === "POST" && posted.push(await json(request)) === 2) done.abort();
    if (request.url === "/") return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    const type = file.endsWith(".js") ? "text/javascript" : "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(fs.readFileSync(file));
  });
  const profile = `--user-data-dir=${fs.mkdtempSync(path.join(folder, "profile"))}`;
  // As root it refuses to start with its sandbox.
  const flags = [
    "--headless",
    "--remote-debugging-port=0",
    profile,
    ...QUIET,
    ...process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  ];
  const browser = spawn(process.env.DOWSE_CHROMIUM ?? "chromium", [...flags, address], {
    stdio: "ignore",
    timeout: MAX_WAIT_MS,
  });
  done.signal.addEventListener("abort", () => browser.kill());
  await once(browser, "close");
  return posted;
}

export async function checkChromium(installed: Installed, flags: string[] = []): Promise<void> {
  const main = 'answers().then((body) => fetch("/answers", { method: "POST", body }));';
  const out = await bundle(installed, "in Chromium", main, ["--platform=browser", ...flags]);
  for (const withAssets of [false, true]) {
    if (withAssets) await copyAssets(installed, out);
    const wanted = await answersOfNode(installed, withAssets);
    assert.deepEqual(await answersOfChromium(out), [wanted, wanted]);
  }
}

/** It compiles no WebAssembly as it runs, and so has no grammars. */
export async function checkWorkerd(installed: Installed): Promise<void> {
  const main = "export default { test: async () => console.log(await answers()) };";
  const flags = ["--conditions=workerd", "--loader:.wasm=copy", "--asset-names=[name]"];
  const out = await bundle(installed, "in workerd", main, flags);
  fs.writeFileSync(path.join(out, "config.capnp"), WORKERD_CONFIG);
  const printed = await output(out, [await tool("workerd"), "test", "config.capnp"]);
  assert.deepEqual(JSON.parse(printed), await answersOfNode(installed, false));
}
