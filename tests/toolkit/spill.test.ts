import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { runs, texts, trees } from "../support/arbitraries.ts";
import { assertAnswer, glob, grep, testCases } from "../support/cases.ts";
import { has } from "../support/needs.ts";
import { withTree } from "../support/trees.ts";

const ROW = `hit ${"x".repeat(380)}\n`;
const joined = (paths) => paths.map((path) => fs.readFileSync(path, "utf8")).join("");

// deno-fmt-ignore
testCases([
  ["an answer that fits is not spilled",
    { a: ROW }, grep(), { spill: undefined, complete: true }, { spillDir: "$ROOT/../s" }],
  ["an answer whose spill fails is cut inline",
    { a: ROW.repeat(150), "../s": "" }, grep(),
    { kinds: ["bytes_reached", "next_page", "spill_failed"], spill: undefined }, { spillDir: "$ROOT/../s" }],
  ["read refuses other files in the spill folder",
    { "../s/notes": "x" }, { tool: "read", path: "$ROOT/../s/notes" },
    { code: "EOUTSIDE" }, { spillDir: "$ROOT/../s" }],
]);

test("spill files join back to the uncut text", () =>
  withTree({}, (spillDir) => {
    const requests = fc.constantFrom(grep({ pattern: "a", context: 1 }), grep({ pattern: "b", limit: 5 }), glob("*"));
    return fc.assert(
      fc.asyncProperty(trees(texts()), requests, fc.integer({ min: 1, max: 300 }), async (files, request, maxBytes) => {
        const { tool, ...args } = request;
        const source = memorySource(files);
        const uncut = await openWorkspace({ source, maxBytes: 0 }).call(tool, args);
        const answer = await openWorkspace({ source, maxBytes, spillDir }).call(tool, args);
        assert.equal(answer.spill ? joined(answer.spill) : answer.text, uncut.text);
      }),
      runs(150),
    );
  }));

test("a large spill is split at line ends, private, and readable", () =>
  withTree({ a: ROW.repeat(30_000) }, async (root) => {
    await using workspace = openWorkspace({ root, spillDir: `${root}/../s` });
    const answer = await workspace.grep({ pattern: "hit", limit: 0 });
    assertAnswer(answer, { kinds: ["spilled"], has: answer.spill });
    assert.ok(Buffer.byteLength(answer.text) < 11_000);
    assert.equal(answer.matches.length, answer.text.split("\n").length - 1);
    assert.equal(answer.spill.length, 2);
    for (const path of has("modes") ? answer.spill : []) assert.equal(fs.statSync(path).mode & 0o777, 0o600);
    assert.equal(joined(answer.spill).split("\n").length, 30_000);
    for (const path of answer.spill) assert.match((await workspace.read({ path })).text, /^1:a:\d+:hit x+$/m);
  }));
