import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { testCases } from "../support/cases.ts";
import { target, THREE, WRITE } from "../support/edits.ts";
import { tagOf } from "../support/internals.ts";
import { withTree } from "../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["a rollback with no edit to undo says so",
    { a: THREE }, { tool: "rollback", path: "a" }, { has: ["no edit to undo"] }, WRITE],
]);

for (const inState of [false, true]) {
  test(`rollback goes back ten edits and forward again, ${inState ? "across workspaces" : "in memory"}`, () =>
    withTree({ a: "0\n" }, async (root) => {
      const stateDir = inState ? `${root}/../state` : undefined;
      const one = openWorkspace({ root, ...WRITE });
      const workspace = () => inState ? openWorkspace({ root, ...WRITE, stateDir }) : one;
      const now = () => fs.readFileSync(`${root}/a`, "utf8");
      for (let count = 1; count <= 12; count++) {
        await workspace().edit({ targets: [target(`replace 1:\n+${count}`, "a", tagOf(now()))] });
      }
      for (let count = 11; count >= 2; count--) {
        await workspace().rollback({ path: "a" });
        assert.equal(now(), `${count}\n`);
      }
      await assert.rejects(workspace().rollback({ path: "a" }), /no edit to undo/);
      const { text } = await workspace().rollback({ path: "a", file_hash: tagOf("12\n") });
      assert.ok(text.includes(`what it replaced is kept as #${tagOf("2\n")}`));
      assert.equal(now(), "12\n");
    }));
}
