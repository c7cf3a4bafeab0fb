import { Buffer } from "node:buffer";
import { testCases } from "./support/cases.ts";

const read = (more = {}) => ({ tool: "read", path: "a", ...more });
const THREE = { a: "one\ntwo\nthree\n" };

// deno-fmt-ignore
testCases([
  ["a whole file", THREE, read(), { lines: ["1:one", "2:two", "3:three"], complete: true }],
  ["a range that runs past the end", THREE, read({ line_range: "2-99" }), { lines: ["2:two", "3:three"], complete: true }],
  ["a range that starts past it", THREE, read({ line_range: "4-5" }), { status: "no_match", kinds: ["past_end"] }],
  ["an empty file", { a: "" }, read(), { status: "ok", has: ["a is empty"] }],
  ["UTF-16 with CRLF", { a: Buffer.from("\uFEFFé\r\nb", "utf16le") }, read(), { lines: ["1:é", "2:b"] }],
  ["a full answer gives the next range", { a: `${"x".repeat(97)}\n`.repeat(9) }, read(), { next: { line_range: "3-9" }, has: ['line_range "3-9"'], complete: false }, { maxBytes: 290 }],
  ["a line longer than the answer is cut, and passed", { a: `${"é".repeat(999)}\nb\n` }, read(), { next: { line_range: "2-2" }, has: ["é…", "line 1 is cut"] }, { maxBytes: 300 }],
  ["a binary file", { a: "x\0" }, read(), { code: "EBADINPUT", has: ["binary"] }],
  ["a folder", { "a/": "" }, read(), { code: "EBADINPUT", has: ["folder"] }],
  ["a file over 10 MiB", { a: "x\n".repeat(5 << 20) + "x" }, read(), { code: "EBADINPUT", has: ["10 MiB"] }],
  ["outside the root", { "../b": "x\n" }, read({ path: "../b" }), { code: "EOUTSIDE" }],
], { slow: false });
