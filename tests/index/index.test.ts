import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { allRuns, joined, runs } from "../support/arbitraries.ts";
import { PATTERNS, WORDS } from "../support/changes.ts";
import { diskCallsOf, filterOf, passes, queryOf, Slabs, tunedWorkspace } from "../support/internals.ts";
import { Arena, compilePattern, spansOf, TEXT_START } from "../support/matching.ts";
import { whenIndexed, whenSettled, withReplaced } from "../support/probes.ts";
import { HAYSTACK } from "../support/samples.ts";
import { withTree } from "../support/trees.ts";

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
    allRuns(3000),
  );
  assert.ok(ruledOut > 1000, `only ${ruledOut} were ruled out`);
});

test("slabs let through the same filters as a look at each, also once some are dropped", () => {
  const arena = Arena.take();
  const filters = fc.sample(joined([...WORDS, "x".repeat(900)], 8), runs(600)).map((text) => {
    const { written } = new TextEncoder().encodeInto(text, arena.bytes.subarray(TEXT_START));
    return filterOf(arena, TEXT_START, TEXT_START + written).slice();
  });
  const slabs = new Slabs();
  for (const [at, filter] of filters.entries()) slabs.add(at + 1, at % 7, filter);
  const bytes = slabs.bytes;
  for (const isGone of [() => false, (owner) => owner % 3 !== 0]) {
    slabs.dropWhere(isGone);
    for (const source of PATTERNS) {
      const query = queryOf(compilePattern({ patterns: [source] }).literalSets);
      const passing = [];
      slabs.forEachPassing(query, (owner, block) => owner > 0 && passing.push([owner, block]));
      const wanted = filters.flatMap((filter, at) =>
        !isGone(at + 1) && passes(query, filter, 0, filter.length) ? [[at + 1, at % 7]] : []
      );
      assert.deepEqual(passing.sort(([a], [b]) => a - b), wanted);
    }
  }
  assert.ok(slabs.bytes < bytes);
});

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
