import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { grep as search, grepStream, memorySource, openWorkspace } from "../mod.ts";
import { grep, testCases } from "./support/cases.ts";
import { parse } from "./support/internals.ts";
import { numbered, withTree } from "./support/trees.ts";

// For each file: the symbol of each line that holds `hit`, and the text.
// deno-fmt-ignore
const FORMS = {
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
    `var ${numbered(20_000).join("=1,")};\nfunction f() { hit }`],
  "a.toml": ["-",
    "hit"],
  "large.py": ["-",
    `def a():\n  hit\n${"# x\n".repeat(300_000)}`],
};

for (const [path, [names, text]] of Object.entries(FORMS)) {
  test(`the lines of ${path} get their symbols, however the file is saved`, async () => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\uFEFF${text}`, "utf16le")]) {
      const { matches } = await search({ pattern: "hit", symbols: true }, { source: memorySource({ [path]: saved }) });
      assert.equal(matches.map(({ symbol }) => symbol?.name ?? "-").join(" "), names);
    }
  });
}

test("a parse that pauses gives the same tree as one that does not", async () => {
  const text = FORMS["a.ts"][1].repeat(30) + "😀(".repeat(3000);
  const [paused, straight] = await Promise.all(
    [true, false].map((shouldYield) => parse(text, "typescript", { shouldYield, yieldToEventLoop() {} })),
  );
  assert.equal(paused.rootNode.toString(), straight.rootNode.toString());
});

const CLIENT = { "a.ts": "class Client {\n  timeout() {\n    return hit;\n  }\n}\nfunction timeout() {}\n" };
const code = (more = {}) => ({ tool: "code_search", pattern: "load", ...more });
const read = (symbol) => ({ tool: "read", path: "a.ts", symbol });
const USES = Object.fromEntries(numbered(30).map((name) => [`${name}.ts`, "load();\nload();\n"]));
const DEFINED = { "y.ts": "function loadAll() {}\n", "z.ts": "load();\nfunction load() {}\n" };
const hiding = (start) => ({ hide: [{ path: "a.ts", lines: [{ start, end: start }] }] });

// deno-fmt-ignore
testCases([
  ["a row names its symbol",
    CLIENT, grep({ symbols: true }),
    {
      text: "a.ts:3:[Client/timeout]     return hit;",
      matches: [{
        path: "a.ts", line: 3, column: 12, text: "    return hit;",
        symbol: { name: "Client/timeout", kind: "method", start_line: 2, end_line: 4 },
      }],
    }],
  ["a hidden name stays hidden in a label",
    CLIENT, grep({ symbols: true }), { has: ["[Client/[hidden]]"], lacks: ["timeout"] }, hiding(2)],
  ["a hidden name cannot be guessed by reading it as a symbol",
    CLIENT, read("Client/timeout"), { status: "no_match" }, hiding(2)],
  ["read finds a symbol by its name path",
    CLIENT, read("Client.timeout"), { lines: ["2:  timeout() {", "3:    return hit;", "4:  }"] }],
  ["a symbol whose whole name path matches wins over a nested one",
    CLIENT, read("timeout"), { lines: ["6:function timeout() {}"], complete: true }],
  ["read tells of other symbols of the same name",
    { "a.ts": "class A { m() {} }\nclass B { m() {} }" }, read("m"), { complete: false, has: ["B/m at 2-2"] }],
  ["a missing symbol is answered with the nearest name",
    CLIENT, read("timout"), { status: "no_match", has: ["nearest is timeout"] }],
  ["code_search groups hits by file and symbol, with the context that is asked for",
    CLIENT, code({ pattern: "hit", after: 1 }),
    { text: "a.ts\n  [Client/timeout] method, lines 2-4\n    3:    return hit;\n    4-  }" }],
  ["code_search gives a few hits context by default",
    CLIENT, code({ pattern: "hit" }), { has: ["1-class Client"] }],
  ["definitions come first, from past the limit too",
    { ...USES, ...DEFINED }, code({ limit: 3 }),
    {
      paths: ["z.ts", "y.ts"], has: ["2:function load() {}\n  [-]\n    1:load"], total_matches: 63, next: { offset: 3 },
    }],
  ["a definition comes first when the pattern spells its keyword",
    {
      ...Object.fromEntries(numbered(40).map((name) => [`${name}.c`, "struct w;\nstruct w *p;\n"])),
      "z.c": "struct w {\n};\n",
    },
    code({ pattern: "struct w", limit: 1 }),
    { paths: ["z.c"] }],
  ["a symbol in a dotted namespace can be named with a slash",
    { "a.ts": "namespace N.M { function q() {} }" }, read("M/q"), { status: "ok" }],
  ["a definition is found behind max_per_file",
    { ...USES, ...DEFINED }, code({ max_per_file: 1, limit: 1 }), { paths: ["z.ts"], has: ["2:function load() {}"] }],
  ["a definition is found behind the 20 matches of a page by file",
    { ...USES, "z.ts": `${"load();\n".repeat(30)}function load() {}` }, code({ skip: 0 }),
    { has: ["z.ts\n  [load] function"] }],
  ["a definition is found behind many matches on its own line",
    { "a.ts": "load();\n", "z.js": `${"load();".repeat(300)}function load() {}` }, code(), { paths: ["z.js", "a.ts"] }],
  ["a line range narrows a symbol",
    CLIENT, { ...read("Client"), line_range: "4-9" }, { lines: ["4:  }", "5:}"] }],
  ["a line range that misses its symbol is refused",
    CLIENT, { ...read("Client"), line_range: "6" }, { code: "EBADINPUT", has: ["lines 1-5"] }],
  ["code_search shows 50 matches by default",
    USES, code(), { has: ["showing first 50 matches"] }],
  ["code_search skips files over 1 MiB, and says so",
    { a: "load\n".repeat(300_000) }, code(), { status: "incomplete", kinds: ["skipped"] }],
]);

test("the pages of code_search hold each match once", async () => {
  const workspace = openWorkspace({ source: memorySource({ ...USES, ...DEFINED }), maxBytes: 300 });
  for (const first of [{ limit: 7 }, { skip: 0 }]) {
    const seen = [];
    for (let next = {}; next;) {
      const answer = await workspace.codeSearch({ pattern: "load", ...first, ...next });
      seen.push(...answer.matches.map(({ path, line }) => `${path}:${line}`));
      next = answer.next;
    }
    assert.deepEqual([seen.length, new Set(seen).size], [63, 63]);
  }
});

test("following next gives all of a long symbol", async () => {
  const workspace = openWorkspace({ source: memorySource(CLIENT), maxBytes: 30 });
  const lines = [];
  for (let next = {}; next;) {
    const answer = await workspace.read({ path: "a.ts", symbol: "Client", ...next });
    lines.push(...answer.text.match(/^\d+(?=:)/gm));
    next = answer.next;
  }
  assert.equal(lines.join(), "1,2,3,4,5");
});

test("code_search asks approve once, and names the symbols of all that it allowed", () =>
  withTree({ "../o/a.ts": CLIENT["a.ts"], "../o/b.ts": CLIENT["a.ts"] }, async (root) => {
    let asked = 0;
    const workspace = openWorkspace({ root, approve: () => asked++ === 0 });
    const { matches } = await workspace.codeSearch({ pattern: "hit", path: "../o" });
    assert.deepEqual([asked, matches.map(({ symbol }) => symbol?.name)], [1, ["Client/timeout", "Client/timeout"]]);
  }));

test("the journal tells what each conversation had seen before a search", () =>
  withTree(CLIENT, async (root) => {
    const options = { root, stateDir: `${root}/../state` };
    const depth = async (more = {}) =>
      (await search({ pattern: "hit", symbols: true }, { ...options, ...more })).matches[0].symbol.depth;
    const workspace = openWorkspace(options);
    await workspace.grep({ pattern: "Client|hit", symbols: true, limit: 1 });
    await workspace.grep({ pattern: "hit", symbols: true, mode: "count" });
    assert.deepEqual([await depth(), await depth(), await depth({ stateDir: undefined })], [
      null,
      "overview",
      undefined,
    ]);
    fs.appendFileSync(`${options.stateDir}/journal.ndjson`, '{"version":1,"conv');
    await workspace.read({ path: "a.ts", line_range: "2" });
    assert.equal(await depth(), "signature");
    await workspace.read({ path: "a.ts", symbol: "Client" });
    assert.deepEqual([await depth(), await depth({ conversation: "other" })], ["full", null]);
    fs.writeFileSync(`${root}/a.ts`, `\n${CLIENT["a.ts"]}`);
    assert.equal(await depth(), "full");
    fs.writeFileSync(`${root}/a.ts`, CLIENT["a.ts"].replace("hit", "hit + 1"));
    const [event] = await Array.fromAsync(grepStream({ pattern: "hit", symbols: true }, options));
    assert.deepEqual([event.symbol.depth, await depth()], [null, "overview"]);
    const { notices, matches } = await search({ pattern: "hit", symbols: true }, { root, stateDir: `${root}/a.ts/x` });
    assert.deepEqual([notices[0].kind, matches.length], ["state_failed", 1]);
  }));
