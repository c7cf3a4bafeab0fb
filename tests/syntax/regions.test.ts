import assert from "node:assert/strict";
import { test } from "node:test";
import type { Extent } from "../../src/symbols/definition.ts";
import { parsed, textOf } from "./parsed.ts";

// For each file: its text, its calls, and its strings and comments, which are joined by `|`.
// deno-fmt-ignore
const REGIONS: Record<string, [text: string, calls: string, strings: string, comments: string]> = {
  "a.ts": ["// c()\n@dec class A { @b.opt() m(s: string) { /* 😀 */ this.store.load(`a${f('x')}b`);" +
    " new n.B<T>(); } }\nawait g<T>(/r/); h!(); a().b();",
    "dec opt load f B g h a b", "`a|'x'|b`|/r/", "// c()|/* 😀 */"],
  "a.tsx": ["const a = <ui.Card x='y'><Row />hi</ui.Card>;", "Card Row", "'y'|hi", ""],
  "a.py": ['"""doc"""\n@app.route("/")\n@wraps\ndef f():\n  "more"\n  a.b(f"x{g()}y") # c\n',
    "route wraps b g", '"/"|f"x|y"', '"""doc"""|"more"|# c'],
  "a.rs": ["#[cfg(all(a))]\nfn f() { a::b::<T>(); x.y(); S { a: 'c' }; /* c */ assert!(g(\"s\"), v![x.h()], n," +
    " T { a });\nm! { fn no() {} } }",
    "b y S assert g v h T m", "'c'|\"s\"", "/* c */"],
  "a.go": ["package p\nfunc f() { a.B(`r`); _ = &p.S{}; _ = []int{}; g[int](1) } // c", "B S g", "`r`", "// c"],
  "a.java": ['class A { @Test void m() { a.b("s"); new p.B<T>(); /* c */ } }', "Test b B", '"s"', "/* c */"],
  "a.c": ['#define M(x) if (x) g("s") // d\nvoid f(void) { p->op(1); (*fp)(\'c\'); } /* c */',
    "g op fp", "\"s\"|'c'", "// d|/* c */"],
  "a.cpp": ['void f() { a::b<T>(R"(r)"); new n::C(); x.y<T>(); }', "b C y", 'R"(r)"', ""],
  "a.cs": ['class A { [Fact] void M() { a?.B<T>($"x{G()}y"); new N.C(); } } // c', "Fact B G C", '$"x|y"', "// c"],
  "a.rb": ['def m(a, b: 1)\n  c = a\n  puts "x#{c.size}y", b\n  save # c\n  A::B.new\nend\nc',
    "puts size save B new c", '"x|y"', "# c"],
  "a.php": ['<?php\nf("a{$x->m()}b"); A::s(); new \\N\\B(); // c', "f m s B", '"a{|}b"', "// c"],
  "a.sh": ["run \"a$(sub 'x')b$v\" # c\nother", "run sub other", "\"a|'x'|b|\"", "# c"],
};

for (const [path, [text, ...wanted]] of Object.entries(REGIONS)) {
  test(`the calls, strings and comments of ${path} are told apart`, async () => {
    const { regions, lines } = await parsed(path, text);
    const joined = (extents: Extent[] = [], by = "|") => extents.map((extent) => textOf(lines, extent)).join(by);
    assert.deepEqual([joined(regions?.calls, " "), joined(regions?.strings), joined(regions?.comments)], wanted);
  });
}

// For each file: its text, and each definition's head, or its name where it has no body. `?` marks a declaration.
// deno-fmt-ignore
const HEADS: Record<string, [text: string, heads: string[]]> = {
  "a.ts": ["function f(a: 1): 1;\nfunction f(a) {}\nconst g = (a) => a;\nabstract class A { abstract m(): 1 }",
    ["?f", "function f(a)", "const g = (a) =>", "abstract class A", "?m"]],
  "a.py": ["@t.overload\ndef f(): pass\ndef g():\n  'doc'\n  ...\ndef h(\n  a,\n):\n  # c\n  return ...",
    ["?@t.overload\ndef f():", "?def g():", "def h(\n  a,\n):"]],
  "a.rs": ["mod m;\ntrait T { fn a(); fn b() {} }\nmacro_rules! r { () => {} }",
    ["?m", "trait T", "?a", "fn b()", "macro_rules! r"]],
  "a.go": ["package p\ntype I interface { M() }\ntype S struct { a int }\nfunc asm()\nfunc (s S) M() {}",
    ["type I interface", "?M", "type S struct", "?asm", "func (s S) M()"]],
  "a.java": ["interface I { void a(); default void b() {} }", ["interface I", "?a", "default void b()"]],
  "a.cs": ["interface I { void A(); int B() => 1; int P { get; } }", ["interface I", "?A", "int B()", "int P"]],
  "a.php": ["<?php\ninterface I { function a(); }\nfunction b() {}", ["interface I", "?a", "function b()"]],
  "a.rb": ["def a(x)\n  # c\n  x\nend", ["def a(x)"]],
  "a.c": ["#define M(x) x\nint f(void)\n{\n}", ["#define M(x)", "int f(void)"]],
  "a.sh": ["f() { a; }", ["f()"]],
};

for (const [path, [text, heads]] of Object.entries(HEADS)) {
  test(`the definitions of ${path} say where their bodies start, and whether they only declare`, async () => {
    const { definitions, lines } = await parsed(path, text);
    const found = definitions.map(({ start, body, names, isDeclaration }) =>
      (isDeclaration ? "?" : "") + (body ? textOf(lines, { start, end: body }).trim() : names.join("/"))
    );
    assert.deepEqual(found, heads);
  });
}
