import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource } from "../../mod.ts";
import { patterns, runs, texts } from "../support/arbitraries.ts";
import { grep, oneMatch, testCases } from "../support/cases.ts";
import { tunedWorkspace } from "../support/internals.ts";
import { utf16 } from "../support/samples.ts";

const x = (count) => "x".repeat(count);

// deno-fmt-ignore
testCases([
  ["a BOM is not part of the text",
    { a: "\uFEFFhit\r\n", b: utf16("é\r\nhit\r\n"), c: utf16("hit").swap16() }, grep({ pattern: "^hit$" }),
    { text: "a:1:hit\nb:2:hit\nc:1:hit" }],
  ["bytes that are not UTF-8 are shown as U+FFFD",
    { a: Buffer.from("caf\xe9 hit", "latin1") }, grep(), oneMatch({ column: 6, text: "caf\uFFFD hit" })],
  ["an explicit \\r finds CRLF",
    { a: "hit\r\nhit\n" }, grep({ pattern: "\\r$" }), oneMatch({ column: 4, text: "hit" })],
  ["a lone CR is shown as a symbol",
    { a: "hit\rx\n" }, grep(), { text: "a:1:hit␍x" }],
  ["a file is binary by a NUL, by control bytes or by its name",
    { a: "hit\0", b: "hit\x01\x02", "c.PNG": "hit", "d.dat": "hit", e: "hit \x1b[0m" }, grep(),
    { paths: ["d.dat", "e"], complete: true, files_searched: 5 }],
  ["a NUL past the first 8 KiB does not make a file binary",
    { a: `hit\n${x(8192)}\0` }, grep(), { text: "a:1:hit" }],
  ["a named binary file is said to match, and no line of it is shown",
    { a: "hit\0\nhit", "b.png": "hit", c: "\0" }, grep({ path: ["a", "b.png", "c"] }),
    { text: "binary file a matches\nbinary file b.png matches\n[hint: c is binary]", matches: [] }],
  ["a named binary file that does not match is said to be binary",
    { a: "\0\0\0\0", "b.png": "text", c: "text", d: "a\0b\n" }, grep({ path: ["a", "b.png", "c", "d"] }),
    { status: "no_match", text: "nothing matched hit\n[hint: a, b.png, d are binary]" }],
  ["a named file that may be UTF-16 is given its byte order",
    { a: utf16("hit\n").subarray(2), b: utf16("привет hit").swap16().subarray(2) }, grep({ path: ["a", "b"] }),
    { has: ['a is binary, or UTF-16 with no BOM: set encoding "utf-16le"', 'no BOM: set encoding "utf-16be"'] }],
  ["a named binary file is said to be so where its row does not",
    { a: "hit\0\0\0" }, grep({ path: "a", mode: "count" }), { text: "a:1\n[hint: a is binary]" }],
  ["a named binary file is said to be so beside its folder",
    { "d/a": "\0", "d/b": "\0", "d/c": "hit" }, grep({ path: ["d", "d/a"] }),
    { text: "d/c:1:hit\n[hint: d/a is binary]" }],
  ["a named binary file is said to be so under lean",
    { a: "\0" }, grep({ path: "a" }), { has: ["a is binary"] }, { lean: true }],
  ["a named binary file is said to be so with the ripgrep engine",
    { a: "\0" }, grep({ path: "a" }), { has: ["a is binary"] }, { engine: "ripgrep" }],
]);

test("a file gives the same rows however it was saved", () =>
  fc.assert(
    fc.asyncProperty(patterns(["\\n"]), texts(), async (pattern, text) => {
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
