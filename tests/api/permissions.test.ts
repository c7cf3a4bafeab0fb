import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import { test } from "node:test";
import { needs } from "../support/needs.ts";
import { PROJECT } from "../support/project.ts";

test("a search of files in memory needs no permission", needs("deno"), () => {
  const args = ["run", "--quiet", "--no-prompt", `${PROJECT}fixtures/no_permission.ts`];
  assert.deepEqual(JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })), {
    first: "a.py:1:def hit():",
    statuses: ["ok", "no_match", "ok", "ok", "ok"],
  });
});
