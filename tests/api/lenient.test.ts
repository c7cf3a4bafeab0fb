import { glob, grep, testCases } from "../support/cases.ts";
import { hits } from "../support/trees.ts";

const LENIENT = { lenient: true };
const LINES = { "a.c": "one\nHIT\nthree\n", "b.h": "HIT\n" };

// deno-fmt-ignore
testCases([
  ["a lenient request may use other agents' names for fields",
    LINES, { tool: "grep", query: "hit", include: "*.c", "-i": true, "-n": true, "-A": 1, "-B": "1" },
    { rows: ["a.c-1-one", "a.c:2:HIT", "a.c-3-three"] }, LENIENT],
  ["a lenient request may use other agents' modes and limits",
    hits("a", "b"), grep({ output_mode: "files_with_matches", head_limit: "1" }), { rows: ["a"] }, LENIENT],
  ["a lenient request may send a boolean as a string",
    { a: "h.t\nhit\n" }, grep({ pattern: "h.t", literal: "true", "-C": 0 }), { rows: ["a:1:h.t"] }, LENIENT],
  ["a lenient request may send an array as a string",
    hits("a", "b", "c"), grep({ path: '["a", "c"]' }), { paths: ["a", "c"] }, LENIENT],
  ["a pattern that spells a number stays text",
    { a: "404\n" }, grep({ pattern: "404" }), { paths: ["a"] }, LENIENT],
  ["a pattern that is a class of digits is not taken for an array",
    { a: "1\n" }, grep({ pattern: "[1,2]" }), { paths: ["a"] }, LENIENT],
  ["a pattern that is a class of quotes is not taken for an array",
    { a: 'plain\n"q"\n' }, grep({ pattern: '[""]' }), { total_matches: 1 }, LENIENT],
  ["a pattern that is a class of a quote and a comma is not taken for an array",
    { a: '"\n,\nx\n' }, grep({ pattern: '[","]' }), { total_matches: 2 }, LENIENT],
  ["a pattern that spells a list of operators is taken for an array",
    { a: '->\n=>\n"\n' }, grep({ pattern: '["->", "=>"]' }), { total_matches: 2 }, LENIENT],
  ["a pattern that spells a list of one operator is taken for an array",
    { a: '->\n"\n-\n' }, grep({ pattern: '["->"]' }), { total_matches: 1 }, LENIENT],
  ["zeros on both sides leave context as it is",
    LINES, grep({ pattern: "HIT", path: "a.c", context: 1, before: 0, "-A": "0" }),
    { rows: ["a.c-1-one", "a.c:2:HIT", "a.c-3-three"] }, LENIENT],
  ["a zero on one side overrides context",
    LINES, grep({ pattern: "HIT", path: "a.c", context: 1, before: 0 }),
    { rows: ["a.c:2:HIT", "a.c-3-three"] }, LENIENT],
  ["a fixed pattern is not taken for an array",
    { a: 'x["k"]\nk\n' }, grep({ pattern: '["k"]', fixed: true }), { total_matches: 1 }, LENIENT],
  ["glob accepts a lenient request too",
    hits("a", "b"), glob("*", { head_limit: "1" }), { paths: ["a"] }, LENIENT],
  ["two values for one field are refused",
    hits("a"), grep({ query: "miss" }), { code: "EBADINPUT", field: "pattern" }, LENIENT],
  ["a word is refused as a number, even in a lenient request",
    hits("a"), grep({ limit: "five" }), { code: "EBADINPUT", field: "limit" }, LENIENT],
  ["requests are not lenient by default",
    hits("a"), grep({ limit: "5" }), { code: "EBADINPUT", field: "limit" }],
]);
