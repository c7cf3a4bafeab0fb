import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import * as dowse from "../../mod.ts";
import { type Case, grep, testCases } from "../support/cases.ts";
import { DELEGATING, disk, GitConfig, gitSettingsOf, tunedWorkspace } from "../support/internals.ts";
import { Walker, wholeWalk, withDiskSpy } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { whenIndexed, whenSettled } from "../support/probes.ts";
import { type Files, hits, numbered, plant, slashed, withEnv, withTree } from "../support/trees.ts";

const FOLDS = "[core]\n\tignoreCase = true\n";
const EXACT = "[core]\n\tignoreCase = false\n";
/** `a` is ignored only where case is. */
const TREE = { ".gitignore": "A\n", ...hits("a", "b") };

/** A repository with this configuration, beside which the file `on` turns `core.ignoreCase` on. */
function configured(name: string, config: string, folds: boolean, more: Files = {}): Case {
  const files = { ...TREE, ".git/config": config, ".git/on": FOLDS, ".git/HEAD": "ref: refs/heads/fix/x\n", ...more };
  return [name, files, grep(), { paths: folds ? ["b"] : ["a", "b"], complete: true }];
}

const includeIf = (condition: string) => `[includeIf "${condition}"]\n\tpath = on\n`;

// deno-fmt-ignore
testCases([
  ["core.ignoreCase holds for .gitignore, info/exclude and the global excludes",
    {
      ".git/config": `${FOLDS}excludesFile = ../rules\n`, "../rules": "c\n", ".git/info/exclude": "/D/b\n",
      "d/.gitignore": "*.LOG\n!KEEP.*\n", ...hits("C", "d/B", "d/a.log", "d/keep.log"),
    },
    grep(),
    { paths: ["d/keep.log"] }],
  ["core.ignoreCase leaves the other ignore files exact",
    { ".git/config": FOLDS, ".ignore": "A\nD\n", ".rgignore": "B\n", ".dowseignore": "C\n", ...hits(..."abcD") },
    grep(),
    { paths: ["a", "b", "c"] }],
  ["core.ignoreCase folds only ASCII",
    { ".git/config": FOLDS, ".gitignore": "É\néA\n", ...hits("é", "éa") }, grep(), { paths: ["é"] }],
  ["core.ignoreCase holds in a named folder, and for a root below the top",
    { "../.git/config": FOLDS, "../.gitignore": "/W/D/A\n", "d/.gitignore": "B\n", ...hits("d/a", "d/b", "d/c") },
    grep({ path: "d" }),
    { paths: ["d/c"] }],
  ["a nested repository does not take core.ignoreCase from the one around it",
    { ...TREE, ".git/config": FOLDS, "s/.git/config": "", "s/.gitignore": "A\n", ...hits("s/a") }, grep(),
    { paths: ["b", "s/a"] }],
  ["a submodule's core.ignoreCase ends with it",
    {
      ".git/modules/s/config": FOLDS, "s/.git": "gitdir: ../.git/modules/s\n", "s/.gitignore": "A\n",
      "t/.gitignore": "A\n", ...hits("s/a", "t/a"),
    },
    grep(),
    { paths: ["t/a"] }],
  ["a linked worktree's own file wins over its repository's",
    {
      ...TREE, ".git": "gitdir: ../m/worktrees/w\n", "../m/worktrees/w/commondir": "../..\n",
      "../m/config": `${EXACT}repositoryFormatVersion = 1\n[extensions]\nworktreeConfig = true\n`,
      "../m/worktrees/w/config.worktree": FOLDS,
    },
    grep(),
    { paths: ["b"] }],
  ["a value may have quotes, escapes and continued lines",
    { ".git/config": '[core]excludesFile = ../"a#\\t\\"" b\\\nc ; note', '../a#\t" bc': "a\n", ...hits("a", "b") },
    grep(),
    { paths: ["b"] }],
  configured("config.worktree does not count without its extension", "", false, { ".git/config.worktree": FOLDS }),
  configured("a name alone is true, in a file with a BOM and CRLF", "\uFEFF[CORE]\r\n\tIGNORECASE\r\n", true),
  configured("the last value wins", `${FOLDS}ignoreCase =\n`, false),
  configured("a subsection is another section", '[core "x"]\nignoreCase\n', false),
  configured("a continued line is no setting", "[core]\npager = less \\\nignoreCase\n", false),
  configured("an include counts where it stands", `[include]\npath = on\n${EXACT}`, false),
  configured("an include wins over what is before it", `${EXACT}[include]\npath = on\n`, true),
  configured("gitdir: includes for a folder above", includeIf("gitdir:w/"), true),
  configured("gitdir: minds case", includeIf("gitdir:W/.git"), false),
  configured("gitdir/i: does not mind case", includeIf("gitdir/i:W/.git"), true),
  configured("onbranch: includes on that branch", includeIf("onbranch:fix/"), true),
  configured("onbranch: does not include on another", includeIf("onbranch:x"), false),
  configured("hasconfig: sees a remote that comes later",
    `${includeIf("hasconfig:remote.*.url:https://a.test/**")}[remote "o"]\nurl = https://a.test/x/y\n`, true),
  configured("hasconfig: does not include without the remote", includeIf("hasconfig:remote.*.url:**"), false),
  configured("a line that git refuses is passed over", '[core]\n?\na = "x\nb = \\q\nignoreCase\nignoreCase = eh', true),
  configured("the settings under a broken header belong to no section", "[core]\n[other\nignoreCase\n", false),
  configured("a file that includes itself many times does not hang",
    `[include]\n${"path = config\n".repeat(30)}${FOLDS}`, true),
  configured("an include of a pipe or a folder is passed over",
    `${FOLDS}[include]\npath = pipe\npath = .\npath\n`, true, { ".git/pipe": { fifo: true } }),
]);

test("the system's file, the user's, the repository's and the variables each win over those before", () =>
  withTree({ ...TREE, ".git/config": "", "../system": FOLDS }, async (root) => {
    const HOME = path.dirname(root);
    const host = { HOME, GIT_CONFIG_GLOBAL: undefined, GIT_CONFIG_NOSYSTEM: "0", GIT_CONFIG_SYSTEM: `${HOME}/system` };
    const listed = async (env = {}) =>
      (await withEnv({ ...host, ...env }, () => dowse.glob({ pattern: "*" }, { root }))).text;
    assert.equal(await listed(), "b");
    assert.equal(await listed({ GIT_CONFIG_NOSYSTEM: "1" }), "a\nb");
    plant(HOME, { ".gitconfig": EXACT });
    assert.equal(await listed(), "a\nb");
    plant(root, { ".git/config": FOLDS });
    assert.equal(await listed(), "b");
    const pair = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "Core.ignoreCase", GIT_CONFIG_VALUE_0: "no" };
    assert.equal(await listed(pair), "a\nb");
  }));

for (const threads of [1, 2]) {
  test(`with the index on ${threads} threads, the next request sees a change of core.ignoreCase`, () => {
    const folders = numbered(8, "d");
    const files = hits(...folders.flatMap((folder) => [`${folder}/a`, `${folder}/b`]));
    return withTree({ ...files, ".gitignore": "A\n", ".git/config": "[include]\npath = more\n" }, async (root) => {
      await whenSettled(root);
      await using workspace = tunedWorkspace({ root, index: true, threads }, threads > 1 ? DELEGATING : {});
      await whenIndexed(workspace);
      for (const config of [EXACT, FOLDS, EXACT, FOLDS]) {
        plant(root, { ".git/more": config });
        const { total_matches } = await workspace.grep({ pattern: "hit" });
        assert.equal(total_matches, folders.length * (config === FOLDS ? 1 : 2));
      }
    });
  });
}

test("a walk reads each configuration file once, however many starts and repositories it has", () => {
  const folders = numbered(5, "d");
  const files = Object.fromEntries(folders.flatMap((name) => [[`${name}/.git/config`, FOLDS], [`${name}/a`, ""]]));
  return withTree({ ...files, ".git/config": FOLDS, "../user": EXACT }, async (root) => {
    const read = [];
    await withEnv(
      { GIT_CONFIG_GLOBAL: `${root}/../user` },
      () =>
        withDiskSpy(
          "readFile",
          (file) => read.push(slashed(path.relative(root, file))),
          () => dowse.glob({ pattern: "*", path: folders }, { root, threads: 1 }),
        ),
    );
    assert.deepEqual(read.sort(), ["../user", ".git/config", ...folders.map((name) => `${name}/.git/config`)]);
  });
});

test("a plan can keep git's rules in their exact case", () =>
  withTree({ ...TREE, ".git/config": FOLDS }, (root) => {
    const walked = (likeRipgrep) => {
      const plan = {
        root: `${root}/`,
        onDisk: true,
        starts: [{ real: `${root}/`, shown: "", rulesFrom: `${root}/` }],
        alsoNamed: [],
        ignoreFiles: [".gitignore"],
        ignorePolicy: { likeRipgrep, extraFiles: [] },
        prune: [],
        filters: { include: [], exclude: [], types: [] },
      };
      const names = [];
      const visitor = { file: ({ name }) => names.push(name) > 0, omitted() {}, unreadable: assert.fail };
      Array.from(new Walker(plan, disk).walk(wholeWalk(plan), { ...visitor, hasEnough: () => false }));
      return names;
    };
    assert.deepEqual([walked(undefined), walked(true)], [["b"], ["a", "b"]]);
  }));

test("a checkout is sparse only where its configuration says so", () =>
  withTree({
    "on/.git/config": "[core]\nsparseCheckout\n",
    "on/.git/info/sparse-checkout": "/a/\n",
    "off/.git/info/sparse-checkout": "/b/\n",
    "none/": "",
  }, (root) => {
    const tops = ["on", "off", "none"].map((name) => `${root}/${name}/`);
    assert.deepEqual(tops.map((top) => gitSettingsOf(top, new GitConfig()).isSparse), [true, false, false]);
  }));

test(
  "on Windows, git's home is the home drive while that exists, and else the profile",
  needs("windows"),
  () =>
    withTree(
      { ...hits("a", "b"), "../drive/.config/git/ignore": "a\n", "../profile/.config/git/ignore": "b\n" },
      async (root) => {
        const above = path.dirname(root);
        for (const [folder, paths] of [["drive", ["b"]], ["gone", ["a"]]]) {
          const home = { HOMEDRIVE: above.slice(0, 2), HOMEPATH: path.normalize(`${above.slice(2)}/${folder}`) };
          const env = { ...home, USERPROFILE: `${above}/profile`, HOME: undefined, XDG_CONFIG_HOME: undefined };
          const { files } = await withEnv(env, () => dowse.grep({ pattern: "hit" }, { root }));
          assert.deepEqual(files.map(({ path }) => path), paths);
        }
      },
    ),
);
