// What is different on Windows. See also tests/redact/spellings.test.ts.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { Worker } from "node:worker_threads";
import { memorySource, openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { contentsOf, EDITED, editOf, THREE, withProject } from "../support/edits.ts";
import { run } from "../support/executable.ts";
import { needs, testNeeding } from "../support/needs.ts";
import { withFsSpy, withReplaced } from "../support/probes.ts";
import { hits, linkFolder, shortPathOf, withTree } from "../support/trees.ts";

const test = testNeeding("windows");

const backslashed = (path: string) => path.replaceAll("/", "\\");
const spellingsOf = (path: string) => [
  backslashed(path),
  backslashed(path).toLowerCase(),
  path.toUpperCase(),
  `\\\\?\\${backslashed(path)}`,
  `//./${path}`,
  shortPathOf(path),
];
const search = (options, more = {}) => openWorkspace(options).call("grep", { pattern: "hit", ...more });

test("the root is the same folder however the host and the request spell it", () =>
  withTree(hits("src/a", "b"), async (root) => {
    for (const spelled of spellingsOf(root)) {
      assertAnswer(await search({ root }, { path: `${spelled}\\src` }), { paths: ["src/a"] });
      assertAnswer(await search({ root }, { glob: `${spelled}\\src\\*` }), { paths: ["src/a"] });
      assertAnswer(await search({ root: spelled }, { path: `${root}/src` }), { paths: ["src/a"] });
    }
    assertAnswer(await search({ root }, { path: backslashed(`${root.slice(2)}/src`) }), { paths: ["src/a"] });
  }));

test("a path as Git Bash, WSL or Cygwin writes it is that of its drive", () =>
  withTree(hits("src/a", "b"), async (root) => {
    for (const start of ["", "/mnt", "/cygdrive"]) {
      const spelled = `${start}/${root[0].toLowerCase()}${root.slice(2)}`;
      assertAnswer(await search({ root }, { path: `${spelled}/src` }), { paths: ["src/a"] });
      assertAnswer(await search({ root }, { glob: `${spelled}/src/*` }), { paths: ["src/a"] });
      assertAnswer(await search({ root }, { glob: `${spelled}2/*` }), { code: "EOUTSIDE" });
      assertAnswer(await search({ root, hide: [{ path: `${spelled}/src` }] }), { paths: ["b"] });
    }
  }));

test("so is an allowed folder, and no spelling reaches one that is not", () =>
  withTree(hits("../out/a", "../w2/b"), async (root) => {
    const [allowed, other] = ["out", "w2"].map((name) => root.replace(/w$/, name));
    const options = { root, allow: [backslashed(allowed)] };
    for (const path of spellingsOf(allowed)) {
      assertAnswer(await search(options, { path, glob: `${path}\\*` }), { paths: [`${allowed}/a`] });
    }
    for (const path of [...spellingsOf(other), "..\\w2"]) {
      assertAnswer(await search(options, { path }), { code: "EOUTSIDE" });
    }
  }));

test(
  "a path outside the workspace is refused before the system is asked about it",
  needs("nodeFs"),
  () =>
    withTree(hits("../out/a"), async (root) => {
      const workspace = openWorkspace({ root });
      const asked = [];
      // On a share, asking would open a connection.
      const refuse = () => workspace.call("read", { path: "..\\out\\a" });
      assertAnswer(await withFsSpy("lstatSync", (path) => asked.push(path), refuse), { code: "EOUTSIDE" });
      assert.deepEqual(asked, []);
    }),
);

test("a source takes paths with either slash, and none with a drive", async () => {
  const source = memorySource(hits("src/lib/a", "b"));
  assertAnswer(await search({ source }), { paths: ["b", "src/lib/a"] });
  for (const more of [{ path: "src/lib" }, { path: "src\\lib" }, { glob: "src\\**" }]) {
    assertAnswer(await search({ source }, more), { paths: ["src/lib/a"] });
  }
  for (const more of [{ path: "C:\\src" }, { path: "..\\b" }, { glob: "C:\\src\\*" }]) {
    assertAnswer(await search({ source }, more), { code: "EOUTSIDE" });
  }
});

test("a backslash in a glob parts names, and still escapes where that can be meant", () =>
  withTree(hits("a.ts", "src/.env", "src/b.ts", "src/[id]/c.ts", "src/i/c.ts", "src/lib/d.js"), async (root) => {
    const GLOBS = [
      ["src\\*.ts", ["src/b.ts"]],
      [".\\src\\**\\*.js", ["src/lib/d.js"]],
      ["src\\{lib,i}\\*", ["src/i/c.ts", "src/lib/d.js"]],
      ["src\\lib\\", ["src/lib/d.js"]],
      ["src\\.env", ["src/.env"]],
      ["!src\\**", ["a.ts"]],
      ["src\\[id]\\c.ts", ["src/[id]/c.ts", "src/i/c.ts"]],
      ["src/\\[id\\]/c.ts", ["src/[id]/c.ts"]],
      ["*\\.js", ["src/lib/d.js"]],
      [`${root}/src/*.ts`, ["src/b.ts"]],
      [`!${backslashed(root)}\\src\\**`, ["a.ts"]],
    ];
    for (const [glob, paths] of GLOBS) assertAnswer(await search({ root }, { glob }), { paths });
    for (const glob of [`${root}2/*.ts`, "Q:\\src\\*.ts", "..\\*.ts"]) {
      assertAnswer(await search({ root }, { glob }), { code: "EOUTSIDE" });
    }
  }));

test("dowse rg takes such globs and paths too", () =>
  withTree(hits("a.ts", "src/b.ts", "lib/c.ts"), (cwd) => {
    const globs = ["-g", "src\\*.ts", "-g", `${backslashed(cwd)}\\lib\\*`];
    assert.equal(run(["rg", "--files", ...globs], { cwd }).stdout, "lib/c.ts\nsrc/b.ts\n");
    assert.equal(run(["rg", "--files", "-g", "!.\\src\\**", "-g", "!lib\\\\*"], { cwd }).stdout, "a.ts\n");
    assert.equal(run(["--compat", "rg", "--files", "-g", "src/*.ts", ".\\src\\"], { cwd }).stdout, "./src/b.ts\n");
  }));

test("a spill file is read by its path with either slash", () =>
  withTree({ a: "hit\n".repeat(99) }, async (root) => {
    for (const source of [undefined, memorySource({ a: "hit\n".repeat(99) })]) {
      const workspace = openWorkspace({ root, source, maxBytes: 200, spillDir: backslashed(`${root}/../S`) });
      const { spill: [file] } = await workspace.grep({ pattern: "hit" });
      for (const path of [file, backslashed(file)]) {
        assertAnswer(await workspace.call("read", { path, line_range: "99" }), { lines: ["99:a:99:hit"] });
      }
    }
  }));

test("a stream of a file is no path, but a file's lines are", () =>
  withTree(hits("a"), async (root) => {
    const read = (path) => openWorkspace({ root }).call("read", { path });
    assertAnswer(await read("a::$DATA"), { code: "EBADINPUT", has: ["colon"] });
    assertAnswer(await read("./a:1:5"), { code: "EBADINPUT", has: ["line numbers"] });
    assertAnswer(await read(`${backslashed(root)}\\a:1-1`), { lines: ["1:hit"] });
  }));

test("edit makes no file by a name that Windows takes for another", () =>
  withTree({}, async (root) => {
    const names = [
      ".dowse.json.",
      ".dowse.json ",
      ".dowse.json::$DATA",
      ".git.\\config",
      "nul",
      "d/COM1.txt",
      "a?",
      "d\\",
    ];
    for (const path of names) {
      const answer = await openWorkspace({ root, write: true }).call("edit", { targets: [{ path, create: "x" }] });
      assertAnswer(answer, { code: "EBADINPUT" });
    }
    assert.deepEqual(contentsOf(root), {});
  }));

test("a junction is a link", () =>
  withTree(hits("a", "../out/b"), async (root) => {
    linkFolder(`${root}/../out`, `${root}/j`);
    assertAnswer(await search({ root }), { paths: ["a"] });
    assertAnswer(await search({ root }, { follow: true }), { paths: ["a"] });
    assertAnswer(await search({ root }, { path: "j" }), { code: "EOUTSIDE" });
  }));

test(
  "a reparse point that leads nowhere else, as those of OneDrive, is a plain file or folder",
  needs("nodeFs"),
  () =>
    withTree(hits("a", "d/b"), async (root) => {
      const asLink = ({ name }) => ({
        name,
        isFile: () => false,
        isDirectory: () => false,
        isSymbolicLink: () => true,
      });
      const allLinks = (list) => (...args) => list(...args).map(asLink);
      const answer = await withReplaced(fs, "readdirSync", allLinks, () => search({ root, threads: 1 }));
      assertAnswer(answer, { paths: ["a", "d/b"], kinds: [] });
    }),
);

/** Node's flag for a file that nobody else may open. */
const LOCKED = 0x1000_0000;

/** Another thread holds the file open from before `work` until `ms` have passed, and then writes `text`, if any. */
async function whileOpen(path: string, { flags, ms, text = undefined }, work) {
  const code = `const fs = require("node:fs"), { parentPort, workerData: given } = require("node:worker_threads");
    const file = fs.openSync(given.path, given.flags);
    parentPort.postMessage("open");
    Atomics.wait(given.gate, 0, 0, given.ms);
    if (given.text) fs.writeSync(file, given.text);
    fs.closeSync(file);`;
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const holder = new Worker(code, { eval: true, workerData: { path, flags, ms, text, gate } });
  const ended = once(holder, "exit");
  await once(holder, "message");
  try {
    return await work();
  } finally {
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
    await ended;
  }
}

for (const [state, flags] of [["open", "r"], ["locked", LOCKED]]) {
  test(
    `edit waits for a file that is briefly ${state}`,
    flags === LOCKED ? needs("node") : {},
    () =>
      withProject(["a", "b"], {}, async ({ root, open, read }) => {
        const answer = await whileOpen(`${root}/b`, { flags, ms: 800 }, () => open().call("edit", editOf(["a", "b"])));
        assertAnswer(answer, { status: "ok" });
        assert.deepEqual([read("a"), read("b"), fs.readdirSync(root)], [EDITED, EDITED, ["a", "b"]]);
      }),
  );
}

test(
  "edit gives up on a file that stays open, says why, and puts the others back",
  () =>
    withProject(["a", "b"], {}, async ({ root, open, read }) => {
      const edit = () => open().call("edit", editOf(["a", "b"]));
      const answer = await whileOpen(`${root}/b`, { flags: "r", ms: Infinity }, edit);
      assertAnswer(answer, { code: "ESOURCE", has: ["b cannot be written: another program has it open"] });
      assert.deepEqual([read("a"), read("b")], [THREE, THREE]);
    }),
);

test(
  "what the other program writes while edit waits is kept",
  () =>
    withProject(["a"], {}, async ({ root, open, read }) => {
      const edit = () => open().call("edit", editOf(["a"]));
      assertAnswer(await whileOpen(`${root}/a`, { flags: "r+", ms: 800, text: "ONE" }, edit), { code: "ESTALE" });
      assert.equal(read("a"), "ONE\ntwo\nthree\n");
    }),
);

test(
  "a rules file that is briefly locked still holds",
  needs("node"),
  () =>
    withTree({ ...hits("a", "b"), ".dowse.json": '{"hide": [{"path": "a"}]}' }, async (root) => {
      const answer = await whileOpen(`${root}/.dowse.json`, { flags: LOCKED, ms: 500 }, () => search({ root }));
      assertAnswer(answer, { paths: ["b"], kinds: [] });
    }),
);
