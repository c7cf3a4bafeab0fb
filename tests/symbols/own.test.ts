import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { grep, memorySource, read } from "../../mod.ts";
import { comparePoints } from "../../src/symbols/definition.ts";
import { OWN_LANGUAGES } from "../../src/symbols/own/parsers.ts";
import { splitLines } from "../../src/util/strings.ts";
import { runs } from "../support/arbitraries.ts";

const code = (parts: TemplateStringsArray) => parts.raw[0].slice(1).replaceAll("＄", "$").replaceAll("´", "`");

// For each extension: a text, and its definitions. A `?` marks one that only declares.
// deno-fmt-ignore
const SAMPLES: Record<string, [string, string]> = {
  kt: [code`
/* a /* nested */ fun no() { */
@Marked("}")
class Box<T>
private constructor(val size: Map<A, B>, other: Int) : Base() {
  val raw = """ fun no() { ＄{ "}" } \"""
  fun put(
    item: T,
  ): Int {
    val local = Box::class
    return 1
  }
  abstract fun later()
  companion object {
    const val MAX = '}'
  }
}
fun <T> List<T>?.second() =
  drop(1)
    .first()
fun interface Run { fun ´run it´() }
enum class Side { LEFT }
`, `class Box 2-16, variable Box/size 4-4, property Box/raw 5-5, method Box/put 6-11, method Box/later? 12-12,
    class Box/Companion 13-15, constant Box/Companion/MAX 14-14, function List/second 17-19, interface Run 20-20,
    method Run/run it? 20-20, enum Side 21-21`],
  swift: [code`
import struct Foundation.Date
protocol Shape: class {
  func area() -> Double
}
extension Geo.Box: Shape {
  @objc private(set) var size: Int {
    let local = #"\(" }"#
  }
  class func make<T>(_ a: T = 1)
    throws -> Box
  {
    .init("\(f("}"))")
  }
  init?() {}
  static func == (a: Box, b: Box) -> Bool { true }
}
`, `interface Shape 2-4, method Shape/area? 3-3, impl Geo/Box 5-16, property Geo/Box/size 6-8,
    method Geo/Box/make 9-13, method Geo/Box/init 14-14, method Geo/Box/== 15-15`],
  scala: [code`
case class Box(size: Int) extends Base {
  private[a] def +:(other: Box) = s"＄{f("}")}" + '}'
  def later: Int
}
object Shapes:
  val limit = 'symbol
  def area(
    side: Int
  ): Int =
    val local = side; local
    local
  end area
extension (text: String)
  def twice = text * 2
given order: Ordering[Box] with
  def compare = 0
test("adds up"):
  check()
"a box" should "open" in {
}
`, `class Box 1-4, method Box/+: 2-2, method Box/later? 3-3, class Shapes 5-12, property Shapes/limit 6-6,
    method Shapes/area 7-12, impl String 13-14, method String/twice 14-14, impl order 15-16, method order/compare 16-16,
    test adds up 17-18, test open 19-20`],
  lua: [code`
local M = {
  ["on key"] = function() end,
}
--[==[ ]] function no() ]==]
function M.a:put(x)
for i = 1, 2 do if x then local y = [[end]] end end
repeat x() until x
end
local f = function()
  local function inner() end
end
it("adds up", function()
end)
getmetatable("").__mod = function() end
M[key] = function() end
`, `variable M 1-3, function M/on key 2-2, method M/a/put 5-8, function f 9-11, function f/inner 10-10,
    test adds up 12-13, function __mod 14-14, function M/[key] 15-15`],
  dart: [code`
import 'a.dart' show b;
abstract class Box<T> extends Base {
  final Map<String, int> sizes = {};
  Box.empty() : sizes = {}, b = r'\' {
    start('＄{f('}')}');
  }
  @override
  int get length => 1;
  void later();
  bool operator ==(Object other) => true;
  void Function(int)? pick<R>(R a) {
    if (a) { call(); }
    int inner() => switch (a) { Point() => 1 };
  }
}
enum Side { left(1), right(2); const Side(int a); }
extension on String { (int, int) pair() => (1, 2); }
void main() {
  test('adds up', () {
  });
}
`, `class Box 2-15, property Box/sizes 3-3, method Box/empty 4-6, method Box/length 7-8, method Box/later? 9-9,
    method Box/operator == 10-10, method Box/pick 11-14, function Box/pick/inner 13-13, enum Side 16-16,
    method Side/Side 16-16, impl String 17-17, method String/pair 17-17, function main 18-21, test main/adds up 19-20`],
  zig: [code`
const std = @import("std");
pub const Box = extern struct {
    size: u8 = '}',
    pub fn put(self: *const Box) error{Full}!struct { u8 } {
        const local =
            \\ } fn no() {
        ;
    }
};
extern "c" fn later() void;
test "adds up" {
}
`, "struct Box 2-9, property Box/size 3-3, method Box/put 4-8, function later? 10-10, test adds up 11-12"],
  ex: [code`
defmodule Shop.Box do
  @limit 3
  @doc """
  def no do
  """
  @spec put(t) ::
          t
  def put(%{end: ?"} = box) when box.end == :do do
    map(box, fn x -> ~r/end"/ end)
  end
  def put(_),
    do: "#{f("end")}"
  defp empty?(a \\ 1)
  defmacro a <<< b, do: a
  test "adds up", context do
  end
end
`, `module Shop.Box 1-17, variable Shop.Box/limit 2-2, function Shop.Box/put 6-10, function Shop.Box/put 11-12,
    function Shop.Box/empty?? 13-13, macro Shop.Box/<<< 14-14, test Shop.Box/adds up 15-16`],
  json5: [code`
{ // "no": {
  "a\"": "}",
  list: [
    { 'b': [1, 2] }
  ],
}
`, 'variable a\\" 2-2, property list 3-5, variable list/b 4-4'],
  yml: [code`
jobs:
  "a: b": &base
    steps:
    - run: |
        no: 1
        # text
      name: it's
    # Of the next.
    flow: [a,
      no: 1
    ]
    text: "a
      no: 1"
---
  url: http://a # no: 1
`, `property jobs 1-13, property jobs/a: b 2-13, property jobs/a: b/steps 3-7, variable jobs/a: b/steps/run 4-6,
    variable jobs/a: b/steps/name 7-7, variable jobs/a: b/flow 9-11, variable jobs/a: b/text 12-13,
    variable url 15-15`],
  toml: [code`
a.b = 1979-05-27 07:32:00
[tool."x.y"]
text = '''
[no]\'''
list = [
  ["no"],
]

# Of the next.
[[bin]]
dep = { path = "." }
`, `variable a/b 1-1, property tool/x.y 2-7, variable tool/x.y/text 3-4, property tool/x.y/list 5-7, property bin 10-11,
    variable bin/dep 11-11, variable bin/dep/path 11-11`],
};

async function parsed(extension: string, text: string) {
  const parser = await OWN_LANGUAGES.find(({ files }) => files.split(" ").includes(extension)).load();
  const lines = splitLines(text);
  const steps = parser(lines);
  for (let pauses = 0;; pauses++) {
    const { done, value } = steps.next();
    if (done) return { ...value, lines, pauses };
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

  test(`however a .${extension} file is broken, its definitions are in order, nested and nameRanges`, async () => {
    const pieces = text.match(/\w+ ?|\n *|"""|[^]/g);
    const piece = fc.constantFrom(...pieces);
    const edits = fc.array(fc.tuple(fc.nat(pieces.length), fc.nat(6), fc.array(piece, { maxLength: 3 })));
    const edited = edits.map((all) => all.reduce((now, [at, cut, more]) => now.toSpliced(at, cut, ...more), pieces));
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(edited, fc.array(piece, { maxLength: 60, size: "max" })),
        async (parts) => assertSound(await parsed(extension, parts.join(""))),
      ),
      runs(400),
    );
  });

  test(`a .${extension} file that is minified, unbalanced or deep is parsed in time, with pauses`, async () => {
    const units = ["(", "fun a(){", "class A{", "def a do ", '{"a":', '"${', "a<", "a.", "- ", "@a ", "a=function() "];
    for (const unit of [...units, text.replaceAll("\n", " "), text.replace(/[)\]}]|end/g, "")]) {
      const started = performance.now();
      const { pauses } = await parsed(extension, unit.repeat((1 << 17) / unit.length));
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

test("a head runs from a definition's start to its body", async () => {
  const heads = {
    kt: ["fun f(a: Int = 1): Int ", "= a"],
    scala: ["class A(b: Int)", ":\n  c()"],
    lua: ["function f(a) ", "g() end"],
    dart: ["A() : b = {} ", "{}"],
    ex: ["def f(a) when a > 1, ", "do: a"],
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
