import assert from "node:assert/strict";
import { test } from "node:test";
import { grepStream, memorySource, walk } from "../../mod.ts";
import { tunedWorkspace } from "../support/internals.ts";
import { collect } from "../support/streams.ts";
import { hits, numbered } from "../support/trees.ts";

const source = memorySource({ a: "hit\nq\nhit\n", b: "hit\n" });
const DONE = { event: "done", status: "ok", complete: true, notices: [] };

test("streams give events in order, then done", async () => {
  const match = (path, line, more) => ({ event: "match", path, line, column: 1, text: "hit", ...more });
  assert.deepEqual(await collect(grepStream({ pattern: "hit", context: 1 }, { source })), [
    match("a", 1, { after: [{ line: 2, text: "q" }] }),
    match("a", 3),
    match("b", 1),
    DONE,
  ]);
  const counts = await collect(grepStream({ pattern: "hit", mode: "count", path: "a" }, { source }));
  assert.deepEqual(counts, [{ event: "file", path: "a", count: 2 }, DONE]);
  assert.deepEqual(await collect(walk({ pattern: "c" }, { source })), [{ ...DONE, status: "no_match" }]);
});

test("streams are unbounded unless a limit is set", async () => {
  const options = { source: memorySource({ a: `hit ${"x".repeat(300)}\n`.repeat(500) }) };
  assert.equal((await collect(grepStream({ pattern: "hit" }, options))).length, 501);
  const [, done] = await collect(grepStream({ pattern: "hit", limit: 1 }, options));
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
