import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { test } from "node:test";
import { openWorkspace } from "../mod.ts";
import { examplesIn, inSample, PAGES } from "./support/examples.ts";
import { needs } from "./support/needs.ts";
import { IS_COMPILED, moduleUrl, PROJECT } from "./support/project.ts";

/** Runs a TypeScript program on this runtime. Deno checks its types too, and Node needs it compiled. */
function runProgram(text: string, options): void {
  const file = `${options.cwd}/../example.mts`;
  const start = (...args: string[]) => execFileSync(process.execPath, args, options);
  fs.writeFileSync(file, text.replace("@dowse/dowse", moduleUrl("mod.ts").href));
  if (IS_COMPILED) {
    start(`${PROJECT}node_modules/typescript/bin/tsc`, "--noCheck", "--target", "es2023", "--module", "nodenext", file);
    start(file.replace(/ts$/, "js"));
  } else {
    start(...process.versions.deno ? ["run", "-A", "--check", `--config=${PROJECT}deno.json`] : [], file);
  }
}

for (const { name, text } of examplesIn("ts")) {
  test(`${name} runs`, needs("compiler"), () => inSample((options) => runProgram(text, options)));
}

for (const { name, text } of examplesIn("console")) {
  test(`${name} prints what it shows`, needs("shell"), () =>
    inSample((options) => {
      const shown = text.replace(/^(?!\$ ).*\n/gm, "").replace(/^\$ (.*)\n/gm, (row, command) =>
        row + spawnSync("sh", ["-c", `exec 2>&1; ${command}`], options).stdout);
      assert.equal(shown, text);
    }));
}

for (const { name, text } of examplesIn("json")) {
  test(`${name} is accepted`, text.includes("mcpServers") ? needs("shell") : {}, () =>
    inSample(async (options) => {
      const server = JSON.parse(text).mcpServers?.dowse;
      if (server) {
        return void execFileSync("sh", ["-c", [server.command, ...server.args.with(-1, ".")].join(" ")], options);
      }
      fs.writeFileSync(`${options.cwd}/.dowse.json`, text);
      assert.equal(
        (await openWorkspace({ root: options.cwd }).grep({ pattern: "Client" })).status,
        "ok",
      );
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
    const links = fs.readFileSync(PROJECT + page, "utf8").matchAll(/\]\(([\w./-]+\.md)(?:#([\w-]+))?\)/g);
    for (const [, file, anchor] of links) {
      const text = fs.readFileSync(path.join(PROJECT, page, "..", file), "utf8");
      assert.ok(
        !anchor || text.toLowerCase().includes(`# ${anchor.replaceAll("-", " ")}\n`),
        `${page}: ${file}#${anchor}`,
      );
    }
  }
});
