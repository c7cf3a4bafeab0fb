import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { DowseError } from "../../mod.ts";
import { fromPerl } from "../../src/pattern/syntax/perl.ts";
import { joined, runs } from "../support/arbitraries.ts";
import { compile, FAST_PATH_MIXES, lineSpansOf, spansOf } from "../support/matching.ts";

const DIALECT = [
  ["a|ab", "ab", ["a"]],
  ["a+?", "aa", ["a", "a"]],
  ["\\w+", "naïve Ωmega", ["naïve", "Ωmega"]],
  ["(?-u:\\w+)", "naïve", ["na", "ve"]],
  ["\\p{Greek}+", "a αβ", ["αβ"]],
  ["(?i)k", "K\u212a", ["K", "\u212a"]],
  ["(?P<year>\\d{4})-(?<month>\\d\\d)", "on 2024-05", ["2024-05"]],
  ["[[:upper:][:digit:]]+", "aB1c", ["B1"]],
  ["[a-z&&[^aeiou]]+", "strap", ["str", "p"]],
  ["[a-f--c~~x]+", "bcxd", ["b", "xd"]],
  ["\\b{start}\\w|\\w\\>", "one two", ["o", "e", "t", "o"]],
  ["(?x) a \\  b # note", "a b", ["a b"]],
  ["a$", "a\r\n", ["a"]],
  ["a.", "a\r\n", []],
  ["a\\r", "a\r\n", ["a\r"]],
  ["a\\nb", "a\r\nb", ["a\r\nb"]],
];

for (const [pattern, text, wanted] of DIALECT) {
  test(`the pattern ${pattern} finds ${JSON.stringify(wanted)} in ${JSON.stringify(text)}`, () => {
    for (const fast of FAST_PATH_MIXES) {
      const found = spansOf(compile(pattern), text, fast).map(([from, to]) =>
        Buffer.from(text).toString("utf8", from, to)
      );
      assert.deepEqual(found, wanted);
    }
  });
}

const REFUSED = [
  ["a(?=b)", /look-ahead/],
  ["(?<!a)b", /look-behind/],
  ["(a)\\1", /backreference/],
  ["unwrap_or(", /fixed/],
  ["a{2,1}", /fixed/],
  ["\\p{Klingon}", /Klingon/],
  ["(a{1000}){1000}", /too large/],
  ["(".repeat(251) + ")".repeat(251), /250/],
  ["a".repeat(65537), /64 KiB/],
  ["\ud800", /surrogate/],
];

for (const [pattern, message] of REFUSED) {
  test(`the pattern ${JSON.stringify(pattern.slice(0, 20))} is refused with a reason`, () => {
    assert.throws(() => compile(pattern), { name: "DowseError", code: "EBADINPUT", field: "pattern", message });
  });
}

test("only a pattern that must match a newline turns multiline on", () => {
  const multiline = ["a\\nb", "a\nb", "a[^\\n]b", "a\\sb"].map((pattern) => compile(pattern).multiline);
  assert.deepEqual(multiline, [true, true, false, false]);
});

test("garbage as a pattern gives only typed errors", () => {
  const garbage = fc.oneof(
    joined([..."()[]{}\\|*+?^$.-:<>=!&~,#PpbxuU019aé ", "(?", "[:", "\\p{", "😀"], 14),
    fc.string({ unit: "binary" }),
  );
  return fc.assert(
    fc.asyncProperty(garbage, (source) => {
      try {
        lineSpansOf(compile(source), "a1 é\n");
      } catch (error) {
        assert.ok(error instanceof DowseError && error.code === "EBADINPUT", error);
      }
    }),
    runs(4000),
  );
});

test("under -P, an unknown class is left as it is, even one named like a member of every object", () => {
  assert.equal(fromPerl("[[:constructor:]]", { wideClasses: true, unicode: true }), "[[:constructor:]]");
});
