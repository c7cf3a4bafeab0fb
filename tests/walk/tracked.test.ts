// Files that git tracks, though an ignore rule or a pruned name would leave them out.
import assert from "node:assert/strict";
import fs from "node:fs";
import { gitSource, openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { withDaemon } from "../support/daemon.ts";
import { run } from "../support/executable.ts";
import { commitAll } from "../support/github.ts";
import { DELEGATING, SLOW, tunedWorkspace, WatchedPool, withDiskSpy } from "../support/internals.ts";
import { mayEndPath, readGitIndex } from "../support/internals.ts";
import { needs, testNeeding } from "../support/needs.ts";
import { git } from "../support/oracles.ts";
import { whenIndexed, whenSettled, withSpy } from "../support/probes.ts";
import { type Files, numbered, plant, withTree } from "../support/trees.ts";

const test = testNeeding("git");

/** The second word is long enough for the index to look up. */
const hits = (...names: string[]) => Object.fromEntries(names.map((name) => [name, "hit needle\n"]));

/** A repository with one commit of `tracked`, and `others` beside it. */
function withRepository(tracked: Files, others: Files, use) {
  return withTree(tracked, (root) => (commitAll(root), plant(root, others), use(root)));
}

/** The answer, which must be the same in tasks of one entry each. */
async function search(root: string, more = {}, options = {}) {
  const { tool = "grep", ...request } = "tool" in more ? more : { pattern: "hit", ...more };
  await using plain = tunedWorkspace({ root, threads: 1, ...options }, SLOW);
  await using workspace = openWorkspace({ root, threads: 1, ...options });
  const answer = await workspace.call(tool, request);
  assert.deepEqual(await plain.call(tool, request), answer);
  return answer;
}

const TRACKED = { ".gitignore": "*.s\nout/\n", ...hits("boot.s", "out/deep/kept", "src/a.s") };
const UNTRACKED = hits("made.s", "out/made", "out/deep/made", "out/other/made", "src/b.s");
const KEPT = ["boot.s", "out/deep/kept", "src/a.s"];

test("every tool sees tracked files, and none sees their ignored neighbours", () =>
  withRepository(TRACKED, UNTRACKED, async (root) => {
    const requests = [
      { tool: "grep", pattern: "hit" },
      { tool: "glob", pattern: "*" },
      { tool: "tree" },
      { tool: "find", query: "hit" },
    ];
    for (const request of requests) {
      assertAnswer(await search(root, request), { has: ["boot.s", "kept", "a.s"], lacks: ["made", "b.s", "other"] });
    }
    await using workspace = openWorkspace({ root, write: true });
    assertAnswer(await workspace.replace({ pattern: "hit", replacement: "new" }), { paths: KEPT, complete: true });
    assertAnswer(await search(root), { status: "no_match", has: ["ignored by .gitignore:2", "out/deep/made"] });
  }));

test("the front ends see tracked files, but not under --compat", () =>
  withRepository(TRACKED, UNTRACKED, (cwd) => {
    const found = (...args) => run([...args, "-l", "hit", "."], { cwd }).stdout.replaceAll("./", "").split("\n");
    assert.deepEqual([found("rg"), found("grep", "-r")], [[...KEPT, ""], [...KEPT, ""]]);
    assert.deepEqual(found("rg", "--compat"), [""]);
    // A glob overrides the rule for a file, but not that for its folder.
    assert.deepEqual(found("rg", "-g", "made*"), ["made.s", ""]);
    plant(cwd, { rules: "boot.s\n" });
    assert.deepEqual(found("rg", "--ignore-file", "rules"), [...KEPT.slice(1), ""]);
  }));

test("info/exclude and the global excludes yield too; other ignore files and hidden names do not", () =>
  withRepository(hits("a", "b", "c", "d/e", "d/f", "g", ".h"), {
    ...{ ".git/info/exclude": "a\n", "../global": "b\n", ".gitignore": "c\nd\ng\n.h\n" },
    ...{ ".ignore": "c\n", ".rgignore": "e\n", ".dowseignore": "g\n" },
  }, async (root) => {
    git(root, "config", "core.excludesFile", `${root}/../global`);
    assertAnswer(await search(root), { paths: ["a", "b", "d/f"], has: ["(.h), skipped as hidden;"] });
    assertAnswer(await search(root, { hidden: true }), { paths: [".h", "a", "b", "d/f"] });
    assertAnswer(await search(root, {}, { ignoreFiles: [".ignore", ".gitignore"] }), { lacks: ["c:1"], has: ["g:1"] });
  }));

test("a root or a path below the top has the repository's index, and a named ignored folder stays whole", () =>
  withRepository(TRACKED, UNTRACKED, async (root) => {
    assertAnswer(await search(`${root}/src`), { paths: ["a.s"] });
    assertAnswer(await search(root, { path: "src" }), { paths: ["src/a.s"] });
    assertAnswer(await search(root, { path: [".", "out/deep"] }), {
      paths: ["boot.s", "out/deep/kept", "out/deep/made", "src/a.s"],
    });
  }));

test("a submodule, a nested repository and a linked worktree each have their own index", () =>
  withRepository(TRACKED, { ...hits("../lib/own.s", "nested/own.s"), "../lib/.gitignore": "*.s\n" }, async (root) => {
    commitAll(`${root}/../lib`);
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-f", `${root}/../lib`, "out/lib");
    commitAll(`${root}/nested`);
    git(root, "worktree", "add", "-q", "../side");
    plant(root, { ...hits("nested/boot.s", "out/lib/boot.s", "made.s", "../side/made.s"), "nested/.gitignore": "*.s" });
    git(`${root}/../side`, "add", "-f", "made.s");
    assertAnswer(await search(root), {
      paths: ["boot.s", "nested/own.s", "out/deep/kept", "out/lib/own.s", "src/a.s"],
      kinds: [],
    });
    assertAnswer(await search(`${root}/../side`), { paths: ["boot.s", "made.s", "out/deep/kept", "src/a.s"] });
  }));

test("a file in conflict is tracked", () =>
  withRepository(TRACKED, {}, async (root) => {
    for (const branch of ["one", "two"]) {
      git(root, "checkout", "-q", "-b", branch, branch === "one" ? "HEAD" : "HEAD~");
      plant(root, { "boot.s": `hit ${branch}\n` });
      git(root, "commit", "-qam", branch);
    }
    assert.throws(() => git(root, "merge", "one"), ({ stdout }) => stdout.includes("CONFLICT"));
    assertAnswer(await search(root), { paths: KEPT });
  }));

test(
  "with core.ignoreCase, the index may spell a name in another case",
  needs("caseKept"),
  () =>
    withRepository(
      { ".gitignore": "*.s\n", ...hits("Dir/Boot.S", "dir/other.S") },
      hits("dir/made.S"),
      async (root) => {
        fs.renameSync(`${root}/Dir/Boot.S`, `${root}/dir/boot.s`);
        assertAnswer(await search(root), { paths: ["dir/made.S", "dir/other.S"] });
        git(root, "config", "core.ignoreCase", "true");
        assertAnswer(await search(root), { paths: ["dir/boot.s", "dir/other.S"] });
      },
    ),
);

test("with core.precomposeUnicode, git's rules and index see composed accents", needs("accentsKept", "linux"), () => {
  const [composed, listed] = ["\u00e9", "e\u0301"];
  const rules = { ".gitignore": `${composed}/\n`, ".ignore": `${composed}.txt\n` };
  return withRepository({ ...rules, ...hits(`${composed}/${composed}`) }, {}, async (root) => {
    fs.rmSync(`${root}/${composed}`, { recursive: true });
    plant(root, hits(`${listed}/${listed}`, `${listed}/made`, `${listed}.txt`));
    assertAnswer(await search(root), { paths: [`${listed}/${listed}`, `${listed}/made`, `${listed}.txt`] });
    git(root, "config", "core.precomposeUnicode", "true");
    assertAnswer(await search(root), { paths: [`${listed}/${listed}`, `${listed}.txt`] });
  });
});

test("a tracked target is no build output, and a tracked node_modules is hinted beside matches", () =>
  withRepository(
    { ".gitignore": "node_modules\n", ...hits("a", "target/arm/cpu.c", "node_modules/patched/index.js") },
    hits("target/new.c", "node_modules/installed/index.js", "b/node_modules/index.js"),
    async (root) => {
      const paths = ["a", "target/arm/cpu.c", "target/new.c"];
      const hint = "1 more file matches (node_modules/patched/index.js), skipped as in a pruned folder; set no_ignore";
      assertAnswer(await search(root), { paths, has: [hint] });
      assertAnswer(await search(root, {}, { source: gitSource({ rev: "HEAD", folder: root }) }), {
        paths: paths.slice(0, 2),
        has: [hint],
      });
      assertAnswer(await search(root, { tool: "tree" }), {
        has: ["1 folder that git tracks is pruned (node_modules/)"],
      });
    },
  ));

test("in a revision, git's rules hide nothing and the others hold", () =>
  withRepository({ ...TRACKED, ".ignore": "src\n" }, {}, async (root) => {
    const source = gitSource({ rev: "HEAD", folder: root });
    assertAnswer(await search(root, {}, { source }), { paths: KEPT.slice(0, 2) });
  }));

test("an index that is damaged is said, and nothing is replaced", () =>
  withRepository({ ...TRACKED, ...hits("plain") }, {}, async (root) => {
    const file = `${root}/.git/index`;
    const want = { paths: ["plain"], complete: false, has: ["git's index cannot be read", "boot.s, out/, src/a.s"] };
    for (const version of ["2", "4"]) {
      git(root, "update-index", "--index-version", version);
      const whole = fs.readFileSync(file);
      const changed = (at, byte) => whole.map((own, each) => each === at ? byte : own);
      const cut = [0, 11, 12, 40, 100, 200, whole.length - 21, whole.length - 1].map((end) => whole.subarray(0, end));
      for (const bytes of [...cut, changed(0, 0), changed(7, 5), changed(8, 0xff), changed(11, 1), changed(73, 99)]) {
        fs.writeFileSync(file, bytes);
        assertAnswer(await search(root), want);
      }
      fs.writeFileSync(file, whole);
    }
    git(root, "update-index", "--split-index");
    for (const name of fs.readdirSync(`${root}/.git`)) if (name.startsWith("shared")) fs.rmSync(`${root}/.git/${name}`);
    assertAnswer(await search(root), want);
    await using workspace = openWorkspace({ root, write: true });
    assertAnswer(await workspace.replace({ pattern: "hit", replacement: "new" }), { paths: [], complete: false });
    assertAnswer(await search(root, { no_ignore: true }), { total_matches: 4, complete: true });
  }));

test("the index is read only when a rule hits, and not again while it is unchanged", () =>
  withRepository({ ".gitignore": "*.s\n", ...hits("a", "d/b") }, {}, async (root) => {
    await whenSettled(root);
    await using workspace = tunedWorkspace({ root, threads: 1 }, {});
    const reads = async () => {
      let count = 0;
      await withDiskSpy("open", (_, name) => count += name === "index", () => workspace.grep({ pattern: "hit" }));
      return count;
    };
    assert.equal(await reads(), 0);
    plant(root, hits("a.s", "d/b.s"));
    assert.deepEqual([await reads(), await reads()], [1, 0]);
  }));

test("the filter of endings lets every tracked name through, and rules out build output", () => {
  const names = ["a", "b.c", "main.c", "Makefile", "caf\u00e9", "\u00e9tude.h"];
  return withRepository(hits(...names.map((name) => `d/${name}`)), hits("late.rs"), (root) => {
    for (const flags of [["--index-version=2"], ["--index-version=4"], ["--split-index"], ["--add", "late.rs"]]) {
      git(root, "update-index", ...flags);
      const { endings } = readGitIndex(`${root}/.git`, 20, flags.join());
      const spellings = names.flatMap((name) => [name, name.toUpperCase(), name.normalize("NFD")]);
      const passed = [...spellings, "main.o", ".main.o.cmd", "late.rs"].filter((name) => mayEndPath(endings, name));
      assert.deepEqual(passed, [...spellings, ...flags.slice(1)]);
    }
  });
});

test("threads that share one folder in which no rule hits leave the index unread", () =>
  withRepository(hits(...numbered(20).map((name) => `d/${name}`)), {}, async (root) => {
    await using workspace = tunedWorkspace({ root, threads: 2 }, DELEGATING);
    const reads = async (path) => {
      let count = 0;
      await withDiskSpy("open", (_, name) => count += name === "index", () => workspace.grep({ pattern: "hit", path }));
      return count;
    };
    assert.deepEqual([await reads("d"), await reads(".")], [0, 1]);
  }));

test("a worker is handed the index in shared memory, even if no rule has hit yet", () =>
  withRepository(hits(...numbered(20)), {}, async (root) => {
    const pool = new WatchedPool(1);
    try {
      await using workspace = tunedWorkspace({ root }, DELEGATING, pool);
      await workspace.grep({ pattern: "hit" });
      const handed = [];
      const note = (message) => handed.push(...message.gitIndexes ?? []);
      await withSpy([...pool.ready][0], "post", note, () => workspace.grep({ pattern: "hit" }));
      const { index } = handed.find(({ folder }) => folder === `${root}/.git`);
      assert.deepEqual([index.starts.length, index.paths.buffer instanceof SharedArrayBuffer], [20, true]);
    } finally {
      await pool.dispose();
    }
  }));

/** Each `git add -f` and `git rm --cached` must show in the next answer. */
async function assertFollowsGit(root: string, grep) {
  const paths = async () => (await grep({ pattern: "needle" })).files.map(({ path }) => path);
  assert.deepEqual(await paths(), KEPT);
  for (const name of ["made.s", "out/other/made"]) {
    git(root, "add", "-f", name);
    assert.deepEqual(await paths(), [...KEPT, name].sort());
    await whenSettled(root);
    assert.deepEqual(await paths(), [...KEPT, name].sort());
    git(root, "rm", "-q", "--cached", name);
    assert.deepEqual(await paths(), KEPT);
  }
}

test("threads follow git's index", () =>
  withRepository(
    TRACKED,
    { ...UNTRACKED, ...hits(...numbered(30, "src/o").map((name) => `${name}/a.s`)) },
    async (root) => {
      const pool = new WatchedPool(2);
      try {
        await using workspace = tunedWorkspace({ root }, DELEGATING, pool);
        await assertFollowsGit(root, (request) => workspace.grep(request));
        assert.ok(pool.finished > 0);
      } finally {
        await pool.dispose();
      }
    },
  ));

test("dowse's index follows git's", () =>
  withRepository(TRACKED, UNTRACKED, async (root) => {
    await whenSettled(root);
    await using workspace = openWorkspace({ root, index: true });
    await whenIndexed(workspace);
    await assertFollowsGit(root, (request) => workspace.grep(request));
  }));

test(
  "the daemon follows git's index",
  needs("sockets"),
  () =>
    withRepository(TRACKED, UNTRACKED, (root) =>
      withDaemon(root, async ({ ask, answered }) => {
        await assertFollowsGit(root, (request) => ask({ tool: "grep", ...request }));
        assert.ok(await answered() > 0);
      })),
);
