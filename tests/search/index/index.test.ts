import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace } from "../../../mod.ts";
import { joined, runs } from "../../support/arbitraries.ts";
import { DELEGATING, diskCallsOf, filterOf, passes, queryOf, tunedWorkspace } from "../../support/internals.ts";
import { Arena, compilePattern, spansOf, TEXT_START } from "../../support/matching.ts";
import { whenIndexed, whenSettled, withReplaced } from "../../support/probes.ts";
import { HAYSTACK } from "../../support/samples.ts";
import { numbered, withTree } from "../../support/trees.ts";

const WORDS = ["alpha", "ALPHA", "bravo", "kilos", "\u212ailoſ", "ÉTÉS", "étés", " ", "\n", "\r\n"];
const PATTERNS = [
  "alpha",
  "bravo|kilos",
  "(?i)kilos",
  "(?i)étés",
  "\\w+bravo",
  "alpha\\nbravo",
  "alpha.*bravo",
  "^br[a-c]vo$",
  "(alpha)?kilos",
];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test("a file's filter lets through every text that matches, and few others", async () => {
  const arena = Arena.take();
  let ruledOut = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...PATTERNS), joined(WORDS, 5), (source, text) => {
      const pattern = compilePattern({ patterns: [source] });
      const { written } = new TextEncoder().encodeInto(text, arena.bytes.subarray(TEXT_START));
      const filter = filterOf(arena, TEXT_START, TEXT_START + written);
      if (passes(queryOf(pattern.literalSets), filter, 0, filter.length)) return;
      ruledOut++;
      assert.deepEqual(spansOf(pattern, text), []);
    }),
    runs(3000),
  );
  assert.ok(ruledOut > 1000, `only ${ruledOut} were ruled out`);
});

const FOLDERS = ["", "d/", "d/e/", "g/"];
const places = fc.tuple(fc.constantFrom(...FOLDERS), fc.constantFrom(...numbered(12), "x.log")).map((parts) =>
  parts.join("")
);
const CHANGES = {
  write: (path, text) => fs.writeFileSync(path, text),
  append: (path, text) => fs.appendFileSync(path, text),
  disguise(path) {
    const { atime, mtime } = fs.statSync(path);
    fs.writeFileSync(path, "bravo".repeat(99).slice(0, fs.statSync(path).size), { flag: "r+" });
    fs.utimesSync(path, atime, mtime);
  },
  remove: (path) => fs.rmSync(path),
  rename: (path, _, other) => fs.renameSync(path, other),
  folder: (path) => fs.mkdirSync(path.replace(/[^/]*$/, ""), { recursive: true }),
  move: (path, _, other) => fs.renameSync(path.replace(/(\/w\/.*)\/[^/]*$/, "$1"), other),
  ignore: (path, text) =>
    fs.writeFileSync(path.replace(/[^/]*$/, ".gitignore"), ["*.log", "f00?", "!f001", "e/", ""][text.length % 5]),
};

const DISKS = [
  ["the system's calls", DELEGATING],
  ["the plain disk, in small blocks", { directDisk: false, chunkBytes: 16 }],
];

for (const [name, tuning] of DISKS) {
  test(`amid random changes, the index changes no answer, using ${name}`, async () => {
    const requests = fc.oneof(
      {
        weight: 4,
        arbitrary: fc.record({
          tool: fc.constant("grep"),
          pattern: fc.constantFrom(...PATTERNS),
          max_file_bytes: fc.constantFrom(0, 0, 20),
        }),
      },
      { weight: 1, arbitrary: fc.constantFrom({ tool: "glob", pattern: "*" }, { tool: "tree" }) },
    );
    const steps = fc.tuple(
      fc.constantFrom("write", ...Object.keys(CHANGES)),
      places,
      joined(WORDS, 8),
      places,
      requests,
    );
    const planted = fc.sample(fc.tuple(places, joined(WORDS, 8)), runs(60));
    await withTree(Object.fromEntries(planted), async (root) => {
      await using indexed = tunedWorkspace({ root, index: true, threads: 2 }, { ...tuning, indexMisses: 1 });
      await using plain = openWorkspace({ root, threads: 1 });
      const sampled = fc.sample(steps, runs(1500));
      for (const [at, [change, path, text, other, { tool, ...args }]] of sampled.entries()) {
        // The first changes come during the build. Later the index gets time to take in files that it can then lose.
        if (at % 150 === 20) await pause(120);
        try {
          CHANGES[change](`${root}/${path}`, text, `${root}/${other}`);
        } catch (error) {
          assert.ok(error.code, error);
        }
        assert.deepEqual(await indexed.call(tool, args), await plain.call(tool, args));
      }
      assert.ok((await whenIndexed(indexed)).files > 20);
    });
  });
}

const NEEDLE = { pattern: "needle" };

test("the index spares opening the files that cannot match, and listing the folders", () =>
  withTree(HAYSTACK, async (root) => {
    await whenSettled(root);
    await using plain = tunedWorkspace({ root, threads: 1 }, { directDisk: false });
    assert.deepEqual(await diskCallsOf(() => plain.grep(NEEDLE)), { open: 41, list: 5 });
    await using indexed = tunedWorkspace({ root, threads: 1, index: true }, { directDisk: false });
    await whenIndexed(indexed);
    assert.deepEqual(await diskCallsOf(() => indexed.grep(NEEDLE)), { open: 1, list: 0 });
  }));

test("the index trusts no file or folder that has only just changed", () =>
  withTree(HAYSTACK, async (root) => {
    const changedMs = Math.floor(fs.statSync(root).ctimeMs);
    // With the clock held there, a second write could leave each stamp as it is.
    await withReplaced(Date, "now", () => () => changedMs, async () => {
      await using indexed = tunedWorkspace({ root, threads: 1, index: true, freshness: "stat" }, { directDisk: false });
      await whenIndexed(indexed);
      assert.deepEqual(await diskCallsOf(() => indexed.grep(NEEDLE)), { open: 41, list: 5 });
    });
  }));
