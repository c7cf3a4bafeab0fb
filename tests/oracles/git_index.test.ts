// What dowse reads from git's index is what git itself lists.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { gitSource, glob, grep } from "../../mod.ts";
import { ignoreFiles, runs, trees } from "../support/arbitraries.ts";
import { git } from "../support/oracles.ts";
import { hits, numbered, plant, withTree } from "../support/trees.ts";

const lsFiles = (root, ...flags) => git(root, "ls-files", "-z", ...flags).split("\0").slice(0, -1);

async function listed(options) {
  const answer = await glob({ pattern: "*", hidden: true, limit: 0 }, { ...options, maxBytes: 0 });
  assert.ok(answer.complete, answer.text);
  return answer.files.map(({ path }) => path).sort();
}

async function assertListsAsGit(root) {
  assert.deepEqual(await listed({ root }), lsFiles(root, "--cached", "--others", "--exclude-standard").sort());
}

function track(root, names, ...flags) {
  if (names.length > 0) git(root, "--literal-pathspecs", "add", "-f", ...flags, "--", ...names);
}

const FORMATS = fc.record({
  version: fc.constantFrom(2, 3, 4),
  hash: fc.constantFrom("sha1", "sha256"),
  isSplit: fc.boolean(),
  ignoresCase: fc.boolean(),
});

function init(root, { version, hash, isSplit, ignoresCase = false }) {
  git(root, "init", "-q", "--template=", `--object-format=${hash}`);
  const settings = `[index]\nversion = ${version}\nthreads = 2\n[splitIndex]\nmaxPercentChange = 100\n` +
    `[core]\nsplitIndex = ${isSplit}\nignoreCase = ${ignoresCase}\n`;
  fs.appendFileSync(`${root}/.git/config`, settings);
}

test("glob lists the tracked files and the others that git does not ignore, in each format of the index", () => {
  const fates = fc.array(fc.constantFrom("untracked", "first", "second", "intended", "removed"), { minLength: 9 });
  const everything = fc.constantFrom("", "*\n", "*/\n", "a\nout\n");
  return fc.assert(
    fc.asyncProperty(
      fc.tuple(trees(fc.constant(""), [".h", "long.c", "Other.log"]), everything, ignoreFiles()),
      FORMATS,
      fates,
      ([files, broad, exclude], format, fates) =>
        withTree(files, async (root) => {
          // Git cannot track two names that differ only in case while it ignores case.
          const hasBothCases = Object.keys(files).some((name) => /(^|\/)A(\/|$)/.test(name));
          init(root, { ...format, ignoresCase: format.ignoresCase && !hasBothCases });
          plant(root, { ".git/info/exclude": broad + exclude });
          const named = (...wanted) => Object.keys(files).filter((_, at) => wanted.includes(fates[at % fates.length]));
          track(root, named("first", "removed"));
          track(root, named("second"));
          track(root, named("intended"), "--intent-to-add");
          git(root, "update-index", "--force-remove", "--", ...named("removed"));
          await assertListsAsGit(root);
        }),
    ),
    runs(120),
  );
});

test("a split index with long runs of deleted and replaced entries, and paths of any length", async () => {
  const names = numbered(700, "d/f");
  const long = Array(20).fill("x".repeat(250)).join("/");
  for (const version of [2, 4]) {
    await withTree({ ".gitignore": "*\n", ...hits(...names, "a", "d/f350x", "z") }, async (root) => {
      init(root, { version, hash: "sha1", isSplit: true });
      track(root, names);
      const blob = git(root, "rev-parse", ":d/f000").trim();
      git(root, "update-index", "--add", "--cacheinfo", `100644,${blob},c/${long}`, "--split-index");
      git(root, "rm", "-q", "--cached", ...names.filter((_, at) => (at > 100 && at < 330) || at % 7 === 0));
      git(root, "update-index", "--chmod=+x", ...names.filter((_, at) => at > 400 && at % 7 > 0));
      track(root, ["a", "d/f350x", "z"]);
      assert.ok(fs.readFileSync(`${root}/.git/index`).includes("link"));
      assert.deepEqual(await listed({ root }), lsFiles(root).filter((name) => !name.startsWith("c/")));
    });
  }
});

test("a revision has all the files that git ls-files gave for it", () =>
  fc.assert(
    fc.asyncProperty(trees(fc.constant(""), [".h"]), (files) =>
      withTree(files, async (root) => {
        git(root, "init", "-q", "--template=");
        git(root, "add", "-f", ".");
        git(root, "commit", "-q", "--allow-empty", "-m", "all");
        assert.deepEqual(await listed({ source: gitSource({ rev: "HEAD", folder: root }) }), lsFiles(root).sort());
      })),
    runs(30),
  ));

test("a sparse checkout is mentioned exactly when git says that a file in scope is left out", () =>
  fc.assert(
    fc.asyncProperty(
      trees(fc.constant("")),
      FORMATS,
      fc.subarray(["/a/", "/b/", "*.c", "/out/", "!ab", "/a/b/"], { minLength: 1 }),
      fc.constantFrom("*", "*.c", "a/**", "out"),
      (files, format, patterns, pattern) =>
        withTree({ ...files, top: "" }, async (root) => {
          init(root, { ...format, ignoresCase: false });
          git(root, "add", "-f", ".");
          git(root, "commit", "-q", "-m", "all");
          git(root, "sparse-checkout", "set", "--no-cone", ...patterns);
          const scope = `:(glob)${pattern.includes("/") ? "" : "**/"}${pattern}`;
          const lacks = lsFiles(root, "-t", scope).some((row) => row.startsWith("S"));
          const { text } = await glob({ pattern, hidden: true }, { root });
          assert.equal(text.includes("sparse checkout"), lacks, text);
        }),
    ),
    runs(60),
  ));

test("the ripgrep engine finds the tracked files too", () =>
  withTree({ ".gitignore": "*.s\nout\n", ...hits("a.s", "b.s", "out/a", "out/b") }, async (root) => {
    git(root, "init", "-q");
    track(root, ["a.s", "out/a"]);
    const { engine, files } = await grep({ pattern: "hit" }, { root, engine: "ripgrep" });
    assert.deepEqual([engine, files.map(({ path }) => path)], ["ripgrep", lsFiles(root)]);
  }));
