import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import { test } from "node:test";
import { PROJECT } from "../support/project.ts";

const skip = !process.versions.deno && "only Deno has permissions";

test("a search of files in memory needs no permission", { skip }, () => {
  const args = ["run", "--quiet", "--no-prompt", `${PROJECT}fixtures/no_permission.ts`];
  assert.deepEqual(JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })), {
    first: "a.py:1:def hit():",
    statuses: ["ok", "no_match", "ok", "ok", "ok"],
  });
});
