import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace } from "../../../mod.ts";
import { allRuns, runs } from "../../support/arbitraries.ts";
import { contentsOf, edit, recordsIn, target, testWrites, THREE, withProject } from "../../support/edits.ts";
import { tagOf } from "../../support/internals.ts";
import { withTree } from "../../support/trees.ts";

const A = { a: THREE };
const tagged = (more) => ({ path: "a", file_hash: "2543", ...more });
const text = (old, fresh, path = "a") => ({ path, old, new: fresh });
const read = { tool: "read", path: "a" };
const undo = { tool: "rollback" };
const LEAN = { lean: true };
const PYTHON = { "a.py": "def f():\n    x = 1; y = 2\n  # note\n    return x\n" };
const BRACES = { "a.ts": "function f() {\n  g();\n}\n" };

// deno-fmt-ignore
testWrites([
  ["create makes a file with its folders", {}, edit({ path: "d/e/n", create: "x\n" }), { disk: { "d/e/n": "x\n" } }],
  ["a new file may be empty", {}, edit({ path: "n", create: "" }), { has: ["is created"], disk: { n: "" } }],
  ["create never overwrites", A, edit({ path: "d/n", create: "x" }, { path: "a", create: "x" }), { code: "ESTALE" }],
  ["nor does it write through a link that leads nowhere",
    { l: { link: "../out" } }, edit({ path: "l", create: "x" }), { code: "ESTALE" }],
  ["nor outside the root",
    { "../out/": "", l: { link: "../out" } }, edit({ path: "l/n", create: "x" }), { code: "EOUTSIDE" }],
  ["nor the rules file", {}, edit({ path: ".dowse.json", create: "{}" }), { code: "EDENIED" }],
  ["nor under .git", {}, edit({ path: ".git/hooks/x", create: "x" }), { code: "EDENIED" }],
  ["nor in a hidden folder",
    { "s/": "" }, edit({ path: "s/n", create: "x" }), { code: "EDENIED" }, { hide: [{ path: "s" }] }],
  ["nor under a file", A, edit({ path: "a/n", create: "x" }), { code: "EBADINPUT" }],
  ["nor under another new file",
    {}, edit({ path: "d/n", create: "x" }, { path: "d", create: "x" }), { code: "EBADINPUT" }],
  ["a dry run makes no folder",
    {}, { ...edit({ path: "d/n", create: "x\n" }), dry_run: true }, { has: ["/dev/null", "+x"] }],
  ["delete takes a file away", A, edit(tagged({ delete: true })), { has: ["a is deleted"], disk: { a: null } }],
  ["a tag that is given to delete is checked", A, edit(tagged({ delete: true, file_hash: "0000" })),
    { code: "ESTALE" }, LEAN],
  ["delete needs no tag", A, edit({ path: "a", delete: true }), { disk: { a: null } }],
  ["deleting a link does not take its file",
    { b: THREE, a: { link: "b" } }, edit(tagged({ delete: true })), { code: "EBADINPUT" }],
  ["a move keeps the bytes", A, edit(tagged({ move_to: "d/b" })), { diff: "", disk: { a: null, "d/b": THREE } }],
  ["a move never overwrites", { ...A, b: "x" }, edit(tagged({ move_to: "b" })), { code: "ESTALE" }],
  ["a file with hidden text is not moved from its rule",
    A, edit(tagged({ move_to: "b" })), { code: "EDENIED" }, { hide: [{ path: "a" }] }],
  ["a target of two kinds is refused", A, edit(tagged({ delete: true, ops: "delete 1" })), { code: "EBADINPUT" }],
  ["fields that a model fills with nothing are absent",
    A, edit({ ...text("one", "1"), file_hash: "", ops: "", create: "", delete: false, move_to: null }),
    { disk: { a: "1\ntwo\nthree\n" } }],
  ["where line ends are mixed, old keeps that of each line",
    { a: "a\r\nb\nc\r\nd\n" }, edit(text("a\nb\nc\n", "A\nb\nc\nnew\n")), { disk: { a: "A\r\nb\nc\r\nnew\r\nd\n" } }],
  ["old takes the file's line ends, and keeps its BOM",
    { a: "\uFEFFz\r\none\r\ntwo\r\nend" }, edit(text("one\ntwo\n", "1\n$&\n")),
    { disk: { a: "\uFEFFz\r\n1\r\n$&\r\nend" } }],
  ["several old texts of one file are replaced in turn",
    A, edit(text("one", "1"), text("1\ntwo", "")), { disk: { a: "\nthree\n" } }],
  ["old that occurs twice gives the lines", A, edit(text("t", "x")), { code: "EBADINPUT", has: ["on lines 2, 3"] }],
  ["old that overlaps itself occurs twice", { a: "aaa" }, edit(text("aa", "b")), { code: "EBADINPUT" }],
  ["old that does not occur gives the nearest text",
    { a: "x\nif (a) {\n\tgo(1);\n}\n" }, edit(text("if (a) {\n  go(2);", "")), { has: ["2:if (a) {\n3:\tgo(1);"] }],
  ["other agents' fields are taken where the host is lenient",
    A, { tool: "edit", file_path: "a", old_string: "one\n", new_string: "" }, { disk: { a: "two\nthree\n" } }, LEAN],
  ["a range may be spelt with a dash", A, edit(target("replace 2-3:\n+x")), { disk: { a: "one\nx\n" } }],
  ["a lean answer gives the tag and the places, and keeps the diff out of its text",
    { a: "1\n2\n3\n4\n5\n" }, edit(target("replace 1:\n+a\n+b\ndelete 4", "a", tagOf("1\n2\n3\n4\n5\n"))),
    { text: `a#${tagOf("a\nb\n2\n3\n5\n")} changed: 1-2, cut after 4`, disk: {} }, LEAN],
  ["an older tag is refused unless rebase is on",
    A, [read, edit(target("insert head:\n+0")), edit(target("replace 3:\n+3"))], { code: "ESTALE" }],
  ["with it, ops are moved past other changes",
    A, [read, edit(target("insert head:\n+0")), edit(target("replace 3:\n+3"))],
    { disk: { a: "0\none\ntwo\n3\n" } }, LEAN],
  ["also past one that is known only by its outcome",
    A, [read, edit(text("one", "0\n1")), edit(target("replace 3:\n+3"))], { disk: { a: "0\n1\ntwo\n3\n" } }, LEAN],
  ["but not from beside a change",
    A, [read, edit(target("delete 2")), edit(target("replace 3:\n+3"))], { code: "ESTALE" }, LEAN],
  ["a lost brace is written, with a notice",
    BRACES, edit(text("}", "", "a.ts")), { complete: true, kinds: ["syntax"], has: ["a.ts:"], disk: {} }],
  ["a file that was broken before earns none",
    { "a.ts": "f(;\ng();\n" }, edit(text("g", "h", "a.ts")), { kinds: [], disk: {} }],
  ["a statement of Python that is out of line earns one",
    PYTHON, edit(text("    return", "      return", "a.py")), { has: ["error at a.py:4"], disk: {} }],
  ["as does a block that is left empty",
    PYTHON, edit(text("    x = 1", "x = 1", "a.py")), { has: ["error at a.py:1"], disk: {} }],
  ["the script of a component is checked, and its markup is not",
    { "a.vue": "<template><b>it's</b></template>\n<script>\ng(1)\n</script>\n" }, edit(text("1)", "1", "a.vue")),
    { has: ["error at a.vue:3"], disk: {} }],
  ["a new file in a dialect that the parser does not know earns none",
    {}, edit({ path: "a.zsh", create: 'x=( ${(f)"$(ls)"} )\n' }, { path: "tsconfig.json", create: '{"a": 1,}' }),
    { kinds: [], disk: {} }],
  ["JSON is checked too",
    { "a.json": '{\n"a": 1\n}' }, edit(text("1", "1,", "a.json")), { has: ["a.json:3"], disk: {} }],
  ["one rollback undoes a whole edit",
    A, [edit(tagged({ delete: true }), { path: "d/n", create: "x" }), undo], { disk: { a: THREE, d: null } }],
  ["each goes one edit further back, until there is none",
    A, [edit(text("one", "1")), edit(text("two", "2")), undo, undo, undo], { code: "EBADINPUT", disk: A }],
  ["an edit that failed is not the last edit",
    A, [edit(text("one", "1")), edit(text("nine", "9")), undo], { disk: A }],
  ["a deleted file comes back by its path", A, [edit(tagged({ delete: true })), { ...undo, path: "a" }], { disk: A }],
  ["the path of a new file does not bring back an earlier one of that name",
    A, [edit(tagged({ delete: true })), edit({ path: "a", create: "new" }), { ...undo, path: "a" }],
    { code: "EBADINPUT", has: ["no path"] }],
]);

test("a deleted file comes back with its mode, also after other edits", async () => {
  for (const inState of [false, true]) {
    await withProject(["a", "b"], { inState }, async ({ root, open }) => {
      fs.chmodSync(`${root}/a`, 0o700);
      const before = contentsOf(root).a;
      await open().edit({ targets: [tagged({ delete: true })] });
      await open().edit({ targets: [text("one", "1", "b")] });
      await open().rollback({ path: "a" });
      assert.deepEqual(contentsOf(root).a, before);
    });
  }
});

test("a whole rollback writes nothing if a file has changed since", () =>
  withTree({ ...A, b: "x" }, async (root) => {
    await using workspace = openWorkspace({ root, write: true });
    await workspace.edit({ targets: [text("one", "1"), text("x", "y", "b")] });
    fs.writeFileSync(`${root}/b`, "other");
    const before = contentsOf(root);
    await assert.rejects(workspace.rollback(), { code: "ESTALE", message: /^b changed/ });
    assert.deepEqual(contentsOf(root), before);
  }));

test("each conversation undoes its own last edit, and a later format is left alone", () =>
  withTree({ ...A, b: "x" }, async (root) => {
    const stateDir = `${root}/../state`;
    const open = (conversation) => openWorkspace({ root, write: true, stateDir, conversation });
    await open("1").edit({ targets: [text("one", "1")] });
    await open("2").edit({ targets: [text("x", "y", "b")] });
    assert.deepEqual((await open("1").rollback()).files.map(({ path }) => path), ["a"]);
    const record = recordsIn(stateDir)[1];
    fs.writeFileSync(record, '{"version":3}');
    await assert.rejects(open("2").rollback(), { code: "ESOURCE", message: /later dowse/ });
    fs.writeFileSync(record, '{"version":2,"fi');
    await assert.rejects(open("2").rollback(), { code: "ESOURCE", message: /damaged/ });
    assert.equal(fs.readFileSync(`${root}/b`, "utf8"), "y");
  }));

const paths = fc.constantFrom("a", "b", "d/c", "d/e/f", "g/h");
const changes = fc.tuple(fc.constantFrom("ops", "old", "create", "delete", "move"), paths, paths);

test("any run of edits, rolled back, gives the first tree byte for byte", async () => {
  const made = new Set();
  const edits = fc.array(fc.oneof(fc.array(changes, { minLength: 1, maxLength: 3 }), fc.constant("replace")), {
    maxLength: 14,
    size: "max",
  });
  const files = { a: "\uFEFFone\r\ntwo", b: THREE, "d/c": "two \nsix\n" };
  await fc.assert(
    fc.asyncProperty(edits, fc.boolean(), (steps, inState) =>
      withTree(files, async (root) => {
        fs.chmodSync(`${root}/b`, 0o751);
        const options = { root, write: true, threads: 1, stateDir: inState ? `${root}/../state` : null };
        const one = openWorkspace(options);
        const call = (tool, args) => (inState ? openWorkspace(options) : one).call(tool, args);
        const trees = [];
        for (const [at, step] of steps.entries()) {
          const targetOf = ([kind, path, other]) => {
            const file = fs.existsSync(`${root}/${path}`) ? fs.readFileSync(`${root}/${path}`, "utf8") : "";
            const fields = { ops: { ops: `insert head:\n+${at}` }, delete: { delete: true }, move: { move_to: other } };
            if (kind in fields) return { path, file_hash: tagOf(file.replace("\uFEFF", "")), ...fields[kind] };
            return kind === "old" ? text("two", `two${at}`, path) : { path, create: `two\n${at}` };
          };
          const before = contentsOf(root);
          const { status } = step === "replace"
            ? await call("replace", { pattern: "o", replacement: "oO" })
            : await call("edit", { targets: step.map(targetOf) });
          if (status === "ok") trees.push(before);
          else assert.deepEqual(contentsOf(root), before);
          for (const [kind] of status === "ok" ? step === "replace" ? [[step]] : step : []) made.add(kind);
        }
        for (const tree of trees.toReversed()) {
          assert.equal((await call("rollback", {})).status, "ok");
          assert.deepEqual(contentsOf(root), tree);
        }
      })),
    allRuns(40),
  );
  assert.equal(made.size, 6);
});

test("rebased edits give the same file as the same ops in one request", async () => {
  const lines = fc.array(fc.constantFrom("x", "x", "y", "z"), { minLength: 16, maxLength: 16 });
  const op = fc.tuple(
    fc.constantFrom("replace", "delete", "insert before", "insert after"),
    fc.integer({ min: 1, max: 16 }),
  )
    .map(([verb, line]) => verb === "delete" ? `delete ${line}` : `${verb} ${line}:\n+x\n+${verb[0]}`);
  const rebased = { inMemory: 0, inState: 0 };
  await fc.assert(
    fc.asyncProperty(lines, fc.array(op, { minLength: 2, maxLength: 4 }), fc.boolean(), (rows, ops, inState) => {
      // Another process has only a diff to go by, which cannot tell a change that leaves lines as they were.
      const first = rows.map((row, at) => inState ? `${row}${at}\n` : `${row}\n`).join("");
      return withTree({ a: first, b: first }, async (root) => {
        const options = { root, write: true, stateDir: inState ? `${root}/../state` : null };
        const one = openWorkspace(options);
        const taken = [];
        for (const each of ops) {
          // Edits that cancel out bring the first tag back, and then it is no older one.
          if (taken.length > 0 && fs.readFileSync(`${root}/a`, "utf8") === first) break;
          const request = { targets: [target(each, "a", tagOf(first))], rebase: true };
          const { error } = await (inState ? openWorkspace(options) : one).call("edit", request);
          if (error) assert.equal(error.code, "ESTALE");
          else taken.push(each);
        }
        rebased[inState ? "inState" : "inMemory"] += taken.length - 1;
        await one.edit({ targets: [target(taken, "b", tagOf(first))] });
        assert.equal(fs.readFileSync(`${root}/a`, "utf8"), fs.readFileSync(`${root}/b`, "utf8"));
      });
    }),
    runs(120),
  );
  assert.ok(Math.min(rebased.inMemory, rebased.inState) > runs(30).numRuns, JSON.stringify(rebased));
});

test("among lines that repeat, a change by another program is not guessed at", () =>
  withTree({ a: "x\n".repeat(9) }, async (root) => {
    await using workspace = openWorkspace({ root, write: true });
    const { file_hash } = await workspace.read({ path: "a" });
    fs.writeFileSync(`${root}/a`, "x\n".repeat(8));
    await assert.rejects(workspace.edit({ targets: [target("replace 5:\n+y", "a", file_hash)], rebase: true }), {
      code: "ESTALE",
    });
  }));
