import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../mod.ts";
import { runs } from "./support/arbitraries.ts";
import { assertAnswer, grep, testCases } from "./support/cases.ts";
import { tagOf } from "./support/internals.ts";
import { hits, numbered, withTree } from "./support/trees.ts";

const THREE = "one\ntwo\nthree\n";
const target = (ops, path = "a", file_hash = "2543") => ({ path, file_hash, ops });
const edit = (...targets) => ({ tool: "edit", targets });
const WRITE = { write: true };
const HIDE = { ...WRITE, hide: [{ path: "a", lines: [{ start: 3, end: 3 }] }] };

test("a tag ignores line ends and trailing blanks", () =>
  assert.deepEqual(["", "hello\nworld\n", "hello \t\r\nworld\r\n"].map(tagOf), ["5D05", "3030", "3030"]));

// deno-fmt-ignore
testCases([
  ["a header comes before a file's rows in grep",
    { a: `\uFEFF${THREE}` }, grep({ pattern: "two" }),
    { rows: ["¶$ROOT/a#2543", "a:2:two"], files: [{ path: "a", file_hash: "2543", header: "¶$ROOT/a#2543" }] }, WRITE],
  ["a header comes before the lines of read",
    { a: THREE }, { tool: "read", path: "a", line_range: "1" },
    { rows: ["¶$ROOT/a#2543", "1:one"], file_hash: "2543" }],
  ["only 20 files get a header",
    hits(...numbered(21)), grep(), { has: ["f019#"], lacks: ["f020#"] }, WRITE],
  ["large, Latin-1, UTF-16 and redacted files get no header",
    {
      a: "hit\n", b: `hit\n${"x".repeat(512 * 1024 - 3)}`, c: Buffer.from("hit \xe9", "latin1"),
      d: Buffer.from("\uFEFFhit", "utf16le"),
    },
    grep(),
    { total_matches: 4, lacks: ["¶"] }, HIDE],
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
  ["a rollback with no edit to undo says so",
    { a: THREE }, { tool: "rollback", path: "a" }, { has: ["no edit to undo"] }, WRITE],
]);

test("files that come from a source other than the disk cannot be edited", async () => {
  const workspace = openWorkspace({ ...WRITE, source: memorySource({ a: THREE }) });
  assertAnswer(await workspace.call("edit", { targets: [target("delete 1")] }), { code: "EDENIED" });
});

test("an edit keeps mode and links, and leaves nothing behind", () =>
  withTree({ "d/a": THREE, l: { link: "d/a" } }, async (root) => {
    fs.chmodSync(`${root}/d/a`, 0o751);
    await openWorkspace({ root, ...WRITE }).edit({ targets: [target("delete 1", `${root}/l`)] });
    assert.deepEqual(
      [
        fs.readlinkSync(`${root}/l`),
        fs.statSync(`${root}/d/a`).mode & 0o777,
        fs.readFileSync(`${root}/d/a`, "utf8"),
        fs.readdirSync(`${root}/d`),
      ],
      ["d/a", 0o751, "two\nthree\n", ["a"]],
    );
  }));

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

for (const inState of [false, true]) {
  test(`rollback goes back ten edits and forward again, ${inState ? "across workspaces" : "in memory"}`, () =>
    withTree({ a: "0\n" }, async (root) => {
      const stateDir = inState ? `${root}/../state` : undefined;
      const one = openWorkspace({ root, ...WRITE });
      const workspace = () => inState ? openWorkspace({ root, ...WRITE, stateDir }) : one;
      const now = () => fs.readFileSync(`${root}/a`, "utf8");
      for (let count = 1; count <= 12; count++) {
        await workspace().edit({ targets: [target(`replace 1:\n+${count}`, "a", tagOf(now()))] });
      }
      for (let count = 11; count >= 2; count--) {
        await workspace().rollback({ path: "a" });
        assert.equal(now(), `${count}\n`);
      }
      await assert.rejects(workspace().rollback({ path: "a" }), /no edit to undo/);
      const { text } = await workspace().rollback({ path: "a", file_hash: tagOf("12\n") });
      assert.ok(text.includes(`what it replaced is kept as #${tagOf("2\n")}`));
      assert.equal(now(), "12\n");
    }));
}

test("the state folder holds one owner-only record of each kind for a file that was edited", () =>
  withTree({ a: THREE }, async (root) => {
    const stateDir = `${root}/../state`;
    const workspace = openWorkspace({ root, ...WRITE, stateDir });
    await workspace.edit({ targets: [target("delete 1")] });
    await workspace.rollback({ path: "a" });
    const names = fs.readdirSync(stateDir, { recursive: true }).sort();
    const kinds = names.map((name) => name.replace(/\w+\.json$/, "*"));
    assert.deepEqual(kinds, ["anchors", "anchors/*", "undo", "undo/*"]);
    assert.deepEqual(names.filter((name) => fs.statSync(`${stateDir}/${name}`).mode & 0o077), []);
  }));

test("random ops give what a simple model gives, and rollback restores every byte", () => {
  const body = fc.array(fc.constantFrom("x", "", "+é ", "delete 1"), { minLength: 1, maxLength: 3 });
  const line = fc.record({
    text: fc.constantFrom("a", "b ", "", "😀"),
    ending: fc.constantFrom("\n", "\r\n"),
    verb: fc.constantFrom("keep", "keep", "delete", "replace", "insert before", "insert after"),
    body,
  });
  const files = fc.record({
    lines: fc.array(line, { maxLength: 6 }),
    bom: fc.constantFrom("", "\uFEFF"),
    isOpen: fc.boolean(),
    tail: body,
  });
  return withTree({}, (root) =>
    fc.assert(
      fc.property(files, async ({ lines, bom, isOpen, tail }) => {
        isOpen &&= !!lines.at(-1)?.text;
        if (isOpen) lines.at(-1).ending = lines.at(-2)?.ending ?? "\n";
        const joined = (parts) =>
          bom +
          parts.map(({ text, ending }, at) => text + (isOpen && text && at === parts.length - 1 ? "" : ending)).join(
            "",
          );
        const rows = (texts, ending) => texts.map((text) => ({ text, ending }));
        const model = lines.flatMap((line, at) =>
          ({
            keep: [line],
            delete: [],
            replace: rows(line.body, line.ending),
            "insert before": [...rows(line.body, (lines[at - 1] ?? line).ending), line],
            "insert after": [line, ...rows(line.body, line.ending)],
          })[line.verb]
        ).concat(rows(tail, lines.at(-1)?.ending ?? "\n"));
        const op = (head, body) => [head, ...body.map((text) => `+${text}`)].join("\n");
        const ops = lines.flatMap(({ verb, body }, at) =>
          verb === "keep" ? [] : verb === "delete" ? `delete ${at + 1}` : op(`${verb} ${at + 1}:`, body)
        );
        fs.writeFileSync(`${root}/a`, joined(lines));
        const workspace = openWorkspace({ root, ...WRITE });
        const { file_hash } = await workspace.read({ path: "a" });
        const answer = await workspace.edit({
          targets: [target([op("insert tail:", tail), ...ops.reverse()], "a", file_hash)],
        });
        assert.equal(fs.readFileSync(`${root}/a`, "utf8"), joined(model));
        assert.equal(answer.files[0].file_hash, (await workspace.read({ path: "a" })).file_hash);
        if (joined(model) !== joined(lines)) await workspace.rollback({ path: "a" });
        assert.equal(fs.readFileSync(`${root}/a`, "utf8"), joined(lines));
      }),
      runs(300),
    ));
});
