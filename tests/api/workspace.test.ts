import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DowseError, grep, grepStream, memorySource, openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { DELEGATING, tunedWorkspace } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { HAYSTACK } from "../support/samples.ts";
import { collect } from "../support/streams.ts";
import { withTree } from "../support/trees.ts";

const source = memorySource({ a: "hit\nq\nhit\n", b: "hit\n" });

test("a bad request throws a DowseError, which call returns as an answer", async () => {
  await assert.rejects(
    grep({ pattern: "(" }, { source }),
    (error) => error instanceof DowseError && error.field === "pattern",
  );
  await assert.rejects(collect(grepStream({ pattern: 1 }, { source })), { code: "EBADINPUT" });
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

test("closing a workspace leaves no file or folder open", needs("linux"), () =>
  withTree(HAYSTACK, async (root) => {
    const targetOf = (name) => fs.existsSync(`/proc/self/fd/${name}`) ? fs.readlinkSync(`/proc/self/fd/${name}`) : "";
    for (let round = 0; round < 8; round++) {
      const workspace = tunedWorkspace({ root, threads: 2 }, DELEGATING);
      for await (const _ of workspace.grepStream({ pattern: "hay" })) break;
      await workspace.close();
    }
    await sleep(10);
    assert.deepEqual(fs.readdirSync("/proc/self/fd").map(targetOf).filter((path) => path.startsWith(root)), []);
  }));
