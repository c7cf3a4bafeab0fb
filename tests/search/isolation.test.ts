// A file's result must not depend on the files before it, nor on where buffers, pauses and threads divide the work.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { patterns, runs, texts } from "../support/arbitraries.ts";
import { grep, testCases } from "../support/cases.ts";
import { DELEGATING, tunedWorkspace, WatchedPool } from "../support/internals.ts";
import { withTree } from "../support/trees.ts";

const LONG = `foo\nbar\n\nfoo\nbar\n${"x\n".repeat(1e6)}`;
const THREE = { a: LONG, b: "foo\nbar\n", c: "bar\nfoo\n" };

// deno-fmt-ignore
testCases([
  ["a multi-line search that leaves a file in a pause starts the next afresh",
    THREE, grep({ pattern: "foo\\nbar", mode: "files" }), { paths: ["a", "b"] }],
  ["a multi-line search that a line range ends starts the next file afresh",
    THREE, grep({ pattern: "foo\\nbar", path: ["a", "b", "c"], line_range: "1" }), { paths: ["a", "b"] }],
], { slow: false });

test("a file gives the same among others as alone, in every mode that leaves a file early", async () => {
  const names = ["a", "b", "c", "d"];
  const searches = fc.record({
    pattern: fc.oneof(patterns(["\\n"]), fc.constantFrom("a\\n", "[ab]\\s+\\w", "\\n[^a]*b")),
    multiline: fc.boolean(),
    after: fc.nat(1),
  });
  const earlyEnds = fc.constantFrom({ mode: "files" }, { mode: "count" }, { line_range: "1-2" }, { max_per_file: 1 });
  const tunings = fc.record({
    stepsPerPause: fc.constantFrom(10, 60, 500),
    chunkBytes: fc.constantFrom(5, 50, 5000),
    dfa: fc.constantFrom(true, true, false),
    prefilter: fc.boolean(),
    delegates: fc.boolean(),
    taskOutputBytes: fc.constantFrom(50, 1e6),
  });
  const contents = fc.record(Object.fromEntries(names.map((name) => [name, texts([], 200)])));
  const pool = new WatchedPool(2);
  const agrees = (files, search, earlyEnd, tuning) =>
    withTree(files, async (root) => {
      const request = { ...search, ...earlyEnd, hints: false, limit: 0 };
      const alone = openWorkspace({ source: memorySource(files), maxBytes: 0 });
      const wanted = await Promise.all(names.map((path) => alone.grep({ ...request, path })));
      const together = tunedWorkspace({ root, maxBytes: 0 }, { ...DELEGATING, ...tuning }, pool);
      const got = await together.grep({ ...request, path: names });
      for (const field of ["files", "matches"]) assert.deepEqual(got[field], wanted.flatMap((each) => each[field]));
    });
  try {
    await fc.assert(fc.asyncProperty(contents, searches, earlyEnds, tunings, agrees), runs(300));
    assert.ok(pool.finished > runs(100).numRuns, `workers finished only ${pool.finished} tasks`);
  } finally {
    await pool.dispose();
  }
});
