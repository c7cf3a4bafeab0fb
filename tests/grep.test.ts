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
  ["an answer gives its rows, matches, files and totals",
    { a: "no\né hit hit\n", b: "no\n", "c.png": "hit" }, grep(),
    {
      status: "ok", complete: true, text: "a:2:é hit hit", notices: [],
      ...match({ line: 2, column: 3, text: "é hit hit" }), files: [{ path: "a" }], total_matches: 1,
      files_with_matches: 1, files_searched: 3, totals_exact: true, engine: "builtin",
    }],
  ["a search that finds nothing says so, and is complete",
    hits("a"), grep({ pattern: "TODO" }), { status: "no_match", complete: true, text: "nothing matched TODO" }],
  ["a line matches if any of several patterns does",
    { a: "a.b\naxb\nc\n" }, grep({ pattern: ["a.b", "c"], fixed: true }), { rows: ["a:1:a.b", "a:3:c"] }],
  ["an inline flag holds only in its own pattern",
    { a: "A\nB\n" }, grep({ pattern: ["(?i)a", "b"] }), { rows: ["a:1:A"] }],
  ["word and ignore_case together match whole words in either case",
    { a: "HITS\né_HIT\n(HIT)\n" }, grep({ word: true, ignore_case: true }), { rows: ["a:3:(HIT)"] }],
  ["an empty line matches, the end of the file does not",
    { a: "a\n\n", b: "" }, grep({ pattern: "^$" }), { text: "a:2:" }],
  ["files mode lists paths and no matches",
    { a: "hit\nhit\n", b: "no" }, grep({ mode: "files" }), { text: "a", matches: [], files: [{ path: "a" }] }],
  ["count mode counts matching lines, and its total includes files past the limit",
    { a: "hit hit\nhit", b: "hit" }, grep({ mode: "count", limit: 1 }),
    { rows: ["a:2"], files: [{ path: "a", count: 2 }], total_matches: 3, totals_exact: true, has: ["first 1 files"] }],

  ["context that two matches share appears once",
    { a: "p\nhit\nq\nhit\nr\ns\n" }, grep({ context: 1 }),
    {
      text: "a-1-p\na:2:hit\na-3-q\na:4:hit\na-5-r",
      matches: [
        { path: "a", line: 2, column: 1, text: "hit",
          before: [{ line: 1, text: "p" }], after: [{ line: 3, text: "q" }] },
        { path: "a", line: 4, column: 1, text: "hit", after: [{ line: 5, text: "r" }] },
      ],
    }],
  ["before and after override context",
    { a: "p\nhit\nq\n" }, grep({ context: 1, before: 0 }), { text: "a:2:hit\na-3-q" }],
  ["context is clamped to 20 lines",
    { a: `${"p\n".repeat(30)}hit\n` }, grep({ before: 99 }), { has: ["a-11-p"], lacks: ["a-10-p"] }],
  ["a match past the limit is not shown as context",
    { a: "hit\nq\nhit\nr\n" }, grep({ context: 3, limit: 1 }), { rows: ["a:1:hit", "a-2-q"] }],

  ["a match of several lines shows each of them, and counts once",
    { a: "x\nhit\r\nnext\nz" }, grep({ pattern: "t\\nn", context: 1 }),
    { text: "a-1-x\na:2:hit\na:3:next\na-4-z", total_matches: 1 }],
  ["a match of several lines has a start column, an end line and all its text",
    { a: "hit\nnext\n" }, grep({ pattern: "(?s)i.*x", multiline: true }),
    match({ column: 2, text: "hit\nnext", end_line: 2 })],
  ["a match that ends with a newline does not take in the next line",
    { a: "hit\nhit\nz\n" }, grep({ pattern: "hit\\n" }), { text: "a:1:hit\na:2:hit" }],
  ["matches that share a line show it once",
    { a: "a\nb a\nb\n" }, grep({ pattern: "a\\nb" }), { text: "a:1:a\na:2:b a\na:3:b" }],
  ["\\s stays within a line",
    { a: "a\nb\n" }, grep({ pattern: "a\\sb", hints: false }), { status: "no_match" }],
  ["(?s) is refused without multiline",
    {}, grep({ pattern: "(?s)a.b" }), { code: "EBADINPUT", has: ["multiline"] }],

  ["a BOM is not part of the text",
    { a: "\uFEFFhit\r\n", b: utf16("é\r\nhit\r\n"), c: utf16("hit").swap16() }, grep({ pattern: "^hit$" }),
    { text: "a:1:hit\nb:2:hit\nc:1:hit" }],
  ["bytes that are not UTF-8 are shown as U+FFFD",
    { a: Buffer.from("caf\xe9 hit", "latin1") }, grep(), match({ column: 6, text: "caf\uFFFD hit" })],
  ["an explicit \\r finds CRLF",
    { a: "hit\r\nhit\n" }, grep({ pattern: "\\r$" }), match({ column: 4, text: "hit" })],
  ["a lone CR is shown as a symbol",
    { a: "hit\rx\n" }, grep(), { text: "a:1:hit␍x" }],
  ["a file is binary by a NUL, by control bytes or by its name",
    { a: "hit\0", b: "hit\x01\x02", "c.PNG": "hit", "d.dat": "hit", e: "hit \x1b[0m" }, grep(),
    { paths: ["d.dat", "e"], complete: true, files_searched: 5 }],
  ["a NUL past the first 8 KiB does not make a file binary",
    { a: `hit\n${x(8192)}\0` }, grep(), { text: "a:1:hit" }],
  ["a named binary file is said to match, and no line of it is shown",
    { a: "hit\0\nhit", "b.png": "hit", c: "\0" }, grep({ path: ["a", "b.png", "c"] }),
    { text: "binary file a matches\nbinary file b.png matches", matches: [] }],

  ["a line of 400 characters is not clipped",
    { a: `hit${"😀".repeat(397)}` }, grep(), match({ text: `hit${"😀".repeat(397)}` })],
  ["a line of 401 characters is clipped",
    { a: `hit${"😀".repeat(398)}` }, grep(), match({ text: `hit${"😀".repeat(397)}…`, truncated: true })],
  ["a clipped line shows the part around its match",
    { a: `${"é".repeat(900)}hit${x(900)}` }, grep(),
    match({ column: 901, text: `…${"é".repeat(100)}hit${x(297)}…`, truncated: true, text_column: 801 })],
  ["far into a line, columns still count characters",
    { a: `${"é😀x".repeat(30000)}hit` }, grep(),
    match({ column: 90001, text: `…x${"é😀x".repeat(33)}hit`, truncated: true, text_column: 89901 })],
  ["a match across the edge of a clip is shown whole",
    { a: `${x(398)}hit` }, grep(), match({ column: 399, text: `…${x(100)}hit`, truncated: true, text_column: 299 })],
  ["a long line of context is clipped",
    { a: `hit\n${x(2000)}` }, grep({ after: 1 }), { rows: ["a:1:hit", `a-2-${x(400)}…`] }],

  ["grep shows 200 matches by default",
    { a: "hit\n".repeat(201) }, grep(),
    {
      complete: false, total_matches: 201, totals_exact: true,
      has: ["a:200:", "[showing first 200 matches: narrow the pattern or raise limit]"], lacks: ["a:201:"],
    }],
  ["an answer of exactly as many matches as the limit is complete",
    hits("a", "b"), grep({ limit: 2 }), { complete: true, kinds: [] }],
  ["a full answer holds whole rows",
    hits("é", "ê", "ë"), grep(),
    {
      paths: ["é", "ê"], total_matches: 3,
      has: ["[stopped at 2 matches: the answer was full at 25 bytes, narrow the pattern]"],
    },
    { maxBytes: 25 }],
  ["an answer whose rows fill maxBytes exactly is complete",
    hits("a", "b"), grep(), { complete: true }, { maxBytes: 15 }],
  ["a first match too long for the answer loses context",
    { a: "p\nq\nhit\nr\ns\n" }, grep({ context: 2 }),
    { rows: ["a-2-q", "a:3:hit", "a-4-r"], kinds: ["bytes_reached"] }, { maxBytes: 20 }],
  ["a first match that is too long even without context loses lines",
    { a: "a\nb\nc\n" }, grep({ pattern: "a\\nb\\nc" }),
    { ...match({ text: "a\nb", end_line: 3, truncated: true }), complete: false }, { maxBytes: 12 }],

  ["a value of the wrong type is refused, with what came and what was wanted",
    {}, grep({ limit: "5" }), { code: "EBADINPUT", field: "limit", has: ["whole number", '"5"'] }],
  ["a negative number is refused",
    {}, grep({ context: -1 }), { code: "EBADINPUT", field: "context" }],
  ["a wrong item in a list is named by its index",
    {}, grep({ glob: ["a", 1] }), { code: "EBADINPUT", field: "glob", has: ["glob[1]"] }],
  ["a wrong choice is answered with the right ones",
    {}, grep({ mode: "lines" }), { code: "EBADINPUT", has: ['"content"'] }],
  ["an unknown field is answered with the nearest known one",
    {}, grep({ ignorecase: true }), { code: "EBADINPUT", field: "ignorecase", has: ["ignore_case"] }],
  ["a request cannot set a host option",
    {}, grep({ root: "/" }), { code: "EBADINPUT", field: "root" }],
  ["a request with no pattern is refused",
    {}, grep({ pattern: null }), { code: "EBADINPUT", field: "pattern" }],
  ["an empty list of patterns is refused",
    {}, grep({ pattern: [] }), { code: "EBADINPUT", field: "pattern" }],
  ["null and an empty string mean that a field is absent",
    hits("a"), grep({ path: null, glob: "", limit: "", mode: "" }), { paths: ["a"] }],
  ["an unknown tool is answered with the nearest known one",
    {}, { tool: "gerp" }, { code: "EBADINPUT", field: "tool", has: ["nearest is grep"] }],
]);

// deno-fmt-ignore
testCases([
  ["counting stops at 10,000 matches",
    { a: "hit\n".repeat(9000), b: "hit\n".repeat(9000), c: "hit" }, grep(),
    { total_matches: 10000, totals_exact: false, files_searched: 2, files_with_matches: 2 }],
  ["counting goes just past a page that lies beyond 10,000 matches",
    { a: "hit\n".repeat(11000) }, grep({ offset: 10500, limit: 5 }), { total_matches: 10506, has: ["a:10505:"] }],
  ["counting does not stop when the limit is 0",
    { a: "hit\n".repeat(11000) }, grep({ limit: 0 }), { total_matches: 11000, totals_exact: true }],
  ["a line over 16 MiB ends the search of its file",
    { a: `hit\n${x(2 ** 24 + 1)}\nhit\n`, b: `${x(2 ** 24)}\nhit` }, grep(),
    {
      rows: ["a:1:hit", "b:2:hit"], complete: false,
      has: ["[stopped partway through a: a match below that point is not here]"],
    }],
  ["a file over 64 MiB is too large for a multi-line search",
    { a: Buffer.alloc(2 ** 26 + 1, "a\n") }, grep({ pattern: "a\\nb" }),
    { status: "incomplete", kinds: ["skipped"], has: ["64 MiB"] }],
  ["a pattern that would make a backtracking engine hang is answered",
    { a: "ab= ".repeat(50000) }, grep({ pattern: "(\\w+\\s*)+.*=.*[;:]$" }), { status: "no_match" }],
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
