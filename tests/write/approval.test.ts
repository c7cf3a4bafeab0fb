import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { openWorkspace } from "../../mod.ts";
import { linkFolder, namesUnder, withTree } from "../support/trees.ts";

const FILES = { "d/a.ts": "export function one() {}\n", "d/b.ts": "one;\n" };
const REPLACE = { pattern: "function", replacement: "function*", path: "d/a.ts" };

function withApproval(approveWrite, use, { files = FILES, ...options } = {}) {
  return withTree(files, async (root) => {
    await using workspace = openWorkspace({ root, write: true, stateDir: null, approveWrite, ...options });
    await use(workspace, root);
  });
}

test("each writing tool asks once, with its paths and diff, and a dry run does not", async () => {
  const asked = [];
  await withApproval((change) => asked.push(change) > 0, async (workspace, root) => {
    await workspace.replace({ ...REPLACE, dry_run: true });
    await workspace.replace(REPLACE);
    await workspace.rollback();
    await workspace.rename({ symbol: "d/a.ts:one", to: "two" });
    await workspace.edit({ targets: [{ path: "d", move_to: "e/f" }] });
    assert.equal(readFileSync(`${root}/e/f/a.ts`, "utf8"), "export function two() {}\n");
    await workspace.rollback();
    assert.deepEqual(namesUnder(root).sort(), ["d", "d/a.ts", "d/b.ts"]);
  }, { files: { ...FILES, "d/b.ts": "\n" } });
  assert.deepEqual(asked.map(({ tool }) => tool), ["replace", "rollback", "rename", "edit", "rollback"]);
  assert.deepEqual(asked[0].paths, ["d/a.ts"]);
  assert.match(asked[0].diff, /^-export function one.*\n\+export function\* one/m);
  assert.match(asked[3].diff, /rename from d\/a.ts\nrename to e\/f\/a.ts/);
});

test("anything but true denies the write and leaves no trace", async () => {
  for (const approve of [() => false, () => "yes", () => Promise.reject(new Error("no")), () => assert.fail("no")]) {
    await withApproval(approve, async (workspace, root) => {
      const before = namesUnder(root);
      await assert.rejects(workspace.edit({ targets: [{ path: "d/a.ts", move_to: "e/a.ts" }] }), { code: "EDENIED" });
      assert.deepEqual(namesUnder(root), before);
      assert.match((await workspace.call("rollback", {})).text, /no edit|nothing to/);
    });
  }
});

test("the diff is whole whatever its size, and redacted", async () => {
  let diff;
  const files = { ".env": "KEY=s3cret\n# old\n", a: "old\n".repeat(3000) };
  await withApproval((change) => Boolean(diff = change.diff), async (workspace) => {
    await workspace.replace({ pattern: "old", replacement: "new", path: [".env", "a"] });
  }, { files, maxBytes: 200 });
  assert.equal(diff.match(/^\+new$/gm).length, 3000);
  assert.ok(diff.includes("KEY=") && !diff.includes("s3cret"));
});

test("the wait does not count against the timeout", () =>
  withApproval(() => delay(1200, true), async (workspace) => {
    assert.equal((await workspace.replace({ ...REPLACE, timeout_ms: 1000 })).status, "ok");
  }));

test("a cancel ends the wait, and tells the host", async () => {
  const controller = new AbortController();
  let told;
  const approve = (_, { signal }) => new Promise(() => setTimeout(() => controller.abort(told = signal)));
  await withApproval(approve, async (workspace, root) => {
    const { notices } = await workspace.replace(REPLACE, { signal: controller.signal });
    assert.deepEqual([notices[0].kind, told.aborted], ["cancelled", true]);
    assert.equal(readFileSync(`${root}/d/a.ts`, "utf8"), FILES["d/a.ts"]);
  });
});

test("a file that is changed, deleted, relinked or edited by another during the wait is stale", async () => {
  const meddlers = [
    (root) => writeFileSync(`${root}/d/a.ts`, "mine\n"),
    (root) => rmSync(`${root}/d`, { recursive: true }),
    (root) => (renameSync(`${root}/d`, `${root}/e`), linkFolder(`${root}/e`, `${root}/d`)),
    async (root) => {
      await using other = openWorkspace({ root, write: true, stateDir: null });
      await other.replace(REPLACE);
    },
  ];
  for (const meddle of meddlers) {
    let folder;
    await withApproval(async () => (await meddle(folder), true), async (workspace, root) => {
      folder = root;
      await assert.rejects(workspace.replace(REPLACE), { code: "ESTALE" });
    });
  }
});

test("paths has the folders that are made on the way to a file", async () => {
  const asked = [];
  await withApproval(({ paths }) => asked.push(paths) > 0, async (workspace) => {
    await workspace.edit({ targets: [{ path: "d/a.ts", move_to: "d/x/y/a.ts" }] });
    await workspace.edit({ targets: [{ path: "d/x", move_to: "e/f" }] });
  });
  assert.deepEqual(asked[0].toSorted(), ["d/a.ts", "d/x/", "d/x/y/", "d/x/y/a.ts"]);
  assert.deepEqual(asked[1].filter((path) => path[0] === "e").sort(), ["e/", "e/f/", "e/f/y/", "e/f/y/a.ts"]);
});
