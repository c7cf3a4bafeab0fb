import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";
import { DELEGATING, tunedWorkspace } from "../../support/internals.ts";
import { withTree } from "../../support/trees.ts";

const references = (symbol, more = {}) => ({ tool: "references", symbol, ...more });

const SHOP = {
  "cart.py": "class Base:\n    def save(self): ...\nclass Cart(Base):\n    total = 0\ndef spare(): ...\n",
  "pay.py":
    "from cart import Cart\ndef pay(cart: Cart, other):\n    cart.save()\n    other.save()\n    return cart.total\n",
  "web.py": "import pay\ndef post():\n    pay.pay(1, 2)\n    post()\n",
  "tests/test_web.py": "from web import post\ndef test_post():\n    post()\n",
  "notes.md": "Call spare.\n",
};
const MANY = Object.fromEntries(["a", "b", "c", "d"].map((name) => [`${name}.py`, "def run(): ...\nrun()\n"]));
const { "d.py": _, ...THREE } = MANY;
const RENAMED = {
  "a.ts": "export function f0() {}\n",
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((n) => [
    `r${9 - n}.ts`,
    `export { f${n - 1} as f${n} } from "./${n === 1 ? "a" : `r${10 - n}`}";\n`,
  ])),
  "app/main.ts": 'import { f8 } from "../r1";\nf8();\n',
};
const CROWD = Object.fromEntries(
  [..."abcdefghij"].map((name) => [`${name}-x.py`, `class ${name.toUpperCase()}:\n    def run(self): ...\n`]),
);
const hide = (rule) => ({ hide: [rule] });

// deno-fmt-ignore
testCases([
  ["sure uses come under their file and definition, and then the unsure ones with their reason",
    SHOP, references("Base.save"),
    { complete: true, ruled_out: 0, rows: ["cart.py:2 Base/save (method)", "pay.py", "[pay 2-5]",
      "3:cart.save()", "unsure:", "pay.py", "[pay 2-5]", "4:other.save() (unknown receiver)"] }],
  ["a method is found by the name of a class that inherits it",
    SHOP, references("Cart.save"), { has: ["Base/save", "3:cart.save()"] }],
  ["and so does read",
    SHOP, { tool: "read", symbol: "Cart.save" }, { has: ["def save", "inherited from Base/save"] }],
  ["a field has uses",
    SHOP, references("Cart.total"), { has: ["5:return cart.total"] }],
  ["depth goes on to each caller once, and names the tests last",
    SHOP, references("Base.save", { depth: 5, only: "calls" }),
    { has: ["depth 2:\nweb.py\n3:post > pay\ndepth 3:\nweb.py\n4:post > post",
      "tests reached:\ntests/test_web.py\n3:test_post > post"] }],
  ["tests: false says what it left out",
    SHOP, references("post", { tests: false }), { has: ["left out 1 file"], lacks: ["test_post"] }],
  ["path limits the uses, and not the definition",
    SHOP, references("post", { path: "tests" }), { has: ["web.py:2 post", "test_post"], lacks: ["4:post"] }],
  ["no use is no_match, with a hint of the mentions",
    SHOP, references("spare"), { status: "no_match", has: ["no uses of cart.py:5 spare", "notes.md"] }],
  ["only calls still names the places that hand a function on, at every depth",
    { "a.py": "def f(): ...\ndef g(): f()\ndef h(): run(g)\n" }, references("f", { only: "calls", depth: 2 }),
    { has: ["used without a call: g in h at a.py:3"] }],
  ["many uses in tests are given by their test alone",
    { "a.py": "def f(): ...\nf(0)\n", "test_a.py": `from a import f\ndef test_f():\n${"    f(1)\n".repeat(16)}` },
    references("f"), { has: ["2:f(0)", "\n3:in test_f\n4:same\n"], lacks: ["f(1)"] }],
  ["a prototype is no caller",
    { "a.h": "void f(void);\nvoid g(void);\n", "a.c": '#include "a.h"\nvoid f(void) {}\nvoid g(void) { f(); }\n' },
    references("f", { depth: 2 }), { has: ["1:void f(void);"], lacks: ["depth 2"] }],
  ["a subtype takes one row",
    SHOP, references("Base", { only: "subtypes" }), { rows: ["cart.py:1 Base (class)", "cart.py",
    "3:class Cart(Base):"] }],
  ["a use in a hidden file counts",
    { "a.py": "def f(): ...\n", ".tools/b.py": "from a import f\n" }, references("f"), { has: [".tools/b.py"] }],
  ["code that counts as binary is named, and the answer proves nothing",
    { "a.ts": "export function f() {}\n", "b.ts": 'f("\0");\n', "c.bin": "f\0", "d.png": "f" }, references("f"),
    { status: "incomplete", has: ["skipped b.ts"], lacks: ["c.bin", "d.png"] }],
  ["a use that did not parse is unsure",
    { "a.ts": "function f() {}\nlet = = f;\n" }, references("f"), { has: ["(unparsed)"] }],
  ["so is one in a file too large to parse",
    { "a.ts": "export function f() {}\n", "b.ts": `f();\n//${"x".repeat(1 << 20)}\n` }, references("f"),
    { has: ["1:f(); (unparsed)", "too large"] }],
  ["an unknown name gets the nearest, and no other in its place",
    SHOP, references("sparr"), { status: "no_match", references: [], has: ["the nearest: cart.py:5 spare"] }],
  ["so does a known name with a wrong owner",
    SHOP, references("Order.save"), { status: "no_match", references: [], has: ["cart.py:2 Base/save"] }],
  ["three definitions are each answered for",
    THREE, references("run"), { complete: true, has: ["a.py:1 run", "b.py:1 run", "c.py:1 run"] }],
  ["four are listed to choose from",
    MANY, references("run"), { complete: false, references: [], has: ["has 4 definitions", "d.py:1 run", '"a.py:1"'] }],
  ["a file gives its unused definitions first, and its importers",
    SHOP, references("cart.py"),
    { rows: ["cart.py", "[spare 5] unused", "[Base 1-2] used only in this file", "[Cart 3-4] 2 uses", "imported by",
    " pay.py:1"] }],
  ["a file says that depth does not apply to it",
    SHOP, references("cart.py", { depth: 2 }), { has: ["not to a file"] }],
  ["a file that is not there is an error",
    SHOP, references("lib/none.py"), { code: "ENOENT" }],
  ["a page says how to go on",
    SHOP, references("Base.save", { limit: 1 }), { complete: false, next: { offset: 1 }, lacks: ["other.save"] }],
  ["the next page has its headings",
    SHOP, references("Base.save", { offset: 1 }), { has: ["unsure:\npay.py"], lacks: ["cart.save"] }],
  ["a hidden line is no use",
    SHOP, references("Base.save"), { has: ["other.save"], lacks: ["cart.save"] },
    hide({ path: "pay.py", lines: [{ start: 3, end: 3 }] })],
  ["hidden text stays hidden in a row",
    { "a.py": "def f(key): ...\nf('hunter2')\n" }, references("f"), { has: ["f('[hidden]')"], lacks: ["hunter2"] },
    hide({ pattern: "hunter2" })],
  ["a hidden definition is not found",
    SHOP, references("spare"), { definitions: [], lacks: ["cart.py:5"] }, hide("cart.py")],
  ["cycles of imports, supertypes and aliases end",
    { "a.ts": 'export * from "./b";\nclass A extends B { m() { this.m(); } }\nclass B extends A {}\n' +
      'type T = T[] | T;\nlet t: T = t.m();\n',
      "b.ts": 'export * from "./a";\nimport { x } from "./a";\nx.m();\n' }, references("A.m"),
      { has: ["this.m()", "x.m()"] }],
  ["a long chain of aliases is followed to its end",
    RENAMED, references("f0"), { complete: true, has: ["2:f8();"] }],
  ["an alias that is made outside path is found inside it",
    RENAMED, references("f0", { path: "app" }), { has: ["2:f8();"], lacks: ["r1.ts"] }],
  ["an alias is followed though another symbol has its name",
    { "a.ts": 'import { g } from "./z";\ng();\n', "m.ts": "export function f() {}\nexport function g() {}\n",
      "z.ts": 'export { f as g } from "./m";\n' }, references(["m.ts:f", "m.ts:g"]),
    { has: ["a.ts\n1:import\n2:g();", "no uses of m.ts:2 g"] }],
  ["uses in tests come after the others",
    { "a.test.ts": 'import { f } from "./m";\n', "m.ts": "export function f() {}\nf();\n" },
    references("f", { limit: 1 }), { has: ["2:f();"], lacks: ["a.test.ts"] }],
  ["no use in path is not said to be no use",
    SHOP, references("pay.pay", { path: "tests" }), { status: "no_match", has: ["(function) in path"] }],
  ["nor is a file's definition unused if tests were left out",
    { "a.py": "def f(): ...\n", "test_a.py": "from a import f\n" }, references("a.py", { tests: false }),
    { has: ["no use in other files outside tests", "no file imports it outside tests"], lacks: ["unused"] }],
  ["an unused definition of a file may have a hidden use",
    SHOP, references("cart.py"), { has: ["is redacted"] }, hide({ pattern: "cart.total" })],
  ["with a hidden use alone, the answer still names the definition",
    { "a.py": "def f(): ...\nf()\n" }, references("f"), { has: ["no uses of a.py:1 f", "redacted"] },
    hide({ path: "a.py", lines: [{ start: 2, end: 2 }] })],
  ["importers are found by name where modules are not resolved",
    { "lib/cart.rb": "class Cart\nend\n", "app.rb": 'require_relative "lib/cart"\n', "b.rb": "cart = 1\n" },
    references("lib/cart.rb"), { has: ["imported by\n app.rb:1 (by name only)"], lacks: ["b.rb"] }],
  ["subtypes say which tests they left out",
    { "a.py": "class A: ...\n", "test_a.py": "from a import A\nclass B(A): ...\n" },
    references("A", { only: "subtypes", tests: false }), { has: ["left out 1 file"] }],
  ["among many files, an owner is found in the text or in the path",
    CROWD, references(["C.run", "d_x.D.run", "e_x.run"]),
    { has: ["c-x.py:2 C/run", "d-x.py:2 D/run", "e-x.py:2 E/run"], lacks: ["a-x.py"] }],
  ["a path outside the root is refused",
    SHOP, references("post", { path: ".." }), { code: "EOUTSIDE" }],
]);

test("a line that declares several fields means each of them", async () => {
  const source = memorySource({ "A.java": "class A {\n  int x, y;\n  int f() { return y; }\n}\n" });
  await using workspace = openWorkspace({ source });
  const answer = await workspace.references({ symbol: "A.java:2" });
  assert.deepEqual(answer.definitions.map(({ name }) => name), ["A/x", "A/y"]);
  assert.deepEqual(answer.references.map(({ line, definition }) => [line, definition]), [[3, 1]]);
});

test("a search that is cancelled says how far it came, and proves nothing", async () => {
  const stopping = new AbortController();
  const inner = memorySource({ "a.py": "def f(): ...\n", "b.py": "from a import f\n" });
  const source = {
    list: (path) => inner.list(path),
    read: (path) => (path.endsWith("b.py") && stopping.abort(), inner.read(path)),
  };
  await using workspace = openWorkspace({ source });
  const answer = await workspace.references({ symbol: "a.py:f" }, { signal: stopping.signal });
  assertAnswer(answer, { status: "incomplete", has: ["stopped"] });
  assert.ok(!answer.text.includes("no uses"));
});

test("small pages give each row of a file once, and end", async () => {
  const names = Array.from({ length: 60 }, (_, at) => `function_number_${at}`);
  const files = { "a.py": names.map((name) => `def ${name}(): ...\n`).join(""), "b.py": "import a\n" };
  await using workspace = openWorkspace({ source: memorySource(files), maxBytes: 500 });
  const pages = [];
  for (let next = { offset: 0 }; next && pages.length < 20; next = pages.at(-1).next) {
    pages.push(await workspace.references({ symbol: "a.py", ...next }));
  }
  assert.ok(pages.length > 2);
  assert.deepEqual(pages.flatMap(({ text }) => text.match(/function_number_\d+/g) ?? []), names);
  assert.deepEqual(pages.flatMap(({ references }) => references.map(({ path }) => path)), ["b.py"]);
});

test("columns count characters on a huge line too", async () => {
  const line = `function f() {} "${"😀".repeat(6000)}"; f(); "😀"; f();`;
  await using workspace = openWorkspace({ source: memorySource({ "a.js": line }) });
  const answer = await workspace.references({ symbol: "f" });
  assert.deepEqual(answer.references.map(({ column }) => column), [6021, 6031]);
  assert.ok(answer.text.length < 500);
});

test("a stopped search proves nothing of a file, or of one name among several", async () => {
  for (const symbol of ["a.py", ["a.py:f", "a.py:g"]]) {
    const stopping = new AbortController();
    const inner = memorySource({ "a.py": "def f(): ...\ndef g(): ...\nf()\n", "b.py": "from a import g\n" });
    const source = {
      list: (path) => inner.list(path),
      read: (path) => (path.endsWith("b.py") && stopping.abort(), inner.read(path)),
    };
    await using workspace = openWorkspace({ source });
    const { complete, text } = await workspace.references({ symbol }, { signal: stopping.signal });
    assert.equal(complete, false);
    assert.doesNotMatch(text, /no uses of|unused|no file imports it$/m);
  }
});

test("any number of threads gives the same answer", () => {
  const users = Array.from(
    { length: 120 },
    (_, at) => [`u${at}.py`, `from web import post\ndef u${at}():\n    post()\n`],
  );
  return withTree({ ...SHOP, ...Object.fromEntries(users) }, async (root) => {
    const answers = [];
    for (const threads of [1, 3]) {
      await using workspace = tunedWorkspace({ root, threads }, DELEGATING);
      answers.push(await workspace.references({ symbol: "Base.save", depth: 3, limit: 0 }));
    }
    assert.ok(answers[0].references.length > 120);
    assert.deepEqual(answers[1], answers[0]);
  });
});
