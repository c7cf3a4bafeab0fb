import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import ignore from "ignore";
import * as dowse from "../../mod.ts";
import { runs } from "../support/arbitraries.ts";
import { grep, testCases } from "../support/cases.ts";
import { fileSets, listed, wildcardPaths } from "../support/globbing.ts";
import { hits, withEnv, withTree } from "../support/trees.ts";

// deno-fmt-ignore
testCases([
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
  ["an ignore rule of many stars does not hang",
    { ".gitignore": `${"**/a/".repeat(60)}b\n${"*a".repeat(60)}b\n`, ...hits(`${"a/".repeat(70)}${"a".repeat(200)}`) },
    grep(),
    { total_matches: 1 }],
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

test("ignore rules match as those of the ignore package do", () => {
  const rule = fc.tuple(
    fc.constantFrom("", "!", "/"),
    wildcardPaths([]).filter((path) => !/\[!|\*\*\/\*\*|^\*\*$/.test(path)),
    fc.constantFrom("", "/"),
  );
  return fc.assert(
    fc.asyncProperty(
      fileSets,
      fc.array(rule.map((parts) => parts.join("")), { maxLength: 5 }),
      async (files, rules) => {
        const wanted = ignore({ ignorecase: false }).add(rules).filter(Object.keys(files)).sort();
        const found = await listed({ ...files, ".gitignore": rules.join("\n") }, "!.gitignore");
        assert.deepEqual(found, wanted);
      },
    ),
    runs(300),
  );
});
