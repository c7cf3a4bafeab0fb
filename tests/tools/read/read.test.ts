import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { testCases } from "../../support/cases.ts";
import { CLIENT } from "../../support/samples.ts";

const read = (more = {}) => ({ tool: "read", path: "a", ...more });
const THREE = { a: "one\ntwo\nthree\n" };

// deno-fmt-ignore
testCases([
  ["read gives a whole file with numbered lines",
    THREE, read(), { lines: ["1:one", "2:two", "3:three"], complete: true }],
  ["a range that runs past the end gives the lines that exist",
    THREE, read({ line_range: "2-99" }), { lines: ["2:two", "3:three"], complete: true }],
  ["a range that starts past the end is reported as such",
    THREE, read({ line_range: "4-5" }), { status: "no_match", kinds: ["past_end"] }],
  ["an empty file is said to be empty",
    { a: "" }, read(), { status: "ok", has: ["a is empty"] }],
  ["a file in UTF-16 with CRLF is read as plain lines",
    { a: Buffer.from("\uFEFFé\r\nb", "utf16le") }, read(), { lines: ["1:é", "2:b"] }],
  ["a full answer gives the next range",
    { a: `${"x".repeat(97)}\n`.repeat(9) }, read(),
    { next: { line_range: "3-9" }, has: ['line_range "3-9"'], complete: false }, { maxBytes: 290 }],
  ["a line longer than the answer is cut, and the next range starts after it",
    { a: `${"é".repeat(999)}\nb\n` }, read(),
    { next: { line_range: "2-2" }, has: ["é…", "line 1 is cut"] }, { maxBytes: 300 }],
  ["read refuses a binary file",
    { a: "x\0" }, read(), { code: "EBADINPUT", has: ["binary"] }],
  ["read refuses a folder",
    { "a/": "" }, read(), { code: "EBADINPUT", has: ["folder"] }],
  ["read refuses a file outside the root",
    { "../b": "x\n" }, read({ path: "../b" }), { code: "EOUTSIDE" }],
], { slow: false });

const readSymbol = (symbol) => ({ tool: "read", path: "a.ts", symbol });

// deno-fmt-ignore
testCases([
  ["read finds a symbol by its name path",
    CLIENT, readSymbol("Client.timeout"), { lines: ["2:  timeout() {", "3:    return hit;", "4:  }"] }],
  ["a symbol whose whole name path matches wins over a nested one",
    CLIENT, readSymbol("timeout"), { lines: ["6:function timeout() {}"], complete: true }],
  ["read tells of other symbols of the same name",
    { "a.ts": "class A { m() {} }\nclass B { m() {} }" }, readSymbol("m"), { complete: false, has: ["B/m at 2-2"] }],
  ["a missing symbol that is near no name is answered with none",
    CLIENT, readSymbol("serialize"), { status: "no_match", lacks: ["nearest"] }],
  ["a member that is sought in the wrong owner is answered with its own",
    { "a.py": "class Box:\n  def get(self): pass\n" }, { tool: "read", path: "a.py", symbol: "Container.get" },
    { status: "no_match", has: ["nearest is Box/get"] }],
  ["a missing symbol is answered with the nearest name",
    CLIENT, readSymbol("timout"), { status: "no_match", has: ["nearest is timeout"] }],
  ["a symbol in a dotted namespace can be named with a slash",
    { "a.ts": "namespace N.M { function q() {} }" }, readSymbol("M/q"), { status: "ok" }],
  ["a line range narrows a symbol",
    CLIENT, { ...readSymbol("Client"), line_range: "4-9" }, { lines: ["4:  }", "5:}"] }],
  ["a line range that misses its symbol is refused",
    CLIENT, { ...readSymbol("Client"), line_range: "6" }, { code: "EBADINPUT", has: ["lines 1-5"] }],
]);

test("following next gives all of a long symbol", async () => {
  const workspace = openWorkspace({ source: memorySource(CLIENT), maxBytes: 30 });
  const lines = [];
  for (let next = {}; next;) {
    const answer = await workspace.read({ path: "a.ts", symbol: "Client", ...next });
    lines.push(...answer.text.match(/^\d+(?=:)/gm));
    next = answer.next;
  }
  assert.equal(lines.join(), "1,2,3,4,5");
});
