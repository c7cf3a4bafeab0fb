import { grep, testCases } from "../../support/cases.ts";

const bodies = (more = {}) => grep({ bodies: true, ...more });
const rows = (...numbered) => ({ rows: numbered.map((row) => `a.py${row}`) });
const LONG = `def f(\n  a,\n):\n${"  x\n".repeat(50)}  hit\n${"  y\n".repeat(50)}`;
const long = (head, end, middle) => `${head}\n${"  skipped();\n".repeat(80)}${middle}\n${end}\n`;
const many = (count, word) =>
  Array.from({ length: count }, (_, at) => `def f${at}():\n  filler${at}\n  ${word}\n`).join("");
const HIDDEN = { path: "a.py", spans: [{ start_line: 2, start_column: 7, end_line: 2, end_column: 12 }] };

// deno-fmt-ignore
testCases([
  ["a body is shown once, around all of its matches",
    { "a.py": "z\ndef f():\n  hit\n  a\n  hit\n  b\nz\n" }, bodies(),
    rows("-2-def f():", ":3:  hit", "-4-  a", ":5:  hit", "-6-  b")],
  ["rows stay in order where a later match lies in an outer definition",
    { "a.py": "class A:\n  def f():\n    hit\n  hit\n  b\n" }, bodies(),
    rows("-1-class A:", "-2-  def f():", ":3:    hit", ":4:  hit", "-5-  b")],
  ["where the pattern names code, a test that it names too is only a row",
    { "a.py": "def hit():\n  shown\n", "test_a.py": "def test_hit():\n  skipped\n" }, bodies(),
    { has: ["shown", "test_hit"], lacks: ["skipped"] }],
  ["a name that matches in part earns its whole body",
    { "a.ts": long("function hitOne() {", "}", "  last();") }, bodies(), { has: ["last()"] }],
  ["a match in no definition keeps the context that was asked for",
    { "a.py": "a\nb\nhit\n" }, bodies({ before: 1 }), rows("-2-b", ":3:hit")],
  ["a long definition shows its head and the match, and says so",
    { "a.py": LONG }, bodies(),
    { ...rows("-1-def f(", "-2-  a,", "-3-):", ":54:  hit"), has: ["f shown in part: read by symbol"] }],
  ["with the whole statement, its comment, and the conditions around it",
    { "a.c": long("int f()\n{", "}", `  for (;
       i < 3;) {
    skipped();
    if (a) {
      skipped();
    } else {
#if X
      /* why */
      call(1,
        hit,
        2);
#endif
      skipped();
    }
  }`) }, bodies(),
    { has: ["-1-int f()", "for (;", "i < 3;) {", "if (a) {", "} else {", "why", "call(1,", "2);"],
      lacks: ["skipped"] }],
  ["a condition that matches brings its block",
    { "a.py": long("def f():", "", "  if other:\n    skipped()\n  if hit:\n    a()\n  else:\n    b()\n  skipped()") },
    bodies(), { has: ["a()", "b()"], lacks: ["skipped"] }],
  ["so does a chain its start",
    { "a.ts": long("function f() {", "}", "  skipped();\n  start()\n    .hit()\n    .end();\n  skipped();") },
    bodies(), { has: ["start()", ".end()"], lacks: ["skipped"] }],
  ["a long definition whose name matches is whole",
    { "a.py": LONG }, bodies({ pattern: "f" }), { has: ["-104-"], kinds: [] }],
  ["the definition that has the name comes first, and the many that only hold a match are plain rows",
    { "a.py": many(40, "hit"), "z.py": "def hit():\n  return best\n" }, bodies(),
    { paths: ["z.py", "a.py"], total_matches: 41, has: ["return best", "only the best matches"], lacks: ["filler"] }],
  ["a rare word counts for more than a common one",
    { "a.py": many(40, "hit"), "z.py": "def g():\n  rare\n  return best\n" }, bodies({ pattern: "hit|rare" }),
    { paths: ["z.py", "a.py"], has: ["return best"] }],
  ["code counts for more than tests",
    { "a_test.py": "def hit():\n  pass\n", "z.py": "def hit():\n  pass\n" }, bodies(), { paths: ["z.py",
    "a_test.py"] }],
  ["of equal ones, the first few are shown",
    { "a.py": many(9, "hit") }, bodies(), { has: ["filler4", "only the best matches"], lacks: ["filler5"] }],
  ["an answer with no bound has every body",
    { "a.py": many(9, "hit") }, bodies(), { has: ["filler8"], kinds: [] }, { maxBytes: 0 }],
  ["a long line of a body is not clipped",
    { "a.py": `def f():\n  hit\n  ${"x".repeat(500)}\n` }, bodies(), { has: ["x".repeat(500)] }],
  ["a body shows no hidden text",
    { "a.py": "def f():\n  a = s3cret\n  hit\n" }, bodies(),
    { has: ["a = [hidden]"], lacks: ["s3c", "cret"] }, { hide: [HIDDEN] }],
]);
