import { Buffer } from "node:buffer";
import { testCases } from "./support/cases.ts";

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
  ["read refuses a file over 10 MiB",
    { a: "x\n".repeat(5 << 20) + "x" }, read(), { code: "EBADINPUT", has: ["10 MiB"] }],
  ["read refuses a file outside the root",
    { "../b": "x\n" }, read({ path: "../b" }), { code: "EOUTSIDE" }],
], { slow: false });
