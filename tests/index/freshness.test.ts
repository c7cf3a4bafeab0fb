// Every change that has finished is in the next answer.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { runs } from "../support/arbitraries.ts";
import { assertFreshAmidChanges, withBranches } from "../support/changes.ts";
import { withDaemon } from "../support/daemon.ts";
import { DELEGATING, disk, tunedWorkspace } from "../support/internals.ts";
import { has, needs } from "../support/needs.ts";
import { whenIndexed, whenSettled, withReplaced, withSpy } from "../support/probes.ts";
import { HAYSTACK } from "../support/samples.ts";
import { withTree } from "../support/trees.ts";

const HAS_EVENTS = process.platform === "linux" && Boolean(process.versions.bun ?? process.versions.deno);
const WITH_EVENTS = { skip: !HAS_EVENTS && "needs inotify, which only Bun and Deno on Linux can read" };

/** Without events all three go by stat, which the last covers at length. */
const ifEvents = (count: number) => HAS_EVENTS ? count : count / 5;

for (
  const [name, count, options, tuning] of [
    ["by events, on threads", ifEvents(1500), {}, DELEGATING],
    ["with no watches left, in small blocks", ifEvents(700), {}, { maxWatches: 3, directDisk: false, chunkBytes: 16 }],
    ["by stat", 500, { freshness: "stat" }, DELEGATING],
  ]
) {
  test(`amid random changes by another process, the index changes no answer: ${name}`, () =>
    withBranches(async (root) => {
      // Deno's own stat gives whole seconds, by which new files would be too new to index.
      await whenSettled(root);
      await using indexed = tunedWorkspace({ root, index: true, threads: 2, ...options }, {
        ...tuning,
        indexMisses: 1,
      });
      let [asked, mostFiles] = [0, 0];
      const ask = async (tool, args) => {
        // The first changes meet the build, and the rest a full index.
        if (++asked === 5) await whenIndexed(indexed);
        const answer = await indexed.call(tool, args);
        mostFiles = Math.max(mostFiles, (await indexed.status()).index.files);
        return answer;
      };
      const made = await assertFreshAmidChanges(root, ask, count);
      // Windows refuses some of the changes, such as renaming a folder that is in use.
      if (runs(count).numRuns > 1000 && !has("windows")) {
        assert.deepEqual(Object.keys(made).filter((kind) => made[kind] === 0), []);
      }
      const { freshness } = await whenIndexed(indexed);
      assert.ok(mostFiles > 10);
      assert.equal(freshness, HAS_EVENTS && !options.freshness ? "events" : "stat");
    }));
}

test(
  "amid random changes by another process, a daemon changes no answer",
  needs("sockets", "git"),
  () =>
    withBranches((root) =>
      withDaemon(root, async ({ ask, answered }) => {
        // A daemon ends with its root.
        await assertFreshAmidChanges(root, (tool, args) => ask({ tool, ...args }), 1000, { without: ["replaceRoot"] });
        assert.ok(await answered() > runs(500).numRuns);
      })
    ),
);

/** An index of a tree that has settled, on the plain disk, where calls can be counted. */
function withIndex(files, tuning, use) {
  return withTree(files, async (root) => {
    await whenSettled(root);
    await using indexed = tunedWorkspace({ root, threads: 1, index: true }, { directDisk: false, ...tuning });
    await whenIndexed(indexed);
    const needles = async () => (await indexed.grep({ pattern: "needle" })).total_matches;
    await use({ root, indexed, needles });
  });
}

async function stampedNames(work) {
  const names = [];
  await withSpy(disk, "stamp", (_, name) => names.push(name), work);
  return names.filter((name) => name !== ".");
}

test(
  "with events, a request asks the disk only about the files that have changed",
  WITH_EVENTS,
  () =>
    withIndex({ ...HAYSTACK, changing: "hay\n" }, {}, async ({ root, needles }) => {
      assert.deepEqual(await stampedNames(needles), []);
      fs.writeFileSync(`${root}/changing`, "needle\n");
      assert.deepEqual(
        new Set(await stampedNames(async () => assert.equal(await needles(), 2))),
        new Set(["changing"]),
      );
    }),
);

test(
  "a sweep catches a write through a link that was made elsewhere",
  WITH_EVENTS,
  () =>
    withIndex({ a: "hay hay\n" }, { minSweepMs: 50, maxSweepMs: 60_000 }, async ({ root, needles }) => {
      fs.linkSync(`${root}/a`, `${root}/../other`);
      fs.writeFileSync(`${root}/../other`, "needle\n");
      while (await needles() === 0) await sleep(20);
      // From then on it is known to have another name.
      await sleep(200);
      fs.appendFileSync(`${root}/../other`, "needle\n");
      assert.equal(await needles(), 2);
    }),
);

test(
  "events are not trusted for longer than two sweeps, even if none could run",
  WITH_EVENTS,
  () =>
    withIndex({ a: "hay hay\n" }, { minSweepMs: 20, maxSweepMs: 20 }, async ({ root, needles }) => {
      fs.linkSync(`${root}/a`, `${root}/../other`);
      fs.writeFileSync(`${root}/../other`, "needle\n");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      assert.equal(await needles(), 1);
    }),
);

test("the blocks of a large file that cannot match are not read, and its lines keep their numbers", WITH_EVENTS, () => {
  const hay = "some hay here\n".repeat(3000);
  return withIndex({ a: `${hay}a needle\n${hay}needle` }, { chunkBytes: 256 }, async ({ indexed }) => {
    let bytes = 0;
    const counting = (open) => (...path) => {
      const file = open(...path);
      const read = file.read.bind(file);
      return Object.assign(file, { read: (...args) => ((got) => (bytes += got, got))(read(...args)) });
    };
    const { text } = await withReplaced(disk, "open", counting, () => indexed.grep({ pattern: "needle" }));
    assert.equal(text, "a:3001:a needle\na:6002:needle");
    assert.ok(bytes > 0 && bytes < hay.length / 2, `${bytes} bytes were read`);
  });
});

test("a large file that is saved while a stream waits for its reader is read whole", WITH_EVENTS, () => {
  const hay = "some hay here\n".repeat(3000);
  const files = { a: "needle\n".repeat(20_000), z: `${hay}needle\n${hay}` };
  return withIndex(files, { chunkBytes: 256 }, async ({ root, indexed }) => {
    const lines = [];
    for await (const { path, line } of indexed.grepStream({ pattern: "needle" })) {
      if (path === "a" && line === 1) fs.writeFileSync(`${root}/z`, `${"more hay\n".repeat(1000)}${files.z}`);
      if (path === "z") lines.push(line);
    }
    assert.deepEqual(lines, [4001]);
  });
});

test("the records of files that are gone are given up", () =>
  withIndex(HAYSTACK, { indexMisses: 1 }, async ({ root, indexed, needles }) => {
    for (const name of fs.readdirSync(root)) fs.rmSync(`${root}/${name}`, { recursive: true });
    fs.writeFileSync(`${root}/new`, "needle\n");
    while ((await indexed.status()).index.files !== 1) {
      assert.equal(await needles(), 1);
      await sleep(20);
    }
    assert.equal(await needles(), 1);
  }));
