// Hidden lines stay hidden when another program moves them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace } from "../../mod.ts";
import { runs } from "../support/arbitraries.ts";
import { assertAnswer } from "../support/cases.ts";
import { ask } from "../support/executable.ts";
import { line, rules } from "../support/secrets.ts";
import { namesUnder, withTree } from "../support/trees.ts";

const SAFE = { lacks: ["s3cret"] };
const span = (start_column, end_column) => ({
  path: "a",
  spans: [{ start_line: 1, start_column, end_line: 1, end_column }],
});

/** The lines of the last text, once dowse has seen each of those before. */
function linesAfter(rule, texts: string[], options = {}) {
  return withTree({ ...rules(rule), b: "" }, async (root) => {
    const workspace = openWorkspace({ root, ...options });
    for (const text of texts) {
      fs.writeFileSync(`${root}/a`, text);
      await workspace.grep({ pattern: "zzz" });
    }
    return (await workspace.read({ path: "a" })).text.split("\n").map((row) => row.replace(/^\d+:/, ""));
  });
}

// deno-fmt-ignore
for (const [name, rule, texts, lines] of [
  ["a line is hidden where it now stands, and so is the line that the rule names",
    line(2), ["one\nkey s3cret\n", "new\none\nkey s3cret\ntwo\n"], ["new", "[hidden]", "[hidden]", "two"]],
  ["it may have been indented, joined, copied or given another line end",
    line(1), ["key s3cret\n", "\r\n  key s3cret,\r\nx; key s3cret\r\n"], ["[hidden]", "  [hidden],", "x; [hidden]"]],
  ["a span is hidden along its line too",
    span(5, 10), ["key s3cret;\n", "\nthe key = s3cret;\n"], ["", "the key = [hidden];"]],
  ["a short line counts only as a whole line",
    line(1), ["1234\n", "\n 1234\nx 1234\n"], ["[hidden]", " [hidden]", "x 1234"]],
  ["a short word counts only as a word", span(5, 8), ["pin 1234\n", "\npin 1234 12345\n"], ["", "pin [hidden] 12345"]],
  ["bare punctuation is not followed", line(1), ["});\n", "\n});\n"], ["[hidden]", "});"]],
  ["a value that was changed in place is followed too",
    line(1), ["key s3cret\n", "key n3w s3cret\n", "\nkey n3w s3cret\n"], ["[hidden]", "[hidden]"]],
  ["a long line is followed",
    line(1), [`${"s3cret ".repeat(99)}!\n`, `\n${"s3cret ".repeat(99)}!\n`], ["[hidden]", "[hidden]"]],
  ["a glob's lines are followed", line(1, "[a]*"), ["key s3cret\n", "\nkey s3cret\n"], ["[hidden]", "[hidden]"]],
]) {
  test(name, async () => {
    assert.deepEqual(await linesAfter(rule, texts), lines);
    assert.deepEqual(await linesAfter(rule, texts, { stateDir: null }), lines);
  });
}

test("another process knows what moved, though the first read another file, and until the rule changes", () =>
  withTree({ a: "key s3cret\n", b: "", ...rules(line(1)) }, (root) => {
    const options = { env: { XDG_STATE_HOME: `${root}/../state` } };
    const read = (path, ...flags) => ask(root, [{ tool: "read", path }], flags, options).answers[0];
    read("b", "--no-state");
    assert.ok(!fs.existsSync(`${root}/../state`));
    read("b");
    fs.writeFileSync(`${root}/a`, "\nkey s3cret\n");
    assertAnswer(read("a"), SAFE);

    const folder = `${root}/../state/dowse/hidden`;
    const records = () => namesUnder(folder).filter((name) => name.endsWith(".ndjson"));
    const [record] = records();
    assert.doesNotMatch(fs.readFileSync(`${folder}/${record}`, "utf8"), /s3cret/);
    fs.appendFileSync(`${folder}/${record}`, '{"version":1,"salt":"cut sh');
    assertAnswer(read("a"), { lines: ["1:[hidden]", "2:[hidden]"] });

    fs.writeFileSync(`${root}/.dowse.json`, rules(line(9))[".dowse.json"]);
    assertAnswer(read("a"), { lines: ["1:", "2:key s3cret"] });
    assert.deepEqual(records(), []);
  }));

test("what a glob hid in one file is followed there alone, by other processes too", () =>
  withTree({ "a.cfg": "first\nsecond\n", "b.cfg": "second\nfirst\n", ...rules(line(1, "*.cfg")) }, (root) => {
    const search = () => ask(root, [{ tool: "grep", pattern: "first|second" }]).answers[0].text;
    assert.equal(search(), "a.cfg:2:second\nb.cfg:2:first");
    fs.writeFileSync(`${root}/a.cfg`, "\nfirst\nsecond\n");
    assert.equal(search(), "a.cfg:3:second\nb.cfg:2:first");
  }));

test("a record of a later version hides the file whole", () =>
  withTree({ a: "key s3cret\nopen\n", ...rules(line(1)) }, async (root) => {
    const stateDir = `${root}/../state`;
    await openWorkspace({ root, stateDir }).read({ path: "a" });
    const record = namesUnder(stateDir).find((name) => /^hidden.*ndjson$/.test(name));
    fs.appendFileSync(`${stateDir}/${record}`, '{"version":2}\n');
    assertAnswer(await openWorkspace({ root, stateDir }).read({ path: "a" }), { lines: ["1:[hidden]", "2:[hidden]"] });
  }));

test("however the lines are shuffled, those that were hidden stay so, and all others show", () => {
  const lines = Array.from({ length: 12 }, (_, at) => `${"é😀 ".repeat(at % 4)}line ${at};${"x".repeat(at * 30)}`);
  const shuffles = fc.shuffledSubarray(lines, { minLength: lines.length });
  return fc.assert(
    fc.asyncProperty(shuffles, shuffles, fc.integer({ min: 1, max: 10 }), async (first, second, start) => {
      const hidden = [first, second].flatMap((each) => each.slice(start - 1, start + 2));
      const rule = { path: "a", lines: [{ start, end: start + 2 }] };
      const shown = await linesAfter(rule, [first.join("\n"), second.join("\n")]);
      assert.deepEqual(shown.map((text) => text.startsWith("[hidden]")), second.map((text) => hidden.includes(text)));
    }),
    runs(30),
  );
});
