import assert from "node:assert/strict";
import { test } from "node:test";
import * as dowse from "../../../mod.ts";
import { type Case, glob, testCases } from "../../support/cases.ts";
import { SOURCES } from "../../support/samples.ts";
import { hits, numbered } from "../../support/trees.ts";

const at = (mtime) => ({ text: "", mtime });
const TIMES = { a: at(1e9), b: at(1.2e9), c: at(1.1e9), d: at(1.2e9) };

// deno-fmt-ignore
testCases([
  ["glob lists a named file only if it matches the pattern",
    SOURCES, glob("*.js", { path: ["a.ts", "b.js"] }), { paths: ["b.js"] }],
  ...[{}, { index: true }, { threads: 2 }].map((options): Case => [
    `glob names a matching folder beside matching files, with ${JSON.stringify(options)}`,
    hits("web/login/form.ts", "lib/login.ts"), glob("*login*"),
    { paths: ["lib/login.ts"], complete: true, has: ["1 folder matches (web/login/)"] }, options]),
  ["glob names the folders at its own depth, and none above or below",
    hits("src/a", "src/b/c/d", "src/src/e", "lib/f/g"), glob("src/*"),
    { paths: ["src/a"], has: ["2 folders match (src/b/, src/src/)"] }],
  ["glob names no folder that is out of scope, ignored, pruned or hidden",
    { ".gitignore": "/in/mod_i/\n",
      ...hits("in/mod", "in/mod_i/a", "in/mod_x/a", "in/.mod/a", "in/node_modules/a", "mod_o/a", "in/mod_y/a") },
    glob("*mod*", { path: "in", exclude: "mod_x/" }), { kinds: ["hint"], has: ["1 folder matches (in/mod_y/)"] }],
  ...["*", "src/**", "**/*"].map((pattern): Case => [
    `${pattern} lists all that a folder holds, and so names none`,
    hits("src/b/c"), glob(pattern), { text: "src/b/c" }]),
  ["glob names no folder when hints are off", hits("a.js", "b.js/c"), glob("*.js", { hints: false }), { text: "a.js" }],
  ["glob refuses an empty pattern",
    {}, glob(""), { code: "EBADINPUT", field: "pattern" }],
  ["glob stops at its limit, and says how many more there are",
    hits(...numbered(5)), glob("*", { limit: 2 }),
    {
      paths: ["f000", "f001"], total_files: 5, next: { offset: 2 },
      has: ["[3 more: narrow the pattern or raise limit]"],
    }],
  ["a list of exactly as many paths as the limit is complete",
    hits("a", "b"), glob("*", { limit: 2 }), { text: "a\nb", complete: true }],
  ["glob says so when its answer is full",
    hits(...numbered(5)), glob("*"),
    { paths: ["f000", "f001"], has: ["[3 more: the answer was full at 9 bytes, narrow the pattern]"] },
    { maxBytes: 9 }],
  ["an offset past the last path is reported as past the end",
    hits("a"), glob("*", { offset: 1 }), { status: "no_match", kinds: ["past_end"] }],
  ["sorting by time gives the newest first, and ties in path order",
    TIMES, glob("*", { sort: "modified" }), { paths: ["b", "d", "c", "a"] }],
  ["sorting by time orders the whole tree before a page is cut",
    { ...TIMES, z: at(1.3e9) }, glob("*", { sort: "modified", limit: 1, offset: 1 }), { paths: ["b"], total_files: 5 }],
]);

test("path order reads no times, and a file without one sorts last", async () => {
  const asked = [];
  const modified = (path) => asked.push(path) && path === "a" ? Promise.reject(new Error("no time")) : 5;
  const source = { ...dowse.memorySource(hits("a", "b")), modified };
  assert.equal((await dowse.glob({ pattern: "*" }, { source })).text, "a\nb");
  assert.deepEqual(asked, []);
  assert.equal((await dowse.glob({ pattern: "*", sort: "modified" }, { source })).text, "b\na");
});
