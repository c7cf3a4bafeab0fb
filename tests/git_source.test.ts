import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gitSource, openWorkspace } from "../mod.ts";
import { assertAnswer, grep } from "./support/cases.ts";
import { ask } from "./support/executable.ts";
import { commitAll } from "./support/github.ts";
import { git } from "./support/peers.ts";
import { hits, plant, withTree } from "./support/trees.ts";

const withRepository = (files, use) => withTree(files, (root) => (commitAll(root), use(root)));

async function grepAt(rev, folder, options = {}) {
  await using workspace = openWorkspace({ source: gitSource({ rev, folder }), ...options });
  return await workspace.call("grep", { pattern: "hit" });
}

test("any revision, from a work tree, a folder in it or a bare clone", () =>
  withRepository(hits("d/old"), async (root) => {
    git(root, "tag", "-a", "-m", "one", "v1");
    git(root, "mv", "d/old", "d/new");
    git(root, "commit", "-qm", "moved");
    git(root, "clone", "-q", "--bare", ".", "../bare");
    for (const rev of ["v1", "HEAD~1", ":/all", "v1^{tree}"]) {
      assertAnswer(await grepAt(rev, root), { paths: ["d/old"] });
    }
    assertAnswer(await grepAt("HEAD", `${root}/d`), { paths: ["new"] });
    assertAnswer(await grepAt("HEAD", `${root}/../bare`), { paths: ["d/new"] });
  }));

test("the revision stays the same after the first request", () =>
  withRepository(hits("a"), async (root) => {
    await using workspace = openWorkspace({ source: gitSource({ rev: "HEAD", folder: root }) });
    await workspace.glob({ pattern: "*" });
    plant(root, hits("b"));
    commitAll(root);
    assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["a"] });
  }));

test("links and submodules are not followed", () =>
  withRepository({ ...hits("a"), link: { link: "hit" } }, async (root) => {
    git(root, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},module`);
    git(root, "commit", "-qm", "module");
    assertAnswer(await grepAt("HEAD", root), { paths: ["a"], complete: true });
  }));

test("what cannot be a revision is a clear error", () =>
  withRepository({ ...hits("a"), "untracked/": "", "../plain/": "" }, async (root) => {
    for (const rev of ["nope", "--output=made", "HEAD:a"]) {
      assertAnswer(await grepAt(rev, root), { code: "ESOURCE", has: [`no revision ${rev}`] });
    }
    assertAnswer(await grepAt("HEAD", `${root}/untracked`), { code: "ESOURCE", has: ["has no folder"] });
    assertAnswer(await grepAt("HEAD", `${root}/../plain`), { code: "ESOURCE", has: ["not a git repository"] });
    assert.throws(() => gitSource({ rev: "HEAD\nHEAD" }), { code: "EBADINPUT" });
    const [answer] = ask(root, [grep()], ["--rev", "HEAD"], { env: { PATH: `${root}/untracked` } }).answers;
    assertAnswer(answer, { code: "ESOURCE", has: ["not installed"] });
  }));

test("a lost or corrupt object is a notice, and nothing that the repository configures is run", () =>
  withRepository(
    { a: "hit 1\n", b: "hit 2\n", c: "hit 3\n", ".gitattributes": "* filter=x diff=x\n" },
    async (root) => {
      const [a, b] = ["a", "b"].map((name) =>
        git(root, "rev-parse", `HEAD:${name}`).trim().replace(/../, `${root}/.git/objects/$&/`)
      );
      const corrupt = fs.readFileSync(b).subarray(0, -6);
      for (const object of [a, b]) fs.rmSync(object);
      fs.writeFileSync(b, corrupt);
      const command = `touch ${root}/ran; false`;
      const settings = [
        "core.fsmonitor",
        "core.pager",
        "filter.x.smudge",
        "diff.x.textconv",
        "remote.origin.uploadpack",
      ];
      for (const setting of settings) git(root, "config", setting, command);
      git(root, "config", "remote.origin.url", root);
      git(root, "config", "remote.origin.promisor", "true");
      assertAnswer(await grepAt("HEAD", root), { rows: ["c:1:hit 3"], complete: false });
      assertAnswer(await grepAt(":c", root), { code: "ESOURCE" });
      assert.ok(!fs.existsSync(`${root}/ran`));
    },
  ));

test("a file with hidden text is hidden whole, since its lines may have moved", () =>
  withRepository({ a: "hit\nhit s3cret\n" }, async (root) => {
    const hide = [{ path: "a", lines: [{ start: 1, end: 1 }] }];
    assertAnswer(await grepAt("HEAD", root, { root, hide }), { status: "no_match", kinds: ["redacted"] });
  }));
