import { grep, testCases } from "../../support/cases.ts";

const bodies = (more = {}) => grep({ bodies: true, ...more });
const rows = (...numbered) => ({ rows: numbered.map((row) => `a.py${row}`) });
const LONG = `def f(\n  a,\n):\n${"  x\n".repeat(50)}  hit\n${"  y\n".repeat(50)}`;
const HIDDEN = { path: "a.py", spans: [{ start_line: 2, start_column: 7, end_line: 2, end_column: 12 }] };

// deno-fmt-ignore
testCases([
  ["a body is shown once, around all of its matches",
    { "a.py": "z\ndef f():\n  hit\n  a\n  hit\n  b\nz\n" }, bodies(),
    rows("-2-def f():", ":3:  hit", "-4-  a", ":5:  hit", "-6-  b")],
  ["rows stay in order where a later match lies in an outer definition",
    { "a.py": "class A:\n  def f():\n    hit\n  hit\n  b\n" }, bodies(),
    rows("-1-class A:", "-2-  def f():", ":3:    hit", ":4:  hit", "-5-  b")],
  ["a match in no definition keeps the context that was asked for",
    { "a.py": "a\nb\nhit\n" }, bodies({ before: 1 }), rows("-2-b", ":3:hit")],
  ["a long definition shows its head and the lines around the match",
    { "a.py": LONG }, bodies(),
    { has: ["-1-def f(", "-3-):", "-49-", ":54:", "-59-", "read by symbol: f]"], lacks: ["-5-", "-48-", "-60-"] }],
  ["a long line of a body is not clipped",
    { "a.py": `def f():\n  hit\n  ${"x".repeat(500)}\n` }, bodies(), { has: ["x".repeat(500)] }],
  ["a body shows no hidden text",
    { "a.py": "def f():\n  a = s3cret\n  hit\n" }, bodies(),
    { has: ["a = [hidden]"], lacks: ["s3c", "cret"] }, { hide: [HIDDEN] }],
]);
