// A grammar is loaded once in a process, so this test has a file of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { memorySource, openWorkspace } from "../../mod.ts";
import { CARRIED } from "../support/internals.ts";

test("status names the one grammar that failed to load, and it is tried again later", async () => {
  await using workspace = openWorkspace({ source: memorySource({ "a.py": "def hit():\n  pass\n", "b.go": "hit" }) });
  const search = (path) => workspace.grep({ pattern: "hit", path, symbols: true });
  await search("b.go");
  CARRIED.set("tree-sitter-python.wasm", "/no-python");
  assert.match((await search("a.py")).text, /grammars are missing/);
  assert.match((await workspace.status()).missing.grammars, /no-python/);
  CARRIED.clear();
  await sleep(1100);
  assert.equal((await search("a.py")).text, "a.py:1:[hit] def hit():");
  assert.equal((await workspace.status()).missing, undefined);
});
