import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { runs, texts, trees } from "../support/arbitraries.ts";
import { grep, testCases } from "../support/cases.ts";
import { NINE } from "../support/samples.ts";
import { hits, numbered } from "../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["offset passes over results",
    NINE, grep({ offset: 7 }), { rows: ["a:8:hit", "a:9:hit"], total_matches: 9, complete: true }],
  ["next gives the offset to send",
    NINE, grep({ offset: 2, limit: 3 }),
    { next: { offset: 5 }, kinds: ["limit_reached", "next_page"], has: ["offset 5"] }],
  ["an offset past the end is not reported as nothing matched",
    NINE, grep({ offset: 9 }),
    { status: "no_match", kinds: ["past_end"], has: ["9 matches in all"], lacks: ["nothing matched"] }],
  ["a search with no match is not reported as past the end",
    NINE, grep({ pattern: "zzz", offset: 9 }), { status: "no_match", text: "nothing matched zzz" }],
  ["a page by skip shows 20 files",
    hits(...numbered(45)), grep({ skip: 20 }),
    { paths: numbered(40).slice(20), next: { skip: 40 }, has: ["21-40 of 45"] }],
  ["a page by skip shows 20 matches of each file",
    { a: "hit\n".repeat(21), b: "hit\n" }, grep({ skip: 0 }),
    { kinds: ["per_file_limit_reached"], total_matches: 22, has: ["a (21)"], lacks: ["a:21:"] }],
  ["a page by skip shows 200 matches of a single named file",
    { a: "hit\n".repeat(201) }, grep({ skip: 0, path: "a" }), { has: ["a:200:hit", "a (201)"], lacks: ["a:201:"] }],
  ["a full page by skip ends at a whole file",
    { ...NINE, b: NINE.a }, grep({ skip: 0 }), { paths: ["a"], next: { skip: 1 } }, { maxBytes: 100 }],
  ["a page that ends inside a file goes on by offset",
    { ...NINE, b: "hit\n" }, grep({ skip: 0 }),
    { next: { offset: 5, skip: 0 }, has: ["offset 5 and skip 0"] }, { maxResults: 5 }],
  ["limit turns skip off",
    hits("a", "b"), grep({ skip: 1, limit: 5 }), { paths: ["a", "b"] }],
]);

async function everyPage(workspace, tool, first, keepsFields = false) {
  const pages = [await workspace.call(tool, first)];
  for (let request = first; pages.at(-1).next;) {
    request = { ...keepsFields ? request : first, ...pages.at(-1).next };
    pages.push(await workspace.call(tool, request));
  }
  return pages;
}

test("following next gives each result exactly once", () => {
  const bounds = fc.oneof(
    fc.record({ limit: fc.integer({ min: 1, max: 7 }), maxBytes: fc.constantFrom(0, 330, 600) }),
    fc.record({ skip: fc.constant(0), maxBytes: fc.constantFrom(0, 330, 2500), maxResults: fc.constantFrom(0, 1, 5) }),
  );
  const searches = fc.record({
    pattern: fc.constantFrom("a", "b|c", "a\\n", "^"),
    mode: fc.constantFrom("content", "content", "files", "count"),
    context: fc.nat(2),
    max_per_file: fc.constantFrom(0, 0, 2),
  });
  const resultsOf = ({ matches, files }) =>
    matches.length > 0 ? matches.map(({ path, line }) => `${path}:${line}`) : files.map((file) => JSON.stringify(file));
  return fc.assert(
    fc.asyncProperty(
      trees(texts([], 30)),
      searches,
      bounds,
      async (files, search, { maxBytes, maxResults, ...bound }) => {
        const source = memorySource(files);
        const whole = await openWorkspace({ source, maxBytes: 0 }).grep({ ...search, limit: 0 });
        const workspace = openWorkspace({ source, maxBytes, maxResults });
        // A caller may add `next` to its first request, or to its last.
        for (const keepsFields of [false, true]) {
          const pages = await everyPage(workspace, "grep", { ...search, ...bound }, keepsFields);
          assert.deepEqual(pages.flatMap(resultsOf), resultsOf(whole));
        }
      },
    ),
    runs(300),
  );
});

test("following next gives each path of a glob exactly once", () =>
  fc.assert(
    fc.asyncProperty(trees(fc.constant("")), fc.nat(5), fc.constantFrom(0, 40), async (files, limit, maxBytes) => {
      const source = memorySource(files);
      const pages = await everyPage(openWorkspace({ source, maxBytes }), "glob", { pattern: "*", limit });
      assert.deepEqual(
        pages.flatMap(({ files }) => files),
        (await openWorkspace({ source }).glob({ pattern: "*" })).files,
      );
    }),
    runs(100),
  ));
