import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { assertAnswer } from "../support/cases.ts";
import { EDITED, editOf, THREE, withProject } from "../support/edits.ts";
import { has, needs, testNeeding } from "../support/needs.ts";
import { moduleUrl } from "../support/project.ts";

const test = testNeeding("acls");

/** The files `a` and `b`, after a shell script has set who may use them. */
function withAccess(script, use) {
  return withProject(["a", "b"], { inState: true }, (project) => {
    const shell = (command) => execSync(command, { cwd: project.root, encoding: "utf8" });
    shell(script);
    const accessOf = (name) => shell(`getfacl -n ${name}; getfattr -d -e hex ${name}`).replace(/# file.*/g, "");
    return use({ ...project, accessOf });
  });
}

const PRIVATE = "chmod 600 a; setfacl -m u:4242:rw a; setfattr -n user.note -v 0x00ff a; setfattr -n user.empty a";

test("an ACL and extended attributes survive an edit, a move and their rollbacks", () =>
  withAccess(PRIVATE, async ({ open, accessOf }) => {
    const before = [accessOf("a"), accessOf("b")];
    assert.match(before[0], /group::---[^]*user\.note=0x00ff/);
    await open().edit(editOf(["a", "b"]));
    assert.deepEqual([accessOf("a"), accessOf("b")], before);
    await open().rollback();
    await open().edit({ targets: [{ path: "a", file_hash: "2543", move_to: "c" }] });
    assert.equal(accessOf("c"), before[0]);
    await open().rollback();
    assert.deepEqual([accessOf("a"), accessOf("b")], before);
  }));

test("a deleted file comes back with its ACL, or on Node for its owner alone", () =>
  withAccess(PRIVATE, async ({ root, open, read, accessOf }) => {
    const before = accessOf("a");
    await open().edit({ targets: [{ path: "a", file_hash: "2543", delete: true }] });
    await open().rollback();
    assert.equal(read("a"), THREE);
    if (has("node")) assert.equal(fs.statSync(`${root}/a`).mode & 0o777, 0o600);
    else assert.equal(accessOf("a"), before);
  }));

test("a folder's default ACL is given to a new file, and not to an edited one", () =>
  withAccess("chmod 640 a; setfacl -d -m u:4242:rw .", async ({ open, accessOf }) => {
    const before = accessOf("a");
    await open().edit({ targets: [...editOf(["a"]).targets, { path: "new", create: "" }] });
    assert.equal(accessOf("a"), before);
    assert.match(accessOf("new"), /user:4242:rw-/);
  }));

test(
  "the owner, the group and the set-id bits survive an edit, and a deletion",
  needs("root"),
  () =>
    withAccess("chown 4242:4243 a; chmod 6750 a", async ({ open, accessOf }) => {
      const before = accessOf("a");
      const { files: [{ file_hash }] } = await open().edit(editOf(["a"]));
      assert.equal(accessOf("a"), before);
      await open().edit({ targets: [{ path: "a", file_hash, delete: true }] });
      await open().rollback({ path: "a" });
      assert.equal(accessOf("a"), before);
    }),
);

test("a private file that another program deleted comes back private", () =>
  withAccess(`${PRIVATE}; chmod 600 b`, async ({ root, open, read, accessOf }) => {
    await open().edit(editOf(["a", "b"]));
    for (const path of ["a", "b"]) {
      fs.rmSync(`${root}/${path}`);
      await open().rollback({ path, file_hash: "2543" });
      assert.equal(read(path), THREE);
      assert.match(accessOf(path), /group::---[^]*other::---/);
    }
  }));

/** Calls a tool in a Deno that can neither make system calls nor run cp. `setUp` is code to run first. */
function callConfined({ root, stateDir }, tool, request, setUp = "") {
  const input = `import fs from "node:fs"; import { openWorkspace } from "${moduleUrl("mod.ts")}"; ${setUp}
    const workspace = openWorkspace(${JSON.stringify({ root, stateDir, write: true })});
    console.log(JSON.stringify(await workspace.call("${tool}", ${JSON.stringify(request)})));`;
  const flags = ["--no-prompt", "--allow-read", "--allow-env", "--allow-sys", "--allow-write"];
  return JSON.parse(spawnSync(process.execPath, ["run", ...flags, "-"], { input, encoding: "utf8" }).stdout);
}

const SHARED = "setfacl -m u:4242:rw a; setfattr -n user.note -v x a; chmod 640 b; setfacl -d -m u:4243:rw .";

test(
  "where attributes cannot be copied, they survive an edit and its rollback all the same",
  needs("deno"),
  () =>
    withAccess(SHARED, (project) => {
      const { root, read, accessOf } = project;
      const state = () => [read("a"), read("b"), accessOf("a"), accessOf("b"), fs.readdirSync(root).sort()];
      const before = state();
      assertAnswer(callConfined(project, "edit", editOf(["a", "b"])), { status: "ok" });
      assert.deepEqual(state(), [EDITED, EDITED, ...before.slice(2)]);
      assertAnswer(callConfined(project, "rollback", {}), { status: "ok" });
      assert.deepEqual(state(), before);
      const fillsUp = `const truncate = fs.ftruncateSync; let calls = 0;
      fs.ftruncateSync = (...args) => { if (++calls === 2) throw new Error("full"); truncate(...args); };`;
      assertAnswer(callConfined(project, "edit", editOf(["a", "b"]), fillsUp), { code: "ESOURCE", has: ["full"] });
      assert.deepEqual(state(), before);
    }),
);

test(
  "there, a file with a link outside is refused if its group might gain",
  needs("deno"),
  () =>
    withAccess(`${SHARED}; ln a ../outside`, (project) => {
      assertAnswer(callConfined(project, "edit", editOf(["a"])), { code: "ESOURCE", has: ["ACL"] });
      assert.deepEqual([project.read("a"), project.read("../outside")], [THREE, THREE]);
    }),
);
