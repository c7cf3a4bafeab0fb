import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { grep, memorySource, read } from "../../mod.ts";
import { comparePoints } from "../../src/symbols/definition.ts";
import { languageOf } from "../../src/syntax/languages/registry.ts";
import { runs } from "../support/arbitraries.ts";
import { parsed as parsedFile, viewOf } from "./parsed.ts";
import { SAMPLES } from "./samples.ts";

const parsed = (extension: string, text: string) => parsedFile(`a.${extension}`, text);

async function scanned(extension: string, text: string) {
  const steps = (await languageOf(`a.${extension}`, text).load()).scan(text);
  for (let pauses = 0;; pauses++) {
    const { done, value } = steps.next();
    if (done) return { ...viewOf(text, value), pauses };
  }
}

const pathOf = ({ parent, names }) => [...parent ? [pathOf(parent)] : [], ...names].join("/");
const textOf = (lines, { start, end }) =>
  lines.slice(start.line - 1, end.line)
    .map((line, at) => line.slice(at === 0 ? start.at : 0, start.line + at === end.line ? end.at : undefined))
    .join("\n");

function assertSound({ definitions, regions, lines }) {
  const assertInOrder = (...points) =>
    points.forEach((point, at) => {
      assert.ok(point.at >= 0 && point.at <= lines[point.line - 1].length);
      assert.ok(at === 0 || comparePoints(points[at - 1], point) <= 0);
    });
  assertInOrder(...definitions.map(({ start }) => start));
  const seen = new Set([undefined]);
  for (const definition of definitions) {
    const { start, end, parent, nameRanges, names, body } = definition;
    assert.ok(seen.has(parent));
    seen.add(definition);
    assertInOrder(parent?.start ?? start, start, body ?? start, end, parent?.end ?? end);
    assertInOrder(start, ...nameRanges.flatMap(({ start, end }) => [start, end]), end);
    assert.deepEqual(names, nameRanges.length > 0 ? nameRanges.map((extent) => textOf(lines, extent)) : ["Companion"]);
    assert.ok(names.every((name) => name !== "" && !name.includes("\n")));
  }
  for (const extents of Object.values(regions)) assertInOrder(...extents.flatMap(({ start, end }) => [start, end]));
}

for (const [extension, [text, expected]] of Object.entries(SAMPLES)) {
  test(`a .${extension} file has its definitions, with either line end`, async () => {
    const { definitions, regions } = await parsed(extension, text);
    assert.deepEqual(
      definitions.map((each) =>
        `${each.kind} ${pathOf(each)}${each.isDeclaration ? "?" : ""} ${each.start.line}-${each.end.line}`
      ),
      expected.split(/,\s+/),
    );
    const saved = await parsed(extension, text.replaceAll("\n", "\r\n"));
    assert.deepEqual([saved.definitions, saved.regions], [definitions, regions]);
  });

  // broken.test.ts breaks the files of the languages that have a grammar.
  if (!("scan" in await languageOf(`a.${extension}`, text).load())) continue;

  test(`however a .${extension} file is broken, its definitions are in order, nested and spelled`, async () => {
    const pieces = text.match(/\w+ ?|\n *|"""|[^]/g);
    const piece = fc.constantFrom(...pieces);
    const edits = fc.array(fc.tuple(fc.nat(pieces.length), fc.nat(6), fc.array(piece, { maxLength: 3 })));
    const edited = edits.map((all) => all.reduce((now, [at, cut, more]) => now.toSpliced(at, cut, ...more), pieces));
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(edited, fc.array(piece, { maxLength: 60, size: "max" })),
        async (parts) => assertSound(await scanned(extension, parts.join(""))),
      ),
      runs(400),
    );
  });

  test(`a .${extension} file that is minified, unbalanced or deep is parsed in time, with pauses`, async () => {
    const units = ["(", "fun a(){", "class A{", "def a do ", '{"a":', '"${', "a<", "a.", "- ", "@a ", "a=function() "];
    for (const unit of [...units, text.replaceAll("\n", " "), text.replace(/[)\]}]|end/g, "")]) {
      const started = performance.now();
      const { pauses } = await scanned(extension, unit.repeat((1 << 17) / unit.length));
      assert.ok(performance.now() - started < 3000, unit);
      assert.ok(pauses > 20 || !unit.includes("\n"), unit);
    }
  });
}

// For each extension: a text, and then its comments, strings and calls.
// deno-fmt-ignore
const REGIONS = {
  kt: ['fun f() = a.load<T>("x${g(1)}y$z") // c\nval b = if (a) items.map { }', ["// c"], ['"x', "y", '"'],
    ["load", "g", "map"]],
  swift: ['func f() { if ready { run("a\\(g())") } } /* c */', ["/* c */"], ['"a', '"'], ["run", "g"]],
  lua: ['local function f() return g "a" end --[[ c ]]', ["--[[ c ]]"], ['"a"'], ["g"]],
  ex: ['@doc "d"\n@spec f(t) :: t\ndef f(a), do: a |> g |> M.h(~s(b))', ['@doc "d"'], ["~s(b)"], ["g", "h"]],
  zig: ['const @"a b" = !f(T{ .c = "d" }, @max(1, 2)); // e', ["// e"], ['"d"'], ["f", "T", "@max"]],
  exs: ['@type t :: f()\ndef g(a) when h(a), do: "#{a.key}#{a.(1)}" # c', ["# c"], ['"', '"'], ["h", "a"]],
  json: ['{"a": "//"} // c', ["// c"], ['"a"', '"//"'], []],
  yml: ["a: it's # c\n'b': [\"#\", d]\ne: |\n  # f", ["# c"], ["it's", "'b'", '"#"', "# f"], []],
  toml: ["a = '#' # c", ["# c"], ["'#'"], []],
};

test("comments, strings and calls are told apart, and interpolated code is no string", async () => {
  for (const [extension, [text, ...expected]] of Object.entries(REGIONS)) {
    const { regions: { comments, strings, calls }, lines } = await parsed(extension, text);
    assert.deepEqual([comments, strings, calls].map((all) => all.map((extent) => textOf(lines, extent))), expected);
  }
});

test("code that a grammar would misread has its definitions", async () => {
  const cases = [
    ["lua", `a = '--[[ x'\nfunction f() end\nb = " --[[" c = t[u[1]] --[[ "--" ]]`, "a f b c"],
    ["lua", 'a, b.c = 1, 2\nlocal d = require "d"\ne["f"].g = function(...) end\nh = {}', "a b/c e/f/g h"],
    [
      "zig",
      "const A = struct { async: bool, const b = null; };\nconst B = struct {};\nfn f() void {}",
      "A A/async A/b B f",
    ],
    ["ex", "defimpl P, for: T do\n  defmacro m, do: quote(do: @a 1)\n  @callback c(t) :: t\nend", "P/T P/T/m P/T/c"],
  ];
  for (const [extension, text, expected] of cases) {
    const { definitions } = await parsed(extension, text);
    assert.equal(definitions.map(pathOf).join(" "), expected);
  }
});

test("a head runs from a definition's start to its body", async () => {
  const heads = {
    kt: ["fun f(a: Int = 1): Int ", "= a"],
    scala: ["class A(b: Int)", ":\n  c()"],
    lua: ["function f(a)", " g() end"],
    dart: ["A() : b = {} ", "{}"],
    ex: ["def f(a) when a > 1,", " do: a"],
  };
  for (const [extension, [head, rest]] of Object.entries(heads)) {
    const { definitions: [{ start, body }], lines } = await parsed(extension, head + rest);
    assert.equal(textOf(lines, { start, end: body }), head);
  }
});

const source = memorySource({
  "a.kt": "class Box {\n    fun put() {\n        hit()\n    }\n}\n",
  "b.json": '{\n  "name": "hit",\n  "dependencies": {\n    "hit": "1"\n  }\n}\n',
  "c.yaml": "jobs:\n  build:\n    steps:\n      - run: hit\n",
});

test("a match is labelled with its method, or with the block around its key", async () => {
  const { matches } = await grep({ pattern: "hit", symbols: true }, { source });
  assert.deepEqual(matches.map(({ symbol }) => symbol), [
    { name: "Box/put", kind: "method", start_line: 2, end_line: 4 },
    null,
    { name: "dependencies", kind: "property", start_line: 3, end_line: 5 },
    { name: "jobs/build/steps", kind: "property", start_line: 3, end_line: 4 },
  ]);
});

test("read of a key gives its block", async () => {
  const { text } = await read({ path: "b.json", symbol: "dependencies" }, { source });
  assert.match(text, /"hit": "1"/);
  assert.doesNotMatch(text, /"name"/);
});
