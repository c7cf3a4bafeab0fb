// Each fast path is right, and is really in force. These tests count work, and never time it.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { allRuns, patterns, runs, texts } from "../support/arbitraries.ts";
import { compile, FAST_PATH_MIXES, lineSpansOf, pausesOf, PLAIN, spansOf } from "../support/matching.ts";

const withBrokenBytes = (text) => Buffer.from(text).map((byte) => byte === 0x7e ? 0xe2 : byte === 0x7d ? 0x82 : byte);

test("each fast path finds what the reference engine finds", () => {
  const specs = fc.record({
    ignoreCase: fc.boolean(),
    word: fc.boolean(),
    lineEnds: fc.constantFrom(undefined, "lf", "crlf"),
  });
  const lines = texts(["\r\n", "\r", "~", "}"], 120).map(withBrokenBytes);
  return fc.assert(
    fc.asyncProperty(patterns(["\\r", "(?-u:[^a])"]), lines, specs, (source, text, spec) => {
      const [byLine, whole] = [compile(source, spec), compile(source, { ...spec, multiline: true })];
      for (const fast of FAST_PATH_MIXES) {
        assert.deepEqual(lineSpansOf(byLine, text, fast), lineSpansOf(byLine, text, PLAIN));
        assert.deepEqual(spansOf(whole, text, fast), spansOf(whole, text, PLAIN));
      }
    }),
    runs(600),
  );
});

test("the fast paths agree on a text long enough for pauses, lanes and a prefilter that backs off", () => {
  const text = fc.sample(texts(["needle", "neexle"], 100), allRuns(8000)).join("");
  for (const source of ["nee\\w+e \\d$", "needle\\b", "^\\w{4} \\w{3}", "(?i)(abc|σ_|é1)\\.", "[ab].{9}c$"]) {
    const wanted = lineSpansOf(compile(source), text, PLAIN);
    assert.ok(wanted.length > 0, source);
    for (const fast of FAST_PATH_MIXES) assert.deepEqual(lineSpansOf(compile(source), text, fast), wanted);
  }
});

const LINES = "some words of hay, and more\n".repeat(20_000);

const SAVINGS = [
  ["a needle spares the engines the text that lacks it", "\\w+needle", LINES, { prefilter: false }],
  ["lanes spare a step for each line", "\\w{7}\\s\\w{7}", LINES, { lanes: false }],
  ["the DFA spares the reference engine", "\\w{7}\\s\\w{7}", LINES.slice(0, 99_999), { dfa: false }],
  ["a long line is searched only around its needles", "\\d+needle", `${LINES.replaceAll("\n", " ")} needle`, {
    longLineBytes: Infinity,
  }],
];

for (const [name, pattern, text, without] of SAVINGS) {
  test(name, () => assert.ok(4 * pausesOf(pattern, text) < pausesOf(pattern, text, without)));
}
