import assert from "node:assert/strict";
import { test } from "node:test";
import { loadGrammar } from "../../src/syntax/tree/grammar.ts";
import { parseRows } from "../../src/syntax/tree/parser.ts";

/** Parses two texts at once, so that each pause lets the other run. */
function rowsByTurns(grammar) {
  const readers = ['f(a, "é😀");', "b = c[1];"].map((code) =>
    parseRows(`class A { void m() { ${code.repeat(1500)} g() } }`, grammar)
  );
  const rows = [];
  while (!rows[0] || !rows[1]) readers.forEach((reader, at) => rows[at] ??= reader.next().value?.rows);
  return rows;
}

test("the direct cursor gives the nodes that the library's does, which serves if a host started that", async () => {
  const grammar = await loadGrammar("java");
  const { treeSitter, wasm } = grammar.runtime;
  let pauses = 0;
  const watched = Object.defineProperty({ ...wasm }, "memory", { get: () => (pauses++, wasm.memory) });
  const direct = rowsByTurns({ ...grammar, runtime: { treeSitter, wasm: watched } });
  assert.ok(pauses > 2);
  assert.deepEqual(direct, rowsByTurns({ ...grammar, runtime: { treeSitter, wasm: undefined } }));
});
