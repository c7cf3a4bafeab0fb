import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { testWrites } from "../support/edits.ts";
import { numbered, withTree } from "../support/trees.ts";

const replace = (pattern, replacement, more = {}) => ({ tool: "replace", pattern, replacement, ...more });
const TWO = { a: "get(x)\n", b: "get(y) get(z) forget(z)\n" };
const CODE = { "a.ts": 'function get() {} // get\nget("get é", get());\n' };
const LATIN_1 = Uint8Array.from("get \xe9\n", (char) => char.charCodeAt(0));

// deno-fmt-ignore
testWrites([
  ["every match in every file is replaced, and counted",
    TWO, replace("\\bget\\((?<key>\\w)\\)", "at[$1]${key}$$"),
    { total_matches: 3, files_with_matches: 2, has: ["replaced 3 matches in 2 files", "1:at[x]x$"],
      disk: { a: "at[x]x$\n", b: "at[y]y$ at[z]z$ forget(z)\n" } }],
  ["with fixed, a $ is text", TWO, replace("(x)", "$1", { fixed: true }), { disk: { a: "get$1\n" } }],
  ["a group that does not exist is refused", TWO, replace("(get)", "$1_all"), { code: "EBADINPUT", has: ["${1}"] }],
  ["a replacement may be empty", TWO, replace("get", "", { path: "a" }), { disk: { a: "(x)\n" } }],
  ["a new line ends as the file's do",
    { a: "\uFEFFa,b\r\nc\r\n" }, replace(",|$", "\n"), { disk: { a: "\uFEFFa\r\nb\r\n\r\nc\r\n\r\n" } }],
  ["a match may span lines", { a: "a\r\nb\r\n" }, replace("a\\nb", "c"), { disk: { a: "c\r\n" } }],
  ["an empty match splits no character", { a: "é\n" }, replace("x*", "-"), { disk: { a: "-é-\n" } }],
  ["nor does a pattern of bytes", { a: "é\n" }, replace("(?-u:\\xc3)", ""), { code: "EBADINPUT" }],
  ["only is judged match by match",
    CODE, replace("get", "put", { only: "code" }),
    { disk: { "a.ts": 'function put() {} // get\nput("get é", put());\n' } }],
  ["where only cannot be told, the answer says that all is replaced",
    { "a.txt": "get\n" }, replace("get", "put", { only: "code" }),
    { has: ["a.txt, so all matches there are replaced"], disk: { "a.txt": "put\n" } }],
  ["tests: false spares test code beside other code",
    { "a.rs": "fn get() {}\n#[test]\nfn t() { get(); }\n", "tests/b.rs": "get\n" },
    replace("get", "put", { tests: false }),
    { disk: { "a.rs": "fn put() {}\n#[test]\nfn t() { get(); }\n", "tests/b.rs": "get\n" } }],
  ["a dry run shows the diff",
    TWO, replace("get", "put", { dry_run: true }), { has: ["nothing was written", "+put(x)"] }],
  ["no match is said, with hints", TWO, replace("GET", "x"), { status: "no_match", has: ["ignore_case"] }],
  ["a hidden file that it left is named",
    { ...TWO, ".github/ci.yml": "get\n" }, replace("get", "put"),
    { has: [".github/ci.yml"], disk: { ".github/ci.yml": "get\n" } }],
  ["nothing is written if a matching file is not UTF-8",
    { ...TWO, c: LATIN_1 }, replace("get", "put"), { code: "EBADINPUT" }],
  ["nor if one has hidden text",
    { ...TWO, c: "get\nsecret\n" }, replace("get", "put"), { code: "EDENIED", lacks: ["secret"] },
    { hide: [{ path: "c", lines: [{ start: 2, end: 2 }] }] }],
  ["nor if the search was not complete",
    { ...TWO, c: `${"x".repeat(17 << 20)}\nget\n` }, replace("get", "put"),
    { status: "incomplete", has: ["nothing was written"] }],
  ["nor outside the root", { "../out/a": "get\n" }, replace("get", "put", { path: "../out" }), { code: "EOUTSIDE" }],
  ["nor unless writing is on", TWO, replace("get", "put"), { code: "EDENIED" }, { write: false }],
  ["a host's ceiling on results does not cut it short",
    TWO, replace("get", "put"), { files_with_matches: 2, disk: { b: "put(y) put(z) forput(z)\n" } }, { maxResults: 1 }],
  ["it tells of syntax that it breaks", CODE, replace("\\{\\}", "{"), { kinds: ["syntax"], disk: {} }],
  ["one that changes nothing says so",
    { a: "a\r\n" }, replace("\\r\\n", "\n"), { has: ["nothing changed"], lacks: ["replaced"] }],
  ["one rollback undoes it", TWO, [replace("get", "put"), { tool: "rollback" }], { disk: TWO }],
]);

test("what a state folder in the root keeps of an edit is neither found nor replaced", () =>
  withTree({ a: "get(1)\n" }, async (root) => {
    await using workspace = openWorkspace({ root, write: true, stateDir: `${root}/state` });
    await workspace.replace({ pattern: "1", replacement: "2" });
    assert.equal((await workspace.grep({ pattern: "get\\(1" })).status, "no_match");
    assert.equal((await workspace.replace({ pattern: "get\\(", replacement: "put(" })).files_with_matches, 1);
  }));

test("the lean answers to a large rename and to its rollback stay short", () => {
  const line = `${"long ".repeat(40)}getUser(${"long ".repeat(40)})\n`;
  const names = numbered(300, `${"folder/".repeat(9)}file`);
  return withTree(Object.fromEntries(names.map((name) => [name, line])), async (root) => {
    await using workspace = openWorkspace({ root, write: true, lean: true });
    const { text, total_matches } = await workspace.replace({ pattern: "getUser", replacement: "findUser" });
    assert.ok(total_matches === 300 && text.length < 1000 && text.includes("findUser("), text);
    assert.ok((await workspace.rollback()).text.length < 1200);
    assert.equal((await workspace.grep({ pattern: "getUser", mode: "count" })).total_matches, 300);
  });
});
