// Uses that follow from a rule or a convention of one language, which the plain scopes do not show.
import { asks, refused, testRenames, to } from "./marked.ts";

const ALL = { unsure: ["all"] };
const CRATE = { "Cargo.toml": '[package]\nname = "m"\n' };
const WIDGET = "class «Box» {\n public:\n  «Box»();\n  ~«Box»();\n  void m();\n};\n";
const FIXTURE = "import pytest\n@pytest.fixture\ndef «db»(): ...\n";

// deno-fmt-ignore
testRenames([
  ["an enum names its own members with no receiver",
    { "a.ts": "export enum C { «A», B = «A» + 1 }\nconst A = C.«A»;\n" }, to("C.A", "Z")],
  ["JSX attributes are the props of the component's type", {
    "package.json": '{"dependencies":{"router":"1"}}',
    "a.tsx": 'import { Link } from "router";\ninterface P { «label»: string }\n' +
      "function A({ «label|text: label» }: P) { return <input label={label} />; }\n" +
      "const B: React.FC<P> = () => null;\n" +
      'const x = <A «label»="a"><B «label»="b" /><Link label="d" /></A>;\n',
  }, to("P.label", "text")],
  ["an attribute of a wrapped component is unsure", {
    "a.tsx": 'import { memo } from "react";\ninterface P { label: string }\n' +
      'const A = memo((p: P) => null);\n<A label="a" />;\n',
  }, to("P.label", "text"), asks("4:")],
  ["an attribute that the workspace declares for an element is unsure", {
    "a.ts": "export interface Form { action: string }\nexport interface IntrinsicElements { form: Form }\n",
    "b.tsx": '<form action="a" />;\n',
  }, to("Form.action", "url"), asks("b.tsx")],
  ["a parameter is no attribute",
    { "a.jsx": "function A({ «a|a: b» }) {\n  return <A a={«a»}><B a={«a»} /></A>;\n}\n" }, to("A.a", "b")],
  ["a static method of JavaScript has overrides", {
    "a.ts": "class A { static «s»() {} static t() { this.«s»(); } }\nclass B extends A { static «s»() {} s() {} }\n",
  }, to("A.s", "z")],
  ["keyof makes keys and strings unsure", {
    "a.ts": "export interface O { «t»: 1 }\nconst n: Record<keyof O, 1> = { «t»: 1 };\nget<keyof O>('«t»');\n",
  }, to("O.t", "z", ALL)],
  ["the key of a module's mock is unsure", {
    "a.ts": "export function «f»() {}\n",
    "a.test.ts": 'import { «f» } from "./a";\nvi.mock("./a", () => ({ «f»: vi.fn() }));\nlog({ f: «f» });\n',
  }, to("a.ts:f", "g", ALL)],
  ["another block of a namespace may use its export", {
    "a.ts": "export namespace N { export const a = 1; }\nexport namespace N { export const b = a; }\n",
  }, to("N.a", "z"), asks("2:")],
  ["a name is taken that one file exports by another wildcard", {
    "a.ts": "export function f() {}\n", "b.ts": "export function g() {}\n",
    "index.ts": 'export * from "./a";\nexport * from "./b";\n',
  }, to("f", "g"), refused("taken at b.ts:1")],
  ["a name is taken that one file imports by another wildcard", {
    "a.py": "def f(): ...\n", "b.py": "def g(): ...\n", "c.py": "from b import *\nfrom a import *\ng()\n",
  }, to("f", "g"), refused("taken at b.py:1")],
  ["a component in kebab case needs an edit", {
    "a.ts": "export const MyBox = {};\n",
    "b.vue": '<template><my-box /></template>\n<script setup>\nimport { MyBox } from "./a";\n</script>\n',
  }, to("MyBox", "Card"), asks("needs an edit", "b.vue:1:")],
  ["a prop in the markup of another component needs an edit", {
    "MyBox.vue": '<script setup lang="ts">\ninterface P { topLine: string }\ndefineProps<P>();\n</script>\n',
    "b.vue": '<template><my-box a="b > c"\n :top-line="x" /></template>\n',
  }, to("P.topLine", "head"), asks("b.vue:2:")],

  ["calls that add to __all__",
    { "a.py": "class «A»: ...\n__all__ = []\n__all__.append('«A»')\n__all__.extend(['«A»'])\n" }, to("A", "B")],
  ["the path of a module is no use of a variable", {
    "a.py": "from .table import A\nfrom table import B\nfrom p.q.table import C\nfrom table.p import D\n" +
      "import p.table, p.q.table\nimport table as e, p.table as f\n«table» = A()\n«table».add()\n",
  }, to("a.py:7", "grid")],
  ["a type variable repeats its name", {
    "a.py": "«T» = TypeVar('«T»')\ndef f(x: «T»): ...\n", "b.py": "T = TypeVar('T')\n",
  }, to("a.py:T", "U")],
  ["no keyword names a rest parameter",
    { "a.py": "def f(x, **«kw»):\n    x.g(kw=«kw»)\nf(1, kw=2)\n" }, to("f.kw", "rest")],
  ["an import that the definition is a fallback for gets an alias", {
    "a.py": "try:\n    from x import «f|f as g»\nexcept ImportError:\n    def «f»(): ...\n«f»()\n",
  }, to("f", "g")],
  ["a fixture's parameters are unsure",
    { "conftest.py": FIXTURE.replace(/[«»]/g, ""), "test_a.py": "def test_a(db): ...\n" },
    to("conftest.py:db", "store"), asks("test_a.py")],
  ["a fixture's parameters change with their uses",
    { "conftest.py": FIXTURE, "test_a.py": "def test_a(«db»):\n    «db».open()\ndef helper(db): db.open()\n" },
    to("conftest.py:db", "store", ALL)],
  ["the keys of a TypedDict", {
    "a.py": "class D(TypedDict):\n    «k»: int\ndef f(d: D): return d['«k»']  # 'k'\nx: D = {'«k»': 1}\n",
  }, to("D.k", "z", ALL)],
  ["keywords that are passed on", {
    "a.py": "def f(«a»): ...\npartial(f, «a»=1)\nf(**{'«a»': 1})\nlog('a')\n",
  }, to("f.a", "b", ALL)],
  ["a mangled name needs an edit, and the answer is not complete",
    { "a.py": "class A:\n    def «__p»(self): ...\nA()._A__p()\n" }, to("A.__p", "__q", { unsure: ["none"] }),
    { status: "ok", complete: false, has: ["a.py:3:A()._A__p()"] }],

  ["the implied value of an annotation needs an edit", {
    "N.java": "@interface N { int value(); }\n", "U.java": "@N(value = 1)\nclass U {\n  @N(2) int a;\n}\n",
  }, to("N.value", "size"), { ...asks("U.java:3:"), lacks: ["U.java:1:"] }],
  ["the canonical constructor of a record", {
    "P.java": "record P(int «x») {\n  P(int «x») { this.«x» = «x»; }\n  P(int x, int y) { this(x); }\n}\n",
  }, to("P.java:1:x", "z")],
  ["a constructor is renamed by its class",
    { "A.java": "class A {\n  A() {}\n  Object a = new A();\n}\n" }, to("A.java:2", "B"), refused("rename its class")],

  ["the variants of a Rust function for other builds", {
    ...CRATE,
    "src/lib.rs": "fn g() {\n#[cfg(a)]\nfn «f»(n: u8) {}\n#[cfg(not(a))]\nfn «f»(_: u8) {}\n«f»(1) }\nfn f() {}\n",
  }, to("src/lib.rs:5", "z")],
  ["the variant of a method in another impl is unsure", {
    ...CRATE,
    "src/lib.rs": "struct S;\n#[cfg(a)]\nimpl S {\n  fn «f»() {}\n}\n#[cfg(not(a))]\nimpl S {\n  fn «f»() {}\n}\n" +
      "fn g() { S::«f»() }\n",
  }, to("src/lib.rs:4", "z", ALL)],
  ["the methods of a Go type that each system defines", {
    "go.mod": "module m\n",
    "a_linux.go": "package m\ntype T struct{}\nfunc (T) «m»() {}\n",
    "a_windows.go": "package m\ntype T struct{}\nfunc (T) «m»() {}\n",
    "b.go": "package m\nfunc f(t T) { t.«m»() }\n",
  }, to("a_linux.go:3", "z")],
  ["the variants of a C function for other builds", {
    "a.c": "#if A\nstatic int «f»(int a) { return 1; }\n#else\nstatic int «f»(int a) { return 2; }\n#endif\n" +
      "int g() { return «f»(1); }\n",
  }, to("a.c:2", "z")],
  ["a mention is shown with the path and the line that it now has",
    { "«Old».java": "public class «Old» {} // Old\n" }, to("Old", "Fresh"),
    { status: "ok", has: ["Fresh.java:1:public class Fresh {} // Old"] }],
  ["a width in a format string",
    { ...CRATE, "src/lib.rs": 'fn f(«w»: usize) { println!("{:«w»$} {0:>1.«w»$} w$", 1.0); }\n' }, to("f.w", "z")],
  ["a field in an attribute's format string",
    { ...CRATE, "src/lib.rs": '#[error("bad {«a»}")]\nstruct S { «a»: i32 }\n' }, to("S.a", "z", ALL)],

  ["a class of C++ whose constructor is defined outside it", {
    "a.hpp": WIDGET,
    "a.cpp": '#include "a.hpp"\n«Box»::«Box»() {}\n«Box»::~«Box»() {}\nvoid «Box»::m() {}\n' +
      "struct B : «Box» {\n  B() : «Box»() {}\n};\n",
  }, to("Box", "Card")],
  ["a member's initializer means the field",
    { "a.cpp": "struct A {\n  int «n»;\n  A(int n) : «n»(n) {}\n};\n" }, to("A.n", "z")],
  ["a member's initializer does not mean the parameter",
    { "a.cpp": "struct A {\n  int n;\n  A(int «n») : n(«n») {}\n};\n" }, to("a.cpp:3:n", "z")],
  ["the constructor of a specialization is unsure", {
    "a.hpp": "template <class T>\nclass «A» {};\ntemplate <> class «A»<int> {\n  «A»();\n};\n",
  }, to("a.hpp:2", "Z", ALL)],
  ["every block of a namespace changes", {
    "a.cpp": "namespace «n» { int a; }\nnamespace «n» { int b; }\nnamespace o { namespace n { int c; } }\n",
    "b.cpp": "namespace «n» { int d; }\n",
  }, to("a.cpp:1 n", "z")],
  ["nothing shadows a macro of C",
    { "a.h": "#define z 3\n", "a.c": '#include "a.h"\nint f(void) { int a = 1; return a; }\n' },
    to("f.a", "z"), refused("taken at a.h:1")],
  ["a macro of C takes no name of a local",
    { "a.h": "#define M 3\n", "a.c": '#include "a.h"\nint f(void) { int z = 1; return z; }\n' },
    to("M", "z"), refused("taken at a.c:2")],
]);
