import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { DowseError, glob, grep, grepStream, memorySource, openWorkspace, tools, walk } from "../mod.ts";
import { assertAnswer } from "./support/cases.ts";
import { tunedWorkspace, VERSION } from "./support/internals.ts";
import { hits, numbered } from "./support/trees.ts";

const source = memorySource({ a: "hit\nq\nhit\n", b: "hit\n" });
const DONE = { event: "done", status: "ok", complete: true, notices: [] };

/** A source in which `stuck` is never read or listed. */
function stuckAt(stuck, onStuck = () => {}) {
  const whole = memorySource(hits("a", "m/b", "z"));
  const or = (path, value) => path === stuck ? new Promise(() => onStuck()) : value;
  return { list: (folder) => or(folder, whole.list(folder)), read: (path) => or(path, whole.read(path)) };
}

test("a bad request throws a DowseError, which call returns as an answer", async () => {
  await assert.rejects(
    grep({ pattern: "(" }, { source }),
    (error) => error instanceof DowseError && error.field === "pattern",
  );
  await assert.rejects(Array.fromAsync(grepStream({ pattern: 1 }, { source })), { code: "EBADINPUT" });
  assertAnswer(await openWorkspace({ source }).call("grep", "hit"), {
    status: "error",
    complete: false,
    code: "EBADINPUT",
  });
});

test("a bad option throws an error that names it", () => {
  assert.throws(() => openWorkspace({ max_bytes: 1 }), { code: "EBADINPUT", message: /maxBytes/ });
  assert.throws(() => openWorkspace({ threads: 0 }), { code: "EBADINPUT", field: "threads" });
  assert.throws(() => openWorkspace({ root: "no/such/folder" }), { code: "ENOENT", field: "root" });
  assert.throws(() => memorySource({ a: "", "a/b": "" }), { code: "EBADINPUT" });
});

test("streams give events in order, then done", async () => {
  const match = (path, line, more) => ({ event: "match", path, line, column: 1, text: "hit", ...more });
  assert.deepEqual(await Array.fromAsync(grepStream({ pattern: "hit", context: 1 }, { source })), [
    match("a", 1, { after: [{ line: 2, text: "q" }] }),
    match("a", 3),
    match("b", 1),
    DONE,
  ]);
  const counts = await Array.fromAsync(grepStream({ pattern: "hit", mode: "count", path: "a" }, { source }));
  assert.deepEqual(counts, [{ event: "file", path: "a", count: 2 }, DONE]);
  assert.deepEqual(await Array.fromAsync(walk({ pattern: "c" }, { source })), [{ ...DONE, status: "no_match" }]);
});

test("streams are unbounded unless a limit is set", async () => {
  const options = { source: memorySource({ a: `hit ${"x".repeat(300)}\n`.repeat(500) }) };
  assert.equal((await Array.fromAsync(grepStream({ pattern: "hit" }, options))).length, 501);
  const [, done] = await Array.fromAsync(grepStream({ pattern: "hit", limit: 1 }, options));
  assert.deepEqual([done.complete, done.notices[0].kind], [false, "limit_reached"]);
});

test("a stream waits for its reader, and break stops the work", async () => {
  const whole = memorySource(hits(...numbered(900)));
  let reads = 0;
  await using workspace = tunedWorkspace({ source: { ...whole, read: (path) => (reads++, whole.read(path)) } }, {
    taskEntries: 10,
  });
  for await (const _ of workspace.grepStream({ pattern: "hit" })) {
    await new Promise((resolve) => setTimeout(resolve, 30));
    break;
  }
  await new Promise((resolve) => setTimeout(resolve, 30));
  assert.ok(reads > 0 && reads < 300, `${reads} files were read`);
});

test("a cancel answers with what was found", async () => {
  const controller = new AbortController();
  const source = stuckAt("z", () => setTimeout(() => controller.abort(), 20));
  assertAnswer(await grep({ pattern: "hit" }, { source, signal: controller.signal }), {
    status: "ok",
    complete: false,
    totals_exact: false,
    paths: ["a", "m/b"],
    notices: [{
      kind: "cancelled",
      message: "[stopped before the walk finished: a match in a file it did not reach is not here]",
    }],
  });
});

test("a deadline with nothing found is incomplete, not no_match", async () => {
  assertAnswer(await grep({ pattern: "miss", timeout_ms: 20 }, { source: stuckAt("z") }), {
    status: "incomplete",
    kinds: ["timed_out"],
  });
  assertAnswer(await glob({ pattern: "*", timeout_ms: 200 }, { source: stuckAt("m") }), {
    paths: ["a"],
    has: ["the lowest paths it reached"],
  });
});

test("a signal that has fired searches nothing", async () => {
  assertAnswer(await grep({ pattern: "hit" }, { source, signal: AbortSignal.abort() }), {
    status: "incomplete",
    files_searched: 0,
  });
});

test("closing a workspace stops its requests and refuses new ones", async () => {
  const workspace = openWorkspace({ source: stuckAt("a", () => workspace.close()) });
  assertAnswer(await workspace.grep({ pattern: "hit" }), { kinds: ["cancelled"] });
  await assert.rejects(workspace.grep({ pattern: "hit" }), /closed/);
});

test("each tool has a description and a closed schema", () => {
  for (const { description, input_schema: { properties, additionalProperties } } of tools) {
    assert.ok(description.length > 20 && additionalProperties === false);
    for (const field of Object.values(properties)) assert.ok(field.description);
  }
  assert.deepEqual(tools[0].input_schema.properties.mode.enum, ["content", "files", "count"]);
});

test("the version is the same in the code, deno.json and package.json", () => {
  const versionIn = (file) => JSON.parse(fs.readFileSync(new URL(`../${file}`, import.meta.url), "utf8")).version;
  assert.deepEqual([versionIn("deno.json"), versionIn("package.json")], [VERSION, VERSION]);
});
