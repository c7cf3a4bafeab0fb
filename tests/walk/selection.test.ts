// Which files exist, and in what order: hidden and pruned entries, and named paths.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import * as dowse from "../../mod.ts";
import { runs, trees } from "../support/arbitraries.ts";
import { glob, grep, testCases } from "../support/cases.ts";
import { has } from "../support/needs.ts";
import { collect } from "../support/streams.ts";
import { hits, withTree } from "../support/trees.ts";

const SKIPPED = { ".gitignore": "*.log\n", ...hits("a", "a.log", ".env", ".git/x", "node_modules/m", "__pycache__/p") };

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
]);

test("grep, glob and walk agree about which files exist, on the disk and in memory", () =>
  fc.assert(
    fc.asyncProperty(
      trees(fc.constant("hit\n"), [".h", "node_modules", "target"]),
      fc.record({ hidden: fc.boolean(), no_ignore: fc.boolean(), exclude: fc.constantFrom(undefined, "a", "*/b") }),
      fc.constantFrom("*", "*.c", "a/**", ".h/**", "**/b/*", "!*.log"),
      (files, scope, pattern) =>
        withTree(files, async (root) => {
          const found = (await dowse.glob({ pattern, ...scope }, { root })).files;
          const isEmpty = ({ path }) => fs.statSync(`${root}/${path}`).size === 0;
          // A disk that ignores case takes `a/**` for `A/**`, and a source does not.
          const isRespelled = has("caseIgnored") && pattern === "a/**" &&
            Object.keys(files).some((path) => path.startsWith("A/"));
          for (const options of [{ root }, ...isRespelled ? [] : [{ source: dowse.memorySource(files) }]]) {
            const searched = await dowse.grep({ pattern: "", glob: pattern, mode: "files", ...scope }, options);
            assert.deepEqual(searched.files, found.filter((file) => !isEmpty(file)));
            assert.equal(searched.files_searched, found.length);
            const walked = await collect(dowse.walk({ pattern, ...scope }, options));
            assert.deepEqual(walked.slice(0, -1).map(({ path }) => ({ path })), found);
          }
          const keys = found.map(({ path }) => Buffer.from(path.replaceAll("/", "\0")));
          assert.deepEqual(keys, keys.toSorted(Buffer.compare));
        }),
    ),
    runs(80),
  ));
