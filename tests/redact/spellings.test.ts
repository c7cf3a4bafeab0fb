// Guards that go by name must hold under every name that a disk takes for the same file.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep, testCases } from "../support/cases.ts";
import { contentsOf } from "../support/edits.ts";
import { run } from "../support/executable.ts";
import { disk } from "../support/internals.ts";
import { has, needs } from "../support/needs.ts";
import { withReplaced } from "../support/probes.ts";
import { line, rules, TWO } from "../support/secrets.ts";
import { hits, linkFolder, shortPathOf, withTree } from "../support/trees.ts";

const FILES = { "secret_files/k.txt": TWO.a, "réglage.txt": TWO.a, "open": "hit\n" };
const RULES = rules({ path: "secret_files" }, line(2, "réglage.txt"));
const OTHER_CASES = ["SECRET_FILES/k.txt", "secret_files/K.TXT", "Réglage.TXT"];

async function assertHidden(root: string, paths: string[]): Promise<void> {
  await using workspace = openWorkspace({ root, write: true, threads: 1 });
  for (const path of paths) {
    assertAnswer(await workspace.call("read", { path }), { status: "ok", has: ["[hidden]"], lacks: ["s3cret"] });
    for (const more of [{ path }, { path: `${path}/..` }, { path: `${path}/..`, follow: true }]) {
      assertAnswer(await workspace.call("grep", { pattern: "s3cre.", ...more }), { status: "no_match" });
    }
    assertAnswer(await workspace.call("edit", { targets: [{ path, old: "hit s", new: "x" }] }), { code: "EDENIED" });
  }
}

test(
  "a rule holds for a path in another case",
  needs("caseIgnored"),
  () => withTree({ ...FILES, ...RULES }, (root) => assertHidden(root, OTHER_CASES)),
);

test(
  "a rule holds where real paths keep the case that was asked for, as on Linux",
  needs("caseIgnored"),
  () =>
    withTree({ ...FILES, ...RULES }, (root) => {
      // Some FUSE drivers even give each spelling an inode of its own.
      let inode = 0;
      const unsteady = (stat) => (...args) => {
        const stats = stat(...args);
        return stats && Object.assign(stats, { ino: ++inode });
      };
      const asAsked = () => (path) => fs.realpathSync(path);
      return withReplaced(
        fs.realpathSync,
        "native",
        asAsked,
        () => withReplaced(fs, "lstatSync", unsteady, () => assertHidden(root, OTHER_CASES)),
      );
    }),
);

test(
  "a rule holds through a link whose target is written in another case",
  needs("caseIgnored"),
  () =>
    withTree({ ...FILES, ...RULES, "d/": "" }, async (root) => {
      // Wine's links are those of Linux, which mind the case.
      linkFolder(`${root}/${process.env.DOWSE_TEST_WINE ? "secret_files" : "SECRET_FILES"}`, `${root}/d/l`);
      await assertHidden(root, ["D/L/K.txt"]);
      for (const paths of [[], ["D"], ["SECRET_FILES"], [root.toUpperCase()]]) {
        const { stdout, status } = run(["rg", "-L", "s3cre.", ...paths], { cwd: root });
        assert.deepEqual([stdout, status], ["", 1]);
      }
    }),
);

test(
  "a rule holds for the short and the long paths of Windows",
  needs("windows"),
  () =>
    withTree({ ...FILES, ...RULES }, async (root) => {
      const file = `${root}/secret_files/k.txt`;
      await assertHidden(root, [shortPathOf(file), `//?/${file}`]);
      for (const path of ["secret_files./k.txt", "secret_files/k.txt. ", "secret_files/k.txt::$DATA"]) {
        assertAnswer(await openWorkspace({ root }).call("read", { path }), { lacks: ["s3cret"] });
      }
      const hide = [{ path: shortPathOf(`${root}/secret_files`) }, { path: "réglage.txt" }];
      fs.rmSync(`${root}/.dowse.json`);
      assertAnswer(await openWorkspace({ root, hide }).grep({ pattern: "hit" }), { paths: ["open"] });
    }),
);

test("a rule in another case holds for a source too", needs("caseIgnored"), () =>
  withTree({}, async (root) => {
    const options = { root, source: memorySource(FILES), hide: [{ path: "Secret_Files" }, { path: "RÉGLAGE.txt" }] };
    assertAnswer(await openWorkspace(options).grep({ pattern: "hit" }), { paths: ["open"] });
  }));

// deno-fmt-ignore
testCases([
  ["a rule in another case holds on a disk that ignores case",
    { ...FILES, ...rules({ path: "SECRET_FILES" }, { path: "Réglage.txt" }) }, grep(),
    { paths: ["open"], needs: ["caseIgnored"] }],
  ["a rule that starts with a slash counts from the root, if it names nothing outside",
    { ...FILES, ...rules({ path: "/secret_files" }, { path: "\\réglage.txt" }) }, grep(),
    { paths: ["open"], kinds: [] }],
  ["where case tells names apart, a rule holds for its own alone",
    { ...hits("keys/a", "KEYS/a", "Keys/a"), ...rules({ path: "keys" }) }, grep(), { paths: ["KEYS/a", "Keys/a"] }],
]);

test(
  "a move to the same name in another case says how it can be done",
  needs("caseIgnored"),
  () =>
    withTree({ "a.txt": "x\n" }, async (root) => {
      const workspace = openWorkspace({ root, write: true });
      const { file_hash } = await workspace.read({ path: "a.txt" });
      const move = (path, move_to) => workspace.call("edit", { targets: [{ path, file_hash, move_to }] });
      assertAnswer(await move("a.txt", "A.txt"), { code: "EBADINPUT", has: ["a third name"] });
      assertAnswer(await move("a.txt", "b"), { status: "ok" });
      assertAnswer(await move("b", "A.txt"), { status: "ok" });
      assert.deepEqual(fs.readdirSync(root), ["A.txt"]);
    }),
);

test(
  "a path or the first names of a glob, in another case, select the same files",
  needs("caseIgnored"),
  () =>
    withTree(hits("src/lib/a", "src/b", "c"), async (root) => {
      const REQUESTS = [
        [{ path: "SRC", exclude: "src/lib/a" }, ["src/b"]],
        [{ path: "Src/LIB/A", glob: "src/**" }, ["src/lib/a"]],
        [{ glob: ["c", "SRC/Lib/*"] }, ["c", "src/lib/a"]],
        [{ exclude: `${root}/Src` }, ["c"]],
      ];
      for (const [more, paths] of REQUESTS) {
        assertAnswer(await openWorkspace({ root }).call("grep", { pattern: "hit", ...more }), { paths });
      }
      assert.equal(run(["rg", "-l", "hit", "-g", "!src/lib/a", "SRC"], { cwd: root }).stdout, "SRC/b\n");
    }),
);

test(
  "a link keeps its name, though its target's differs only by case",
  needs("links", "caseKept"),
  () =>
    withTree(hits("src/a"), async (root) => {
      fs.symlinkSync("src", `${root}/SRC`);
      assertAnswer(await openWorkspace({ root }).grep({ pattern: "hit", path: "SRC" }), { paths: ["SRC/a"] });
    }),
);

test("an edit that names a new folder in two cases can be undone", () =>
  withTree({}, async (root) => {
    const workspace = openWorkspace({ root, write: true });
    const targets = [{ path: "New/a", create: "1" }, { path: "new/b", create: "2" }];
    assertAnswer(await workspace.call("edit", { targets }), { status: "ok" });
    assertAnswer(await workspace.call("rollback", {}), { status: "ok" });
    assert.deepEqual(fs.readdirSync(root), []);
  }));

test("edit refuses git's files and the rules file by their other names", () =>
  withTree({ ".git/config": "x", ".dowse.json": "{}" }, async (root) => {
    const paths = [
      ".GIT/config",
      "d/.Git/config",
      "d/GIT~1/config",
      "d/.g\u200Cit/config",
      ".DOWSE.json",
      ".dow\u017Fe.json",
    ];
    if (has("windows")) paths.push(shortPathOf(`${root}/.dowse.json`), `${shortPathOf(`${root}/.git`)}/new`);
    const before = contentsOf(root);
    for (const path of paths) {
      const answer = await openWorkspace({ root, write: true }).call("edit", { targets: [{ path, create: "y" }] });
      assertAnswer(answer, { code: "EDENIED" });
    }
    assert.deepEqual(contentsOf(root), before);
  }));

test(
  "files whose numbers are the same as doubles, as on NTFS, are told apart",
  needs("nodeFs"),
  () =>
    withTree({ ...hits("a", "b"), ...rules({ path: "a" }) }, (root) => {
      fs.linkSync(`${root}/a`, `${root}/twin`);
      const numbers = new Map();
      const large = (stat) => (path, options) => {
        const stats = stat(path, options);
        const exact = stats && stat(path, { bigint: true }).ino;
        if (stats && !numbers.has(exact)) numbers.set(exact, (0xf234n << 48n) + BigInt(numbers.size));
        return stats &&
          Object.assign(stats, { ino: options?.bigint ? numbers.get(exact) : Number(numbers.get(exact)) });
      };
      return withReplaced(fs, "lstatSync", large, async () => {
        const workspace = openWorkspace({ root, write: true, threads: 1 });
        assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["b"] });
        assertAnswer(await workspace.edit({ targets: [{ path: "b", old: "hit", new: "x" }] }), { status: "ok" });
        // The index finds a file's record by this number.
        const [a, b] = ["a", "b"].map((name) => {
          const stamp = new Float64Array(6);
          disk.stamp(`${root}/`, name, stamp);
          return stamp[1];
        });
        assert.notEqual(a, b);
      });
    }),
);
