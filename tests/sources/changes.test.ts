// `changes` and `rev` against git itself: revisions, odd checkouts, the repository's settings, and secrets.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { changes, gitSource, grep, memorySource, openWorkspace, outline, read } from "../../mod.ts";
import { run } from "../support/executable.ts";
import { change, commit, git, testWithGit as test, withHistory } from "../support/history.ts";
import { namesUnder, withTree } from "../support/trees.ts";

const POSIX = { skip: process.platform === "win32" };
const textOf = async (root, request = {}) => (await changes(request, { root })).text;
const listOf = async (root, request = {}, options = {}) =>
  (await changes(request, { root, ...options })).changes.map(({ path, change }) => `${path} ${change}`);

test("staged, unstaged and untracked files count, and ignored or merely touched ones do not", () =>
  withHistory([{ ".gitignore": "*.log\n", a: "a\n", b: "b\n", c: "c\n", d: "d\n", e: "e\n" }], async (root) => {
    assert.equal((await changes({}, { root })).status, "no_match");
    change(root, { a: "staged\n", e: "staged\n" });
    git(root, "add", "a", "e");
    git(root, "rm", "-q", "--cached", "d");
    change(root, { b: "unstaged\n", c: "c\n", e: "e\n", "new/é f": "new\n", "x.log": "log\n" });
    assert.deepEqual(await listOf(root), ["a changed", "b changed", "new/é f added"]);
    assert.deepEqual(await listOf(root, { path: [`${root}/new`, "b"] }), ["b changed", "new/é f added"]);
    assert.equal(await textOf(root, { path: "x.log" }), "[git ignores x.log]");
  }));

test("ranges mean what they mean to git", () =>
  withHistory([{ a: "a\n" }], async (root) => {
    git(root, "checkout", "-qb", "side");
    commit(root, { b: "b\n" }, "Add b");
    git(root, "checkout", "-q", "main");
    commit(root, { c: "c\n" });
    git(root, "checkout", "-q", "side");
    change(root, { d: "d\n" });
    assert.deepEqual(await listOf(root, { since: "main" }), ["b added", "c removed", "d added"]);
    assert.deepEqual(await listOf(root, { since: "main..." }), ["b added", "d added"]);
    assert.deepEqual(await listOf(root, { since: "main...side" }), ["b added"]);
    assert.deepEqual(await listOf(root, { since: "main...", until: "side" }), ["b added"]);
    assert.deepEqual(await listOf(root, { since: "main..side" }), ["b added", "c removed"]);
    assert.deepEqual(await listOf(root, { since: "HEAD~1^!" }), ["a added"]);
    assert.match(await textOf(root, { since: "side^!" }), /^commit \w{7} Add b\nb added\n\+b$/);
    assert.equal(run(["changes", "main...", "d"], { cwd: root }).stdout, "d added\n+d\n");
    const source = gitSource({ rev: "side", folder: root });
    assert.deepEqual(await listOf(root, { since: "main..." }, { source }), ["b added"]);
  }));

test("bad requests say what is wrong", () =>
  withHistory([{ a: "a\n" }], async (root) => {
    for (
      const [request, message] of [
        [{ since: "nope" }, /git knows no revision nope/],
        [{ until: "--output=x" }, /git knows no revision --output=x/],
        [{ since: "HEAD:a" }, /git knows no revision/],
        [{ since: "a\nb" }, /on one line/],
        [{ since: "HEAD..HEAD", until: "HEAD" }, /names both ends/],
        [{ path: "../x" }, /outside the workspace/],
        [{ path: "typo" }, /does not exist/],
      ]
    ) await assert.rejects(changes(request, { root }), message);
    await assert.rejects(read({ path: "a", rev: "nope" }, { root }), /git knows no revision nope/);
    await assert.rejects(read({ path: "a", rev: "HEAD" }, { source: memorySource({ a: "" }) }), /not a git repository/);
    await withTree({}, (root) => assert.rejects(changes({}, { root }), /not a git repository/));
    const stopped = await changes({}, { root, signal: AbortSignal.abort() });
    assert.deepEqual([stopped.status, stopped.notices[0].kind], ["incomplete", "cancelled"]);
    const { PATH } = process.env;
    process.env.PATH = root;
    await assert.rejects(changes({}, { root }), /git cannot be run/).finally(() => process.env.PATH = PATH);
  }));

test("a repository with no commit has only additions", () =>
  withHistory([], async (root) => {
    change(root, { a: "a\n", b: "b\n" });
    git(root, "add", "a");
    assert.deepEqual(await listOf(root), ["a added", "b added"]);
  }));

test("a root below the top sees only its own files, in a linked worktree too", () =>
  withHistory([{ "in/a": "a\n", out: "outside\n" }], async (top) => {
    git(top, "worktree", "add", "-q", `${top}/../linked`);
    for (const root of [top, `${top}/../linked`]) {
      change(root, { "in/a": "b\n", out: null, "in/moved": "outside\n", other: "x\n" });
      assert.deepEqual(await listOf(`${root}/in`), ["a changed", "moved added"]);
      commit(root, {});
      assert.deepEqual(await listOf(`${root}/in`, { since: "HEAD^!" }), ["a changed", "moved added"]);
    }
  }));

test("line ends that git converts are no change", async () => {
  for (const setting of ["core.autocrlf", "*  text=auto eol=crlf\n"]) {
    await withHistory([{ a: "a\nb\n", b: "a\nb\n", c: "moved\n" }], async (root) => {
      if (setting === "core.autocrlf") git(root, "config", setting, "true");
      else commit(root, { ".gitattributes": setting });
      change(root, { a: "a\r\nb\r\n", b: "a\r\nc\r\n", c: null, d: "moved\r\n" });
      assert.equal(await textOf(root), "b\n@2\n-b\n+c\nd moved from c");
    });
  }
});

test(
  "modes and links are named, and no link is followed",
  POSIX,
  () =>
    withHistory([{ a: "a\n", b: "b\n", "dir/f": "f\n" }], async (root) => {
      change(`${root}/..`, { "outside/f": "private\n" });
      change(root, { b: null, dir: null });
      fs.chmodSync(`${root}/a`, 0o755);
      fs.symlinkSync("../outside/f", `${root}/b`);
      fs.symlinkSync("../outside", `${root}/dir`);
      const text = await textOf(root);
      assert.match(
        text,
        /^a now executable\nb was a file, now a link.*\n@1\n-b\n\+\.\.\/outside\/f\ndir added, link\n/,
      );
      assert.doesNotMatch(text, /private/);
    }),
);

test("a submodule is one row", () =>
  withHistory([{ a: "a\n" }], (other) =>
    withHistory([], async (root) => {
      git(root, "submodule", "add", "-q", other, "sub");
      commit(root, {});
      assert.match(await textOf(root), /^no changes.*\n\[hint: uncommitted work inside submodules/);
      commit(`${root}/sub`, { a: "b\n" });
      const [old, now] = ["HEAD^", "HEAD"].map((rev) => git(`${root}/sub`, "rev-parse", rev).slice(0, 7));
      assert.equal((await textOf(root)).split("\n")[0], `sub submodule ${old} to ${now}`);
    })));

test("a merge in progress shows its conflicts", () =>
  withHistory([{ a: "base\n" }], async (root) => {
    git(root, "checkout", "-qb", "side");
    commit(root, { a: "theirs\n", b: "b\n" });
    git(root, "checkout", "-q", "main");
    commit(root, { a: "ours\n" });
    assert.throws(() => git(root, "merge", "side"));
    assert.equal(
      await textOf(root),
      "a unmerged\n@1\n+<<<<<<< HEAD\n ours\n+=======\n+theirs\n+>>>>>>> side\nb added\n+b",
    );
  }));

test("files outside a sparse checkout are not removed, and still differ from an older revision", () =>
  withHistory([{ "in/a": "a\n", "out/b": "b\n" }, { "out/b": "c\n" }], async (root) => {
    git(root, "sparse-checkout", "set", "--cone", "--sparse-index", "in");
    assert.deepEqual([fs.existsSync(`${root}/out`), await listOf(root)], [false, []]);
    assert.equal(await textOf(root, { since: "HEAD~1" }), "out/b\n@1\n-b\n+c");
  }));

test("a shallow or partial clone says what it lacks, and fetches nothing", () =>
  withHistory([{ a: "a\n" }, { a: "b\n" }], async (origin) => {
    git(origin, "config", "uploadpack.allowFilter", "true");
    git(origin, "clone", "-q", "--depth=1", `file://${origin}`, "../shallow");
    await assert.rejects(textOf(`${origin}/../shallow`, { since: "HEAD^!" }), /lacks the parent.*shallow/);
    git(origin, "clone", "-q", "--filter=blob:none", `file://${origin}`, "../partial");
    assert.match(await textOf(`${origin}/../partial`, { since: "HEAD^!" }), /a not compared\n.*nothing is fetched/);
  }));

test(
  "nothing that the repository configures is run, and nothing in it is written",
  POSIX,
  () =>
    withHistory(
      [{ ".gitattributes": "a filter=x diff=x\nb filter=y\nc diff=x\n", a: "a\n", b: "b\n", c: "c\n" }],
      async (root) => {
        const trap = `${root}/../trap`;
        fs.writeFileSync(trap, `#!/bin/sh\ntouch '${trap}.ran'\nexit 1\n`, { mode: 0o755 });
        fs.mkdirSync(`${root}/.git/hooks`);
        for (const hook of ["post-index-change", "reference-transaction"]) {
          fs.copyFileSync(trap, `${root}/.git/hooks/${hook}`);
        }
        const keys = "filter.x.clean filter.x.smudge filter.y.process diff.x.textconv diff.x.command diff.external " +
          "core.fsmonitor core.pager";
        for (const key of keys.split(" ")) git(root, "config", key, trap);
        git(root, "config", "filter.x.required", "true");
        // git compares by content the files that are no older than its index.
        fs.utimesSync(`${root}/.git/index`, 1, 1);
        change(root, { c: "d\n" });
        const state = () =>
          namesUnder(`${root}/.git`).map((name) => [name, fs.statSync(`${root}/.git/${name}`).mtimeMs]);
        const before = state();
        assert.equal((await changes({}, { root })).text, "c\n@1\n-c\n+d");
        assert.equal((await changes({ since: "HEAD^!", callers: true }, { root })).changes.length, 4);
        assert.match((await read({ path: "a", rev: "HEAD" }, { root })).text, /1:a/);
        assert.deepEqual([fs.existsSync(`${trap}.ran`), state()], [false, before]);
        git(
          root,
          "-c",
          "core.fsmonitor=false",
          "-c",
          "filter.x.required=false",
          "-c",
          "filter.y.process=",
          "diff-index",
          "HEAD",
        );
        assert.ok(fs.existsSync(`${trap}.ran`), "plain git runs the filter here");
        change(root, { a: "other\n" });
        assert.match(await textOf(root), /^a not compared\n[^]*its git filter x is not run: a\]$/);
        git(root, "config", "filter.a=b.clean", trap);
        await assert.rejects(textOf(root), /cannot be turned off/);
      },
    ),
);

const rules = (...hide) => JSON.stringify({ hide });
const PADDING = "one line that stays as it is\nand another that does so too\n";
const SECRETS = {
  "a changed .env": [{ ".env": "KEY=s3cret-old\n" }, { ".env": "KEY=s3cret-new\n" }],
  "a deleted .env": [{ ".env": "KEY=s3cret\n" }, { ".env": null }],
  "a value moved into .env": [{ "a.py": 'key = "s3cret"\n' }, { "a.py": "key = env()\n", ".env": "KEY=s3cret\n" }],
  "a value moved out of .env": [{ ".env": "KEY=s3cret\n" }, { ".env": "", "a.py": 'key = "s3cret"\n' }],
  "a file renamed to a hidden name": [
    { ".dowse.json": rules("vault"), plain: `${PADDING}s3cret-old\n` },
    { plain: null, vault: `${PADDING}s3cret-new\n` },
  ],
  "a hidden line that was elsewhere": [
    { a: `${PADDING}s3cret-old\n` },
    { a: `s3cret-new\n${PADDING}`, ".dowse.json": rules({ path: "a", lines: [{ start: 1, end: 1 }] }) },
  ],
  "a file deleted with its rule": [{ "d/.dowse.json": rules("a"), "d/a": "s3cret\n" }, {
    "d/.dowse.json": null,
    "d/a": null,
  }],
  "a hidden name": [{ ".dowse.json": rules({ pattern: "s3c\\w+" }), "a.py": "def s3cret():\n    a()\n" }, {
    "a.py": "s3cret()\n",
  }],
};

for (const [name, [before, after]] of Object.entries(SECRETS)) {
  test(`a secret stays hidden on both sides: ${name}`, () =>
    withHistory([before], async (root) => {
      change(root, after);
      const answers = [await changes({ callers: true }, { root })];
      commit(root, {});
      for (const since of ["HEAD^!", "HEAD..HEAD^"]) answers.push(await changes({ since, callers: true }, { root }));
      for (const answer of answers) assert.match(answer.text, /\[hidden\]/);
      for (const path of Object.keys({ ...before, ...after })) {
        answers.push(await changes({ since: "HEAD^!", path }, { root }));
      }
      for (const path of Object.keys({ ...before, ...after })) {
        answers.push(await changes({ since: "HEAD^", path }, { root }));
      }
      assert.doesNotMatch(JSON.stringify(answers), /s3cret/);
    }));
}

test("rev reads, searches and outlines a revision, with no tag and no trace in the state folder", () =>
  withHistory([{ "a.py": "def old(): ...\n" }], async (root) => {
    change(root, { "a.py": "def new(): ...\n" });
    const stateDir = `${root}/../state`;
    await using workspace = openWorkspace({ root, write: true, index: true, stateDir });
    const answers = [
      await workspace.read({ path: `${root}/a.py`, rev: "HEAD" }),
      await workspace.read({ symbol: "old", rev: "main" }),
      await workspace.grep({ pattern: "def", rev: "HEAD", anchors: true }),
      await workspace.outline({ path: "a.py", rev: "HEAD" }),
    ];
    for (const answer of answers) assert.match(answer.text, /old/);
    assert.doesNotMatch(JSON.stringify(answers), /new|file_hash|¶/);
    assert.deepEqual(fs.existsSync(stateDir) ? namesUnder(stateDir) : [], []);
    assert.match((await workspace.read({ path: "a.py" })).text, /¶.*\n1:def new/);
  }));

test("rev keeps to the root, and obeys the rules on the disk and those that the revision had", () =>
  withHistory(
    [{ ".dowse.json": rules("in/a"), "in/a": "s3cret\n", "in/b": "s3cret\n", out: "s3cret\n" }],
    async (top) => {
      change(top, { ".dowse.json": rules("in/b"), "in/a": null });
      const root = `${top}/in`;
      assert.equal((await grep({ pattern: "s3c", rev: "HEAD" }, { root })).matches.length, 0);
      assert.match((await read({ path: ["a", "b"], rev: "HEAD" }, { root })).text, /\[hidden\][^]*\[hidden\]/);
      await assert.rejects(outline({ path: "../out", rev: "HEAD" }, { root }), { code: "EOUTSIDE" });
    },
  ));

test("path keeps a rename, by either of its names", () =>
  withHistory([{ "d/a": `${PADDING}old\n`, other: "1\n" }], async (root) => {
    change(root, { "d/a": null, b: `${PADDING}new\n`, other: "2\n" });
    for (const path of ["d", "d/a", "b"]) {
      assert.equal(await textOf(root, { path }), "b moved from d/a\n@3\n-old\n+new");
    }
    assert.match(await textOf(root, { path: ["other", "typo"] }), /\+2\n\[path typo does not exist/);
    await assert.rejects(read({ path: "b", rev: "main" }, { root }), /does not exist in revision main/);
  }));

test("a secret that moves into a file of a later batch is hidden", () =>
  withHistory([{ "a.py": 'key = "s3cret"\n' }], async (root) => {
    change(root, Object.fromEntries(Array.from({ length: 510 }, (_, at) => [`f${at}`, `${at}\n`])));
    change(root, { "a.py": "key = env()\n", "z/.env": "KEY=s3cret\n" });
    assert.match(await textOf(root), /^-key = "\[hidden\]"$/m);
  }));

test("a commit's subject is redacted", () =>
  withHistory([{ ".dowse.json": rules({ pattern: "key=(\\w+)" }) }], async (root) => {
    commit(root, { a: "a\n" }, "Use key=s3cret");
    assert.match(await textOf(root, { since: "HEAD^!" }), /^commit \w+ Use key=\[hidden\]\n/);
  }));

test("what is staged and then undone on the disk is named", () =>
  withHistory([{ a: "a\n", c: "c\n" }], async (root) => {
    change(root, { a: "staged\n", b: "staged\n" });
    git(root, "add", "-A");
    git(root, "rm", "-q", "--cached", "c");
    change(root, { a: "a\n", b: null });
    assert.equal(await textOf(root), "[staged, but undone on the disk: a, b, c]");
  }));

test("files that git is told not to look at are compared", () =>
  withHistory([{ a: "a\n", b: "b\n", c: "c\n", d: "d\n", e: "e\n" }], async (root) => {
    git(root, "update-index", "--assume-unchanged", "a", "c", "d");
    git(root, "update-index", "--skip-worktree", "b", "e");
    change(root, { a: "1\n", b: "2\n", c: null, e: null });
    assert.deepEqual(await listOf(root), ["a changed", "b changed", "c removed"]);
  }));

test("a path in another repository is said not to be compared, tracked or not", () =>
  withHistory([{ a: "a\n" }], async (root) => {
    git(root, "init", "-q", "sub");
    commit(`${root}/sub`, { f: "1\n" });
    change(root, { "sub/f": "2\n" });
    const words = "[the files of another repository are not compared: sub]";
    assert.equal(await textOf(root, { path: "sub/f" }), words);
    commit(root, {});
    assert.equal(await textOf(root, { path: "sub/f" }), words);
    assert.match(await textOf(root), /inside submodules/);
  }));

test(
  "names that are not UTF-8 each have a row",
  { skip: process.platform !== "linux" },
  () =>
    withHistory([{}], async (root) => {
      for (const byte of [0xfe, 0xff]) {
        execFileSync("sh", ["-c", `echo ${byte} > "$(printf '\\${byte.toString(8)}')"`], { cwd: root });
      }
      assert.deepEqual(await listOf(root), ["\uFFFD added", "\uFFFD added"]);
    }),
);
