import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { assertAnswer } from "../support/cases.ts";
import { EDITED, editOf, runSteps, THREE, withProject } from "../support/edits.ts";
import { diffOf, staleReportOf, tagOf } from "../support/internals.ts";
import { numbered } from "../support/trees.ts";

const SMALL = { maxBytes: 1000 };
const bytesBeforeNotice = ({ text }) => Buffer.byteLength(text.slice(0, text.lastIndexOf("\n[")));

test("headers that pass maxBytes are cut, and the field files still has every tag", () =>
  withProject(numbered(60), SMALL, async ({ open }) => {
    for (const dry_run of [true, false]) {
      const answer = await open().edit({ ...editOf(numbered(60)), dry_run });
      const words = `${dry_run ? "nothing" : "all"} was written, but this lists ${
        answer.text.match(/¶/g).length
      } of 60`;
      assertAnswer(answer, { status: "ok", kinds: ["bytes_reached"], paths: numbered(60), diff: "", has: [words] });
      assert.deepEqual(answer.files.map(({ file_hash }) => file_hash), Array(60).fill(tagOf(dry_run ? THREE : EDITED)));
      assert.ok(bytesBeforeNotice(answer) <= 1000);
    }
  }));

test("the diff has only the room that the headers leave", () =>
  withProject(numbered(10), { maxBytes: 900 }, async ({ open }) => {
    const answer = await open().edit(editOf(numbered(10)));
    assertAnswer(answer, { has: ["f009#", `only the diff is cut, at row ${answer.diff.split("\n").length} of 60`] });
    assert.ok(bytesBeforeNotice(answer) <= 900);
  }));

test("a stale edit keeps to maxBytes, and gives tags before lines", () =>
  withProject(numbered(60), SMALL, async ({ root, open }) => {
    const many = await open().call("edit", editOf(numbered(60), "0000"));
    fs.writeFileSync(`${root}/f000`, `${"x".repeat(390)}\n`.repeat(4));
    const long = await open().call("edit", editOf(numbered(2), "0000"));
    assert.match(many.text, /\[nothing was written; this lists \d of 60 stale files/);
    assert.match(long.text, /f001#2543\n\[only the lines are cut/);
    assert.ok(bytesBeforeNotice(many) <= 1000 && bytesBeforeNotice(long) <= 1000);
  }));

test("a stale edit shows three lines around each op, and 60 in all", () =>
  withProject([], {}, async ({ root, open }) => {
    fs.writeFileSync(`${root}/a`, "x\n".repeat(200));
    const shownFor = async (ops) => {
      const { text } = await open().call("edit", { targets: [{ path: "a", file_hash: "0000", ops }] });
      return text.split("\n").slice(2).map((row) => row.replace(":x", "")).join(" ");
    };
    assert.equal(
      await shownFor("delete 900\ndelete 20..21\ninsert head:\n+x"),
      "1 2 3 17 18 19 20 21 22 23 24 197 198 199 200",
    );
    assert.match(await shownFor("delete 1..100"), / 59 60 \[read the file for the rest\]$/);
  }));

test("a stale edit looks at each op a few times, however long the file is", () => {
  let looks = 0;
  const counting = { get: (op, field) => (looks++, op[field]) };
  const ops = Array.from({ length: 1000 }, () => new Proxy({ verb: "delete", first: 900, last: 900 }, counting));
  const file = { shown: "a", before: Buffer.from("x\n".repeat(1000)), ops, sentTag: "0000", anchor: {} };
  runSteps(staleReportOf([file], Infinity));
  assert.ok(looks >= 1000 && looks <= 10_000, `${looks} looks`);
});

test("the diff of a file of very many lines gives up after fewer differences", () => {
  const after = `y\n${"x\n".repeat(499)}`.repeat(500);
  assert.equal(diffOf("a", "x\n".repeat(250_000), after).at(-1), "@@ over 79 lines differ: read the file @@");
});
