import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace, tools } from "../../mod.ts";
import { joined, runs } from "../support/arbitraries.ts";
import { grep, testCases } from "../support/cases.ts";
import { hits } from "../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["a value of the wrong type is refused, with what came and what was wanted",
    {}, grep({ limit: "5" }), { code: "EBADINPUT", field: "limit", has: ["whole number", '"5"'] }],
  ["a negative number is refused",
    {}, grep({ context: -1 }), { code: "EBADINPUT", field: "context" }],
  ["a wrong item in a list is named by its index",
    {}, grep({ glob: ["a", 1] }), { code: "EBADINPUT", field: "glob", has: ["glob[1]"] }],
  ["a wrong choice is answered with the right ones",
    {}, grep({ mode: "lines" }), { code: "EBADINPUT", has: ['"content"'] }],
  ["an unknown field is answered with the nearest known one",
    {}, grep({ ignorecase: true }), { code: "EBADINPUT", field: "ignorecase", has: ["ignore_case"] }],
  ["a request cannot set a host option",
    {}, grep({ root: "/" }), { code: "EBADINPUT", field: "root" }],
  ["a request with no pattern is refused",
    {}, grep({ pattern: null }), { code: "EBADINPUT", field: "pattern" }],
  ["an empty list of patterns is refused",
    {}, grep({ pattern: [] }), { code: "EBADINPUT", field: "pattern" }],
  ["null and an empty string mean that a field is absent",
    hits("a"), grep({ path: null, glob: "", limit: "", mode: "" }), { paths: ["a"] }],
  ["an unknown tool is answered with the nearest known one",
    {}, { tool: "gerp" }, { code: "EBADINPUT", field: "tool", has: ["nearest is grep"] }],
]);

test("garbage in any field gives only typed errors", async () => {
  await using workspace = openWorkspace({ source: memorySource({ "a/b.c": "hit\n" }) });
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.nat(3), joined([..."*/.{},[]!\\-a1\0", "..", "\ud800"], 6));
  for (const { name, input_schema: { properties } } of tools) {
    const fields = fc.dictionary(fc.constantFrom("unknown", ...Object.keys(properties)), value, { maxKeys: 2 });
    await fc.assert(
      fc.asyncProperty(fields, async (args) => {
        const answer = await workspace.call(name, {
          ..."pattern" in properties && { pattern: "*.c|hit".slice(name === "glob" ? 0 : 4) },
          ...args,
        });
        assert.ok(answer.text.isWellFormed() && answer.error?.code !== "EINTERNAL", answer.text);
      }),
      runs(500),
    );
  }
});
