import assert from "node:assert/strict";
import { test } from "node:test";
import { FactCache, MAX_CACHED_CHARS } from "../../src/syntax/cache.ts";
import { parseFiles } from "../../src/syntax/parse.ts";
import { Deadline } from "../../src/util/deadline.ts";

/** Gives the names that the texts define, and how many of them had to be parsed. */
async function namesIn(texts, { path = "a.go", lines = undefined, store = undefined } = {}) {
  let parsed = 0;
  // Only two tasks or more are shared, so each call has one of its own besides.
  const tasks = [...texts, `package p${crypto.randomUUID().slice(0, 8)}`].map((text) => ({
    path,
    text,
    parts: ["definitions"],
    lines,
  }));
  const share = (tasks, parseHere) => (parsed += tasks.length - 1, Promise.all(tasks.map(parseHere)));
  const facts = await parseFiles(tasks, new Deadline([], Infinity), { share, store });
  return { names: facts.slice(0, -1).map(({ definitions }) => definitions.map(([, names]) => names).join()), parsed };
}

test("a file that changes but keeps its path and length is parsed again", async () => {
  const texts = ["ab", "ba", "bb"].map((name) => `package p\nfunc ${name}() {}\n`);
  for (const [at, name] of ["ab", "ba", "bb"].entries()) {
    assert.deepEqual(await namesIn([texts[at]]), { names: [name], parsed: 1 });
  }
  assert.deepEqual(await namesIn(texts), { names: ["ab", "ba", "bb"], parsed: 0 });
});

test("the same text is parsed once under any path, but once for each language", async () => {
  const text = "class Same {}\n";
  assert.equal((await namesIn([text], { path: "a.ts" })).parsed, 1);
  assert.equal((await namesIn([text], { path: "other/b.ts" })).parsed, 0);
  assert.equal((await namesIn([text], { path: "a.java" })).parsed, 1);
});

test("the facts of some lines answer for those alone, and a second question has the file parsed whole", async () => {
  const text = "package p\n\nfunc a() {}\n\nfunc b() {}\n";
  assert.deepEqual(await namesIn([text], { lines: [3] }), { names: ["a"], parsed: 1 });
  assert.deepEqual(await namesIn([text], { lines: [3] }), { names: ["a"], parsed: 0 });
  assert.deepEqual(await namesIn([text], { lines: [5] }), { names: ["a,b"], parsed: 1 });
  assert.deepEqual(await namesIn([text]), { names: ["a,b"], parsed: 0 });
});

test("a part that was found for some lines does not answer a task that asks for more parts", () => {
  const cache = new FactCache();
  const only = { lines: [1], parts: ["definitions"] };
  cache.add([["d", JSON.stringify({ only, definitions: [] })], ["r", JSON.stringify({ relations: {} })]]);
  assert.deepEqual(cache.factsFor(["d"], only).definitions, []);
  assert.equal(cache.factsFor(["d", "r"], { ...only, parts: ["definitions", "relations"] }), undefined);
});

test("a store is told what was parsed, and spares parsing what it has", async () => {
  const put = [];
  const known = JSON.stringify({ unparsed: [], definitions: [["function", ["stored"], [], 0, 1, -1, 0, 0]] });
  await namesIn(["package put\nfunc c() {}"], { store: { get: () => [], put: (entries) => put.push(...entries) } });
  assert.match(put[0][1], /"c"/);
  const store = { get: ([key]) => [[key, known]], put() {} };
  assert.deepEqual(await namesIn(["package got"], { store }), { names: ["stored"], parsed: 0 });
});

test("the cache stays within its bound", () => {
  const cache = new FactCache();
  const keys = ["a", "b", "c", "d", "e"];
  cache.add(keys.map((key) => [key, "x".repeat(MAX_CACHED_CHARS / 4)]));
  assert.deepEqual(cache.get(keys).map(([key]) => key), ["c", "d", "e"]);
});
