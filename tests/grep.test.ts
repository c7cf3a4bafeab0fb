import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource } from "../mod.ts";
import { patterns, runs, texts } from "./support/arbitraries.ts";
import { grep, testCases } from "./support/cases.ts";
import { SLOW, tunedWorkspace } from "./support/internals.ts";
import { hits } from "./support/trees.ts";

const match = (more) => ({ matches: [{ path: "a", line: 1, column: 1, ...more }] });
const x = (count) => "x".repeat(count);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

// deno-fmt-ignore
testCases([
  ["a whole answer", { a: "no\né hit hit\n", b: "no\n", "c.png": "hit" }, grep(), {
    status: "ok", complete: true, text: "a:2:é hit hit", notices: [], ...match({ line: 2, column: 3, text: "é hit hit" }),
    files: [{ path: "a" }], total_matches: 1, files_with_matches: 1, files_searched: 3, totals_exact: true, engine: "builtin",
  }],
  ["nothing matched", hits("a"), grep({ pattern: "TODO" }), { status: "no_match", complete: true, text: "nothing matched TODO" }],
  ["several patterns", { a: "a.b\naxb\nc\n" }, grep({ pattern: ["a.b", "c"], fixed: true }), { rows: ["a:1:a.b", "a:3:c"] }],
  ["flags stay inside their pattern", { a: "A\nB\n" }, grep({ pattern: ["(?i)a", "b"] }), { rows: ["a:1:A"] }],
  ["whole words, either case", { a: "HITS\né_HIT\n(HIT)\n" }, grep({ word: true, ignore_case: true }), { rows: ["a:3:(HIT)"] }],
  ["an empty line matches, the end of the file does not", { a: "a\n\n", b: "" }, grep({ pattern: "^$" }), { text: "a:2:" }],
  ["files mode", { a: "hit\nhit\n", b: "no" }, grep({ mode: "files" }), { text: "a", matches: [], files: [{ path: "a" }] }],
  ["count mode", { a: "hit hit\nhit", b: "hit" }, grep({ mode: "count", limit: 1 }), { rows: ["a:2"], files: [{ path: "a", count: 2 }], total_matches: 3, totals_exact: true, has: ["first 1 files"] }],

  ["shared context appears once", { a: "p\nhit\nq\nhit\nr\ns\n" }, grep({ context: 1 }), {
    text: "a-1-p\na:2:hit\na-3-q\na:4:hit\na-5-r",
    matches: [
      { path: "a", line: 2, column: 1, text: "hit", before: [{ line: 1, text: "p" }], after: [{ line: 3, text: "q" }] },
      { path: "a", line: 4, column: 1, text: "hit", after: [{ line: 5, text: "r" }] },
    ],
  }],
  ["before and after override context", { a: "p\nhit\nq\n" }, grep({ context: 1, before: 0 }), { text: "a:2:hit\na-3-q" }],
  ["context is clamped", { a: `${"p\n".repeat(30)}hit\n` }, grep({ before: 99 }), { has: ["a-11-p"], lacks: ["a-10-p"] }],
  ["a cut match is not shown as context", { a: "hit\nq\nhit\nr\n" }, grep({ context: 3, limit: 1 }), { rows: ["a:1:hit", "a-2-q"] }],

  ["a match of several lines", { a: "x\nhit\r\nnext\nz" }, grep({ pattern: "t\\nn", context: 1 }), { text: "a-1-x\na:2:hit\na:3:next\na-4-z", total_matches: 1 }],
  ["its fields", { a: "hit\nnext\n" }, grep({ pattern: "(?s)i.*x", multiline: true }), match({ column: 2, text: "hit\nnext", end_line: 2 })],
  ["a match that ends with its newline", { a: "hit\nhit\nz\n" }, grep({ pattern: "hit\\n" }), { text: "a:1:hit\na:2:hit" }],
  ["matches that share a line show it once", { a: "a\nb a\nb\n" }, grep({ pattern: "a\\nb" }), { text: "a:1:a\na:2:b a\na:3:b" }],
  ["\\s stays within a line", { a: "a\nb\n" }, grep({ pattern: "a\\sb", hints: false }), { status: "no_match" }],
  ["(?s) needs multiline", {}, grep({ pattern: "(?s)a.b" }), { code: "EBADINPUT", has: ["multiline"] }],

  ["BOMs are not text", { a: "\uFEFFhit\r\n", b: utf16("é\r\nhit\r\n"), c: utf16("hit").swap16() }, grep({ pattern: "^hit$" }), { text: "a:1:hit\nb:2:hit\nc:1:hit" }],
  ["other bytes are shown as U+FFFD", { a: Buffer.from("caf\xe9 hit", "latin1") }, grep(), match({ column: 6, text: "caf\uFFFD hit" })],
  ["an explicit \\r finds CRLF", { a: "hit\r\nhit\n" }, grep({ pattern: "\\r$" }), match({ column: 4, text: "hit" })],
  ["a lone CR is not passed on", { a: "hit\rx\n" }, grep(), { text: "a:1:hit␍x" }],
  ["binary by NUL, control bytes or name", { a: "hit\0", b: "hit\x01\x02", "c.PNG": "hit", "d.dat": "hit", e: "hit \x1b[0m" }, grep(), { paths: ["d.dat", "e"], complete: true, files_searched: 5 }],
  ["a NUL past 8 KiB is text", { a: `hit\n${x(8192)}\0` }, grep(), { text: "a:1:hit" }],
  ["named binary files", { a: "hit\0\nhit", "b.png": "hit", c: "\0" }, grep({ path: ["a", "b.png", "c"] }), { text: "binary file a matches\nbinary file b.png matches", matches: [] }],

  ["400 characters are not clipped", { a: `hit${"😀".repeat(397)}` }, grep(), match({ text: `hit${"😀".repeat(397)}` })],
  ["401 are", { a: `hit${"😀".repeat(398)}` }, grep(), match({ text: `hit${"😀".repeat(397)}…`, truncated: true })],
  ["the window moves to the match", { a: `${"é".repeat(900)}hit${x(900)}` }, grep(), match({ column: 901, text: `…${"é".repeat(100)}hit${x(297)}…`, truncated: true, text_column: 801 })],
  ["far into a line, columns still count characters", { a: `${"é😀x".repeat(30000)}hit` }, grep(), match({ column: 90001, text: `…x${"é😀x".repeat(33)}hit`, truncated: true, text_column: 89901 })],
  ["a match across the edge is held whole", { a: `${x(398)}hit` }, grep(), match({ column: 399, text: `…${x(100)}hit`, truncated: true, text_column: 299 })],
  ["context is clipped", { a: `hit\n${x(2000)}` }, grep({ after: 1 }), { rows: ["a:1:hit", `a-2-${x(400)}…`] }],

  ["the default limit", { a: "hit\n".repeat(201) }, grep(), { complete: false, total_matches: 201, totals_exact: true, has: ["a:200:", "[showing first 200 matches: narrow the pattern or raise limit]"], lacks: ["a:201:"] }],
  ["exactly the limit is no cut", hits("a", "b"), grep({ limit: 2 }), { complete: true, kinds: [] }],
  ["a full answer holds whole rows", hits("é", "ê", "ë"), grep(), { paths: ["é", "ê"], total_matches: 3, has: ["[stopped at 2 matches: the answer was full at 25 bytes, narrow the pattern]"] }, { maxBytes: 25 }],
  ["rows that fit exactly", hits("a", "b"), grep(), { complete: true }, { maxBytes: 15 }],
  ["a first match too long for the answer loses context", { a: "p\nq\nhit\nr\ns\n" }, grep({ context: 2 }), { rows: ["a-2-q", "a:3:hit", "a-4-r"], kinds: ["bytes_reached"] }, { maxBytes: 20 }],
  ["and then lines", { a: "a\nb\nc\n" }, grep({ pattern: "a\\nb\\nc" }), { ...match({ text: "a\nb", end_line: 3, truncated: true }), complete: false }, { maxBytes: 12 }],

  ["a wrong type", {}, grep({ limit: "5" }), { code: "EBADINPUT", field: "limit", has: ["whole number", '"5"'] }],
  ["a negative number", {}, grep({ context: -1 }), { code: "EBADINPUT", field: "context" }],
  ["a wrong item", {}, grep({ glob: ["a", 1] }), { code: "EBADINPUT", field: "glob", has: ["glob[1]"] }],
  ["a wrong choice", {}, grep({ mode: "lines" }), { code: "EBADINPUT", has: ['"content"'] }],
  ["an unknown field", {}, grep({ ignorecase: true }), { code: "EBADINPUT", field: "ignorecase", has: ["ignore_case"] }],
  ["a request cannot set a host option", {}, grep({ root: "/" }), { code: "EBADINPUT", field: "root" }],
  ["a missing pattern", {}, grep({ pattern: null }), { code: "EBADINPUT", field: "pattern" }],
  ["no patterns", {}, grep({ pattern: [] }), { code: "EBADINPUT", field: "pattern" }],
  ["null and empty mean absent", hits("a"), grep({ path: null, glob: "", limit: "", mode: "" }), { paths: ["a"] }],
  ["an unknown tool", {}, { tool: "gerp" }, { code: "EBADINPUT", field: "tool", has: ["nearest is grep"] }],
]);

// deno-fmt-ignore
testCases([
  ["counting stops at 10,000", { a: "hit\n".repeat(9000), b: "hit\n".repeat(9000), c: "hit" }, grep(), { total_matches: 10000, totals_exact: false, files_searched: 2, files_with_matches: 2 }],
  ["or just past the page", { a: "hit\n".repeat(11000) }, grep({ offset: 10500, limit: 5 }), { total_matches: 10506, has: ["a:10505:"] }],
  ["but not with limit 0", { a: "hit\n".repeat(11000) }, grep({ limit: 0 }), { total_matches: 11000, totals_exact: true }],
  ["a line over 16 MiB ends its file", { a: `hit\n${x(2 ** 24 + 1)}\nhit\n`, b: `${x(2 ** 24)}\nhit` }, grep(), { rows: ["a:1:hit", "b:2:hit"], complete: false, has: ["[stopped partway through a: a match below that point is not here]"] }],
  ["a file over 64 MiB is too large for multiline", { a: Buffer.alloc(2 ** 26 + 1, "a\n") }, grep({ pattern: "a\\nb" }), { status: "incomplete", kinds: ["skipped"], has: ["64 MiB"] }],
  ["no pattern backtracks", { a: "ab= ".repeat(50000) }, grep({ pattern: "(\\w+\\s*)+.*=.*[;:]$" }), { status: "no_match" }],
], { slow: false });

test("the answer does not depend on buffer sizes or fast paths", () => {
  const requests = fc.record({
    pattern: patterns(["\\n", "\\r"]),
    before: fc.nat(3),
    after: fc.nat(3),
    limit: fc.nat(4),
    offset: fc.nat(2),
  });
  const contents = fc.tuple(texts(["\r\n", "\r"]), fc.constantFrom((text) => text, (text) => `\uFEFF${text}`, utf16))
    .map(([text, save]) => save(text));
  return fc.assert(
    fc.property(
      requests,
      contents,
      contents,
      fc.integer({ min: 1, max: 20 }),
      async (request, a, b, chunkBytes) => {
        const ask = (tuning) => tunedWorkspace({ source: memorySource({ a, b }) }, tuning).call("grep", request);
        const wanted = await ask({});
        assert.deepEqual(await ask({ chunkBytes }), wanted);
        assert.deepEqual(await ask({ ...SLOW, chunkBytes }), wanted);
      },
    ),
    runs(400),
  );
});

test("a file gives the same rows however it was saved", () =>
  fc.assert(
    fc.property(patterns(["\\n"]), texts(), async (pattern, text) => {
      const ask = (a) =>
        tunedWorkspace({ source: memorySource({ a }) }, {}).call("grep", { pattern, context: 1, hints: false });
      const crlf = text.replaceAll("\n", "\r\n");
      const wanted = await ask(text);
      for (const saved of [crlf, `\uFEFF${text}`, utf16(crlf), utf16(text).swap16()]) {
        assert.deepEqual(await ask(saved), wanted);
      }
    }),
    runs(400),
  ));
