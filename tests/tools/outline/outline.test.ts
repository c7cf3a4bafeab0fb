import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { testCases } from "../../support/cases.ts";

const outline = (path, more = {}) => ({ tool: "outline", path, ...more });
const many = (count, row) => Array.from({ length: count }, (_, at) => `${row(at)}\n`).join("");
const BOX = "class Box:\n  @cached\n  def put(\n    self, # me\n    a,\n  ) -> int:\n    b = 1\ndef f(): pass\n";
const CLASSES = many(9, (a) => `class C${a} {\n${many(9, (b) => `  m${b}() {}`)}}`);
const GO = { "a.go": "package a\ntype T struct{}\nfunc f() {}\n", "b.go": "package a\nfunc (t T) M() {}\n" };

// deno-fmt-ignore
testCases([
  ["an outline nests definitions, and leaves local variables out",
    { "a.py": BOX }, outline("a.py"), { text: "Box 1-7\n put 2-7\nf 8", complete: true }],
  ["a signature is a head on one line, without decorators or comments",
    { "a.py": BOX }, outline("a.py", { signatures: true }),
    { text: "class Box 1-7\n def put(self, a) -> int 2-7\ndef f() 8" }],
  ["symbols holds the rows as data",
    { "a.py": BOX }, outline("a.py", { symbol: "put" }),
    { text: "Box/put 2-7", symbols: [{ path: "a.py", name: "Box/put", kind: "method", start_line: 2, end_line: 7 }] }],
  ["a missing symbol is answered with the nearest name",
    { "a.py": BOX }, outline("a.py", { symbol: "Bax" }), { status: "no_match", has: ["nearest is Box"] }],
  ["members are found in the other files of a folder",
    GO, outline(".", { symbol: "T" }), { text: "a.go\n T 2\nb.go\n T/M 2" }],
  ["a folder shows each file's top level, and names the files that have no parser",
    { "d/a.py": BOX, "d/b.unknown": "x\n" }, outline("d"),
    { rows: ["d/a.py", " class Box 1-7", " function f 8"], kinds: ["unparsed"], has: ["d/b.unknown"] }],
  ["one bad path does not lose the others",
    { "a.py": BOX }, outline(["b.py", "a.py"]), { has: [" f 8", "b.py does not exist"], complete: false }],
  ["a file with no parser is said to have none",
    { a: "x\n" }, outline("a"), { status: "incomplete", has: ["no parser"] }],
  ["a file too large to parse is said to be",
    { "a.ts": "//\n".repeat(400_000) }, outline("a.ts"), { status: "incomplete", has: ["1 MiB"] }],
  ["a file with no definitions is said to have none",
    { "a.ts": "f();\n" }, outline("a.ts"), { status: "no_match", has: ["no definitions"] }],
  ["a large file folds its deepest level first",
    { "a.ts": CLASSES }, outline("a.ts"), { has: ["C8 89-99 +9", " m0 2\n"], complete: false }, { maxBytes: 200 }],
  ["under lean, a top level that is cut says where to go on without offset",
    { "a.ts": CLASSES }, outline("a.ts"), { has: ['"a.ts:23-"'], kinds: ["bytes_reached"] },
    { maxBytes: 25, lean: true }],
  ["a folder that does not fit folds its tests first",
    { "src/a.py": BOX, ...Object.fromEntries([..."abcdef"].map((name) => [`tests/${name}.py`, BOX])) }, outline("."),
    { rows: ["src/a.py", " class Box 1-7", " function f 8", "the other files, by folder:", "tests/ 6 files"],
      complete: false }, { maxBytes: 100 }],
], { slow: false });

test("following next gives each definition of a file once, and all the top level of a folder", async () => {
  const files = Object.fromEntries([..."abcdef"].map((name) => [`${name}/d/a.ts`, CLASSES]));
  const namesIn = async (path, maxBytes) => {
    await using workspace = openWorkspace({ source: memorySource(files), maxBytes });
    const names = [];
    for (let next = {}; next;) {
      const answer = await workspace.outline({ path, ...next });
      assert.ok(maxBytes === 0 || answer.text.split("\n[")[0].length <= maxBytes);
      names.push(...answer.symbols.map(({ path, name }) => `${path} ${name}`));
      next = answer.next;
    }
    return names.sort();
  };
  assert.deepEqual(await namesIn("a/d/a.ts", 150), await namesIn("a/d/a.ts", 0));
  assert.deepEqual([...new Set(await namesIn(".", 150))], await namesIn(".", 0));
});

test("a folder's pages go on inside a file that fills one by itself", async () => {
  const long = many(40, (at) => `def f${at}(): pass`);
  const files = { "a.py": BOX, "b.py": long, "c.py": long, "d.py": BOX };
  const namesIn = async (maxBytes) => {
    await using workspace = openWorkspace({ source: memorySource(files), maxBytes });
    const names = [];
    for (let request = { path: ".", offset: 0 }; request;) {
      const { symbols, next } = await workspace.outline(request);
      names.push(...symbols.map(({ path, name }) => `${path} ${name}`));
      request = next && { ...request, ...next };
    }
    return names.sort();
  };
  const all = await namesIn(0);
  assert.equal(all.length, 84);
  for (const maxBytes of [10, 150]) assert.deepEqual(await namesIn(maxBytes), all);
});
