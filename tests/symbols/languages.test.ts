import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { grep as search, memorySource } from "../../mod.ts";
import { parse } from "../support/internals.ts";
import { numbered } from "../support/trees.ts";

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
