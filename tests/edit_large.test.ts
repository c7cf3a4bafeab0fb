// Large edits: their answers, their work, and what may happen while they run.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { assertAnswer } from "./support/cases.ts";
import { EDITED, editOf, THREE, withProject } from "./support/edits.ts";
import { applyOps, diffOf, parseOps, staleReportOf, tagOf, withDiskSpy } from "./support/internals.ts";
import { withFsSpy } from "./support/probes.ts";
import { numbered } from "./support/trees.ts";

const SMALL = { maxBytes: 1000 };
const bytesBeforeNotice = ({ text }) => Buffer.byteLength(text.slice(0, text.lastIndexOf("\n[")));

function runSteps(steps) {
  for (let pauses = 0;; pauses++) {
    const { done, value } = steps.next();
    if (done) return { value, pauses };
  }
}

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

test("reading and applying many ops offer pauses", () => {
  const parsed = runSteps(parseOps(Array.from({ length: 30_000 }, (_, at) => `delete ${at + 1}`).join("\n")));
  const applied = runSteps(applyOps("x\n".repeat(30_001), parsed.value));
  assert.deepEqual([applied.value, parsed.pauses > 20, applied.pauses > 20], ["x\n", true, true]);
});

test("the diff of a file of very many lines gives up after fewer differences", () => {
  const after = `y\n${"x\n".repeat(499)}`.repeat(500);
  assert.equal(diffOf("a", "x\n".repeat(250_000), after).at(-1), "@@ over 79 lines differ: read the file @@");
});

test("an edit lists each folder once, and looks at each file a few times", () =>
  withProject(numbered(300), { inState: true }, async ({ open }) => {
    let listings = 0;
    let looks = 0;
    const edit = () => withDiskSpy("statOf", () => looks++, () => open().edit(editOf(numbered(300))));
    await withFsSpy("readdirSync", () => listings++, edit);
    assert.equal(listings, 3);
    assert.ok(looks < 20 * 300, `${looks} looks`);
  }));

const PHASES = {
  "finding": [withDiskSpy, "realPath"],
  "locking": [withFsSpy, "writeFileSync"],
  "reading": [withDiskSpy, "readFile"],
  "staging": [withFsSpy, "fsyncSync"],
};

for (const [phase, [spying, method]] of Object.entries(PHASES)) {
  test(`a cancel while an edit is ${phase} its files stops it at once, and leaves nothing`, () =>
    withProject(numbered(30), { inState: true }, async ({ root, stateDir, open, read }) => {
      const workspace = open();
      const controller = new AbortController();
      let calls = 0;
      const edit = () => workspace.edit(editOf(numbered(30)), { signal: controller.signal });
      const answer = await spying(method, () => ++calls === 10 && controller.abort(), edit);
      assertAnswer(answer, { status: "incomplete", kinds: ["cancelled"], has: ["before anything was written"] });
      assert.ok(calls <= 12, `${calls} calls`);
      assert.deepEqual(fs.readdirSync(root).map(read), Array(30).fill(THREE));
      assert.deepEqual(fs.existsSync(stateDir) ? fs.readdirSync(`${stateDir}/undo`) : [], []);
    }));
}

test("a cancel after the first rename lets the edit finish", () =>
  withProject(["a", "b"], {}, async ({ open, read }) => {
    const controller = new AbortController();
    const edit = () => open().edit(editOf(["a", "b"]), { signal: controller.signal });
    assertAnswer(await withFsSpy("renameSync", () => controller.abort(), edit), { status: "ok", complete: true });
    assert.deepEqual([controller.signal.aborted, read("a"), read("b")], [true, EDITED, EDITED]);
  }));

test("an edit that takes minutes keeps its locks from looking abandoned", () =>
  withProject(numbered(20), {}, async ({ root, open }) => {
    const { now } = Date;
    const ages = [];
    let skipped = 0;
    const takeSixSeconds = () => {
      const locks = fs.readdirSync(root).filter((name) => /^\.dowse-[^.]+$/.test(name));
      ages.push(...locks.map((name) => Date.now() - fs.statSync(`${root}/${name}`).mtimeMs));
      skipped += 6000;
      // Long enough for a pause to be due.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6);
    };
    Date.now = () => now() + skipped;
    try {
      const edit = () => withFsSpy("renameSync", takeSixSeconds, () => open().edit(editOf(numbered(20))));
      await withFsSpy("fsyncSync", takeSixSeconds, edit);
    } finally {
      Date.now = now;
    }
    assert.ok(ages.length > 0 && Math.max(...ages) < 20_000);
  }));

test("what another program writes just before the rename is kept, and the earlier files are put back", () =>
  withProject(["a", "b"], {}, async ({ root, open, read }) => {
    const writeB = (_, to) => to === `${root}/a` && fs.writeFileSync(`${root}/b`, "theirs\n");
    const answer = await withFsSpy("renameSync", writeB, () => open().call("edit", editOf(["a", "b"])));
    assertAnswer(answer, { code: "ESTALE", has: ["b was changed by another program"] });
    assert.deepEqual([read("a"), read("b")], [THREE, "theirs\n"]);
  }));
