// The field `encoding`, of grep and read.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { memorySource, openWorkspace } from "../../mod.ts";
import { allRuns, joined, patterns, runs, texts } from "../support/arbitraries.ts";
import { assertAnswer, grep, oneMatch, testCases } from "../support/cases.ts";
import { ask } from "../support/executable.ts";
import { DELEGATING, SLOW, tunedWorkspace } from "../support/internals.ts";
import { whenIndexed, whenSettled } from "../support/probes.ts";
import { utf16 } from "../support/samples.ts";
import { line, rules } from "../support/secrets.ts";
import { collect } from "../support/streams.ts";
import { numbered, withTree } from "../support/trees.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const sjis = (text) => bytes(text.replaceAll("設定", "\x90\xdd\x92\xe8").replaceAll("表", "\x95\\"));
const bare16 = (text) => Buffer.from(text, "utf16le");
const read = (more) => ({ tool: "read", path: "a", ...more });
const span = (start_column, end_column) => (
  rules({ path: "a", spans: [{ start_line: 1, start_column, end_line: 1, end_column }] })
);

const SJIS = { encoding: "shift_jis" };
const PYTHON = { "a.py": sjis("# 設定\ndef 設定():\n  return '表' + 設定()\n") };
/** Without `encoding`, the secret is at columns 8 to 13; with it, at 6 to 11. */
const MOVED = { a: sjis("表表xx s3cret, and\nand\n"), ...span(8, 13) };

// deno-fmt-ignore
testCases([
  ["a file is searched in the encoding given, and columns count its characters",
    { a: sjis("表 設定\r\n") }, grep({ pattern: "設定$", ...SJIS }), oneMatch({ column: 3, text: "表 設定" })],
  ["half of a character is not a match",
    { a: sjis("表") }, grep({ pattern: "\\\\", ...SJIS, hints: false }), { status: "no_match" }],
  ["latin1 is windows-1252, as the standard says",
    { a: bytes("\xff\x93hit\x94 \x80") }, grep({ encoding: " Latin1" }), { text: "a:1:ÿ“hit” €" }],
  ["read too takes latin1 for windows-1252",
    { a: bytes("\xff\x93\x80") }, read({ encoding: "latin1" }), { text: "1:ÿ“€" }],
  ["UTF-16 with no BOM is text, while a NUL in the decoded text is binary",
    { a: bare16("hit\n"), b: bare16("hit\0") }, grep({ encoding: "utf-16le" }), { text: "a:1:hit" }],
  ["a BOM wins over the encoding",
    { a: "\uFEFFhit é", b: utf16("hit é"), c: bytes("hit é") }, grep({ encoding: "latin1" }),
    { text: "a:1:hit é\nb:1:hit é\nc:1:hit é" }],
  ["a character that the file cuts short is U+FFFD",
    { a: bytes("hit\x90") }, grep(SJIS), { text: "a:1:hit\uFFFD" }],
  ["grep refuses an unknown label, even with no file to search",
    {}, grep({ encoding: "utf-32" }), { code: "EBADINPUT", field: "encoding", has: ["encoding utf-32"] }],
  ["read refuses a label that the standard does not decode",
    { a: "x" }, read({ encoding: "iso-2022-kr" }), { code: "EBADINPUT", field: "encoding" }],
  ["a hint searches in the same encoding",
    { a: bytes("CAFÉ") }, grep({ pattern: "café", encoding: "latin1" }), { has: ["ignore_case"] }],
  ["grep gives no anchor with an encoding",
    { a: "hit", b: "\uFEFFhit" }, grep({ encoding: "utf-8", anchors: true }),
    { files: [{ path: "a" }, { path: "b" }] }],
  ["read gives no anchor with an encoding",
    { a: "x", b: "\uFEFFx" }, read({ path: ["a", "b"], encoding: "latin1" }), { text: "a\n1:x\nb\n1:x" }],
  ["symbols, only and bodies work on the decoded text",
    PYTHON, grep({ pattern: "設定", only: "calls", symbols: true, bodies: true, ...SJIS }),
    { text: "a.py-2-def 設定():\na.py:3:[設定]   return '表' + 設定()" }],
  ["code_search finds a name path in the decoded text",
    { "a.py": sjis("class 表:\n  def 設定(): pass\n") }, { tool: "code_search", pattern: "表/設定", ...SJIS },
    { has: ["[表/設定] method"] }],
  ["read finds a symbol in the decoded text, with no path",
    PYTHON, { tool: "read", symbol: "設定", ...SJIS }, { text: "a.py\n2:def 設定():\n3:  return '表' + 設定()" }],
  ["a file that triples in size as it is decoded still has symbols",
    { "a.py": bytes(`def f(): hit\n# ${"\x80".repeat(1_000_000)}\n`) }, grep({ symbols: true, encoding: "latin1" }),
    { text: "a.py:1:[f] def f(): hit" }],
  ["a hidden span hides its whole line from grep",
    MOVED, grep({ pattern: "and", before: 1, ...SJIS }), { text: "a-1-[hidden]\na:2:and" }],
  ["a hidden span hides its whole line from read",
    MOVED, read(SJIS), { text: "1:[hidden]\n2:and" }],
  ["a hidden span stays exact in a file with a BOM",
    { a: "\uFEFFé s3cret hit", ...span(3, 8) }, grep(SJIS), { text: "a:1:é [hidden] hit" }],
  ["a hidden line cannot be read as UTF-16",
    { a: "ab\ns3cret\n", ...rules(line(2)) }, read({ encoding: "utf-16le" }), { lines: ["1:[hidden]"] }],
  ["a hidden line cannot be moved by a line end that ISO-2022-JP loses",
    { a: "\x1b$B0\n\x1b(Bs3cret\n", ...rules(line(2)) }, read({ encoding: "iso-2022-jp" }), { lacks: ["s3cret"] }],

  ["read says that it shows U+FFFD for bytes that are not UTF-8",
    { a: bytes("é\n") }, read(), { rows: ["1:\uFFFD"], kinds: ["hint"], has: ["set encoding"], complete: true }],
  ["read says nothing of a file's own U+FFFD",
    { a: "\uFFFD\n", b: utf16("\uFFFD\n") }, read({ path: ["a", "b"] }), { kinds: [] }],
  ["read says nothing of bytes in lines that were not asked for",
    { a: bytes("x\né\n") }, read({ line_range: "1" }), { text: "1:x" }],
  ["read says nothing of bytes in lines that do not fit",
    { a: bytes(`${"x".repeat(16)}\né\n`) }, read(), { lacks: ["encoding"] }, { maxBytes: 20 }],
  ["read says nothing of bytes in hidden lines",
    { a: bytes("é\n"), ...rules(line(1)) }, read(), { text: "1:[hidden]" }],
  ["read names the files that are not UTF-8, in one row",
    { a: bytes("é"), b: "é", c: bytes("é") }, read({ path: ["a", "b", "c"] }), { kinds: ["hint"], has: ["in a, c "] }],
  ["read says when the encoding given does not fit",
    { a: bytes("\x90\n") }, read(SJIS), { has: ["not SHIFT_JIS: try another encoding"] }],
  ["read does not advise an encoding that a BOM would override",
    { a: bytes("\xef\xbb\xbfé") }, read(), { has: ["cannot override the BOM"] }],
  ["read tells how to read UTF-16 with no BOM",
    { a: bare16("text\n") }, read(), { code: "EBADINPUT", has: ['encoding "utf-16le"'] }],
]);

test("a file gives the same rows in UTF-16 with no BOM as in UTF-8", () =>
  fc.assert(
    fc.asyncProperty(patterns(["\\n"]), texts(), fc.constantFrom({}, SLOW), async (pattern, text, tuning) => {
      const answers = (a, encoding) => {
        const workspace = tunedWorkspace({ source: memorySource({ a }) }, tuning);
        return Promise.all([
          workspace.call("grep", { pattern, context: 1, hints: false, encoding }),
          workspace.call("read", { path: "a", encoding }).then(({ text }) => text.replace(/^¶.*\n/, "")),
        ]);
      };
      const wanted = await answers(text, undefined);
      assert.deepEqual(await answers(bare16(text), "utf-16le"), wanted);
      assert.deepEqual(await answers(bare16(text).swap16(), "utf-16be"), wanted);
    }),
    runs(200),
  ));

test("no encoding shows text that is hidden without one", async () => {
  const noise = joined([..."\x81\x8e\x8f\xa1\xfe0a \n\r", "\xc3\xa9", "\xf0\x9f\x98\x80", "\x1b$B", "\x1b(B"], 12);
  const labels = ["utf-8", "latin1", "shift_jis", "euc-jp", "iso-2022-jp", "gbk", "gb18030", "big5", "euc-kr"];
  let masked = 0;
  await fc.assert(
    fc.asyncProperty(noise, noise, fc.constantFrom(...labels), async (before, after, encoding) => {
      const lines = bytes(`x${before} `).toString().split("\n");
      const [at, column] = [lines.length, [...lines.at(-1)].length + 1];
      const spans = [{ start_line: at, start_column: column, end_line: at, end_column: column + 3 }];
      const source = memorySource({ a: bytes(`x${before} ####${after}\nthe end, which is plain text\n`) });
      const workspace = openWorkspace({ source, hide: [{ path: "a", spans }] });
      const answers = [await workspace.read({ path: "a", encoding })];
      answers.push(await workspace.grep({ pattern: "", context: 9, encoding }));
      assert.doesNotMatch(JSON.stringify(answers), /#/);
      if (answers.every(({ text }) => /\[hidden\].*the end/s.test(text))) masked++;
    }),
    allRuns(400),
  );
  assert.ok(masked > 100);
});

test("a file over 10 MiB is read in the encoding given, and says when it needs one", () => {
  const filler = `${"x".repeat(99)}\n`.repeat(110_000);
  const files = { a: sjis(`one\n${filler}設定\n`), b: `\uFFFD\n${filler}`, c: sjis(`表表xx s3cret\n${filler}`) };
  const spans = [{ start_line: 1, start_column: 8, end_line: 1, end_column: 13 }];
  return withTree(files, async (root) => {
    await using workspace = openWorkspace({ root, hide: [{ path: "c", spans }] });
    assertAnswer(await workspace.read({ path: "a:1,110002", ...SJIS }), { text: "1:one\n110002:設定" });
    const lossy = await workspace.read({ path: "a:1,110002" });
    assertAnswer(lossy, { rows: ["1:one", `110002:${sjis("設定")}`], has: ["set encoding"] });
    assertAnswer(await workspace.read({ path: "b:1" }), { text: "1:\uFFFD" });
    assertAnswer(await workspace.read({ path: "c:1", ...SJIS }), { text: "1:[hidden]" });
  });
});

const MANY = Object.fromEntries(numbered(12).map((name) => [name, sjis("設定\n")]));

test("neither the index, ripgrep nor a worker loses a file in another encoding", () =>
  withTree(MANY, async (root) => {
    await whenSettled(root);
    for (const options of [{ index: true }, { engine: "ripgrep" }, { threads: 2 }]) {
      await using workspace = tunedWorkspace({ root, threads: 1, ...options }, DELEGATING);
      await whenIndexed(workspace);
      assertAnswer(await workspace.grep({ pattern: "設定", ...SJIS }), { total_matches: 12, engine: "builtin" });
    }
  }));

test("a stream takes an encoding, and says that a named file is binary", async () => {
  const workspace = openWorkspace({ source: memorySource({ a: sjis("設定"), b: sjis("設定\0") }) });
  const [match, file, done] = await collect(workspace.grepStream({ pattern: "設定", path: ["a", "b"], ...SJIS }));
  assert.deepEqual([match.text, file.path, done.notices[0].message], ["設定", "b", "[hint: b is binary]"]);
});

test("the executable decodes the common encodings", () => {
  const samples = [
    ["shift_jis", "\x90\xdd\x92\xe8", "設定"],
    ["euc-jp", "\xc0\xdf\xc4\xea", "設定"],
    ["iso-2022-jp", "\x1b$B@_Dj\x1b(B", "設定"],
    ["gbk", "\xd6\xd0\xce\xc4", "中文"],
    ["big5", "\xa4\xa4\xa4\xe5", "中文"],
    ["euc-kr", "\xc7\xd1\xb1\xdb", "한글"],
    ["windows-1251", "\xe4\xe0", "да"],
    ["koi8-r", "\xc4\xc1", "да"],
  ];
  return withTree(Object.fromEntries(samples.map(([name, saved]) => [name, bytes(saved)])), (root) => {
    const { answers } = ask(root, samples.map(([encoding, , pattern]) => grep({ pattern, path: encoding, encoding })));
    assert.deepEqual(answers.map(({ text }) => text), samples.map(([name, , text]) => `${name}:1:${text}`));
  });
});
