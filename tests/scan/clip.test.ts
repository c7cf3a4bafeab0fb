import { grep, oneMatch, testCases } from "../support/cases.ts";

const x = (count) => "x".repeat(count);

// deno-fmt-ignore
testCases([
  ["a line of 400 characters is not clipped",
    { a: `hit${"😀".repeat(397)}` }, grep(), oneMatch({ text: `hit${"😀".repeat(397)}` })],
  ["a line of 401 characters is clipped",
    { a: `hit${"😀".repeat(398)}` }, grep(), oneMatch({ text: `hit${"😀".repeat(397)}…`, truncated: true })],
  ["a clipped line shows the part around its match",
    { a: `${"é".repeat(900)}hit${x(900)}` }, grep(),
    oneMatch({ column: 901, text: `…${"é".repeat(100)}hit${x(297)}…`, truncated: true, text_column: 801 })],
  ["far into a line, columns still count characters",
    { a: `${"é😀x".repeat(30000)}hit` }, grep(),
    oneMatch({ column: 90001, text: `…x${"é😀x".repeat(33)}hit`, truncated: true, text_column: 89901 })],
  ["a match across the edge of a clip is shown whole",
    { a: `${x(398)}hit` }, grep(), oneMatch({ column: 399, text: `…${x(100)}hit`, truncated: true, text_column: 299 })],
  ["a long line of context is clipped",
    { a: `hit\n${x(2000)}` }, grep({ after: 1 }), { rows: ["a:1:hit", `a-2-${x(400)}…`] }],
]);
