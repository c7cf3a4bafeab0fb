import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { EDITED, editOf, recordsIn, THREE, withProject, WRITE } from "../support/edits.ts";
import { digestOf, Snapshots, tagOf } from "../support/internals.ts";
import { has, needs } from "../support/needs.ts";
import { withFsSpy } from "../support/probes.ts";
import { namesUnder, numbered, plant, withEnv, withTree } from "../support/trees.ts";

const MIB = 1024 * 1024;
const IN_STATE = { inState: true };
const WRITER = "00000000-1-00000000";
const filesUnder = (folder) => namesUnder(folder).filter((name) => fs.statSync(`${folder}/${name}`).isFile());

/** With the user's state folder at `stateHome`, which counts from the root. */
function withDefaultFolder(stateHome, use) {
  return withTree(
    { a: THREE, "sub/a": THREE },
    (root) => withEnv({ XDG_STATE_HOME: `${root}/${stateHome}` }, () => use(root, `${root}/${stateHome}/dowse`)),
  );
}

test("with no option, undo outlives the workspace, in files that only their owner can read", () =>
  withDefaultFolder("../state", async (root, folder) => {
    assertAnswer(await openWorkspace({ root, ...WRITE }).edit(editOf(["a"])), { kinds: [] });
    await openWorkspace({ root, ...WRITE }).read({ path: "a" });
    await openWorkspace({ root, ...WRITE }).rollback();
    assert.equal(fs.readFileSync(`${root}/a`, "utf8"), THREE);
    assert.deepEqual(fs.readdirSync(folder), ["copies.dowse"]);
    const names = ["", ...namesUnder(folder)];
    if (has("modes")) assert.deepEqual(names.filter((name) => fs.statSync(`${folder}/${name}`).mode & 0o077), []);
  }));

test("with no option, another process sees a change that keeps the tag", () =>
  withDefaultFolder("../state", async (root) => {
    await openWorkspace({ root, ...WRITE }).read({ path: "a" });
    fs.writeFileSync(`${root}/a`, THREE.replace("one", "one "));
    await assert.rejects(openWorkspace({ root, ...WRITE }).edit(editOf(["a"])), { code: "ESTALE" });
  }));

test("nothing is stored by a workspace that cannot write, or that is told to store nothing", () =>
  withDefaultFolder("../state", async (root, folder) => {
    await openWorkspace({ root }).read({ path: "a" });
    await openWorkspace({ root }).grep({ pattern: "one", anchors: true, symbols: true });
    assertAnswer(await openWorkspace({ root, ...WRITE, stateDir: null }).edit(editOf(["a"])), { kinds: [] });
    assert.equal(fs.existsSync(folder), false);
  }));

test("where the default folder cannot be written, an edit says that its undo ends with the process", () =>
  withDefaultFolder("sub/a", async (root) => {
    const workspace = openWorkspace({ root, ...WRITE });
    assertAnswer(await workspace.read({ path: "a" }), { kinds: [] });
    const want = { complete: true, kinds: ["state_failed"], has: ["ends with this process"] };
    assertAnswer(await workspace.edit(editOf(["a"])), want);
    await workspace.rollback();
    assert.equal(fs.readFileSync(`${root}/a`, "utf8"), THREE);
    const named = openWorkspace({ root, ...WRITE, stateDir: `${root}/sub/a/state` });
    await assert.rejects(named.edit(editOf(["a"])), { code: "ESOURCE", message: /state folder/ });
  }));

test(
  "where there is no home, an edit says so too",
  needs("modes"),
  () =>
    withTree({ a: THREE }, (root) =>
      withEnv({ XDG_STATE_HOME: undefined, HOME: "" }, async () => {
        assertAnswer(await openWorkspace({ root, ...WRITE }).edit(editOf(["a"])), { has: ["ends with this process"] });
      })),
);

test("another root or conversation undoes nothing of this one, whole or by path", () =>
  withDefaultFolder("../state", async (root) => {
    await openWorkspace({ root, ...WRITE }).edit(editOf(["sub/a"]));
    for (const [options, path] of [[{ root: `${root}/sub` }, "a"], [{ root, conversation: "other" }, "sub/a"]]) {
      for (const request of [{}, { path }]) {
        await assert.rejects(openWorkspace({ ...options, ...WRITE }).rollback(request), /no edit to undo/);
      }
    }
  }));

test("the copies in a state folder inside the root are in no answer", () =>
  withDefaultFolder("state", async (root, folder) => {
    const workspace = openWorkspace({ root, ...WRITE });
    await workspace.edit(editOf(["a", "sub/a"]));
    assert.ok(filesUnder(folder).length > 0);
    const all = { hidden: true, no_ignore: true };
    for (const [tool, request] of [["glob", { pattern: "**" }], ["grep", { pattern: "one" }], ["tree", {}]]) {
      assertAnswer(await workspace.call(tool, { ...request, ...all }), { complete: true, lacks: ["copies", "binary"] });
    }
  }));

for (const inState of [false, true]) {
  const where = inState ? "in the state folder" : "in memory";

  test(
    `an edit of 60 files can be undone file by file after a later edit, ${where}`,
    needs("fastDisk"),
    () =>
      withProject([...numbered(60), "a"], { inState }, async ({ open, read }) => {
        await open().edit(editOf(numbered(60)));
        await open().edit(editOf(["a"]));
        for (const path of numbered(60)) await open().rollback({ path });
        assert.deepEqual([...numbered(60), "a"].filter((name) => read(name) !== THREE), ["a"]);
      }),
  );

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
      assert.equal(recordsIn(stateDir).length, inState ? 10 : 0);
      for (let count = 0; count < 10; count++) await open().rollback({ path: "a" });
      assert.equal(read("a"), THREE);
    }));
}

test("an edit too large to be undone is refused beforehand", () =>
  withProject([], {}, async ({ root, open }) => {
    assertAnswer(await open().call("edit", editOf(numbered(10_001))), { code: "EBADINPUT", has: ["10000 files"] });
    for (const name of numbered(257)) {
      fs.writeFileSync(`${root}/${name}`, "");
      fs.truncateSync(`${root}/${name}`, MIB / 2);
    }
    assertAnswer(await open().call("edit", editOf(numbered(257))), { code: "EBADINPUT", has: ["128 MiB"] });
  }));

/** The name of another owner's record. Making room goes by the size that the name gives. */
const foreign = (place, size) =>
  `copies.dowse/edits/${String(place).padStart(12, "0")}-${digestOf("other")}-${WRITER}-${size}.done`;

for (const [bound, count, size, kept] of [["512 MiB", 6, 128 * MIB, 4], ["2,000 records", 2003, 1, 2000]]) {
  test(`an edit keeps the earlier records of all owners to ${bound}`, () =>
    withProject(["a"], IN_STATE, async ({ stateDir, open }) => {
      const names = Array.from({ length: count }, (_, at) => foreign(at + 1, size));
      plant(stateDir, Object.fromEntries(names.map((name) => [name, ""])));
      await open().edit(editOf(["a"]));
      assert.deepEqual(recordsIn(stateDir).slice(0, -1), names.slice(-kept).map((name) => `${stateDir}/${name}`));
    }));
}

test("an edit drops copies that are over a week old, but nothing else, and no other format", () =>
  withProject(["a", "b", "c"], IN_STATE, async ({ stateDir, open }) => {
    await open().edit(editOf(["a"]));
    const spared = {
      [foreign(0, 1)]: '{"version":3}',
      "hidden/x.json": "",
      "undo/mine.json": "",
      [`undo/${digestOf("x")}.json`]: '{"version":1}',
      "journal.ndjson": "",
    };
    plant(stateDir, spared);
    const old = filesUnder(stateDir);
    const editAfter = async (days, name) => {
      const time = Date.now() / 1000 - days * 86_400;
      for (const each of old) fs.utimesSync(`${stateDir}/${each}`, time, time);
      await open().edit(editOf([name]));
      return old.filter((each) => fs.existsSync(`${stateDir}/${each}`)).sort();
    };
    assert.equal((await editAfter(6, "b")).length, 7);
    assert.deepEqual(await editAfter(8, "c"), Object.keys(spared).sort());
  }));

test("a version whose bytes are damaged is never restored, nor passed over in silence", () =>
  withProject(["a", "b"], IN_STATE, async ({ stateDir, open, read }) => {
    await open().edit(editOf(["a"]));
    await open().edit({ targets: ["a", "b"].map((path) => ({ path, old: "two", new: "2" })) });
    const record = recordsIn(stateDir)[1];
    fs.writeFileSync(record, fs.readFileSync(record, "latin1").replace("\ntwo\n", "\nTWO\n"), "latin1");
    assertAnswer(await open().call("rollback", { path: "a" }), { code: "ESOURCE", has: ["damaged", tagOf(THREE)] });
    await open().rollback({ path: "b" });
    assertAnswer(await open().call("rollback", {}), { code: "ESOURCE", has: ["damaged"] });
    assertAnswer(await open().call("rollback", {}), { code: "ESTALE" });
    assert.deepEqual([read("a"), read("b")], ["2\nthree\n", THREE]);
  }));

const entry = (text) => ({ tag: tagOf(text), base64: Buffer.from(text).toString("base64"), isUndo: true });
const list = (snapshots) => JSON.stringify({ version: 1, snapshots });
const listsOf = (path) => [`undo/${digestOf(path)}.json`, `anchors/${digestOf(`default:${path}`)}.json`];

const DAMAGED = {
  "null": "null",
  "an empty object": "{}",
  "an array": "[]",
  "empty": "",
  "truncated": list([entry("old\n")]).slice(0, -9),
  "of a version that is no number": '{"version":"x","snapshots":[]}',
  "without snapshots": '{"version":1}',
  "of snapshots that are no array": list({ length: 1 }),
  "of entries that are no objects": list([null, 5, "x"]),
  "of an entry without base64": list([{ tag: "2543", isUndo: true }]),
  "of an entry that is not base64": list([{ ...entry("old\n"), base64: "b2xk*Cg==" }]),
  "of an entry whose tag is a number": list([{ ...entry("old\n"), tag: 5 }]),
  "of bytes that do not have their tag": list([{ ...entry("old\n"), base64: entry("garbage").base64 }]),
  "a pipe": { fifo: true },
  "a folder": undefined,
};

for (const [damage, content] of Object.entries(DAMAGED)) {
  test(
    `a stored file that is ${damage} restores nothing, and the file can be edited and rolled back`,
    content?.fifo ? needs("fifos") : {},
    () =>
      withProject(["a"], IN_STATE, async ({ root, stateDir, open, read }) => {
        const record = foreign(1, 1).replace(digestOf("other"), digestOf(`default:${root}/`));
        for (const name of [...listsOf(`${root}/a`), record]) {
          plant(stateDir, content === undefined ? { [`${name}/inner`]: "" } : { [name]: content });
        }
        assertAnswer(await open().call("rollback", { path: "a" }), { code: "EBADINPUT" });
        assertAnswer(await open().call("rollback", { path: "a", file_hash: tagOf("old\n") }), { code: "EBADINPUT" });
        assertAnswer(await open().call("rollback", {}), { code: "ESOURCE", has: ["damaged"] });
        assertAnswer(await open().edit(editOf(["a"])), { status: "ok", kinds: [] });
        await open().rollback({ path: "a" });
        assert.equal(read("a"), THREE);
      }),
  );
}

test("a rollback does not skip a damaged version of format 1, but offers the one before it by tag", () =>
  withProject(["a"], IN_STATE, async ({ root, stateDir, open, read }) => {
    plant(stateDir, { [listsOf(`${root}/a`)[0]]: list([entry("first\n"), {}, entry("third\n")]) });
    await open().rollback({ path: "a" });
    assert.equal(read("a"), "third\n");
    assertAnswer(await open().call("rollback", { path: "a" }), { has: ["no edit to undo", tagOf("first\n")] });
    await open().rollback({ path: "a", file_hash: tagOf("first\n") });
    assert.equal(read("a"), "first\n");
  }));

test("an anchor in a later format is not overwritten", () =>
  withProject(["a"], IN_STATE, async ({ stateDir, open }) => {
    await open().read({ path: "a" });
    const anchor = `${stateDir}/${filesUnder(stateDir).find((name) => name.includes("anchors"))}`;
    fs.writeFileSync(anchor, '{"version":3}');
    assertAnswer(await open().read({ path: "a" }), { kinds: ["state_failed"], has: ["needs a later dowse"] });
    assert.equal(fs.readFileSync(anchor, "utf8"), '{"version":3}');
  }));

const snapshotsIn = (folder) => new Snapshots({ folder, isDefault: false, conversation: "", root: "/" });

test("anchors in memory keep to 64 MiB, and to 1,000 versions", () => {
  const [snapshots, paths] = [snapshotsIn(undefined), numbered(1100)];
  const kept = () => paths.filter((path) => snapshots.anchored(path, "0000"));
  const large = new Uint8Array(MIB / 2);
  for (const path of paths) snapshots.noteAnchor(path, "0000", large);
  assert.deepEqual(kept(), paths.slice(-128));
  for (const path of paths) snapshots.noteAnchor(path, "0000", new Uint8Array());
  assert.deepEqual(kept(), paths.slice(-1000));
});

test("anchors on disk are cut back to 1,000 versions", needs("fastDisk"), () =>
  withTree({}, (folder) => {
    const snapshots = snapshotsIn(folder);
    for (const path of numbered(1300)) snapshots.noteAnchor(path, "0000", new Uint8Array());
    assert.ok(filesUnder(folder).length <= 1250);
    snapshotsIn(folder).noteAnchor("last", "0000", new Uint8Array());
    assert.equal(filesUnder(folder).length, 1000);
  }));

test("the undo of earlier edits keeps to 128 MiB of memory", () => {
  const snapshots = snapshotsIn(undefined);
  const bytes = new Uint8Array(30 * MIB);
  const writers = numbered(7, "00000000-1-00000");
  for (const writer of writers) {
    const record = snapshots.edits.open(writer);
    const before = { size: bytes.length, digest: "", read: () => bytes };
    record.write({ isPlanned: true, folders: [], files: [{ path: "/a", before }] });
    record.finish();
    snapshots.edits.trim(writer);
  }
  assert.deepEqual(snapshots.entries().map(({ id }) => id), writers.slice(-5));
});
