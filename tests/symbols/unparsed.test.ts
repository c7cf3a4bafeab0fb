import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../mod.ts";
import { grep, testCases } from "../support/cases.ts";
import { run } from "../support/executable.ts";
import { collect } from "../support/streams.ts";
import { withTree } from "../support/trees.ts";

const padded = (text, mebibytes = 1) => text + `//${" ".repeat(1021)}\n`.repeat(mebibytes * 1024);
const SOURCE = "class A {\n  hit() {}\n}\n";
const LARGE = { "a.ts": padded(SOURCE) };
const HUGE = { "a.ts": padded(SOURCE, 10) };
const NAMED = { kinds: ["unparsed"], has: ["too large to parse (over 1 MiB): a.ts;"] };
const UNSURE = { ...NAMED, status: "incomplete" };
const read = (more) => ({ tool: "read", symbol: "hit", ...more });
const code = (more) => ({ tool: "code_search", pattern: "hit", ...more });

// deno-fmt-ignore
testCases([
  ["a large script is told by its first line, however late its match",
    { a: `${padded("#!/usr/bin/env node\n")}hit\n` }, grep({ symbols: true }), { kinds: ["unparsed"], lacks: ["env"] }],
]);

// deno-fmt-ignore
testCases([
  ["grep with symbols names a file that is too large to parse",
    LARGE, grep({ symbols: true }), { ...NAMED, rows: ["a.ts:2:[-]   hit() {}"], complete: true }],
  ["lean grep names a file that is too large to parse",
    LARGE, grep(), NAMED, { lean: true }],
  ["bodies names a file that is too large to parse",
    LARGE, grep({ bodies: true }), NAMED],
  ["code_search names a file that is too large to parse",
    LARGE, code({ max_file_bytes: 0 }), NAMED],
  ["a name path that is not found names a file that is too large to parse",
    { ...LARGE, "b.txt": padded("hit\n") }, code({ pattern: "A/hit" }), UNSURE],
  ["a name path that is found still names a file that is too large to parse",
    { ...LARGE, "b.ts": SOURCE }, code({ pattern: "A/hit" }), { paths: ["b.ts"], kinds: ["hint", "unparsed"] }],
  ["a large file with no parser earns no notice",
    { a: padded("hit\n"), "b.txt": padded("hit\n") }, grep({ symbols: true }), { paths: ["a", "b.txt"], kinds: [] }],
  ["a large file earns no notice where no symbol is asked for",
    LARGE, grep({ anchors: true }), { kinds: [] }],
  ["a large file earns no notice where no line is shown",
    LARGE, grep({ symbols: true, mode: "files" }), { kinds: [] }],
  ["a large file earns no notice where it does not match",
    { ...LARGE, b: "other" }, grep({ pattern: "other", symbols: true }), { kinds: [] }],
  ["a large file earns no notice where its lines are read",
    LARGE, { tool: "read", path: "a.ts" }, { kinds: ["bytes_reached", "next_page"] }],
  ["find names a file that is too large to parse",
    LARGE, { tool: "find", query: "hit" }, NAMED],
  ["the outline of a folder names a file that is too large to parse",
    { ...LARGE, "b.ts": SOURCE }, { tool: "outline", path: "." }, NAMED],
  ["a symbol in a named file that is too large to parse is not said to be missing",
    LARGE, read({ path: "a.ts" }), UNSURE],
  ["a symbol in a file that is too large to parse is not said to be missing",
    LARGE, read(), UNSURE],
  ["a symbol that one named file lacks may be in another that is too large to parse",
    { ...LARGE, "b.ts": "function f() {}" }, read({ path: ["a.ts", "b.ts"] }), UNSURE],
  ["a symbol that is found may also be in a file that is too large to parse",
    { ...LARGE, "b.ts": SOURCE }, read(), { ...NAMED, status: "ok", complete: false }],
  ["a symbol cannot be read from a large file with no parser",
    { a: padded("hit\n") }, read({ path: "a" }), { code: "EBADINPUT", has: ["no parser"] }],
  ["read names a file that is too large to hold as unparsed",
    HUGE, read({ path: "a.ts" }), UNSURE],
  ["find names a file that is too large to hold as unparsed",
    HUGE, { tool: "find", query: "hit" }, NAMED],
], { slow: false });

test("a stream with symbols names a file that is too large to parse", async () => {
  const workspace = openWorkspace({ source: memorySource(LARGE) });
  const events = await collect(workspace.grepStream({ pattern: "hit", symbols: true }));
  assert.deepEqual(events.at(-1).notices.map(({ kind }) => kind), ["unparsed"]);
});

test("the front ends name a file that is too large to parse, unless they show no symbols", () =>
  withTree(LARGE, (cwd) => {
    for (const dialect of ["rg", "grep"]) {
      const { status, stderr } = run([dialect, "hit"], { cwd });
      assert.match(`${status} ${stderr}`, /^0 .*too large to parse.*a\.ts/);
      assert.equal(run([dialect, "--no-symbol", "hit"], { cwd }).stderr, "");
    }
  }));
