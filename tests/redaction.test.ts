import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { gitSource, memorySource, openWorkspace } from "../mod.ts";
import { runs } from "./support/arbitraries.ts";
import { assertAnswer, grep, testCases } from "./support/cases.ts";
import { commitAll } from "./support/github.ts";
import { SECRET, secretFiles } from "./support/secrets.ts";
import { withTree } from "./support/trees.ts";

const rules = (...hide) => ({ ".dowse.json": JSON.stringify({ hide }) });
const line = (start, path = "a") => ({ path, lines: [{ start, end: start }] });
const span = (start_column, end_column) => ({
  path: "a",
  spans: [{ start_line: 1, start_column, end_line: 1, end_column }],
});
const TWO = { a: "hit\nhit s3cret\n" };
const SAFE = { lacks: ["s3cret"] };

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
  ["several rules for one path add up",
    { a: "hit s3cret\n".repeat(2) + "hit\n", ...rules(line(1), line(2, "./a")) }, grep(), { text: "a:3:hit" }],
  ["the option hide adds to the rules file",
    { a: "hit s3cret\n".repeat(2) + "hit\n", ...rules(line(1)) }, grep(), { text: "a:3:hit" }, { hide: [line(2)] }],
  ["a rule holds through a symbolic link to its file",
    { ...TWO, l: { link: "a" }, ...rules(line(2)) }, grep({ path: "l", context: 1 }), { ...SAFE, status: "ok" }],
  ["a rule that names a link holds for its target",
    { ...TWO, l: { link: "a" }, ...rules(line(2, "l")) }, grep({ context: 1 }), { ...SAFE, status: "ok" }],
  ["a rule with no lines hides a whole folder",
    { "d/a": TWO.a, ...rules({ path: "d" }) }, grep(), { status: "no_match", kinds: ["redacted"] }],
  ["a span is hidden in a UTF-16 file",
    { a: Buffer.from("\uFEFFhit s3cret;\r\n", "utf16le"), ...rules(span(5, 10)) }, grep(),
    { text: "a:1:hit [hidden];" }],
  ["a rules file may be saved as UTF-16 with a BOM",
    { ...TWO, ".dowse.json": Buffer.from(`\uFEFF${rules(line(2))[".dowse.json"]}\r\n`, "utf16le") }, grep(),
    { text: "a:1:hit" }],
  ["unreadable rules are a notice",
    { ...TWO, ".dowse.json": "{" }, grep(), { total_matches: 2, kinds: ["rules_unreadable"] }],
  ["unreadable rules are an error under strictRules",
    { ...TWO, ".dowse.json": "{" }, grep(), { code: "EBADINPUT", has: [".dowse.json"] }, { strictRules: true }],
  ["a rules file of a later version counts as unreadable",
    { ...TWO, ".dowse.json": '{"version": 2}' }, grep(), { kinds: ["rules_unreadable"], has: ["version"] }],
]);

test("a hard link reaches the same rules", () =>
  withTree({ ...TWO, ...rules(line(2)) }, async (root) => {
    fs.linkSync(`${root}/a`, `${root}/b`);
    assert.equal((await openWorkspace({ root }).grep({ pattern: "hit" })).text, "a:1:hit\nb:1:hit");
  }));

test("a folder's rule holds for the other names of what it holds", () => {
  const files = { "priv/d/k": TWO.a, "priv/l": { link: "../data" }, data: TWO.a, b: "hit\n" };
  return withTree({ ...files, ...rules({ path: "priv" }) }, async (root) => {
    fs.linkSync(`${root}/priv/d/k`, `${root}/twin`);
    const workspace = openWorkspace({ root, write: true });
    assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["b"] });
    for (const path of ["twin", "priv/l", "data"]) assertAnswer(await workspace.read({ path }), SAFE);
    const targets = [{ path: "twin", file_hash: "0000", ops: "delete 1" }];
    assertAnswer(await workspace.call("edit", { targets }), { code: "EDENIED" });
  });
});

test("a rule holds through a hard link at a revision", () =>
  withTree({ ...TWO, "priv/k": TWO.a, b: "hit\n", ...rules(line(2), { path: "priv" }) }, async (root) => {
    fs.linkSync(`${root}/a`, `${root}/twin`);
    fs.linkSync(`${root}/priv/k`, `${root}/other`);
    commitAll(root);
    await using workspace = openWorkspace({ root, source: gitSource({ rev: "HEAD", folder: root }) });
    assertAnswer(await workspace.grep({ pattern: "hit" }), { text: "b:1:hit" });
    assertAnswer(await workspace.read({ path: "twin" }), SAFE);
  }));

test("each request reads the rules anew", () =>
  withTree(TWO, async (root) => {
    const workspace = openWorkspace({ root });
    assert.equal((await workspace.grep({ pattern: "hit" })).total_matches, 2);
    fs.writeFileSync(`${root}/.dowse.json`, rules(line(2))[".dowse.json"]);
    assert.equal((await workspace.grep({ pattern: "hit" })).total_matches, 1);
  }));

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
      fc.property(secretFiles(), requests, fc.constantFrom(0, 60), async ({ text, rule }, request, maxBytes) => {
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
