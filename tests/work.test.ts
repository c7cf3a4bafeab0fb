// Each fast path and each cap is really in force. These tests count work, and never time it.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { memorySource, openWorkspace } from "../mod.ts";
import { assertAnswer } from "./support/cases.ts";
import { DELEGATING, diskCallsOf, tunedWorkspace, WatchedPool } from "./support/internals.ts";
import { compilePattern, pausesOf } from "./support/matching.ts";
import { whenIndexed, whenSettled, withReplaced } from "./support/probes.ts";
import { numbered, withTree } from "./support/trees.ts";

const HAY = Object.fromEntries(numbered(40).map((name, at) => [`d${at % 4}/${name}`, `plain hay ${name}\n`]));
const TREE = { ...HAY, "d0/z": "a needle\n" };
const NEEDLE = { pattern: "needle" };

test("the index spares opening the files that cannot match, and listing the folders", () =>
  withTree(TREE, async (root) => {
    await whenSettled(root);
    await using plain = tunedWorkspace({ root, threads: 1 }, { directDisk: false });
    assert.deepEqual(await diskCallsOf(() => plain.grep(NEEDLE)), { open: 41, list: 5 });
    await using indexed = tunedWorkspace({ root, threads: 1, index: true }, { directDisk: false });
    await whenIndexed(indexed);
    assert.deepEqual(await diskCallsOf(() => indexed.grep(NEEDLE)), { open: 1, list: 0 });
  }));

test("the index trusts no file or folder that has only just changed", () =>
  withTree(TREE, async (root) => {
    const changedMs = Math.floor(fs.statSync(root).ctimeMs);
    // With the clock held there, a second write could leave each stamp as it is.
    await withReplaced(Date, "now", () => () => changedMs, async () => {
      await using indexed = tunedWorkspace({ root, threads: 1, index: true }, { directDisk: false });
      await whenIndexed(indexed);
      assert.deepEqual(await diskCallsOf(() => indexed.grep(NEEDLE)), { open: 41, list: 5 });
    });
  }));

const hasDirectDisk = (process.versions.deno || process.versions.bun) && process.platform === "linux" &&
  process.arch === "x64" && fs.existsSync("/lib64/ld-linux-x86-64.so.2");

test(
  "the system's own calls stand in for the plain disk",
  { skip: !hasDirectDisk },
  () =>
    withTree(TREE, async (root) => {
      await using workspace = openWorkspace({ root, threads: 1 });
      const calls = await diskCallsOf(async () => assertAnswer(await workspace.grep(NEEDLE), { files_searched: 41 }));
      assert.deepEqual(calls, { open: 0, list: 0 });
    }),
);

const LINES = "some words of hay, and more\n".repeat(20_000);

const SAVINGS = [
  ["a needle spares the engines the text that lacks it", "\\w+needle", LINES, { needles: false }],
  ["lanes spare a step for each line", "\\w{7}\\s\\w{7}", LINES, { lanes: false }],
  ["the DFA spares the reference engine", "\\w{7}\\s\\w{7}", LINES.slice(0, 99_999), { dfa: false }],
  ["a long line is searched only around its needles", "\\d+needle", `${LINES.replaceAll("\n", " ")} needle`, {
    longLineBytes: Infinity,
  }],
];

for (const [name, pattern, text, without] of SAVINGS) {
  test(name, () => assert.ok(4 * pausesOf(pattern, text) < pausesOf(pattern, text, without)));
}

test("workers stop running ahead of a reader that waits", () =>
  withTree(Object.fromEntries(numbered(150).map((name) => [name, "a\n".repeat(4000)])), async (root) => {
    const pool = new WatchedPool(1);
    const workspace = tunedWorkspace({ root }, { ...DELEGATING, taskWeight: 1, taskEntries: 1 }, pool);
    try {
      for await (const _ of workspace.grepStream({ pattern: "a" })) {
        await pool.whenIdle();
        break;
      }
      // Each file's rows take a quarter of a megabyte.
      assert.ok(pool.finished > 10 && pool.finished < 60, `${pool.finished} tasks were done`);
    } finally {
      await pool.dispose();
    }
  }));

/** As if the machine were suspended for ten seconds at each look at the clock. */
function whileSuspended(work) {
  let lostMs = 0;
  return withReplaced(performance, "now", (now) => () => now() + (lostMs += 10_000), work);
}

test("a parse that runs out of time is reported, leaves a read incomplete, and is tried again", async () => {
  const source = memorySource({ "slow.ts": "function f() {\n  hit;\n}\n" });
  await using workspace = openWorkspace({ source });
  // Unlike read, grep can do without a deadline of its own.
  const search = () => workspace.grep({ pattern: "hit", symbols: true, timeout_ms: 0 });
  assertAnswer(await whileSuspended(search), { rows: ["slow.ts:2:[-]   hit;"], kinds: ["unparsed"] });
  let looks = 0;
  const late = (now) => () => now() + Math.min(looks++ * 1000, 20_000);
  const read = () => workspace.read({ path: "slow.ts", symbol: "f" });
  assertAnswer(await withReplaced(performance, "now", late, read), { status: "incomplete", kinds: ["unparsed"] });
  assertAnswer(await read(), { status: "ok", has: ["2:  hit;"] });
  assertAnswer(await search(), { text: "slow.ts:2:[f]   hit;" });
});

test("large patterns push each other out of the cache long before there are 256", () => {
  const large = (at) => compilePattern({ patterns: [`${at}${"[a-f]x".repeat(10_000)}`] });
  const first = large(0);
  assert.equal(large(0), first);
  for (let at = 1; at < 12; at++) large(at);
  assert.notEqual(large(0), first);
});

test("a long journal is read in steps, so that a cancel gets through", () =>
  withTree({ "a.md": "# A\nhit\n" }, async (root) => {
    const record = JSON.stringify({ version: 1, conversation: "default", path: "/b", symbol: "B", depth: "full" });
    const stateDir = `${root}/../state`;
    fs.mkdirSync(stateDir);
    fs.writeFileSync(`${stateDir}/journal.ndjson`, `${record}\n`.repeat(100_000));
    const controller = new AbortController();
    let reads = 0;
    const cancelling = (read) => (descriptor, bytes, ...rest) => {
      const got = read(descriptor, bytes, ...rest);
      if (bytes[0] === "{".charCodeAt(0) || reads > 0) reads++;
      if (reads > 0) controller.abort();
      return got;
    };
    await using workspace = openWorkspace({ root, stateDir });
    const search = (options) => workspace.grep({ pattern: "hit", symbols: true }, options);
    const stopped = await withReplaced(fs, "readSync", cancelling, () => search(controller));
    assertAnswer(stopped, { rows: ["a.md:2:[-] hit"], kinds: ["cancelled"] });
    assert.equal(reads, 1);
    assertAnswer(await search(), { text: "a.md:2:[— A] hit" });
  }));

test("many requests at once put one listener on a signal, and leave none", async () => {
  const { signal } = new AbortController();
  let listeners = 0;
  const counting = (step) => (original) => (...args) => (listeners += step, original(...args));
  await withReplaced(
    signal,
    "addEventListener",
    counting(1),
    () =>
      withReplaced(signal, "removeEventListener", counting(-1), async () => {
        await using workspace = openWorkspace({ source: memorySource({ a: "hit\n" }), signal });
        const answers = numbered(30).map(() => workspace.grep({ pattern: "hit" }, { signal }));
        assert.equal(listeners, 1);
        await Promise.all(answers);
        assert.equal(listeners, 0);
      }),
  );
});

test(
  "closing a workspace leaves no file or folder open",
  { skip: process.platform !== "linux" },
  () =>
    withTree(TREE, async (root) => {
      const targetOf = (name) => fs.existsSync(`/proc/self/fd/${name}`) ? fs.readlinkSync(`/proc/self/fd/${name}`) : "";
      for (let round = 0; round < 8; round++) {
        const workspace = tunedWorkspace({ root, threads: 2 }, DELEGATING);
        for await (const _ of workspace.grepStream({ pattern: "hay" })) break;
        await workspace.close();
      }
      await sleep(10);
      assert.deepEqual(fs.readdirSync("/proc/self/fd").map(targetOf).filter((path) => path.startsWith(root)), []);
    }),
);
