// dowse's engine for queries, held to tree-sitter's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERANDS } from "../../src/syntax/extract/relations.ts";
import { languageOf, LANGUAGES } from "../../src/syntax/languages/registry.ts";
import { parseQuery } from "../../src/syntax/query/parser.ts";
import { Query } from "../../src/syntax/query/query.ts";
import { loadGrammar } from "../../src/syntax/tree/grammar.ts";
import { readTree } from "../../src/syntax/tree/reader.ts";
import { TEXTS } from "./samples.ts";

function finished(steps) {
  for (let step = steps.next();; step = steps.next()) if (step.done) return step.value;
}

for (const [path, text] of TEXTS.filter(([path]) => /^a\.(ts|js|py|rs|go|java|cs|rb|php)$/.test(path))) {
  test(`the queries of ${path} capture the same nodes as in tree-sitter`, async () => {
    const { grammar: name, queries } = await languageOf(path, text).load();
    const grammar = await loadGrammar(name);
    const { treeSitter } = grammar.runtime;
    const { tree } = finished(readTree(text, { grammar: name, queries }, grammar));
    const source = queries.definitions + queries.regions;
    const query = Query.parse(source, grammar);
    const ours = Array.from({ length: tree.size }, (_, node) => query.at(tree, node)).flat()
      .map(({ node, pattern }) => `${query.patterns.indexOf(pattern)} ${tree.froms[node]}-${tree.tos[node]}`);
    const { rootNode } = new treeSitter.Parser().setLanguage(grammar.language).parse(text);
    const theirs = new treeSitter.Query(grammar.language, source).matches(rootNode).map(
      ({ patternIndex, captures }) => {
        const { node } = captures.find(({ name }) => name === query.patterns[patternIndex].role);
        return `${patternIndex} ${node.startIndex}-${node.endIndex}`;
      },
    );
    assert.ok(ours.length > 3);
    assert.deepEqual([...new Set(ours)].sort(), [...new Set(theirs)].sort());
  });
}

test("a mistake in a query names its place", async () => {
  const grammar = await loadGrammar("go");
  assert.throws(
    () => Query.parse("(call_expression nowhere: (_))", grammar),
    /call_expression nowhere:.*no field nowhere/,
  );
  assert.throws(() => Query.parse("(no_such_node)", grammar), /no node no_such_node/);
});

test("each pattern for relations has one role, since a second would be passed over", async () => {
  for (const { load } of LANGUAGES) {
    const { grammar, queries } = await load();
    const patterns = queries?.relations ? parseQuery(queries.relations, await loadGrammar(grammar)) : [];
    const rolesOf = (
      { captures },
    ) => [...new Set(captures.filter((name) => name[0] !== "_" && !OPERANDS.includes(name)))];
    assert.deepEqual(patterns.map(rolesOf).filter(({ length }) => length !== 1), []);
  }
});
