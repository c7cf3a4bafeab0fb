// The released exports, types and tool schemas. See recorded.ts for where the fixtures come from.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import * as dowse from "../../mod.ts";
import { commitAll, withGithub } from "../support/github.ts";
import { needs } from "../support/needs.ts";
import { collect } from "../support/streams.ts";
import { withTree } from "../support/trees.ts";
import { assertKeeps, assertSameAnswer, FIXTURES, recorded, rowsOf } from "./recorded.ts";

const FILES = { "a.py": "load()\n", "b/c.py": "def load():\n  pass\n" };
const DONE = { event: "done", status: "ok", complete: true };

/** `call` runs one of the functions that a workspace also has as a method. */
async function assertReads(call): Promise<void> {
  const [use, definition] = [{ path: "a.py", line: 1, column: 1 }, { path: "b/c.py", line: 1, column: 5 }];
  const files = [{ path: "a.py" }, { path: "b/c.py" }];
  assertKeeps(await call("grep", { pattern: "load" }), { matches: [use, definition] });
  assertKeeps(await call("codeSearch", { pattern: "load" }), { matches: [definition, use] });
  assertKeeps(await call("glob", { pattern: "*.py" }), { files, total_files: 2 });
  assert.equal(rowsOf(await call("tree")), "./\n├── b/\n│   └── c.py\n└── a.py\n\n1 directory, 2 files");
  assert.match(rowsOf(await call("read", { path: "b/c.py", line_range: "2-2" })), /(^|\n)2: {2}pass$/);
  assertKeeps(await collect(call("grepStream", { pattern: "load" })), [
    { event: "match", ...use, text: "load()" },
    { event: "match", ...definition, text: "def load():" },
    DONE,
  ]);
  assertKeeps(await collect(call("walk")), [...files.map((file) => ({ event: "file", ...file })), DONE]);
}

test("a program written against the released types still type-checks", needs("deno"), () => {
  const { status, stderr } = spawnSync(process.execPath, ["check", "--quiet", "program.ts"], {
    cwd: FIXTURES,
    encoding: "utf8",
  });
  assert.equal(status, 0, stderr);
});

test("each released function answers over a memory source", () =>
  assertReads((name, request) => dowse[name](request, { source: dowse.memorySource(FILES) })));

test("each released method of a workspace works", () =>
  withTree(FILES, async (root) => {
    const workspace = dowse.openWorkspace({ root, write: true, index: true });
    try {
      // Where writing is on, anchors are too, and a stream would also give each file.
      await assertReads((name, request) =>
        workspace[name](name === "grepStream" ? { ...request, anchors: false } : request)
      );
      const { file_hash } = await workspace.read({ path: "a.py" });
      await workspace.edit({ targets: [{ path: "a.py", file_hash, ops: "replace 1:\n+save()" }] });
      assert.equal(fs.readFileSync(`${root}/a.py`, "utf8"), "save()\n");
      assertKeeps(await workspace.rollback({ path: "a.py" }), { files: [{ path: "a.py", file_hash }] });
      assert.equal(fs.readFileSync(`${root}/a.py`, "utf8"), FILES["a.py"]);
      const status = await workspace.status();
      assert.equal(status.root, root);
      assert.match(status.index.state, /^(building|ready)$/);
    } finally {
      await workspace.close();
    }
  }));

test("a user's own source is listed, read, asked for times, and closed with its workspace", async () => {
  let closed = 0;
  const source = {
    list: () => Promise.resolve(new Set(["old", "recent"].map((name) => ({ name, type: "file" })))),
    read: (path) => new TextEncoder().encode(`in ${path}\n`),
    modified: (path) => path === "recent" ? 2000 : 1000,
    close: () => void closed++,
  };
  const workspace = dowse.openWorkspace({ source });
  assert.equal(rowsOf(await workspace.grep({ pattern: "in o" })), "old:1:in old");
  assert.equal(rowsOf(await workspace.glob({ pattern: "*", sort: "modified" })), "recent\nold");
  await workspace[Symbol.asyncDispose]();
  assert.equal(closed, 1);
});

test("gitSource and githubSource read a revision", needs("git"), () =>
  withTree({ a: "committed\n" }, (folder) => {
    commitAll(folder);
    fs.writeFileSync(`${folder}/a`, "changed\n");
    return withGithub(folder, {}, async (options) => {
      const rev = "HEAD";
      for (const source of [dowse.gitSource({ rev, folder }), dowse.githubSource({ ...options, rev })]) {
        assert.equal(rowsOf(await dowse.grep({ pattern: "." }, { source })), "a:1:committed");
      }
    });
  }));

test("the options that have no flag act as released", () =>
  withTree({ a: "open\nsecret\n", "../other/b": "open\n" }, async (root) => {
    const hide = [{ path: "a", lines: [{ start: 2, end: 2 }] }];
    assert.equal(rowsOf(await dowse.read({ path: "a" }, { root, hide })), "1:open\n2:[hidden]");

    const outside = { pattern: "open", path: "../other" };
    assert.equal((await dowse.grep(outside, { root, approve: () => Promise.resolve(true) })).total_matches, 1);
    await assert.rejects(dowse.grep(outside, { root, approve: () => false }), { code: "EOUTSIDE" });

    const signal = AbortSignal.abort();
    const message = "[stopped before the walk finished: a match in a file it did not reach is not here]";
    const stopped = { status: "incomplete", complete: false, notices: [{ kind: "cancelled", message }] };
    assertSameAnswer(await dowse.grep({ pattern: "open" }, { root, signal }), stopped);
    const workspace = dowse.openWorkspace({ root });
    assertSameAnswer(await workspace.grep({ pattern: "open" }, { signal }).finally(() => workspace.close()), stopped);
  }));

test("a bad request throws a DowseError, which a program can also make", async () => {
  const thrown = await dowse.grep({ pattern: "(" }, { source: dowse.memorySource({}) }).catch((error) => error);
  const made = new dowse.DowseError("EBADINPUT", "words", "pattern");
  for (const error of [thrown, made]) {
    assert.ok(error instanceof dowse.DowseError && error instanceof Error);
    assert.deepEqual([error.name, error.code, error.field], ["DowseError", "EBADINPUT", "pattern"]);
  }
  assert.equal(made.message, "words");
});

/** For each keyword that can refuse a value, whether it still takes all that the released schema took. */
const KEEPS = {
  type: (now, then) => [now].flat().some((type) => type === then.type || type === "number" && then.type === "integer"),
  enum: (now, then) => then.enum?.every((value) => now.includes(value)),
  minimum: (now, then) => now <= then.minimum,
  maximum: (now, then) => now >= then.maximum,
  minItems: (now, then) => now <= (then.minItems ?? 0),
  // Only tags had a pattern.
  pattern: (now, then) => then.pattern && ["AE23", "#ae23", "0919"].every((tag) => new RegExp(now).test(tag)),
  required: (now, then) => now.every((field) => then.required?.includes(field)),
};
const REFUSES_NOTHING = ["description", "title", "default", "examples", "deprecated", "additionalProperties"];

/** The places where `now` refuses what `then` took. */
function narrowings(now, then, at: string): string[] {
  if (!now) return [`${at} is gone`];
  if (then.anyOf) return then.anyOf.flatMap((choice) => narrowings(now, choice, at));
  const { anyOf, items, properties, ...keywords } = now;
  const choices = anyOf?.map((choice) => narrowings(choice, then, at)) ?? [];
  const fields = Object.entries(anyOf && !properties ? {} : then.properties ?? {});
  return [
    ...choices.some((faults) => faults.length === 0) ? [] : choices.flat(),
    ...Object.entries(keywords)
      .filter(([keyword, value]) => !REFUSES_NOTHING.includes(keyword) && !KEEPS[keyword]?.(value, then))
      .map(([keyword]) => `${at}: ${keyword}`),
    ...items && then.items ? narrowings(items, then.items, `${at}[]`) : [],
    ...fields.flatMap(([field, schema]) => narrowings(properties?.[field], schema, `${at}.${field}`)),
  ];
}

test("each released tool's schema still takes all that it took, and requires nothing new", () => {
  const faults = recorded("tools.ndjson").flatMap(({ name, input_schema }) =>
    narrowings(dowse.tools.find((tool) => tool.name === name)?.input_schema, input_schema, name)
  );
  assert.deepEqual(faults, []);
});
