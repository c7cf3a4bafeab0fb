import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compilePattern } from "../support/matching.ts";

test("the cache holds 256 patterns, with case folding in the key", () => {
  const first = compile("(?i)cached");
  assert.equal(compile("(?i)cached", { ignoreCase: true }), first);
  assert.equal(compile("cached", { ignoreCase: true }), first);
  assert.notEqual(compile("cached"), first);
  for (let at = 0; at < 254; at++) compile(`filler${at}`);
  assert.equal(compile("(?i)cached"), first);
  for (let at = 0; at < 256; at++) compile(`other${at}`);
  assert.notEqual(compile("(?i)cached"), first);
});

test("large patterns push each other out of the cache long before there are 256", () => {
  const large = (at) => compilePattern({ patterns: [`${at}${"[a-f]x".repeat(10_000)}`] });
  const first = large(0);
  assert.equal(large(0), first);
  for (let at = 1; at < 12; at++) large(at);
  assert.notEqual(large(0), first);
});
