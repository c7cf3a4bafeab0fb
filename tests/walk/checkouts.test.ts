// Linked worktrees below the root, sparse checkouts, and submodules that are not checked out.
import assert from "node:assert/strict";
import fs from "node:fs";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { withDaemon } from "../support/daemon.ts";
import { run } from "../support/executable.ts";
import { commitAll } from "../support/github.ts";
import { DELEGATING, tunedWorkspace } from "../support/internals.ts";
import { needs, testNeeding } from "../support/needs.ts";
import { git } from "../support/oracles.ts";
import { whenIndexed, whenSettled } from "../support/probes.ts";
import { hits, plant, withTree } from "../support/trees.ts";

const test = testNeeding("git");

const CODE = "function hit() {}\n";
const GREP = { tool: "grep", pattern: "hit" };
const REPLACE = { tool: "replace", pattern: "hit", replacement: "miss" };
const WALKING_REQUESTS = [
  GREP,
  { ...GREP, pattern: "nowhere" },
  { ...GREP, no_ignore: true, hints: false },
  { tool: "code_search", pattern: "hit" },
  { tool: "glob", pattern: "*.js" },
  { tool: "tree" },
  { tool: "tree", max_depth: 1 },
  { tool: "find", query: "hit" },
  { tool: "outline", path: "." },
  { tool: "read", symbol: "hit" },
];

async function call(root: string, { tool, ...request }) {
  await using workspace = openWorkspace({ root, write: tool === "replace" });
  return await workspace.call(tool, request);
}

function withWorktree(place: string, use) {
  return withTree({ "a.js": CODE, "d/b.js": CODE }, (root) => {
    commitAll(root);
    git(root, "worktree", "add", "-q", "-b", "other", place);
    return use(root);
  });
}

function withSparse(flags: string[], use) {
  return withTree({ "in/a.js": CODE, "out/deep/b.js": CODE, "out/c.md": "hit\n" }, (root) => {
    commitAll(root);
    git(root, "sparse-checkout", "set", ...flags, "in");
    return use(root);
  });
}

test("every tool passes over a linked worktree, and says so", () =>
  withWorktree("wt", async (root) => {
    for (const request of [...WALKING_REQUESTS, REPLACE]) {
      assertAnswer(await call(root, request), { complete: true, has: ["linked worktree: wt/;"], lacks: ["wt/a"] });
    }
    assert.deepEqual(["a.js", "wt/a.js"].map((name) => fs.readFileSync(`${root}/${name}`, "utf8")), [
      CODE.replace("hit", "miss"),
      CODE,
    ]);
  }));

test("a worktree is searched where the path names it or a part of it, and is not named when out of scope", () =>
  withWorktree("wt", async (root) => {
    const search = (more) => call(root, { ...GREP, ...more });
    assertAnswer(await search({ path: "wt" }), { paths: ["wt/a.js", "wt/d/b.js"], kinds: [] });
    assertAnswer(await search({ path: [".", "wt"] }), { total_matches: 4, kinds: [] });
    assertAnswer(await search({ path: [".", "wt/d"] }), { paths: ["a.js", "d/b.js", "wt/d/b.js"], has: ["wt/a.js"] });
    assertAnswer(await search({ exclude: "wt" }), { total_matches: 2, kinds: [] });
    assertAnswer(await call(`${root}/wt`, GREP), { paths: ["a.js", "d/b.js"], kinds: [] });
  }));

test("a worktree is named in a hidden or ignored folder, and known outside a repository or cut off from its own", () =>
  withWorktree(".trees/one", async (root) => {
    assertAnswer(await call(root, GREP), { has: ["linked worktree: .trees/one/;"], lacks: ["more file"] });
    git(root, "worktree", "move", ".trees/one", "wt");
    plant(root, { ".gitignore": "wt\n", "wt/only": "there\n" });
    assertAnswer(await call(root, { ...GREP, pattern: "there" }), { has: ["linked worktree: wt/;"] });
    fs.rmSync(`${root}/.gitignore`);
    fs.rmSync(`${root}/.git`, { recursive: true });
    assertAnswer(await call(root, GREP), { total_matches: 2, has: ["linked worktree: wt/;"] });
  }));

test("a folder whose git folder merely lies elsewhere is no worktree", () =>
  withTree(hits("lib/a"), async (root) => {
    fs.mkdirSync(`${root}/../worktrees`);
    git(`${root}/lib`, "init", "-q", `--separate-git-dir=${root}/../worktrees/lib`);
    assertAnswer(await call(root, GREP), { paths: ["lib/a"], kinds: [] });
  }));

test("the front ends say what they leave out beside matches, but act as rg and grep under --compat", () =>
  withSparse([], (cwd) => {
    git(cwd, "worktree", "add", "-q", "wt");
    for (const front of [["rg"], ["grep", "-r"]]) {
      const { stdout, stderr, status } = run([...front, "-l", "hit", "."], { cwd });
      assert.deepEqual([stdout, status], ["./in/a.js\n", 0]);
      assert.match(stderr, /linked worktree: \.\/wt\/[^]*sparse checkout lacks \.\/out\//);
    }
    const { stdout, stderr } = run(["rg", "--compat", "-l", "hit", "."], { cwd });
    assert.deepEqual([stdout, stderr], ["./in/a.js\n./wt/in/a.js\n", ""]);
  }));

for (const flags of [["--cone"], ["--no-cone"], ["--cone", "--sparse-index"]]) {
  test(`every tool names what a sparse checkout lacks of its scope: ${flags.join(" ")}`, () =>
    withSparse(flags, async (root) => {
      for (const request of WALKING_REQUESTS) {
        assertAnswer(await call(root, request), { complete: true, has: ["sparse checkout lacks out/;"] });
      }
      for (const scope of [{ path: "in" }, { glob: "in/**" }, { exclude: "out" }]) {
        assertAnswer(await call(root, { ...GREP, ...scope }), { paths: ["in/a.js"], kinds: [] });
      }
      assertAnswer(await call(`${root}/..`, GREP), { has: ["sparse checkout lacks w/out/;"] });
      plant(root, hits("out/untracked"));
      assertAnswer(await call(`${root}/out`, GREP), { paths: ["untracked"], has: ["sparse checkout lacks"] });
    }));

  test(`a path that a sparse checkout leaves out is said to be: ${flags.join(" ")}`, () =>
    withSparse(flags, async (root) => {
      for (const request of [{ tool: "read" }, { tool: "outline" }, GREP]) {
        for (const path of ["out/deep/b.js", "out/c.md", "out"]) {
          assertAnswer(await call(root, { ...request, path }), { code: "ENOENT", has: ["sparse checkout"] });
        }
        assertAnswer(await call(root, { ...request, path: "in/b.js" }), { code: "ENOENT", lacks: ["sparse"] });
      }
      assertAnswer(await call(root, { tool: "read", path: ["in/a.js", "out/c.md"] }), { has: ["sparse checkout"] });
    }));
}

test("tree names what is absent below its depth, since its counts lack that", () =>
  withSparse([], async (root) => {
    git(root, "sparse-checkout", "set", "in", "out/other");
    assertAnswer(await call(root, { tool: "tree", max_depth: 1 }), { has: ["sparse checkout lacks out/deep/;"] });
  }));

test("a replace in a sparse checkout does what it can, and is not complete", () =>
  withSparse([], async (root) => {
    const has = ["lacks out/", "git sparse-checkout disable"];
    assertAnswer(await call(root, { ...REPLACE, path: "in", dry_run: true }), { complete: true });
    assertAnswer(await call(root, REPLACE), { status: "ok", complete: false, paths: ["in/a.js"], has });
    assert.equal(fs.readFileSync(`${root}/in/a.js`, "utf8"), CODE.replace("hit", "miss"));
    assertAnswer(await call(root, REPLACE), { status: "incomplete", complete: false, has });
  }));

test("a sparse checkout whose index is damaged says that it cannot tell what it lacks", () =>
  withSparse([], async (root) => {
    plant(root, { ".git/index": "DIRC" });
    assertAnswer(await call(root, GREP), { kinds: ["skipped"], has: ["1 path", "what the sparse checkout lacks"] });
  }));

test(
  "every answer names a submodule in its scope for as long as it is not checked out",
  needs("sockets"),
  () =>
    withTree({ "a.js": CODE, "deps/b.js": CODE, "../lib/c.js": CODE }, async (root) => {
      commitAll(`${root}/../lib`);
      commitAll(root);
      const submodule = (...args) => git(root, "-c", "protocol.file.allow=always", "submodule", "-q", ...args);
      submodule("add", `${root}/../lib`, "deps/a #1");
      submodule("deinit", "-f", "--all");
      const has = ["submodule not checked out: deps/a #1/"];
      for (const request of [...WALKING_REQUESTS, { ...GREP, path: "deps/a #1" }, { ...REPLACE, dry_run: true }]) {
        assertAnswer(await call(root, request), { complete: true, has });
      }
      assertAnswer(await call(root, { ...GREP, path: "a.js" }), { kinds: [] });
      const read = { tool: "read", path: "deps/a #1/src/d.js" };
      assertAnswer(await call(root, read), { code: "ENOENT", has: ["submodule is not checked out"] });

      await whenSettled(root);
      await using threaded = tunedWorkspace({ root, threads: 2 }, DELEGATING);
      await using indexed = openWorkspace({ root, index: true });
      await whenIndexed(indexed);
      await withDaemon(root, async ({ ask, answered }) => {
        // The pattern is long enough for the index to look up.
        const request = { pattern: "function" };
        const answers = () =>
          Promise.all([threaded.grep(request), indexed.grep(request), ask({ ...GREP, ...request })]);
        for (const answer of await answers()) assertAnswer(answer, { total_matches: 2, has });
        assert.ok(await answered() > 0);
        submodule("update", "--init");
        for (const answer of await answers()) assertAnswer(answer, { total_matches: 3, kinds: [] });
      });
      assertAnswer(await call(root, read), { code: "ENOENT", lacks: ["submodule"] });
    }),
);

test("threads, the index and the daemon give the same hints", needs("sockets"), () =>
  withSparse([], async (root) => {
    git(root, "worktree", "add", "-q", "wt");
    await whenSettled(root);
    await using threaded = tunedWorkspace({ root, threads: 2 }, DELEGATING);
    await using indexed = openWorkspace({ root, index: true });
    await whenIndexed(indexed);
    await withDaemon(root, async ({ ask, answered }) => {
      for (const lacks of [true, false]) {
        for (const { tool, ...request } of WALKING_REQUESTS.slice(0, 6)) {
          const { text } = await call(root, { tool, ...request });
          assert.equal(text.includes("sparse"), lacks);
          const others = [threaded.call(tool, request), indexed.call(tool, request), ask({ tool, ...request })];
          for (const other of await Promise.all(others)) assert.equal(other.text, text);
        }
        git(root, "sparse-checkout", "disable");
      }
      assert.ok(await answered() > 0);
    });
  }));
