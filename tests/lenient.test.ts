import { glob, grep, testCases } from "./support/cases.ts";
import { hits } from "./support/trees.ts";

const LENIENT = { lenient: true };
const LINES = { "a.c": "one\nHIT\nthree\n", "b.h": "HIT\n" };

// deno-fmt-ignore
testCases([
  ["other agents' names", LINES, { tool: "grep", query: "hit", include: "*.c", "-i": true, "-n": true, "-A": 1, "-B": "1" }, { rows: ["a.c-1-one", "a.c:2:HIT", "a.c-3-three"] }, LENIENT],
  ["their modes and limits", hits("a", "b"), grep({ output_mode: "files_with_matches", head_limit: "1" }), { rows: ["a"] }, LENIENT],
  ["a boolean in a string", { a: "h.t\nhit\n" }, grep({ pattern: "h.t", literal: "true", "-C": 0 }), { rows: ["a:1:h.t"] }, LENIENT],
  ["an array in a string", hits("a", "b", "c"), grep({ path: '["a", "c"]' }), { paths: ["a", "c"] }, LENIENT],
  ["a pattern that spells a number stays text", { a: "404\n" }, grep({ pattern: "404" }), { paths: ["a"] }, LENIENT],
  ["a class is no array", { a: "1\n" }, grep({ pattern: "[1,2]" }), { paths: ["a"] }, LENIENT],
  ["nor is a class of quotes", { a: 'plain\n"q"\n' }, grep({ pattern: '[""]' }), { total_matches: 1 }, LENIENT],
  ["or of a quote and signs", { a: '"\n,\nx\n' }, grep({ pattern: '[","]' }), { total_matches: 2 }, LENIENT],
  ["but a list of signs is one", { a: '->\n=>\n"\n' }, grep({ pattern: '["->", "=>"]' }), { total_matches: 2 }, LENIENT],
  ["zeros on both sides leave context as it is", LINES, grep({ pattern: "HIT", path: "a.c", context: 1, before: 0, "-A": "0" }), { rows: ["a.c-1-one", "a.c:2:HIT", "a.c-3-three"] }, LENIENT],
  ["a zero on one side is meant", LINES, grep({ pattern: "HIT", path: "a.c", context: 1, before: 0 }), { rows: ["a.c:2:HIT", "a.c-3-three"] }, LENIENT],
  ["nor is plain text", { a: 'x["k"]\nk\n' }, grep({ pattern: '["k"]', fixed: true }), { total_matches: 1 }, LENIENT],
  ["in every tool", hits("a", "b"), glob("*", { head_limit: "1" }), { paths: ["a"] }, LENIENT],
  ["two values for one field", hits("a"), grep({ query: "miss" }), { code: "EBADINPUT", field: "pattern" }, LENIENT],
  ["a word is still no number", hits("a"), grep({ limit: "five" }), { code: "EBADINPUT", field: "limit" }, LENIENT],
  ["it is off by default", hits("a"), grep({ limit: "5" }), { code: "EBADINPUT", field: "limit" }],
]);
