import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { joined, runs } from "../support/arbitraries.ts";
import { callsOf, parseQuery, TermCounter, tunedWorkspace } from "../support/internals.ts";
import { Arena, TEXT_START } from "../support/matching.ts";
import { withTree } from "../support/trees.ts";

const QUERIES = ["up", "a", "wake_up", "wakeUp", "is it up", "x86 64", "retries of tries", "café 語", "_up", "HTTP up"];
const PIECES = [
  ..."up Up UP ups upper a A as wake Wake WAKE is it x 86 64 retry tries café CAFÉ 語 HTTP _ ` { ( s S z Z".split(" "),
  ...["func ", " ", " ", "\n", "\n", "\r\n", "-".repeat(380), " ".repeat(3060)],
];

test("counting all lines at once gives the counts of each line in turn", () => {
  const arena = Arena.take();
  let counted = 0;
  fc.assert(
    fc.property(fc.constantFrom(...QUERIES), joined(PIECES, 40), fc.constantFrom(..."aA 1"), (query, text, around) => {
      const bytes = Buffer.from(text);
      const end = TEXT_START + bytes.length;
      arena.reserve(end);
      // What lies around the text in memory must not count.
      arena.bytes.fill(around.charCodeAt(0), TEXT_START - 8, end + 64).set(bytes, TEXT_START);
      const counter = new TermCounter(parseQuery(query).terms);
      for (let at = TEXT_START; at < end; at = arena.lineEnd(at, end) + 1) {
        counter.addLine(arena.bytes, at, arena.lineEnd(at, end));
      }
      const wanted = counter.take();
      const lines = counter.addLines(arena, TEXT_START, end);
      assert.deepEqual([counter.take(), lines > 0], [wanted, wanted !== undefined]);
      counted += Number(lines > 0);
    }),
    runs(8000),
  );
  assert.ok(counted > runs(8000).numRuns / 3);
});

test("find counts a file's lines at once", () =>
  withTree({ a: "wake_up();\nsetup();\nup();\n" }, async (root) => {
    const callsWith = async (prefilter) => {
      await using workspace = tunedWorkspace({ root, threads: 1 }, { prefilter });
      return await callsOf(TermCounter, "addLines", () => workspace.find({ query: "up" }));
    };
    assert.deepEqual([await callsWith(true), await callsWith(false)], [1, 0]);
  }));
