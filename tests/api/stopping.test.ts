import assert from "node:assert/strict";
import { test } from "node:test";
import { glob, grep, memorySource, openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { withReplaced } from "../support/probes.ts";
import { hits, numbered } from "../support/trees.ts";

const source = memorySource({ a: "hit\nq\nhit\n", b: "hit\n" });
/** A source in which `stuck` is never read or listed. */
function stuckAt(stuck, onStuck = () => {}) {
  const whole = memorySource(hits("a", "m/b", "z"));
  const or = (path, value) => path === stuck ? new Promise(() => onStuck()) : value;
  return { list: (folder) => or(folder, whole.list(folder)), read: (path) => or(path, whole.read(path)) };
}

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

test("maxTimeoutMs holds for timeout_ms 0", async () => {
  const source = { list: () => new Promise(() => {}), read: () => new Uint8Array() };
  const answer = await openWorkspace({ source, maxTimeoutMs: 5 }).grep({ pattern: "a", timeout_ms: 0 });
  assert.deepEqual([answer.status, answer.notices[0].kind], ["incomplete", "timed_out"]);
});

test("many requests at once put one listener on a signal, and leave none", async () => {
  const { signal } = new AbortController();
  let listeners = 0;
  const counting = (step) => (original) => (...args) => (listeners += step, original(...args));
  await withReplaced(
    signal,
    "addEventListener",
    counting(1),
    () =>
      withReplaced(signal, "removeEventListener", counting(-1), async () => {
        await using workspace = openWorkspace({ source: memorySource({ a: "hit\n" }), signal });
        const answers = numbered(30).map(() => workspace.grep({ pattern: "hit" }, { signal }));
        assert.equal(listeners, 1);
        await Promise.all(answers);
        assert.equal(listeners, 0);
      }),
  );
});
