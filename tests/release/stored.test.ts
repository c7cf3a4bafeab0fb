// fixtures/release/stored is what the executable of dowse 0.1.0 left in TOP, byte for byte. NEVER write it again with
// a later build. With `--write --state ../state`, one process a request, it was asked to:
// - in shapes.ts, read `whole`, read the first line of `head` and grep a line of `glimpsed`; and in the conversation
//   `other`, read `unseen`;
// - edit story.txt from "one" to "two", "three" and "four";
// - edit undone.txt from "one" to "two" and "three", and roll it back once;
// - grep anchored.txt.
// fixtures/release/stored_edits is what the executable of commit a48152c left there, which also recorded whole edits:
// - a replace of "one" by "two" in a.txt, b.txt and back.txt, and a rollback of back.txt;
// - one edit of a.txt to "three" that also created new/made.txt, deleted gone.sh and moved from.txt to to.txt;
// - in the conversation `other`, an edit of other.txt from "one" to "two".
// The records hold absolute paths and are named by digests of them, so they are tested in the same place, untouched.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { contentsOf } from "../support/edits.ts";
import { ask } from "../support/executable.ts";
import { withTree } from "../support/trees.ts";
import { FIXTURES, rowsOf } from "./recorded.ts";

const TOP = "/tmp/dowse-release-0.1.0";
const ROOT = `${TOP}/w`;
const STATE = ["--write", "--state", `${TOP}/state`];
const ABANDONED_AFTER_MS = 60_000;

const skip = (!fs.existsSync("/tmp") || fs.realpathSync("/tmp") !== "/tmp") &&
  "needs /tmp, where the records were made";

/** The folder is its own lock, against another run of this suite. */
async function takeTop(): Promise<void> {
  for (;;) {
    try {
      return fs.mkdirSync(TOP);
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    const age = Date.now() - (fs.lstatSync(TOP, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (age > ABANDONED_AFTER_MS) fs.rmSync(TOP, { recursive: true, force: true });
    else await sleep(50);
  }
}

function testStored(name: string, check: () => void, fixture = "stored"): void {
  test(name, { skip }, async () => {
    await takeTop();
    try {
      for (const part of ["w", "state"]) {
        fs.cpSync(`${FIXTURES}${fixture}/${part}`, `${TOP}/${part}`, { recursive: true });
      }
      check();
    } finally {
      fs.rmSync(TOP, { recursive: true, force: true });
    }
  });
}

const contentOf = (name: string): string => fs.readFileSync(`${ROOT}/${name}`, "utf8");

testStored("a released journal tells each conversation how deeply it has seen each symbol", () => {
  const depthsOf = (...flags: string[]) => {
    const { answers } = ask(ROOT, [{ tool: "grep", pattern: "const size", symbols: true }], [...STATE, ...flags]);
    return Object.fromEntries(answers[0].matches.map(({ symbol }) => [symbol.name, symbol.depth]));
  };
  assert.deepEqual(depthsOf(), { whole: "full", head: "signature", glimpsed: "overview", unseen: null });
  assert.deepEqual(depthsOf("--conversation", "other"), { whole: null, head: null, glimpsed: null, unseen: "full" });
});

testStored("rollback goes back through every version that the release kept, byte for byte", () => {
  const back = { tool: "rollback", path: "story.txt" };
  const { answers } = ask(ROOT, [back, back, back, back], STATE);
  const tags = answers.map(({ files, error }) => error?.code ?? files[0].file_hash);
  assert.deepEqual(tags, ["0307", "A521", "EB67", "EBADINPUT"]);
  assert.equal(contentOf("story.txt"), "\uFEFFone\r\nend");
});

testStored("rollback goes on from the release's own, and restores what that replaced by its tag", () => {
  const back = { tool: "rollback", path: "undone.txt" };
  // Another conversation has none of the anchors' snapshots, which hold these versions too.
  const { answers } = ask(ROOT, [back, { ...back, file_hash: "3E2C" }], [...STATE, "--conversation", "new"]);
  assert.deepEqual(answers.map(({ files }) => files?.[0].file_hash), ["B686", "3E2C"]);
  assert.equal(contentOf("undone.txt"), "three\n");
});

testStored("a released anchor's snapshot catches a change that keeps the tag", () => {
  fs.writeFileSync(`${ROOT}/anchored.txt`, "first  \nsecond\n");
  const edit = { tool: "edit", targets: [{ path: "anchored.txt", file_hash: "D607", ops: "delete 2" }] };
  assert.equal(ask(ROOT, [edit], STATE).answers[0].error?.code, "ESTALE");
  assert.equal(contentOf("anchored.txt"), "first  \nsecond\n");
  // With no snapshot the same edit passes, so it was not the tag that refused it.
  assert.equal(ask(ROOT, [edit], ["--write", "--no-state"]).answers[0].status, "ok");
});

const outcomesOf = (requests, ...flags) =>
  ask(ROOT, requests, [...STATE, ...flags]).answers.map(({ status, error }) => error?.code ?? status);
const UNDO = { tool: "rollback" };

testStored("released edits are undone whole and in order, after a new one, each in its own conversation", () => {
  const edit = { tool: "edit", targets: [{ path: "a.txt", old: "three", new: "four" }] };
  assert.deepEqual(outcomesOf([edit, UNDO, UNDO]), ["ok", "ok", "ok"]);
  assert.equal(fs.statSync(`${ROOT}/gone.sh`).mode & 0o777, 0o755);
  assert.deepEqual(outcomesOf([UNDO, UNDO, { ...UNDO, path: "a.txt" }]), ["ok", "EBADINPUT", "EBADINPUT"]);
  assert.equal(contentOf("other.txt"), "two\n");
  assert.deepEqual(outcomesOf([UNDO], "--conversation", "other"), ["ok"]);
  assert.deepEqual(Object.fromEntries(Object.entries(contentsOf(ROOT)).map(([name, [text]]) => [name, text])), {
    "a.txt": "one\n",
    "b.txt": "one\r\n",
    "back.txt": "one\n",
    "from.txt": "moved\n",
    "gone.sh": "gone\n",
    "other.txt": "one\n",
  });
}, "stored_edits");

testStored("released edits are undone by path, but not over another program's change", () => {
  fs.appendFileSync(`${ROOT}/b.txt`, "mine\n");
  const paths = ["a.txt", "a.txt", "a.txt", "gone.sh", "b.txt", "back.txt", "new/made.txt"];
  const outcomes = outcomesOf(paths.map((path) => ({ ...UNDO, path })));
  assert.deepEqual(outcomes, ["ok", "ok", "EBADINPUT", "ok", "ESTALE", "EBADINPUT", "EBADINPUT"]);
  assert.deepEqual([contentOf("a.txt"), fs.statSync(`${ROOT}/gone.sh`).mode & 0o777], ["one\n", 0o755]);
}, "stored_edits");

test("every rule of a released .dowse.json still hides its text", () =>
  withTree({}, (root) => {
    fs.cpSync(`${FIXTURES}stored/w`, root, { recursive: true });
    const { answers: [read, search] } = ask(root, [
      { tool: "read", path: "secrets.txt" },
      { tool: "grep", pattern: "public|hidden|s3cr3t|rule", mode: "count" },
    ]);
    assert.equal(rowsOf(read), "1:public\n2:[hidden]\n3:key=[hidden];\n4:[hidden]");
    assert.deepEqual(search.files.map(({ path, count }) => [path, count]), [["secrets.txt", 1]]);
  }));
