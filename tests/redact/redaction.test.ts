import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { runs } from "../support/arbitraries.ts";
import { grep, testCases } from "../support/cases.ts";
import { line, rules, SECRET, secretFiles, TWO } from "../support/secrets.ts";
import { withTree } from "../support/trees.ts";

const span = (start_column, end_column) => ({
  path: "a",
  spans: [{ start_line: 1, start_column, end_line: 1, end_column }],
});

// deno-fmt-ignore
testCases([
  ["a hidden line is in no count",
    { ...TWO, ...rules(line(2)) }, grep({ mode: "count" }), { text: "a:1", total_matches: 1 }],
  ["a hidden line of context shows as [hidden]",
    { ...TWO, ...rules(line(2)) }, grep({ context: 1 }), { rows: ["a:1:hit", "a-2-[hidden]"] }],
  ["a hidden line shows as [hidden] in read",
    { ...TWO, ...rules(line(2)) }, { tool: "read", path: "a" }, { lines: ["1:hit", "2:[hidden]"] }],
  ["the columns of a hidden span count characters",
    { a: "😀 hit s3cret;\n", ...rules(span(7, 12)) }, grep(), { text: "a:1:😀 hit [hidden];" }],
  ["one occurrence in a hidden span drops the whole line",
    { a: "hit s3cret-hit\n", ...rules(span(5, 14)) }, grep(), { status: "no_match", kinds: ["redacted"] }],
  ["a match of several lines is dropped if one of them is hidden",
    { ...TWO, ...rules(line(2)) }, grep({ pattern: "hit\\nhit" }), { status: "no_match" }],
  ["no hint tells of hidden text",
    { ...TWO, ...rules(line(2)) }, grep({ pattern: "S3CRET" }), { kinds: ["redacted"] }],
  ["a miss says redacted whether or not it dropped a match",
    { ...TWO, ...rules(line(2)) }, grep({ pattern: "zzz" }), { kinds: ["redacted"] }],
  ["a miss says redacted only if a file with hidden text is in scope",
    { ...TWO, b: "x\n", ...rules(line(2)) }, grep({ path: "b" }), { kinds: [] }],
  ["a span is hidden in a UTF-16 file",
    { a: Buffer.from("\uFEFFhit s3cret;\r\n", "utf16le"), ...rules(span(5, 10)) }, grep(),
    { text: "a:1:hit [hidden];" }],
]);

test("no hidden character reaches any output", () =>
  withTree({}, (spillDir) => {
    const searches = fc.record({
      tool: fc.constantFrom("grep", "code_search"),
      symbols: fc.boolean(),
      pattern: fc.constantFrom("a", ".", "^", "$", "\\p{Lu}", "b.*", "a\\n.", "\\s", "(?i)q", "\\W+", "(?-u:\\xa9)"),
      context: fc.nat(2),
      mode: fc.constantFrom("content", "content", "count"),
    });
    const requests = fc.oneof(searches, searches, fc.constant({ tool: "read", path: "a.py" }));
    return fc.assert(
      fc.asyncProperty(secretFiles(), requests, fc.constantFrom(0, 60), async ({ text, rule }, request, maxBytes) => {
        const { tool, ...args } = request;
        const options = { source: memorySource({ [rule.path]: text }), hide: [rule], spillDir, maxBytes };
        const answer = await openWorkspace(options).call(tool, args);
        assert.notEqual(answer.status, "error", answer.text);
        const spilled = (answer.spill ?? []).map((path) => fs.readFileSync(path, "utf8"));
        assert.doesNotMatch(JSON.stringify([answer, spilled]), SECRET);
      }),
      runs(600),
    );
  }));
