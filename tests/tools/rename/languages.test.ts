import { asks, refused, testRenames, to } from "./marked.ts";

// deno-fmt-ignore
testRenames([
  ["TypeScript: imports, re-exports and namespaces change, and aliases stay", {
    "a.ts": "export function «open»() {}\nexport default «open»;\n",
    "b.ts": 'export { «open», «open» as enter } from "./a";\n',
    "c.ts": 'import * as all from "./b";\nimport { enter, «open» as go } from "./b";\nall.«open»(enter, go);\n' +
      "const { «open|start: open» } = all;\nopen();\n",
  }, to("a.ts:open", "start")],
  ["a variable in a shorthand keeps its key", {
    "a.ts": "function f({ «a|a: b» = 1 }) {\n  ({ «a|a: b» } = { «a|a: b» });\n  return «a»;\n}\nconst a = 1;\n",
  }, to("f/a", "b")],
  ["a field in a shorthand keeps its variable", {
    "a.ts": "interface P { «a»: number }\nfunction f({ «a|b: a» }: P): P {\n  return { «a|b: a» };\n}\n" +
      "const p: P = { «a»: 1 };\np.«a» + p['«a»'];\n",
  }, to("P.a", "b")],
  ["a key that is assigned to is unsure",
    { "a.ts": "class P { a = 1 }\nlet a;\n({ a } = new P());\n" }, to("P.a", "b"), asks("3:")],
  ["a key in a type's string is sure",
    { "a.ts": 'type P = { «a»: 1 };\ntype Q = P["«a»"] | Pick<P, "x" | "«a»" | "y">;\nlog("a");\n' }, to("P.a", "b")],
  ["CommonJS", {
    "a.js": "function «f»() {}\nmodule.exports = { «f» };\n",
    "b.js": 'const { «f» } = require("./a");\n«f»();\nrequire("./a").«f»();\n',
  }, to("a.js:f", "g")],
  ["a method takes its whole family along, and no other", {
    "a.ts": "interface I { «run»(): void }\nclass A implements I { «run»() {} }\n" +
      "class B extends A { «run»() { super.«run»(); } }\n" +
      "class C implements I { «run»() {} }\nfunction f(x: B | C, i: I) { x.«run»(); i.«run»(); }\n",
  }, to("B.run", "go")],
  ["a class that only fits the interface is unsure",
    { "a.ts": "interface I { run(): void }\nclass A { run() {} }\n" }, to("A.run", "go"),
    asks("1:interface", "same shape")],
  ["and if it is chosen, its own uses change too", {
    "a.ts": "interface I { «run»(): void }\nclass A { «run»() {} }\nnew A().«run»();\n",
  }, to("I.run", "go", { unsure: ["a.ts:2"] })],
  ["a parameter that is a field",
    { "a.ts": "class A {\n  constructor(private «n»: number) { «n»++; }\n  f() { return this.«n»; }\n}\n" },
    to("A.n", "m")],
  ["a private name", { "a.js": "class A { «#n» = 1; n = 2; f() { return this.«#n»; } }\n" }, to("A.#n", "#m")],
  ["a member may be a reserved word", { "a.ts": "class A { «f»() { this.«f»(); } }\n" }, to("A.f", "delete")],
  ["a component's parameter keeps its attribute", {
    "a.tsx": "function Card({ «title|title: text» }) { return <b>{«title»}</b>; }\n<Card title='a' />;\n",
  }, to("Card/title", "text")],
  ["a component keeps its capital", { "a.tsx": "function Card() {}\n<Card />;\n" }, to("Card", "card"),
    refused("a.tsx:2")],
  ["a file of types changes with its script",
    { "a.js": "export function «f»() {}\n", "a.d.ts": "export function «f»(): void;\n" }, to("a.js:f", "g")],
  ["an interface that another module adds to is unsure there", {
    "a.ts": "export interface «Env» {}\n",
    "b.ts": 'export {};\ndeclare module "./a" {\n  interface «Env» { next: «Env» }\n}\n',
  }, to("a.ts:Env", "Vars", { unsure: ["b.ts:3"] })],
  ["a member of a global namespace is unsure elsewhere",
    { "a.d.ts": "declare namespace N { interface I {} }\n", "b.ts": "export let i: N.I;\n" }, to("N.I", "J"),
    asks("global name")],
  ["an import's name may be taken in its file",
    { "a.ts": "export const a = 1;\n", "b.ts": 'import { a } from "./a";\nconst b = 2;\n' }, to("a.ts:a", "b"),
    refused("b.ts:2")],
  ["an alias may be the new name already",
    { "a.ts": "export const «a» = 1;\n", "b.ts": 'import { «a» as b } from "./a";\nb;\n' }, to("a.ts:a", "b")],
  ["a name that would shadow is refused",
    { "a.ts": "const x = 1;\nfunction f(y) {\n  return x + y;\n}\n" }, to("f/y", "x"), refused("shadow", "a.ts:3")],
  ["so is one that would hide a global",
    { "a.ts": "function f() {\n  fetch(1);\n}\n" }, to("f", "fetch"), refused("shadow", "a.ts:2")],
  ["and one that would be shadowed",
    { "a.ts": "const x = 1;\nfunction f(y) {\n  return x;\n}\n" }, to("x", "y"), refused("shadowed", "a.ts:3")],
  ["and one that a body declares", { "a.ts": "function f(x) {\n  let y;\n}\n" }, to("f/x", "y"), refused("a.ts:2")],
  ["a name in an unrelated scope is free", { "a.ts": "function f(«x») { «x»; }\nfunction g(y) {}\n" }, to("f/x", "y")],
  ["a name that a subclass has is taken",
    { "a.ts": "class A { f() {} }\nclass B extends A {\n  g() {}\n}\n" }, to("A.f", "g"), refused("a.ts:3")],
  ["so is one that a base has",
    { "a.ts": "class A { f() {} }\nclass B extends A { g() {} }\n" }, to("B.g", "f"), refused("a.ts:1")],
  ["a constructor has no name of its own",
    { "a.ts": "class A { constructor() {} }\n" }, to("A.constructor", "make"), refused("rename its class")],

  ["Python: __all__, annotations in quotes and modules", {
    "p/__init__.py": 'from .a import «Cart»\n__all__ = ["«Cart»"]\n',
    "p/a.py": 'class «Cart»:\n    def copy(self) -> "«Cart»": ...\n',
    "b.py": "import p\nfrom p import «Cart» as C\np.«Cart»(C)\n",
  }, to("Cart", "Basket")],
  ["a parameter changes in calls and in overrides", {
    "a.py": "class A:\n    def f(self, «n»):\n        return «n»\nclass B(A):\n    def f(self, «n»): ...\n",
    "b.py": "from a import B\nn = 1\nB().f(«n»=n)\n",
  }, to("A.f.n", "count")],
  ["an attribute changes wherever it is assigned", {
    "a.py": "class A:\n    def __init__(self, n):\n        self.«n» = n\nclass B(A):\n    def f(self):\n" +
      "        self.«n» = 2\nB(1).«n»\n",
  }, to("A.n", "m")],
  ["a property changes with its setter", {
    "a.py": "class A:\n    @property\n    def «n»(self): ...\n    @«n».setter\n    def «n»(self, v): ...\n",
  }, to("A.n", "m")],
  ["mixins that meet in a class are one family",
    { "a.py": "class A:\n    def «f»(self): ...\nclass B:\n    def «f»(self): ...\n",
    "b.py": "from a import *\nclass C(A, B): ...\n" },
    to("A.f", "g")],
  ["a name in getattr is unsure",
    { "a.py": 'class A:\n    def f(self): ...\ngetattr(A(), "f")\n' }, to("A.f", "g"), asks("(in a string)")],
  ["one in __slots__ is sure", {
    "a.py": 'class A:\n  __slots__ = ["«n»"]\n  def f(self): self.«n» = 1\n',
    "b.py": 'class B:\n  __slots__ = ["n"]\n  def f(self): self.n = 1\n',
  }, to("A.n", "m")],
  ["an import with a fallback is unsure",
    { "a.py": "def f(): ...\n", "b.py": "try:\n    from a import f\nexcept ImportError:\n    f = None\nf()\n" },
    to("a.py:f", "g"), asks("5:f()")],
  ["a wildcard would pass over a name with an underscore",
    { "a.py": "def f(): ...\n", "b.py": "from a import *\nf()\n" }, to("f", "_f"), refused("b.py:2")],
  ["a special method keeps its name", { "a.py": "class A:\n    def __len__(self): ...\n" }, to("A.__len__", "size"),
    refused("language")],
  ["a method that only a foreign base may call needs a decision",
    { "a.py": "from lib import Base\nclass A(Base):\n    def start(self): ...\n" }, to("A.start", "go"),
    asks("of Base outside")],
  ["a builtin is not shadowed", { "a.py": "def f(n):\n    return len(n)\n" }, to("f.n", "len"), refused("a.py:2")],

  ["Go: a method changes with its interface and all that implement that", {
    "go.mod": "module m\n",
    "a.go": "package m\ntype I interface{ «Run»(n int) }\ntype A struct{}\nfunc (A) «Run»(n int) {}\n" +
      "func f(i I) { i.«Run»(1) }\n",
    "b/b.go": "package b\ntype B struct{}\nfunc (*B) «Run»(n int) {}\ntype C struct{}\nfunc (C) Run() {}\n",
  }, to("A.Run", "Start")],
  ["an embedded type names a field", {
    "a.go": "package m\ntype «Base» struct{}\ntype A struct{ *«Base» }\nvar a = A{«Base»: &«Base»{}}\n" +
      "var b = a.«Base»\n",
  }, to("a.go:2", "Core")],
  ["and that field has no name of its own",
    { "a.go": "package m\ntype B struct{}\ntype A struct{ B }\n" }, to("A.B", "C"), refused("rename that")],
  ["a function changes for each system", {
    "a_linux.go": "package m\nfunc «f»() {}\n", "a_windows.go": "package m\nfunc «f»() {}\n",
    "b.go": "package m\nvar g = «f»\n",
  }, to("a_linux.go:f", "h")],
  ["a name that another package uses keeps its capital",
    { "go.mod": "module m\n", "a/a.go": "package a\nfunc F() {}\n", "b.go": 'package m\nimport "m/a"\nvar _ = a.F\n' },
    to("F", "f"), refused("b.go:3")],
  ["a name in another file of the package is taken",
    { "a.go": "package m\nfunc f() {}\n", "b.go": "package m\nvar g = 1\n" }, to("f", "g"), refused("b.go:2")],
  ["so is that of an import there",
    { "a.go": "package m\nfunc f() {}\n", "b.go": 'package m\nimport "os"\nvar g = os.Args\n' }, to("f", "os"),
    refused("b.go")],
  ["a method of a standard interface needs a decision",
    { "a.go": "package m\ntype A int\nfunc (A) String() string\nvar s = A(1).String()\n" }, to("A.String", "Text"),
    asks("outside")],

  ["Java: a public class takes its constructors and its file along", {
    "p/«Cart».java": "package p;\npublic class «Cart» {\n  «Cart»() {}\n  static class Item {}\n}\n",
    "q/B.java": "package q;\nimport p.«Cart»;\nimport p.«Cart».Item;\nclass B { «Cart» c = new «Cart»(); }\n",
  }, to("Cart", "Basket"), { complete: true, has: ["is moved from p/Cart.java"] }],
  ["a class of the package has its name taken",
    { "A.java": "public class A {}\n", "B.java": "public class B {}\n" }, to("A", "B"), refused("B.java")],
  ["one overload, with its overrides", {
    "A.java": "class A {\n  void «f»(int a) {}\n  void f() { «f»(1); f(); }\n  int f;\n}\n",
    "B.java": "class B { A a = new A() { void «f»(int b) {} }; }\n",
  }, to("A.java:2", "g")],
  ["an import of several overloads is unsure", {
    "p/A.java": "package p;\nclass A {\n  static void f(int a) {}\n  static void f() {}\n}\n",
    "p/B.java": "package p;\nimport static p.A.f;\nclass B {}\n",
  }, to("A.java:3", "g"), asks("2:import")],
  ["a method that implements an interface only for a subclass", {
    "I.java": "interface I { void «f»(); }\n", "A.java": "class A { public void «f»() {} }\n",
    "B.java": "class B extends A implements I {}\n",
  }, to("I.f", "g")],
  ["a constant of an enum, in a switch", {
    "E.java": "enum E { «ON», OFF }\n",
    "A.java": "class A {\n  static final int ON = 1;\n  void f(E e, int n) {\n    switch (e) { case «ON»: }\n" +
      "    switch (n) { case ON: }\n  }\n}\n",
  }, to("E.ON", "UP")],
  ["an override of a foreign method is refused",
    { "A.java": "class A implements Runnable {\n  @Override public void run() {}\n}\n" }, to("A.run", "go"),
    refused("Runnable")],
  ["a local may not hide a field that is read",
    { "A.java": "class A {\n  int n;\n  int f(int m) {\n    return n;\n  }\n}\n" }, to("A.f.m", "n"),
    refused("A.java:4")],

  ["Rust: a trait's method, in every impl", {
    "src/lib.rs": "trait T { fn «f»(&self); }\nstruct A;\nimpl T for A { fn «f»(&self) {} }\nstruct B;\n" +
      "impl B { fn f(&self) {} }\n" +
      "fn g(a: A, b: B) { a.«f»(); b.f(); T::«f»(&a); }\n",
  }, to("T::f", "h")],
  ["a field in shorthands", {
    "src/lib.rs": "struct S { «a»: u8 }\nfn f(s: S) -> S {\n  let S { «ref mut a|b: ref mut a» } = s;\n" +
      "  S { «a|b: a» }\n}\n",
  }, to("S.a", "b")],
  ["a local in shorthands and formats", {
    "src/lib.rs": 'struct S { a: u8 }\nfn f(s: S) -> S {\n  let S { «mut a|a: mut b» } = s;\n  println!("{«a»}");\n' +
      '  S { «a|a: b» }\n}\n',
  }, to("f/a", "b")],
  ["a module takes its files along", {
    "src/lib.rs": "mod «net»;\nuse «net»::tcp::open;\n", "src/«net».rs": "pub mod tcp;\n",
    "src/«net»/tcp.rs": "pub fn open() { crate::«net»::tcp::open() }\n",
  }, to("src/lib.rs:net", "wire")],
  ["a method of a foreign trait is refused",
    { "src/lib.rs": "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n" }, to("A::drop", "end"), refused("Drop")],

  ["C: a function, its prototype and its pointers, and no static namesake", {
    "a.h": "int «f»(void);\n", "a.c": '#include "a.h"\nint «f»(void) { return 0; }\n',
    "b.c": '#include "a.h"\nint (*p)(void) = «f»;\n', "c.c": "static int f(void) { return f(); }\n",
  }, to("a.c:f", "g")],
  ["a name that the linker has is taken",
    { "a.c": "int f(void) { return 0; }\n", "b.c": "int g(void) { return 0; }\n" }, to("f", "g"), refused("b.c:1")],
  ["C++: a class with its constructor and destructor", {
    "a.hpp": "class «A» {\n  «A»();\n  ~«A»();\n};\n",
    "a.cpp": '#include "a.hpp"\n«A»::«A»() {}\n«A»::~«A»() {}\n«A» a;\n',
  }, to("a.hpp:1", "B")],
  ["a virtual method, declared and defined apart", {
    "a.hpp": "struct A { virtual void «f»(); };\nstruct B : A { void «f»() override; };\n",
    "a.cpp": '#include "a.hpp"\nvoid A::«f»() {}\nvoid B::«f»() { A::«f»(); }\n',
  }, to("B::f", "g")],
]);
