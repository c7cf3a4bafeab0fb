import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../../mod.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";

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
  ["a use in a hidden file counts",
    { "a.py": "def f(): ...\n", ".tools/b.py": "from a import f\n" }, references("f"), { has: [".tools/b.py"] }],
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
    { rows: ["cart.py", "[Base 1-2] used only in this file", "[spare 5] unused", "[Cart 3-4] 2 uses", "imported by",
    " pay.py:1"] }],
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
  ["a path outside the root is refused",
    SHOP, references("post", { path: ".." }), { code: "EOUTSIDE" }],
]);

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
