import { grep, oneMatch, testCases } from "../support/cases.ts";
import { NINE } from "../support/samples.ts";
import { hits, numbered } from "../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["counting stops at 10,000 matches",
    { a: "hit\n".repeat(9000), b: "hit\n".repeat(9000), c: "hit" }, grep(),
    { total_matches: 10000, totals_exact: false, files_searched: 2, files_with_matches: 2 }],
  ["counting goes just past a page that lies beyond 10,000 matches",
    { a: "hit\n".repeat(11000) }, grep({ offset: 10500, limit: 5 }), { total_matches: 10506, has: ["a:10505:"] }],
  ["counting does not stop when the limit is 0",
    { a: "hit\n".repeat(11000) }, grep({ limit: 0 }), { total_matches: 11000, totals_exact: true }],
], { slow: false });

// deno-fmt-ignore
testCases([
  ["a control character in a path is quoted",
    hits("a\nb"), grep(), { text: '"a\\nb":1:hit', paths: ["a\nb"] }],
  ["grep shows 200 matches by default",
    { a: "hit\n".repeat(201) }, grep(),
    {
      complete: false, total_matches: 201, totals_exact: true,
      has: ["a:200:", "[showing first 200 matches: narrow the pattern or raise limit]"], lacks: ["a:201:"],
    }],
  ["an answer of exactly as many matches as the limit is complete",
    hits("a", "b"), grep({ limit: 2 }), { complete: true, kinds: [] }],
  ["a full answer holds whole rows",
    hits("é", "ê", "ë"), grep(),
    {
      paths: ["é", "ê"], total_matches: 3,
      has: ["[stopped at 2 matches: the answer was full at 25 bytes, narrow the pattern]"],
    },
    { maxBytes: 25 }],
  ["an answer whose rows fill maxBytes exactly is complete",
    hits("a", "b"), grep(), { complete: true }, { maxBytes: 15 }],
  ["a first match too long for the answer loses context",
    { a: "p\nq\nhit\nr\ns\n" }, grep({ context: 2 }),
    { rows: ["a-2-q", "a:3:hit", "a-4-r"], kinds: ["bytes_reached"] }, { maxBytes: 20 }],
  ["a first match that is too long even without context loses lines",
    { a: "a\nb\nc\n" }, grep({ pattern: "a\\nb\\nc" }),
    { ...oneMatch({ text: "a\nb", end_line: 3, truncated: true }), complete: false }, { maxBytes: 12 }],
  ["max_per_file names the files that it cut",
    { ...NINE, b: "hit\n" }, grep({ max_per_file: 1 }),
    { rows: ["a:1:hit", "b:1:hit"], complete: false, has: ["a (9)"] }],
  ["max_per_file gives no notice where it cut nothing",
    NINE, grep({ max_per_file: 9 }), { complete: true }],
  ["maxResults holds even when the limit is 0",
    NINE, grep({ limit: 0 }),
    { has: ["[showing first 2 matches: narrow the pattern]"], lacks: ["raise"] }, { maxResults: 2 }],
  ["below maxResults, a notice advises raising the limit",
    NINE, grep({ limit: 1 }), { has: ["raise limit"] }, { maxResults: 2 }],
  ["the overview of a cut answer names the five fullest folders",
    hits(...numbered(7, "d").flatMap((folder, at) => numbered(at + 1, `${folder}/`))), grep({ limit: 1 }),
    { has: ["d006/ 7, d005/ 6, d004/ 5, d003/ 4, d002/ 3, and 2 more folders"] }],
  ["matches in a single folder get no overview",
    hits("a", "b"), grep({ limit: 1 }), { kinds: ["limit_reached", "next_page"] }],
]);
