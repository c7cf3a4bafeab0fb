// Files of every language, cut up and spliced together again.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { Extractor } from "../../src/syntax/extract/file.ts";
import { languageOf, LANGUAGES } from "../../src/syntax/languages/registry.ts";
import { loadGrammar } from "../../src/syntax/tree/grammar.ts";
import { runs } from "../support/arbitraries.ts";
import { assertAnswer } from "../support/cases.ts";
import { factsOf } from "./parsed.ts";
import { TEXTS } from "./samples.ts";

const PARTS = ["definitions", "regions", "relations"];

function spliced(text) {
  const pieces = text.match(/\w+ ?|\n *|"""|[^]/gu);
  const inserts = fc.array(fc.constantFrom(...pieces, ..."\"'`{}()\\#\n"), { maxLength: 4 });
  return fc.array(fc.tuple(fc.nat(pieces.length), fc.nat(8), inserts), { minLength: 1 })
    .map((edits) => edits.reduce((now, [at, cut, more]) => now.toSpliced(at, cut, ...more), pieces).join(""));
}

function assertInOrder(offsets, text) {
  assert.deepEqual(offsets, offsets.toSorted((a, b) => a - b));
  assert.ok(offsets.every((offset) => offset >= 0 && offset <= text.length));
}

/** How often the parse pauses, which it does by the work that it has done. */
async function workOf(path, text) {
  const language = await languageOf(path, text).load();
  const steps = "scan" in language
    ? language.scan(text)
    : new Extractor(language, await loadGrammar(language.grammar)).factsOf({ path, text, parts: PARTS });
  let pauses = 0;
  while (!steps.next().done) pauses++;
  return pauses;
}

test("every language has a sample", () => {
  const sampled = new Set(TEXTS.map(([path, text]) => languageOf(path, text).name));
  assert.deepEqual(LANGUAGES.map(({ name }) => name).filter((name) => !sampled.has(name)), ["vue-tsx"]);
});

for (const [path, text] of TEXTS) {
  test(`however ${path} is broken, it has sound facts, and the same each time`, async () => {
    await fc.assert(
      fc.asyncProperty(spliced(text), async (broken) => {
        const facts = await factsOf(path, broken, PARTS);
        assert.deepEqual(await factsOf(path, broken, PARTS), facts);
        assert.equal(typeof facts, "object");
        assertInOrder(facts.definitions.map(([, , , from]) => from), broken);
        for (const [at, [, names, , from, to, parent]] of facts.definitions.entries()) {
          assert.ok(from <= to && to <= broken.length && parent < at && names.every((name) => name.length <= 200));
        }
        for (const list of [facts.unparsed, ...Object.values(facts.regions ?? {})]) assertInOrder(list, broken);
      }),
      runs(120),
    );
  });

  test(`ten times as much of ${path} takes ten times the work, on one line too`, async () => {
    for (const unit of [`${text}\n\n`, `${text.replaceAll("\n", " ")} `]) {
      const [small, large] = [await workOf(path, unit.repeat(5)), await workOf(path, unit.repeat(50))];
      assert.ok(large <= 14 * (small + 2), `${small} pauses became ${large}`);
    }
  });
}

test("a parser that throws costs one file its symbols, however often it happens", async () => {
  const broken = (at) => [`a${at}.rb`, `x = <<~'SQL\n${`select ${at} from b\n`.repeat(30)}hit\n`];
  const files = {
    ...Object.fromEntries(Array.from({ length: 120 }, (_, at) => broken(at))),
    "z.rb": "def f\n  hit\nend\n",
  };
  await using workspace = openWorkspace({ source: memorySource(files), maxBytes: 0 });
  const answer = await workspace.grep({ pattern: "hit", symbols: true });
  assertAnswer(answer, { total_matches: 121, kinds: ["unparsed"], has: ["z.rb:2:[f]", "parser failed"] });
});
