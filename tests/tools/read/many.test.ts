import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { runs } from "../../support/arbitraries.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";
import { line, rules } from "../../support/secrets.ts";
import { withTree } from "../../support/trees.ts";

const read = (more) => ({ tool: "read", ...more });
const many = (count, row) => Array.from({ length: count }, (_, at) => `${row(at + 1)}\n`).join("");
const LEAN = { lean: true };
const TEXTS = { a: "one\ntwo\nthree\n", b: "uno\ndos\n" };
const BOX = { "a.ts": "class Box {\n  /**\n   * Puts.\n   */\n  put() {}\n  // Gets.\n  get() {}\n}\n" };
const LONG = { "a.py": many(300, (n) => `def f${n}():\n  return "${"x".repeat(60)}"`) };
const DEF = "def f():\n  pass\n";

// deno-fmt-ignore
testCases([
  ["ranges are shown in order, and each line once",
    TEXTS, read({ path: "a", line_range: "3,1-1,3-" }), { text: "1:one\n3:three" }, LEAN],
  ["several files stand under their paths, and each may have its own lines",
    TEXTS, read({ path: ["b", "a:2"] }), { text: "b\n1:uno\n2:dos\na\n2:two", paths: ["b", "a"] }, LEAN],
  ["a file whose name looks like lines is read as itself",
    { ...TEXTS, "a:2": "own\n" }, read({ path: "a:2" }), { text: "1:own" }, LEAN],
  ["under lean a file has its tag where writing is on",
    TEXTS, read({ path: "a:1" }), { text: "a#2543\n1:one" }, { lean: true, write: true }],
  ["one bad path does not lose the others",
    TEXTS, read({ path: ["c", "../d", "b"] }), { lines: ["1:uno", "2:dos"], kinds: ["skipped", "skipped"] }],
  ["a request whose paths are all bad is an error that names each",
    TEXTS, read({ path: ["c", "d"] }), { code: "ENOENT", has: ["path c", "path d"] }],
  ["a range past the end does not lose the others",
    TEXTS, read({ path: "a", line_range: "1,9" }), { status: "ok", lines: ["1:one"], kinds: ["past_end"] }],
  ["a read needs a path or a symbol", TEXTS, read({ path: [] }), { code: "EBADINPUT" }],
  ["too many paths are refused", TEXTS, read({ path: Array(51).fill("a") }), { code: "EBADINPUT", field: "path" }],
  ["too many ranges are refused",
    TEXTS, read({ path: "a", line_range: Array(101).fill(1).join() }), { code: "EBADINPUT", has: ["100"] }],
  ["a long file does not crowd out a short one after it",
    { ...LONG, ...TEXTS }, read({ path: ["a.py", "b"] }), { has: ["2:dos", "1:def f1"] }, { maxBytes: 900 }],
  ["under lean a file that does not fit ends with the outline of the rest",
    LONG, read({ path: "a.py" }), { has: ["[outline of the rest]\n", " more\n"], kinds: ["bytes_reached"] },
    { lean: true, maxBytes: 3000 }],
  ["without lean the outline of the rest is a notice",
    LONG, read({ path: "a.py" }), { kinds: ["bytes_reached", "next_page", "overview"] }, { maxBytes: 3000 }],
  ["doc adds the comment above, and a missing symbol does not lose the others",
    BOX, read({ path: "a.ts", symbol: ["put", "got"], doc: true }),
    { lines: ["2:  /**", "3:   * Puts.", "4:   */", "5:  put() {}"], has: ["nearest is get"] }],
  ["under lean a member has its comment and its whole name",
    BOX, read({ path: "a.ts", symbol: "get" }), { text: "[Box/get 7]\n6:  // Gets.\n7:  get() {}" }, LEAN],
  ["a directive is no comment",
    { "a.c": "#include <a.h>\nint f() {}\n" }, read({ path: "a.c", symbol: "f" }), { text: "2:int f() {}" }, LEAN],
  ["of overloads, the one with a body is shown",
    { "a.ts": "function f(a: 1);\nfunction f(a) {}\n" }, read({ path: "a.ts", symbol: "f" }),
    { lines: ["2:function f(a) {}"], complete: true }],
  ["all overloads that have a body are shown",
    { "A.java": "class A {\nvoid f() {}\nvoid f(int a) {}\n}\n" }, read({ symbol: "f" }),
    { lines: ["2:void f() {}", "3:void f(int a) {}"] }],
  ["with no path, a definition beats one in a test, which is named",
    { "a_test.py": DEF, "b.py": "f()\n", "z.py": DEF }, read({ symbol: "f" }),
    { text: "z.py\n1:def f():\n2:  pass\n[also at a_test.py:1-2]" }, LEAN],
  ["with no path, several definitions are listed",
    { "a.py": DEF, "b.py": DEF }, read({ symbol: "f" }), { status: "ok", rows: ["a.py:1-2 f", "b.py:1-2 f"] }],
  ["a folder narrows the search for a symbol",
    { "a.py": DEF, "d/b.py": DEF }, read({ path: "d", symbol: "f" }), { paths: ["d/b.py"] }],
  ["a name that is only used has no definition",
    { "a.py": "f()\n" }, read({ symbol: "f" }), { status: "no_match", has: ["1 file"] }],
  ["a name in a file that cannot be parsed is no proof of absence",
    { "a.unknown": "proc f\n" }, read({ symbol: "f" }), { status: "incomplete", has: ["a.unknown"] }],
  ["a name that may be hidden is said to be",
    { "a.py": DEF, ...rules(line(1, "a.py")) }, read({ symbol: "f" }), { kinds: ["redacted"] }],
  ["offset and limit are the first line and how many",
    TEXTS, read({ file_path: "a", offset: 2, limit: "1" }), { text: "2:two" }, LEAN],
  ["start_line and end_line give a range",
    TEXTS, read({ path: "a", start_line: 2, end_line: -1 }), { text: "2:two\n3:three" }, LEAN],
  ["the line_range of next wins over offset",
    TEXTS, read({ path: "a", offset: 1, limit: 3, line_range: "3" }), { text: "3:three" }, LEAN],
  ["a limit that is no number is refused", TEXTS, read({ path: "a", limit: "all" }), { field: "limit" }, LEAN],
], { slow: false });

test("following next shows each line that was asked for once", async () => {
  const file = fc.array(fc.nat(70), { minLength: 1, maxLength: 12 });
  const files = fc.array(file, { minLength: 1, maxLength: 3 });
  const cases = fc.tuple(files, fc.integer({ min: 1, max: 200 }), fc.boolean());
  await fc.assert(
    fc.asyncProperty(cases, async ([files, maxBytes, lean]) => {
      const texts = files.map((lengths, at) => many(lengths.length, (n) => `f${at}-${n};`.padEnd(lengths[n - 1], "é")));
      const source = memorySource({ ...texts });
      await using workspace = openWorkspace({ source, maxBytes: maxBytes + 20, lean });
      const seen = [];
      for (let next = {}; next;) {
        const answer = await workspace.read({ path: Object.keys(texts), line_range: "1-4,7-", ...next });
        seen.push(...answer.text.match(/f\d-\d+;/g));
        assert.ok(!answer.next || !answer.complete);
        next = answer.next;
      }
      assert.deepEqual(seen.sort(), texts.join("").match(/f\d-(?![56];)\d+;/g).sort());
    }),
    runs(100),
  );
});

test("a file over 10 MiB is read by ranges, in any encoding, with its hidden lines masked", () => {
  const text = many(300_000, (n) => `${n} é${"x".repeat(30)}\r`) + "last";
  const files = { a: text, b: Buffer.from(`\uFEFF${text}`, "utf16le"), c: `\0${text}`, ...rules(line(299_999)) };
  return withTree(files, async (root) => {
    await using workspace = openWorkspace({ root, lean: true });
    const row = (n) => `${n}:${n} é${"x".repeat(30)}`;
    const ask = (path, line_range) => workspace.call("read", { path, line_range });
    assertAnswer(await ask("a", "1,299999-"), { rows: [row(1), "299999:[hidden]", row(300_000), "300001:last"] });
    assertAnswer(await ask("b", "1,299999"), { rows: [row(1), row(299_999)], complete: true });
    assertAnswer(await ask("a", "400000"), { status: "no_match", has: ["300001 lines"] });
    assertAnswer(await ask("c", "1"), { code: "EBADINPUT" });
    assert.match((await ask("a")).next.line_range, /^\d+-$/);
    const stopped = await workspace.read({ path: "a:300000" }, { signal: AbortSignal.abort() });
    assertAnswer(stopped, { status: "incomplete", kinds: ["cancelled"] });
  });
});

test("a notebook's image shows as its size, and that row cannot be written back", () => {
  const notebook = `{\n"image/png": "${"iVBORw0K".repeat(100)}",\n"bases": "${"ACGT".repeat(100)}"\n}\n`;
  return withTree({ "a.ipynb": notebook }, async (root) => {
    await using workspace = openWorkspace({ root, write: true });
    const answer = await workspace.read({ path: "a.ipynb" });
    const row = '"image/png": "[base64, 800 characters]",';
    assertAnswer(answer, { has: [`2:${row}`, "ACGT".repeat(100)] });
    const targets = [{ path: "a.ipynb", file_hash: answer.file_hash, ops: `replace 2:\n+ ${row}` }];
    assertAnswer(await workspace.call("edit", { targets }), { code: "EBADINPUT", field: "ops" });
    assert.equal(fs.readFileSync(`${root}/a.ipynb`, "utf8"), notebook);
  });
});

test("the parts of a symbol add up to full, in one request or several, and across processes", () =>
  withTree({ "a.py": "def f():\n  a\n  b\n  hit\n" }, async (root) => {
    const depthAfter = async (conversation, ...ranges) => {
      const options = { root, stateDir: `${root}/../state`, conversation };
      for (const line_range of ranges) await openWorkspace(options).read({ path: "a.py", line_range });
      return (await openWorkspace(options).grep({ pattern: "hit", symbols: true })).matches[0].symbol.depth;
    };
    assert.equal(await depthAfter("one", "1-2,3-4"), "full");
    assert.equal(await depthAfter("two", "3-4", "2", "1"), "full");
    assert.equal(await depthAfter("gap", "3-4", "1"), "signature");
    assert.equal(await depthAfter("tail", "2-4"), null);
  }));

test("an image stored as an array of short lines takes one row", async () => {
  const image = [...Array(900).fill(`${"iVBORw0K".repeat(9)}\n`), "Ag==\n"];
  const notebook = JSON.stringify({ "image/png": image, source: ["df"] }, null, 1);
  await using workspace = openWorkspace({ source: memorySource({ "a.ipynb": notebook }), lean: true });
  assertAnswer(await workspace.read({ path: "a.ipynb" }), {
    complete: true,
    has: ['\n3:  "[base64, 64804 characters]" (to line 903)\n904: ],', '906:  "df"'],
  });
  assertAnswer(await workspace.read({ path: "a.ipynb:5-6,9-11" }), {
    text: '5:  "[base64, 144 characters]" (to line 6)\n9:  "[base64, 216 characters]" (to line 11)',
  });
});
