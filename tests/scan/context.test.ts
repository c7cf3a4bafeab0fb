import { grep, testCases } from "../support/cases.ts";

// deno-fmt-ignore
testCases([
  ["context that two matches share appears once",
    { a: "p\nhit\nq\nhit\nr\ns\n" }, grep({ context: 1 }),
    {
      text: "a-1-p\na:2:hit\na-3-q\na:4:hit\na-5-r",
      matches: [
        { path: "a", line: 2, column: 1, text: "hit",
          before: [{ line: 1, text: "p" }], after: [{ line: 3, text: "q" }] },
        { path: "a", line: 4, column: 1, text: "hit", after: [{ line: 5, text: "r" }] },
      ],
    }],
  ["before and after override context",
    { a: "p\nhit\nq\n" }, grep({ context: 1, before: 0 }), { text: "a:2:hit\na-3-q" }],
  ["context is clamped to 20 lines",
    { a: `${"p\n".repeat(30)}hit\n` }, grep({ before: 99 }), { has: ["a-11-p"], lacks: ["a-10-p"] }],
  ["a match past the limit is not shown as context",
    { a: "hit\nq\nhit\nr\n" }, grep({ context: 3, limit: 1 }), { rows: ["a:1:hit", "a-2-q"] }],
]);
