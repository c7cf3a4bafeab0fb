import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import process from "node:process";
import { test } from "node:test";
import { gitSource, openWorkspace } from "../../mod.ts";
import { assertAnswer, grep } from "../support/cases.ts";
import { ask } from "../support/executable.ts";
import { commitAll } from "../support/github.ts";
import { blobCache, blobIdOf, GitTree, Packs, webBlobIdOf } from "../support/internals.ts";
import { needs } from "../support/needs.ts";
import { git } from "../support/oracles.ts";
import { hits, numbered, plant, withEnv, withTree } from "../support/trees.ts";

const withRepository = (files, use) => withTree(files, (root) => (commitAll(root), use(root)));

async function grepAt(rev, folder, options = {}) {
  await using workspace = openWorkspace({ source: gitSource({ rev, folder }), ...options });
  return await workspace.call("grep", { pattern: "hit" });
}

const objectFile = (root, name) =>
  git(root, "rev-parse", `HEAD:${name}`).trim().replace(/../, `${root}/.git/objects/$&/`);

function corrupt(root, name) {
  const file = objectFile(root, name);
  const bytes = fs.readFileSync(file).subarray(0, -6);
  fs.rmSync(file);
  fs.writeFileSync(file, bytes);
}

/** Files that each have a blob of their own. */
const distinct = (names) => Object.fromEntries(names.map((name) => [name, `hit ${name}\n`]));

function partialClone(root, filter) {
  git(root, "config", "uploadpack.allowFilter", "true");
  git(root, "clone", "-q", "--no-checkout", `--filter=${filter}`, `file://${root}`, "../partial");
  return `${root}/../partial`;
}

/** Gives `use` a function that names the git commands started since it was last called. `prelude` runs before each. */
function watchingGit(root, use, prelude = "") {
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const log = `${root}/../started`;
  plant(root, { "../started": "", "../bin/git": `#!/bin/sh\necho "$*" >>${log}\n${prelude}\nexec ${real} "$@"\n` });
  fs.chmodSync(`${root}/../bin/git`, 0o755);
  const started = () => {
    const commands = fs.readFileSync(log, "utf8").match(/(?<=fsmonitor=false )\S+/g) ?? [];
    fs.writeFileSync(log, "");
    return commands;
  };
  return withEnv({ PATH: `${root}/../bin:${process.env.PATH}` }, () => use(started));
}

test(
  "any revision can be searched, from a work tree, a folder in it or a bare clone",
  needs("git"),
  () =>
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
    }),
);

test(
  "the revision stays the same after the first request",
  needs("git"),
  () =>
    withRepository(hits("a"), async (root) => {
      await using workspace = openWorkspace({ source: gitSource({ rev: "HEAD", folder: root }) });
      await workspace.glob({ pattern: "*" });
      plant(root, hits("b"));
      commitAll(root);
      assertAnswer(await workspace.grep({ pattern: "hit" }), { paths: ["a"] });
    }),
);

test(
  "links and submodules are not followed",
  needs("git", "links"),
  () =>
    withRepository({ ...hits("a"), link: { link: "hit" } }, async (root) => {
      git(root, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},module`);
      git(root, "commit", "-qm", "module");
      assertAnswer(await grepAt("HEAD", root), { paths: ["a"], complete: false, has: ["a submodule", "module/"] });
    }),
);

test(
  "what cannot be a revision is a clear error",
  needs("git"),
  () =>
    withRepository({ ...hits("a"), "untracked/": "", "../plain/": "" }, async (root) => {
      for (const rev of ["nope", "--output=made", "HEAD:a"]) {
        assertAnswer(await grepAt(rev, root), { code: "ESOURCE", has: [`no revision ${rev}`] });
      }
      assertAnswer(await grepAt("HEAD", `${root}/untracked`), { code: "ESOURCE", has: ["has no folder"] });
      assertAnswer(await grepAt("HEAD", `${root}/../plain`), { code: "ESOURCE", has: ["not a git repository"] });
      assert.throws(() => gitSource({ rev: "HEAD\nHEAD" }), { code: "EBADINPUT" });
      const [answer] = ask(root, [grep()], ["--rev", "HEAD"], { env: { PATH: `${root}/untracked` } }).answers;
      assertAnswer(answer, { code: "ESOURCE", has: ["not installed"] });
    }),
);

test(
  "a lost or corrupt object is a notice, and nothing that the repository configures is run",
  needs("git"),
  () =>
    withRepository(
      { a: "hit 1\n", b: "hit 2\n", c: "hit 3\n", ".gitattributes": "* filter=x diff=x\n" },
      async (root) => {
        fs.rmSync(objectFile(root, "a"));
        corrupt(root, "b");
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
    ),
);

test(
  "at a revision, a file with hidden text is hidden whole, since its lines may have moved",
  needs("git"),
  () =>
    withRepository({ a: "hit\nhit s3cret\n" }, async (root) => {
      const hide = [{ path: "a", lines: [{ start: 1, end: 1 }] }];
      assertAnswer(await grepAt("HEAD", root, { root, hide }), { status: "no_match", kinds: ["redacted"] });
    }),
);

test(
  "a whole repository takes two git processes, and its blobs are not read twice",
  needs("git", "shell"),
  () =>
    withRepository(distinct(numbered(200)), (root) =>
      watchingGit(root, async (started) => {
        const source = gitSource({ rev: "HEAD", folder: root });
        for (let round = 0; round < 2; round++) {
          await using workspace = openWorkspace({ source });
          assertAnswer(await workspace.grep({ pattern: "hit f199" }), { paths: ["f199"], complete: true });
        }
        assert.deepEqual(started(), ["cat-file", "ls-tree"]);
      })),
);

for (const [kind, prelude] of [["this git", ""], ["a git that ignores GIT_NO_LAZY_FETCH", "unset GIT_NO_LAZY_FETCH"]]) {
  test(
    `a blobless clone takes few processes and fetches nothing, with ${kind}`,
    needs("git", "shell"),
    () =>
      withRepository(distinct(numbered(300, "d/f")), (root) => {
        const clone = partialClone(root, "blob:none");
        plant(clone, { "d/": "" });
        const present = ["f001", "f150", "f299"];
        git(clone, "hash-object", "-w", ...present.map((name) => `${root}/d/${name}`));
        git(clone, "config", "remote.origin.uploadpack", `touch ${root}/ran; git-upload-pack`);
        return watchingGit(root, async (started) => {
          const answer = await grepAt("HEAD", `${clone}/d`);
          assertAnswer(answer, { paths: present, kinds: ["skipped"], has: ["297", "partial clone"] });
          assert.match(started().join(" "), /^cat-file ls-tree rev-list( cat-file)?$/);
          assert.ok(!fs.existsSync(`${root}/ran`));
        }, prelude);
      }),
  );
}

test(
  "a blob that git has fetched since the last request is searched",
  needs("git"),
  () =>
    withRepository(distinct(["a", "d/b"]), async (root) => {
      const clone = partialClone(root, "blob:none");
      await using workspace = openWorkspace({ source: gitSource({ rev: "HEAD", folder: clone }) });
      assertAnswer(await workspace.grep({ pattern: "hit" }), { status: "incomplete" });
      git(clone, "hash-object", "-w", `${root}/d/b`);
      assertAnswer(await workspace.grep({ pattern: "hit", path: "d/b" }), { paths: ["d/b"], complete: true });
    }),
);

test(
  "after a pause, a newly fetched blob is searched in a folder that no request has listed",
  needs("git"),
  () =>
    withRepository(distinct(["d/a", "e/b"]), async (root) => {
      const clone = partialClone(root, "blob:none");
      await using workspace = openWorkspace({ source: gitSource({ rev: "HEAD", folder: clone }) });
      assertAnswer(await workspace.grep({ pattern: "hit", path: "d/a" }), { status: "incomplete" });
      git(clone, "hash-object", "-w", `${root}/e/b`);
      await new Promise((resolve) => setTimeout(resolve, 1100));
      assertAnswer(await workspace.grep({ pattern: "hit", path: "e/b" }), { paths: ["e/b"], complete: true });
    }),
);

for (const filter of ["tree:0", "tree:1"]) {
  test(
    `a clone with the filter ${filter} is a clear error`,
    needs("git"),
    () =>
      withRepository(hits("d/a"), async (root) => {
        assertAnswer(await grepAt("HEAD", partialClone(root, filter)), { code: "ESOURCE", has: ["partial clone"] });
      }),
  );
}

test(
  "a corrupt blob costs one process, however many files have it",
  needs("git", "shell"),
  () =>
    withRepository({ ...hits(...numbered(40)), ...distinct(["a", "g", "h", "z"]) }, (root) => {
      for (const name of ["f000", "h"]) corrupt(root, name);
      return watchingGit(root, async (started) => {
        assertAnswer(await grepAt("HEAD", root), { paths: ["a", "g", "z"], complete: false });
        assert.deepEqual(started(), ["cat-file", "ls-tree", "rev-list", "cat-file", "cat-file"]);
      });
    }),
);

test(
  "after closing, the reads under way start git once more at most",
  needs("git", "shell"),
  () =>
    withRepository(distinct(numbered(20)), (root) => {
      for (const name of numbered(20)) corrupt(root, name);
      return watchingGit(root, async (started) => {
        const source = gitSource({ rev: "HEAD", folder: root });
        await source.list("");
        const reads = numbered(20).map((name) => source.read(name));
        await reads[0].catch(() => source.close());
        await Promise.allSettled(reads);
        assert.deepEqual(started(), ["cat-file", "ls-tree", "rev-list", "cat-file"]);
      });
    }),
);

test(
  "a repository that has gone fails the reads under way with one process",
  needs("git", "shell"),
  () =>
    withRepository(distinct(numbered(20)), (root) =>
      watchingGit(root, async (started) => {
        const source = gitSource({ rev: "HEAD", folder: root });
        await source.list("");
        source.close();
        fs.rmSync(`${root}/.git`, { recursive: true });
        await Promise.all(numbered(20).map((name) => assert.rejects(source.read(name), /not a git repository/)));
        assert.deepEqual(started(), ["cat-file", "ls-tree", "cat-file", "rev-list"]);
      })),
);

/** Text that no other file is much like, so that git stores it whole. */
const unlike = (seed, lines) =>
  Array.from({ length: lines }, (_, at) => `${seed} hit ${Math.imul(seed + 7, at * at + 99991) >>> 12} hay hay\n`).join(
    "",
  );
const UNLIKE = Object.fromEntries(numbered(600).map((name, at) => [name, unlike(at, at % 50 === 0 ? 3000 : at % 9)]));
const blobIds = (root) => git(root, "ls-tree", "-r", "--object-only", "HEAD").trim().split("\n");
const repack = (root) => git(root, "repack", "-adfq", "--window=0");
const packFile = (root, extension) =>
  `${root}/.git/objects/pack/${fs.readdirSync(`${root}/.git/objects/pack`).find((name) => name.endsWith(extension))}`;

async function countsAt(root) {
  await using workspace = openWorkspace({ source: gitSource({ rev: "HEAD", folder: root }), maxBytes: 0 });
  return await workspace.grep({ pattern: "hit", mode: "count", limit: 0 });
}

test(
  "many large blobs are shared among several processes",
  os.availableParallelism() < 2 ? { skip: "needs two cores" } : needs("git", "shell"),
  () =>
    withRepository(
      Object.fromEntries(numbered(300).map((name, at) => [name, unlike(at, 1000)])),
      (root) =>
        watchingGit(root, async (started) => {
          assertAnswer(await countsAt(root), { total_matches: 300_000, complete: true });
          const { length } = started().filter((command) => command === "cat-file");
          assert.ok(length >= 2 && length <= 4, `${length} were started`);
        }),
    ),
);

for (const [format, index] of [["sha1", "2"], ["sha256", "2"], ["sha1", "2,64"]]) {
  test(
    `the packs give each whole blob, with ${format} ids and the index format ${index}`,
    needs("git"),
    () =>
      withTree({ ...UNLIKE, "d/": "" }, async (root) => {
        git(root, "init", "-q", `--object-format=${format}`);
        git(root, "add", ".");
        git(root, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "all");
        repack(root);
        fs.rmSync(packFile(root, ".idx"));
        // The second number is the offset from which on offsets take eight bytes.
        git(root, "index-pack", `--index-version=${index}`, packFile(root, ".pack"));
        const packs = await Packs.of(`${root}/d`);
        const ids = blobIds(root);
        const read = await Promise.all(ids.map((id) => packs.read(id)));
        assert.equal(await packs.read("f".repeat(ids[0].length)), undefined);
        packs.close();
        assert.deepEqual(read.map((bytes) => bytes && new TextDecoder().decode(bytes)), Object.values(UNLIKE));
      }),
  );
}

test(
  "a packed repository gives the answer of a loose one, and git is not asked for its last blobs",
  needs("git", "shell"),
  () =>
    withRepository(UNLIKE, async (root) => {
      const loose = await countsAt(root);
      git(root, "repack", "-adq");
      assert.deepEqual(await countsAt(root), loose);
      repack(root);
      const asked = `${root}/../asked`;
      const prelude = `case "$*" in *cat-file*) [ -z "$TEED" ] && { tee -a ${asked} | TEED=1 "$0" "$@"; exit; };; esac`;
      await watchingGit(root, async () => assert.deepEqual(await countsAt(root), loose), prelude);
      assert.ok(!fs.readFileSync(asked, "utf8").includes(blobIds(root).at(-1)));
    }),
);

test(
  "a blob that is damaged in its pack is a notice, and the others are searched",
  needs("git"),
  () =>
    withRepository(UNLIKE, async (root) => {
      const { total_matches } = await countsAt(root);
      repack(root);
      const places = git(root, "verify-pack", "-v", packFile(root, ".idx"));
      const bytes = fs.readFileSync(packFile(root, ".pack"));
      for (const at of [550, 557]) {
        const [, , , packed, offset] = places.split("\n").find((row) => row.startsWith(blobIds(root)[at])).split(/ +/);
        bytes[Number(offset) + Number(packed) - 1] ^= 0xff;
      }
      fs.chmodSync(packFile(root, ".pack"), 0o644);
      fs.writeFileSync(packFile(root, ".pack"), bytes);
      const wanted = { total_matches: total_matches - 3000 - 557 % 9, complete: false, has: ["f550", "f557"] };
      assertAnswer(await countsAt(root), wanted);
    }),
);

test(
  "a blob that git replaces with another is not read from its pack",
  needs("git"),
  () =>
    withRepository(UNLIKE, async (root) => {
      const { total_matches } = await countsAt(root);
      repack(root);
      const ids = blobIds(root);
      git(root, "replace", ids[550], ids[1]);
      assertAnswer(await countsAt(root), { total_matches: total_matches - 2999, complete: true });
    }),
);

test("names that decode alike are all kept, and stay short", () => {
  const tree = new GitTree();
  for (const id of numbered(500)) tree.add("\uFFFD", "100644", id);
  const names = tree.list("").map(({ name }) => name);
  assert.deepEqual(names.map((name) => tree.blobOf(name)), numbered(500));
  assert.ok(names.every((name) => name.length < 10));
});

test("a small blob does not keep a larger buffer alive", needs("git"), () =>
  withRepository(hits("a"), async (root) => {
    const source = gitSource({ rev: "HEAD", folder: root });
    const { buffer } = await source.read("a");
    source.close();
    assert.ok(buffer.byteLength < 100);
  }));

test("the blob cache counts empty blobs, and the whole buffer of a view", () => {
  for (const bytes of [new Uint8Array(0), new Uint8Array(8192).subarray(0, 1)]) {
    const cache = blobCache(10_000);
    for (const id of numbered(1000)) cache.set(id, bytes);
    const kept = numbered(1000).filter((id) => cache.get(id)).length;
    assert.ok(kept > 0 && kept * Math.max(bytes.buffer.byteLength, 100) <= 10_000, `${kept} are kept`);
  }
});

for (const format of ["sha1", "sha256"]) {
  test(
    `a blob's ${format} id is git's, with Web Crypto too`,
    needs("git"),
    () =>
      withTree({ a: "é\n" }, async (root) => {
        git(root, "init", "-q", `--object-format=${format}`);
        const id = git(root, "hash-object", "a").trim();
        for (const idOf of [blobIdOf, webBlobIdOf]) assert.equal(await idOf(new TextEncoder().encode("é\n"), id), id);
      }),
  );
}

test(
  "a repository of another user is refused with git's own remedy",
  needs("git"),
  () =>
    withRepository(hits("a"), (root) =>
      withEnv({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }, async () => {
        assertAnswer(await grepAt("HEAD", root), { code: "ESOURCE", has: ["--add safe.directory", root] });
      })),
);
