import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../../mod.ts";
import { assertAnswer } from "../../support/cases.ts";
import { run } from "../../support/executable.ts";
import { tagOf } from "../../support/internals.ts";
import { withTree } from "../../support/trees.ts";

const list = (word, count) => Array.from({ length: count }, (_, at) => `${word}${at * 7}`).join(", ");
const LINES = {
  "a long list": `  const start = [${list("item", 90)}, middle, ${list("other", 90)}, end];`,
  "a line of one letter": `start ${"x".repeat(700)} middle ${"x".repeat(700)} end ${"x".repeat(30)}`,
  "a line of wide characters": `start ${list("字😀", 120)} middle ${list("é語", 120)} end`,
  "a line with ellipses of its own": `…start ${list("so", 150)} middle ${list("on", 150)} end…`,
};
const LONG = LINES["a long list"];
const CLIPPED = `${LONG.slice(0, 400)}…`;

/** Sends the ops to a file of the lines, and checks that a refusal writes nothing. */
function send(lines, ops, options = {}) {
  const text = `${lines.join("\n")}\n`;
  return withTree({ a: text }, async (root) => {
    const targets = [{ path: "a", file_hash: tagOf(text), ops }];
    const answer = await openWorkspace({ root, write: true, ...options }).call("edit", { targets });
    assert.equal(fs.readFileSync(`${root}/a`, "utf8") === text, answer.status === "error");
    return answer;
  });
}

async function assertRefused(sent, line = 1) {
  assertAnswer(await sent, { code: "EBADINPUT", field: "ops", has: ["clipped", `line ${line} `, "send it whole"] });
}

const withChanges = (row) => [
  row,
  `${row.slice(0, 30)}CHANGED${row.slice(33)}`.toWellFormed(),
  `${row.slice(0, -5)}CHANGED${row.slice(-2)}`.toWellFormed(),
];

for (const [name, line] of Object.entries(LINES)) {
  test(`every row that grep, read and rg clip from ${name} is refused, changed or not`, () =>
    withTree({ a: `${line}\n` }, async (root) => {
      const options = { maxBytes: 900 };
      const workspace = openWorkspace({ root, ...options });
      const rows = [/^1:(.*)$/m.exec((await workspace.read({ path: "a" })).text)[1]];
      for (const pattern of ["start", "middle", "end"]) {
        rows.push((await workspace.grep({ pattern })).matches[0].text);
        const [printed] = run(["rg", "-N", pattern, "a"], { cwd: root }).stdout.split("\n");
        rows.push(printed.replace(/^(\d+:)?\[-\] /, ""));
      }
      for (const row of rows.flatMap(withChanges)) await assertRefused(send([line], `replace 1:\n+${row}`, options));
    }));

  test(`${name} is written when it is sent back unclipped, with a change anywhere`, async () => {
    for (const row of [...withChanges(line).slice(1), `${line}…`, `…${line}`, line.replace("middle", "…")]) {
      assertAnswer(await send([line], `replace 1:\n+${row}`), { status: "ok" });
    }
  });
}

const OTHER = list("unrelated", 60);
const SIMILAR = `${LONG.slice(0, 200)} ${list("more", 60)}…`;

// deno-fmt-ignore
const REFUSED = [
  ["inside a range",
    ["a", LONG, "b"], `replace 1..3:\n+A\n+${CLIPPED}\n+B`, 2],
  ["at another place in a range",
    [OTHER, "a", LONG], `replace 1..3:\n+${CLIPPED}\n+${OTHER}!`, 3],
  ["inserted where its line is deleted",
    ["a", LONG], `insert head:\n+${CLIPPED}\ndelete 2`, 2],
  ["indented anew",
    [LONG], `replace 1:\n+\t${CLIPPED.trim()} `, 1],
  ["with text after its …",
    [LONG], `replace 1:\n+${CLIPPED} // checked`, 1],
  ["with text before its …",
    [LONG], `replace 1:\n+// …${LONG.slice(-120)}`, 1],
  ["with most of it taken out",
    [LONG], `replace 1:\n+${CLIPPED.slice(-40)}`, 1],
  ["with a word changed throughout",
    [LONG], `replace 1:\n+${CLIPPED.replaceAll("item", "thing")}`, 1],
  ["that lacks one character",
    [LONG.slice(0, 401)], `replace 1:\n+${CLIPPED.replace("start", "beginning")}`, 1],
  ["of a line of one letter",
    ["x".repeat(500)], `replace 1:\n+${"x".repeat(400)}…`, 1],
  ["of a line of one letter and …",
    [`${"x".repeat(500)}…`], `replace 1:\n+${"x".repeat(400)}…`, 1],
];

for (const [name, lines, ops, line] of REFUSED) {
  test(`a clipped row ${name} is refused`, () => assertRefused(send(lines, ops), line));
}

// deno-fmt-ignore
const WRITTEN = [
  ["a short line that is shortened",
    ["Loading the files of the project"], "replace 1:\n+Loading the files…"],
  ["a few words in place of a long line",
    [LONG], "replace 1:\n+  const start = [item0, …"],
  ["another long text",
    [LONG], `replace 1:\n+${OTHER.slice(0, 400)}…`],
  ["three dots that become one character",
    [`${LONG}...`], `replace 1:\n+${LONG}…`],
  ["a long line that ends in … and loses its middle",
    [`${LONG}…`], `replace 1:\n+${LONG.slice(0, 200)}${LONG.slice(-200)}…`],
  ["a quotation of a line that stays",
    [LONG], `insert after 1:\n+${CLIPPED}`],
  ["a quotation of a line that is sent back too",
    [LONG], `replace 1:\n+${CLIPPED}\n+${LONG}`],
  ["a whole line that moves over one like it",
    [LONG, SIMILAR], `replace 1..2:\n+!${SIMILAR}`],
  ["a long line that is cut with no …",
    [LONG], `replace 1:\n+${LONG.slice(0, 400)}`],
];

for (const [name, lines, ops] of WRITTEN) {
  test(`${name} is not taken for a clipped row`, async () => assertAnswer(await send(lines, ops), { status: "ok" }));
}

test("a clipped row is refused however deep its line is indented", async () => {
  for (const depth of [380, 395, 400]) {
    const line = " ".repeat(depth) + LONG.trim();
    await assertRefused(send([line], `replace 1:\n+${line.slice(0, 400)}…`));
  }
});

test("of two equal long lines, one may not be sent back clipped", () =>
  assertRefused(send([LONG, LONG], `replace 1..2:\n+${LONG}\n+${CLIPPED}`), 2));
