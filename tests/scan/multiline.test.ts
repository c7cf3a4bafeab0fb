import { grep, oneMatch, testCases } from "../support/cases.ts";

// deno-fmt-ignore
testCases([
  ["a match of several lines shows each of them, and counts once",
    { a: "x\nhit\r\nnext\nz" }, grep({ pattern: "t\\nn", context: 1 }),
    { text: "a-1-x\na:2:hit\na:3:next\na-4-z", total_matches: 1 }],
  ["a match of several lines has a start column, an end line and all its text",
    { a: "hit\nnext\n" }, grep({ pattern: "(?s)i.*x", multiline: true }),
    oneMatch({ column: 2, text: "hit\nnext", end_line: 2 })],
  ["a match that ends with a newline does not take in the next line",
    { a: "hit\nhit\nz\n" }, grep({ pattern: "hit\\n" }), { text: "a:1:hit\na:2:hit" }],
  ["matches that share a line show it once",
    { a: "a\nb a\nb\n" }, grep({ pattern: "a\\nb" }), { text: "a:1:a\na:2:b a\na:3:b" }],
  ["\\s stays within a line",
    { a: "a\nb\n" }, grep({ pattern: "a\\sb", hints: false }), { status: "no_match" }],
  ["(?s) is refused without multiline",
    {}, grep({ pattern: "(?s)a.b" }), { code: "EBADINPUT", has: ["multiline"] }],
]);
