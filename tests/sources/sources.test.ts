// One suite for all four sources: the same tree gives the same answers from each.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { githubSource, gitSource, memorySource, openWorkspace } from "../../mod.ts";
import { runs, texts, trees } from "../support/arbitraries.ts";
import { glob, grep } from "../support/cases.ts";
import { commitAll, withGithub } from "../support/github.ts";
import { has } from "../support/needs.ts";
import { hits, numbered, plantableHere, withTree } from "../support/trees.ts";

/** Gives the disk's answers before the tree is committed and, where there is git, after. */
function assertSourcesAgree(tree, requests, options = {}) {
  const files = plantableHere(tree);
  return withTree(files, async (root) => {
    const answersOf = async (source) => {
      await using workspace = openWorkspace({ root, source, ...options });
      const answers = [];
      for (const { tool, ...args } of requests) answers.push(await workspace.call(tool, args));
      // Only the disk has absolute paths.
      return JSON.parse(JSON.stringify(answers).replaceAll(` ${root}/`, "").replaceAll(`¶${root}/`, "¶"));
    };
    const assertLikeDisk = async (...sources) => {
      const wanted = await answersOf(undefined);
      for (const source of sources) assert.deepEqual(await answersOf(source), wanted);
      return wanted;
    };
    const untracked = await assertLikeDisk(memorySource(files));
    if (!has("git")) return { untracked };
    commitAll(root);
    const local = [{ ...memorySource(files), isCommit: true }, gitSource({ rev: "HEAD", folder: root })];
    const tracked = await withGithub(
      root,
      { maxEntries: 12 },
      (github) => assertLikeDisk(...local, githubSource(github)),
    );
    return { untracked, tracked };
  });
}

test("every tool, bound and error is the same on each source", async () => {
  const files = {
    ".gitignore": "*.log\nout/\n",
    "p/.ignore": "!keep.log\n",
    ...hits(
      "p/keep.log",
      "a.log",
      "out/a",
      "node_modules/a",
      ".hidden",
      "é/a b",
      "new\nline",
      "target/a",
      "p/target/a",
    ),
    ...hits(...numbered(30, "many/")),
    "crlf.txt": "one\r\nhit\r\nthree",
    "utf16.txt": Buffer.from("\uFEFFhit\n", "utf16le"),
    "binary": "hit\0",
    "empty": "",
    "large": `${"filler\n".repeat(50_000)}hit\n`,
    "secret": "hit s3cret\n",
    "a.ts": "class A {\n  b() {\n    return hit;\n  }\n}\n",
  };
  const { untracked: answers, tracked } = await assertSourcesAgree(files, [
    grep({ context: 1 }),
    grep({ hidden: true, no_ignore: true, mode: "count" }),
    grep({ limit: 3, offset: 2 }),
    grep({ skip: 20 }),
    grep({ path: ["binary", "out", "p/keep.log"] }),
    grep({ pattern: "HIT" }),
    grep({ glob: "a.log" }),
    grep({ max_file_bytes: 100, mode: "files" }),
    glob("*.{log,txt}"),
    { tool: "tree", limit: 20 },
    { tool: "read", path: "crlf.txt", line_range: "2-3" },
    { tool: "read", path: "secret" },
    grep({ path: "many/00" }),
    grep({ path: "../up" }),
  ], { hide: [{ path: "secret" }] });
  assert.deepEqual(answers.flatMap(({ error }) => error?.code ?? []), ["ENOENT", "EOUTSIDE"]);
  assert.equal(answers[0].total_matches, has("anyName") ? 38 : 37);
  // Git tracks a.log, out/a and target/a.
  if (tracked) assert.equal(tracked[0].total_matches, answers[0].total_matches + 3);
});

test("random trees give the same answers on each source", () =>
  fc.assert(
    fc.asyncProperty(trees(texts(["\r\n"]), [".h", "node_modules"]), async (files) => {
      await assertSourcesAgree(files, [grep({ pattern: "a", context: 1 }), glob("*"), { tool: "tree" }]);
    }),
    runs(8),
  ));
