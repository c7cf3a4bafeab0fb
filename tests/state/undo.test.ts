import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { EDITED, editOf, target, THREE, withProject, WRITE } from "../support/edits.ts";
import { digestOf, Snapshots, tagOf } from "../support/internals.ts";
import { has, needs } from "../support/needs.ts";
import { withFsSpy } from "../support/probes.ts";
import { namesUnder, numbered, plant, withTree } from "../support/trees.ts";

const MIB = 1024 * 1024;
const IN_STATE = { inState: true };
const entry = (text) => ({ tag: tagOf(text), base64: Buffer.from(text).toString("base64"), isUndo: true });
const record = (snapshots) => JSON.stringify({ version: 1, snapshots });
const recordsOf = (path) => [`undo/${digestOf(path)}.json`, `anchors/${digestOf(`default:${path}`)}.json`];

/** Files written in one tick of the clock have no order. */
function makeOld(folder) {
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) fs.utimesSync(`${folder}/${name}`, 9, 9);
}

for (const inState of [false, true]) {
  const where = inState ? "in the state folder" : "in memory";

  test(
    `an edit of 260 files can be undone file by file, ${where}`,
    needs("fastDisk"),
    () =>
      withProject(numbered(260), { inState }, async ({ open, read }) => {
        await open().edit(editOf(numbered(260)));
        for (const path of numbered(260)) await open().rollback({ path });
        assert.deepEqual(numbered(260).filter((name) => read(name) !== THREE), []);
      }),
  );

  test(`after a later edit, only 50 files can still be undone, ${where}`, () =>
    withProject([...numbered(60), "a"], { inState }, async ({ open, stateDir }) => {
      await open().edit(editOf(numbered(60)));
      makeOld(`${stateDir}/undo`);
      await open().edit(editOf(["a"]));
      const statuses = [];
      for (const path of [...numbered(60), "a"]) statuses.push((await open().call("rollback", { path })).status);
      assert.deepEqual([statuses.filter((status) => status === "ok").length, statuses.at(-1)], [50, "ok"]);
    }));

  test(`an edit that fails at its last file puts the others back and costs no undo, ${where}`, () =>
    withProject(["a", ...numbered(60)], { inState }, async ({ root, stateDir, open, read }) => {
      const replace = (text) => ({ path: "a", file_hash: tagOf(read("a")), ops: `replace 1:\n+${text}` });
      for (let count = 0; count < 10; count++) await open().edit({ targets: [replace(count)] });
      const failLast = (_, to) => {
        if (to === `${root}/f059`) throw Object.assign(new Error(), { code: "EIO" });
      };
      const targets = [replace("failed"), ...editOf(numbered(60)).targets];
      await assert.rejects(withFsSpy("renameSync", failLast, () => open().edit({ targets })), { code: "ESOURCE" });
      assert.deepEqual([read("a"), read("f000"), fs.readdirSync(root).length], [`9\n${EDITED}`, THREE, 61]);
      if (inState) assert.equal(fs.readdirSync(`${stateDir}/undo`).length, 1);
      for (let count = 0; count < 10; count++) await open().rollback({ path: "a" });
      assert.equal(read("a"), THREE);
    }));
}

test("making room spares the undo of an edit that another process began later", () =>
  withProject(numbered(61), IN_STATE, async ({ stateDir, open }) => {
    await open().edit(editOf(numbered(60)));
    const later = Date.now() / 1000 + 60;
    for (const name of fs.readdirSync(`${stateDir}/undo`)) fs.utimesSync(`${stateDir}/undo/${name}`, later, later);
    await open().edit(editOf(["f060"]));
    assert.equal(fs.readdirSync(`${stateDir}/undo`).length, 61);
  }));

test("an edit too large to be undone is refused beforehand", () =>
  withProject([], {}, async ({ root, open }) => {
    assertAnswer(await open().call("edit", editOf(numbered(10_001))), { code: "EBADINPUT", has: ["10000 files"] });
    for (const name of numbered(257)) {
      fs.writeFileSync(`${root}/${name}`, "");
      fs.truncateSync(`${root}/${name}`, MIB / 2);
    }
    assertAnswer(await open().call("edit", editOf(numbered(257))), { code: "EBADINPUT", has: ["128 MiB"] });
  }));

const DAMAGED = {
  "null": "null",
  "an empty object": "{}",
  "an array": "[]",
  "empty": "",
  "truncated": record([entry("old\n")]).slice(0, -9),
  "of a version that is no number": '{"version":"x","snapshots":[]}',
  "without snapshots": '{"version":1}',
  "of snapshots that are no array": record({ length: 1 }),
  "of entries that are no objects": record([null, 5, "x"]),
  "of an entry without base64": record([{ tag: "2543", isUndo: true }]),
  "of an entry that is not base64": record([{ ...entry("old\n"), base64: "b2xk*Cg==" }]),
  "of an entry whose tag is a number": record([{ ...entry("old\n"), tag: 5 }]),
  "of bytes that do not have their tag": record([{ ...entry("old\n"), base64: entry("garbage").base64 }]),
  "a pipe": { fifo: true },
  "a folder": undefined,
};

for (const [damage, content] of Object.entries(DAMAGED)) {
  test(
    `an undo record that is ${damage} restores nothing, and the file can be edited and rolled back`,
    content?.fifo ? needs("fifos") : {},
    () =>
      withProject(["a"], IN_STATE, async ({ root, stateDir, open, read }) => {
        for (const name of recordsOf(`${root}/a`)) {
          plant(stateDir, content === undefined ? { [`${name}/inner`]: "" } : { [name]: content });
        }
        assertAnswer(await open().call("rollback", { path: "a" }), { code: "EBADINPUT" });
        assertAnswer(await open().call("rollback", { path: "a", file_hash: tagOf("old\n") }), { code: "EBADINPUT" });
        assertAnswer(await open().edit(editOf(["a"])), { status: "ok", kinds: [] });
        await open().rollback({ path: "a" });
        assert.equal(read("a"), THREE);
      }),
  );
}

test("a rollback does not skip a damaged version, but offers the one before it by tag", () =>
  withProject(["a"], IN_STATE, async ({ root, stateDir, open, read }) => {
    plant(stateDir, { [recordsOf(`${root}/a`)[0]]: record([entry("first\n"), {}, entry("third\n")]) });
    await open().rollback({ path: "a" });
    assert.equal(read("a"), "third\n");
    assertAnswer(await open().call("rollback", { path: "a" }), { has: ["no edit to undo", tagOf("first\n")] });
    await open().rollback({ path: "a", file_hash: tagOf("first\n") });
    assert.equal(read("a"), "first\n");
  }));

test("records in a later format are neither overwritten nor removed to make room", () =>
  withProject(["a", "b", ...numbered(210), "z"], IN_STATE, async ({ root, stateDir, open, read }) => {
    const later = '{"version":2,"versions":[]}';
    const names = [recordsOf(`${root}/a`)[0], recordsOf(`${root}/b`)[1]];
    plant(stateDir, Object.fromEntries(names.map((name) => [name, { text: later, mtime: 1 }])));
    assertAnswer(await open().call("edit", editOf(["a"])), { code: "ESOURCE", has: ["needs a later dowse"] });
    assertAnswer(await open().call("edit", editOf(["b"])), { status: "ok", kinds: ["state_failed"] });
    await open().edit(editOf(numbered(210)));
    await open().edit(editOf(["z"]));
    assert.deepEqual([read("a"), ...names.map((name) => read(`../state/${name}`))], [THREE, later, later]);
  }));

const LARGE = { tag: "0000", base64: "A".repeat(MIB / 2) };

function recordEdit({ undo }, paths) {
  const transaction = undo.begin("edit");
  for (const path of paths) {
    transaction.stage(path, [...undo.historyOf(path), LARGE]);
    transaction.commit(path);
  }
  transaction.end();
}

test("anchors in memory keep to 32 MiB, and to 200 files", () => {
  const snapshots = new Snapshots(undefined, "");
  const kept = () => numbered(300).filter((path) => snapshots.anchorsOf(path).length > 0);
  for (const path of numbered(300)) snapshots.noteAnchor(path, LARGE);
  assert.deepEqual(kept(), numbered(300).slice(-64));
  for (const path of numbered(300)) snapshots.noteAnchor(path, { ...LARGE, base64: "" });
  assert.deepEqual(kept(), numbered(300).slice(-200));
});

test("the undo of earlier edits keeps to 64 MiB of memory", () => {
  const snapshots = new Snapshots(undefined, "");
  for (const path of numbered(50)) for (let count = 0; count < 10; count++) recordEdit(snapshots, [path]);
  const kept = numbered(50).filter((path) => snapshots.undo.historyOf(path).length === 10);
  assert.deepEqual(kept, numbered(50).slice(-13));
});

test("a last edit whose undo is over 64 MiB keeps one version of every file", () => {
  const snapshots = new Snapshots(undefined, "");
  for (let count = 0; count < 3; count++) recordEdit(snapshots, numbered(200));
  assert.deepEqual(numbered(200).map((path) => snapshots.undo.historyOf(path).length), Array(200).fill(1));
});

test("the state folder holds one owner-only record of each kind for a file that was edited", () =>
  withTree({ a: THREE }, async (root) => {
    const stateDir = `${root}/../state`;
    const workspace = openWorkspace({ root, ...WRITE, stateDir });
    await workspace.edit({ targets: [target("delete 1")] });
    await workspace.rollback({ path: "a" });
    const names = namesUnder(stateDir).sort();
    const kinds = names.map((name) => name.replace(/[\w-]+\.(json|edit)$/, "*"));
    assert.deepEqual(kinds, ["anchors", "anchors/*", "edits", "edits/*", "undo", "undo/*"]);
    if (has("modes")) assert.deepEqual(names.filter((name) => fs.statSync(`${stateDir}/${name}`).mode & 0o077), []);
  }));
