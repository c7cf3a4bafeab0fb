import { grep, oneMatch, testCases } from "../support/cases.ts";
import { hits } from "../support/trees.ts";

const LOAD = "// load it\nfunction load() {}\nconst s = 'load';\nload();\nconst t = `${load}`;\n";
const only = (only, more = {}) => grep({ pattern: "load", only, ...more });
const RUST =
  "fn a() { hit(); }\n#[cfg(test)]\nmod tests {\n    fn b() { hit(); }\n}\n#[tokio::test]\nfn c() { hit(); }\n";
const KEPT = `JIT.java Latest.java api-spec.yaml backtest/a.go contest.py pod_spec.go spec/design.md src/testing.py
  testament.c`.split(/\s+/);
const TESTS =
  `a_test.go test_a.py conftest.py a.spec.ts a.test.tsx src/test/B.java BTest.kt App.Tests/B.cs __mocks__/a.js
  tests/a.rs spec/a_spec.rb testdata/a fixtures/a mock_a.go a_unittest.cc test/test-tcp.c`.split(/\s+/);

// deno-fmt-ignore
testCases([
  ["only definitions keeps the match in the name that is defined",
    { "a.ts": LOAD }, only("definitions"), { text: "a.ts:2:function load() {}", total_matches: 1 }],
  ["only calls keeps the match in the name that is called",
    { "a.ts": LOAD }, only("calls"), { text: "a.ts:4:load();" }],
  ["only comments keeps the match in a comment",
    { "a.ts": LOAD }, only("comments"), { text: "a.ts:1:// load it" }],
  ["only strings leaves out what is interpolated",
    { "a.ts": LOAD }, only("strings"), { text: "a.ts:3:const s = 'load';" }],
  ["only code counts what is in no comment or string",
    { "a.ts": LOAD }, only("code", { mode: "count" }), { text: "a.ts:3" }],
  ["a match that takes in more than the name is kept",
    { "a.ts": LOAD }, only("definitions", { pattern: "function load\\(" }), { total_matches: 1 }],
  ["the space before a comment is not code",
    { "a.ts": "a(); // load\n" }, only("code", { pattern: " // load" }), { status: "no_match" }],
  ["a later match on the line counts, and gives the column",
    { "a.ts": "f('load', load());\n" }, only("calls"),
    oneMatch({ path: "a.ts", column: 11, text: "f('load', load());" })],
  ["a match of several lines is judged by all of them",
    { "a.ts": "a;\nload();\n" }, only("calls", { pattern: "a;\\nload" }), { total_matches: 1 }],
  ["a match that is dropped is still context",
    { "a.ts": LOAD }, only("calls", { before: 2 }),
    { rows: ["a.ts-2-function load() {}", "a.ts-3-const s = 'load';", "a.ts:4:load();"] }],
  ["pages are of what is kept",
    { "a.ts": LOAD, "b.ts": "// load\n", "c.ts": LOAD }, only("calls", { offset: 1, mode: "files" }),
    { text: "c.ts", files_with_matches: 2 }],
  ["a match in a file that cannot be told is kept, and that is said",
    { "a.txt": "load\n", "b.ts": `${"\n".repeat(1 << 20)}// load\n` }, only("calls"),
    { paths: ["a.txt", "b.ts"], kinds: ["unparsed"], has: ["a.txt, b.ts"] }],
  ["where only keeps nothing, a hint counts what it dropped",
    { "a.ts": "// load\n" }, only("calls"), { status: "no_match", has: ['without only: "calls", 1 line matches'] }],
  ["tests: false goes by each language's conventions, and counts the files that had matches",
    { ...hits(...KEPT, ...TESTS), "b_test.go": "miss\n" }, grep({ tests: false }),
    { paths: KEPT, kinds: ["hint"], has: [`matches in ${TESTS.length} files`] }],
  ["tests: false leaves out the tests inside a Rust file",
    { "a.rs": RUST }, grep({ tests: false }), { rows: ["a.rs:1:fn a() { hit(); }"], has: ["matches in 1 file"] }],
  ["a name path finds the definition where no text matches",
    { "a.ts": "class A { m() {} }\nclass B {\n  m() {}\n}\nm();\n" },
    { tool: "code_search", pattern: "B/m", context: 0 },
    { total_matches: 1, has: ["3:  m() {}", "name path"] }],
  ["a name path need not be a pattern that compiles, and may name a test",
    { "a.ts": 'describe("s", () => {\n  it("does (a", () => {});\n});\n' },
    { tool: "code_search", pattern: "s/does (a" }, { total_matches: 1, has: ["name path"] }],
  ["a bad pattern that is no name path is still an error",
    hits("a"), { tool: "code_search", pattern: "a/b(" }, { code: "EBADINPUT" }],
  ["text that spells a name path wins over the definition",
    { "a.ts": "class B { m() {} }\n", b: "B/m\n" },
    { tool: "code_search", pattern: "B/m" }, { paths: ["b"], kinds: [] }],
  ["a name path that names nothing is no match",
    { "a.ts": "class A { m() {} }\n", b: "m\n" },
    { tool: "code_search", pattern: "B/m" }, { text: "nothing matched B/m" }],
  ["code_search puts a real definition above comments, documents and mocks",
    { "__mocks__/a.ts": "function hit() {}\n", "a.md": "# hit\n", "b.ts": "// function hit() {}\n", "c.ts": "hit();\n",
      "z.ts": "function hit() {}\n" },
    { tool: "code_search", pattern: "hit" }, { paths: ["z.ts", "c.ts", "b.ts", "a.md", "__mocks__/a.ts"] }],
  ["code_search leads with a definition in a test if there is no other",
    { "a.ts": "hit();\n", "z.test.ts": "function hit() {}\n" }, { tool: "code_search", pattern: "hit" },
    { paths: ["z.test.ts", "a.ts"] }],
]);
