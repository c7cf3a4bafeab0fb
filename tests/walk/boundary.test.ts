import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import * as dowse from "../../mod.ts";
import { grep, testCases } from "../support/cases.ts";
import { hits, linkFolder, slashed, withTree } from "../support/trees.ts";

const OUTSIDE = { ...hits("a", "../out/b"), link: { link: "../out" } };

// deno-fmt-ignore
testCases([
  ["an absolute path inside the root is shown relative to it",
    hits("d/a"), grep({ path: "$ROOT/d/" }), { paths: ["d/a"] }],
  ["a .. in a path is resolved by its spelling alone",
    hits("a"), grep({ path: "nowhere/../a" }), { paths: ["a"] }],
  ["a named link that stays inside the root is followed",
    { ...hits("d/a"), l: { link: "d" } }, grep({ path: "l" }), { paths: ["l/a"] }],
  ["a folder named both itself and by a link is searched once",
    { ...hits("d/a"), l: { link: "d" } }, grep({ path: ["l", "d"] }), { paths: ["d/a"] }],
  ["a root that is a link accepts paths by its real name",
    { ...hits("a"), "../l": { link: "w" } }, grep({ path: "$ROOT/a" }), { paths: ["a"] }, { root: "$ROOT/../l" }],
  ["a path that is spelled to lie outside the root is refused",
    OUTSIDE, grep({ path: "../out" }), { code: "EOUTSIDE", field: "path" }],
  ["a path that leaves the root through a link is refused",
    OUTSIDE, grep({ path: "link/b" }), { code: "EOUTSIDE", has: ["link"] }],
  ["a refusal does not tell whether a path outside the root exists",
    OUTSIDE, grep({ path: "link/none" }), { code: "EOUTSIDE" }],
  ["a sibling whose name starts with the root's name is outside the root",
    hits("../w2/a"), grep({ path: "../w2" }), { code: "EOUTSIDE" }],
  ["a path in an allowed folder is shown absolute",
    OUTSIDE, grep({ path: "../out" }),
    { total_matches: 1, has: ["/out/b:1:hit"], lacks: [".."] }, { allow: ["$ROOT/../out"] }],
  ["a missing path is answered with the nearest that exists",
    hits("src/lib/a"), grep({ path: "src/lbi/a" }), { code: "ENOENT", has: ["is src;", "src/lib?"] }],
  ["a path that runs through a file does not exist",
    hits("a"), grep({ path: "a/b" }), { code: "ENOENT" }],
  ["~ in a path is an ordinary name",
    hits("a"), grep({ path: "~" }), { code: "ENOENT" }],
  ["a URL is refused as a path",
    {}, grep({ path: "https://example.com/a" }), { code: "EBADINPUT", has: ["URL"] }],
  ["a pipe is refused as a path",
    { p: { fifo: true } }, grep({ path: "p" }), { code: "EBADINPUT", has: ["pipe"] }],
]);

test("approve is asked about the real path, and only true allows it", () =>
  withTree(hits("a", "../out/b"), async (root) => {
    linkFolder(`${root}/../out`, `${root}/link`);
    const asked = [];
    const answer = await dowse.grep({ pattern: "hit", path: ["a", "link"] }, {
      root,
      approve: (path) => Promise.resolve(asked.push(path) > 0),
    });
    assert.equal(answer.text, "a:1:hit\nlink/b:1:hit");
    assert.deepEqual(asked, [slashed(path.resolve(root, "../out"))]);
    await assert.rejects(dowse.grep({ pattern: "hit", path: "link" }, { root, approve: () => "yes" }), {
      code: "EOUTSIDE",
    });
  }));
