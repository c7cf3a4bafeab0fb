// Names as code spells them, and what an answer says of code that did not parse.
import { grep, testCases } from "../support/cases.ts";

const read = (symbol, more = {}) => ({ tool: "read", symbol, ...more });
const outline = (path, more = {}) => ({ tool: "outline", path, ...more });

const CLIENTS = {
  "src/net/client.ts":
    "export class Client {\n  timeout() {\n    return wanted;\n  }\n}\nfunction timeout() { top; }\n",
  "src/other.ts": "class Server {\n  timeout() { other; }\n}\n",
};
const ATTRIBUTES = {
  "my-derive/src/attr/mod.rs": "impl<T> Container<T> {\n    fn from_ast() { wanted() }\n}\n",
  "my-derive/src/ast.rs": "impl Container {\n    fn from_ast() { other() }\n}\n",
};
const VIEWS = { "view.js": "View.prototype.lookup = function () { wanted };\nCache.lookup = function () { other };\n" };
const SIGNATURES = "interface Call {\n  <A>(a: A): void\n  // Two.\n  <B = 1>(b: B): void\n}\nexport type After = 1\n";
const BROKEN = { "a.ts": "function before() {}\nclass = = { hit ( } {\nfunction after() {}\n" };
const ONLY_WANTED = { status: "ok", has: ["wanted"], lacks: ["other", "top"] };

const spelled = (files, names) => names.map((name) => [`read takes ${name}`, files, read(name), ONLY_WANTED]);

// deno-fmt-ignore
testCases([
  ...spelled(CLIENTS,
    ["Client/timeout", "Client.timeout", "Client#timeout", "Client::timeout()", "Client.prototype.timeout",
    "net.client.Client.timeout", "src/net/client.ts:Client.timeout", "client.ts:2", "./src/net/client.ts:3"]),
  ...spelled(ATTRIBUTES,
    ["attr::Container::from_ast", "crate::attr::Container<T>::from_ast", "my_derive::attr::Container::from_ast",
    "<attr::Container<T> as Parse>::from_ast"]),
  ...spelled({
    "src/A.php": "<?php\nnamespace App\\Http;\nclass Client { function send() { wanted(); } }\n",
    "src/B.php": "<?php\nnamespace App\\Mail;\nclass Client { function send() { other(); } }\n",
  }, ["App\\Http\\Client::send", "\\App\\Http\\Client"]),
  ...spelled(VIEWS, ["View.prototype.lookup", "View#lookup", "View.lookup"]),
  ...spelled({ "a/b.go": "package a\nfunc (c *C) Do() { wanted() }\nfunc (d D) Do() { other() }\n" },
    ["(*C).Do", "a.(*C).Do"]),
  ["a module's own function comes before a method in it",
    CLIENTS, read("client.timeout"), { has: ["top"], lacks: ["return wanted"] }],
  ["an owner that has no such member is not passed over",
    CLIENTS, read("Socket.timeout"), { status: "no_match", lacks: ["wanted"] }],
  ["the last part must match exactly",
    CLIENTS, read("src/other.ts:Timeout"), { status: "no_match", lacks: ["other;"] }],
  ["a file that is not there is an error",
    CLIENTS, read("src/none.ts:2"), { code: "ENOENT" }],
  ["a key with a colon is no file",
    { "p.json": '{"scripts": {"test.e2e:ci": "wanted"}}' }, read("test.e2e:ci"), ONLY_WANTED],
  ["outline takes a place",
    CLIENTS, outline("src", { symbol: "client.ts:1" }), { has: ["Client 1-5", "timeout 2-4"], lacks: ["Server"] }],
  ["an impl says what it is",
    { "a.rs": "struct A;\nimpl<T> fmt::Display for A {}\nimpl A {}\n" }, outline("a.rs"),
    { rows: ["A 1", "impl fmt::Display for A 2", "impl A 3"] }],
  ["CommonJS is outlined without its imports or a getter's locals",
    { "a.js": "var b = require('b'), c = require('c').c;\n" +
      "define(o, 'd', function () { var e = 1 });\nexports.f = on(() => {});\n" },
    outline("a.js"), { rows: ["f 3"] }],
  ["call signatures need no semicolons",
    { "a.ts": SIGNATURES }, outline("a.ts"), { rows: ["Call 1-5", "After 6"], kinds: [] }],
  ["a name path has 200 characters at most",
    { "a.py": `class ${"A".repeat(300)}:\n  def ${"b".repeat(150)}():\n    hit\n` }, grep({ symbols: true }),
    { has: [`[…${"A".repeat(48)}/${"b".repeat(150)}]`], lacks: ["A".repeat(49)] }],
  ["an error costs only its own item, which the outline names",
    BROKEN, outline("a.ts"), { has: ["before 1", "after 3", "did not parse", "a.ts:2"] }],
  ["only keeps a match that did not parse, and says so",
    BROKEN, grep({ only: "comments" }), { total_matches: 1, kinds: ["unparsed"], has: ["a.ts:2"] }],
  ["a name in what did not parse is not said to be undefined",
    { "a.ts": "let = = hit;\n" }, read("hit"), { status: "incomplete", has: ["did not parse", "a.ts:1"] }],
  ["but another name is",
    BROKEN, read("absent", { path: "a.ts" }), { status: "no_match" }],
]);
