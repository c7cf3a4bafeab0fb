import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { glob } from "../../mod.ts";
import { ignoreFiles, joined, runs, trees } from "../support/arbitraries.ts";
import { booleanOf, GitConfig, gitFoldersOf, gitSettingsOf, parseConfig } from "../support/internals.ts";
import { git } from "../support/oracles.ts";
import { hits, plant, withEnv, withTree } from "../support/trees.ts";

const isSparseCheckout = (top: string) => gitSettingsOf(top, new GitConfig()).isSparse;

const oneOf = fc.constantFrom;
const records = (output: string) => output.split("\0").slice(0, -1);

/** Nothing where git refuses its configuration. */
function askGit(cwd: string, ...args: string[]) {
  try {
    return git(cwd, ...args);
  } catch (error) {
    assert.match(error.stderr, /bad config line|bad boolean|remote URLs cannot be configured/);
    return undefined;
  }
}

const untracked = (top: string) => records(git(top, "ls-files", "-z", "-o", "--exclude-standard")).sort();

async function listed(root: string) {
  return (await glob({ pattern: "*", hidden: true }, { root })).files.map(({ path }) => path).sort();
}

test("a configuration file gives the settings that git lists", () =>
  withTree({}, (root) => {
    const header = fc.oneof(
      oneOf("[a]", "[Core]", "[a.B]", "[a-1]", '[a.b "C"]', '[a\t ""]'),
      joined([..."aB .]#;é", '\\"', "\\\\", "\\t"], 5).map((name) => `[A "${name}"]`),
    );
    const plain = [..."abB  \t=[]é'", "\\n", "\\t", "\\b", '\\"', "\\\\", "\\\n", "\\\r\n"];
    const piece = fc.oneof(joined(plain, 4), joined([...plain, ..."#;"], 4).map((text) => `"${text}"`));
    const setting = fc.tuple(
      oneOf("k", "Key", "k-2"),
      oneOf("=", " = ", "\t=  "),
      fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join("")),
      oneOf("", "", "", " ", " # x", ';"\\', "\\", "\r"),
    ).map((parts) => parts.join(""));
    const line = fc.tuple(
      oneOf("", "\t", " "),
      fc.oneof({ weight: 1, arbitrary: header }, { weight: 3, arbitrary: fc.constant("") }),
      fc.oneof({ weight: 3, arbitrary: setting }, {
        weight: 1,
        arbitrary: oneOf("", "bare", "Bare ", "#k=\\", ";[z]"),
      }),
    ).map((parts) => parts.join(""));
    // From git 2.45 on, a tab inside a value stays one.
    const spaced = (record: string) => record.replace(/[\t\r]/g, " ");
    fc.assert(
      fc.property(header, fc.array(line, { maxLength: 6 }), oneOf("\n", "\r\n"), (first, lines, end) => {
        const text = [first, ...lines].join(end);
        plant(root, { config: text });
        const wanted = askGit(root, "config", "--file=config", "--list", "-z");
        fc.pre(wanted !== undefined);
        const found = parseConfig(text).map(({ key, value }) => value === undefined ? key : `${key}\n${value}`);
        assert.deepEqual(found.map(spaced), records(wanted).map(spaced));
      }),
      runs(500),
    );
  }));

test("a value is the boolean that git takes it for", () =>
  withTree({}, (root) => {
    const words = "true True YES on false No OFF 0 1 -1 +0 00 010 08 0x0 0xA 0x 0k 2M 1t 1.0 t y maybe".split(" ");
    for (const value of [...words, "", " 1", "1 ", " true"]) {
      const wanted = askGit(root, "-c", `a.b=${value}`, "config", "--type=bool", "a.b");
      assert.equal(booleanOf(value), wanted && JSON.parse(wanted), value);
    }
  }));

/** From the home folder. `linked` is a link to `dotfiles/git`, and `.gitconfig` one to `dotfiles/gitconfig`. */
const MAIN_FILES = [
  "system",
  "xdg/git/config",
  "dotfiles/gitconfig",
  "other",
  "w/Main/.git/config",
  "w/Main/.git/config.worktree",
  "w/Main/.git/worktrees/side/config.worktree",
];
/** Each includes only those after it, since git refuses a circle. */
const INCLUDED_FILES = ["one", "dotfiles/git/two", "dotfiles/three", "w/Main/.git/four"];
const SPELLINGS = [
  ["~/one", "one", "../../one", "$HOME/one"],
  ["~/linked/two", "git/two", "linked/two"],
  ["../three", "three", "~/dotfiles/three"],
  ["four", "../../four", "~/w/Main/.git/four", "missing"],
];
const CONDITIONS = [
  ...["gitdir:", "gitdir/i:"].flatMap((kind) =>
    `~/w/ ~/W/ ~/w ~/w/Main/.git ~/w/Main/.git/ Main/ main/ Main/.git .git M?in/ [k-n]ain/ [M]ain/ w/*/.git w/*.git
      worktrees/* side side/ $HOME/**/side $HOME/ / ./ ./w/ ./worktrees/ ../w/ ** * ~/door/`
      .split(/\s+/).concat("").map((pattern) => kind + pattern)
  ),
  ..."main Main m* * ** topic topic/ topic/* topic/** **/x */é/x topic/?/x topic/??/x".split(" ").map((pattern) =>
    `onbranch:${pattern}`
  ),
  ..."https://a.test/** https://a.test/* https://a.test/ https://*/x/y **/y *@b.test:*/* git@b.test:** ** *"
    .split(" ").map((pattern) => `hasconfig:remote.*.url:${pattern}`),
  "GitDir:/",
  "unknown:**",
];

/** Settings as `[section, subsection, name, value]`, for a file that may include those from `firstIncluded` on. */
function settings(firstIncluded: number) {
  const target = oneOf(...SPELLINGS.slice(firstIncluded).flat(), "missing");
  const plain = (section, name, value) => value.map((text) => [section, undefined, name, text]);
  const urls = oneOf("https://a.test/x/y", "git@b.test:x/y").map((url) => ["remote", "origin", "url", url]);
  return fc.array(
    fc.oneof(
      { weight: 2, arbitrary: plain("Core", "ignoreCase", oneOf("true", "false", "0", "on", "")) },
      { weight: 2, arbitrary: plain("core", "excludesFile", oneOf("~/rules1", "../../rules2", "$HOME/rules3", "")) },
      { weight: 1, arbitrary: plain("core", "sparseCheckout", oneOf("true", "false")) },
      { weight: 2, arbitrary: plain("include", "path", target) },
      { weight: 8, arbitrary: fc.tuple(fc.constant("includeIf"), oneOf(...CONDITIONS), fc.constant("path"), target) },
      { weight: firstIncluded === 0 ? 1 : 0, arbitrary: urls },
    ),
    { maxLength: 5 },
  );
}

const setUps = fc.record({
  main: fc.tuple(...MAIN_FILES.map(() => settings(0))),
  included: fc.tuple(...INCLUDED_FILES.map((_, at) => settings(at + 1))),
  // Git refuses a relative path here.
  inVariables: settings(0).map((all) =>
    all.filter(([, condition, name, value]) => name !== "path" || (/^[~$]/.test(value) && !condition?.includes(":./")))
  ),
  variables: fc.record({
    GIT_CONFIG_NOSYSTEM: oneOf(undefined, "0", "", "yes"),
    GIT_CONFIG_GLOBAL: oneOf(undefined, undefined, undefined, "$HOME/other", "$HOME/linked/two", "../../other", ""),
    XDG_CONFIG_HOME: oneOf("$HOME/xdg", "$HOME/xdg", ""),
    PWD: oneOf("$HOME", "$HOME/door/Main"),
  }),
  format: oneOf(
    "",
    "[extensions]worktreeConfig",
    "[core]repositoryFormatVersion=0\n[extensions]worktreeConfig",
    "[core]repositoryFormatVersion=1\n[extensions]worktreeConfig=true",
    "[core]repositoryFormatVersion=1\n[extensions]worktreeConfig=false",
  ),
  heads: fc.array(oneOf("main", "topic/a", "topic/é/x", "alias", undefined), { minLength: 2, maxLength: 2 }),
  tree: oneOf("Main", "side"),
  saved: oneOf((text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`),
});

test("the configuration of a work tree is git's, whatever its files include", () =>
  withTree({
    ...Object.fromEntries(["Main", "side"].flatMap((tree) => [..."abcd", "A"].map((name) => [`${tree}/${name}`, ""]))),
    "../rules1": "a\n",
    "../rules2": "B\n",
    "../rules3": "c\n",
    "../xdg/git/ignore": "D\n",
    "../dotfiles/git/": "",
    "../linked": { link: "dotfiles/git" },
    "../door": { link: "w" },
    "../.gitconfig": { link: "dotfiles/gitconfig" },
  }, async (root) => {
    const HOME = path.dirname(root);
    const filled = (text) => text?.replaceAll("$HOME", HOME);
    git(`${root}/Main`, "init", "-q", "--template=");
    git(`${root}/Main`, "commit", "-q", "--allow-empty", "-m", "first");
    git(`${root}/Main`, "worktree", "add", "-q", "--detach", `${HOME}/side`);
    git(`${root}/Main`, "symbolic-ref", "refs/heads/alias", "refs/heads/main");
    fs.renameSync(`${HOME}/side/.git`, `${root}/side/.git`);
    const commit = git(`${root}/Main`, "rev-parse", "HEAD");
    const textOf = (file, all) =>
      [["test", undefined, "file", file], ...all].map(([section, sub, name, value]) =>
        filled(`[${section}${sub === undefined ? "" : ` "${sub}"`}]\n\t${name} = ${value}\n`)
      ).join("");

    await fc.assert(
      fc.asyncProperty(setUps, ({ main, included, inVariables, variables, format, heads, tree, saved }) => {
        const contents = [...main, ...included];
        [...MAIN_FILES, ...INCLUDED_FILES].forEach((file, at) =>
          plant(HOME, { [file]: saved(textOf(file, contents[at]) + (file.endsWith(".git/config") ? format : "")) })
        );
        const [first, second] = heads.map((branch) => branch ? `ref: refs/heads/${branch}\n` : commit);
        plant(`${root}/Main/.git`, { HEAD: first, "worktrees/side/HEAD": second });
        const env = { HOME, GIT_CONFIG_SYSTEM: `${HOME}/system`, GIT_CONFIG_COUNT: String(inVariables.length) };
        for (const [name, value] of Object.entries(variables)) env[name] = filled(value);
        inVariables.forEach(([section, sub, name, value], at) => {
          env[`GIT_CONFIG_KEY_${at}`] = filled([section, sub, name].filter((part) => part !== undefined).join("."));
          env[`GIT_CONFIG_VALUE_${at}`] = filled(value);
        });
        return withEnv(env, async () => {
          const top = `${root}/${tree}/`;
          const wanted = askGit(top, "config", "--list", "-z");
          fc.pre(wanted !== undefined);
          const found = new GitConfig().settings(/^(test|core)\./, top, gitFoldersOf(top));
          assert.deepEqual(
            found.map(({ key, value }) => `${key}\n${value}`),
            records(wanted).filter((record) => /^(test|core)\./.test(record)),
          );
          assert.deepEqual(await listed(top), untracked(top));
          const isSparse = git(top, "config", "--type=bool", "--default=false", "core.sparseCheckout");
          assert.equal(isSparseCheckout(top), JSON.parse(isSparse));
        });
      }),
      runs(300),
    );
  }));

test("with core.ignoreCase, glob lists the files that git ls-files lists", () => {
  const more = String
    .raw`B AB *.C *.LOG O* É \A \a [A] [!A] [Aa] [A-B] [!A-B] [B-a] [@-A]B [[:upper:]] [![:lower:]] OUT/
    /A/b */B !A !*.C`.split(/\s+/);
  const rules = fc.tuple(ignoreFiles(), fc.array(oneOf(...more), { maxLength: 3 })).map((parts) =>
    parts.flat().join("\n")
  );
  const files = trees(fc.constant(""), ["B", "Ab", "A.C", "c.LOG", "Out", "É"]);
  return fc.assert(
    fc.asyncProperty(
      files,
      rules,
      rules,
      rules,
      (files, own, exclude, global) =>
        withTree({ ...files, ".gitignore": own }, async (root) => {
          git(root, "init", "-q", "--template=");
          fs.appendFileSync(`${root}/.git/config`, "[core]\nignoreCase\nexcludesFile = ../global\n");
          plant(root, { ".git/info/exclude": exclude, "../global": global });
          assert.deepEqual(await listed(root), untracked(root));
        }),
    ),
    runs(300),
  );
});

test("each work tree has the sparse checkout that git gave it", () =>
  withTree(hits("a/f", "b/f"), (root) => {
    const side = `${path.dirname(root)}/side`;
    git(root, "init", "-q", "--template=");
    git(root, "add", ".");
    git(root, "commit", "-q", "-m", "first");
    git(root, "worktree", "add", "-q", side);
    git(side, "sparse-checkout", "set", "--cone", "a");
    assert.deepEqual([isSparseCheckout(`${root}/`), isSparseCheckout(`${side}/`)], [false, true]);
    git(side, "sparse-checkout", "disable");
    assert.equal(isSparseCheckout(`${side}/`), false);
  }));
