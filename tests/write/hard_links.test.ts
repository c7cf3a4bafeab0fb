import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAnswer } from "../support/cases.ts";
import { contentsOf, EDITED, editOf, THREE, withProject } from "../support/edits.ts";
import { needs, testNeeding } from "../support/needs.ts";
import { withReplaced } from "../support/probes.ts";

const test = testNeeding("hardLinks");

/** The file `a`, with these further names. */
function withLinks(links, use) {
  return withProject(["a"], { inState: true }, (project) => {
    const { root } = project;
    for (const name of links) {
      fs.mkdirSync(`${root}/${name}`.replace(/[^/]+$/, ""), { recursive: true });
      fs.linkSync(`${root}/a`, `${root}/${name}`);
    }
    const assertOneFile = (names, text) => {
      const stats = names.map((name) => fs.statSync(`${root}/${name}`, { bigint: true }));
      assert.deepEqual(names.map(project.read), names.map(() => text));
      assert.deepEqual([new Set(stats.map(({ ino }) => ino)).size, Number(stats[0].nlink)], [1, names.length]);
    };
    return use({ ...project, assertOneFile });
  });
}

test("an edit and each kind of rollback reach a file's other names, also ignored ones, which stay linked", () => {
  const links = ["b", "node_modules/.x/c"];
  return withLinks(links, async ({ open, assertOneFile }) => {
    for (const request of [{}, { path: "a" }, { path: "b" }]) {
      const want = { complete: true, kinds: ["hard_link"], has: [links.join(", ")] };
      assertAnswer(await open().edit(editOf(["a"])), want);
      assertOneFile(["a", ...links], EDITED);
      await open().rollback(request);
      assertOneFile(["a", ...links], THREE);
    }
    assertAnswer(await open().call("rollback", { path: "a" }), { has: ["no edit to undo"] });
  });
});

test("a replace that matches two names changes the file once", () =>
  withLinks(["b", ".c"], async ({ open, assertOneFile }) => {
    await open().replace({ pattern: "one", replacement: "one one" });
    assertOneFile(["a", "b", ".c"], `one ${THREE}`);
  }));

test("a link outside the root or in .git keeps the old contents, and the answer says so", async () => {
  for (const far of ["../far", ".git/far"]) {
    await withLinks(["b", far], async ({ open, read, assertOneFile }) => {
      assertAnswer(await open().edit({ ...editOf(["a"]), dry_run: true }), { has: ["keeps the old contents of a"] });
      assertAnswer(await open().edit(editOf(["a"])), { complete: true, has: ["keeps the old contents of a"] });
      assertOneFile(["a", "b"], EDITED);
      assert.equal(read(far), THREE);
    });
  }
});

test("two names cannot get different contents", () =>
  withLinks(["b"], async ({ root, open }) => {
    const before = contentsOf(root);
    const targets = ["a", "b"].map((path) => ({ path, old: "one", new: path }));
    assertAnswer(await open().call("edit", { targets }), { code: "EBADINPUT", has: ["hard links of one file"] });
    assert.deepEqual(contentsOf(root), before);
  }));

test("a name that is moved, or deleted with the others, stays linked", () =>
  withLinks(["b"], async ({ open, assertOneFile }) => {
    await open().edit({ targets: [{ path: "a", file_hash: "2543", move_to: "d/a" }] });
    assertOneFile(["d/a", "b"], THREE);
    await open().rollback();
    assertOneFile(["a", "b"], THREE);
    await open().edit({ targets: ["a", "b"].map((path) => ({ path, file_hash: "2543", delete: true })) });
    await open().rollback();
    assertOneFile(["a", "b"], THREE);
  }));

test("a rollback joins names that a kill between their renames had parted", () =>
  withLinks(["b"], async ({ root, open, assertOneFile }) => {
    await open().edit(editOf(["a"]));
    fs.rmSync(`${root}/b`);
    fs.writeFileSync(`${root}/b`, THREE);
    await open().rollback();
    assertOneFile(["a", "b"], THREE);
  }));

test(
  "on a disk that gives all files one number, two files that are edited alike stay two",
  needs("nodeFs"),
  () =>
    withProject(["a", "b"], {}, async ({ root, open }) => {
      const numberless = (lstatSync) => (...asked) => {
        const stats = lstatSync(...asked);
        return stats && Object.assign(stats, { ino: 0, mtimeMs: Date.now() - Date.now() % 10_000 });
      };
      await withReplaced(fs, "lstatSync", numberless, () => open().edit(editOf(["a", "b"])));
      assert.deepEqual(["a", "b"].map((name) => fs.statSync(`${root}/${name}`).nlink), [1, 1]);
    }),
);
