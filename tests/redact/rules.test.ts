import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { gitSource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep, testCases } from "../support/cases.ts";
import { commitAll } from "../support/github.ts";
import { needs } from "../support/needs.ts";
import { line, read, rules, SECRET_LINE as SECRET, TWO } from "../support/secrets.ts";
import { hits, linkFolder, withTree } from "../support/trees.ts";

const SAFE = { lacks: ["s3cret"] };
const SPAN = { start_line: 1, start_column: 5, end_line: 1, end_column: 10 };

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
  ["a bare path is a rule", { k: SECRET, ...hits("a"), ...rules("k") }, grep(), { paths: ["a"] }],
  ["empty lines and spans hide the whole file",
    { k: SECRET, ...hits("a"), ...rules({ path: "k", lines: [], spans: [] }) }, grep(), { paths: ["a"] }],
  ["empty lines beside a span do not",
    { a: SECRET, ...rules({ path: "a", lines: [], spans: [SPAN] }) }, grep(), { text: "a:1:hit [hidden]" }],
  ["where lines end in CR alone, a rule for one of them hides them all",
    { a: "hit\rhit s3cret\r", ...rules(line(2)) }, read("a"), { lines: ["1:[hidden]"] }],

  ["a glob with no slash holds at any depth, and in any case",
    { ...hits("a"), "k.cfg": SECRET, "d/e/K.CFG": SECRET, ...rules("*.cfg") }, grep(), { paths: ["a"] }],
  ["a glob with a slash counts from the root",
    { "d/k.cfg": SECRET, ...hits("d/e/a.cfg", "e/d/a.cfg"), ...rules("d/*.cfg") }, grep(),
    { paths: ["d/e/a.cfg", "e/d/a.cfg"] }],
  ["one that matches nothing there is tried at any depth",
    { "e/d/k.cfg": SECRET, ...hits("d/a"), ...rules("d/*.cfg") }, grep(), { paths: ["d/a"] }],
  ["a glob may have braces and **, be a list, and start with a slash",
    { "d/e/k.x": SECRET, "k.y": SECRET, "k.z": SECRET, "k.w": SECRET, ...hits("a.x", "d/a.w"),
      ...rules("d/**/*.{v,x}", "*.y, *.z", "/*.w") }, grep(), { paths: ["a.x", "d/a.w"] }],
  ["a glob that matches a folder hides all in it",
    { "d/secrets-1/e/k": SECRET, ...hits("a"), ...rules(line(9, "secrets-*")) }, grep(), { paths: ["a"] }],
  ["a glob takes lines", { "d/a.cfg": TWO.a, ...rules(line(2, "*.cfg")) }, grep(), { text: "d/a.cfg:1:hit" }],
  ["a glob holds for a link that it matches",
    { data: SECRET, "k.cfg": { link: "data" }, ...rules("*.cfg") }, read("k.cfg"), SAFE],
  ["a name with brackets is no glob while it exists",
    { "[id]/k": SECRET, ...hits("i/k"), ...rules("[id]/k") }, grep(), { paths: ["i/k"] }],
  ["a path that names something is taken as it is",
    { k: SECRET, ...hits("d/k"), ...rules("k") }, grep(), { paths: ["d/k"] }],
  ...[" d/prod.ts\t", "D/Prod.TS", "prod.ts", "./prod.ts", "d\\prod.ts", "/d/prod.ts", "d/", "D"].map((path) =>
    [`the path ${JSON.stringify(path)}, which names nothing, is tried more widely`,
      { "e/d/prod.ts": SECRET, ...hits("e/myprod.ts"), ...rules(path) }, grep(), { paths: ["e/myprod.ts"] }]),
  ["the folders above the root are not among those tried", { ...hits("a"), ...rules("w") }, grep(), { paths: ["a"] }],

  ["a pattern hides each match, in every file",
    { "d/a": "hit s3cret, s3crets\n", ...rules({ pattern: "s3c\\w+" }) }, grep(),
    { text: "d/a:1:hit [hidden], [hidden]" }],
  ["a pattern hides the first group that took part",
    { a: "é😀 a=s3cret; b=s3cret;\r\n", ...rules({ pattern: "a=(\\w+)|b=(\\w+)" }) }, read("a"),
    { lines: ["1:é😀 a=[hidden]; b=[hidden];"] }],
  ["a pattern with a path holds only there",
    { "d/a": "hit 1\n", b: "hit 1\n", ...rules({ path: "d", pattern: "\\d" }) }, grep(),
    { rows: ["b:1:hit 1", "d/a:1:hit [hidden]"] }],
  ["a pattern knows lines that end in CR alone",
    { a: "hit\rk=s3cret\rhit\r", ...rules({ pattern: "^k=(.*)$" }) }, read("a"), { has: ["k=[hidden]␍hit"] }],
  ["a pattern may be written between slashes, with flags",
    { a: "K=s3cret;\n", ...rules({ pattern: "/k=(\\w+)/gi" }) }, read("a"), { lines: ["1:K=[hidden];"] }],
  ["a pattern stays on its line", { a: "k=s3cret\nhit\n", ...rules({ pattern: "k=([^;]+)" }) }, read("a"),
    { lines: ["1:k=[hidden]", "2:hit"] }],
  ...["(?s)<(.*?)>", "<([\\s\\S]*?)>", "<(.*\\n.*)>"].map((pattern) =>
    [`the pattern ${pattern} crosses lines`, { a: "<s3cret\ns3cret>\nhit\n", ...rules({ pattern }) }, read("a"),
      { lines: ["1:<[hidden]", "2:[hidden]>", "3:hit"] }]),
  ["a pattern is matched in the encoding that is asked for",
    { a: Buffer.from("clé s3cret\n", "latin1"), ...rules({ pattern: "clé (.*)" }) },
    grep({ pattern: "clé", encoding: "latin1" }), SAFE],
  ["a miss under a pattern says redacted, whatever the files hold",
    { ...hits("a"), ...rules({ pattern: "s3cret" }) }, grep({ pattern: "zzz" }), { kinds: ["redacted"] }],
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

test("in a revision a pattern hides only its matches, and a glob its files", needs("git"), () => {
  const files = { a: SECRET, "k.cfg": SECRET, ".env": "HIT=s3cret\n", ...rules({ pattern: "s3cret" }, "*.cfg") };
  return withTree(files, async (root) => {
    commitAll(root);
    await using workspace = openWorkspace({ root, source: gitSource({ rev: "HEAD", folder: root }) });
    const answer = await workspace.grep({ pattern: "(?i)hit", hidden: true });
    assertAnswer(answer, { rows: [".env:1:HIT=[hidden]", "a:1:hit [hidden]"] });
  });
});

test(
  "a file too large to hide in part is hidden whole, and a search says so",
  needs("fastDisk"),
  () =>
    withTree({ a: SECRET + "padding\n".repeat(9 << 20), ...rules({ pattern: "s3cret" }) }, async (root) => {
      await using workspace = openWorkspace({ root });
      assertAnswer(await workspace.grep({ pattern: "hit" }), { status: "incomplete", has: ["over 64 MiB"], ...SAFE });
      assertAnswer(await workspace.read({ path: "a", line_range: "1-2" }), { lines: ["1:[hidden]", "2:[hidden]"] });
    }),
);
