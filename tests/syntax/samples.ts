// Samples of every language, for the tests beside this file.

// For each file: the symbol of each line that holds `hit`, and the text.
// deno-fmt-ignore
export const FORMS = {
  "a.ts": ["- load A A/m A/f N/I/g - default",
    "import hit from 'y';\nexport const load = async () => {\n  hit;\n};\n@hit\nexport class A {\n  @hit()\n" +
    "  m() {}\n  f = () => hit;\n}\nnamespace N { interface I { g(): hit } }\nconst one = hit;\n" +
    "export default function () { hit }"],
  "a.tsx": ["App B",
    "const App = memo(() => (\n  <b>{hit}</b>\n));\nfunction B<T,>() { const { x } = hit }"],
  "a.js": ["m o/k o/n/inner C/#p b",
    "A.prototype.m = function () { hit };\nconst o = {\n  'k': () => hit,\n  n() { function inner() { hit } }\n" +
    "};\nclass C { #p = () => hit }\n/* 😀😀 */ function a() {} function b() { hit }"],
  "a.py": ["A/B/m A/B/m A - LIMIT",
    "class A:\n  class B:\n    @hit\n    async def m(self):\n      x = hit\n  y = hit\nhit()\nLIMIT = hit\n"],
  "a.rs": ["Client/fmt T/f m/r S",
    "impl<T> fmt::Display for a::Client<T> {\n  #[hit]\n  fn fmt() {}\n}\ntrait T { fn f(hit: u8); }\n" +
    "mod m { macro_rules! r { () => { hit } } }\nstruct S { hit: u8 }"],
  "a.go": ["- Client/Timeout f S",
    "package hit\nfunc (c *Client[T]) Timeout() { hit }\nfunc f() { g := func() { hit } }\ntype S struct { hit int }"],
  "a.java": ["A/m A/B/B",
    "class A {\n  @hit\n  void m() {}\n  enum B { X; B() { hit(); } }\n}"],
  "a.c": ["M - p q t o",
    "#define M(x) \\\n  hit\nhit();\nstatic char **__init p(void)\n{\n  each(x) { hit; }\n}\n" +
    "int (*q(void))(int) { hit; }\ntypedef struct { int hit; } t;\nstruct ops o = {\n  .a = hit,\n};"],
  "a.cpp": ["n/List/at n/A/~A n/A/operator<",
    "namespace n {\ntemplate <class T> T &List<T>::at(int hit) {}\nclass A { ~A() { hit; }\n" +
    "bool operator<(A) { hit; } };\n}"],
  "b.cpp": ["W/m",
    "class API W : public Q {\n Q_OBJECT\n public:\n  void m() {\n list_for_each(a, b)\n hit; }\n};"],
  "a.cs": ["N/A/M N/A/P",
    "namespace N { class A {\n  [hit] void M() {}\n  int P { get => hit; }\n} }"],
  "a.rb": ["M/A/B/m M/A/B/n?",
    "module M\n  class A::B\n    def self.m\n      hit\n    end\n    def n? = hit\n  end\nend"],
  "a.php": ["f A/m",
    "<?php\nfunction f() { hit(); }\nclass A { public function m() { hit(); } }"],
  "script": ["f g -",
    "#!/usr/bin/env bash\nf() {\n  hit\n}\nfunction g { hit; }\nhit"],
  "a.md": ["- A A/B A/C A/C",
    "---\nhit: 1\n---\n# A #\n```sh\n# no\nhit\n```\n### B\nhit\n\nC\n--\nhit\n- x\n---\n#hit"],
  "broken.py": ["b",
    "def a(:\n  pass\n\ndef b():\n  hit\n"],
  "long.md": ["A",
    `# A\n${"`".repeat(200_000)}a\n${"`".repeat(200_000)}\nhit`],
  "wide.js": ["f",
    `var ${Array.from({ length: 20_000 }, (_, at) => `f${at}`).join("=1,")};\nfunction f() { hit }`],
  "a.toml": ["-",
    "hit"],
  "large.py": ["-",
    `def a():\n  hit\n${"# x\n".repeat(300_000)}`],
};

const code = (parts: TemplateStringsArray) => parts.raw[0].slice(1).replaceAll("＄", "$").replaceAll("´", "`");

// For each extension: a text, and its definitions. A `?` marks one that only declares.
// deno-fmt-ignore
export const SAMPLES: Record<string, [string, string]> = {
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
    test adds up 12-13, function __mod 14-14, function M[key] 15-15`],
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

/** A short sample of each language, by its path. */
export const TEXTS: [path: string, text: string][] = [
  ...Object.entries(FORMS).map(([path, [, text]]): [string, string] => [path === "script" ? "a.sh" : path, text])
    .filter(([, text]) => text.length < 2000),
  ...Object.entries(SAMPLES).map(([extension, [text]]): [string, string] => [`a.${extension}`, text]),
  [
    "a.vue",
    '<template><A :b="c(d)" v-for="e of f">{{ g }}</A></template>\n<script setup>\nfunction h() {}\n</script>\n',
  ],
  ["a.svelte", "<script>\nfunction a() {}\n</script>\n{#each b as c}<D on:click={() => e(c)} />{/each}\n"],
  ["b.rb", "x = <<~'SQL'\n  select 1\nSQL\ndef a(b)\n  %w[c #{d}]\nend\n"],
];
