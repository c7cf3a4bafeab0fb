// Which rules files count: those above the root, below it, and of a linked worktree's repository.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gitSource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep, testCases } from "../support/cases.ts";
import { run } from "../support/executable.ts";
import { commitAll } from "../support/github.ts";
import { DELEGATING, tunedWorkspace, WatchedPool } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { git } from "../support/oracles.ts";
import { whenIndexed, whenSettled } from "../support/probes.ts";
import { line, read, rules, SECRET_LINE as SECRET, TWO } from "../support/secrets.ts";
import { hits, numbered, withTree } from "../support/trees.ts";

const rulesIn = (folder, ...hide) => ({ [`${folder}/.dowse.json`]: JSON.stringify({ hide }) });
const SAFE = { lacks: ["s3cret"] };

// deno-fmt-ignore
testCases([
  ["rules above the root count, from their own folder",
    { "../.git/": "", ...rulesIn("..", "w/k", "*.cfg"), k: SECRET, "d/k.cfg": SECRET, ...hits("a") }, grep(),
    { paths: ["a"] }],
  ["but not above the repository's top",
    { ".git/": "", ...rulesIn("..", "w/a"), ...hits("a") }, grep(), { paths: ["a"] }],
  ["nor where there is no repository", { ...rulesIn("..", "w/a"), ...hits("a") }, grep(), { paths: ["a"] }],
  ["a mistake above the root is named by its whole path",
    { "../.git/": "", "../.dowse.json": "{", ...hits("a") }, grep(), { code: "EDENIED", has: ["/.dowse.json has a"] }],
  ["rules below the root hold in their folder alone",
    { ...rulesIn("d", "k", "*.cfg"), "d/k": SECRET, "d/e/k.cfg": SECRET, ...hits("a.cfg", "d/a", "k") }, grep(),
    { paths: ["a.cfg", "d/a", "k"] }],
  ["they hold when the search starts below them",
    { ...rulesIn("d", "e/k"), "d/e/k": SECRET }, grep({ path: "d/e" }), { status: "no_match", kinds: ["redacted"] }],
  ["they hold for read", { ...rulesIn("d", "e/k"), "d/e/k": SECRET }, read("d/e/k"), SAFE],
  ["they hold though git ignores the rules file",
    { ".gitignore": ".dowse.json\n", ...rulesIn("d", "k"), "d/k": SECRET }, grep({ glob: "k" }), SAFE],
  ["they hold through a link from outside their folder",
    { ...rulesIn("d", "k"), "d/k": SECRET, a: { link: "d/k" } }, grep({ follow: true }), { status: "no_match" }],
  ["they hold for hints", { ...rulesIn(".d", "k"), ".d/k": SECRET }, grep({ pattern: "s3cret" }), { kinds: [] }],
  ["the root's rules hold in a repository below it",
    { ...rules("*.cfg"), "d/.git/": "", "d/k.cfg": SECRET }, grep(), { status: "no_match" }],
  ["a mistake below the root denies a search that meets it",
    { "d/.dowse.json": "{", "d/k": SECRET, ...hits("a") }, grep(),
    { code: "EDENIED", has: ["d/.dowse.json"], ...SAFE }],
  ["but not one that stays out",
    { "d/.dowse.json": "{", "d/k": SECRET, ...hits("a") }, grep({ path: "a" }), { paths: ["a"] }],
  ["a rule below the root that leads out of its folder is a mistake, since other requests would miss it",
    { ...rulesIn("d", "../k"), "d/a": "hit\n", k: SECRET }, grep(), { code: "EDENIED", has: ["leads out"] }],
  ["a folder that the host allows has its own rules",
    { ...rulesIn("../other", "k"), "../other/k": SECRET }, read("../other/k"), { ...SAFE, status: "ok" },
    { allow: ["$ROOT/../other"] }],
]);

test(
  "a linked worktree gets its repository's rules, wherever its lines stand",
  needs("git"),
  () =>
    withTree({ ...TWO, "d/k": SECRET, "e/k": SECRET }, async (root) => {
      commitAll(root);
      fs.writeFileSync(`${root}/.dowse.json`, rules(line(2), "d/k")[".dowse.json"]);
      fs.writeFileSync(`${root}/e/.dowse.json`, rules("k")[".dowse.json"]);
      for (const tree of ["../beside", "inside"]) {
        git(root, "worktree", "add", "-q", "--detach", tree);
        fs.writeFileSync(`${root}/${tree}/a`, `hit\n\n\n${SECRET}`);
        assertAnswer(await openWorkspace({ root: `${root}/${tree}` }).grep({ pattern: "hit" }), { text: "a:1:hit" });
        assertAnswer(await openWorkspace({ root: `${root}/${tree}/d` }).read({ path: "k" }), SAFE);
      }
      assertAnswer(await openWorkspace({ root }).grep({ pattern: "hit", path: "inside" }), { text: "inside/a:1:hit" });
    }),
);

test(
  "rules below the root hold for a revision",
  needs("git"),
  () =>
    withTree({ ...rulesIn("d", line(2, "k")), "d/k": TWO.a, ...hits("a") }, async (root) => {
      commitAll(root);
      await using workspace = openWorkspace({ root, source: gitSource({ rev: "HEAD", folder: root }) });
      assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["a"] });
    }),
);

test("a front end keeps to the rules of the folder that it is sent to", () =>
  withTree({ ...rulesIn("../other", "d/k"), "../other/d/k": SECRET }, (root) => {
    const { stdout, status } = run(["rg", "hit", "../other/d"], { cwd: root });
    assert.deepEqual([stdout, status], ["", 1]);
  }));

const SPREAD = {
  ...hits(...numbered(30, "a/f"), ...numbered(30, "m/f"), ...numbered(30, "z/f")),
  ...rulesIn("m", "k", line(2, "*.cfg"), { pattern: "key=(.*)" }),
  "m/k": SECRET,
  "m/n/k.cfg": TWO.a,
  "m/n/p": "hit key=s3cret\n",
  "z/id_rsa": "-----BEGIN PRIVATE KEY-----\nhits3cret\n-----END PRIVATE KEY-----\n",
};
const REQUESTS = [{ pattern: "hit", symbols: true }, { pattern: "zzz", path: "m" }, { pattern: "zzz", path: "z" }];

async function answersOf(workspace) {
  const answers = [];
  for (const request of REQUESTS) answers.push(await workspace.grep(request));
  return answers;
}

test("workers find the same rules as the calling thread", () =>
  withTree(SPREAD, async (root) => {
    const pool = new WatchedPool(1);
    try {
      const plain = await answersOf(openWorkspace({ root, threads: 1 }));
      assertAnswer(plain[0], { total_matches: 92, ...SAFE });
      assert.deepEqual(await answersOf(tunedWorkspace({ root }, DELEGATING, pool)), plain);
      assert.ok(pool.finished > 20, `workers did ${pool.finished} tasks`);
    } finally {
      await pool.dispose();
    }
  }));

test("an index changes no answer under rules below the root, nor for a key file", () =>
  withTree(SPREAD, async (root) => {
    await whenSettled(root);
    await using indexed = openWorkspace({ root, index: true });
    await whenIndexed(indexed);
    const plain = await answersOf(openWorkspace({ root }));
    for (const miss of plain.slice(1)) assertAnswer(miss, { kinds: ["redacted"] });
    assert.deepEqual(await answersOf(indexed), plain);
    fs.writeFileSync(`${root}/a/.dowse.json`, "{");
    assertAnswer(await indexed.call("grep", { pattern: "zzz" }), { code: "EDENIED" });
  }));
