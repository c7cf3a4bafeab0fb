import { Buffer } from "node:buffer";
import { grep, testCases } from "../support/cases.ts";
import { HIDE, THREE, WRITE } from "../support/edits.ts";
import { hits, numbered } from "../support/trees.ts";

// deno-fmt-ignore
testCases([
  ["a header comes before a file's rows in grep",
    { a: `\uFEFF${THREE}` }, grep({ pattern: "two" }),
    { rows: ["¶$ROOT/a#2543", "a:2:two"], files: [{ path: "a", file_hash: "2543", header: "¶$ROOT/a#2543" }] }, WRITE],
  ["a header comes before the lines of read",
    { a: THREE }, { tool: "read", path: "a", line_range: "1" },
    { rows: ["¶$ROOT/a#2543", "1:one"], file_hash: "2543" }],
  ["only 20 files get a header",
    hits(...numbered(21)), grep(), { has: ["f019#"], lacks: ["f020#"] }, WRITE],
  ["large, Latin-1, UTF-16 and redacted files get no header",
    {
      a: "hit\n", b: `hit\n${"x".repeat(512 * 1024 - 3)}`, c: Buffer.from("hit \xe9", "latin1"),
      d: Buffer.from("\uFEFFhit", "utf16le"),
    },
    grep(),
    { total_matches: 4, lacks: ["¶"] }, HIDE],
]);
