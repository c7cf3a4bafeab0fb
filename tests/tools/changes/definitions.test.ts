// What `changes` makes of two versions: its list, its rows, its room and its callers.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { changes, read } from "../../../mod.ts";
import { matchesOf } from "../../../src/tools/changes/line_diff.ts";
import { runs } from "../../support/arbitraries.ts";
import { change, testWithGit as test, withHistory } from "../../support/history.ts";

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
const py = (name, value = 1) => `def ${name}(x):\n    first = prepare_${value}(x)\n    return finish(first, x)\n`;
const listOf = ({ changes }) => changes.map(({ path, symbol, change }) => `${path} ${symbol} ${change}`);

function compare(before, after, request = {}, options = {}) {
  return withHistory([before], (root) => (change(root, after), changes(request, { root, ...options })));
}

const CASES = {
  "a method's lines are its own, indented from its heading": [
    { "a.py": "class A:\n    def f(self):\n        return 1\n" },
    { "a.py": "class A:\n    def f(self):\n        return 2\n" },
    ["a.py A/f changed"],
    "a.py\n[A/f 2-3]\n-    return 1\n+    return 2",
  ],
  "a new class is one change, with its comment and without the blank lines around it": [
    { "a.ts": "function f() {\n}\n" },
    { "a.ts": "function f() {\n}\n\n/** Why. */\nclass B {\n  g() {\n  }\n}\n" },
    ["a.ts B added"],
    "a.ts\n[B 5-8] added\n+/** Why. */\n+class B {\n+  g() {\n+  }\n+}",
  ],
  "lines outside any definition have no symbol": [
    { "a.py": `import a\n${py("f")}` },
    { "a.py": `import b\n${py("f")}` },
    ["a.py null changed"],
    "a.py\n@1\n-import a\n+import b",
  ],
  "a new file reads as it is written": [
    {},
    { "a.py": "import a\n\ndef f():\n    pass\n" },
    ["a.py null added", "a.py f added"],
    "a.py added\n+import a\n+def f():\n+    pass",
  ],
  "an insertion comes with the line before it": [
    { "a.py": "def f():\n    if a:\n        b()\n" },
    { "a.py": "def f():\n    if a:\n        c()\n        b()\n" },
    ["a.py f changed"],
    "a.py\n[f 1-4]\n     if a:\n+        c()",
  ],
  "a removed definition": [
    { "a.py": `${py("f")}\ndef g():\n    pass\n` },
    { "a.py": py("f") },
    ["a.py g removed"],
    "a.py\n[g] removed\n-def g():\n-    pass",
  ],
  "a move within a file is one row": [
    { "a.py": py("f") + py("g", 2) + py("h", 3) },
    { "a.py": py("g", 2) + py("h", 3) + py("f") },
    ["a.py f moved"],
    "a.py\n[f 7-9] moved from line 1",
  ],
  "a move to another file shows only what changed on the way": [
    { "a.py": py("f") + py("g", 2), "b.py": "import a\n" },
    { "a.py": py("g", 2), "b.py": `import a\n${py("f", 5)}` },
    ["b.py f moved"],
    "b.py\n[f 2-4] moved from a.py:1\n-    first = prepare_1(x)\n+    first = prepare_5(x)",
  ],
  "a renamed definition is removed and added, and shown once": [
    { "a.py": py("f") },
    { "a.py": py("other") },
    ["a.py f removed", "a.py other added"],
    "a.py\n[other 1-3] renamed from f\n-def f(x):\n+def other(x):",
  ],
  "a renamed file": [
    { "a.py": py("f") },
    { "a.py": null, "b.py": py("f") },
    ["b.py null moved"],
    "b.py moved from a.py",
  ],
  "a renamed file that changed": [
    { "a.py": py("f") + py("g", 2) },
    { "a.py": null, "b.py": py("f") + py("g", 3) },
    ["b.py null moved", "b.py g changed"],
    "b.py moved from a.py\n[g 4-6]\n-    first = prepare_2(x)\n+    first = prepare_3(x)",
  ],
  "overloads are told apart by their text": [
    { "A.java": "class A {\n  void f(int a) {\n    one(a);\n  }\n}\n" },
    { "A.java": "class A {\n  void f() {\n  }\n  void f(int a) {\n    one(a);\n  }\n}\n" },
    ["A.java A/f added"],
    "A.java\n[A/f 2-3] added\n+void f() {\n+}",
  ],
  "new indentation is one row": [
    { "a.ts": "function f() {\n  g();\n}\n" },
    { "a.ts": "function f() {\n\tg();\n\n}\n" },
    ["a.ts f changed"],
    "a.ts white space only\n[hint: a file as path shows its white space]",
  ],
  "but not where it is syntax": [
    { "a.py": "def f():\n    if a:\n        b()\n    c()\n" },
    { "a.py": "def f():\n    if a:\n        b()\n        c()\n" },
    ["a.py f changed"],
    "a.py\n[f 1-4]\n-    c()\n+        c()",
  ],
  "source comes before tests, docs and lock files": [
    { "a.lock": "1\n", "a.txt": "1\n", "test_a.py": "a(1)\n", "z.py": "a(1)\n" },
    { "a.lock": "2\n", "a.txt": "2\n", "test_a.py": "a(2)\n", "z.py": "a(2)\n" },
    ["z.py", "test_a.py", "a.txt", "a.lock"].map((path) => `${path} null changed`),
    "z.py\n@1\n-a(1)\n+a(2)\ntest_a.py\n@1\n-a(1)\n+a(2)\na.txt\n@1\n-1\n+2\na.lock lock file, +1 -1",
  ],
  "a file cannot hide its change by calling itself generated": [
    { "a.go": "// @generated\nold\n", "b.txt": "old\n" },
    { "a.go": "// @generated\nnew\n", "b.txt": "// @generated\nnew\n" },
    ["a.go null changed", "b.txt null changed"],
    "a.go generated, +1 -1\nb.txt\n@1\n-old\n+// @generated\n+new",
  ],
  "a line that crosses a definition": [
    { "a.cpp": "class A {\n  void f() {}\n private:\n  void g() {}\n};\n" },
    { "a.cpp": "class A {\n private:\n  void f() {}\n  void g() {}\n};\n" },
    ["a.cpp A changed"],
    "a.cpp\n[A 1-5]\n+ private:\n@4\n- private:",
  ],
  "and beside another change": [
    { "a.py": `import a\nsetup()\n${py("f")}` },
    { "a.py": `import a\nimport b\n${py("f")}setup()\n` },
    ["a.py null changed"],
    "a.py\n@2\n-setup()\n+import b\n@6\n+setup()",
  ],
  "a definition that crosses many lines has moved": [
    { "a.py": py("f") + lines(9, (at) => `run(${at})`) },
    { "a.py": lines(9, (at) => `run(${at})`) + py("f") },
    ["a.py f moved"],
    "a.py\n[f 10-12] moved from line 1",
  ],
  "a one-line definition is indented from the heading above it": [
    { "a.py": "class A:\n    x = 1\ny = 2\n" },
    { "a.py": "class A:\n    x = 1\n    y = 2\n" },
    ["a.py A/y added", "a.py y removed"],
    "a.py\n[A 1-3]\n@3\n+    y = 2\n[-]\n-y = 2",
  ],
  "a definition that is indented shows it": [
    { "a.py": "def f():\n    pass\n" },
    { "a.py": "if a:\n  def f():\n    pass\n" },
    ["a.py null changed", "a.py f changed"],
    "a.py\n@1\n+if a:\n[f 2-3]\n-def f():\n+  def f():",
  ],
  "a space after a closing backslash is a change": [
    { "a.sh": "a \\\nb\n" },
    { "a.sh": "a \\ \nb\n" },
    ["a.sh null changed"],
    "a.sh\n@1\n-a \\\n+a \\ ",
  ],
  "old lines come before those that replace them": [
    { "a.json": '{"a":1}\n' },
    { "a.json": "[2]\n" },
    ["a.json null changed", "a.json a removed"],
    'a.json\n@1\n-{"a":1}\n+[2]',
  ],
  "a binary file": [{ a: "\0a" }, { a: "\0b" }, ["a null changed"], "a binary"],
  "new line ends": [{ a: "a\nb\n" }, { a: "a\r\nc\r\n" }, ["a null changed"], "a line ends now CRLF\n@2\n-b\n+c"],
  "the last newline": [{ a: "a\n" }, { a: "a" }, ["a null changed"], "a last newline removed"],
  "a BOM": [{ a: "a\n" }, { a: "\uFEFFa\n" }, ["a null changed"], "a now utf-8 with BOM"],
  "bytes that are not UTF-8": [
    { a: Buffer.from("caf\xe9 noir\n", "latin1") },
    { a: Buffer.from("caf\xe8 noir\n", "latin1") },
    ["a null changed"],
    "a\n@1\n-caf\uFFFD noir\n+caf\uFFFD noir",
  ],
};

for (const [name, [before, after, list, text]] of Object.entries(CASES)) {
  test(name, async () => {
    const answer = await compare(before, after);
    assert.deepEqual([answer.text, listOf(answer), answer.complete], [text, list, true]);
  });
}

test("what is folded is shown when path names its file", async () => {
  const before = { "a.py": `def f():\n${lines(40, (at) => `    step(${at})`)}`, "a.lock": "1\n", b: "x".repeat(900) };
  const after = { "a.py": null, "a.lock": "2\n", b: `${"x".repeat(800)}y` };
  const { text } = await compare(before, after);
  assert.match(text, /^a\.py removed, -41\n\[f\]\n[^]*\+…x+y\n[^]*\[hint: a file as path shows/);
  const named = await compare(before, after, { path: ["a.py", "a.lock", "b"] });
  for (const row of ["-    step(39)", "+2", `+${after.b}`]) assert.ok(named.text.split("\n").includes(row), row);
});

test("pages keep to their bytes and list each change once, and offset gives the lines that had no room", () => {
  const file = (word) => lines(60, (at) => `def f${at}():\n${lines(4, (row) => `    ${word}(${at}, ${row})`)}`);
  return withHistory([{ "a.py": file("old") }], async (root) => {
    change(root, { "a.py": file("new") });
    const listed = [];
    for (let next = { offset: 0 }; next;) {
      const answer = await changes(next, { root, maxBytes: 700 });
      assert.ok(answer.text.replace(/\n\[(no room|for the|\d+ more).*/g, "").length <= 700, answer.text);
      assert.ok(answer.text.includes(`+    new(${next.offset}, 3)`));
      listed.push(...answer.changes.map(({ symbol }) => symbol));
      next = answer.next;
    }
    assert.deepEqual(listed, Array.from({ length: 60 }, (_, at) => `f${at}`));
    const { text, complete, changes: all } = await changes({}, { root, maxBytes: 4000 });
    const [, offset] = /no room for lines of \d+ changes: give path, or offset (\d+)/.exec(text);
    assert.deepEqual([complete, all.length, text.includes(`new(${offset},`)], [false, 60, false]);
    assert.match(text, /\[f59 \S+\] \+4 -4/);
  });
});

test("one change that is larger than the room shows its start", async () => {
  const { text } = await compare({}, { "a.txt": lines(500, (at) => `row ${at}`) }, {}, { maxBytes: 300 });
  assert.match(text, /^a\.txt added\n\+row 0\n[^]*\n… \d+ more lines\n\[no room for all .*: read a\.txt:1-500\]$/);
});

/** Follows `next` to the end. */
async function pagesOf(options, next = {}) {
  const answer = await changes(next, options);
  return [answer, ...answer.next ? await pagesOf(options, answer.next) : []];
}

test("next reaches the lines of every change once, past 500 files too", () =>
  withHistory([{}], async (root) => {
    const texts = Array.from({ length: 520 }, (_, at) => lines(at % 50 === 7 ? 90 : 1, (row) => `row ${at} ${row}`));
    change(root, Object.fromEntries(texts.map((text, at) => [`f${at}.txt`, text])));
    for (const maxBytes of [0, 8000]) {
      const pages = await pagesOf({ root, maxBytes });
      const rows = pages.flatMap(({ text }) => text.match(/(?<=^\+).*/gm));
      assert.deepEqual(rows.sort(), texts.join("").trim().split("\n").sort());
      assert.deepEqual([pages[0].complete, pages.flatMap(({ changes }) => changes).length], [false, 520]);
    }
  }));

test("both sides of a rewritten function get room, and the notice gives reads that work", () =>
  withHistory([{ "a.py": `def f():\n${lines(300, (at) => `    old(${at})`)}` }], async (root) => {
    change(root, { "a.py": `def f():\n${lines(200, (at) => `    new(${at})`)}` });
    const { text } = await changes({}, { root, maxBytes: 1000 });
    assert.match(text, /- {4}old\(20\)[^]*\+ {4}new\(20\)/);
    const [, added, removed, rev] = /read (\S+), and (\S+) with rev (\w+)\]/.exec(text);
    assert.match((await read({ path: added }, { root })).text, /new\(0\)[^]*new\(199\)/);
    assert.match((await read({ path: removed, rev }, { root })).text, /old\(0\)[^]*old\(299\)/);
  }));

test("what is neither removed, added nor moved is the same on both sides, in the same order", async () => {
  const kinds = [(at) => `run(${at})\n`, () => "step()\n", (at) => `V${at} = ${at}\n`, (at) => py(`f${at}`, at)];
  const items = Array.from({ length: 16 }, (_, at) => kinds[at % 4](at));
  const sides = fc.shuffledSubarray(items, { minLength: 2 }).chain((before) =>
    fc.tuple(
      fc.constant(before),
      fc.oneof(fc.shuffledSubarray(items), fc.shuffledSubarray(before, { minLength: before.length })),
    )
  );
  for (const [at, pair] of fc.sample(sides, runs(40)).entries()) {
    const [before, after] = pair.map((list) =>
      at % 2 ? list.join("") : `class K:\n${list.join("").replace(/^(?=.)/gm, "    ")}    pass\n`
    );
    const answer = await compare({ "a.py": before }, { "a.py": after });
    const restOf = (text, side) => {
      const all = text.split("\n");
      const left = new Set(
        answer.changes.flatMap((each) => each[side]).flatMap(([first, last]) =>
          Array.from({ length: last - first + 1 }, (_, at) => first + at)
        ),
      );
      // A renamed definition is left out with the moved ones, since its other lines are not listed.
      for (const { from, symbol } of answer.changes.filter(({ from }) => from)) {
        const name = (side === "removed" ? from.symbol : symbol).split("/").at(-1);
        const first = all.findIndex((line) => new RegExp(`\\b${name}\\b`).test(line)) + 1;
        for (let line = first; line < first + (name[0] === "f" ? 3 : 1); line++) left.add(line);
      }
      return all.filter((_, at) => !left.has(at + 1));
    };
    assert.deepEqual(restOf(after, "added"), restOf(before, "removed"), `${before}---\n${after}---\n${answer.text}`);
  }
});

test("only names that no author would choose count as generated", async () => {
  const own = ["get_min.py", "get-min.js", "is_generated.py", "acquire-lock", "tests-min.in", "leader-lock.yaml"];
  const made = ["a.min.js", "a_pb2.py", "a.pb.go", "package-lock.json", "bun.lockb", "pnpm-lock.yaml"];
  const { text } = await compare({}, Object.fromEntries([...own, ...made].map((name) => [name, "x\n"])));
  assert.deepEqual(text.match(/^\S+(?= added, (generated|lock file))/gm).sort(), made.sort());
});

test("callers says that it passed over a generated file", async () => {
  const files = [{ "a.py": `# @generated\n${py("f")}` }, { "a.py": "# @generated\n" }];
  assert.match((await compare(...files, { callers: true })).text, /no users of generated a\.py were sought/);
});

test("callers finds the importers of an export that is gone", async () => {
  const before = {
    "a.js": "export default function (a) {\n  return a;\n}\n",
    "n.js": "export default function named() {}\n",
    "k.js": "export function kept() {}\n",
    "i.js": 'export { x } from "./x.js";\nexport const stays = 1;\n',
    "x.js": "export const x = 1;\nexport default 2;\n",
    "u.js":
      'import f from "./a.js";\nimport g from "./n.js";\nimport { kept } from "./k.js";\nimport { x } from "./i.js";\n',
    "v.js": 'import two, { x } from "./x.js";\nswitch (x) {\n  default: a(two);\n}\n',
    "p/__init__.py": "import os\nfrom .m import y\n",
    "p/m.py": "y = 1\n",
    "w.py": "import os\nfrom p import y\nos.getcwd()\n",
  };
  const after = {
    "a.js": null,
    "n.js": null,
    "k.js": "function kept() {}\n",
    "i.js": "export const stays = 1;\n",
    "p/__init__.py": "\n",
  };
  const { text, callers } = await compare(before, after, { callers: true });
  assert.deepEqual(callers.map(({ of, path, line }) => `${of} ${path}:${line}`), [
    "a.js:default u.js:1",
    "i.js:x u.js:4",
    "k.js:kept u.js:3",
    "n.js:default u.js:2",
    "p/__init__.py:y w.py:2",
  ]);
  assert.doesNotMatch(text, /no users/);
});

test("callers says that it does not follow a removed export *", async () => {
  const before = { "i.js": 'export * from "./x.js";\n', "x.js": "export const x = 1;\n" };
  assert.match((await compare(before, { "i.js": "\n" }, { callers: true })).text, /no users of i\.js:\* were sought/);
});

test("callers does not call unused what is used without its name", async () => {
  const file = (body) => ({ "a.py": `class A:\n    x = 1\n${body}` });
  const { text } = await compare(file("    def __eq__(self, other):\n        pass\n"), file(""), { callers: true });
  assert.match(text, /users not known: A\/__eq__$/);
});

test("hidden text elsewhere in a file does not disguise a new head", async () => {
  const file = (head) => `def low(${head}):\n    return 1\n# key=abcdefgh\n`;
  const before = { "a.py": file(""), "b.py": `from a import low\n${"low()\n".repeat(4)}` };
  const { text } = await compare(before, { "a.py": file("x") }, { callers: true }, {
    hide: [{ pattern: "key=(\\w+)" }],
  });
  assert.match(text, /users of low:\nb\.py\n2:low\(\)/);
});

const PROJECT = {
  "a.py": "def low():\n    return 1\ndef gone():\n    pass\n",
  "b.py": "from a import low, gone\ndef mid():\n    low()\n    gone()\n",
  "c.py": "def gone():\n    pass\ngone()\n",
  "test_b.py": "from b import mid\ndef test_mid():\n    mid()\n",
};

test("callers gives first what still names a removed definition, then users and tests", async () => {
  const answer = await compare(PROJECT, { "a.py": "def low():\n    return 2\n" }, { callers: true });
  assert.equal(
    answer.text.slice(answer.text.indexOf("gone is")),
    "gone is gone, but may still be named by:\nb.py\n1:from a import low, gone\n4:[mid] gone()\n" +
      "tests: test_b.py test_mid\nusers of low:\nb.py\n3:[mid] low()\ntests: test_b.py test_mid",
  );
  assert.deepEqual(answer.callers.at(-1), {
    of: "low",
    path: "test_b.py",
    line: 3,
    symbol: "test_mid",
    depth: 2,
    sure: true,
  });
});

test("callers shows the calls of a definition whose head changed, in the revision that until names", () =>
  withHistory([PROJECT, { "a.py": PROJECT["a.py"].replace("low()", "low(x)") }], async (root) => {
    change(root, { "b.py": null });
    assert.match(
      (await changes({ since: "HEAD^!", callers: true }, { root })).text,
      /users of low:\nb\.py\n3:\[mid\] low\(\)/,
    );
  }));

test("callers names an import that a move left behind, and not one that followed it", async () => {
  const ts = "export function f() {\n  return 1;\n}\n";
  const user = (from) => `import { f } from "./${from}.ts";\nf();\n`;
  const { callers } = await compare(
    {
      "a.ts": `${ts}export const other = "a value that is long enough to keep the file";\n`,
      "u.ts": user("a"),
      "v.ts": user("a"),
    },
    { "a.ts": 'export const other = "a value that is long enough to keep the file";\n', "b.ts": ts, "v.ts": user("b") },
    { callers: true },
  );
  assert.deepEqual([...new Set(callers.map(({ path }) => path))], ["u.ts"]);
});

test("callers names an import that a renamed file left behind", async () => {
  const { callers } = await compare(PROJECT, { "a.py": null, "d.py": PROJECT["a.py"] }, { callers: true });
  assert.deepEqual([...new Set(callers.filter(({ depth }) => depth === 1).map(({ path }) => path))], ["b.py"]);
});

test("callers finds a removed name through its module, and not on objects or in libraries", async () => {
  const before = {
    "a.py":
      "def join():\n    pass\nclass K:\n    def split(self):\n        pass\n    def use(self):\n        self.split()\n",
    "b.py": "import a, os\na.join()\n''.join([])\nos.path.join()\n''.split()\n",
    "c.py": "from shlex import join\njoin()\n",
    "d.go": "package d\nfunc Old() {\n}\nfunc Use() {\n\tOld()\n}\n",
  };
  const after = {
    "a.py": "class K:\n    def use(self):\n        self.split()\n",
    "d.go": "package d\nfunc Use() {\n\tOld()\n}\n",
  };
  const { callers } = await compare(before, after, { callers: true });
  assert.deepEqual(callers.map(({ of, path, line }) => `${of} ${path}:${line}`), [
    "join b.py:2",
    "K/split a.py:3",
    "Old d.go:3",
  ]);
});

test("callers says which definitions it did not follow", async () => {
  const file = (value) => lines(33, (at) => `def f${at}():\n    return ${value}`);
  const { text } = await compare({ "a.py": file(1) }, { "a.py": file(2) }, { callers: true });
  assert.match(text, /no users: f0, [^]*\[no users of f30, f31, f32 were sought: give path\]/);
});

test("matched lines are equal and in order, also where there are too many to find the most", () => {
  const check = (before, after) => {
    const matches = matchesOf(before, after);
    for (const [at, [old, now]] of matches.entries()) {
      assert.equal(before[old], after[now]);
      assert.ok(at === 0 || (old > matches[at - 1][0] && now > matches[at - 1][1]));
    }
    return matches.length;
  };
  const lists = fc.array(fc.constantFrom("a", "b", "c", "d"));
  fc.assert(fc.property(lists, lists, (before, after) => void check(before, after)), runs(200));
  const many = Array.from({ length: 30_000 }, (_, at) => String(at));
  assert.equal(check(many, [...many.slice(10_000), ...many.slice(0, 10_000)]), 20_000);
});

test("long tests beside changed code are only named, unless path asks for them", async () => {
  const after = { "a.py": py("f", 2), "test_a.py": `def test_f():\n${lines(40, (at) => `    check(${at})`)}` };
  const { text } = await compare({ "a.py": py("f") }, after);
  assert.match(text, /prepare_2[^]*\[test_f 1-41\] added \+41\n.*tests are only named/);
  assert.match((await compare({ "a.py": py("f") }, after, { path: "test_a.py" })).text, /check\(39\)/);
  assert.match((await compare({ "a.py": py("f", 2) }, after)).text, /check\(39\)/);
});

test("the users of a new body are only named if they are many", async () => {
  const files = {
    "a.py": "def low():\n    return 1\n",
    "b.py": `from a import low\ndef mid():\n${"    low()\n".repeat(4)}`,
  };
  const answer = await compare(files, { "a.py": "def low():\n    return 2\n" }, { callers: true });
  assert.ok(answer.text.endsWith("users of low:\nb.py mid 3,4,5,6"), answer.text);
});
