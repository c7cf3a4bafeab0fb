import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { testWrites } from "../../support/edits.ts";
import { numbered, withTree } from "../../support/trees.ts";

const replace = (pattern, replacement, more = {}) => ({ tool: "replace", pattern, replacement, ...more });
const TWO = { a: "get(x)\n", b: "get(y) get(z) forget(z)\n" };
const CODE = { "a.ts": 'function get() {} // get\nget("get é", get());\n' };
const LATIN_1 = Uint8Array.from("get \xe9\n", (char) => char.charCodeAt(0));

// deno-fmt-ignore
testWrites([
  ["every match in every file is replaced, and counted",
    TWO, replace("\\bget\\((?<key>\\w)\\)", "at[$1]${key}$$"),
    { total_matches: 3, files_with_matches: 2, has: ["replaced 3 matches in 2 files", "1:at[x]x$"],
      disk: { a: "at[x]x$\n", b: "at[y]y$ at[z]z$ forget(z)\n" } }],
  ["with fixed, a $ is text", TWO, replace("(x)", "$1", { fixed: true }), { disk: { a: "get$1\n" } }],
  ["a group that does not exist is refused", TWO, replace("(get)", "$1_all"), { code: "EBADINPUT", has: ["${1}"] }],
  ["a replacement may be empty", TWO, replace("get", "", { path: "a" }), { disk: { a: "(x)\n" } }],
  ["a new line ends as the file's do",
    { a: "\uFEFFa,b\r\nc\r\n" }, replace(",|$", "\n"), { disk: { a: "\uFEFFa\r\nb\r\n\r\nc\r\n\r\n" } }],
  ["a match may span lines", { a: "a\r\nb\r\n" }, replace("a\\nb", "c"), { disk: { a: "c\r\n" } }],
  ["an empty match splits no character", { a: "é\n" }, replace("x*", "-"), { disk: { a: "-é-\n" } }],
  ["nor does a pattern of bytes", { a: "é\n" }, replace("(?-u:\\xc3)", ""), { code: "EBADINPUT" }],
  ["only is judged match by match",
    CODE, replace("get", "put", { only: "code" }),
    { disk: { "a.ts": 'function put() {} // get\nput("get é", put());\n' } }],
  ["tests: false spares test code beside other code",
    { "a.rs": "fn get() {}\n#[test]\nfn t() { get(); }\n", "tests/b.rs": "get\n" },
    replace("get", "put", { tests: false }),
    { has: ["left 2 in tests: a.rs:3, tests/b.rs:1"],
      disk: { "a.rs": "fn put() {}\n#[test]\nfn t() { get(); }\n", "tests/b.rs": "get\n" } }],
  ["a dry run shows the diff",
    TWO, replace("get", "put", { dry_run: true }), { has: ["nothing was written", "+put(x)"] }],
  ["no match is said, with hints", TWO, replace("GET", "x"), { status: "no_match", has: ["ignore_case"] }],
  ["a hidden file that it left is named",
    { ...TWO, ".github/ci.yml": "get\n" }, replace("get", "put"),
    { has: [".github/ci.yml"], disk: { ".github/ci.yml": "get\n" } }],
  ["nothing is written if a matching file is not UTF-8",
    { ...TWO, c: LATIN_1 }, replace("get", "put"), { code: "EBADINPUT" }],
  ["nor if one has hidden text",
    { ...TWO, c: "get\nsecret\n" }, replace("get", "put"), { code: "EDENIED", lacks: ["secret"] },
    { hide: [{ path: "c", lines: [{ start: 2, end: 2 }] }] }],
  ["nor if the search was not complete",
    { ...TWO, c: `${"x".repeat(17 << 20)}\nget\n` }, replace("get", "put"),
    { status: "incomplete", has: ["nothing was written"] }],
  ["nor outside the root", { "../out/a": "get\n" }, replace("get", "put", { path: "../out" }), { code: "EOUTSIDE" }],
  ["nor unless writing is on", TWO, replace("get", "put"), { code: "EDENIED" }, { write: false }],
  ["a host's ceiling on results does not cut it short",
    TWO, replace("get", "put"), { files_with_matches: 2, disk: { b: "put(y) put(z) forput(z)\n" } }, { maxResults: 1 }],
  ["it tells of syntax that it breaks", CODE, replace("\\{\\}", "{"), { kinds: ["syntax"], disk: {} }],
  ["one that changes nothing says so",
    { a: "a\r\n" }, replace("\\r\\n", "\n"), { has: ["nothing changed"], lacks: ["replaced"] }],
  ["one rollback undoes it", TWO, [replace("get", "put"), { tool: "rollback" }], { disk: TWO }],
]);

const only = (role, more = {}) => replace("run", "go", { only: role, ...more });
const CALL = { "a.py": "run()\n" };
const CALLED = { "a.py": "go()\n" };
const repeated = (count, lineOf) => Array.from({ length: count }, (_, at) => `${lineOf(at + 1)}\n`).join("");
const spared = (name, path, text, has, request = only("code")) => [
  name,
  { ...CALL, [path]: text },
  request,
  { status: "ok", complete: false, kinds: ["unparsed"], has, disk: { ...CALLED, [path]: text } },
];

// deno-fmt-ignore
testWrites([
  spared("only spares prose", "b.md", "# Plan\nWe run daily.\n", ["left 1 unclassified", "b.md:2"], only("calls")),
  spared("and a file in no known language", "b.txt", "run\n", ["no grammar: b.txt:1"]),
  spared("even if that could not be written", "b.txt", "run\r\n".repeat(3 << 20), ["at least 1", "too large", "b.txt"]),
  spared("and a file too large to parse", "b.py", `run()\n#${"x".repeat(1 << 20)}\n`, ["too large", "b.py:1"]),
  spared("and the words after an unclosed quote", "b.js", 'f(1);\nlet s = "we run daily;\n', ["did not parse: b.js:2"]),
  ["a template's text and classes are strings, and its expressions code",
    { "B.vue": '<template><b class="run" @click="run">run</b></template>\n' }, only("code"),
    { has: ["left 2 in strings: B.vue:1"],
    disk: { "B.vue": '<template><b class="run" @click="go">run</b></template>\n' } }],
  ["the HTML around PHP and Ruby's data are no code",
    { "b.php": "<?php f(); ?>\n<p>We run</p>\n", "b.rb": "f\n__END__\nWe run\n" }, only("code"),
    { total_matches: 0, has: ["b.php:2", "b.rb:3"] }],
  spared("tests: false leaves Rust that is too large to tell tests in", "b.rs", `run\n//${"x".repeat(1 << 20)}\n`,
    ["b.rs:1"], replace("run", "go", { tests: false })),
  ["a heading is no definition to replace",
    { "b.md": "# run\n" }, only("definitions"), { status: "incomplete", has: ["nothing was replaced", "b.md:1"] }],
  ["the sound code of a file with a syntax error is changed",
    { "a.js": "run();\nlet = = run;\nfunction f() { run(); }\n" }, only("code"),
    { has: ["a.js:2"], disk: { "a.js": "go();\nlet = = run;\nfunction f() { go(); }\n" } }],
  ["YAML's unquoted text is a string",
    { "a.yml": "run: we run daily # run\n" }, only("code"),
    { has: ["1 in strings", "1 in comments"], disk: { "a.yml": "go: we run daily # run\n" } }],
  ["a bare f-string is no docstring",
    { "a.py": 'f"run {run()}"\n"run"\n' }, only("calls"),
    { has: ["strings: a.py:1", "comments: a.py:2"], disk: { "a.py": 'f"run {go()}"\n"run"\n' } }],
  ["what only leaves is named by kind and place, also in files that stay as they are",
    { "a.py": 'def run(): ...\nrun("run run")  # run\nf = run\n', "b.py": '\uFEFF\r\n__all__ = ["run"]\r\n' },
    only("calls"),
    { complete: true, total_matches: 1, disk: {},
      has: ["left 3 in strings: a.py:2, b.py:2]", "1 in comments: a.py:2", "1 in definitions: a.py:1",
        "1 in other code: a.py:3"] }],
  ["and when nothing is replaced",
    { "a.py": "# run\n" }, only("calls"), { status: "no_match", kinds: ["left_unchanged"], has: ["comments: a.py:1"] }],
  ["a long list names each file, and counts the rest",
    { "a.py": repeated(99, () => 'f("run")'), "z.py": '__all__ = ["run"]\n' }, only("code"),
    { has: ["left 100 in strings: a.py:1,", "z.py:1 and 80 more lines", 'only: "strings"'] }],
  ["a file that stays as it is need not be UTF-8",
    { ...CALL, "b.py": Uint8Array.from("# run \xe9\n", (char) => char.charCodeAt(0)) }, only("code"),
    { has: ["comments: b.py:1"], disk: CALLED }],
  ["what is left says nothing of hidden text",
    { ...CALL, "b.py": '# run\nkey = "run"\n' }, only("code"),
    { has: ["comments: b.py:1"], lacks: ["b.py:2", "strings"], disk: CALLED },
    { hide: [{ path: "b.py", lines: [{ start: 2, end: 2 }] }] }],
]);

const TWENTY = Object.fromEntries(numbered(20, "file").map((name, at) => [name, `${"x ".repeat(30)}run(${at})\n`]));
const EACH_LINE = Object.keys(TWENTY).map((_, at) => `go(${at})`);

// deno-fmt-ignore
testWrites([
  ...[false, true].flatMap((lean) => [false, true].map((dry_run) => [
    `20 changed lines are all shown (lean: ${lean}, dry run: ${dry_run})`,
    TWENTY, replace("run", "go", { dry_run }), { has: EACH_LINE, lacks: ["not shown"], disk: {} }, { lean },
  ])),
  ["also where a dry run's diff is cut",
    { a: repeated(100, (line) => line % 5 ? "x".repeat(300) : `run(${line})`) },
    replace("run", "go", { dry_run: true }),
    { has: ["5:go(5)", "100:go(100)", "diff is cut"] }, { maxBytes: 2000 }],
  ["more are counted",
    { a: repeated(25, () => "run run") }, replace("run", "go"),
    { has: ["20:go go", "5 more changed lines not shown"], disk: {} }],
  ["in lean answers too",
    { a: repeated(25, () => "run") }, replace("run", "go"),
    { has: ["24 more changed lines not shown"], disk: {} }, { lean: true }],
  ["each new line is shown, under its new number",
    { a: "a,b\nkept\nc,d" }, replace(",", "\n"), { has: ["1:a\n2:b\n4:c\n5:d"], lacks: [":kept"], disk: {} }],
  ["a removed line is shown as it was",
    { a: "a\nlog(1)\nb\nlog(2)\n" }, replace("^log.*\\n", ""),
    { has: ["removed 2:log(1)\nremoved 4:log(2)"], lacks: [":b"], disk: { a: "a\nb\n" } }],
  ["a changed line keeps its indentation, since it may be copied into an edit",
    { a: "\t run\r\n" }, replace("run", "go"), { has: ["1:\t go"], lacks: ["␍"], disk: {} }, { lean: true }],
  ["a long line is shown around its change",
    { a: `${"é".repeat(900)} run ${"é".repeat(900)}\n` }, replace("run", "go"),
    { has: ["1:…é", " go ", "é…"], disk: {} }],
]);

const ARGUMENT = { a: "get(1)\n" };
const refused = (pattern, text, has) => [
  `${text} is refused for ${pattern}`,
  ARGUMENT,
  replace(pattern, text),
  { code: "EBADINPUT", has },
];
const written = (pattern, text, result, more = {}) => [
  `${text} is written for ${pattern}`,
  ARGUMENT,
  replace(pattern, text, more),
  { disk: { a: `get(${result})\n` } },
];

testWrites([
  refused("(\\d)", "<\\1>", ["$1", "(?:"]),
  refused("(\\d)", "\\\\1", ["$1"]),
  refused("(\\d)", "$$\\10", ["${1}"]),
  refused("(\\d)", "\\g<1>", ["$1"]),
  refused("(?<n>\\d)", "\\g<n>", ["$n"]),
  refused("(?<n>\\d)", "$<n>", ["$n"]),
  refused("\\d", "[\\0]", ["$0", "with $1"]),
  refused("\\d", "[$&]", ["$0"]),
  written("(?:\\d)", "\\1", "\\1"),
  written("(\\d)", "\\2 \\g<n>", "\\2 \\g<n>"),
  written("(\\d)", "$1\\1", "1\\1"),
  written("\\d()", "\\0$1", "\\0"),
  written("\\d", "'\\0' \\033 $$&", "'\\0' \\033 $&"),
  written("1", "\\0", "\\0", { fixed: true }),
]);

const IMAGE = `${"iVBORw0KGgo".repeat(6)}+df/`;
const notebookOf = (name, image) =>
  JSON.stringify({ source: [`${name} = 1\n`, "n\n"], data: { "image/png": image } }, null, 1);
const invalid = (name, path, text, request) => [name, { ...CALL, [path]: text }, request, {
  code: "EBADINPUT",
  has: [path, "JSON", "nothing was written"],
}];

// deno-fmt-ignore
testWrites([
  invalid("JSON must stay valid", "b.json", '{"a": "run"}', replace("run", 'say "go"')),
  invalid("in a dry run too", "b.json", '{"a": "run"}', replace("run", "\n", { dry_run: true })),
  invalid("with a BOM and CRLF", "b.json", '\uFEFF{\r\n"a": "run"\r\n}\r\n', replace("run", "C:\\go")),
  invalid("whatever its size", "b.json", `["${"x".repeat(3 << 20)}", "run"]`, replace("run", '"')),
  invalid("with comments", "tsconfig.json", '{\n// note\n"a": "run",\n}', replace("run", '"')),
  invalid("when a name replaces a name", "b.json", "[1E5]", replace("E5", "E_5")),
  invalid("strict JSON gets no comment", "package.json", '{\n"a": 1\n}', replace('"a"', '// "a"')),
  invalid("nor a last comma", "b.json", "[1, 2]", replace("2", "")),
  invalid("nor is it emptied", "b.json", "[1]\n", replace("\\[1\\]", "")),
  invalid("each of JSON's lines", "b.jsonl", '["run"]\n[2]\n', replace("run", '"')),
  invalid("a notebook's escape is not split, though that would be valid",
    "b.ipynb", notebookOf("n", ""), replace("n", "total", { word: true })),
  ["the pattern that the refusal suggests passes over escapes",
    { "b.ipynb": notebookOf("n", "") }, replace("(^|[^\\\\])\\bn\\b", "${1}total"),
    { disk: { "b.ipynb": notebookOf("total", "").replace('"n\\n"', '"total\\n"') } }],
  ["a letter after an escaped backslash is no escape",
    { "b.json": '["\\\\n"]' }, replace("n", "m"), { disk: { "b.json": '["\\\\m"]' } }],
  ["a file that takes comments may get one",
    { "tsconfig.json": '{\n"a": 1\n}' }, replace('"a"', '// "a"'),
    { kinds: [], disk: { "tsconfig.json": '{\n// "a": 1\n}' } }],
  ["JSON that was invalid may stay so", { "b.json": "{run" }, replace("run", "go"), { disk: { "b.json": "{go" } }],
  ...[IMAGE.repeat(4), [`${IMAGE}\n`, "A+df/A==\n"]].map((image) => [
    `a notebook's image is left alone (${typeof image})`,
    { "b.ipynb": notebookOf("df", image) }, replace("df", "table", { word: true }),
    { total_matches: 1, has: ["in base64 data"], disk: { "b.ipynb": notebookOf("table", image) } },
  ]),
  ...[["b.ipynb", ""], ["b.json", "x".repeat(3 << 20)]].map(([path, image]) => [
    `an edit that breaks ${path} is written, with a notice`,
    { [path]: notebookOf("df", image) }, { tool: "edit", targets: [{ path, old: "df", new: '"' }] },
    { kinds: ["syntax"], has: [`${path}:3`], disk: { [path]: notebookOf("df", image).replace("df", '"') } },
  ]),
]);

const jupyter = (line, fields = {}) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: ["1\n"] }];
  const cell = { cell_type: "code", id: "c", metadata: {}, execution_count: 1, outputs, source: [line], ...fields };
  const metadata = { kernelspec: { name: "python3", display_name: "Python" } };
  return JSON.stringify({ cells: [cell], metadata, nbformat: 4, nbformat_minor: 5 }, null, 1);
};

// deno-fmt-ignore
testWrites([
  ...Object.entries({ cells: 1, source: 3, code: 3, id: 3, outputs: 3, text: 9, name: 23 }).map(([word, line]) => [
    `a variable called ${word} is not renamed in a notebook's own fields`,
    { "b.ipynb": jupyter(`${word} = 1`) }, replace(word, "other", { word: true }),
    { code: "EBADINPUT", has: ["b.ipynb", "valid notebook", `line ${line})`] },
  ]),
  ["a notebook's values may change, with their names in the match",
    { "b.ipynb": jupyter("") }, replace('"name": "python3"', '"name": "ir"'),
    { kinds: [], disk: { "b.ipynb": jupyter("").replace("python3", "ir") } }],
  ["a notebook that lacks a field may still change",
    { "b.ipynb": jupyter("x", { id: undefined }) }, replace("x", "y", { word: true }),
    { kinds: [], disk: { "b.ipynb": jupyter("y", { id: undefined }) } }],
  ["an edit that takes a field from a notebook is written, with a notice",
    { "b.ipynb": jupyter("") }, { tool: "edit", targets: [{ path: "b.ipynb", old: "source", new: "src" }] },
    { kinds: ["syntax"], has: ["b.ipynb:3"], disk: { "b.ipynb": jupyter("").replace("source", "src") } }],
]);

test("what a state folder in the root keeps of an edit is neither found nor replaced", () =>
  withTree({ a: "get(1)\n" }, async (root) => {
    await using workspace = openWorkspace({ root, write: true, stateDir: `${root}/state` });
    await workspace.replace({ pattern: "1", replacement: "2" });
    assert.equal((await workspace.grep({ pattern: "get\\(1" })).status, "no_match");
    assert.equal((await workspace.replace({ pattern: "get\\(", replacement: "put(" })).files_with_matches, 1);
  }));

test("the lean answers to a large rename and to its rollback stay short", () => {
  const line = `${"long ".repeat(40)}getUser(${"long ".repeat(40)})\n`;
  const names = numbered(300, `${"folder/".repeat(9)}file`);
  return withTree(Object.fromEntries(names.map((name) => [name, line])), async (root) => {
    await using workspace = openWorkspace({ root, write: true, lean: true });
    const { text, total_matches } = await workspace.replace({ pattern: "getUser", replacement: "findUser" });
    assert.ok(total_matches === 300 && text.length < 1000 && text.includes("findUser("), text);
    assert.ok((await workspace.rollback()).text.length < 1200);
    assert.equal((await workspace.grep({ pattern: "getUser", mode: "count" })).total_matches, 300);
  });
});
