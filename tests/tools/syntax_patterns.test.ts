import assert from "node:assert/strict";
import { test } from "node:test";
import { memorySource, openWorkspace } from "../../mod.ts";
import { testCases } from "../support/cases.ts";
import { testWrites } from "../support/edits.ts";
import { DELEGATING, tunedWorkspace } from "../support/internals.ts";
import { whenIndexed, whenSettled } from "../support/probes.ts";
import { utf16 } from "../support/samples.ts";
import { collect } from "../support/streams.ts";
import { withTree } from "../support/trees.ts";

const grep = (pattern, more = {}) => ({ tool: "grep", pattern, syntax: true, ...more });
const replace = (pattern, replacement, more = {}) => ({ ...grep(pattern, more), tool: "replace", replacement });
const ONE = { "a.js": "f(1);\n" };
const THREE = { "a.js": "function g() {\n  f(1);\n  f(2);\n  f(3);\n}\n" };
const HIDE = { hide: [{ pattern: "s3cret" }] };

// deno-fmt-ignore
testCases([
  ["a match of several lines, and no comment or longer name", { "a.js": "f(\n  1, 2);\n// f(3)\nff(4);\n" },
    grep("f($$$)"), { status: "ok", complete: true, rows: ["a.js:1:f(", "a.js:2:  1, 2);"], total_matches: 1 }],
  ["a nested match counts, and no line is shown twice", { "a.js": "f(\n  f(1)\n);\n" }, grep("f($A)"),
    { total_matches: 2, rows: ["a.js:1:f(", "a.js:2:  f(1)", "a.js:3:);"] }],
  ["columns count characters after a BOM", { "a.js": "\uFEFF'é😀'; f(1);\r\n" }, grep("f($A)"),
    { matches: [{ path: "a.js", line: 1, column: 7, text: "'é😀'; f(1);" }] }],
  ["UTF-16 is decoded", { "a.js": utf16("g();\nf(1);\n") }, grep("f($A)"), { rows: ["a.js:2:f(1);"] }],
  ["bytes that are not UTF-8 move no column", { "a.js": Buffer.from("'\xe9\xe9'; f(1);\n", "latin1") }, grep("f($A)"),
    { matches: [{ path: "a.js", line: 1, column: 7, text: "'\uFFFD\uFFFD'; f(1);" }] }],
  ["any of several patterns", { "a.py": "f(1)\ng(2)\nh(3)\n" }, grep(["f($A)", "h($A)"]), { total_matches: 2 }],
  ["a pattern with no word", { "a.js": "a ?? b;\nc ? d : e;\n" }, grep("$A ?? $B"), { rows: ["a.js:1:a ?? b;"] }],
  ["counts", THREE, grep("f($A)", { mode: "count" }), { files: [{ path: "a.js", count: 3 }] }],
  ["pages", THREE, grep("f($A)", { offset: 1, limit: 1 }), { rows: ["a.js:3:  f(2);"], next: { offset: 2 } }],
  ["a range of lines", THREE, grep("f($A)", { path: "a.js", line_range: "4-5" }), { rows: ["a.js:4:  f(3);"] }],
  ["context", THREE, grep("f(2)", { context: 1 }), { total_matches: 1, has: ["f(1)", "f(3)"], lacks: ["g()"] }],
  ["bodies, in lean rows", THREE, grep("f(2)", { bodies: true }), { total_matches: 1, has: ["[g", "f(3)"] },
    { lean: true }],
  ["code_search", THREE, grep("f(2)", { tool: "code_search" }), { total_matches: 1 }],
  ["tests are left out", { "a.rs": "fn a() { f(1); }\n#[test]\nfn b() { f(2); }\n" }, grep("f($A)", { tests: false }),
    { total_matches: 1, lacks: ["f(2)"] }],
  ["no match is proof", { ...ONE, "a.txt": "other\n" }, grep("f()"),
    { status: "no_match", text: "nothing matched f()" }],
  ["a file with no grammar is named", { "a.kt": "f(1)\n" }, grep("f($A)"),
    { status: "incomplete", kinds: ["skipped"], has: ["(no grammar): a.kt"] }],
  ["so is one in whose language the pattern does not parse", { "a.py": "# a === null\n", "b.js": "a === null" },
    grep("$A === null"), { total_matches: 1, complete: false, has: ["as python", "a.py"] }],
  ["and one that is too large", { "a.js": `f(1);${" ".repeat(1 << 20)}` }, grep("f($A)"),
    { status: "incomplete", has: ["too large to parse): a.js"] }],
  ["and a line that did not parse", { "a.js": "f(1);\nf(2 3);\n" }, grep("f($$$)"),
    { rows: ["a.js:1:f(1);"], has: ["a.js:2"], complete: false, totals_exact: false }],
  ["a hidden file that matches gets a hint", { ".a.js": "f(1)", ".b.js": "f()" }, grep("f($A)"),
    { status: "no_match", has: [".a.js"], lacks: [".b.js"] }],
  ["a pattern that parses nowhere", ONE, grep("f($A"), { code: "EBADINPUT", has: ["no language", "not valid code"] }],
  ["even if no file has its words", ONE, grep("absent(("), { code: "EBADINPUT", field: "pattern" }],
  ["several statements", ONE, grep("f(1); f(2);"), { code: "EBADINPUT", has: ["several statements"] }],
  ["only a metavariable", ONE, grep("$A"), { code: "EBADINPUT", has: ["besides metavariables"] }],
  ...["fixed", "word", "ignore_case"].map((field) =>
    [`${field} is refused`, ONE, grep("f($A)", { [field]: true }), { code: "EBADINPUT", field }]),
  ["only is refused", ONE, grep("f($A)", { only: "comments" }), { code: "EBADINPUT", field: "only" }],
  ["a regex with $$$ gets a hint", ONE, grep("f($$$)", { syntax: false }), { has: ["syntax: true"] }],
  ["so does one that does not compile", ONE, grep("if ($A) { $$$ }", { syntax: false }),
    { code: "EBADINPUT", has: ["$$$ to stand for code, set syntax: true"] }],
  ["but not a shell's variable", ONE, grep("\\$HOME/a", { syntax: false }), { lacks: ["syntax"] }],
  ["a metavariable in lower case gets a hint", ONE, grep("f($arg)"), { status: "no_match", has: ["as $ARG"] }],
  ["so does a declaration that lacks a modifier", { "a.rs": "pub fn f() {}\n" }, grep("fn $F() { $$$ }"),
    { status: "no_match", has: ["a modifier"] }],
  ["a match with redacted text is dropped, with a notice", { "a.js": "f(1);\nf('s3cret');\n" }, grep("f($A)"),
    { total_matches: 1, kinds: ["redacted"], lacks: ["s3cret"] }, HIDE],
  ["redacted words name no file", { "a.txt": "f s3cret\n" }, grep("f(s3cret)"), { lacks: ["a.txt"] }, HIDE],
]);

const rewrites = (name, path, before, request, after, want = {}, options = {}) => [
  name,
  { [path]: before },
  request,
  { status: "ok", disk: { [path]: after }, ...want },
  options,
];

// deno-fmt-ignore
testWrites([
  rewrites("captures move", "a.go", "package a\nvar b = c.F(g(1, 2))\n", replace("$C.F($A)", "F($A, $C)"),
    "package a\nvar b = F(g(1, 2), c)\n", { total_matches: 1, complete: true, has: ["2:var b = F("] }),
  rewrites("the outermost of nested matches", "a.js", "f(f(1));\n", replace("f($A)", "g($A)"), "g(f(1));\n",
    { kinds: ["left_unchanged"], has: ["a.js:1"] }),
  rewrites("a capture is indented for its new place", "a.py",
    "def a():\n    with b:\n        c()\n\n        if d:\n            e()\n",
    replace("with b:\n    $$$B", "start()\n$$$B"), "def a():\n    start()\n    c()\n\n    if d:\n        e()\n"),
  rewrites("a string keeps its lines", "a.js", "f(`a\n b`, [\n  1,\n]);\n", replace("f($$$A)", "g(\n  $$$A\n)"),
    "g(\n  `a\n b`, [\n    1,\n  ]\n);\n"),
  rewrites("a BOM, CRLF, tabs and other scripts stay", "a.js", "\uFEFF{\r\n\t'é😀'; f('ü');\r\n}\r\n",
    replace("f($A)", "g(\n\t$A\n)"), "\uFEFF{\r\n\t'é😀'; g(\r\n\t\t'ü'\r\n\t);\r\n}\r\n"),
  rewrites("a line comment swallows no code", "a.js", "f(1, // one\n);\n", replace("f($$$A)", "g($$$A)"),
    "g(1, // one\n);\n"),
  rewrites("what the pattern does not spell stays", "a.js", "var a = 1, b = 2;\nvar c = 3;\n",
    replace("var $A = $B", "let $A = $B"), "let a = 1, b = 2;\nlet c = 3;\n"),
  rewrites("a semicolon is not doubled", "a.js", "var c = 3;\n", replace("var $A = $B", "let $A = $B;"),
    "let c = 3;\n"),
  rewrites("a modifier is not lost", "a.java", "class A { public static void f() {} public void g() {} }",
    replace("public void $F() {}", "void $F() {}"), "class A { public static void f() {} void g() {} }",
    { complete: false, has: ["modifier"] }),
  rewrites("$$ writes a dollar", "a.php", "<?php f($a);", replace("f($A)", "g($A, $$B, $c)"), "<?php g($a, $B, $c);"),
  rewrites("broken syntax is reported", "a.js", "f(1);\n", replace("f($A)", "g($A"), "g(1;\n", { kinds: ["syntax"] }),
  rewrites("tests can be left", "a.rs", "fn a() { f(1); }\n#[test]\nfn b() { f(2); }\n",
    replace("f($A)", "g($A)", { tests: false }), "fn a() { g(1); }\n#[test]\nfn b() { f(2); }\n"),
  rewrites("redacted text is not copied", "a.js", "f(1);\nf('s3cret');\n", replace("f($A)", "g($A, $A)"),
    "g(1, 1);\nf('s3cret');\n", { lacks: ["s3cret"], kinds: ["redacted"] }, HIDE),
  ["other files are named and stay", { ...ONE, "b.md": "f(1)\n", "c.js": "f(1 2)\n" }, replace("f($$$A)", "g($$$A)"),
    { status: "ok", complete: false, has: ["b.md", "c.js:1"],
      disk: { "a.js": "g(1);\n", "b.md": "f(1)\n", "c.js": "f(1 2)\n" } }],
  ["with only such files, nothing is proved", { "b.md": "f(1)\n" }, replace("f($A)", "g"), { status: "incomplete" }],
  ["a name that the pattern lacks", ONE, replace("f($A)", "g($B)"), { code: "EBADINPUT", field: "replacement" }],
  ["a name that is not captured", ONE, replace("f($$$)", "g($$$)"), { code: "EBADINPUT", field: "replacement" }],
  ["a dry run", ONE, replace("f($A)", "g($A)", { dry_run: true }), { total_matches: 1, has: ["g(1)"] }],
  ["a rollback", ONE, [replace("f($A)", "g($A)"), { tool: "rollback" }], { disk: ONE }],
]);

test("workers, the index, a stream and a source give the same matches", () => {
  const filler = `other("${"x".repeat(1000)}"),\n`.repeat(400);
  const files = { "big.js": `rare(\n[\n${filler}]);\n`, "note.txt": "rare\n" };
  for (let at = 0; at < 30; at++) files[`d${at % 3}/${at}.py`] = at % 2 ? `rare(${at})\n` : "rare(1, 2)\n";
  return withTree(files, async (root) => {
    const request = { pattern: "rare($A)", syntax: true, mode: "count" };
    await using plain = openWorkspace({ root, threads: 1, index: false });
    const wanted = await plain.grep(request);
    assert.equal(wanted.total_matches, 16);
    await using threaded = tunedWorkspace({ root, threads: 3, index: false }, DELEGATING);
    await threaded.status();
    assert.deepEqual(await threaded.grep(request), wanted);
    await whenSettled(root);
    await using indexed = openWorkspace({ root, threads: 1, index: true });
    await whenIndexed(indexed);
    assert.deepEqual(await indexed.grep(request), wanted);
    const whole = await indexed.grep({ ...request, pattern: "rare([other($A), $$$])" });
    assert.equal(whole.total_matches, 1);
    await using inMemory = openWorkspace({ source: memorySource(files) });
    assert.deepEqual(await inMemory.grep(request), wanted);
    const events = await collect(plain.grepStream(request));
    assert.deepEqual([events.length, events.at(-1).notices], [17, wanted.notices]);
  });
});

test("a deadline stops the parsing", () =>
  withTree({ "a.js": "f(1);\n".repeat(150_000) }, async (root) => {
    await using workspace = openWorkspace({ root, threads: 1 });
    const { status, notices } = await workspace.grep({ pattern: "f(f)", syntax: true, timeout_ms: 20 });
    assert.deepEqual([status, notices[0].kind], ["incomplete", "timed_out"]);
  }));
