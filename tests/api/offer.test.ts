import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace, toolsFor } from "../../mod.ts";

test("only lists the named tools in the usual order, even those that lean leaves out", () => {
  const names = toolsFor({ only: ["status", "edit", "grep", "grep"], lean: true, write: true }).map(({ name }) => name);
  assert.deepEqual(names, ["grep", "edit", "status"]);
});

test("only refuses an unknown name, no name, and a writing tool without write", () => {
  for (const use of [toolsFor, openWorkspace]) {
    assert.throws(() => use({ only: ["raed"] }), { code: "EBADINPUT", message: /"raed".*read/ });
    assert.throws(() => use({ only: [] }), { message: /names no tool/ });
    assert.throws(() => use({ only: ["edit"] }), { message: /edit, which changes files.*--write/ });
  }
});

test("a workspace refuses a tool that it does not offer", async () => {
  await using workspace = openWorkspace({ source: memorySource({ a: "x\n" }), only: ["read"] });
  assert.equal((await workspace.call("read", { path: "a" })).status, "ok");
  const { error } = await workspace.call("grep", { pattern: "x" });
  assert.deepEqual([error.code, error.message], ["EDENIED", "grep is refused: the host offers only read"]);
  assert.match((await workspace.call("nothing", {})).text, /one of read, but/);
});
