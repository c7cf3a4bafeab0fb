import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertAnswer, testCases } from "../../support/cases.ts";
import { EDITED, editOf, target, THREE, withProject, WRITE } from "../../support/edits.ts";
import { tagOf } from "../../support/internals.ts";

// deno-fmt-ignore
testCases([
  ["a rollback with no edit to undo says so",
    { a: THREE }, { tool: "rollback", path: "a" }, { has: ["no edit to undo"] }, WRITE],
]);

const swap = (old, fresh, path = "a") => ({ targets: [{ path, old, new: fresh }] });

for (const inState of [false, true]) {
  const testIn = (name, check) =>
    test(`${name}, ${inState ? "across workspaces" : "in memory"}`, () => withProject(["a", "b"], { inState }, check));

  testIn("rollback goes back through every edit and forward again", async ({ open, read }) => {
    for (let count = 1; count <= 12; count++) {
      await open().edit({ targets: [target(`replace 1:\n+${count}`, "a", tagOf(read("a")))] });
    }
    for (let count = 11; count >= 0; count--) {
      await open().rollback({ path: "a" });
      assert.equal(read("a"), `${count || "one"}\n${EDITED}`);
    }
    await assert.rejects(open().rollback({ path: "a" }), /no edit to undo/);
    const { text } = await open().rollback({ path: "a", file_hash: tagOf(`12\n${EDITED}`) });
    assert.ok(text.includes(`what it replaced is kept as #${tagOf(THREE)}`));
    assert.equal(read("a"), `12\n${EDITED}`);
    await open().rollback();
    assert.equal(read("a"), THREE);
  });

  testIn("a rollback over another program's change needs the tag, and loses nothing", async ({ root, open, read }) => {
    await open().edit(editOf(["a"]));
    fs.appendFileSync(`${root}/a`, "mine\n");
    assertAnswer(await open().call("rollback", { path: "a" }), { code: "ESTALE", has: [`file_hash ${tagOf(THREE)}`] });
    assert.equal(read("a"), `${EDITED}mine\n`);
    await open().rollback({ path: "a", file_hash: tagOf(THREE) });
    assert.equal(read("a"), THREE);
    await open().rollback({ path: "a", file_hash: tagOf(`${EDITED}mine\n`) });
    assert.equal(read("a"), `${EDITED}mine\n`);
  });

  testIn("that holds for a change between two edits, one that keeps the tag, and a deletion", async (project) => {
    const { root, open, read } = project;
    await open().edit(editOf(["a", "b"]));
    fs.writeFileSync(`${root}/a`, EDITED.replace("\n", " \n"));
    fs.rmSync(`${root}/b`);
    await open().edit(swap("two", "2"));
    await open().rollback({ path: "a" });
    for (const path of ["a", "b"]) assertAnswer(await open().call("rollback", { path }), { code: "ESTALE" });
    assert.deepEqual([read("a"), fs.existsSync(`${root}/b`)], ["two \nthree\n", false]);
  });

  testIn("a file that is back already is not taken a further edit back", async ({ root, open, read }) => {
    await open().edit(editOf(["a"]));
    await open().edit(swap("two", "2"));
    fs.writeFileSync(`${root}/a`, EDITED);
    assertAnswer(await open().rollback({ path: "a" }), { has: ["is unchanged"] });
    assert.equal(read("a"), EDITED);
    await open().rollback({ path: "a" });
    assert.equal(read("a"), THREE);
  });

  testIn("whole rollbacks and those by path know of each other", async ({ open, read }) => {
    await open().edit(editOf(["a", "b"]));
    await open().edit({ targets: [...swap("two", "2").targets, ...swap("two", "2", "b").targets] });
    await open().rollback({ path: "a", file_hash: tagOf(THREE) });
    await open().rollback();
    assert.deepEqual([read("a"), read("b")], [THREE, EDITED]);
    await open().rollback({ path: "b" });
    assert.deepEqual([read("a"), read("b")], [THREE, THREE]);
  });

  testIn("ops for a tag that only the undo store knows are rebased", async ({ open, read }) => {
    await open().edit(swap("one", "0\n1"));
    await open().edit({ targets: [target("replace 3:\n+3")], rebase: true });
    assert.equal(read("a"), "0\n1\ntwo\n3\n");
  });
}
