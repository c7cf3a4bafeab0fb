// Moving and deleting any file or folder.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { edit, testWrites, THREE } from "../../support/edits.ts";
import { needs } from "../../support/needs.ts";
import { numbered, plant, withTree } from "../../support/trees.ts";

const move = (path, move_to, more = {}) => ({ path, move_to, ...more });
const remove = (path) => ({ path, delete: true });
const D = { "d/a": THREE, "d/e/b": "b\n" };
const LITTER = ".dowse-000000000001-5bce98f7-32636-6bf80a36.new";
const rules = (...hide) => JSON.stringify({ version: 1, hide });

// deno-fmt-ignore
testWrites([
  ["a folder is one row", D, edit(move("d/", "n/m/")),
    { text: "n/m/ is moved from d/ (2 files)", disk: { "n/m/a": THREE, "n/m/e/b": "b\n", d: null } }],
  ["a deleted folder is one row", D, edit(remove("d")), { text: "d/ is deleted (2 files)", disk: { d: null } }],
  ["and so is its undo", D, [edit(move("d", "n")), { tool: "rollback" }],
    { rows: ["undid the last edit, of 4 files", "d/ is restored (2 files)"], disk: { ...D, n: null } }],
  ["a dry run moves nothing", D, { ...edit(move("d", "n")), dry_run: true }, { has: ["dry run", "n/ is moved"] }],
  ["a binary file has no diff", { i: "\0\x01" }, edit(remove("i")), { text: "i is deleted", disk: { i: null } }],
  ["nor a tag to check", { i: "\0" }, edit(move("i", "j", { file_hash: "0000" })), { has: ["leave file_hash out"] }],
  ["a folder has none either", D, edit(move("d", "n", { file_hash: "0000" })), { code: "EBADINPUT" }],
  ["a folder does not move into itself", D, edit(move("d", "d/e/n")), { code: "EBADINPUT", has: ["inside d/"] }],
  ["nor onto itself", D, edit(move("d", "./d")), { code: "EBADINPUT" }],
  ["nor onto a file", { ...D, n: "" }, edit(move("d", "n")), { code: "ESTALE" }],
  ["nor onto a broken link", { ...D, n: { link: "gone" } }, edit(move("d", "n")), { code: "ESTALE" }],
  ["nor out of the root", D, edit(move("d", "../n")), { code: "EOUTSIDE" }],
  ["nor into git's folder", { ...D, ".git/HEAD": "" }, edit(move("d", ".git/d")), { code: "EDENIED" }],
  ["a move onto a folder says what to send", { ...D, f: "" }, edit(move("f", "d")), { code: "ESTALE", has: ["d/f"] }],
  ["the root stays", D, edit(remove(".")), { code: "EBADINPUT" }],
  ["git's folder stays", { ".git/HEAD": "" }, edit(remove(".git")), { code: "EDENIED" }],
  ["as does a folder that holds one", { ...D, "d/e/.git/HEAD": "" }, edit(move("d", "n")), { code: "EDENIED" }],
  ["or holds rules", { ...D, "d/.dowse.json": rules() }, edit(move("d", "n")), { code: "EDENIED" }],
  ["or a pipe", { ...D, "d/p": { fifo: true } }, edit(remove("d")), { code: "EBADINPUT", has: ["pipe"] }],
  ["a hidden file does not escape with its folder",
    { ...D, ".dowse.json": rules({ path: "d/e" }) }, edit(move("d", "n")), { code: "EDENIED" }],
  ["nor does text that a pattern hides there",
    { ...D, ".dowse.json": rules({ path: "d", pattern: "two" }) }, edit(move("d", "n")), { code: "EDENIED" }],
  ["nor a file that a rule reaches through a link",
    { "d/l": { link: "../s" }, "s/k": "x", ".dowse.json": rules({ path: "d/l/k" }) }, edit(move("d", "n")),
    { code: "EDENIED" }],
  ["a secret moves under its name", { "d/.env": "KEY=s3cret\n" }, edit(move("d", "n")),
    { lacks: ["s3cret"], disk: { "n/.env": "KEY=s3cret\n" } }],
  ["but is not deleted", { "d/.env": "KEY=s3cret\n" }, edit(remove("d")), { code: "EDENIED" }],
  ["a link that will lead elsewhere is named", { ...D, f: "", "d/in": { link: "a" }, "d/out": { link: "../f" } },
    edit(move("d", "n/m")), { has: ["now: n/m/out]"], disk: { "n/m/in": THREE } }],
  ["a file of a folder can go elsewhere, or change", D,
    edit(move("d", "n"), move("d/e", "e"), { path: "d/a", old: "one", new: "1" }),
    { disk: { "n/a": "1\ntwo\nthree\n", "e/b": "b\n", "n/e": null, d: null } }],
  ["nothing is created in a folder that goes", D, edit(move("d", "n"), { path: "d/c", create: "" }),
    { code: "EBADINPUT" }],
  ["but it is in the new one", D, edit(move("d", "n"), { path: "n/c", create: "c" }),
    { disk: { "n/c": "c", "n/a": THREE } }],
  ["one bad target keeps the folder", { ...D, f: "" }, edit(move("d", "n"), { path: "f", old: "x", new: "" }),
    { status: "error" }],
  ["a move takes ops", D, edit(move("d/a", "c", { file_hash: "2543", ops: "delete 1" })),
    { has: ["is moved from d/a", "--- a/d/a\n+++ b/c", "-one"], disk: { c: "two\nthree\n", "d/a": null } }],
  ["and old, also from another target", D, edit({ path: "d/a", old: "one", new: "1" },
    move("d/a", "c", { old: "two", new: "2" })),
    { has: ["moved from d/a and changed: 1-2"], disk: { c: "1\n2\nthree\n" } }, { lean: true }],
  ["but not delete", D, edit(move("d/a", "c", { delete: true })), { code: "EBADINPUT" }],
  ["head and tail need no tag", D, edit({ path: "d/e/b", ops: "insert head:\n+a\ninsert tail:\n+c" }),
    { disk: { "d/e/b": "a\nb\nc\n" } }],
  ["a line number does", D, edit({ path: "d/a", ops: "insert tail:\n+c\ndelete 1" }), { has: ["file_hash"] }],
]);

/** Every entry, with its mode, and its bytes or a link's text. */
function stateOf(folder: string) {
  return Object.fromEntries(
    fs.readdirSync(folder).sort().map((name) => {
      const [path, stat] = [`${folder}/${name}`, fs.lstatSync(`${folder}/${name}`)];
      if (stat.isSymbolicLink()) return [name, fs.readlinkSync(path)];
      return [name, [stat.mode, stat.isFile() ? fs.readFileSync(path, "latin1") : stateOf(path)]];
    }),
  );
}

const MIXED = {
  ".gitignore": "*.log\n",
  "d/.hidden": "h",
  "d/x.log": "ignored",
  "d/run": "#!/bin/sh\n",
  "d/locked": "read only",
  "d/i.png": new Uint8Array([0x89, 0, 0xff, 0xfe]),
  "d/empty/deeper/": "",
  "d/private/f": "",
  "d/to_file": { link: "run" },
  "d/to_folder": { link: "private" },
  "d/broken": { link: "../../nowhere" },
};

for (const target of [move("d", "n"), remove("d")]) {
  test(
    `every byte, mode, link and folder survives ${JSON.stringify(target)} and its undo`,
    needs("links"),
    () =>
      withTree(MIXED, async (root) => {
        for (const [name, mode] of Object.entries({ run: 0o755, locked: 0o444, private: 0o700, empty: 0o750 })) {
          fs.chmodSync(`${root}/d/${name}`, mode);
        }
        const { d, ...rest } = stateOf(root);
        const open = () => openWorkspace({ root, write: true, stateDir: `${root}/../state` });
        await using first = open(), second = open();
        await first.edit({ targets: [target] });
        assert.deepEqual(stateOf(root), "move_to" in target ? { ...rest, n: d } : rest);
        await second.call("rollback", {});
        assert.deepEqual(stateOf(root), { ...rest, d });
      }),
  );
}

test("an empty folder is moved, and that is undone", () =>
  withTree({ "d/": "" }, async (root) => {
    await using workspace = openWorkspace({ root, write: true });
    await workspace.edit({ targets: [move("d", "n/m")] });
    assert.deepEqual([fs.readdirSync(root), fs.readdirSync(`${root}/n`)], [["n"], ["m"]]);
    await workspace.call("rollback", {});
    assert.deepEqual(fs.readdirSync(root), ["d"]);
  }));

test("a file too large to read is moved and deleted, within the limit on an edit", () =>
  withTree({ big: "line\n".repeat(2_200_000), "d/huge": "" }, async (root) => {
    await using workspace = openWorkspace({ root, write: true, stateDir: null });
    await workspace.edit({ targets: [move("big", "large")] });
    await workspace.edit({ targets: [remove("large")] });
    for (const _ of [1, 2]) await workspace.call("rollback", {});
    assert.equal(fs.statSync(`${root}/big`).size, 11_000_000);
    fs.truncateSync(`${root}/d/huge`, 129 << 20);
    for (const path of ["d", "d/huge"]) {
      assert.match((await workspace.call("edit", { targets: [move(path, "n")] })).text, /128 MiB/);
    }
    assert.deepEqual(fs.readdirSync(root).sort(), ["big", "d"]);
  }));

test(
  "a rollback leaves a file that has taken a link's place",
  needs("links"),
  () =>
    withTree(
      { "d/l": { link: "x" }, ...Object.fromEntries(numbered(2, "d/").map((name) => [name, ""])) },
      async (root) => {
        await using workspace = openWorkspace({ root, write: true });
        await workspace.edit({ targets: [remove("d")] });
        plant(root, { "d/l": "x" });
        assert.equal((await workspace.call("rollback", {})).error?.code, "ESTALE");
        assert.deepEqual(fs.readdirSync(`${root}/d`), ["l"]);
      },
    ),
);

test("a name changes only its case, or the disk is blamed", () =>
  withTree(D, async (root) => {
    await using workspace = openWorkspace({ root, write: true });
    const ignoresCase = fs.existsSync(`${root}/D`);
    const { text } = await workspace.call("edit", { targets: [move("d", "D")] });
    assert.match(text, ignoresCase ? /same name as d on this disk/ : /^D\/ is moved/);
    assert.deepEqual(fs.readdirSync(root), [ignoresCase ? "d" : "D"]);
  }));

test(
  "a link that a killed edit left is cleared, not moved",
  needs("links"),
  () =>
    withTree({ "d/a": "", [`d/${LITTER}`]: { link: "a" } }, async (root) => {
      fs.lutimesSync(`${root}/d/${LITTER}`, 1000, 1000);
      await using workspace = openWorkspace({ root, write: true });
      await workspace.edit({ targets: [move("d", "n")] });
      assert.deepEqual([fs.readdirSync(root), fs.readdirSync(`${root}/n`)], [["n"], ["a"]]);
    }),
);
