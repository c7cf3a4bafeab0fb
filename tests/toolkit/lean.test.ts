import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { allRuns, runs } from "../support/arbitraries.ts";
import { assertAnswer, glob, grep, testCases } from "../support/cases.ts";
import { hits, numbered, withTree } from "../support/trees.ts";

const LEAN = { lean: true };
const CLASS = "class A {\n  m() {\n    const a = hit;\n\n    return hit;\n  }\n  n() { hit; }\n}\nhit();\n";
const uses = (count) => `function user() {\n${`  hit("${"x".repeat(60)}");\n`.repeat(count)}}\n`;

// deno-fmt-ignore
testCases([
  ["a path and a symbol each stand once, and [-] only leaves a symbol",
    { "a.ts": CLASS, "b.ts": "hit();\n" }, grep(),
    { rows: ["a.ts", "[A/m 2-6]", "3:const a = hit;", "5:return hit;", "[A/n 7]", "7:n() { hit; }", "[-]", "9:hit();",
      "b.ts", "1:hit();"] },
    LEAN],
  ["context that reaches into the next match's symbol stands under that symbol",
    { "a.py": "def f():\n  hit()\ndef g():\n  hit()\ndef h():\n  pass\n" }, grep({ context: 1 }),
    { text: "a.py\n[f 1-2]\n1-def f():\n2:  hit()\n[g 3-4]\n3-def g():\n4:  hit()\n[-]\n5-def h():" }, LEAN],
  ["context above a symbol stands above its row",
    { "a.py": "x = f()\ndef f():\n  hit()\n" }, grep({ before: 2 }),
    { text: "a.py\n1-x = f()\n[f 2-3]\n2-def f():\n3:  hit()" }, LEAN],
  ["a script with no extension keeps its indentation",
    { run: "#!/usr/bin/python\ndef f():\n  if x:\n    hit()\n" }, grep(), { has: ["4:    hit()"] }, LEAN],
  ["a top-level definition of one line has no label, and ends the one before",
    { "a.go": "package a\nfunc f() {\n  g(hit)\n}\nconst hit = 1\n" }, grep(),
    { text: "a.go\n[f 2-4]\n3:g(hit)\n[-]\n5:const hit = 1" }, LEAN],
  ["blank context is left out of lean rows, but not out of matches",
    { "a.ts": CLASS }, grep({ pattern: "return", before: 1, symbols: false }),
    { text: "a.ts\n5:return hit;",
      matches: [{ path: "a.ts", line: 5, column: 5, text: "    return hit;", before: [{ line: 4, text: "" }] }] },
    LEAN],
  ["a file with an anchor keeps its indentation and its blank context",
    { a: "\n  hit\n" }, grep({ before: 1 }),
    { has: ["a#", "\n1-\n2:  hit"], lacks: ["\\n¶"] }, { ...LEAN, write: true }],
  ["where indentation is syntax, it is kept from that of the definition on",
    { "a.py": "class A:\n    def f():\n        try:\n            hit()\n",
    "b.yml": "a:\n  - hit\n" }, grep({ before: 2 }),
    { has: ["[A/f 2-4]\n2-def f():\n     try:\n4:        hit()", "2:  - hit"] }, LEAN],
  ["context that goes on from the row above has no number, and a gap shows by one",
    { a: "1\nhit\n3\n\n5\n6\n7\n[8]\nhit\n" }, grep({ before: 1, after: 3 }),
    { text: "a\n1-1\n2:hit\n 3\n 5\n8-[8]\n9:hit" }, LEAN],
  ["read numbers the lines at the margin and every tenth, and keeps every byte",
    { a: `f {\n${"\tx\n".repeat(7)}\n\ty \n}\n${"\tz\n".repeat(4)}` }, { tool: "read", path: "a:2-" },
    { text: `2:\tx\n${"\tx\n".repeat(6)}\n10:\ty \n11:}${"\n\tz".repeat(4)}` }, LEAN],
  ["and all lines, where it may write",
    { a: "f {\n\tx\n\n}\n" }, { tool: "read", path: "a" }, { has: ["\n1:f {\n2:\tx\n3:\n4:}"] },
    { ...LEAN, write: true }],
  ["bodies keep every byte where they may be edited",
    { "a.ts": CLASS }, grep({ pattern: "return", bodies: true }),
    { has: ["\n[A/m 2-6]\n2-  m() {\n3-    const a = hit;\n4-\n5:    return hit;\n6-  }"] }, { ...LEAN, write: true }],
  ["lean turns lenient on",
    hits("a"), { tool: "grep", query: "HIT", "-i": "true" }, { text: "a\n1:hit" }, LEAN],
  ["a lean search that fits stays in path order",
    { "a.test.ts": "hit();\n", "z.ts": "function hit() {}\n" }, grep(), { paths: ["a.test.ts", "z.ts"] }, LEAN],
  ["a lean search that does not fit shows definitions, and names the other files with tests last",
    { "a.test.ts": uses(5), "b.md": "hit\n", "c.ts": uses(200), "d.ts": uses(2), "z.ts": "function hit() {}\n" },
    grep(), { paths: ["z.ts", "c.ts"], kinds: ["bytes_reached", "next_page"], total_matches: 209,
      has: ["\nd.ts (2): user\nb.md (1)\na.test.ts (5): user\n["] }, LEAN],
  ["among files that are alike, a search that does not fit starts with what find would rank first",
    { a: "hit\n".repeat(100), b: "hit\n".repeat(101), "z/hit": "hit\n" }, grep(), { paths: ["z/hit", "b", "a"] }, LEAN],
  ["files for which there is no room are counted by folder",
    Object.fromEntries(numbered(60).map((name, at) => [`${at % 3 ? "x" : "y"}/${name}`, "hit\n"])), grep(),
    { has: ["[more matches, by file]\nx/f", "y/ (20)"], lacks: ["y/f"] }, { ...LEAN, maxBytes: 300 }],
  ["a limit that the request sets gets no list of further files",
    hits("a", "b", "c"), grep({ limit: 1 }),
    { text: "a\n1:hit\n[2 more matches: narrow the pattern]\n[for the next page: offset 1]" }, LEAN],
  ["a lean hint names no field that a lean list lacks",
    { a: "a[0]\n" }, grep({ pattern: "a[0]" }), { has: ["punctuation escaped"], lacks: ["fixed"] }, LEAN],
  ["a lean error names no field that a lean list lacks",
    hits("a"), grep({ pattern: "f(" }), { code: "EBADINPUT", has: ["put \\ before it"], lacks: ["fixed"] }, LEAN],
  ["a match that loses lines to the room says so",
    { "a.ts": uses(5) + "\n" }, grep({ pattern: "user", bodies: true }),
    { kinds: ["bytes_reached"], has: ["without all of its lines"] }, { ...LEAN, maxBytes: 200 }],
  ["many matches that only cannot judge are listed by file",
    { "a.rst": "hit\n".repeat(201), "b.ts": "hit();\n" }, grep({ only: "calls" }),
    { paths: ["b.ts"], next: { offset: 1 }, has: ["\na.rst (201)\n"] }, LEAN],
  ["a lean glob does not speak of limit",
    hits(...numbered(201)), glob("*"),
    { has: ["[1 more: narrow the pattern]\n[for the next page: offset 200]"] }, LEAN],
  ["a lean tree is drawn by indentation",
    hits("d/e/a", "b"), { tool: "tree" }, { text: "./\n d/\n  e/\n   a\n b" }, LEAN],
]);

test("a lean symbol shows its depth where there is a journal", () =>
  withTree({ "a.ts": CLASS }, async (root) => {
    await using workspace = openWorkspace({ root, ...LEAN, stateDir: `${root}/../state` });
    assertAnswer(await workspace.grep({ pattern: "return", bodies: true }), { has: ["[— A/m 2-6]"] });
    assertAnswer(await workspace.grep({ pattern: "return" }), { has: ["[full A/m 2-6]"] });
  }));

/** Cancels the request at the given read of a file. */
function cancelledAt(reads, files, request) {
  const controller = new AbortController();
  const whole = memorySource(files);
  const read = (path) => (--reads === 0 && controller.abort(), whole.read(path));
  return openWorkspace({ source: { ...whole, read }, ...LEAN, maxBytes: 300 }).grep(request, controller);
}

test("a ranking that was stopped gives no next page", async () => {
  const answer = await cancelledAt(3, { "a.ts": uses(20), "b.ts": "function hit() {}\n" }, { pattern: "hit" });
  assertAnswer(answer, { next: undefined, has: ["stopped before the files were ranked"] });
});

test("what only had no time to judge is not shown as kept", async () => {
  const files = Object.fromEntries(numbered(60).map((name) => [`${name}.ts`, `// hit ${name}\n`]));
  const answer = await cancelledAt(50, files, { pattern: "hit", only: "calls" });
  assertAnswer(answer, { status: "incomplete", total_matches: 0, lacks: ["cannot apply"] });
});

const LINES = [
  "hit();",
  "function hit() {",
  "function other() {",
  "}",
  "",
  "  // hit",
  "  miss;",
  `hit("${"é".repeat(90)}")`,
];
const projects = fc.dictionary(
  fc.constantFrom("a.test.ts", "b.ts", "c/d.ts", "c/e.md", "f.txt", "tests/g.ts", "z.ts"),
  fc.array(fc.constantFrom(...LINES), { maxLength: 25, size: "max" }).map((lines) => `${lines.join("\n")}\n`),
);
const requests = fc.record({
  context: fc.nat(2),
  bodies: fc.boolean(),
  tests: fc.boolean(),
  only: fc.constantFrom("definitions", "code"),
}, { requiredKeys: [] });

test("lean and plain answers hold the same matches", () =>
  fc.assert(
    fc.asyncProperty(projects, requests, async (files, more) => {
      const request = { pattern: "hit", symbols: true, ...more };
      const [lean, plain] = await Promise.all(
        [true, false].map((lean) => openWorkspace({ source: memorySource(files), lean, maxBytes: 0 }).grep(request)),
      );
      assert.deepEqual({ ...lean, text: "" }, { ...plain, text: "" });
      const numbers = lean.text.split("\n").flatMap((row) => /^(\d+):/.exec(row)?.[1] ?? []);
      assert.deepEqual(numbers.map(Number), plain.matches.map(({ line }) => line));
    }),
    runs(60),
  ));

async function everyMatch(workspace, tool, request, maxBytes) {
  const places = [];
  let zooms = 0;
  for (let next = {}; next;) {
    const answer = await workspace.call(tool, { ...request, ...next });
    const rows = answer.text.split("\n").slice(0, -answer.notices.length || undefined);
    assert.ok(Buffer.byteLength(rows.join("\n")) <= maxBytes);
    places.push(...answer.matches.map(({ path, line }) => `${path}:${line}`));
    if (answer.text.includes("by file]")) zooms++;
    next = answer.next;
  }
  return { places: places.sort(), zooms };
}

test("after zooming out, next reaches each match once", async () => {
  let zooms = 0;
  const bounds = fc.record({ maxBytes: fc.integer({ min: 300, max: 1500 }), maxResults: fc.constantFrom(0, 0, 7) });
  await fc.assert(
    fc.asyncProperty(
      projects,
      requests,
      bounds,
      fc.constantFrom("grep", "code_search"),
      async (files, more, bound, tool) => {
        const source = memorySource(files);
        const request = { pattern: "hit", ...more };
        const { matches } = await openWorkspace({ source, maxBytes: 0 }).grep(request);
        const paged = await everyMatch(openWorkspace({ source, ...LEAN, ...bound }), tool, request, bound.maxBytes);
        assert.deepEqual(paged.places, matches.map(({ path, line }) => `${path}:${line}`).sort());
        zooms += paged.zooms;
      },
    ),
    allRuns(30),
  );
  assert.ok(zooms > 20, `${zooms} pages zoomed out`);
});

test("next reaches each match once past the matches that are ranked", async () => {
  const files = { "a.test.txt": "hit\n".repeat(6000), "b.txt": "hit\n".repeat(6000), "c.txt": "hit\n".repeat(3000) };
  const workspace = openWorkspace({ source: memorySource({ ...files, "0.txt": "hit\n" }), ...LEAN, maxBytes: 20_000 });
  const { places } = await everyMatch(workspace, "grep", { pattern: "hit", limit: 0 }, 20_000);
  assert.deepEqual([places.length, new Set(places).size], [15_001, 15_001]);
});
