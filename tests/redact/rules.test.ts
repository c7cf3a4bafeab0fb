import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { gitSource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep, testCases } from "../support/cases.ts";
import { commitAll } from "../support/github.ts";
import { needs } from "../support/needs.ts";
import { line, rules, TWO } from "../support/secrets.ts";
import { linkFolder, withTree } from "../support/trees.ts";

const SAFE = { lacks: ["s3cret"] };

// deno-fmt-ignore
testCases([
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

test("a folder's rule holds for the other names of what it holds", needs("links"), () => {
  const files = { "priv/d/k": TWO.a, "priv/l": { link: "../data" }, data: TWO.a, b: "hit\n" };
  return withTree({ ...files, ...rules({ path: "priv" }) }, async (root) => {
    fs.linkSync(`${root}/priv/d/k`, `${root}/twin`);
    const workspace = openWorkspace({ root, write: true });
    assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["b", "data"] });
    for (const path of ["twin", "priv/l"]) assertAnswer(await workspace.read({ path }), SAFE);
    const targets = [{ path: "twin", file_hash: "0000", ops: "delete 1" }];
    assertAnswer(await workspace.call("edit", { targets }), { code: "EDENIED" });
  });
});

test("a folder that a hidden folder links to is hidden when it is reached that way", () => {
  const files = { "priv/": "", "open/k": TWO.a, b: "hit\n" };
  return withTree({ ...files, ...rules({ path: "priv" }) }, async (root) => {
    linkFolder(`${root}/open`, `${root}/priv/l`);
    const workspace = openWorkspace({ root });
    assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["b", "open/k"] });
    assertAnswer(await workspace.grep({ pattern: "hit", path: "priv/l" }), { status: "no_match", kinds: ["redacted"] });
    assertAnswer(await workspace.read({ path: "priv/l/k" }), SAFE);
  });
});

test(
  "a rule holds through a hard link at a revision",
  needs("git"),
  () =>
    withTree({ ...TWO, "priv/k": TWO.a, b: "hit\n", ...rules(line(2), { path: "priv" }) }, async (root) => {
      fs.linkSync(`${root}/a`, `${root}/twin`);
      fs.linkSync(`${root}/priv/k`, `${root}/other`);
      commitAll(root);
      await using workspace = openWorkspace({ root, source: gitSource({ rev: "HEAD", folder: root }) });
      assertAnswer(await workspace.grep({ pattern: "hit" }), { text: "b:1:hit" });
      assertAnswer(await workspace.read({ path: "twin" }), SAFE);
    }),
);

test("each request reads the rules anew", () =>
  withTree(TWO, async (root) => {
    const workspace = openWorkspace({ root });
    assert.equal((await workspace.grep({ pattern: "hit" })).total_matches, 2);
    fs.writeFileSync(`${root}/.dowse.json`, rules(line(2))[".dowse.json"]);
    assert.equal((await workspace.grep({ pattern: "hit" })).total_matches, 1);
  }));
