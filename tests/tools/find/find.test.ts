import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { find as findIn, memorySource, openWorkspace } from "../../../mod.ts";
import { runs } from "../../support/arbitraries.ts";
import { assertAnswer, testCases } from "../../support/cases.ts";
import { run } from "../../support/executable.ts";
import { DELEGATING, disk, tunedWorkspace, WatchedPool } from "../../support/internals.ts";
import { withSpy } from "../../support/probes.ts";
import { numbered, withTree } from "../../support/trees.ts";

const find = (query, more = {}) => ({ tool: "find", query, ...more });
const RETRY = "function other() {}\n// Waits longer each time.\nfunction retryWithBackoff() {\n  wait();\n}\n";
const ZEBRA = { path: "a", spans: [{ start_line: 1, start_column: 1, end_line: 1, end_column: 5 }] };
const each = (text, ...names) => Object.fromEntries(names.map((name) => [name, text]));

// deno-fmt-ignore
testCases([
  ["a hidden file of just that name is told of beside the ranking",
    each("ci\n", "a.md", ".github/ci.yml"), find("ci.yml"),
    { status: "ok", has: ["(.github/ci.yml)", "hidden: true"] }],
  ["so is a link of that name",
    { "AGENTS.md": "", "CLAUDE.md": { link: "AGENTS.md" } }, find("CLAUDE.md"),
    { has: ["(CLAUDE.md)", "follow: true"] }],
  ["find sends the reader to grep for an encoding",
    { a: Uint8Array.of(0x63, 0x61, 0x66, 0xe9) }, find("café"), { has: ["set grep's encoding"] }],
  ["plain words find a definition by the parts of its name, in other forms",
    { "a.ts": "parse();\n", "b.ts": RETRY }, find("where is it retried with backoffs"),
    { text: "b.ts\n[retryWithBackoff 3-5]\n3:function retryWithBackoff() {\n wait();\n }",
      files: [{ path: "b.ts",
        symbols: [{ name: "retryWithBackoff", kind: "function", start_line: 3, end_line: 5 }] }] }],
  ["the comment above a definition speaks for it",
    { "b.ts": RETRY }, find("longer time"),
    { rows: ["b.ts", "[retryWithBackoff 3-5]", "2:// Waits longer each time.",
      " function retryWithBackoff() {", " wait();", " }"] }],
  ["a word counts only at the start of a part of a name",
    { a: "support\n", b: "HTTPPort\n", c: "portal\n" }, find("port"), { paths: ["c", "b"] }],
  ["a name finds its definition before its uses",
    { "a.go": "x := NewEngine()\n".repeat(9), "z.go": "func NewEngine() {}\n" }, find("NewEngine"),
    { paths: ["z.go", "a.go"] }],
  ["also where characters of several bytes stand before the name",
    { "a.go": "s.Run()\n".repeat(9), "z.go": "func (𠮷𠮷 *服务) Run() {}\n" }, find("Run"),
    { paths: ["z.go", "a.go"] }],
  ["words on one line count for more than words apart",
    { "a.c": "event\nloop\n", "b.c": "event loop\n\n" }, find("event loop"), { paths: ["b.c", "a.c"] }],
  ["source comes before examples, vendored code, documents and tests",
    each("cookie jar\n", "a.md", "a_test.go", "examples/a.go", "vendor/a.go", "z.go"), find("cookie jar", { limit: 1 }),
    { paths: ["z.go"], complete: true }],
  ["a name that the query spells whole comes before one that has more",
    each("json object\n", "json_object_pool.go", "z/json_object.go"), find("json object"),
    { paths: ["z/json_object.go", "json_object_pool.go"] }],
  ["of files that are alike, the one among more source comes first",
    { ...each("cookie jar\n", "a/x.go", "z/x.go"), ...each("", "a/1.md", "a/2.md", "z/y.go") }, find("cookie jar"),
    { paths: ["z/x.go", "a/x.go"] }],
  ["a mock among the source is no test",
    each("handler\n", "src/MockHandler.php", "tests/MockHandlerTest.php", "src/Stack.php"), find("mock handler"),
    { paths: ["src/MockHandler.php", "tests/MockHandlerTest.php", "src/Stack.php"] }],
  ["a file name may be misspelt",
    each("x\n", "base64.ts", "hono-base.ts", "hono.ts"), find("honobse"), { text: "hono-base.ts\nhono.ts" }],
  ["a file name may be partial",
    each("x\n", "a.ts", "middleware.ts"), find("dleware"), { paths: ["middleware.ts"] }],
  ["a file name may have its folder",
    each("x\n", "a/util.ts", "b/util.ts"), find("b/util.ts"), { paths: ["b/util.ts", "a/util.ts"] }],
  ["a query is text, never a pattern",
    { a: "a.*(b\n", b: "axxb\n" }, find("a.*(b"), { status: "ok", has: ["1:a.*(b"] }],
  ["letters of any case and composition are found",
    { a: "ПОВТОР\n", b: "e\u0301cole\n", c: "x\n" }, find("повтор École"), { paths: ["b", "a"] }],
  ["words are found in a script without spaces",
    { a: "// 请求失败后重试\n", b: "// 其他\n" }, find("重试请求"), { paths: ["a"] }],
  ["words that occur nowhere are named",
    { a: "cookie\n" }, find("cookie quokka"), { paths: ["a"], has: ["no file has quokka"] }],
  ["path and glob narrow it",
    each("cookie\n", "a.py", "d/a.py", "d/a.ts"), find("cookie", { path: "d", glob: "*.py" }), { paths: ["d/a.py"] }],
  ["hidden text counts for nothing, and is not shown",
    { a: "quokka\ncookie\n" }, find("quokka cookie"), { text: "a\n2:cookie" },
    { hide: [{ path: "a", lines: [{ start: 1, end: 1 }] }] }],
  ["a hidden word does not take the rest of its line with it",
    { a: "zebra token\n" }, find("zebra token hidden"), { text: "a\n1:[hidden] token" }, { hide: [ZEBRA] }],
  ["a word that occurs only inside another is not said to be absent",
    { a: "threadpool\n", b: "ВКонтакте\n" }, find("pool вконтакте"), { paths: ["a", "b"], kinds: [] }],
  ["a word that only a folder has finds its files",
    { "billing/q.go": "x\n" }, find("billing"), { text: "billing/q.go" }],
  ["a hint names the hidden file that has the word",
    { ".github/ci": "quokka\n", a: "x\n" }, find("quokka"),
    { status: "no_match", has: [".github/ci", "hidden: true"] }],
  ["a file of just that name comes first, the one nearest the top",
    { "a.ts": "package json\n".repeat(9), "d/package.json": "package\n", "package.json": "{}\n" },
    find("package.json"), { paths: ["package.json", "d/package.json", "a.ts"] }],
  ["a name that starts with a dot finds the hidden file",
    { ".eslintrc.json": "{}\n" }, find(".eslintrc"), { paths: [".eslintrc.json"] }],
  ["words for which there is no room are not passed over in silence",
    { a: "zebra\n" }, find(`${numbered(24, "q").join(" ")} zebra`), { status: "incomplete", has: ["from zebra on"] }],
  ["a long line is shown where it has the word",
    { a: `${"x ".repeat(500)}cookie\n` }, find("cookie"), { has: ["1:…x x", "cookie"] }],
  ["files that do not fit are counted",
    each("cookie\n", "a", "b", "c"), find("cookie"), { paths: ["a"], kinds: ["bytes_reached"] }, { maxBytes: 15 }],
  ["a query with no word is refused",
    {}, find(" ?! "), { code: "EBADINPUT", field: "query" }],
  ["a query over 500 characters is refused",
    {}, find("a".repeat(501)), { code: "EBADINPUT", has: ["500"] }],
]);

test("a deadline gives the best so far, and says so", async () => {
  const whole = memorySource(each("cookie\n", "a", "z"));
  const source = { ...whole, read: (path) => path === "z" ? new Promise(() => {}) : whole.read(path) };
  assertAnswer(await findIn({ query: "cookie", timeout_ms: 300 }, { source }), { paths: ["a"], kinds: ["timed_out"] });
});

test("threads and the index change no ranking", () => {
  const files = numbered(40).map((name, at) => [`${name}.py`, "cookie\n".repeat(at % 7) + "jars\n".repeat(at % 5)]);
  return withTree(Object.fromEntries(files), async (root) => {
    const request = { query: "cookie jars", limit: 40 };
    const pool = new WatchedPool(1);
    const alone = await findIn(request, { root, threads: 1 });
    await using workspace = tunedWorkspace({ root, index: true }, DELEGATING, pool);
    for (let tries = 0; tries < 500 && pool.finished < 5; tries++) {
      assert.deepEqual(await workspace.find(request), alone);
    }
    await pool.dispose();
    assert.ok(pool.finished >= 5);
  });
});

test("a find that fails lists no folder after its answer", () => {
  const files = { "a/.dowse.json": "{bad", ...each("zebra\n", "a/b", ...numbered(200).map((name) => `z${name}/b`)) };
  return withTree(files, async (root) => {
    await using workspace = tunedWorkspace({ root, threads: 1 }, { directDisk: false, taskEntries: 1 });
    let listed = 0;
    const listSlowly = () => {
      listed++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    };
    await withSpy(disk, "list", listSlowly, async () => {
      assert.equal((await workspace.call("find", { query: "zebra" })).error?.code, "EDENIED");
      const atAnswer = listed;
      await sleep(20);
      assert.ok(atAnswer > 0);
      assert.equal(listed, atAnswer);
    });
  });
});

test("any text is answered or refused, and read takes each span that is given", () => {
  const workspace = openWorkspace({ source: memorySource({ "b.ts": RETRY, "é.md": "# Wait\nßİ 重试\n" }) });
  const word = fc.oneof(fc.constantFrom("wait", "retry", "ß", "İ", "_", "\u0301"), fc.string({ unit: "binary" }));
  return fc.assert(
    fc.asyncProperty(fc.array(word), async (words) => {
      const { files = [], error } = await workspace.call("find", { query: words.join(" ") });
      assert.equal(error?.code ?? "EBADINPUT", "EBADINPUT", error?.message);
      for (const { path, symbols } of files) {
        for (const { start_line, end_line } of symbols) {
          assert.equal((await workspace.read({ path, line_range: `${start_line}-${end_line}` })).status, "ok");
        }
      }
    }),
    runs(200),
  );
});

test("dowse find takes its words as one query", () =>
  withTree({ "b.ts": RETRY }, (cwd) => {
    assert.match(run(["find", "longer", "time"], { cwd }).stdout, /^b.ts\n\[retryWithBackoff 3-5\]/);
  }));

test("only the best definitions have their code, a long one in part, and later files one row", async () => {
  const long = `def retry_job():\n${"    skipped()\n".repeat(90)}    if late:\n        retry(job)\n`;
  const others = Object.fromEntries([..."bcde"].map((name) => [`${name}.py`, "def other():\n    hidden()\n    job\n"]));
  const answer = await findIn({ query: "retry job" }, { source: memorySource({ "a.py": long, ...others }) });
  assertAnswer(answer, {
    has: ["92-    if late:\n         retry(job)", "\ne.py [other 1-3]\n", "retry_job shown in part"],
    lacks: ["skipped", "hidden"],
  });
});
