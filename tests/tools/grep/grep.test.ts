import { grep, oneMatch, testCases } from "../../support/cases.ts";
import { NINE, SOURCES } from "../../support/samples.ts";
import { hits } from "../../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["a pattern that would make a backtracking engine hang is answered",
    { a: "ab= ".repeat(50000) }, grep({ pattern: "(\\w+\\s*)+.*=.*[;:]$" }), { status: "no_match" }],
], { slow: false });

// deno-fmt-ignore
testCases([
  ["an answer gives its rows, matches, files and totals",
    { a: "no\né hit hit\n", b: "no\n", "c.png": "hit" }, grep(),
    {
      status: "ok", complete: true, text: "a:2:é hit hit", notices: [],
      ...oneMatch({ line: 2, column: 3, text: "é hit hit" }), files: [{ path: "a" }], total_matches: 1,
      files_with_matches: 1, files_searched: 3, totals_exact: true, engine: "builtin",
    }],
  ["a search that finds nothing says so, and is complete",
    hits("a"), grep({ pattern: "TODO" }), { status: "no_match", complete: true, text: "nothing matched TODO" }],
  ["a line matches if any of several patterns does",
    { a: "a.b\naxb\nc\n" }, grep({ pattern: ["a.b", "c"], fixed: true }), { rows: ["a:1:a.b", "a:3:c"] }],
  ["an inline flag holds only in its own pattern",
    { a: "A\nB\n" }, grep({ pattern: ["(?i)a", "b"] }), { rows: ["a:1:A"] }],
  ["word and ignore_case together match whole words in either case",
    { a: "HITS\né_HIT\n(HIT)\n" }, grep({ word: true, ignore_case: true }), { rows: ["a:3:(HIT)"] }],
  ["an empty line matches, the end of the file does not",
    { a: "a\n\n", b: "" }, grep({ pattern: "^$" }), { text: "a:2:" }],
  ["files mode lists paths and no matches",
    { a: "hit\nhit\n", b: "no" }, grep({ mode: "files" }), { text: "a", matches: [], files: [{ path: "a" }] }],
  ["count mode counts matching lines, and its total includes files past the limit",
    { a: "hit hit\nhit", b: "hit" }, grep({ mode: "count", limit: 1 }),
    { rows: ["a:2"], files: [{ path: "a", count: 2 }], total_matches: 3, totals_exact: true, has: ["first 1 files"] }],
  ["grep searches a named file even if it does not match the glob",
    SOURCES, grep({ glob: "*.js", path: "a.ts" }), { paths: ["a.ts"] }],
  ["max_file_bytes says what it skipped",
    { ...NINE, b: "hit\n" }, grep({ max_file_bytes: 4 }), { paths: ["b"], kinds: ["skipped"], complete: false }],
  ["a search that finds nothing is incomplete if max_file_bytes skipped a file",
    { a: "other\n" }, grep({ max_file_bytes: 4 }), { status: "incomplete" }],
  ["a line range bounds matches, not context",
    NINE, grep({ path: "a", line_range: "3", before: 1 }), { rows: ["a-2-hit", "a:3:hit"], total_matches: 1 }],
  ["a line range is refused unless files are named",
    NINE, grep({ line_range: "1-2" }), { code: "EBADINPUT", field: "line_range" }],
  ["a line range that runs backwards is refused",
    NINE, grep({ path: "a", line_range: "5-2" }), { code: "EBADINPUT", field: "line_range" }],
]);
