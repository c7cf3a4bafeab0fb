import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { runs, texts, trees } from "../../support/arbitraries.ts";
import { DELEGATING, Pool, tunedWorkspace, WatchedPool } from "../../support/internals.ts";
import { moduleUrl } from "../../support/project.ts";
import { hits, numbered, withTree } from "../../support/trees.ts";

const MANY = hits(...numbered(12, "d").flatMap((folder) => numbered(8, `${folder}/f`)));

test("the answer is the same at any thread count", async () => {
  const pool = new WatchedPool(3);
  const requests = fc.oneof(
    fc.record({
      tool: fc.constant("grep"),
      pattern: fc.constantFrom("a", "ab", "^$", "b\\nc", "nothing"),
      mode: fc.constantFrom("content", "content", "files", "count"),
      context: fc.nat(2),
      limit: fc.constantFrom(0, 3, undefined),
      offset: fc.nat(3),
      max_per_file: fc.nat(2),
      skip: fc.constantFrom(undefined, undefined, 1),
    }),
    fc.record({ tool: fc.constant("glob"), pattern: fc.constantFrom("*", "*.c", "a/**"), limit: fc.nat(5) }),
  );
  const tunings = fc.record({
    delegates: fc.boolean(),
    taskOutputBytes: fc.constantFrom(50, 1e6),
    chunkBytes: fc.constantFrom(9, 999),
  });
  try {
    await fc.assert(
      fc.asyncProperty(
        trees(texts(), [".h", "target"]),
        requests,
        tunings,
        (files, { tool, ...args }, tuning) =>
          withTree(files, async (root) => {
            const wanted = await tunedWorkspace({ root, threads: 1 }, {}).call(tool, args);
            assert.deepEqual(
              await tunedWorkspace({ root }, { ...DELEGATING, ...tuning }, pool).call(tool, args),
              wanted,
            );
          }),
      ),
      runs(200),
    );
    assert.ok(pool.finished > runs(100).numRuns, `workers finished only ${pool.finished} tasks`);
  } finally {
    await pool.dispose();
  }
});

test("requests at the same time share the workers", () =>
  withTree(MANY, async (root) => {
    await using workspace = tunedWorkspace({ root, threads: 3 }, DELEGATING);
    const answers = await Promise.all(["hit", "h", "none"].map((pattern) => workspace.grep({ pattern })));
    assert.deepEqual(answers.map((answer) => answer.total_matches), [96, 96, 0]);
  }));

const WORKER_FAULTS = [
  ["cannot start", "missing.ts", /missing/],
  ["die", "dying_worker.ts", /on purpose/],
  ["are of another build", "foreign_worker.ts", /is build 0\.0\.0/],
];

for (const [fault, name, cause] of WORKER_FAULTS) {
  test(`the main thread finishes the search when the workers ${fault}`, () =>
    withTree(MANY, async (root) => {
      const pool = new Pool(2, moduleUrl(`fixtures/${name}`));
      await using workspace = tunedWorkspace({ root }, DELEGATING, pool);
      assert.deepEqual((await workspace.grep({ pattern: "hit" })).files.map(({ path }) => path), Object.keys(MANY));
      assert.match(pool.fault, cause);
    }));
}

test("a task that fails on a worker leaves none of its reports to the next", () =>
  withTree(MANY, async (root) => {
    await using workspace = tunedWorkspace({ root }, DELEGATING, new Pool(1, moduleUrl("fixtures/failing_worker.ts")));
    assert.deepEqual((await workspace.glob({ pattern: "*" })).files.map(({ path }) => path), Object.keys(MANY));
  }));

test("a stopped search gives a prefix of the whole answer", () =>
  withTree(MANY, async (root) => {
    await using workspace = tunedWorkspace({ root, threads: 3 }, DELEGATING);
    const controller = new AbortController();
    const events = [];
    for await (const event of workspace.grepStream({ pattern: "hit" }, controller)) {
      if (events.push(event) === 5) controller.abort();
    }
    const done = events.pop();
    assert.deepEqual(events.map(({ path }) => path), Object.keys(MANY).slice(0, events.length));
    assert.ok(events.length >= 5);
    assert.deepEqual(done.notices.map(({ kind }) => kind), events.length < 96 ? ["cancelled"] : []);
  }));

test("workers stop running ahead of a reader that waits", () =>
  withTree(Object.fromEntries(numbered(150).map((name) => [name, "a\n".repeat(4000)])), async (root) => {
    const pool = new WatchedPool(1);
    const workspace = tunedWorkspace({ root }, { ...DELEGATING, taskWeight: 1, taskEntries: 1 }, pool);
    try {
      for await (const _ of workspace.grepStream({ pattern: "a" })) {
        await pool.whenIdle();
        break;
      }
      // Each file's rows take a quarter of a megabyte.
      assert.ok(pool.finished > 10 && pool.finished < 60, `${pool.finished} tasks were done`);
    } finally {
      await pool.dispose();
    }
  }));
