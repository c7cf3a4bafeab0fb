import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";
import { edit, HIDE, target, THREE, WRITE } from "../../support/edits.ts";
import { tagOf } from "../../support/internals.ts";
import { withTree } from "../../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["an edit is denied while writing is off",
    { a: THREE }, edit(target("delete 1")), { code: "EDENIED" }],
  ["a dry run shows the diff",
    { a: THREE }, { ...edit(target("replace 2:\n+2")), dry_run: true },
    { diff: "--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three" }, WRITE],
  ["a stale tag is answered with the current tag and lines",
    { a: "hello\nworld\n" }, edit(target("delete 2")), { code: "ESTALE", has: ["a#3030\n1:hello\n2:world"] }, WRITE],
  ["an op on a line that does not exist is refused",
    { a: THREE }, edit(target("delete 3..4")), { code: "EBADINPUT", has: ["has 3 lines"] }, WRITE],
  ["ops that overlap are refused",
    { a: THREE }, edit(target("delete 1..3\ninsert after 1:\n+x")), { has: ["overlap"] }, WRITE],
  ["a row of text that lacks its + is refused",
    { a: THREE }, edit(target("replace 1:\nx")), { has: ["row 2 of ops is not an op"] }, WRITE],
  ["a replace with no lines is refused, with advice to use delete",
    { a: THREE }, edit(target("replace 1:")), { has: ["use delete"] }, WRITE],
  ["one file cannot be named twice in an edit, even by a link",
    { a: THREE, l: { link: "a" } }, edit(target("delete 1"), target("delete 2", "l")), { has: ["named twice"] }, WRITE],
  ["a file in an allowed folder outside the root cannot be edited",
    { "../o/a": THREE }, edit(target("delete 1", "../o/a")), { code: "EOUTSIDE" }, { ...WRITE, allow: ["$ROOT/../o"] }],
  ["git's own files cannot be edited, even through a link",
    { ".git/a": THREE, l: { link: ".git/a" } }, edit(target("delete 1", "l")), { code: "EDENIED" }, WRITE],
  ["a file with hidden text cannot be edited",
    { a: THREE }, edit(target("delete 1")), { code: "EDENIED" }, HIDE],
  ["the rules file cannot be edited",
    { ".dowse.json": "{}" }, edit(target("delete 1", ".dowse.json", tagOf("{}"))), { code: "EDENIED" }, WRITE],
]);

test("files that come from a source other than the disk cannot be edited", async () => {
  const workspace = openWorkspace({ ...WRITE, source: memorySource({ a: THREE }) });
  assertAnswer(await workspace.call("edit", { targets: [target("delete 1")] }), { code: "EDENIED" });
});

test("a change that keeps the tag is still stale, and a retry of the edit succeeds", () =>
  withTree({ a: THREE, b: THREE }, async (root) => {
    const open = () => openWorkspace({ root, ...WRITE, stateDir: `${root}/../state` });
    await open().grep({ pattern: "two" });
    fs.writeFileSync(`${root}/b`, THREE.replace("two", "two "));
    const request = { targets: [target("delete 1"), target("delete 1", "b")] };
    await assert.rejects(open().edit(request), { code: "ESTALE" });
    assert.equal(fs.readFileSync(`${root}/a`, "utf8"), THREE);
    assert.equal((await open().edit(request)).status, "ok");
  }));
