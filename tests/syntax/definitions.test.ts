import assert from "node:assert/strict";
import { test } from "node:test";
import { grep, memorySource } from "../../mod.ts";
import type { Definition } from "../../src/symbols/definition.ts";
import { parsed, textOf } from "./parsed.ts";

function pathOf({ parent, names }: Definition): string {
  return [...parent ? [pathOf(parent)] : [], ...names].join("/");
}

// What each case shows, its file and text, and its definitions. `?` marks a declaration.
// deno-fmt-ignore
const CASES: [what: string, path: string, text: string, definitions: string[]][] = [
  ["a wrapped function is named, but not what `map` or `useMemo` gives", "a.tsx",
    "export default memo(function Card() {\n  const f = React.useCallback(() => {}, []);\n" +
    "  const v = useMemo(() => 1), w = v.map(() => 1);\n});\nconst Row = memo(forwardRef(() => {}));\n" +
    "const Own = any(function Own() {});\nconst g = (() => {}) as G;",
    ["function Card", "function Card/f", "function Row", "function Own", "function g"]],
  ["a function keeps its own name", "a.js",
    "module.exports = function foo() {};\nx.onload = function handle() {};\nrun(function step() {}, class K {});",
    ["function foo", "function onload", "function onload/handle", "function step", "class K"]],
  ["test blocks go by their titles", "a.ts",
    "describe('a b', () => {\n  it.only(`c`, async () => { const local = 1; });\n" +
    "  test.each([1])('d %s', () => {});\n" +
    "  it('has no body');\n});\nDeno.test({ name: 'e', fn() {} });\nDeno.test(function f() {});\n" +
    "t.map('no', () => {}); test('no', 1).then(() => {});",
    ["test a b", "test a b/c", "test a b/d %s", "test e", "method e/fn", "test f"]],
  ["RSpec's blocks go by their titles", "a.rb",
    "RSpec.describe A::B do\n  context 'x' do\n    it(\"y\") { }\n    it { }\n  end\nend\ndef <=>(a) end",
    ["test A::B", "test A::B/x", "test A::B/x/y", "function <=>"]],
  ["Go's subtests go by their titles", "a.go",
    'package p\nfunc TestA(t *T) {\n  t.Run("b", func(t *T) {})\n  r.Run(":80")\n}',
    ["function TestA", "test TestA/b"]],
  ["the parameters of a Python type alias are no part of its name", "a.py",
    "type Pair[T] = tuple[T, T]\ntype Plain = int",
    ["type Pair", "type Plain"]],
  ["only the scripts of Vue are read", "a.vue",
    "<template>function no() {}</template>\n<!-- <script>function no() {}</script> -->\n" +
    '<script setup lang="ts" generic="T extends A<B>">\nfunction yes<T>(a: T) {}\n</script>\n<style>a {}</style>',
    ["function yes"]],
  ["both scripts of Svelte are read", "a.svelte",
    "<script module>function a() {}</script>\n<p>it's</p>\n<script>function b() {}</script>",
    ["function a", "function b"]],
  ["C may use the keywords of C++ as names", "a.c",
    "int new(int class, int this) { return class; }\nint delete(struct template *try) {}",
    ["function new", "function delete"]],
  ["a header is C unless its code is C++", "a.h",
    "/*\n * class A { like a::b }\n */\nint new(int class);",
    ["?function new"]],
  ["a header of C++ is read as that", "b.h",
    "class A {\n  A();\n  X_API ~A();\n  int &at(int) const;\n  explicit operator bool() const { }\n  int n;\n};",
    ["class A", "?method A/A", "?method A/~A", "?method A/at", "method A/operator bool"]],
  ["a macro gives the name inside it", "b.c",
    "SYSCALL_DEFINE2(read, unsigned int, fd,\n\tchar __user *, buf)\n{\n\tLOOP(x) { }\n}\n" +
    "SYSCALL_DEFINE0(getpid) {}\nUNUSED(static void g(int a)) {}\nAB f(void) {}",
    ["function read", "function getpid", "function g", "function f"]],
  ["a test's macro gives its suite and name, or its title", "a.cc",
    'namespace {\n  TEST_F(Suite,\n  Name) {}\n}\nTEST_CASE("a (title", "[tag]") {}',
    ["test Suite/Name", "test a (title"]],
  ["a prototype declares, but a pointer or a macro's variable does not", "c.c",
    "API_X char *a(int);\nint (*pointer)(int);\nstatic DEFINE_MUTEX(lock);\nvoid b(void) { int local(void); }",
    ["?function a", "function b"]],
  ["conditionals that split a bracket or a head hide nothing", "d.c",
    "#ifdef A\nint a(int x)\n#else\nint a(void)\n#endif\n{\n#if B\n  if (x) {\n#else\n  if (y) {\n#endif\n  }\n}\n" +
    "#if C\nint b() {}\n#else\nint b() {}\n#endif\n#define M do { /* c */ \\\n  f(); } while (0)\nint c() {}",
    ["function a", "function b", "function b", "macro M", "function c"]],
  ["a body that cannot be read hides no function after it", "f.c",
    "int a(void)\n{\n\tif (x) {\n\tEND_IF;\n}\nint b(void)\n{\n\tdo {\n\tEND_DO;\n}\nint c(void) {\n}\n",
    ["function a", "function b", "function c"]],
  ["a call signature after a lone `>` hides nothing", "a.ts",
    "interface A {\n  <T>(a: T): B<\n    T\n  >\n\n  // c\n  <\n    U,\n  >(a: U): B<U>\n  in: 1\n}\n" +
    "class C { static accessor a; m() {} }",
    ["interface A", "class C", "method C/m"]],
  ["what is loaded is a definition only if it is exported", "a.js",
    'export const a = require("a"), { b } = await import("b");\nconst c = require("c"), d = await import("d");',
    ["variable a", "variable b"]],
  ["what `map` gives to an export is no function", "a.js",
    "exports.a = all.map(() => 1);\nexports.b = any(() => 1);",
    ["variable a", "function b"]],
  ["a function may be bound to a computed member", "a.js",
    'A.prototype[m] = function () {};\nx["k"] = () => 1;',
    ["function A.prototype[m]", "function k"]],
  ["a function that is called at once holds no locals", "a.js",
    "(function () { var a = 1; }).call(this);\n(function () { var b = 1; }());\n" +
    "!function (root, make) {}(this, (function () { var c = 1; }));\nrun(function () { var local; });",
    ["variable a", "variable b", "variable c"]],
  ["the arguments of a specialization are no part of its name", "a.cc",
    "template <class T> struct n::a<T, v<decltype(std::d<T>().f())>> {};",
    ["struct n/a"]],
  ["items in `cfg_if!` are found", "a.rs",
    "cfg_if! { if #[cfg(a)] { fn d() {} } else { fn e() {} } }",
    ["function d", "function e"]],
];

// Valid code that its grammar rejects, and the calls in it.
const REJECTED: [path: string, text: string, calls: string[]][] = [
  ["a.ts", "interface A {\n  <T>(): B<\n    T\n  >\n  <U>(): U\n  in?: 1\n  abstract: 2\n}\nf();", ["f"]],
  ["a.jsx", 'const A = () => <a href="/x?a=1&b=2">{f(c & d)} R&D, Q & A</a>;', ["a", "f"]],
  ["a.tsx", 'const A = () => <a href="/x?a=1&b=2">R&D, Q & A</a>;', ["a"]],
  ["a.py", "class A[T = int, U: B[C] = D]:\n  x = f()", ["f"]],
  ["a.java", "class A { void m(Object @Nullable ... a) { f(); } }", ["Nullable", "f"]],
  ["a.rs", 'unsafe extern "C" { pub safe fn a(); }\nfn b() { f() }', ["f"]],
  ["a.c", "void m() { a = of(p, struct b,\n c); x = min_t(unsigned int, a, f()); }", ["of", "min_t", "f"]],
  ["a.cs", "interface I\n#if A\n : B\n#endif\n{\n  T M()\n#if A\n  => F();\n#else\n  ;\n#endif\n}", ["F"]],
];

for (const [path, text, calls] of REJECTED) {
  test(`valid code that the grammar of ${path} rejects is read`, async () => {
    for (const saved of [text, text.replaceAll("\n", "\r\n")]) {
      const { file, regions, lines } = await parsed(path, saved);
      assert.deepEqual(file.facts.unparsed, []);
      assert.deepEqual(regions?.calls.map((extent) => textOf(lines, extent)), calls);
    }
  });
}

for (const [what, path, text, wanted] of CASES) {
  test(what, async () => {
    for (const saved of [text, text.replaceAll("\n", "\r\n")]) {
      const { definitions, lines } = await parsed(path, saved);
      assert.deepEqual(
        definitions.map((each) => `${each.isDeclaration ? "?" : ""}${each.kind} ${pathOf(each)}`),
        wanted,
      );
      for (const { names, nameRanges } of definitions) {
        const written = nameRanges.map((extent) => textOf(lines, extent)).join(" ");
        assert.ok(names.every((name) => written.includes(name)), `${names} is not spelled in ${written}`);
      }
    }
  });
}

test("what is masked from a grammar still has its regions", async () => {
  const regionsOf = async (path: string, text: string) => {
    const { regions, lines } = await parsed(path, text);
    return [regions?.calls, regions?.comments].map((extents = []) => extents.map((extent) => textOf(lines, extent)));
  };
  assert.deepEqual(
    await regionsOf(
      "e.c",
      "void f() {\n  list_for_each(a, b) {}\n#if ON(x)\n  if (a) {\n#else // c\n  if (g()) {\n#endif\n}}",
    ),
    [["list_for_each", "ON", "g"], ["// c"]],
  );
  assert.deepEqual(
    await regionsOf("b.vue", '<Row @click="save()"/><!-- no() --><script>load()</script>'),
    [["Row", "save", "load"], ["<!-- no() -->"]],
  );
});

test("a secret in a test's title is not shown in its name", async () => {
  const source = memorySource({ "a.js": "it('uses hunter2', () => {\n  hit;\n});" });
  const hide = [{ path: "a.js", spans: [{ start_line: 1, start_column: 10, end_line: 1, end_column: 16 }] }];
  const { matches } = await grep({ pattern: "hit", symbols: true }, { source, hide });
  assert.deepEqual(matches.map(({ symbol }) => symbol?.name), ["[hidden]"]);
});
