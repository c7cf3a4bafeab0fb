// Which files exist: ignore rules, hidden and pruned entries, named paths and the boundary.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { test } from "node:test";
import * as fc from "fast-check";
import * as dowse from "../mod.ts";
import { runs, trees } from "./support/arbitraries.ts";
import { assertAnswer, glob, grep, testCases } from "./support/cases.ts";
import { hits, withEnv, withTree } from "./support/trees.ts";

const SKIPPED = { ".gitignore": "*.log\n", ...hits("a", "a.log", ".env", ".git/x", "node_modules/m", "__pycache__/p") };
const OUTSIDE = { ...hits("a", "../out/b"), link: { link: "../out" } };

// deno-fmt-ignore
testCases([
  ["files come depth first, with names ordered by code point",
    hits("a.ts", "a/b", "a-b", "B", "\uff5e", "😀"), grep(), { paths: ["B", "a/b", "a-b", "a.ts", "\uff5e", "😀"] }],
  ["hidden, ignored and pruned entries are skipped",
    SKIPPED, grep(), { paths: ["a"], complete: true }],
  ["the field hidden adds dot files, and nothing that is ignored or pruned",
    SKIPPED, grep({ hidden: true }), { paths: [".env", "a"] }],
  ["no_ignore lifts ignore rules and pruning",
    SKIPPED, grep({ no_ignore: true }), { paths: ["__pycache__/p", "a", "a.log", "node_modules/m"] }],
  ["no field makes a walk enter .git",
    SKIPPED, glob("**/x", { no_ignore: true, hidden: true }), { status: "no_match" }],
  ["a place that a request names is searched, even if it is ignored or pruned",
    SKIPPED, grep({ path: ["node_modules", ".git", "a.log"] }), { paths: [".git/x", "a.log", "node_modules/m"] }],
  ["a named place inside another is searched once",
    { ...SKIPPED, ...hits("node_modules/p/i") }, grep({ path: [".", "a", "./a", "node_modules/p", ".env"] }),
    { paths: [".env", "a", "node_modules/p/i"] }],
  ["ignore rules still hold inside a named folder",
    { ".gitignore": "*.log\nd/\n", ...hits("d/a", "d/b.log") }, grep({ path: "d" }), { paths: ["d/a"] }],
  ["a rule that ignores all of a named folder's content is lifted",
    { ".gitignore": "dist/*\n*.map\n", ...hits("dist/a", "dist/a.map") }, grep({ path: "dist" }),
    { paths: ["dist/a"] }],
  ["a named folder that ignores itself is searched",
    { "venv/.gitignore": "*\n", ...hits("venv/lib/a") }, grep({ path: "venv" }), { paths: ["venv/lib/a"] }],
  ["a list of exceptions is kept in a named folder",
    { ".gitignore": "*\n!*/\n!*.c\n", ...hits("d/a.c", "d/a.o") }, grep({ path: "d" }), { paths: ["d/a.c"] }],
  ["a ! rule reaches a dot file",
    { ".gitignore": "!.env.example\n", ...hits(".env", ".env.example") }, grep(), { paths: [".env.example"] }],
  ["a later kind of ignore file wins",
    { ".gitignore": "a\n!b\n", ".ignore": "!a\nb\nc\n", ".dowseignore": "!c\n", ...hits("a", "b", "c") }, grep(),
    { paths: ["a", "c"] }],
  ["a deeper ignore file wins",
    { ".gitignore": "build/\n", "p/.gitignore": "!build/\n", ...hits("p/build/a", "build/b") }, grep(),
    { paths: ["p/build/a"] }],
  ["an ignore file with a BOM and CRLF is understood",
    { ".gitignore": "\uFEFFb\r\nc \r\n", ...hits("a", "b", "c") }, grep(), { paths: ["a"] }],
  ["rules above the root count in a repository",
    { "../.git/info/exclude": "w/c\n", "../.gitignore": "/w/a\n", ...hits("a", "b", "c") }, grep(), { paths: ["b"] }],
  ["rules above the root do not count outside a repository",
    { "../.gitignore": "*\n", ...hits("a") }, grep(), { paths: ["a"] }],
  ["only git's rules stop at a nested repository",
    { ".gitignore": "x\n", ".ignore": "y\n", "s/.git": "gitdir: ../nowhere\n", ...hits("s/x", "s/y", "x") }, grep(),
    { paths: ["s/x"] }],
  ["a linked worktree follows the excludes of its main repository",
    {
      ".git": "gitdir: ../m/.git/worktrees/w\n", "../m/.git/worktrees/w/commondir": "../..\n",
      "../m/.git/info/exclude": "a\n", ...hits("a", "b"),
    },
    grep(),
    { paths: ["b"] }],
  ["the excludesFile of a repository's own config is followed",
    { ".git/config": '[core]\n\texcludesFile = "../my rules" ; note\n', "../my rules": "a\n", ...hits("a", "b") },
    grep(),
    { paths: ["b"] }],
  ["a folder named target is pruned only where it is build output",
    hits("target/a", "r/Cargo.toml", "r/target/a", "c/target/CACHEDIR.TAG", "drivers/target/a"), grep(),
    { paths: ["drivers/target/a", "r/Cargo.toml"] }],
  ["the options ignoreFiles and prune replace the default lists",
    { ".gitignore": "a\n", ".mine": "b\n", ...hits("a", "b", "node_modules/c", "vendor/d") }, grep(),
    { paths: ["a", "node_modules/c"] }, { ignoreFiles: [".mine"], prune: ["vendor"] }],
  ["links and pipes are not opened",
    {
      ...hits("a"), l: { link: "a" }, "d/up": { link: ".." }, p: { fifo: true }, ".ignore": { fifo: true },
      ".gitignore": { link: "../r" }, "../r": "a\n",
    },
    grep(),
    { paths: ["a"], complete: true }],
  ["an ignore rule of many stars does not hang",
    { ".gitignore": `${"**/a/".repeat(60)}b\n${"*a".repeat(60)}b\n`, ...hits(`${"a/".repeat(70)}${"a".repeat(200)}`) },
    grep(),
    { total_matches: 1 }],
  ["a control character in a path is quoted",
    hits("a\nb"), grep(), { text: '"a\\nb":1:hit', paths: ["a\nb"] }],

  ["an absolute path inside the root is shown relative to it",
    hits("d/a"), grep({ path: "$ROOT/d/" }), { paths: ["d/a"] }],
  ["a .. in a path is resolved by its spelling alone",
    hits("a"), grep({ path: "nowhere/../a" }), { paths: ["a"] }],
  ["a named link that stays inside the root is followed",
    { ...hits("d/a"), l: { link: "d" } }, grep({ path: "l" }), { paths: ["l/a"] }],
  ["a folder named both itself and by a link is searched once",
    { ...hits("d/a"), l: { link: "d" } }, grep({ path: ["l", "d"] }), { paths: ["d/a"] }],
  ["a root that is a link accepts paths by its real name",
    { ...hits("a"), "../l": { link: "w" } }, grep({ path: "$ROOT/a" }), { paths: ["a"] }, { root: "$ROOT/../l" }],
  ["a path that is spelled to lie outside the root is refused",
    OUTSIDE, grep({ path: "../out" }), { code: "EOUTSIDE", field: "path" }],
  ["a path that leaves the root through a link is refused",
    OUTSIDE, grep({ path: "link/b" }), { code: "EOUTSIDE", has: ["link"] }],
  ["a refusal does not tell whether a path outside the root exists",
    OUTSIDE, grep({ path: "link/none" }), { code: "EOUTSIDE" }],
  ["a sibling whose name starts with the root's name is outside the root",
    hits("../w2/a"), grep({ path: "../w2" }), { code: "EOUTSIDE" }],
  ["a path in an allowed folder is shown absolute",
    OUTSIDE, grep({ path: "../out" }),
    { total_matches: 1, has: ["/out/b:1:hit"], lacks: [".."] }, { allow: ["$ROOT/../out"] }],
  ["a missing path is answered with the nearest that exists",
    hits("src/lib/a"), grep({ path: "src/lbi/a" }), { code: "ENOENT", has: ["is src;", "src/lib?"] }],
  ["a path that runs through a file does not exist",
    hits("a"), grep({ path: "a/b" }), { code: "ENOENT" }],
  ["~ in a path is an ordinary name",
    hits("a"), grep({ path: "~" }), { code: "ENOENT" }],
  ["a URL is refused as a path",
    {}, grep({ path: "https://example.com/a" }), { code: "EBADINPUT", has: ["URL"] }],
  ["a pipe is refused as a path",
    { p: { fifo: true } }, grep({ path: "p" }), { code: "EBADINPUT", has: ["pipe"] }],
]);

test("global excludes come from git's config, or from its default place", () =>
  withTree({
    ...hits("a", "b", "c"),
    "../config/git/ignore": "a\n",
    "../mine": "b\n",
    "../gitconfig": "[core]\nexcludesfile=~/mine\n",
  }, async (root) => {
    const HOME = path.dirname(root);
    const listed = (env) =>
      withEnv({ HOME, XDG_CONFIG_HOME: `${HOME}/config`, ...env }, () => dowse.glob({ pattern: "*" }, { root }));
    assert.equal((await listed({})).text, "b\nc");
    assert.equal((await listed({ GIT_CONFIG_GLOBAL: `${HOME}/gitconfig` })).text, "a\nc");
  }));

test("approve is asked about the real path, and only true allows it", () =>
  withTree(OUTSIDE, async (root) => {
    const asked = [];
    const answer = await dowse.grep({ pattern: "hit", path: ["a", "link"] }, {
      root,
      approve: (path) => Promise.resolve(asked.push(path) > 0),
    });
    assert.equal(answer.text, "a:1:hit\nlink/b:1:hit");
    assert.deepEqual(asked, [path.resolve(root, "../out")]);
    await assert.rejects(dowse.grep({ pattern: "hit", path: "link" }, { root, approve: () => "yes" }), {
      code: "EOUTSIDE",
    });
  }));

test(
  "a name that is not UTF-8 is reported",
  { skip: process.platform !== "linux" },
  () =>
    withTree({}, async (root) => {
      execFileSync("sh", ["-c", "echo hit > \"$(printf 'a\\377')\""], { cwd: root });
      assertAnswer(await dowse.grep({ pattern: "hit" }, { root }), {
        status: "incomplete",
        kinds: ["skipped"],
        has: ["UTF-8"],
      });
      execFileSync("sh", ["-c", "rm a*"], { cwd: root });
    }),
);

test("a file or folder that a source cannot read is a notice", async () => {
  const whole = dowse.memorySource(hits("a", "b", "d/c"));
  const refuse = () => Promise.reject(Object.assign(new Error(), { code: "EACCES" }));
  const source = {
    list: (folder) => folder === "d" ? refuse() : whole.list(folder),
    read: (path) => path === "a" ? refuse() : whole.read(path),
  };
  const want = { kinds: ["skipped"], complete: false, totals_exact: false, has: ["2 paths, permission denied: a, d/"] };
  assertAnswer(await dowse.grep({ pattern: "hit" }, { source }), { ...want, status: "ok", paths: ["b"] });
  assertAnswer(await dowse.grep({ pattern: "miss" }, { source }), { ...want, status: "incomplete" });
});

test("grep, glob and walk agree about which files exist, on the disk and in memory", () =>
  fc.assert(
    fc.property(
      trees(fc.constant("hit\n"), [".h", "node_modules", "target"]),
      fc.record({ hidden: fc.boolean(), no_ignore: fc.boolean(), exclude: fc.constantFrom(undefined, "a", "*/b") }),
      fc.constantFrom("*", "*.c", "a/**", ".h/**", "**/b/*", "!*.log"),
      (files, scope, pattern) =>
        withTree(files, async (root) => {
          const found = (await dowse.glob({ pattern, ...scope }, { root })).files;
          const isEmpty = ({ path }) => fs.statSync(`${root}/${path}`).size === 0;
          for (const options of [{ root }, { source: dowse.memorySource(files) }]) {
            const searched = await dowse.grep({ pattern: "", glob: pattern, mode: "files", ...scope }, options);
            assert.deepEqual(searched.files, found.filter((file) => !isEmpty(file)));
            assert.equal(searched.files_searched, found.length);
            const walked = await Array.fromAsync(dowse.walk({ pattern, ...scope }, options));
            assert.deepEqual(walked.slice(0, -1).map(({ path }) => ({ path })), found);
          }
          const keys = found.map(({ path }) => Buffer.from(path.replaceAll("/", "\0")));
          assert.deepEqual(keys, keys.toSorted(Buffer.compare));
        }),
    ),
    runs(80),
  ));
