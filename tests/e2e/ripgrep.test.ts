// The ripgrep engine, with scripts that stand in for an rg that misbehaves.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { grep } from "../support/cases.ts";
import { ask, converse } from "../support/executable.ts";
import { testNeeding } from "../support/needs.ts";
import { hits, withTree } from "../support/trees.ts";

const test = testNeeding("shell");

function withRg({ version = "15.0.0", search, at = "../rg" }, use) {
  const script = `#!/bin/sh\ncase "$*" in *--version) echo "ripgrep ${version}"; exit;; esac\n${search}\n`;
  return withTree({ ...hits("a", "b"), [at]: script }, (root) => {
    fs.chmodSync(`${root}/${at}`, 0o755);
    return use(root, { DOWSE_RG_PATH: `${root}/${at}` });
  });
}

const withoutRg = () => process.env.PATH.split(":").filter((folder) => !fs.existsSync(`${folder}/rg`)).join(":");

const FINDS_NOTHING = "exit 1";

const FAULTS = [
  ["is too old", { version: "13.0.0", search: FINDS_NOTHING }],
  ["dies midway", { search: `printf '%s\\0' "\${0%/rg}/w/a"; kill -9 $$` }],
  ["fails", { search: "exit 2" }],
  ["names files that it was not given", { search: "printf 'other\\0'" }],
  ["is disabled", { search: FINDS_NOTHING }, { DOWSE_RG_DISABLE: "1" }],
];

for (const [name, rg, more] of FAULTS) {
  test(`the built-in engine answers in full if rg ${name}`, () =>
    withRg(rg, (root, env) => {
      const [answer] = ask(root, [grep()], ["--engine", "ripgrep"], { env: { ...env, ...more } }).answers;
      assert.deepEqual([answer.text, answer.engine, answer.complete], ["a:1:hit\nb:1:hit", "builtin", true]);
    }));
}

test("an rg inside the workspace is never run", () =>
  withRg({ search: FINDS_NOTHING, at: "bin/rg" }, (root, env) => {
    const onPath = { ...env, PATH: `${root}/bin:${process.env.PATH}` };
    assert.equal(ask(root, [grep()], ["--engine", "ripgrep"], { env: onPath }).answers[0].total_matches, 2);
  }));

for (const folder of [`ripgrep-universal/bin/${process.platform}-${process.arch}`, "ripgrep/bin"]) {
  const at = `../home/.vscode-server/bin/1/node_modules/@vscode/${folder}/rg`;
  test(`VS Code's rg is found in ${folder}`, () =>
    withRg({ search: `: > "$0.ran"; ${FINDS_NOTHING}`, at }, (root) => {
      const env = { HOME: `${root}/../home`, PATH: withoutRg(), DOWSE_RG_PATH: "" };
      ask(root, [grep()], ["--engine", "ripgrep"], { env });
      assert.ok(fs.existsSync(`${root}/${at}.ran`));
    }));
}

test("a cancel kills rg", () =>
  withRg({ search: 'echo $$ > "$0.part"; mv "$0.part" "$0.pid"; exec sleep 600' }, async (root, env) => {
    const dowse = converse(root, ["--engine", "ripgrep"], env);
    dowse.send(grep({ id: 1 }));
    while (!fs.existsSync(`${root}/../rg.pid`)) await sleep(5);
    dowse.send({ cancel: 1 });
    assert.equal((await dowse.next()).status, "incomplete");
    const pid = Number(fs.readFileSync(`${root}/../rg.pid`, "utf8"));
    await assert.rejects(async () => {
      for (let tries = 0; tries < 2000; tries++) await sleep(5, process.kill(pid, 0));
    });
    await dowse.end();
  }));
