// Large edits: their work, and what may happen while they run.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertAnswer } from "../support/cases.ts";
import { contentsOf, EDITED, editOf, THREE, withProject } from "../support/edits.ts";
import { withDiskSpy } from "../support/internals.ts";
import { withFsSpy } from "../support/probes.ts";
import { numbered } from "../support/trees.ts";

test("an edit lists a few folders, and looks at each file a few times", () =>
  withProject(numbered(300), { inState: true }, async ({ open }) => {
    let listings = 0;
    let looks = 0;
    const edit = () => withDiskSpy("stat", () => looks++, () => open().edit(editOf(numbered(300))));
    await withDiskSpy("list", () => listings++, edit);
    // The workspace three times, the log of edits four times, and the anchors once.
    assert.equal(listings, 8);
    assert.ok(looks >= 300 && looks < 6 * 300, `${looks} looks`);
  }));

const PHASES = {
  "finding": [withDiskSpy, "realPath"],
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
      assert.deepEqual(Object.values(fs.existsSync(stateDir) ? contentsOf(stateDir) : {}).filter(Array.isArray), []);
    }));
}

test("an edit takes one lock for each folder, and a cancel meanwhile leaves none", () =>
  withProject(numbered(30).flatMap((name) => [`${name}/a`, `${name}/b`]), {}, async ({ root, open }) => {
    const [before, controller, locks] = [contentsOf(root), new AbortController(), []];
    const names = Object.keys(before).filter((name) => /[ab]$/.test(name));
    const edit = () => open().edit(editOf(names), { signal: controller.signal });
    const note = (path) => /\.dowse-[^.]+$/.test(path) && locks.push(path) === 10 && controller.abort();
    assertAnswer(await withDiskSpy("create", note, edit), { status: "incomplete", kinds: ["cancelled"] });
    assert.deepEqual([new Set(locks.map((path) => path.split("/").at(-2))).size, contentsOf(root)], [10, before]);
  }));

test("a cancel after the first rename lets the edit finish", () =>
  withProject(["a", "b"], { inState: true }, async ({ root, open, read }) => {
    const controller = new AbortController();
    const edit = () => open().edit(editOf(["a", "b"]), { signal: controller.signal });
    const cancel = (_, to) => to === `${root}/a` && controller.abort();
    assertAnswer(await withFsSpy("renameSync", cancel, edit), { status: "ok", complete: true });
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
