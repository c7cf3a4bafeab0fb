import assert from "node:assert/strict";
import { test } from "node:test";
import { codeSearch, memorySource, openWorkspace } from "../../../mod.ts";
import { testCases } from "../../support/cases.ts";
import { CLIENT } from "../../support/samples.ts";
import { numbered, withTree } from "../../support/trees.ts";

const code = (more = {}) => ({ tool: "code_search", pattern: "load", ...more });
const USES = Object.fromEntries(numbered(30).map((name) => [`${name}.ts`, "load();\nload();\n"]));
const DEFINED = { "y.ts": "function loadAll() {}\n", "z.ts": "load();\nfunction load() {}\n" };

const LARGE = `${"x".repeat(99)}\n`.repeat(11_000);

// deno-fmt-ignore
testCases([
  ["code_search groups hits by file and symbol, with the context that is asked for",
    CLIENT, code({ pattern: "hit", after: 1 }),
    { text: "a.ts\n  [Client/timeout] method, lines 2-4\n    3:    return hit;\n    4-  }" }],
  ["code_search gives a few hits context by default",
    CLIENT, code({ pattern: "hit" }), { has: ["1-class Client"] }],
  ["definitions come first, from past the limit too",
    { ...USES, ...DEFINED }, code({ limit: 3 }),
    {
      paths: ["z.ts", "y.ts"], has: ["2:function load() {}\n  [-]\n    1:load"], total_matches: 63, next: { offset: 3 },
    }],
  ["a definition comes first when the pattern spells its keyword",
    {
      ...Object.fromEntries(numbered(40).map((name) => [`${name}.c`, "struct w;\nstruct w *p;\n"])),
      "z.c": "struct w {\n};\n",
    },
    code({ pattern: "struct w", limit: 1 }),
    { paths: ["z.c"] }],
  ["a definition is found behind max_per_file",
    { ...USES, ...DEFINED }, code({ max_per_file: 1, limit: 1 }), { paths: ["z.ts"], has: ["2:function load() {}"] }],
  ["a definition is found behind the 20 matches of a page by file",
    { ...USES, "z.ts": `${"load();\n".repeat(30)}function load() {}` }, code({ skip: 0 }),
    { has: ["z.ts\n  [load] function"] }],
  ["a definition is found behind many matches on its own line",
    { "a.ts": "load();\n", "z.js": `${"load();".repeat(300)}function load() {}` }, code(), { paths: ["z.js", "a.ts"] }],
  ["code_search shows 50 matches by default",
    USES, code(), { has: ["showing first 50 matches"] }],
  ["code_search skips files over 1 MiB, and says so",
    { a: "load\n".repeat(300_000) }, code(), { status: "incomplete", kinds: ["skipped"] }],
  ["a file over 1 MiB that does not match is not left out",
    { a: LARGE }, code(), { status: "no_match", kinds: [], totals_exact: true }],
  ["only the files over 1 MiB that match are named, however late the match",
    { a: LARGE, b: `${LARGE}load`, c: "load" }, code({ mode: "count" }),
    { text: "c:1\n[skipped 1 path, matching but over max_file_bytes (1048576): b]", complete: false }],
  ["a file over 1 MiB does not match by a line out of range",
    { a: `${LARGE}load` }, code({ path: "a", line_range: "1-9" }), { status: "no_match" }],
  ["a file over 1 MiB does not match by hidden text",
    { a: `load\n${LARGE}` }, code(), { kinds: ["redacted"] }, { hide: [{ path: "a", lines: [{ start: 1, end: 1 }] }] }],
  ["a max_file_bytes that is given leaves a file out, match or not",
    { a: LARGE }, code({ max_file_bytes: 1 << 20 }), { status: "incomplete", kinds: ["skipped"] }],
  ["max_file_bytes: 0 lifts the bound",
    { a: `${LARGE}load` }, code({ max_file_bytes: 0 }), { paths: ["a"], complete: true }],
]);

test("the pages of code_search hold each match once", async () => {
  const workspace = openWorkspace({ source: memorySource({ ...USES, ...DEFINED }), maxBytes: 300 });
  for (const first of [{ limit: 7 }, { skip: 0 }]) {
    const seen = [];
    for (let next = {}; next;) {
      const answer = await workspace.codeSearch({ pattern: "load", ...first, ...next });
      seen.push(...answer.matches.map(({ path, line }) => `${path}:${line}`));
      next = answer.next;
    }
    assert.deepEqual([seen.length, new Set(seen).size], [63, 63]);
  }
});

test("code_search asks approve once, and names the symbols of all that it allowed", () =>
  withTree({ "../o/a.ts": CLIENT["a.ts"], "../o/b.ts": CLIENT["a.ts"] }, async (root) => {
    let asked = 0;
    const workspace = openWorkspace({ root, approve: () => asked++ === 0 });
    const { matches } = await workspace.codeSearch({ pattern: "hit", path: "../o" });
    assert.deepEqual([asked, matches.map(({ symbol }) => symbol?.name)], [1, ["Client/timeout", "Client/timeout"]]);
  }));

test("code_search pages a source by file, past the hits that it ranks", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`f${at}`, "hit\n".repeat(900)]));
  const answer = await codeSearch({ pattern: "hit", skip: 0 }, { source: memorySource(files) });
  assert.deepEqual([answer.matches.length, answer.next], [400, { skip: 20 }]);
});
