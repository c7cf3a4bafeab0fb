import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { test } from "node:test";
import { openWorkspace } from "../mod.ts";
import { examplesIn, inSample, PAGES } from "./support/examples.ts";
import { COMMAND, runProgram } from "./support/executable.ts";
import { needs } from "./support/needs.ts";
import { moduleUrl, PROJECT } from "./support/project.ts";

const MANIFEST = JSON.parse(fs.readFileSync(`${PROJECT}package.json`, "utf8"));

/** Runs an example uncompiled on this runtime. Deno checks its types too. */
function runExample(text: string, options): void {
  const file = `${options.cwd}/../example.mjs`;
  fs.writeFileSync(file, `// @ts-check\n${text.replace(`"${MANIFEST.name}"`, `"${moduleUrl("mod.ts").href}"`)}`);
  const flags = process.versions.deno ? ["run", "-A", "--check", `--config=${PROJECT}deno.json`] : [];
  execFileSync(process.execPath, [...flags, file], options);
}

for (const { name, text } of examplesIn("js")) {
  test(`${name} runs`, () => inSample((options) => runExample(text, options)));
}

test("Node can parse each example as written, in the docs and in doc comments", () => {
  assert.deepEqual(examplesIn("ts"), [], "Node 20 runs no TypeScript");
  const sources = fs.readdirSync(`${PROJECT}src`, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const inComments = ["mod.ts", ...sources.map((file) => `src/${file}`)].flatMap((name) =>
    Array.from(
      fs.readFileSync(PROJECT + name, "utf8").replace(/^ *\* ?/gm, "").matchAll(/^```[jt]s\n(.*?)^```/gms),
      ([, text]) => ({ name, text }),
    )
  );
  assert.ok(inComments.length > 0);
  const node = process.versions.deno || process.versions.bun ? "node" : process.execPath;
  for (const { name, text } of [...examplesIn("js"), ...examplesIn("ai-sdk"), ...inComments]) {
    // A later Node accepts this, so its parser would not catch it.
    assert.doesNotMatch(text, /\busing \w+ =/, `${name}: Node 20 has no \`using\``);
    const { status, stderr } = runProgram([node, "--input-type=module", "--check"], { input: text });
    assert.equal(status, 0, `${name}: ${stderr}`);
  }
});

for (const { name, text } of examplesIn("console")) {
  test(`${name} prints what it shows`, needs("shell"), () =>
    inSample((options) => {
      const shown = text.replace(/^(?!\$ ).*\n/gm, "").replace(/^\$ (.*)\n/gm, (row, command) =>
        row + spawnSync("sh", ["-c", `exec 2>&1; ${command}`], options).stdout);
      assert.equal(shown, text);
    }));
}

test("the README starts the command as an npm install provides it, which is not on the PATH", () =>
  inSample((options) => {
    assert.doesNotMatch(fs.readFileSync(`${PROJECT}README.md`, "utf8"), /^(\$ )?dowse (rg |grep |-)/m);
    const [{ text }] = examplesIn("mcp");
    const { command, args: [script, ...args] } = JSON.parse(text).mcpServers.dowse;
    assert.deepEqual([command, script], [
      "node",
      `/path/to/project/node_modules/${MANIFEST.name}/${MANIFEST.bin.dowse}`,
    ]);
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
    const { stdout } = runProgram([...COMMAND, ...args.with(-1, options.cwd)], { input });
    assert.equal(JSON.parse(stdout).result.serverInfo.name, "dowse");
  }));

for (const { name, text } of examplesIn("json")) {
  test(`${name} is a valid rules file`, () =>
    inSample(async ({ cwd }) => {
      fs.writeFileSync(`${cwd}/.dowse.json`, text);
      assert.equal((await openWorkspace({ root: cwd }).grep({ pattern: "Client" })).status, "ok");
    }));
}

test("the README's exchange shows the real answers, unedited", () =>
  inSample(async ({ cwd }) => {
    const [{ text }] = examplesIn("exchange");
    const workspace = openWorkspace({ root: cwd, lean: true, write: true });
    const turns = [];
    for (const [row, tool, fields] of text.matchAll(/^> (\w+) (.*)$/gm)) {
      turns.push(`${row}\n${(await workspace.call(tool, JSON.parse(fields))).text}\n`);
    }
    await workspace.close();
    assert.equal(turns.join("\n"), text);
  }, "shop"));

test("each link in the docs leads somewhere", () => {
  for (const page of PAGES) {
    const links = fs.readFileSync(PROJECT + page, "utf8").matchAll(/\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)/g);
    for (const [, file = path.basename(page), anchor] of links) {
      const text = fs.readFileSync(path.join(PROJECT, page, "..", file), "utf8");
      assert.ok(
        !anchor || text.toLowerCase().includes(`# ${anchor.replaceAll("-", " ")}\n`),
        `${page}: ${file}#${anchor}`,
      );
    }
  }
});
